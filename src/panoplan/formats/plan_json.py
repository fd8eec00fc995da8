"""panoplan's own file for a home's rooms and the cameras that saw them.

It is of version 2 only where a reader of version 1 would get it wrong: with several storeys, a sloped ceiling, or rooms
that are not part of the area.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from panoplan.errors import FormatError
from panoplan.formats.reading import convert
from panoplan.formats.records import (
    CameraRecord,
    Index,
    RoomRecord,
    Warnings,
    camera_from,
    camera_record,
    check_format,
    json_text,
    notices_from,
    photo_path,
    record_of,
    relative_path,
    room_from,
    with_true_ranges,
)
from panoplan.geometry.similarity import Number, Outline
from panoplan.plan.camera import Camera
from panoplan.plan.notice import code_of
from panoplan.plan.plan import Group, Plan, Removed, Storey, Unplaced
from panoplan.plan.room import Room, ScaleSource

MAX_ROOMS, MAX_CAMERAS, MAX_STOREYS, MAX_CORNERS_IN_ALL = 500, 2000, 100, 100_000


class _Unplaced(Struct):
    photo: str
    reason: str


class _Outside(Struct):
    photo: str
    photo_sha256: str


class _Removed(Struct):
    id: str
    floor: Outline
    storey: Index = 0
    cameras: Annotated[list[CameraRecord], Meta(max_length=MAX_CAMERAS)] = []


class _File(Struct, kw_only=True):
    format: str
    title: str = ""
    scale_from: ScaleSource = "estimated"
    area: Number | None = None  # this and the next are for other programs, and not read back
    loose_area: Number | None = None
    north: Number | None = None
    storeys: Annotated[tuple[Storey, ...], Meta(min_length=1, max_length=MAX_STOREYS)] = (Storey(),)
    rooms: Annotated[list[RoomRecord], Meta(min_length=1, max_length=MAX_ROOMS)]
    cameras: Annotated[list[CameraRecord], Meta(max_length=MAX_CAMERAS)] = []
    groups: Annotated[tuple[Group, ...], Meta(max_length=MAX_ROOMS)] = ()
    unplaced: list[_Unplaced] = []
    removed: Annotated[list[_Removed], Meta(max_length=MAX_ROOMS)] = []
    outside: Annotated[list[_Outside], Meta(max_length=MAX_CAMERAS)] = []
    warnings: Warnings = []
    warning_codes: Warnings | None = None


def encode_plan(plan: Plan, path: Path) -> str:
    """The text of the file that is to be at `path`."""
    apart = any(room.facets or room.placement == "loose" or room.kind == "outdoors" for room in plan.rooms)
    record = _File(
        format=f"panoplan.plan/{2 if apart or plan.storeys[1:] else 1}",
        title=plan.title,
        scale_from=plan.scale_from,
        area=plan.area,
        loose_area=plan.loose_area,
        north=plan.north,
        storeys=plan.storeys,
        rooms=[record_of(room) for room in plan.rooms],
        cameras=[camera_record(camera, path) for camera in plan.cameras],
        groups=plan.groups,
        unplaced=[_Unplaced(relative_path(left.photo, path), left.reason) for left in plan.unplaced],
        removed=[
            _Removed(each.id, each.floor, each.storey, [camera_record(camera, path) for camera in each.cameras])
            for each in plan.removed
        ],
        outside=[_Outside(relative_path(each.photo, path), each.photo_sha256 or "") for each in plan.outside],
        warnings=list(map(str, plan.warnings)),
        warning_codes=list(map(code_of, plan.warnings)),
    )
    return json_text(record)


def is_plan(content: Any) -> bool:
    return isinstance(content, dict) and str(content.get("format")).startswith("panoplan.plan/")


def decode_plan(content: Any, path: Path) -> Plan:
    """From the parsed JSON of the file at `path`."""
    check_format(content, "plan")
    record = convert(content, _File, "a valid plan")
    if sum(len(room.floor) for room in record.rooms) > MAX_CORNERS_IN_ALL:
        raise FormatError(f"its rooms have more than the limit of {MAX_CORNERS_IN_ALL:,} corners in all")
    rooms = [_room(index, record) for index in range(len(record.rooms))]
    cameras: dict[int, list[Camera]] = defaultdict(list)
    for order, camera in enumerate(record.cameras):
        if camera.room >= (count := len(record.rooms)):
            raise FormatError(f"camera {order} is in room {camera.room}, but the rooms run from 0 to {count - 1}")
        cameras[camera.room].append(camera_from(camera, order, path))
    rooms = [replace(room, cameras=tuple(cameras[index])) for index, room in enumerate(rooms)]
    if any(place.storey >= len(record.storeys) for group in record.groups for place in group.suggestions):
        raise FormatError("a suggested place is on a storey that the plan does not have")
    ids = {room.id for room in rooms}
    groups = (replace(group, rooms=tuple(filter(ids.__contains__, group.rooms))) for group in record.groups)
    return Plan(
        rooms=with_true_ranges(rooms, record.rooms),
        unplaced=tuple(Unplaced(photo_path(left.photo, path), left.reason) for left in record.unplaced),
        warnings=notices_from(record.warnings, record.warning_codes),
        storeys=record.storeys,
        groups=tuple(group for group in groups if group.rooms),
        title=record.title,
        north=record.north,
        outside=tuple(Camera.nowhere(photo_path(each.photo, path), each.photo_sha256) for each in record.outside),
        removed=tuple(
            Removed(each.id, each.floor, each.storey, tuple(camera_from(c, 0, path) for c in each.cameras))
            for each in record.removed
        ),
    )


def _room(index: int, file: _File) -> Room:
    """A room that says nothing of its scale has the plan's."""
    record = file.rooms[index]
    try:
        if record.storey >= len(file.storeys):
            raise FormatError(f"it is on storey {record.storey}, but the storeys run from 0 to {len(file.storeys) - 1}")
        if record.scale_from == "estimated":
            record.scale_from = file.scale_from
        return room_from(record)
    except FormatError as error:
        raise FormatError(f"room {index}: {error}") from None
