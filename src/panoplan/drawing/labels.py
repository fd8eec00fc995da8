"""Put each room's name and size where they cover nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.drawing.colours import FAINT, INK, WHITE
from panoplan.drawing.marks import Mark, Pen, Stroke, Text, bounds_of, box, moved, oval
from panoplan.drawing.typeface import width_of, wrapped
from panoplan.geometry.arrays import Floats
from panoplan.plan.fabric import polygons_in

LARGE, MEDIUM, SMALL = 1.0, 0.8, 0.66  # in letters
MARGIN = 0.36  # around a label, over the size of its name
STEP_ASIDE = 1.6  # letters from a room's middle, which are as bad as taking the next arrangement
SPOTS = 15  # that are tried, across a room and along it
TAG = Pen("name", INK, 0.05, WHITE)


@dataclass(frozen=True)
class Label:
    name: str
    size: str = ""
    area: str = ""
    colour: str = INK
    bold: bool = True
    largest: float = LARGE

    def arrangements(self, letter: float) -> Iterator[list[Text]]:
        """About the origin, from the best to the least good: smaller, without the area, in more lines, on its side."""
        steps = (LARGE, True), (MEDIUM, True), (MEDIUM, False), (SMALL, True), (SMALL, False)
        widths = (13, 6.5) if width_of(self.name, self.bold) > 6.5 else (13,)
        for (size, with_area), width in product(steps, widths):
            if size <= self.largest:
                yield self._stacked(size * letter, width, [self.size, self.area * with_area])
        first, times, second = self.size.partition(" × ")
        yield self._stacked(SMALL * letter, 5, [first + times.rstrip(), second])
        for size in (size for size in (MEDIUM, SMALL) if size <= self.largest):
            flat = self._stacked(size * letter, 13, [self.size])
            yield [replace(text, at=text.at[::-1] * (-1, 1), angle=np.pi / 2) for text in flat]

    def _stacked(self, size: float, width: float, figures: Sequence[str]) -> list[Text]:
        names = wrapped(self.name, width, self.bold, 3, whole_words=True)
        rows = [Text(name, np.zeros(2), size, self.colour, bold=self.bold, layer="name") for name in names]
        for figure in filter(None, figures):
            rows.append(Text(figure, np.zeros(2), 0.86 * size, FAINT if figure == self.area else INK, layer="name"))
        tops = np.cumsum([0, *(1.3 * row.size for row in rows)])
        heights = (tops[-1] - tops[:-1] - tops[1:]) / 2
        return [replace(row, at=np.array([0, height])) for row, height in zip(rows, heights, strict=True)]


class Labeller:
    """Keeps track of what is on a storey so far."""

    def __init__(self, walls: BaseGeometry, letter: float) -> None:
        self._walls, self._letter = walls, letter
        self.labels: list[BaseGeometry] = []
        self.kept: list[BaseGeometry] = []  # symbols that no label may cover
        self.avoided: list[BaseGeometry] = []  # symbols that a label may hide a part of, where it has no other place

    def place(self, label: Label, floor: BaseGeometry, fill: str, near: Floats | None = None) -> list[Mark]:
        """As near the floor's middle as can be, or that point. Nothing, where it does not fit."""
        if not floor.area:
            return []
        near = _middle_of(floor) if near is None else near
        for hiding in False, True:
            free, best, least = self.free_of(floor, hiding), None, np.inf
            for rank, texts in enumerate(label.arrangements(self._letter)):
                if least <= rank:
                    break
                bounds = bounds_of(texts) + np.array([[-MARGIN], [MARGIN]]) * texts[0].size
                if (spot := _spot_for(bounds, free, near)) is not None:
                    cost = rank + np.linalg.norm(spot - near) / (STEP_ASIDE * self._letter)
                    best, least = ((moved(texts, spot), bounds + spot), cost) if cost < least else (best, least)
            if best:
                (left, bottom), (right, top) = best[1]
                backing = box(left, bottom, right, top, Pen("backing", None, fill=fill))
                self.labels.append(backing.shape)
                return [backing] * hiding + best[0]
        return []

    def tag(self, text: str, floor: BaseGeometry) -> list[Mark]:
        """In place of a label that does not fit. It shrinks until it does, or is very small."""
        near = _middle_of(floor)
        for radius, hiding in product(np.array([0.62, 0.45, 0.3]) * self._letter, (False, True)):
            if (
                spot := _spot_for(np.outer([-1.1, 1.1], [radius, radius]), self.free_of(floor, hiding), near)
            ) is not None:
                break
        ring, word = draw_tag(text, near if spot is None else spot, radius)
        self.labels.append(ring.shape)
        return [ring, word]

    def free_of(self, floor: BaseGeometry, hiding: bool) -> BaseGeometry:
        """The part of it that holds nothing, or with `hiding` nothing that must stay in view."""
        shapes = np.array([self._walls, *self.labels, *self.kept, *([] if hiding else self.avoided)])
        return floor - shapely.union_all(shapes[shapely.intersects(floor, shapes)])


def draw_tag(text: str, at: Floats, radius: float) -> tuple[Stroke, Text]:
    return oval(at, radius, TAG), Text(text, at, radius * 1.15 / len(text) ** 0.6, bold=True, layer="name")


def _middle_of(floor: BaseGeometry) -> Floats:
    """Its centroid, unless that is much nearer a wall than it need be, as in an L."""
    centroid = floor.centroid
    if floor.area < 0.98 * floor.convex_hull.area and (parts := polygons_in(floor)):
        largest = max(parts, key=lambda part: part.area)
        radius = shapely.maximum_inscribed_circle(largest, floor.length / 400)
        widest = shapely.Point(radius.coords[0])
        core = polygons_in(floor.buffer(-0.88 * radius.length, join_style="mitre"))
        centroid = max(core, key=lambda part: part.area).centroid if core else widest
        centroid = centroid if floor.contains(centroid) else widest
    return np.array(centroid.coords[0])


def _spot_for(bounds: Floats, free: BaseGeometry, near: Floats) -> Floats | None:
    """The nearest place to which a box about the origin can be moved, so that it lies within `free`."""
    low, high = np.reshape(free.bounds, (2, 2)) - bounds
    if not (low <= high).all():
        return None
    shapely.prepare(free)
    if free.contains(shapely.box(*(bounds + near).ravel())):
        return near
    steps = np.vstack([near, np.linspace(low + 1e-6, high - 1e-6, SPOTS)])
    spots = np.stack(np.meshgrid(*steps.T), -1).reshape(-1, 2)
    spots = spots[shapely.contains(free, shapely.box(*(spots + bounds[0]).T, *(spots + bounds[1]).T))]
    return spots[np.linalg.norm(spots - near, axis=1).argmin()] if len(spots) else None
