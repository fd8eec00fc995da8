"""Several photos to one plan."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from panoplan.api.measuring import Length, WallLengths, check_shape, known_lengths
from panoplan.api.scales import lengths_of
from panoplan.drawing.words import check_units
from panoplan.errors import PhotoError, UsageError
from panoplan.formats.poses import PoseRow, read_poses
from panoplan.formats.reading import sha256_of
from panoplan.fusion.home import plan_of
from panoplan.geometry.lengths import KnownLength, Units
from panoplan.inference.model import Device, load_model
from panoplan.inference.naming import named_by_files
from panoplan.inference.tta import check_effort
from panoplan.inference.walls import Shape
from panoplan.photo.find import find_photos
from panoplan.plan.plan import Plan, Unplaced
from panoplan.plan.room import Room
from panoplan.registration.reading import read_views
from panoplan.registration.register import register
from panoplan.runtime.atomic import PathLike
from panoplan.runtime.cache import caching
from panoplan.runtime.progress import Progress, quietly

MAX_PHOTOS = 1000


def fuse(
    inputs: PathLike | Iterable[PathLike],
    *,
    poses: PathLike | None = None,
    camera_height: Length | None = None,
    ceiling_height: Length | None = None,
    wall: WallLengths | None = None,
    scales: PathLike | None = None,
    units: Units = "metres",
    shape: Shape = "auto",
    effort: int = 1,
    model: PathLike | None = None,
    device: Device = "cpu",
    cache: PathLike | None = None,
    progress: Progress | None = None,
) -> Plan:
    """Make one floor plan from the 360° photos of one storey, in a folder or listed.

    Without a file of `poses`, the plan is the largest group of photos that fit together. Every other photo is in
    `unplaced`, with the reason. Every known length counts: the cameras' median height, the largest room's ceiling, and
    walls, numbered on through the rooms. Text with no unit is in `units`. With none, the scale is that of metric poses,
    or else is estimated.

    Work that a later call can reuse is kept in a hidden folder inside `cache`, or else in memory.
    """
    known = known_lengths(camera_height, ceiling_height, wall, check_units(units))
    check_shape(shape)
    check_effort(effort)
    photos = _photos_in(inputs)
    rows = read_poses(Path(poses), photos) if poses else {}
    own, unused = lengths_of(photos, scales, units)
    warnings = [f"No photo fits these rows of the scales: {', '.join(unused[:5])}."] if unused else []
    if not known:
        heights = {photo: row.camera_height for photo, row in rows.items() if row.camera_height}
        own = {photo: (KnownLength("camera_height", metres),) for photo, metres in heights.items()} | own

    loaded = load_model(Path(model) if model else None, device, len(photos))
    with caching(Path(cache) if cache else None):
        views, refused = read_views(photos, loaded, effort, progress or quietly)
        if not views:
            raise PhotoError(f"none of the photos can be used: {photos[0]}: {refused[photos[0]]}")
        given = {photo: row.pose for photo, row in rows.items()} if poses else None
        plan = plan_of(register(views, given, progress or quietly), shape, known, own)
    rooms = (
        replace(
            room,
            name=_name_of(room, rows),
            cameras=tuple(replace(camera, photo_sha256=sha256_of(camera.photo)) for camera in room.cameras),
        )
        for room in plan.rooms
    )
    unplaced = sorted([*plan.unplaced, *map(Unplaced, refused, refused.values())], key=lambda left: left.photo)
    return replace(
        plan, rooms=named_by_files(list(rooms)), unplaced=tuple(unplaced), warnings=(*warnings, *plan.warnings)
    )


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


def _name_of(room: Room, rows: Mapping[Path, PoseRow]) -> str:
    """What the file of poses calls most of its photos' room, if anything."""
    names = Counter(rows[each.photo].room for each in room.cameras if each.photo in rows)
    return max(names, key=names.__getitem__, default="")
