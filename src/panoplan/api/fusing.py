"""Several photos to one plan."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from panoplan.api.measuring import Length, WallLengths, check_shape, known_lengths
from panoplan.drawing.words import check_units
from panoplan.errors import PhotoError, UsageError
from panoplan.formats.poses import PoseRow, read_poses
from panoplan.formats.reading import sha256_of
from panoplan.formats.scales import lengths_of
from panoplan.fusion.home import plan_of
from panoplan.geometry.lengths import KnownLength, Units
from panoplan.inference.model import Device, load_model
from panoplan.inference.naming import named_by_files
from panoplan.inference.tta import check_effort
from panoplan.inference.walls import Shape
from panoplan.photo.find import find_photos
from panoplan.plan.camera import Camera
from panoplan.plan.notice import Notice
from panoplan.plan.plan import Plan, Unplaced
from panoplan.plan.room import Room
from panoplan.registration.reading import NO_ROOM, read_views
from panoplan.registration.register import register
from panoplan.registration.storeys import storeys_by_folder
from panoplan.runtime.atomic import PathLike
from panoplan.runtime.cache import caching
from panoplan.runtime.progress import Progress, quietly

MAX_PHOTOS = 1000
DEMO_HOME = Path(__file__).parents[1] / "demo" / "rendered-home"


def fuse(
    inputs: PathLike | Iterable[PathLike],
    *,
    storeys: bool | Mapping[str, Iterable[PathLike]] | None = None,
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
    """Make one floor plan from the 360° photos of a home, in a folder or listed.

    With `storeys`, each subfolder is one, as it is by default if their names plainly say so. It may also list the
    photos of each by its name, from the lowest. With a file of `poses`, their heights tell.
    A photo that is refused, or whose room is drawn apart, is in `unplaced` with the reason, unless it is of outdoors.

    Every known length counts: the cameras' median height, the largest room's ceiling, and walls, numbered on through
    the rooms. Text with no unit is in `units`. With none, the scale is that of metric poses, or else is estimated.

    Work that a later call can reuse is kept in a hidden folder inside `cache`, or else in memory.
    """
    known = known_lengths(camera_height, ceiling_height, wall, check_units(units))
    check_shape(shape)
    check_effort(effort)
    photos = _photos_in(inputs)
    given = read_poses(Path(poses), photos) if poses else None
    rows = given.rows if given else {}
    own, unused = lengths_of(photos, scales, units)
    warnings = [f"No photo fits these rows of the scales: {', '.join(unused[:5])}."] if unused else []

    loaded = load_model(Path(model) if model else None, device, len(photos))
    one_thread = threadpool_limits(1, "blas")  # photos run side by side, and its idle threads spin
    with one_thread, caching(Path(cache) if cache else None):
        views, refused = read_views(photos, loaded, effort, progress or quietly)
        if not views:
            raise PhotoError(f"none of the photos can be used: {photos[0]}: {refused[photos[0]]}")
        found = register(views, given, _storeys_of(photos, storeys), progress or quietly)
        heights = {} if known or found.metric else _heights_in(rows)
        plan = plan_of(found, shape, known, {**heights, **own})
    rooms = (
        replace(
            room,
            name=_name_of(room, rows),
            cameras=tuple(replace(camera, photo_sha256=sha256_of(camera.photo)) for camera in room.cameras),
        )
        for room in plan.rooms
    )
    unplaced = sorted([*plan.unplaced, *map(Unplaced, refused, refused.values())], key=lambda left: left.photo)
    plan = replace(plan, rooms=named_by_files(list(rooms)), unplaced=tuple(unplaced))
    return _excusing_outdoors(replace(plan, warnings=(*warnings, *plan.warnings)))


def _storeys_of(
    photos: Sequence[Path], storeys: bool | Mapping[str, Iterable[PathLike]] | None
) -> dict[str, list[Path]]:
    if not isinstance(storeys, Mapping):
        return {} if storeys is False else storeys_by_folder(photos, only_if_named=not storeys)
    listed = {name: [Path(photo).absolute() for photo in some] for name, some in storeys.items()}
    if odd := set(photos).difference(*listed.values()):
        raise UsageError(f"{min(odd)} is on none of the storeys")
    return listed


def _heights_in(rows: Mapping[Path, PoseRow]) -> dict[Path, Sequence[KnownLength]]:
    return {
        photo: [KnownLength("camera_height", row.camera_height)] for photo, row in rows.items() if row.camera_height
    }


def _excusing_outdoors(plan: Plan) -> Plan:
    """Nothing is missing from a plan for want of a photo of the garden."""
    outdoors = {camera.photo for room in plan.rooms if room.kind == "outdoors" for camera in room.cameras}
    excused = [left for left in plan.unplaced if left.reason == NO_ROOM or left.photo in outdoors]
    names = ", ".join(left.photo.name for left in excused)
    notice = Notice(f"These photos seem to have been taken outdoors, and were not placed: {names}.", "outdoors")
    unplaced = tuple(left for left in plan.unplaced if left not in excused)
    outside = tuple(Camera.nowhere(left.photo, sha256_of(left.photo)) for left in excused if left.reason == NO_ROOM)
    return replace(plan, unplaced=unplaced, outside=outside, warnings=(*plan.warnings, notice)) if excused else plan


def _photos_in(inputs: PathLike | Iterable[PathLike]) -> list[Path]:
    found = find_photos([Path(path) for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)])
    if not found.photos:
        raise PhotoError("no photos found: panoplan reads JPEG, PNG, TIFF, WebP and AVIF")
    if len(found.photos) > MAX_PHOTOS:
        raise UsageError(
            f"there are {len(found.photos)} photos, and a plan takes at most {MAX_PHOTOS}: fuse one "
            "home at a time, and from a video keep a frame for every half metre"
        )
    return [photo.path.absolute() for photo in found.photos]


def _name_of(room: Room, rows: Mapping[Path, PoseRow]) -> str:
    """What the file of poses calls most of its photos' room, if anything."""
    names = Counter(rows[each.photo].room for each in room.cameras if each.photo in rows)
    return max(names, key=names.__getitem__, default="")
