"""The dimensions of a survey, each where it covers nothing else."""

from collections.abc import Iterable, Iterator
from itertools import chain, product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.drawing.building import Walls, floor_of
from panoplan.drawing.colours import FAINT, INK
from panoplan.drawing.labels import Labeller
from panoplan.drawing.marks import Dimension, Text
from panoplan.drawing.openings import Gap
from panoplan.drawing.words import figure, span
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import wall_ends
from panoplan.geometry.lengths import Units
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room

OUTSIDE, INSIDE = (2.6, 5.2), (-1.6, -0.7, -3.0, -4.6)  # from a wall to its dimension line, in its figure's height
OVERALL = 5.2, 7.8
MAX_DIMENSIONS = 40  # of one room
MANY_CORNERS = 20  # a room with more is an outline, whose short walls need no dimension


class Dimensioner:
    def __init__(self, plan: Plan, storey: int, walls: Walls, labeller: Labeller, letter: float) -> None:
        self._plan, self._alone, self._thickness = plan, len(plan.rooms) == 1, walls.thickness
        self._rooms = {index: room for index, room in enumerate(plan.rooms) if room.storey == storey}
        self._size = letter * (0.85 if self._alone else 0.78)
        self._solid = walls.solid | walls.railings
        floors = [floor_of(room.floor) for room in self._rooms.values()]
        self._building = shapely.union_all([self._solid, *floors, *map(floor_of, plan.storeys[storey].unsurveyed)])
        shapely.prepare([self._solid, self._building])
        self._texts = list(labeller.labels)
        self._symbols = labeller.kept + labeller.avoided  # which figures keep clear of, but lines may cross

    def name(self, gap: Gap, words: Iterable[str]) -> Iterator[Text]:
        """The first of `words` that fits beside a door or window."""
        size, width = 0.85 * self._size, gap.aperture.width
        angle = _readable(gap.aperture.ends[1] - gap.aperture.ends[0])
        for word, out, share in product(words, (gap.far + 0.8 * size, gap.near - 0.8 * size), (0.5, 0.25, 0.75)):
            text = Text(word, gap.on_plan(np.array([share * width, out])), size, FAINT, angle, layer="mark")
            if self._claim(text.shape):
                yield text
                return

    def walls(self, units: Units, numbered: bool) -> Iterator[Dimension]:
        """Outside the building where there is space, longest wall first. One that finds no place goes without.

        Among several rooms, a wall that mirrors one with a dimension needs none.
        """
        waiting = [(length, index, wall) for index, room in self._rooms.items() for length, wall in self._wanted(room)]
        waiting.sort(key=lambda item: -round(item[0], 4))
        shown, firsts = {index: list[Floats]() for index in self._rooms}, self._plan.first_walls
        for offsets in OUTSIDE[:1], INSIDE[:1], INSIDE[1:] + OUTSIDE[1:]:
            for length, index, wall in list(waiting):
                room = self._rooms[index]
                ends = wall_ends(room.floor)[wall]
                if not self._alone and any(_mirrors(ends, other) for other in shown[index]):
                    continue
                text = f"{firsts[index] + wall}: " * numbered + figure(self._plan, length, "m", units)
                limits = span(room.ranges.walls[wall], "m", units) if self._alone else ""
                if dimension := self._dimension(ends, text, limits, offsets):
                    waiting.remove((length, index, wall))
                    shown[index].append(ends)
                    yield dimension

    def overall(self, units: Units) -> Iterator[Dimension]:
        """Across all that is placed, below it and to its left, unless one wall runs all the way."""
        rooms = [room for room in self._rooms.values() if room.placement != "loose" and room.kind != "outdoors"]
        if not rooms or (self._alone and len(rooms[0].floor) <= MANY_CORNERS):
            return
        corners = np.vstack([room.floor for room in rooms])
        low, high = corners.min(0), corners.max(0)
        reach = np.abs(np.vstack([room.layout.edges for room in rooms])).max(0)
        for axis, ends in enumerate(np.array([[low, (high[0], low[1])], [(low[0], high[1]), low]])):
            if reach[axis] < (length := high[axis] - low[axis]) - 0.01:
                yield from filter(None, [self._dimension(ends, figure(self._plan, length, "m", units), "", OVERALL)])

    def _wanted(self, room: Room) -> list[tuple[float, int]]:
        """Lengths and walls. The table of walls has the rest."""
        least = 4 * self._size if len(room.floor) > MANY_CORNERS else 0 if self._alone else 2.5 * self._size
        longest = sorted(zip(room.layout.wall_lengths.tolist(), range(len(room.floor)), strict=True))[-MAX_DIMENSIONS:]
        return [(length, wall) for length, wall in longest if length > least]

    def _dimension(self, ends: Floats, text: str, limits: str, offsets: Iterable[float]) -> Dimension | None:
        """At the first offset that is free: to the right of the way from one end to the other."""
        for offset in offsets:
            choices = self._choices(ends, text, limits, offset)
            first = next(choices)
            core = shapely.LineString(first.line.mean(0) + 0.9 * (first.line - first.line.mean(0)))
            if (self._building if offset > 0 else self._solid).intersects(core):  # it would seem another room's
                continue
            strokes = shapely.MultiLineString([stroke.points.tolist() for stroke in first.strokes()])
            if shapely.intersects(strokes, self._texts).any():
                continue
            for dimension in chain([first], choices):
                corners = np.vstack([each.points for each in (dimension.figure, dimension.span) if each])
                if self._claim(shapely.LineString(corners).convex_hull):
                    self._symbols.append(strokes)
                    return dimension
        return None

    def _claim(self, shape: BaseGeometry) -> bool:
        if self._solid.intersects(shape) or shapely.intersects(shape, self._texts + self._symbols).any():
            return False
        self._texts.append(shape.buffer(0.15 * self._size, quad_segs=1))
        return True

    def _choices(self, ends: Floats, text: str, limits: str, offset: float) -> Iterator[Dimension]:
        edge, outside = ends[1] - ends[0], offset > 0
        out, angle = edge[::-1] * (1, -1) / np.linalg.norm(edge), _readable(edge)
        line = ends + out * (offset * self._size + self._thickness * outside)
        up = np.array([-np.sin(angle), np.cos(angle)])
        clear = self._thickness + 0.4 * self._size if outside else np.inf
        sizes = (self._size, 0.8 * self._size) if self._alone else (self._size,)
        for size, side, share in product(sizes, (1,) if limits else (1, -1), (0.5, 0.35, 0.65, 0.2, 0.8)):
            at = line[0] + share * edge
            length = Text(text, at + 0.75 * size * side * up, size, INK, angle, layer="dimension")
            between = Text(limits, at - 0.7 * size * up, 0.78 * size, FAINT, angle, layer="range") if limits else None
            yield Dimension(ends, line, length, between, clear)


def _readable(along: Floats) -> float:
    """The angle of text that runs that way, to be read from below or from the right."""
    return float((np.arctan2(along[1], along[0]) + 1.3) % np.pi - 1.3)


def _mirrors(wall: Floats, other: Floats) -> bool:
    """Whether two walls, (2, 2) each, are opposite sides of a rectangle, to the centimetre."""
    edge, across = wall[1] - wall[0], other[::-1] - wall
    return bool(np.abs(across @ edge).max() < 0.01 * np.linalg.norm(edge) and np.ptp(across, axis=0).max() < 0.02)
