"""Let a plan settle round what a person has placed or drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from panoplan.fusion.aside import loose_groups, set_aside
from panoplan.fusion.building import as_building
from panoplan.fusion.neighbours import parted
from panoplan.geometry.similarity import Similarity
from panoplan.plan.camera import Placement
from panoplan.plan.fabric import MAX_THICKNESS
from panoplan.plan.plan import Group, Plan, Suggestion, Unplaced
from panoplan.plan.ranges import uncertainty_of
from panoplan.plan.reshaping import ends_of, with_floor
from panoplan.plan.room import Room

SET_APART = "it was set apart from the plan, to be put in its place"
IN_THE_WAY = 0.3  # the share of a guess's floor that may lie in surer rooms
MAX_LOSS = 0.7  # the share of its floor that a room gives up to others
FIRM = 1e-9  # metres: the sigma of a wall that does not give way


def settled_round(plan: Plan) -> Plan:
    """Rooms give way to each other and share their doors, but walls and doors that a person left stay where they are.

    A guess that is now in the way becomes loose. Ranges are left to be worked out.
    """
    crowded = [group for group in plan.groups if _is_in_the_way(plan, group)]
    if crowded:
        plan = loosened(plan, crowded)
    rooms = list(plan.rooms)
    for block in _blocks(plan):
        for index, room in zip(block, _given_way([rooms[index] for index in block]), strict=True):
            rooms[index] = room
    return with_loose_unplaced(as_building(replace(plan, rooms=tuple(rooms))))


def placed(room: Room, placement: Placement) -> Room:
    return replace(room, placement=placement, cameras=tuple(replace(c, placement=placement) for c in room.cameras))


def loosened(plan: Plan, guesses: Sequence[Group]) -> Plan:
    """With these drawn apart. Where each was is its first suggestion."""
    storeys, ids = {room.id: room.storey for room in plan.rooms}, {id for group in guesses for id in group.rooms}

    def loose(group: Group) -> Group:
        here = Suggestion(Similarity(), group.probability, storeys[group.rooms[0]])
        return Group(group.rooms, 0.0, (here, *group.suggestions))

    rooms = (placed(room, "loose") if room.id in ids else room for room in plan.rooms)
    groups = (loose(group) if group in guesses else group for group in plan.groups)
    return set_aside(replace(plan, rooms=tuple(rooms), groups=tuple(groups)))


def with_loose_unplaced(plan: Plan) -> Plan:
    """Its `unplaced` holds the photos of its loose rooms indoors, and of no other room."""
    loose = {c.photo: c.placement == "loose" and plan.rooms[c.room].kind != "outdoors" for c in plan.cameras}
    loose |= {camera.photo: False for each in plan.removed for camera in each.cameras}
    reasons = {photo: SET_APART for photo in loose if loose[photo]}
    reasons |= {left.photo: left.reason for left in plan.unplaced if loose.get(left.photo, True)}
    return replace(plan, unplaced=tuple(Unplaced(photo, reasons[photo]) for photo in sorted(reasons)))


def _is_in_the_way(plan: Plan, group: Group) -> bool:
    own = [room for room in plan.rooms if room.id in group.rooms and room.placement == "guessed"]
    if not own:
        return False
    surer = [r for r in plan.rooms if r.storey == own[0].storey and r.placement not in ("guessed", "loose")]
    floor, taken = (shapely.union_all([shapely.Polygon(room.floor) for room in rooms]) for rooms in (own, surer))
    return bool((floor & taken).area > IN_THE_WAY * floor.area)


def _blocks(plan: Plan) -> Iterator[list[int]]:
    for storey in range(len(plan.storeys)):
        yield [index for index, room in enumerate(plan.rooms) if room.storey == storey and room.placement != "loose"]
    yield from (members for _, members in loose_groups(plan))


def _given_way(rooms: list[Room]) -> list[Room]:
    """The larger of two rooms gives up what they both claim, since a photo often runs on through a door."""
    order = sorted(range(len(rooms)), key=lambda index: (not rooms[index].keeps("walls"), rooms[index].area))
    firm = [room for room in rooms if room.keeps("openings")]
    sigmas = [FIRM + np.array(uncertainty_of(rooms[i]).walls) * (not rooms[i].keeps("walls")) for i in order]
    after = list(rooms)
    for index, floor in zip(order, parted([rooms[index].floor for index in order], sigmas), strict=True):
        room = rooms[index]
        if floor is not None and not room.keeps("walls") and shapely.Polygon(floor).area > (1 - MAX_LOSS) * room.area:
            room = with_floor(room, floor)
        after[index] = room if room.keeps("openings") else _without_doors_of(firm, room)
    return after


def _without_doors_of(others: Sequence[Room], room: Room) -> Room:
    """Without its own view of their doors, so that it takes theirs."""
    theirs = [
        ends_of(other.layout, each) for other in others for each in other.layout.openings if each.kind != "window"
    ]

    def is_theirs(ends: np.ndarray) -> bool:
        way, reach = ends[1] - ends[0], shapely.LineString(ends).buffer(MAX_THICKNESS, cap_style="flat")
        return any((other[1] - other[0]) @ way < 0 and reach.contains(shapely.Point(other.mean(0))) for other in theirs)

    openings = (each for each in room.layout.openings if not is_theirs(ends_of(room.layout, each)))
    return replace(room, layout=replace(room.layout, openings=tuple(openings)))
