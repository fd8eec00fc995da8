"""The room or plan that an edited sketch stands for."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations

import msgspec
import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.datasets.checks import check_plan
from panoplan.formats.records import check_layout
from panoplan.fusion.settling import settled_round, with_loose_unplaced
from panoplan.geometry.layout import Layout, Opening
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.pose import heading_of
from panoplan.geometry.rotation import about_z
from panoplan.geometry.similarity import Similarity, outline_of
from panoplan.plan.camera import Camera
from panoplan.plan.notice import without
from panoplan.plan.plan import Plan, Removed, Subject
from panoplan.plan.propagation import Posterior
from panoplan.plan.ranges import errors_of, uncertainty_after_edit, uncertainty_of, with_ranges
from panoplan.plan.room import ASPECTS, Aspect, Room
from panoplan.plan.scaling import settled
from panoplan.plan.uncertainty import Ranges
from panoplan.review.sketch import Sketch, SketchRoom, Tape, photo_id, plan_of, sketch_of

LONGEST_NAME = 200  # characters
TWO_ENDS = "two_ends"  # the code of the warning that goes with a room's `alternative`
SLACK = 1e-4  # metres; a file's numbers are rounded


def edited(subject: Subject, sketch: Sketch) -> Subject:
    """A sketch that was not changed gives the very same subject. Any other is still to be `remeasured`."""
    plan, before = plan_of(subject), sketch_of(subject)
    if sketch == before:
        return subject
    _check_whole(sketch, before)
    cameras = {photo_id(c): c for c in (*(c for each in plan.removed for c in each.cameras), *plan.cameras)}
    old = {room.id: (room, drawn) for room, drawn in zip(plan.rooms, before.rooms, strict=True)}
    pairs = (old.get(drawn.id, (plan.rooms[0], None)) for drawn in sketch.rooms)
    rooms = tuple(_room(drawn, room, was, cameras) for drawn, (room, was) in zip(sketch.rooms, pairs, strict=True))
    if not isinstance(subject, Plan):
        if sketch.rooms[0].status == "accepted" or not np.array_equal(rooms[0].floor, subject.floor):
            check_plan(rooms[0].floor / rooms[0].camera_height)
        return replace(rooms[0], id=subject.id)
    after = replace(
        plan,
        rooms=rooms,
        groups=sketch.groups,
        title=sketch.title,
        storeys=tuple(replace(storey, name=name) for storey, name in zip(plan.storeys, sketch.storeys, strict=True)),
        warnings=tuple(warning for warning in plan.warnings if warning in sketch.warnings),
        removed=tuple(_removed(plan, rooms)),
    )
    was_placed = any(
        room.id in old and room.placement != "loose" and _was_moved(old[room.id][0], room) for room in rooms
    )
    return settled_round(after) if was_placed else with_loose_unplaced(after)


def remeasured(before: Subject, after: Subject) -> Subject:
    """With its known lengths holding, and with ranges that suit its walls."""
    old, new = (each.rooms if isinstance(each, Plan) else (each,) for each in (before, after))
    given = [sorted((known.of, known.metres) for room in rooms for known in room.known_lengths) for rooms in (old, new)]
    if given[0] != given[1] or (given[1] and np.abs(Posterior(errors_of(new)).residuals).max() > 1e-6):
        return settled(after)
    if len(old) == len(new) and all(map(_has_same_figures, old, new)):
        return after
    return replace(after, rooms=with_ranges(new)) if isinstance(after, Plan) else with_ranges(new)[0]


def _check_whole(sketch: Sketch, before: Sketch) -> None:
    ids = [room.id for room in sketch.rooms]
    if len(set(ids)) < len(ids) or (sketch.kind == "room" and ids != [before.rooms[0].id]):
        raise FormatError("a room is there twice, or a room's file was given another room")
    if len(sketch.storeys) != len(before.storeys) or any(room.storey >= len(sketch.storeys) for room in sketch.rooms):
        raise FormatError("the plan has no such storey")
    new, old = ({each.title, *each.storeys, *(room.name for room in each.rooms)} for each in (sketch, before))
    if any(len(name) > LONGEST_NAME for name in new - old):
        raise FormatError(f"a name has at most {LONGEST_NAME} characters")


def _room(drawn: SketchRoom, old: Room, before: SketchRoom | None, cameras: Mapping[str, Camera]) -> Room:
    """For a new room there is no `before`, and `old` is any room of the plan."""
    if drawn == before:
        return old
    layout, ids = _layout_of(drawn), tuple(wall.id for wall in drawn.walls)
    if len(set(ids)) < len(ids) or any(camera.id not in cameras for camera in drawn.cameras):
        raise FormatError("a room has a wall twice, or a photo that is not the plan's")
    if not before or (drawn.walls, drawn.ceiling_height) != (before.walls, before.ceiling_height):
        _check_openings(layout, old.layout)
    room = replace(
        old if before else Room.exact(layout, old.scale_from),
        layout=layout,
        wall_ids=ids,
        seen=tuple(wall.seen for wall in drawn.walls),
        cameras=tuple(
            replace(
                camera := cameras[each.id],
                position=np.array(each.position, float),
                photo_to_plan=about_z(each.heading - heading_of(camera.photo_to_plan)) @ camera.photo_to_plan,
                placement=each.placement,
            )
            for each in drawn.cameras
        ),
        known_lengths=tuple(_known_length(tape, ids) for tape in drawn.tapes),
        warnings=without(filter(drawn.warnings.__contains__, old.warnings), *[TWO_ENDS] * (not drawn.alternative)),
        **{f: getattr(drawn, f) for f in ("id", "name", "kind", "storey", "placement", "fixtures", "uses", "facets")},
        alternative=drawn.alternative,
    )
    aspects = {*_aspects(old, room), *filter(old.keeps, ASPECTS)} if before else {"walls", "openings", "name", "kind"}
    if not before or not _has_same_figures(old, room):
        like = old if before else replace(old, wall_ids=tuple(f" {id}" for id in old.wall_ids))
        sigmas = uncertainty_after_edit(like, room)
        shared = replace(uncertainty_of(old), walls=sigmas.walls, ceiling=sigmas.ceiling)
        room = replace(room, uncertainty=shared, ranges=Ranges.around(layout))
    if drawn.status == "accepted":
        return replace(room, corrected=True, draft=False, corrections=ASPECTS, doubt=None, alternative=None)
    corrections = tuple(aspect for aspect in ASPECTS if aspect in aspects)
    return replace(room, corrected=bool(aspects), draft=bool(aspects), corrections=corrections)


def _aspects(old: Room, new: Room) -> Iterator[Aspect]:
    """Tidying loose rooms on the page says nothing of their place."""
    moved, lost_photo = _was_moved(old, new), len(new.cameras) < len(old.cameras)
    changes: dict[Aspect, bool] = {
        "place": moved and not old.placement == new.placement == "loose",
        "walls": lost_photo or not _has_same_figures(old, new) or bool(old.alternative and not new.alternative),
        "openings": [(o, o.confidence) for o in old.layout.openings]
        != [(o, o.confidence) for o in new.layout.openings],
        "fixtures": not moved and old.fixtures != new.fixtures,
        "name": old.name != new.name,
        "kind": old.kind != new.kind or (not moved and old.uses != new.uses),
        "lengths": old.known_lengths != new.known_lengths,
    }
    return (aspect for aspect, changed in changes.items() if changed)


def _was_moved(old: Room, new: Room) -> bool:
    slid = _has_same_shape(old, new) and not np.allclose(old.floor, new.floor, atol=SLACK)
    return slid or (old.placement, old.storey) != (new.placement, new.storey)


def _has_same_shape(old: Room, new: Room) -> bool:
    def upright(room: Room) -> np.ndarray:
        return Similarity(-float(np.arctan2(*room.layout.edges[0, ::-1])))(room.floor - room.floor[0])

    return old.wall_ids == new.wall_ids and np.allclose(upright(old), upright(new), atol=SLACK)


def _has_same_figures(old: Room, new: Room) -> bool:
    return _has_same_shape(old, new) and abs(old.ceiling_height - new.ceiling_height) < SLACK


def _removed(plan: Plan, rooms: tuple[Room, ...]) -> Iterator[Removed]:
    """A room whose photos went to another was merged, and one that a person drew leaves nothing to remember."""
    ids, photos = {room.id for room in rooms}, {camera.photo for room in rooms for camera in room.cameras}
    yield from (each for each in plan.removed if each.id not in ids)
    for room in plan.rooms:
        cameras = tuple(camera for camera in room.cameras if camera.photo not in photos)
        if room.id not in ids and (cameras or not (room.cameras or room.keeps("walls"))):
            yield Removed(room.id, outline_of(room.floor), room.storey, cameras)


def _known_length(tape: Tape, walls: tuple[str, ...]) -> KnownLength:
    if tape.of != "wall":
        return KnownLength(tape.of, tape.metres)
    if tape.wall not in walls or tape.until not in walls or tape.wall == tape.until:
        raise FormatError("a known length is of a wall that its room does not have")
    first = walls.index(tape.wall)
    return KnownLength("wall", tape.metres, first, (walls.index(tape.until) - first) % len(walls))


def _layout_of(drawn: SketchRoom) -> Layout:
    walls = enumerate(drawn.walls)
    openings = tuple(Opening(wall=index, **msgspec.structs.asdict(o)) for index, wall in walls for o in wall.openings)
    floor = np.array([wall.corner for wall in drawn.walls], float)
    check_layout(layout := Layout(floor, drawn.camera_height, drawn.ceiling_height, openings))
    return layout


def _check_openings(layout: Layout, before: Layout) -> None:
    """What was wrong with them before is let be, so that it holds up no other change."""
    for o in _misfits(layout):
        if o not in _misfits(before):
            raise FormatError(f"the {o.kind} in wall {o.wall} does not fit in it: move it, or remove it")
    if _overlaps(layout) - _overlaps(before):
        raise FormatError("two doors or windows lie over each other")


def _misfits(layout: Layout) -> Iterator[Opening]:
    for o in layout.openings:
        along = -SLACK <= o.start < o.end <= layout.wall_lengths[o.wall] + SLACK
        if not (along and -SLACK <= o.bottom < o.top <= layout.ceiling_height + SLACK):
            yield o


def _overlaps(layout: Layout) -> set[frozenset[str]]:
    return {
        frozenset((a.id, b.id))
        for a, b in combinations(layout.openings, 2)
        if a.wall == b.wall and min(a.end - b.start, b.end - a.start, a.top - b.bottom, b.top - a.bottom) > SLACK
    }
