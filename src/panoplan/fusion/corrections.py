"""Carry a person's corrections from a saved plan or room into a plan that was fused again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from panoplan.fusion.anchoring import Overlay, key_of
from panoplan.fusion.aside import set_aside
from panoplan.fusion.settling import settled_round
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.similarity import Outline, Similarity
from panoplan.plan.camera import Camera
from panoplan.plan.matching import same_wall
from panoplan.plan.plan import Group, Plan, Removed, Subject, unused_ids
from panoplan.plan.ranges import uncertainty_of
from panoplan.plan.reshaping import carried_openings
from panoplan.plan.room import ASPECTS, Room
from panoplan.plan.scaling import settled


def with_corrections(plan: Plan, earlier: Subject) -> Plan:
    """Photos are told by their content, so the two may differ in frame and scale.

    Only what a person changed is taken from `earlier`: a room that was merely named gets the walls that the new photos
    give. The rooms of an earlier plan keep their ids, and the plan its orientation. A lone room's corrections are
    only borrowed, and leave the plan unmarked, so they go in before an earlier plan's. Raises UsageError if known
    lengths contradict each other.
    """
    before = earlier if isinstance(earlier, Plan) else Plan((replace(earlier, storey=0, placement="matched"),))
    unscaled = before is earlier and not any(room.known_lengths for room in plan.rooms)
    before = replace(before, rooms=tuple(_with_claims(room, unscaled) for room in before.rooms))
    if not (first := Overlay(before, plan)).bodies:
        return plan
    if before.scale_from == "poses" and plan.scale_from == "estimated":
        plan = _in_scale_of(plan.moved(Similarity(scale=1 / first.scale)), before.rooms[0])
    plan = Overlay(before, _with_other_ids(plan, before)).pinned()
    overlay = Overlay(before, plan)
    bodies = {body.rooms[0].storey: body for body in overlay.bodies if body.rooms[0].placement != "loose"}
    removed = [
        replace(each.moved(body.motion), storey=body.anchor.storey)
        for each in before.removed
        if (body := bodies.get(each.storey, overlay.bodies[0]))
    ]
    old = [overlay.carried(room, body) for body in overlay.bodies for room in body.rooms]
    after = _in_scale_of(settled_round(_merged(_without(plan, removed), old)), plan.rooms[0])
    if isinstance(earlier, Plan):
        names = {body.anchor.storey: earlier.storeys[index].name for index, body in bodies.items()}
        storeys = (replace(each, name=each.name or names.get(at, "")) for at, each in enumerate(plan.storeys))
        after = replace(after, storeys=tuple(storeys), title=plan.title or earlier.title)
        is_given = any(camera.placement == "given" for camera in plan.cameras)
        after = after if is_given else after.moved(Similarity(-overlay.bodies[0].motion.turn))
    else:
        after = replace(after, rooms=tuple(replace(room, corrected=False, draft=False) for room in after.rooms))
    return settled(set_aside(after))


def _with_claims(room: Room, unscaled: bool) -> Room:
    """What it borrowed counts for nothing. Lengths that were given to a command count where the new plan has none."""
    own = tuple(aspect for aspect in ASPECTS if room.corrected and room.keeps(aspect))
    return replace(room, corrections=(*own, "lengths") if unscaled and room.known_lengths else own)


def _with_other_ids(plan: Plan, earlier: Plan) -> Plan:
    """So that no room or opening of one is taken for the other's."""

    def unused(prefix: str, ids: list[str], taken: set[str]) -> dict[str, str]:
        free = unused_ids(prefix, [*taken, *ids])
        return {id: next(free) if id in taken else id for id in dict.fromkeys(ids)}

    new, old = ([each.id for room in one.rooms for each in room.layout.openings] for one in (plan, earlier))
    openings = unused("o", new, set(old))
    taken = {room.id for room in earlier.rooms} | {each.id for each in earlier.removed}
    ids = unused("r", [room.id for room in plan.rooms], taken)

    def renamed(room: Room) -> Room:
        layout = replace(room.layout, openings=tuple(replace(o, id=openings[o.id]) for o in room.layout.openings))
        return replace(room, id=ids[room.id], layout=layout)

    groups = (replace(group, rooms=tuple(ids[id] for id in group.rooms)) for group in plan.groups)
    return replace(plan, rooms=tuple(map(renamed, plan.rooms)), groups=tuple(groups))


