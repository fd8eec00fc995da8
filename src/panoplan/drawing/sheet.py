"""A plan on one sheet, with its storeys side by side: for a screen, or for CAD."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, product
from string import ascii_uppercase
from typing import Self

import numpy as np

from panoplan.drawing import frame
from panoplan.drawing.blocks import Block, space, stacked
from panoplan.drawing.colours import FAINT
from panoplan.drawing.marks import Mark, Sheet, Text, bounds_of, moved
from panoplan.drawing.options import Options, Style
from panoplan.drawing.storey import StoreyDrawing, draw_storey
from panoplan.drawing.survey import survey_notes
from panoplan.drawing.typeface import shortened
from panoplan.drawing.words import figure, storey_names, title_of
from panoplan.geometry.arrays import Floats
from panoplan.plan.fabric import Fabric, fabric_of
from panoplan.plan.plan import Plan
from panoplan.plan.totals import Totals, totals_of

MARGIN, GAP = 4, 3  # letters: around the sheet, and above and below the drawing
MAX_WIDTH = 92  # letters of the frame, which grow on a wider sheet
MAX_LETTER = 0.3  # metres: a larger name would fit few rooms of a home
BEST_SHAPE = 1.5  # of the storeys together: width over height


@dataclass(frozen=True, eq=False)
class Draft:
    """What every sheet of a plan is drawn from."""

    plan: Plan
    options: Options
    numbered: bool = True  # each dimension, with its wall's number

    @classmethod
    def of(cls, plan: Plan, options: Options, style: Style | None = None, numbered: bool = True) -> Self:
        """Where neither the options nor the format name a style, a room is surveyed and a home is listed."""
        style = options.style or style or ("survey" if len(plan.rooms) == 1 else "listing")
        return cls(plan, replace(options, style=style), numbered)

    @cached_property
    def fabric(self) -> Fabric:
        return fabric_of(self.plan.rooms)

    @cached_property
    def totals(self) -> tuple[list[Totals], Totals]:
        return totals_of(self.plan, self.options.units)

    @cached_property
    def extents(self) -> dict[int, Floats]:
        """How far the floors reach along x and y, of each storey that has any."""
        storeys = sorted({room.storey for room in self.plan.rooms})
        return {n: np.ptp(np.vstack([r.floor for r in self.plan.rooms if r.storey == n]), axis=0) for n in storeys}

    def storeys(self, letter: float | None = None) -> list[StoreyDrawing]:
        """By default in letters that suit a screen."""
        across, survey = float(np.max([*self.extents.values()])), self.options.style == "survey"
        if len(self.plan.rooms) == 1:
            letter = letter or across / 36
        else:
            usual = np.clip(across / 52, min(0.17, across / 36), 0.25) * (0.78 if survey else 1)
            letter = min(letter or float(usual), MAX_LETTER)
        tags = ("".join(each) for length in count(1) for each in product(ascii_uppercase, repeat=length))
        return [draw_storey(self.plan, self.fabric, n, self.options, letter, tags, self.numbered) for n in self.extents]

    def caption(self, storey: int) -> tuple[str, str]:
        """Its name and its area, where a home has several."""
        area = figure(self.plan, self.totals[0][storey].gross_internal, "m²", self.options.units)
        return storey_names(self.plan)[storey], f"{area} gross internal" * (len(self.plan.storeys) > 1)

    def heading(self, storey: int | None, width: float) -> Block:
        caption = "   ·   ".join(filter(None, self.caption(storey))) if storey is not None else ""
        return frame.heading(self.plan, self.options, caption or "Floor plan" * bool(self.plan.title), width)

    def foot(self, drawings: Sequence[StoreyDrawing], letter: float, width: float) -> Block:
        storeys = list(self.extents) if len(self.extents) <= 4 else [drawing.storey for drawing in drawings]
        key = frame.key(self.plan, drawings, self.options.units, letter, width)
        return stacked([key, frame.title_block(self.plan, self.options, self.totals, storeys, width)])

    def notes(self, width: float) -> list[Block]:
        survey = self.options.style == "survey"
        return list(survey_notes(self.plan, self.fabric, self.options.units, width)) if survey else []


def draw_sheet(draft: Draft, drawings: Sequence[StoreyDrawing] | None = None) -> Sheet:
    """Of those storeys, or of all. The first stays in the plan's frame."""
    drawings = drawings or draft.storeys()
    marks = list(_side_by_side(draft, drawings)) if len(drawings) > 1 else drawings[0].marks
    (left, bottom), (right, top) = bounds_of(marks)
    letter = max(drawings[0].letter, (right - left) / MAX_WIDTH, (top - bottom) / MAX_WIDTH / 1.3)
    width = max((right - left) / letter, frame.MIN_WIDTH)
    left = (left + right - width * letter) / 2
    heading = draft.heading(drawings[0].storey if len(drawings) == 1 else None, width)
    foot = [*frame.tag_key(drawings, width), draft.foot(drawings, letter, width), *draft.notes(width)]
    below = stacked([space(GAP), *foot, frame.last_line(draft.options, width)])
    top += (GAP + heading.height) * letter
    around = moved(heading.marks, (left, top), letter) + moved(below.marks, (left, bottom), letter)
    bounds = np.array([[left, bottom - below.height * letter], [left + width * letter, top]])
    bounds += np.array([[-MARGIN, 1 - MARGIN], [MARGIN, MARGIN - 0.5]]) * letter
    return Sheet(title_of(draft.plan), drawings[0].letter, bounds, marks, around)


def shifts_of(drawings: Sequence[StoreyDrawing]) -> Floats:
    """That put storeys in rows, in whole metres. Those that lie over each other stay level with each other."""
    bounds, letter = np.array([drawing.bounds for drawing in drawings]), drawings[0].letter
    level = np.ptp(bounds[:, :, 1]) < 1.3 * np.ptp(bounds[:, :, 1], 1).max()
    tops = np.full(len(bounds), bounds[:, 1, 1].max()) if level else bounds[:, 1, 1]
    cell = np.array([np.ptp(bounds[:, :, 0], 1).max(), (tops - bounds[:, 0, 1]).max()]) + np.array([7, 11]) * letter
    shapes = [columns * cell[0] / (-(-len(bounds) // columns) * cell[1]) for columns in range(1, len(bounds) + 1)]
    columns = 1 + int(np.abs(np.log(np.array(shapes) / BEST_SHAPE)).argmin())
    row, column = np.divmod(np.arange(len(bounds)), columns)
    shifts = np.column_stack([column * cell[0] - bounds[:, :, 0].mean(1), -row * cell[1] - tops])
    return np.rint(shifts - shifts[0])


def _side_by_side(draft: Draft, drawings: Sequence[StoreyDrawing]) -> Iterator[Mark]:
    shifts = shifts_of(drawings)
    bounds = np.array([drawing.bounds for drawing in drawings]) + shifts[:, None]
    for drawing, shift, (low, high) in zip(drawings, shifts, bounds, strict=True):
        letter, (name, area) = drawing.letter, draft.caption(drawing.storey)
        in_row = (bounds[:, 0, 1] < high[1]) & (bounds[:, 1, 1] > low[1])
        under = np.array([(low[0] + high[0]) / 2, bounds[in_row, 0, 1].min()])
        yield from moved(drawing.marks, shift)
        name = shortened(name, max(high[0] - low[0], 6 * letter) / (1.4 * letter), bold=True)
        yield Text(name, under - (0, 2.6 * letter), 1.4 * letter, bold=True)
        yield Text(area, under - (0, 4.4 * letter), letter, FAINT)
