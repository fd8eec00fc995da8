"""The lines and text that a plan is made of, in the frame of its room or plan."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias
from unicodedata import east_asian_width

import numpy as np

from panoplan.geometry.arrays import Floats

INK, FAINT, ALERT = "#22272e", "#68707a", "#b3420e"
LETTER_WIDTH = 0.56  # of an average letter, as a share of its height


@dataclass(frozen=True)
class Pen:
    layer: str
    colour: str | None
    width: float = 0.06  # in letters
    fill: str | None = None
    dashed: bool = False


DIMENSION = Pen("dimension", FAINT, 0.05)
TICK = Pen("dimension", INK, 0.1)


@dataclass(frozen=True, eq=False)
class Stroke:
    points: Floats  # (n, 2)
    pen: Pen
    closed: bool = False
    holes: tuple[Floats, ...] = ()


@dataclass(frozen=True, eq=False)
class Text:
    text: str
    at: Floats  # the middle of the text, or of its left edge
    colour: str
    size: float = 1.0  # in letters
    angle: float = 0.0
    centred: bool = True
    bold: bool = False
    layer: str = "note"

    def outline(self, letter: float) -> Floats:
        """Roughly the rectangle that it covers."""
        along = np.array([np.cos(self.angle), np.sin(self.angle)]) * self.size * letter
        length, up = along * width_of(self.text) * (1.1 if self.bold else 1), along[::-1] * (-0.5, 0.5)
        start = self.at - length / 2 * self.centred
        return np.array([start - up, start + length - up, start + length + up, start + up])


@dataclass(frozen=True, eq=False)
class Dimension:
    """The distance between two points, shown on a line beside them."""

    ends: Floats  # (2, 2)
    line: Floats  # (2, 2)
    figure: Text
    span: Text | None
    clear: float  # how far from the ends the extension lines start

    def strokes(self, letter: float) -> Iterator[Stroke]:
        aside, along = (
            step / np.linalg.norm(step) for step in (self.line[0] - self.ends[0], np.diff(self.line, 1, 0)[0])
        )
        yield Stroke(self.line, DIMENSION)
        for end, foot in zip(self.ends, self.line, strict=True):
            if self.clear < np.linalg.norm(foot - end):
                yield Stroke(np.array([end + aside * self.clear, foot + aside * 0.35 * letter]), DIMENSION)
            yield Stroke(foot + np.outer([-0.2, 0.2], along + along[::-1] * (-1, 1)) * letter, TICK)


Mark: TypeAlias = Stroke | Text | Dimension


@dataclass(frozen=True, eq=False)
class Drawing:
    title: str
    letter: float  # the height of ordinary text, in metres
    plan: list[Mark]  # from the back to the front
    heading: list[Mark]  # above the plan
    notes: list[Mark]  # below it

    @property
    def marks(self) -> list[Mark]:
        return [*self.plan, *self.heading, *self.notes]

    def bounds(self) -> tuple[Floats, Floats]:
        return bounds_of(self.marks, self.letter, margin=1.5)


def width_of(text: str) -> float:
    """Roughly, in letters."""
    return sum(1 if east_asian_width(character) in "WF" else LETTER_WIDTH for character in text)


def plain(marks: Iterable[Mark], letter: float) -> Iterator[Stroke | Text]:
    """With each dimension taken apart."""
    for mark in marks:
        if isinstance(mark, Dimension):
            yield from mark.strokes(letter)
            yield from filter(None, [mark.figure, mark.span])
        else:
            yield mark


def bounds_of(marks: Iterable[Mark], letter: float, margin: float = 0) -> tuple[Floats, Floats]:
    """The lower left and upper right corners, with a margin in letters."""
    points = np.vstack([m.points if isinstance(m, Stroke) else m.outline(letter) for m in plain(marks, letter)])
    return points.min(0) - margin * letter, points.max(0) + margin * letter
