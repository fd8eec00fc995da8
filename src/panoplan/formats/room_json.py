"""panoplan's own room file."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import msgspec
import numpy as np
import shapely
from msgspec import Meta, Struct

from panoplan.errors import FormatError
from panoplan.formats.reading import convert
from panoplan.geometry.arrays import Floats
from panoplan.geometry.corners import MAX_CORNERS
from panoplan.geometry.layout import Layout, Opening, OpeningKind, signed_area
from panoplan.geometry.room import MeasuredRoom, Provenance, Range, Ranges, ScaleSource, exact_ranges

FORMAT = "panoplan.room/1"
MAX_OPENINGS, MAX_WARNINGS = 500, 5000  # of one room

Number: TypeAlias = Annotated[float, Meta(ge=-1e9, le=1e9)]  # which also keeps out NaN
Height: TypeAlias = Annotated[float, Meta(ge=1e-6, le=1e9)]
Warnings: TypeAlias = Annotated[list[str], Meta(max_length=MAX_WARNINGS)]
Pair: TypeAlias = tuple[Number, Number]
Row: TypeAlias = tuple[Number, Number, Number]


class _Opening(Struct):
    kind: OpeningKind
    start: Number
    end: Number
    bottom: Number
    top: Number


class _Wall(Struct):
    length: Number | None = None
    length_range: Pair | None = None
    seen: bool = True
    openings: list[_Opening] = []


class RoomRecord(Struct, kw_only=True):
    """Lengths and the area follow from `floor`: they are written for other programs, and not read back."""

    name: str = ""
    floor: Annotated[list[Pair], Meta(min_length=3, max_length=MAX_CORNERS)]
    camera_height: Height
    camera_height_range: Pair | None = None
    ceiling_height: Height
    ceiling_height_range: Pair | None = None
    flat_ceiling: bool = True
    scale_from: ScaleSource = "estimated"
    area: Number | None = None
    area_range: Pair | None = None
    perimeter: Number | None = None
    perimeter_range: Pair | None = None
    walls: list[_Wall] = []
    doubt: Annotated[float, Meta(ge=0, le=1)] | None = None
    warnings: Warnings = []
    made_by: Provenance | None = None
    corrected: bool = False
    draft: bool = False


class _File(RoomRecord, kw_only=True):
    photo: str | None = None
    photo_to_room: tuple[Row, Row, Row] = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


def encode_room(room: MeasuredRoom, path: Path) -> str:
    """The text of the file that is to be at `path`."""
    photo = relative_path(room.photo, path) if room.photo else None
    head = {"format": FORMAT, "name": room.name, "photo": photo, "photo_to_room": room.photo_to_room.tolist()}
    return json_text(head | msgspec.structs.asdict(record_of(room)))


def record_of(room: MeasuredRoom) -> RoomRecord:
    """All but its photo: what a room's file and a plan's have in common."""
    return RoomRecord(
        floor=room.floor.tolist(),
        camera_height=float(room.camera_height),
        camera_height_range=room.ranges.camera_height,
        ceiling_height=float(room.ceiling_height),
        ceiling_height_range=room.ranges.ceiling_height,
        flat_ceiling=room.flat_ceiling,
        scale_from=room.scale_from,
        area=room.area,
        area_range=room.ranges.area,
        perimeter=room.perimeter,
        perimeter_range=room.ranges.perimeter,
        walls=[
            _Wall(
                w.length,
                w.length_range,
                w.seen,
                [_Opening(o.kind, o.start, o.end, o.bottom, o.top) for o in w.openings],
            )
            for w in room.walls
        ],
        warnings=list(room.warnings),
        made_by=room.made_by,
        corrected=room.corrected,
        name=room.name,
        doubt=room.doubt,
        draft=room.draft,
    )


def json_text(record: Any) -> str:
    """Indented, with each list of numbers on one line."""
    plain = msgspec.to_builtins(record, enc_hook=lambda number: number.item())
    text = json.dumps(_rounded(plain), indent=2, allow_nan=False)
    return re.sub(r"\[\n([-+.,\de\s]+)\]", lambda numbers: f"[{' '.join(numbers[1].split())}]", text) + "\n"


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, 8) + 0.0 if isinstance(value, float) else value


def relative_path(photo: Path, file: Path) -> str:
    photo = photo.parent.resolve() / photo.name
    try:
        return Path(os.path.relpath(photo, file.parent.resolve())).as_posix()
    except ValueError:  # on another Windows drive
        return photo.as_posix()


def photo_path(stored: str, file: Path) -> Path:
    """The reverse of `relative_path`."""
    if re.search(r"[\0\ud800-\udc7f\udd00-\udfff]", stored):  # the other surrogates stand for a name's stray bytes
        raise FormatError(f"{stored!a} is not a photo's path")
    return Path(os.path.normpath(file.parent.resolve() / stored))


def is_room(content: Any) -> bool:
    return isinstance(content, dict) and str(content.get("format")).startswith("panoplan.room/")


def decode_room(content: Any, path: Path) -> MeasuredRoom:
    """From the parsed JSON of the file at `path`."""
    record = _record(content)
    photo = photo_path(record.photo, path) if record.photo else None
    return replace(room_from(record), photo=photo, photo_to_room=rotation_from(record.photo_to_room, "photo_to_room"))


def room_from(record: RoomRecord) -> MeasuredRoom:
    """The reverse of `record_of`."""
    walls = record.walls or [_Wall() for _ in record.floor]
    openings = (Opening(o.kind, i, o.start, o.end, o.bottom, o.top) for i, w in enumerate(walls) for o in w.openings)
    layout = Layout(np.array(record.floor), record.camera_height, record.ceiling_height, tuple(openings))
    if len(walls) != len(layout.floor):
        raise FormatError(f"it has {len(layout.floor)} corners but {len(walls)} walls")
    if len(layout.openings) > MAX_OPENINGS:
        raise FormatError(f"it has more than the limit of {MAX_OPENINGS} doors, windows and openings")
    _check(layout)
    exact = exact_ranges(layout)
    ranges = Ranges(
        _still_true(record.area_range, exact.area),
        _still_true(record.perimeter_range, exact.perimeter),
        _still_true(record.ceiling_height_range, exact.ceiling_height),
        _still_true(record.camera_height_range, exact.camera_height),
        tuple(_still_true(wall.length_range, own) for wall, own in zip(walls, exact.walls, strict=True)),
    )
    return MeasuredRoom(
        layout,
        ranges,
        tuple(wall.seen for wall in walls),
        record.scale_from,
        None,
        np.eye(3),
        record.flat_ceiling,
        tuple(record.warnings),
        record.made_by,
        record.corrected,
        record.name,
        record.doubt,
        draft=record.draft,
    )


def decode_room_shape(content: Any) -> tuple[Layout, Floats, ScaleSource]:
    """The bare layout, `photo_to_room` and `scale_from`.

    No wall's number is kept, so here the floor may run clockwise, or repeat a corner as a closed ring does.
    """
    record = _record(content)
    floor = np.array(record.floor)
    floor = floor[(floor != np.roll(floor, -1, 0)).any(1)]
    if len(floor) < 3:
        raise FormatError("the floor has fewer than 3 different corners")
    layout = Layout(floor if signed_area(floor) > 0 else floor[::-1], record.camera_height, record.ceiling_height)
    _check(layout)
    return layout, rotation_from(record.photo_to_room, "photo_to_room"), record.scale_from


def _record(content: Any) -> _File:
    check_format(content, "room", FORMAT)
    return convert(content, _File, "a valid room")


def check_format(content: Any, kind: str, format: str) -> None:
    stated = str(content.get("format")) if isinstance(content, dict) else ""
    if not stated.startswith(f"panoplan.{kind}/"):
        raise FormatError(f'not a panoplan {kind}: it lacks "format": "{format}"')
    if stated != format:
        raise FormatError(f"a {stated}, and this panoplan reads {format}: upgrade panoplan")


def rotation_from(rows: tuple[Row, Row, Row], name: str) -> Floats:
    turn = np.array(rows, float)
    if not np.allclose(turn @ turn.T, np.eye(3), atol=0.01) or np.linalg.det(turn) < 0:
        raise FormatError(f"{name} is not a rotation")
    return turn


def _check(layout: Layout) -> None:
    if layout.ceiling_height <= layout.camera_height:
        raise FormatError("the ceiling is not above the camera")
    if not layout.wall_lengths.all():
        raise FormatError(f"wall {layout.wall_lengths.argmin()} has no length: list each corner once")
    if not shapely.is_valid(shapely.polygons(layout.floor)):
        raise FormatError("the floor crosses itself: list its corners in order around the room")
    if layout.area < 0:
        raise FormatError("the floor runs clockwise: list its corners counter-clockwise")


def _still_true(stored: Range | None, exact: Range) -> Range:
    """A range that its figure has been edited out of is dropped."""
    return stored if stored and stored[0] - 1e-6 <= exact[0] <= stored[1] + 1e-6 else exact
