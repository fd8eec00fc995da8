"""The lines and text that a sheet is made of, with y up. Every format of a sheet is written from these."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from panoplan.drawing.colours import INK, LINE
from panoplan.drawing.typeface import width_of
from panoplan.geometry.arrays import Floats
from panoplan.plan.fabric import polygons_in


@dataclass(frozen=True)
class Pen:
    layer: str
    colour: str | None
    width: float = 0.05  # in letters, as are the dashes
    fill: str | None = None
    dashes: tuple[float, ...] = ()
    meaning: str = ""  # that the key gives it


DIMENSION, TICK = Pen("dimension", LINE, 0.04), Pen("dimension", INK, 0.08)


@dataclass(frozen=True, eq=False)
class Stroke:
    points: Floats  # (n, 2)
    pen: Pen
    closed: bool = False
    holes: tuple[Floats, ...] = ()

    @property
    def shape(self) -> BaseGeometry:
        """What it covers."""
        if self.closed and self.pen.fill:
            return shapely.make_valid(shapely.Polygon(self.points, self.holes))
        return shapely.LinearRing(self.points) if self.closed else shapely.LineString(self.points)

    def moved(self, shift: Floats, scale: float = 1) -> Self:
        return replace(self, points=self.points * scale + shift, holes=tuple(h * scale + shift for h in self.holes))


@dataclass(frozen=True, eq=False)
class Text:
    text: str
    at: Floats  # halfway up its capitals
    size: float
    colour: str = INK
    angle: float = 0.0
    align: float = 0.5  # the share of it that lies before `at`: 0, 0.5 or 1
    bold: bool = False
    layer: str = "note"

    @property
    def points(self) -> Floats:
        """The corners of the rectangle that it covers."""
        along = np.array([np.cos(self.angle), np.sin(self.angle)]) * self.size
        length, up = along * width_of(self.text, self.bold), along[::-1] * (-0.52, 0.52)
        start = self.at - length * self.align
        return np.array([start - up, start + length - up, start + length + up, start + up])

    @property
    def shape(self) -> BaseGeometry:
        return shapely.Polygon(self.points)

    def moved(self, shift: Floats, scale: float = 1) -> Self:
        return replace(self, at=self.at * scale + shift, size=self.size * scale)


@dataclass(frozen=True, eq=False)
class Picture:
    png: bytes
    points: Floats  # its lower left and upper right corners

    def moved(self, shift: Floats, scale: float = 1) -> Self:
        return replace(self, points=self.points * scale + shift)


@dataclass(frozen=True, eq=False)
class Dimension:
    """The distance between two points, shown on a line beside them."""

    ends: Floats  # (2, 2)
    line: Floats  # (2, 2)
    figure: Text
    span: Text | None
    clear: float  # how far from the ends the extension lines start

    def strokes(self) -> Iterator[Stroke]:
        aside, along = (
            step / np.linalg.norm(step) for step in (self.line[0] - self.ends[0], np.diff(self.line, 1, 0)[0])
        )
        yield Stroke(self.line, DIMENSION)
        for end, foot in zip(self.ends, self.line, strict=True):
            if self.clear < np.linalg.norm(foot - end):
                yield Stroke(np.array([end + aside * self.clear, foot + aside * 0.4 * self.figure.size]), DIMENSION)
            yield Stroke(foot + np.outer([-0.22, 0.22], along + along[::-1] * (-1, 1)) * self.figure.size, TICK)

    def moved(self, shift: Floats, scale: float = 1) -> Self:
        ends, line = self.ends * scale + shift, self.line * scale + shift
        span = self.span and self.span.moved(shift, scale)
        return type(self)(ends, line, self.figure.moved(shift, scale), span, self.clear * scale)


Mark: TypeAlias = Stroke | Text | Picture | Dimension


@dataclass(frozen=True, eq=False)
class Sheet:
    """In metres of the building."""

    title: str
    letter: float  # the height of a room's name, which pens' widths go by
    bounds: Floats  # its lower left and upper right corners
    drawing: list[Mark]  # from the back to the front
    frame: list[Mark]  # the heading, key, title block and notes

    @property
    def size(self) -> Floats:
        return self.bounds[1] - self.bounds[0]

    @property
    def marks(self) -> list[Stroke | Text | Picture]:
        return list(plain([*self.drawing, *self.frame]))


def line(points: ArrayLike, pen: Pen) -> Stroke:
    return Stroke(np.asarray(points, float), pen)


def box(left: float, bottom: float, right: float, top: float, pen: Pen) -> Stroke:
    return Stroke(np.array([[left, bottom], [right, bottom], [right, top], [left, top]], float), pen, closed=True)


def oval(centre: ArrayLike, radii: ArrayLike, pen: Pen) -> Stroke:
    turn = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    return Stroke(np.asarray(centre) + np.asarray(radii) * np.column_stack([np.cos(turn), np.sin(turn)]), pen, True)


def areas(geometry: BaseGeometry, pen: Pen) -> Iterator[Stroke]:
    for part in polygons_in(geometry):
        outer, *holes = (shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(part.simplify(1e-4)))
        yield Stroke(outer, pen, True, tuple(holes))


def lines(geometry: BaseGeometry, pen: Pen) -> Iterator[Stroke]:
    for part in shapely.get_parts(shapely.line_merge(geometry)):
        if part.length > 1e-3:
            yield Stroke(shapely.get_coordinates(part), pen)


def moved(marks: Iterable[Mark], shift: ArrayLike, scale: float = 1) -> list[Mark]:
    return [mark.moved(np.asarray(shift, float), scale) for mark in marks]


def plain(marks: Iterable[Mark]) -> Iterator[Stroke | Text | Picture]:
    """With each dimension taken apart."""
    for mark in marks:
        if isinstance(mark, Dimension):
            yield from mark.strokes()
            yield from filter(None, [mark.figure, mark.span])
        else:
            yield mark


def bounds_of(marks: Iterable[Mark]) -> Floats:
    """The lower left and upper right corners."""
    points = np.vstack([mark.points for mark in plain(marks)])
    return np.array([points.min(0), points.max(0)])
