"""Several photos to one plan."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

from panoplan.api.measuring import Length, WallLength, check_shape, known_length
from panoplan.api.photos import sha256_of
from panoplan.api.plan import Plan
from panoplan.api.scales import lengths_of
from panoplan.errors import PhotoError, UsageError
from panoplan.formats.poses import PoseRow, read_poses
from panoplan.fusion.home import placed_as_given, placed_freely, plan_of
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.plan import FloorPlan, Unplaced
from panoplan.inference.model import Device, Model, load_model
from panoplan.inference.tta import check_effort
from panoplan.inference.upright import view_level
from panoplan.inference.walls import Shape
from panoplan.photo.find import find_photos
from panoplan.photo.open import open_panorama
from panoplan.registration.shot import Shot, shot_of
from panoplan.registration.way_up import trusting_the_camera, wrongly_turned
from panoplan.runtime.atomic import PathLike
from panoplan.runtime.progress import Progress
from panoplan.runtime.threads import map_on_cores

MAX_PHOTOS = 1000


def fuse(
    inputs: PathLike | Iterable[PathLike],
    *,
    poses: PathLike | None = None,
    camera_height: Length | None = None,
    ceiling_height: Length | None = None,
    wall: WallLength | None = None,
    scales: PathLike | None = None,
    shape: Shape = "auto",
    effort: int = 1,
    model: PathLike | None = None,
    device: Device = "cpu",
    progress: Progress | None = None,
) -> Plan:
    """Make one floor plan from the 360° photos of one storey, in a folder or listed.

    Without a file of `poses`, the plan is the largest group of photos that fit together. Every other photo is in
    `unplaced`, with the reason. Give at most one known length: the cameras' median height, the largest room's ceiling,
    or a wall, numbered on through the rooms. With none, the scale is that of metric poses, or else is estimated.
    """
    known = known_length(camera_height, ceiling_height, wall)
    check_shape(shape)
    check_effort(effort)
    photos = _photos_in(inputs)
    rows = read_poses(Path(poses), photos) if poses else {}
    own, unused = lengths_of(photos, scales)
    warnings = [f"No photo fits these rows of the scales: {', '.join(unused[:5])}."] if unused else []
    if not known:
        heights = {photo: row.camera_height for photo, row in rows.items() if row.camera_height}
        own = {photo: KnownLength("camera_height", metres) for photo, metres in heights.items()} | own

    loaded = load_model(Path(model) if model else None, device, len(photos))
    shots, refused = read_shots(photos, loaded, effort, progress)
    if not shots:
        raise PhotoError(f"none of the photos can be used: {refused[0].photo}: {refused[0].reason}")
    usable, records = list(shots), list(shots.values())
    if poses:
        placed = placed_as_given(records, {n: rows[photo].pose for n, photo in enumerate(usable) if photo in rows})
    else:
        placed = placed_freely(records, progress)
    plan = plan_of(usable, records, placed, shape, known, {n: own[p] for n, p in enumerate(usable) if p in own})
    return Plan(
        rooms=tuple(replace(room, name=_name_of(index, plan, rows)) for index, room in enumerate(plan.rooms)),
        cameras=tuple(replace(camera, photo_sha256=sha256_of(camera.photo)) for camera in plan.cameras),
        unplaced=tuple(sorted([*plan.unplaced, *refused], key=lambda left: left.photo)),
        scale_from=plan.scale_from,
        warnings=(*warnings, *plan.warnings),
    )


def read_shots(
    photos: Sequence[Path], model: Model, effort: int = 1, progress: Progress | None = None
) -> tuple[dict[Path, Shot], list[Unplaced]]:
    """What placing needs of each photo, and why the others are refused."""

    def shot(photo: Path, by: Model) -> Shot:
        panorama = open_panorama(photo)
        return shot_of(panorama, view_level(panorama, by, effort))

    def read(photo: Path) -> Shot | Unplaced:
        try:
            return shot(photo, model)
        except PhotoError as error:
            return Unplaced(photo, str(error))

    shots, refused = {}, []
    for done, (photo, result) in enumerate(zip(photos, map_on_cores(read, photos), strict=True), 1):
        if isinstance(result, Shot):
            shots[photo] = result
        else:
            refused.append(result)
        if progress:
            progress("Measuring", done, len(photos))
    again = list(compress(shots, wrongly_turned(list(shots.values()))))
    as_taken = map_on_cores(lambda photo: shot(photo, trusting_the_camera(model)), again)
    return shots | dict(zip(again, as_taken, strict=True)), refused


def _photos_in(inputs: PathLike | Iterable[PathLike]) -> list[Path]:
    found = find_photos([Path(path) for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)])
    if not found.photos:
        raise PhotoError("no photos found: panoplan reads JPEG, PNG, TIFF and WebP")
    if len(found.photos) > MAX_PHOTOS:
        raise UsageError(
            f"there are {len(found.photos)} photos, and a plan takes at most {MAX_PHOTOS}: fuse one storey of one "
            "home at a time, and from a video keep a frame for every half metre"
        )
    return [photo.path.absolute() for photo in found.photos]


def _name_of(room: int, plan: FloorPlan, rows: Mapping[Path, PoseRow]) -> str:
    """What the file of poses calls most of its photos' room, if anything."""
    names = Counter(rows[each.photo].room for each in plan.cameras if each.room == room and each.photo in rows)
    return max(names, key=names.__getitem__, default="")