def _without(plan: Plan, removed: Sequence[Removed]) -> Plan:
    """A deleted room comes back only with a photo that it did not have."""
    gone = {key_of(camera) for each in removed for camera in each.cameras}
    rooms = []
    for room in plan.rooms:
        cameras = tuple(camera for camera in room.cameras if key_of(camera) not in gone)
        covered = any(each.storey == room.storey and _share_in(room, each.floor) > 0.5 for each in removed)
        if cameras or not (room.cameras or covered):
            rooms.append(replace(room, cameras=cameras))
    now = {key_of(camera): camera.photo for camera in plan.cameras}
    found = (
        replace(each, cameras=tuple(replace(c, photo=now.get(key_of(c), c.photo)) for c in each.cameras))
        for each in removed
    )
    return replace(plan, rooms=tuple(rooms), removed=(*plan.removed, *found)) if rooms else plan


def _merged(plan: Plan, old: Sequence[Room]) -> Plan:
    """`old` rooms are in the plan's frame. One whose corrections do not fit its new room is kept whole."""
    heirs = {room.id: _heir_of(room, plan.rooms) for room in old}
    claims = Counter(heirs[room.id] for room in old if room.corrected)
    rooms, kept = {room.id: room for room in plan.rooms}, list[Room]()
    names = {id: id for id in rooms}
    for room in sorted(old, key=lambda room: (room.corrected, room.area)):
        heir = heirs[room.id]
        after = _inherited(rooms[heir], room) if heir and (claims[heir] < 2 or not room.corrected) else None
        if heir and after:
            rooms[heir], names[heir] = after, room.id
        elif room.corrected or any(known.of == "wall" for known in room.known_lengths if room.corrections):
            kept.append(room)
    owners = {camera: _owner(camera, room, kept) for room in rooms.values() for camera in room.cameras}
    for id, room in list(rooms.items()):
        cameras = tuple(camera for camera in room.cameras if owners[camera] is None)
        covered = sum(_share_in(room, each.floor) for each in kept if each.storey == room.storey) > 0.5
        rooms[id] = replace(room, id=names[id], cameras=cameras)
        if not cameras and (room.cameras or covered):
            del rooms[id]
    dropped = [room for room in plan.rooms if room.id not in rooms]
    whole = [_kept(room, [camera for camera in owners if owners[camera] is room], dropped) for room in kept]
    ranks = {id: rank for rank, id in enumerate(names)}
    ranked = [*((ranks[id], rooms[id]) for id in rooms), *((ranks.get(heirs[r.id] or "", np.inf), r) for r in whole)]
    ordered = [room for _, room in sorted(ranked, key=lambda pair: (pair[1].placement == "loose", pair[0]))]
    members = {id: [names[id]] * (id in rooms) + [r.id for r in kept if heirs[r.id] == id] for id in names}
    return replace(plan, rooms=tuple(ordered), groups=tuple(_groups(plan.groups, members, ordered)))


def _heir_of(old: Room, rooms: Sequence[Room]) -> str | None:
    """The id of the room that has most of its photos, or else most of its floor."""
    keys = set(map(key_of, old.cameras))
    scores = [
        sum(key_of(camera) in keys for camera in room.cameras)
        + _share_in(old, room.floor) * (room.storey == old.storey)
        for room in rooms
    ]
    return rooms[int(np.argmax(scores))].id if max(scores) > 0.5 else None


