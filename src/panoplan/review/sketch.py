"""A plan as the page edits it. Everything goes by its id, nothing names a file, and a lone room is a plan of one."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from panoplan.formats.records import MAX_OPENINGS, MAX_PARTS, Height, Index, OpeningRecord, Row, Warnings
from panoplan.geometry.corners import MAX_CORNERS
from panoplan.geometry.lengths import KnownLength, Measurable
from panoplan.geometry.pose import heading_of
from panoplan.geometry.similarity import Number, Outline, Point
from panoplan.plan.camera import Camera, Placement
from panoplan.plan.ceiling import Facet
from panoplan.plan.contents import Fixture, RoomKind, Use
from panoplan.plan.plan import Group, Plan, Subject
from panoplan.plan.ranges import uncertainty_of
from panoplan.plan.room import Room
from panoplan.review.listing import Status, id_of, status_of

Id: TypeAlias = Annotated[str, Meta(min_length=1, max_length=200)]
_FEW = Meta(max_length=MAX_PARTS)


class SketchWall(Struct):
    id: Id
    corner: Point
    seen: bool
    openings: Annotated[list[OpeningRecord], Meta(max_length=MAX_OPENINGS)]


class SketchCamera(Struct):
    id: Id  # of its photo
    position: Row
    heading: Number  # the counter-clockwise turn from its level photo to the plan
    placement: Placement


class Tape(Struct):
    """A known length. A wall's runs from that wall's start to the start of `until`, whatever comes between them."""

    of: Measurable
    metres: Number
    wall: str = ""
    until: str = ""


class SketchRoom(Struct):
    id: Id
    name: str
    kind: RoomKind
    storey: Index
    placement: Placement
    status: Status
    camera_height: Height
    ceiling_height: Height
    walls: Annotated[list[SketchWall], Meta(min_length=3, max_length=MAX_CORNERS)]
    cameras: list[SketchCamera]
    fixtures: Annotated[tuple[Fixture, ...], _FEW]
    uses: Annotated[tuple[Use, ...], _FEW]
    facets: Annotated[tuple[Facet, ...], _FEW]
    alternative: Outline | None
    tapes: Annotated[list[Tape], _FEW]
    warnings: Warnings


class Sketch(Struct):
    kind: Literal["room", "plan"]
    unit: float  # how many times the scale of its pictures it has
    title: str
    storeys: list[str]
    rooms: Annotated[list[SketchRoom], Meta(min_length=1)]
    groups: tuple[Group, ...]
    warnings: Warnings


def plan_of(subject: Subject) -> Plan:
    """Unlike `Plan.of`, it makes up no name."""
    return subject if isinstance(subject, Plan) else Plan((subject,))


def photo_id(camera: Camera) -> str:
    return id_of(str(camera.photo))


def unit_of(subject: Subject) -> float:
    return uncertainty_of(subject.rooms[0] if isinstance(subject, Plan) else subject).rescaled_by


def sketch_of(subject: Subject) -> Sketch:
    plan = plan_of(subject)
    return Sketch(
        kind="plan" if plan is subject else "room",
        unit=unit_of(subject),
        title=plan.title,
        storeys=[storey.name for storey in plan.storeys],
        rooms=list(map(sketch_room, plan.rooms)),
        groups=plan.groups,
        warnings=list(map(str, plan.warnings)),
    )


def sketch_room(room: Room) -> SketchRoom:
    def tape(known: KnownLength) -> Tape:
        ends = (room.wall_ids[wall % len(room.floor)] for wall in (known.wall, known.wall + known.span))
        return Tape(known.of, known.metres, *(ends if known.of == "wall" else ()))

    fields = OpeningRecord.__struct_fields__
    return SketchRoom(
        id=room.id,
        name=room.name,
        kind=room.kind,
        storey=room.storey,
        placement=room.placement,
        status=status_of(room.corrected, room.draft),
        camera_height=float(room.camera_height),
        ceiling_height=float(room.ceiling_height),
        walls=[
            SketchWall(w.id, w.start, w.seen, [OpeningRecord(*(getattr(o, f) for f in fields)) for o in w.openings])
            for w in room.walls
        ],
        cameras=[
            SketchCamera(photo_id(c), tuple(c.position.tolist()), heading_of(c.photo_to_plan), c.placement)
            for c in room.cameras
        ],
        fixtures=room.fixtures,
        uses=room.uses,
        facets=room.facets,
        alternative=room.alternative,
        tapes=list(map(tape, room.known_lengths)),
        warnings=list(map(str, room.warnings)),
    )
