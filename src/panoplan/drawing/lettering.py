"""Find places for dimensions and names where they cover nothing else."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.drawing.marks import FAINT, INK, Dimension, Stroke, Text
from panoplan.geometry.arrays import Floats

OUTSIDE, INSIDE = (1.9, 4.6), (-1.6, -3.0, -0.6, -4.6)  # letters from a wall to its dimension line
OVERALL = 4.0, 6.8


class Lettering:
    """Keeps track of what is on the drawing so far."""

    def __init__(self, floors: Sequence[Floats], walls: Iterable[Stroke], letter: float) -> None:
        self._letter = letter
        self._floors = shapely.make_valid(np.array([shapely.Polygon(floor) for floor in floors]))
        self._walls = [shapely.Polygon(w.points, w.holes) if w.closed else shapely.LineString(w.points) for w in walls]
        self._walls += [shapely.LinearRing(floor) for floor in floors]
        self._symbols: list[BaseGeometry] = []
        self._texts: list[BaseGeometry] = []
        self._lines: list[BaseGeometry] = []

    def keep_clear(self, strokes: Iterable[Stroke]) -> None:
        self._symbols.append(_hull(stroke.points for stroke in strokes))

    def label(self, room: int, names: Sequence[str], area: str) -> list[Text]:
        """The first of `names` that fits, over the area, as near the room's middle as it can be."""
        floor = self._floors[room]
        low, high = np.reshape(floor.bounds, (2, 2))
        middle = floor.centroid if floor.centroid.buffer(self._letter).within(floor) else floor.point_on_surface()
        centre = shapely.get_coordinates(middle)
        spots = np.vstack([centre, low + (high - low) * np.array(list(product(np.linspace(0.1, 0.9, 13), repeat=2)))])
        spots = spots[np.argsort(np.linalg.norm(spots - centre, axis=1), kind="stable")]
        symbols, spot = shapely.STRtree(self._symbols + self._texts), centre[0]
        for crowded, name, (size, length) in product((False, True), names, ((1, 22), (0.8, 14), (0.65, 10))):
            lines = textwrap.wrap(name, length, break_long_words=False)
            corners = np.vstack([text.outline(self._letter) for text in self._stack(lines, area, size, np.zeros(2))])
            margin = 0.2 * self._letter
            boxes = shapely.box(*(spots + corners.min(0) - margin).T, *(spots + corners.max(0) + margin).T)
            free = shapely.contains(floor, boxes)
            if not crowded:
                free[symbols.query(boxes, "intersects")[0]] = False
            if free.any():
                spot = spots[free.argmax()]
                break
        texts = self._stack(lines, area, size, spot)
        self._texts.append(_hull(text.outline(self._letter) for text in texts))
        return texts

    def _stack(self, lines: list[str], area: str, size: float, at: Floats) -> list[Text]:
        rows = at + np.outer(len(lines) / 2 - np.arange(len(lines) + 1), [0, 1.25 * size * self._letter])
        names = [Text(line, row, INK, size, bold=True, layer="name") for line, row in zip(lines, rows, strict=False)]
        return [*names, Text(area, rows[-1], INK, 0.9 * size, layer="name")]

    def dimension(
        self, ends: Floats, figure: str, span: str, offsets: Iterable[float], depth: float
    ) -> Dimension | None:
        """At the first offset that is free: to the right of the way from one end to the other, beyond `depth`."""
        for offset in offsets:
            choices = self._choices(ends, figure, span, offset, depth)
            first = next(choices)
            lines = shapely.MultiLineString([stroke.points.tolist() for stroke in first.strokes(self._letter)])
            core = shapely.LineString(first.line.mean(0) + 0.9 * (first.line - first.line.mean(0)))
            if self._is_astray(core, offset) or shapely.intersects(lines, self._texts).any():
                continue
            for dimension in chain([first], choices):
                texts = filter(None, [dimension.figure, dimension.span])
                block = _hull(text.outline(self._letter) for text in texts)
                if not shapely.intersects(block, self._walls + self._symbols + self._texts + self._lines).any():
                    self._texts.append(block.buffer(0.15 * self._letter, quad_segs=1))
                    self._lines.append(lines)
                    return dimension
        return None

    def _is_astray(self, line: BaseGeometry, offset: float) -> bool:
        """Whether it crosses a wall, or would seem to belong to another room."""
        return bool(shapely.intersects(line, [*self._walls, *(self._floors if offset > 0 else [])]).any())

    def _choices(self, ends: Floats, figure: str, span: str, offset: float, depth: float) -> Iterator[Dimension]:
        letter, edge = self._letter, ends[1] - ends[0]
        out, angle = edge[::-1] * (1, -1) / np.linalg.norm(edge), (np.arctan2(edge[1], edge[0]) + 1.56) % np.pi - 1.56
        line = ends + out * (offset * letter + depth * (offset > 0))
        up, clear = np.array([-np.sin(angle), np.cos(angle)]) * letter, depth + 0.3 * letter if offset > 0 else np.inf
        for size, side, share in product((0.9, 0.7), (1,) if span else (1, -1), (0.5, 0.35, 0.65, 0.2, 0.8)):
            at = line[0] + share * edge
            length = Text(figure, at + 0.75 * size * side * up, INK, size, angle, layer="dimension")
            limits = Text(span, at - 0.7 * size * up, FAINT, 0.78 * size, angle, layer="range") if span else None
            yield Dimension(ends, line, length, limits, clear)


def _hull(points: Iterable[Floats]) -> BaseGeometry:
    return shapely.LineString(np.vstack(list(points)).tolist()).convex_hull