def _inherited(new: Room, old: Room) -> Room | None:
    """None where only the old walls will do."""
    openings = carried_openings(old.layout, new.layout) if old.keeps("openings") else new.layout.openings
    known = [_on(new, old, each) for each in old.known_lengths if old.keeps("lengths")]
    if old.keeps("walls") or None in known or (old.keeps("openings") and len(openings) < len(old.layout.openings)):
        return None
    kinds = old if old.keeps("kind") else new
    return replace(
        new,
        layout=replace(new.layout, openings=openings),
        name=old.name if old.keeps("name") else new.name or old.name,
        kind=kinds.kind,
        uses=kinds.uses,
        fixtures=(old if old.keeps("fixtures") else new).fixtures,
        known_lengths=_latest([*filter(None, known), *new.known_lengths]),
        corrected=old.corrected or new.corrected,
        draft=old.corrected or new.corrected,
        corrections=tuple(aspect for aspect in ASPECTS if old.keeps(aspect) or new.keeps(aspect)),
    )


def _owner(camera: Camera, room: Room, kept: Sequence[Room]) -> Room | None:
    """The kept room that had that photo, or else one that it now stands in."""
    had = (each for each in kept if key_of(camera) in map(key_of, each.cameras))
    beside = (k for k in kept if k.storey == room.storey and (k.placement == "loose") == (room.placement == "loose"))
    return next(had, None) or next((each for each in beside if each.holds(camera)), None)


def _kept(room: Room, cameras: Sequence[Camera], dropped: Sequence[Room]) -> Room:
    """Its own photos stay where its walls were drawn on them. Nobody has seen it in the others, so it is a draft."""
    own = {key_of(camera): camera for camera in room.cameras}
    cameras = [
        replace(old, photo=new.photo, order=new.order, placement=room.placement)
        if (old := own.get(key_of(new)))
        else new
        for new in cameras
    ]
    replaced = (each for each in dropped if each.storey == room.storey and _share_in(room, each.floor) > 0.5)
    given = (_on(room, each, known) for each in replaced for known in each.known_lengths)
    return replace(
        room,
        cameras=tuple(cameras),
        known_lengths=_latest([*room.known_lengths, *filter(None, given)]),
        draft=room.draft or any(key_of(camera) not in own for camera in cameras),
        corrections=tuple(aspect for aspect in ASPECTS if room.keeps(aspect)),
    )


def _groups(groups: Sequence[Group], members: dict[str, list[str]], rooms: Sequence[Room]) -> Iterator[Group]:
    """`members` are the rooms that stand for each of the new plan's. Every loose room gets a group."""
    waiting = {room.id: room for room in rooms if room.placement in ("loose", "guessed")}
    for group in groups:
        ids = [id for own in group.rooms for id in members.get(own, ()) if waiting.pop(id, None)]
        if ids:
            yield replace(group, rooms=tuple(ids))
    yield from (Group((id,)) for id in waiting)


def _in_scale_of(plan: Plan, like: Room) -> Plan:
    """All of a plan's rooms share their errors of size and scale."""
    shared = uncertainty_of(like)

    def sharing(room: Room) -> Room:
        own = uncertainty_of(room)
        return replace(room, uncertainty=replace(shared, walls=own.walls, ceiling=own.ceiling, own_size=own.own_size))

    return replace(plan, rooms=tuple(map(sharing, plan.rooms)))


def _on(new: Room, old: Room, known: KnownLength) -> KnownLength | None:
    return same_wall(old, known, new) if known.of == "wall" else known


def _latest(known: Sequence[KnownLength]) -> tuple[KnownLength, ...]:
    return tuple({(each.of, each.wall): each for each in known}.values())


def _share_in(room: Room, outline: Outline | np.ndarray) -> float:
    return float((shapely.Polygon(room.floor) & shapely.make_valid(shapely.Polygon(outline))).area / room.area)
