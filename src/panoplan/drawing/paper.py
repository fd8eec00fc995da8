"""A drawing on sheets of paper, at a standard scale."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, groupby

import numpy as np

from panoplan.drawing.marks import FAINT, INK, Mark, Pen, Stroke, Text, bounds_of
from panoplan.drawing.plan import draw_plan, extent_of
from panoplan.geometry.arrays import Floats
from panoplan.geometry.lengths import Units
from panoplan.plan.plan import Subject

PAPERS = {"metres": ("A4", (0.210, 0.297)), "feet": ("Letter", (0.2159, 0.2794))}
SCALES = {"metres": (10, 20, 25, 50, 75, 100, 125, 150, 200, 250, 500), "feet": (12, 24, 32, 48, 64, 96, 128, 192, 384)}
LETTER = 0.0029  # metres of paper, as are the next two
MARGIN, GAP = 0.015, 0.006
MAX_FOR_NOTES = 0.3  # of the first sheet's height


@dataclass(frozen=True, eq=False)
class Placed:
    marks: list[Mark]
    shift: Floats  # added to their points, to count from the lower left corner of the sheet


@dataclass(frozen=True, eq=False)
class Sheets:
    """All lengths are metres of the building. Dividing by `scale` gives metres of paper."""

    title: str
    scale: int
    size: Floats
    letter: float
    pages: list[list[Placed]]


def lay_out(subject: Subject, units: Units) -> Sheets:
    """At the largest scale that fits one sheet, either way up. Notes that do not fit go on further sheets."""
    name, upright = PAPERS[units]
    extent = extent_of(subject)
    for scale in _scales(units):
        margin, gap, letter = MARGIN * scale, GAP * scale, LETTER * scale
        spare = 2 * margin + np.array([0, 16 * letter])  # the least that the heading and notes take
        sizes = [size for size in np.array([upright, upright[::-1]]) * scale if (extent < size - spare).all()]
        if not sizes:
            continue
        drawing = draw_plan(subject, units, letter, numbered=False)
        heading, (low, high) = np.array(bounds_of(drawing.heading, letter)), bounds_of(drawing.plan, letter)
        for size in sizes:
            notes, *rest = _paged(drawing.notes, letter, MAX_FOR_NOTES * size[1], size[1] - 2 * (margin + gap))
            foot = np.array(bounds_of(notes, letter))
            bottom = margin + 2 * gap + np.ptp(foot[:, 1])
            top = size[1] - margin - np.ptp(heading[:, 1]) - gap
            if (high - low > (size[0] - 2 * margin, top - bottom)).any():
                continue
            pages = [
                [
                    Placed(drawing.plan, np.array([size[0], top + bottom]) / 2 - (low + high) / 2),
                    _hung(drawing.heading, letter, margin, size[1] - margin),
                    _hung(notes, letter, margin, bottom - gap),
                ],
                *([_hung(more, letter, margin, size[1] - margin)] for more in rest),
            ]
            for number, page in enumerate(pages, 1):
                scale_line = f"Scale {_worded(scale, units)} on {name} paper, when printed at actual size"
                page.append(_footer(scale_line, f"Sheet {number} of {len(pages)}", size[0], margin, letter))
            return Sheets(drawing.title, scale, size, letter, pages)
    raise AssertionError("the scales have no end")


def _scales(units: Units) -> Iterator[int]:
    yield from SCALES[units]
    yield from (step * 10**power for power in count(3) for step in (1, 2, 5))


def _worded(scale: int, units: Units) -> str:
    return f"1:{scale}" + f' ({Fraction(12, scale)}" = 1\' 0")' * (units == "feet" and scale in SCALES[units])


def _paged(notes: list[Mark], letter: float, first: float, later: float) -> list[list[Mark]]:
    """Parted between rows, so that the first part is no taller than `first` and the others than `later`."""
    top = bounds_of(notes, letter)[1][1]

    def page_of(mark: Mark) -> int:
        depth = top - mark.at[1] if isinstance(mark, Text) else 0
        return 0 if depth < first else 1 + int((depth - first) / later)

    return [list(marks) for _, marks in groupby(sorted(notes, key=page_of), page_of)]


def _hung(marks: list[Mark], letter: float, left: float, top: float) -> Placed:
    low, high = bounds_of(marks, letter)
    return Placed(marks, np.array([left - low[0], top - high[1]]))


def _footer(scale_line: str, sheet: str, width: float, margin: float, letter: float) -> Placed:
    length = width - 2 * margin
    marks: list[Mark] = [
        Stroke(np.array([[0, 1.1 * letter], [length, 1.1 * letter]]), Pen("note", FAINT, 0.04)),
        Text(scale_line, np.zeros(2), INK, 0.9, centred=False, bold=True),
        Text(sheet, np.array([length - 2.4 * letter, 0]), FAINT, 0.8),
    ]
    return Placed(marks, np.array([margin, margin - 0.3 * letter]))
