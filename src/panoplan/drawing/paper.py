"""A plan on pages of paper, one for each storey, at a standard scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

import numpy as np

from panoplan.drawing import frame
from panoplan.drawing.blocks import Block, space, stacked
from panoplan.drawing.marks import Sheet, moved
from panoplan.drawing.sheet import Draft
from panoplan.drawing.storey import StoreyDrawing
from panoplan.drawing.words import title_of
from panoplan.geometry.arrays import Floats
from panoplan.geometry.lengths import Units

PAPERS = {"metres": ("A4", (0.210, 0.297)), "feet": ("Letter", (0.2159, 0.2794))}
SCALES = {
    "metres": (10, 20, 25, 50, 75, 100, 125, 150, 200, 250, 500),
    "feet": (12, 24, 32, 48, 64, 96, 128, 192, 384),
}
LETTER = 0.0028  # metres of paper
MARGIN, GAP = 5, 1.6  # letters: around the page, and above and below the drawing
MAX_FOR_LISTS = 0.14  # of a page's height: longer notes or keys go on further pages


@dataclass(frozen=True, eq=False)
class Pages:
    scale: int
    drawings: list[StoreyDrawing]
    sheets: list[Sheet]  # those of the drawings first


@dataclass(frozen=True, eq=False)
class _Page:
    """All lengths are in letters."""

    heading: Block
    foot: Block
    size: Floats
    drawing: StoreyDrawing | None = None

    @property
    def room(self) -> Floats:
        """That is left for the drawing."""
        return self.size - 2 * MARGIN - (0, self.heading.height + self.foot.height + 2 * GAP)


def lay_out(draft: Draft) -> Pages:
    """At the largest scale at which every storey fits its page, either way up."""
    upright = np.array(PAPERS[draft.options.units][1]) / LETTER
    sizes, extent = (upright, upright[::-1]), np.max([*draft.extents.values()], 0)
    alone, survey = len(draft.plan.rooms) == 1, draft.options.style == "survey"
    for scale in _scales(draft.options.units):
        letter = LETTER * scale
        spare = 2 * MARGIN + np.array([0, 14]) + 7 * survey  # the least that the frame and the dimensions take
        if not (possible := [size for size in sizes if (extent / letter < size - spare).all()]):
            continue
        drawings = draft.storeys(letter * (0.82 if survey and not alone else 1))
        for size in sorted(possible, key=lambda size: float((extent / (size - spare)).max())):
            pages = list(_pages(draft, drawings, letter, size))
            if all((np.ptp(page.drawing.bounds, 0) <= page.room * letter).all() for page in pages if page.drawing):
                sheets = [_sheet(draft, page, scale, f"Sheet {n} of {len(pages)}") for n, page in enumerate(pages, 1)]
                return Pages(scale, drawings, sheets)
    raise AssertionError("the scales have no end")


def _pages(draft: Draft, drawings: Sequence[StoreyDrawing], letter: float, size: Floats) -> Iterator[_Page]:
    width, most = size[0] - 2 * MARGIN, MAX_FOR_LISTS * size[1]
    notes, further = draft.notes(width), list[Block]()
    if len(drawings) > 1 or sum(block.height for block in notes) > most:
        notes, further = [], notes
    for drawing in drawings:
        tags = frame.tag_key([drawing], width)
        if sum(block.height for block in tags) > most:
            tags, further = [], [*further, space(1), *tags]
        foot = stacked([*tags, draft.foot([drawing], letter, width), *notes])
        yield _Page(draft.heading(drawing.storey, width), foot, size, drawing)
    heading = stacked([frame.heading(draft.plan, draft.options, "Notes and dimensions", width), space(GAP)])
    while further:
        depths = heading.height + np.cumsum([block.height for block in further])
        fitting = max(int(np.searchsorted(depths, size[1] - 2 * MARGIN)), 1)
        yield _Page(stacked([heading, *further[:fitting]]), space(0), size)
        further = further[fitting:]


def _sheet(draft: Draft, page: _Page, scale: int, number: str) -> Sheet:
    """The paper is laid around the drawing, which stays in the plan's frame."""
    letter, units, drawing = LETTER * scale, draft.options.units, page.drawing
    middle = np.array([page.size[0] / 2, MARGIN + page.foot.height + GAP + page.room[1] / 2])
    corner = (drawing.bounds.mean(0) if drawing else 0) - middle * letter
    scale_line = f"Scale {_worded(scale, units)} on {PAPERS[units][0]} paper, at actual size" if drawing else ""
    foot = stacked([page.foot, frame.last_line(draft.options, page.size[0] - 2 * MARGIN, scale_line, number)])
    marks = moved(page.heading.marks, (MARGIN, page.size[1] - MARGIN))
    marks += moved(foot.marks, (MARGIN, MARGIN + page.foot.height))
    return Sheet(
        title_of(draft.plan),
        drawing.letter if drawing else letter,
        np.array([corner, corner + page.size * letter]),
        drawing.marks if drawing else [],
        moved(marks, corner, letter),
    )


def _scales(units: Units) -> Iterator[int]:
    yield from SCALES[units]
    yield from (step * 10**power for power in count(3) for step in (1, 2, 5))


def _worded(scale: int, units: Units) -> str:
    return f"1:{scale}" + f' ({Fraction(12, scale)}" = 1\' 0")' * (units == "feet" and scale in SCALES[units])
