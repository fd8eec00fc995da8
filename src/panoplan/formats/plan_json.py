"""panoplan's own file for several rooms and the cameras that saw them."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from panoplan.errors import FormatError
from panoplan.formats.reading import convert
from panoplan.formats.room_json import (
    Number,
    RoomRecord,
    Row,
    Warnings,
    check_format,
    json_text,
    photo_path,
    record_of,
    relative_path,
    room_from,
    rotation_from,
)
from panoplan.geometry.plan import Camera, FloorPlan, Unplaced
from panoplan.geometry.room import MeasuredRoom, ScaleSource

FORMAT = "panoplan.plan/1"
MAX_ROOMS, MAX_CAMERAS, MAX_CORNERS_IN_ALL = 500, 2000, 100_000


class _Camera(Struct):
    photo: str
    position: Row
    photo_to_plan: tuple[Row, Row, Row]
    room: Annotated[int, Meta(ge=0)]
    photo_sha256: str | None = None


class _Unplaced(Struct):
    photo: str
    reason: str


class _File(Struct, kw_only=True):
    format: str
    scale_from: ScaleSource = "estimated"
    area: Number | None = None  # for other programs, and not read back
    rooms: Annotated[list[RoomRecord], Meta(min_length=1, max_length=MAX_ROOMS)]
    cameras: Annotated[list[_Camera], Meta(max_length=MAX_CAMERAS)] = []
    unplaced: list[_Unplaced] = []
    warnings: Warnings = []


def encode_plan(plan: FloorPlan, path: Path) -> str:
    """The text of the file that is to be at `path`."""
    cameras = [
        _Camera(relative_path(c.photo, path), c.position.tolist(), c.photo_to_plan.tolist(), c.room, c.photo_sha256)
        for c in plan.cameras
    ]
    record = _File(
        format=FORMAT,
        scale_from=plan.scale_from,
        area=plan.area,
        rooms=[record_of(room) for room in plan.rooms],
        cameras=cameras,
        unplaced=[_Unplaced(relative_path(left.photo, path), left.reason) for left in plan.unplaced],
        warnings=list(plan.warnings),
    )
    return json_text(record)


def is_plan(content: Any) -> bool:
    return isinstance(content, dict) and str(content.get("format")).startswith("panoplan.plan/")


def decode_plan(content: Any, path: Path) -> FloorPlan:
    """From the parsed JSON of the file at `path`."""
    check_format(content, "plan", FORMAT)
    record = convert(content, _File, "a valid plan")
    if sum(len(room.floor) for room in record.rooms) > MAX_CORNERS_IN_ALL:
        raise FormatError(f"its rooms have more than the limit of {MAX_CORNERS_IN_ALL:,} corners in all")
    rooms = tuple(_room(index, room) for index, room in enumerate(record.rooms))
    cameras = tuple(_camera(index, camera, len(rooms), path) for index, camera in enumerate(record.cameras))
    unplaced = tuple(Unplaced(photo_path(left.photo, path), left.reason) for left in record.unplaced)
    return FloorPlan(rooms, cameras, unplaced, record.scale_from, tuple(record.warnings))


def _room(index: int, record: RoomRecord) -> MeasuredRoom:
    try:
        return room_from(record)
    except FormatError as error:
        raise FormatError(f"room {index}: {error}") from None


def _camera(index: int, record: _Camera, rooms: int, path: Path) -> Camera:
    if record.room >= rooms:
        raise FormatError(f"camera {index} is in room {record.room}, but the rooms run from 0 to {rooms - 1}")
    turn = rotation_from(record.photo_to_plan, f"photo_to_plan of camera {index}")
    photo = photo_path(record.photo, path)
    return Camera(photo, np.array(record.position, float), turn, record.room, record.photo_sha256)
