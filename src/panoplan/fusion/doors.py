"""Make the doors of neighbouring rooms agree."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from panoplan.fusion.partitions import Hole, Partition, holes_of, partitions_of, with_openings
from panoplan.fusion.suspects import is_suspect, may_be_a_leaf
from panoplan.geometry.layout import Opening
from panoplan.geometry.pose import heading_of
from panoplan.geometry.similarity import Similarity
from panoplan.plan.fabric import wall_axes
from panoplan.plan.room import Room
from panoplan.registration.view import View

STEP, ACROSS, MIN_PASSAGE, MAX_PASSAGE, USUAL_TOP = 0.05, 0.4, 0.6, 1.1, 2.05  # metres


def with_shared_doors(rooms: Sequence[Room], views: Mapping[Path, View]) -> list[Room]:
    """A door between two rooms is in both, with one id, place, size and kind.

    One that a room shows and the next plainly lacks is a wardrobe's, a shower's or an open leaf, unless it is the only
    way between them. `views` are by photo, where they are at hand.
    """
    openings, wings = [list(room.layout.openings) for room in rooms], np.arange(len(rooms))

    def join(one: int, other: int) -> bool:
        """Whether no way led from one room to the other before."""
        apart = bool(wings[one] != wings[other])
        wings[wings == wings[other]] = wings[one]
        return apart

    doors = [(is_suspect(hole, rooms, views), hole) for hole in holes_of(rooms) if not hole.is_window]
    for suspect, hole in sorted(doors, key=lambda each: (each[0], each[1].as_first[0].kind != "door")):
        ends, own = hole.partition.rooms, hole.own
        if any(opening not in openings[ends[side]] for side, opening in own):
            continue
        is_leaf = suspect and may_be_a_leaf(rooms[ends[own[0][0]]], own[0][1])
        is_only_way = not is_leaf and join(*ends)
        if _is_shared(hole) or all(rooms[room].keeps("openings") for room in ends):
            continue
        for side, opening in own:
            openings[ends[side]].remove(opening)
        drawn = [side for side in (0, 1) if rooms[ends[side]].keeps("openings")]
        if drawn:  # a person's doors stay as they are, and so does their blank wall
            for opening in (opening for side, opening in own if side in drawn):
                openings[ends[drawn[0]]].append(opening)
                openings[ends[1 - drawn[0]]].append(hole.partition.turned(opening, 1 - drawn[0]))
        elif is_only_way or not suspect:
            door = _agreed(hole, min(rooms[room].ceiling_height for room in ends))
            openings[ends[0]].append(door)
            openings[ends[1]].append(hole.partition.turned(door, 1))
    for partition in partitions_of(rooms):
        ends, free = partition.rooms, not any(rooms[room].keeps("openings") for room in partition.rooms)
        if free and (passage := _passage_through(partition, rooms, views)) and join(*ends):
            openings[ends[0]].append(passage)
            openings[ends[1]].append(partition.turned(passage, 1))
    return list(map(with_openings, rooms, openings))


def _is_shared(hole: Hole) -> bool:
    """Already, and its two faces are still across from each other."""
    first, last = hole.as_first[0], hole.as_first[-1]
    in_step = abs(first.start - last.start) + abs(first.end - last.end) < 1e-3 and first.kind == last.kind
    return len(hole.own) == len(hole.sides) == 2 and first.id == last.id and in_step


def _agreed(hole: Hole, ceiling_height: float) -> Opening:
    """On the first face. Each side's pieces of it make one reading."""
    doors = [(side, each) for (side, _), each in zip(hole.own, hole.as_first, strict=True) if each.kind != "window"]
    sides = [[each for its, each in doors if its == side] for side in {side for side, _ in doors}]
    readings = [(min(o.start for o in its), max(o.end for o in its), max(o.top for o in its)) for its in sides]
    (start, end, top), (least, most) = np.mean(readings, 0).tolist(), hole.partition.span
    like = max((each for _, each in doors), key=lambda each: (each.kind == "door", bool(each.swing)))
    return replace(like, start=max(start, least), end=min(end, most), bottom=0.0, top=min(top, ceiling_height))


def _passage_through(partition: Partition, rooms: Sequence[Room], views: Mapping[Path, View]) -> Opening | None:
    """Where a photo was taken in their doorway, which it cannot see, and so takes the two rooms for one."""
    here, there = (rooms[room] for room in partition.rooms)
    wall, (along, out) = partition.walls[0], (axes[partition.walls[0]] for axes in wall_axes(here.layout))
    holes = [each for each in here.layout.openings if each.wall == wall]
    places = np.arange(*partition.span, STEP)
    points = here.floor[wall] + np.outer(places, along) + np.outer([-1, 1], ACROSS * out)[:, None]
    for camera in (each for each in (*here.cameras, *there.cameras) if each.photo in views):
        view, (x, y, height) = views[camera.photo], camera.position.tolist()
        turn = heading_of(camera.photo_to_plan @ view.photo_to_level.T)
        floor = shapely.Polygon(Similarity(turn, (x, y), height)(view.fit.layout.floor))
        sideways, behind = np.array([along, out]) @ ((x, y) - here.floor[wall])
        near = (np.abs(places - sideways) < MAX_PASSAGE / 2) & (abs(behind) < ACROSS)
        clear = places[shapely.contains_xy(floor, *points.T).all(1) & near]
        if len(clear) * STEP > MIN_PASSAGE and all(each.end < clear[0] or each.start > clear[-1] for each in holes):
            top = min(USUAL_TOP, here.ceiling_height, there.ceiling_height)
            return Opening("opening", wall, float(clear[0]), float(clear[-1]), 0.0, top, f"{here.id}-{there.id}")
    return None
