"""The lines and text that a plan is made of, in the room frame."""

from dataclasses import dataclass

import numpy as np

from panoplan.geometry.arrays import Floats

LETTER_WIDTH = 0.56  # of an average letter, as a share of its height


@dataclass(frozen=True)
class Pen:
    layer: str
    colour: str | None
    width: float = 0.07  # in letters
    fill: str | None = None
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Stroke:
    points: Floats  # (n, 2)
    pen: Pen
    closed: bool = False


@dataclass(frozen=True, eq=False)
class Text:
    text: str
    at: Floats  # the middle of the text, or of its left edge
    colour: str
    size: float = 1.0  # in letters
    angle: float = 0.0
    centred: bool = True
    bold: bool = False

    def outline(self, letter: float) -> Floats:
        """Roughly the rectangle that it covers."""
        along = np.array([np.cos(self.angle), np.sin(self.angle)]) * self.size * letter
        length, up = along * LETTER_WIDTH * len(self.text), along[::-1] * (-0.5, 0.5)
        start = self.at - length / 2 * self.centred
        return np.array([start - up, start + length - up, start + length + up, start + up])


@dataclass(frozen=True, eq=False)
class Drawing:
    title: str
    marks: list[Stroke | Text]  # from the back to the front
    letter: float  # the height of ordinary text, in metres

    def bounds(self) -> tuple[Floats, Floats]:
        """The lower left and upper right corners, with a margin."""
        points = np.vstack(
            [mark.points if isinstance(mark, Stroke) else mark.outline(self.letter) for mark in self.marks]
        )
        return points.min(0) - 1.5 * self.letter, points.max(0) + 1.5 * self.letter
