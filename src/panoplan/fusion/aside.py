"""Draw the rooms whose place is unknown beside their storey."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.similarity import Similarity
from panoplan.geometry.sphere import off_square
from panoplan.plan.plan import Group, Plan

GAP = 1.5  # metres, which leaves room for dimensions and cannot be taken for a wall
MAX_ASKEW = np.radians(6)


def loose_groups(plan: Plan) -> Iterator[tuple[Group, list[int]]]:
    """Each with its rooms' indices."""
    loose = {room.id: index for index, room in enumerate(plan.rooms) if room.placement == "loose"}
    for group in plan.groups:
        if members := [loose[id] for id in group.rooms if id in loose]:
            yield group, members


def set_aside(plan: Plan) -> Plan:
    """With each loose group clear of all else. Its suggestions still lead to the same places."""
    rooms, groups = list(plan.rooms), {group.rooms: group for group in plan.groups}
    for storey in range(len(plan.storeys)):
        loose = [each for each in loose_groups(plan) if plan.rooms[each[1][0]].storey == storey]
        placed = [room.floor for room in plan.rooms if room.storey == storey and room.placement != "loose"]
        floors = [[plan.rooms[index].floor for index in members] for _, members in loose]
        turns = list(map(_squaring, floors))
        boxes = [_box(list(map(turn, each))) for turn, each in zip(turns, floors, strict=True)]
        shifts = _shelved(boxes, _box(placed or [np.zeros((1, 2))]))
        for (group, members), turn, shift in zip(loose, turns, shifts, strict=True):
            move = shift @ turn
            for index in members:
                rooms[index] = rooms[index].moved(move)
            suggestions = (replace(each, move=each.move @ move.inverse()) for each in group.suggestions)
            groups[group.rooms] = replace(group, suggestions=tuple(suggestions))
    return replace(plan, rooms=tuple(rooms), groups=tuple(groups.values()))


def _squaring(floors: Sequence[Floats]) -> Similarity:
    """The small turn that lays their longest wall along the page."""
    edges = np.vstack([np.roll(floor, -1, 0) - floor for floor in floors])
    x, y = edges[np.hypot(*edges.T).argmax()]
    askew = float(off_square(np.arctan2(y, x)))
    return Similarity(-askew if abs(askew) < MAX_ASKEW else 0.0)


def _box(floors: Sequence[Floats]) -> Floats:
    corners = np.vstack(floors)
    return np.array([corners.min(0), corners.max(0)])


def _shelved(boxes: Sequence[Floats], beside: Floats) -> Iterator[Similarity]:
    """In columns to the right of a box, from its top down. A crowd of them makes about a square."""
    sizes = [np.ptp(box, axis=0) for box in boxes]
    depth = max(np.ptp(beside[:, 1]), np.sqrt(sum(np.prod(size + GAP) for size in sizes)))
    left, right, used = beside[1, 0] + GAP, beside[1, 0] + GAP, 0.0
    for box, (width, height) in zip(boxes, sizes, strict=True):
        if used and used + height > depth:
            left, used = right + GAP, 0.0
        yield Similarity(shift=(float(left - box[0, 0]), float(beside[1, 1] - used - box[1, 1])))
        right, used = max(right, left + width), used + height + GAP
