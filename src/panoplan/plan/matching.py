"""Find one result's walls in another that was made from some of the same photos."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np

from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.pose import heading_of
from panoplan.geometry.similarity import Similarity
from panoplan.plan.camera import Camera
from panoplan.plan.fabric import wall_axes
from panoplan.plan.plan import Plan, Subject
from panoplan.plan.room import Room
from panoplan.plan.scaling import Scalable, rescaled

SAME_CORNER = 0.15  # as a share of a wall's length: how far its end in one result may be from its end in the other


def motion_between(old: Camera, new: Camera) -> Similarity:
    """From one frame to another, by where one photo's camera is in each."""
    scale = float(new.position[2] / old.position[2])
    turn = Similarity(heading_of(new.photo_to_plan @ old.photo_to_plan.T), scale=scale)
    x, y = (new.position[:2] - turn(old.position[:2])).tolist()
    return replace(turn, shift=(x, y))


def same_wall(old: Room, known: KnownLength, new: Room) -> KnownLength | None:
    """The known length of a wall of `old`, as one of `new`, whose frame it shares."""
    ends = old.floor[[known.wall, (known.wall + known.span) % len(old.floor)]]
    apart = np.linalg.norm(new.floor - ends[:, None], axis=2)
    first, last = apart.argmin(1).tolist()
    if first == last or apart.min(1).max() > SAME_CORNER * known.metres + 0.1:
        return None
    in_line = wall_axes(new.layout)[0][first] @ wall_axes(old.layout)[0][known.wall] > 0.95
    return replace(known, wall=first, span=(last - first) % len(new.floor)) if in_line else None


def with_earlier_lengths(new: Scalable, earlier: Subject) -> Scalable | None:
    """With the earlier walls' lengths unless it has its own, and likewise the ceilings'. None if one finds no place.

    The earlier camera height counts only where its scale is a mere estimate.
    """
    now, before = Plan.of(new), Plan.of(earlier)
    given = {known.of for room in now.rooms for known in room.known_lengths}
    rooms = list(now.rooms)
    for room in before.rooms:
        for known in (known for known in room.known_lengths if known.of not in (*given, "camera_height")):
            index, found = next(_places(now, room, known), (0, None))
            if found is None:
                return None
            rooms[index] = replace(rooms[index], known_lengths=(*rooms[index].known_lengths, found))
    heights = []
    if now.scale_from == "estimated" and any(
        known.of == "camera_height" for room in before.rooms for known in room.known_lengths
    ):
        heights.append(KnownLength("camera_height", round(before.camera_height, 6)))
    if not heights and rooms == list(now.rooms):
        return new
    if isinstance(new, Plan):
        return cast(Scalable, rescaled(replace(new, rooms=tuple(rooms)), heights))
    return rescaled(new, [*heights, *rooms[0].known_lengths])


def _places(plan: Plan, room: Room, known: KnownLength) -> Iterator[tuple[int, KnownLength]]:
    """By each photo that they share: the index of the plan's room, and the length as one of that room's."""
    cameras = {camera.photo_sha256: camera for camera in plan.cameras if camera.photo_sha256}
    for old in room.cameras:
        if new := cameras.get(old.photo_sha256 or ""):
            moved = room.moved(motion_between(old, new))
            if found := same_wall(moved, known, plan.rooms[new.room]) if known.of == "wall" else known:
                yield new.room, found
