"""What a room's file and a plan's have in common."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
import numpy as np
import shapely
from msgspec import Meta, Struct

from panoplan.errors import FormatError, UsageError
from panoplan.geometry.arrays import Floats
from panoplan.geometry.corners import MAX_CORNERS
from panoplan.geometry.layout import Layout, Opening, OpeningKind
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.similarity import Number, Outline, Point, Share
from panoplan.plan.camera import Camera, Placement
from panoplan.plan.ceiling import Facet
from panoplan.plan.contents import Fixture, RoomKind, Use
from panoplan.plan.notice import Notice, code_of
from panoplan.plan.propagation import RoomErrors
from panoplan.plan.ranges import uncertainty_of, with_ranges
from panoplan.plan.room import Aspect, Provenance, Room, ScaleSource
from panoplan.plan.scaling import KNOWN_LENGTH
from panoplan.plan.uncertainty import FIRST_WALL, Ranges, Uncertainty, figures_of

MAX_OPENINGS, MAX_PARTS, MAX_WARNINGS = 500, 500, 5000  # of one room
ROUNDING = 1e-5  # of a figure that was worked out from rounded corners

Height: TypeAlias = Annotated[float, Meta(ge=1e-6, le=1e9)]
Warnings: TypeAlias = Annotated[list[str], Meta(max_length=MAX_WARNINGS)]
Row: TypeAlias = tuple[Number, Number, Number]
Index: TypeAlias = Annotated[int, Meta(ge=0)]
_FEW = Meta(max_length=MAX_PARTS)


class OpeningRecord(Struct, omit_defaults=True):
    kind: OpeningKind
    start: Number
    end: Number
    bottom: Number
    top: Number
    id: str = ""
    mechanism: Literal["hinged", "sliding", "folding"] | None = None
    leads_to: Literal["room", "closet", "outside"] | None = None
    hinge: Literal["start", "end"] | None = None
    swing: Literal["in", "out"] | None = None
    confidence: Share | None = None
    cut: tuple[Number, Number, Number, Number] | None = None


class WallRecord(Struct):
    id: str = ""
    length: Number | None = None
    length_range: Point | None = None
    seen: bool = True
    openings: list[OpeningRecord] = []


class CameraRecord(Struct):
    photo: str
    position: Row
    photo_to_plan: tuple[Row, Row, Row]
    room: Index
    photo_sha256: str | None = None
    placement: Placement = "matched"


class RoomRecord(Struct, kw_only=True):
    """Lengths and the area follow from `floor`: they are written for other programs, and show if it was edited."""

    id: str = ""
    name: str = ""
    kind: RoomKind = "other"
    storey: Index = 0
    placement: Placement = "matched"
    floor: Annotated[list[Point], Meta(min_length=3, max_length=MAX_CORNERS)]
    camera_height: Height
    camera_height_range: Point | None = None
    ceiling_height: Height
    ceiling_height_range: Point | None = None
    flat_ceiling: bool = True
    scale_from: ScaleSource = "estimated"
    area: Number | None = None
    area_range: Point | None = None
    perimeter: Number | None = None
    perimeter_range: Point | None = None
    walls: list[WallRecord] = []
    uses: Annotated[tuple[Use, ...], _FEW] = ()
    fixtures: Annotated[tuple[Fixture, ...], _FEW] = ()
    facets: Annotated[tuple[Facet, ...], _FEW] = ()
    alternative: Outline | None = None
    known_lengths: Annotated[tuple[KnownLength, ...], _FEW] | None = None
    uncertainty: Uncertainty | None = None
    doubt: Share | None = None
    warnings: Warnings = []
    warning_codes: Warnings | None = None
    made_by: Provenance | None = None
    corrected: bool = False
    draft: bool = False
    corrections: Annotated[tuple[Aspect, ...], _FEW] = ()


_AS_THEY_ARE = (
    "id", "name", "kind", "storey", "placement", "flat_ceiling", "scale_from", "uses", "fixtures", "facets",
    "alternative", "doubt", "made_by", "corrected", "draft", "corrections",
)  # fmt: skip
_OF_OPENINGS = OpeningRecord.__struct_fields__


def record_of(room: Room) -> RoomRecord:
    """All but its cameras."""
    walls = [
        WallRecord(
            w.id, w.length, w.length_range, w.seen, [OpeningRecord(**_some(o, _OF_OPENINGS)) for o in w.openings]
        )
        for w in room.walls
    ]
    figures = "camera_height", "ceiling_height", "area", "perimeter"
    return RoomRecord(
        floor=room.floor.tolist(),
        walls=walls,
        warnings=list(map(str, room.warnings)),
        warning_codes=list(map(code_of, room.warnings)),
        **_some(room, (*_AS_THEY_ARE, "known_lengths", "uncertainty", *figures, *(f"{n}_range" for n in figures))),
    )


def room_from(record: RoomRecord) -> Room:
    """The reverse of `record_of`, with the ranges as they were stored: `with_true_ranges` checks them."""
    walls = record.walls or [WallRecord() for _ in record.floor]
    openings = (Opening(wall=i, **_some(o, _OF_OPENINGS)) for i, wall in enumerate(walls) for o in wall.openings)
    layout = Layout(np.array(record.floor, float), record.camera_height, record.ceiling_height, tuple(openings))
    if len(walls) != len(layout.floor):
        raise FormatError(f"it has {len(layout.floor)} corners but {len(walls)} walls")
    if len(layout.openings) > MAX_OPENINGS:
        raise FormatError(f"it has more than the limit of {MAX_OPENINGS} doors, windows and openings")
    check_layout(layout)
    stored = record.area_range, record.perimeter_range, record.ceiling_height_range, record.camera_height_range
    pairs = zip((*stored, *(wall.length_range for wall in walls)), figures_of(layout), strict=True)
    ids, uncertainty = tuple(wall.id for wall in walls), record.uncertainty
    room = Room(
        layout,
        Ranges.of(np.array([limits or (figure, figure) for limits, figure in pairs], float)),
        tuple(wall.seen for wall in walls),
        wall_ids=ids if len(set(ids) - {""}) == len(ids) else (),
        uncertainty=uncertainty if uncertainty and len(uncertainty.walls) == len(walls) else None,
        warnings=notices_from(record.warnings, record.warning_codes),
        **_some(record, _AS_THEY_ARE),
    )
    known = _implied_lengths(room) if record.known_lengths is None else record.known_lengths
    return replace(room, known_lengths=tuple(length for length in known if _holds(length, layout)))


def with_true_ranges(rooms: Sequence[Room], records: Sequence[RoomRecord]) -> tuple[Room, ...]:
    """A room whose floor or heights were edited in its file gets new ranges, about as wide as those it had."""
    edited = [_was_edited(room, record) for room, record in zip(rooms, records, strict=True)]
    if not any(edited):
        return tuple(rooms)
    renewed = with_ranges([replace(room, uncertainty=uncertainty_of(room)) for room in rooms])
    return tuple(
        (new if old.ranges.variances.any() else replace(old, ranges=Ranges.around(old.layout))) if is_edited else old
        for old, new, is_edited in zip(rooms, renewed, edited, strict=True)
    )


def _was_edited(room: Room, record: RoomRecord) -> bool:
    figures, (least, most) = figures_of(room.layout), room.ranges.limits.T
    stated = [record.area, record.perimeter, None, None, *(wall.length for wall in record.walls)]
    changed = any(
        was is not None and abs(was - now) > ROUNDING * (1 + now) for was, now in zip(stated, figures, strict=False)
    )
    return changed or bool((np.maximum(least - figures, figures - most) > ROUNDING * (1 + figures)).any())


def _implied_lengths(room: Room) -> list[KnownLength]:
    """For a file that does not list its known lengths. The one that gave the scale is the one with no range."""
    with suppress(UsageError):
        if room.scale_from == "camera_height" and not room.ranges.variances[FIRST_WALL - 1]:
            return [KnownLength("camera_height", room.camera_height)]
        if room.scale_from == "ceiling_height" and not room.ranges.variances[FIRST_WALL - 2]:
            return [KnownLength("ceiling_height", room.ceiling_height)]
        if room.scale_from == "wall":
            named = re.match(r"wall (\d{1,4})=", room.made_by.known_length or "") if room.made_by else None
            exact = (
                [int(named[1])] if named else np.flatnonzero(room.ranges.variances[FIRST_WALL:] < 1e-10)[:1].tolist()
            )
            return [KnownLength("wall", room.walls[wall].length, wall) for wall in exact if wall < len(room.floor)]
    return []


def _holds(known: KnownLength, layout: Layout) -> bool:
    if known.wall >= len(layout.floor) or not 0 < known.span < len(layout.floor):
        return False
    measured = RoomErrors(layout, Uncertainty((), 0, 0, 0), [known]).observed.sum()
    return bool(abs(measured - known.metres) < 1e-3)


def notices_from(warnings: list[str], codes: list[str] | None) -> tuple[Notice, ...]:
    if codes is None or len(codes) != len(warnings):  # then only those of a known length need telling apart
        codes = [KNOWN_LENGTH * ("given length" in text) for text in warnings]
    return tuple(map(Notice, warnings, codes))


def camera_record(camera: Camera, file: Path) -> CameraRecord:
    photo, turn = relative_path(camera.photo, file), camera.photo_to_plan.tolist()
    return CameraRecord(photo, camera.position.tolist(), turn, camera.room, camera.photo_sha256, camera.placement)


def camera_from(record: CameraRecord, order: int, file: Path) -> Camera:
    turn = rotation_from(record.photo_to_plan, f"photo_to_plan of camera {order}")
    position = np.array(record.position, float)
    return Camera(photo_path(record.photo, file), position, turn, record.photo_sha256, record.placement, order)


def _some(source: object, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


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


def check_format(content: Any, kind: str) -> None:
    stated = str(content.get("format")) if isinstance(content, dict) else ""
    if not stated.startswith(f"panoplan.{kind}/"):
        raise FormatError(f'not a panoplan {kind}: it lacks "format": "panoplan.{kind}/1"')
    if stated not in (f"panoplan.{kind}/1", f"panoplan.{kind}/2"):
        raise FormatError(f"a {stated}, and this panoplan reads up to panoplan.{kind}/2: upgrade panoplan")


def rotation_from(rows: tuple[Row, Row, Row], name: str) -> Floats:
    turn = np.array(rows, float)
    if not np.allclose(turn @ turn.T, np.eye(3), atol=0.01) or np.linalg.det(turn) < 0:
        raise FormatError(f"{name} is not a rotation")
    return turn


def check_layout(layout: Layout) -> None:
    if layout.ceiling_height <= layout.camera_height:
        raise FormatError("the ceiling is not above the camera")
    if not layout.wall_lengths.all():
        raise FormatError(f"wall {layout.wall_lengths.argmin()} has no length: list each corner once")
    if not shapely.is_valid(shapely.polygons(layout.floor)):
        raise FormatError("the floor crosses itself: list its corners in order around the room")
    if layout.area < 0:
        raise FormatError("the floor runs clockwise: list its corners counter-clockwise")
