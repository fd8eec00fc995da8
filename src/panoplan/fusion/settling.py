"""Let a plan settle round what a person has placed or drawn."""

from collections.abc import Sequence
from dataclasses import replace

import shapely

from panoplan.fusion.aside import set_aside
from panoplan.fusion.building import as_building
from panoplan.geometry.similarity import Similarity
from panoplan.plan.camera import Placement
from panoplan.plan.plan import Group, Plan, Suggestion, Unplaced
from panoplan.plan.room import Room

SET_APART = "it was set apart from the plan, to be put in its place"
IN_THE_WAY = 0.3  # the share of a guess's floor that may lie in surer rooms


def settled_round(plan: Plan) -> Plan:
    """Rooms give way to each other and share their doors, but walls and doors that a person left stay where they are.

    A guess that is now in the way becomes loose. Ranges are left to be worked out.
    """
    crowded = [group for group in plan.groups if _is_in_the_way(plan, group)]
    if crowded:
        plan = loosened(plan, crowded)
    return with_loose_unplaced(as_building(plan))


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
