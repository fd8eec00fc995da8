"""What surrounds a drawing: the heading, the key, the scale bar and north arrow, and the title block."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from panoplan.drawing.blocks import (
    SMALL,
    Block,
    abreast,
    captioned,
    columns_for,
    flowed,
    paragraph,
    rule,
    space,
    stacked,
    words,
)
from panoplan.drawing.building import HATCHING
from panoplan.drawing.colours import FAINT, INK, WHITE
from panoplan.drawing.labels import draw_tag
from panoplan.drawing.marks import Mark, Pen, Picture, Stroke, Text, box, line, moved, oval
from panoplan.drawing.options import Options
from panoplan.drawing.storey import StoreyDrawing
from panoplan.drawing.typeface import shortened, width_of, wrapped
from panoplan.drawing.words import accuracy_note, date_text, figure, size_text, span, storey_names, title_of
from panoplan.geometry.lengths import METRES, Units
from panoplan.geometry.similarity import Similarity
from panoplan.plan.plan import Plan
from panoplan.plan.totals import NO_STANDARD, Totals, label_of_total, low_area, method_of

TITLE, FIGURE = 1.9, 1.15  # sizes, in letters as are the next
LOGO_BOX = 15, 4.6
BAR, COMPASS = 13, 4.5  # the room that the scale bar and the north arrow take
MIN_WIDTH = 56


def heading(plan: Plan, options: Options, subtitle: str, width: float) -> Block:
    room = width - (LOGO_BOX[0] + 2) * bool(options.logo)
    size = TITLE if width_of(title_of(plan), True) * TITLE < 1.7 * room else 0.7 * TITLE
    title = [words(each, 0, size, bold=True) for each in wrapped(title_of(plan), room / size, True, 3)]
    title = [replace(each, height=1.3 * size) for each in title]
    text = stacked(
        [*title, space(0.15), words(shortened(subtitle, room / 1.1), 0, 1.1, FAINT) if subtitle else space(0.3)]
    )
    if not options.logo:
        return text
    pixels = np.array(Image.open(io.BytesIO(options.logo)).size)
    across, down = pixels * (LOGO_BOX / pixels).min()
    return abreast([text, Block([Picture(options.logo, np.array([[width - across, -down], [width, 0]]))], down)])


def tag_key(drawings: Sequence[StoreyDrawing], width: float) -> list[Block]:
    """The names and sizes of the rooms that were too small for them."""
    items = (
        captioned([*draw_tag(tag, np.array([0.62, 0]), 0.62)], 1.8, text, INK)
        for drawing in drawings
        for tag, text in drawing.tags.items()
    )
    return list(flowed(items, width, 2, 1.75))


def key(plan: Plan, drawings: Sequence[StoreyDrawing], units: Units, letter: float, width: float) -> Block:
    """Of the marks that these drawings use, beside the scale bar and the north arrow. `letter` is in metres."""
    pens = {mark.pen.meaning: mark.pen for each in drawings for mark in each.marks if isinstance(mark, Stroke)}
    right = width - COMPASS * (plan.north is not None)
    items = (captioned(_sample(pen), 2.3, meaning, FAINT) for meaning, pen in pens.items() if meaning)
    rows = stacked(flowed(items, right - BAR - 3, 1.8, 1.5))
    height = max(rows.height, 2 if plan.north is None else 3.8)
    marks = moved(rows.marks, (0, rows.height - height))
    marks += moved(_scale_bar(plan, units, letter), (right, 0.6 - height))
    if plan.north is not None:
        marks += moved(_north_arrow(plan.north), (width - 1.7, 1.8 - height))
    return Block(marks, height)


def title_block(
    plan: Plan, options: Options, totals: tuple[list[Totals], Totals], storeys: Sequence[int], width: float
) -> Block:
    """With a row for each of those storeys, if the home has several."""
    units, (each, whole) = options.units, totals
    if len(plan.rooms) == 1:
        table, methods = _room_figures(plan, options), []
    else:
        names = [shortened(name, 13) for name in storey_names(plan)]
        rows = [*((names[n], each[n]) for n in storeys), ("Total", whole)] if len(each) > 1 else [("", whole)]
        cells = [[name, *(_area(plan, getattr(row, total), units) for total in whole.stated)] for name, row in rows]
        table = _table(["", *map(label_of_total, whole.stated)], cells, width)
        methods = [f"{label_of_total(total)}: {method_of(total, units)}." for total in whole.stated]
    small_print = " ".join([*methods, "Sizes are the greatest width by depth, between walls.", NO_STANDARD])
    notes = [paragraph(accuracy_note(plan), width, INK), paragraph(small_print, width)]
    return stacked([rule(width), table, rule(width, 0.6, 0.6), *notes])


def last_line(options: Options, width: float, left: str = "", right: str = "") -> Block:
    date = shortened(date_text(options.date), 24)
    right = "   ·   ".join(filter(None, [date, right]))
    return stacked([space(0.4), abreast([words(left, colour=FAINT), words(right, width, colour=FAINT, align=1)])])


def _area(plan: Plan, area: float, units: Units) -> str:
    return figure(plan, area, "m²", units) if area > 0.005 else "–"


def _table(headings: list[str], rows: list[list[str]], width: float) -> Block:
    """The last row stands out."""
    small = [text[: round(len(text) * SMALL / FIGURE + 1)] for text in headings]  # about as wide as they are set
    starts, factor = columns_for([small, *rows], width, FIGURE, 3)

    def row_of(cells: list[str], size: float, colour: str = INK, bold: bool = False) -> Block:
        return abreast(words(cell, x, size * factor, colour, bold=bold) for cell, x in zip(cells, starts, strict=True))

    return stacked(
        [row_of(headings, SMALL, FAINT), *(row_of(row, 0.9) for row in rows[:-1]), row_of(rows[-1], FIGURE, bold=True)]
    )


def _room_figures(plan: Plan, options: Options) -> Block:
    (room,), units = plan.rooms, options.units
    figures = {
        "Area": (room.area, room.area_range, "m²"),
        "Perimeter": (room.perimeter, room.perimeter_range, "m"),
        "Ceiling" + ", not flat" * (not room.flat_ceiling): (room.ceiling_height, room.ceiling_height_range, "m"),
    }
    if low := low_area(room, units):
        figures["Of the area, low headroom"] = low, (low, low), "m²"
    headings = [*figures, "Size"]
    cells = [*(figure(plan, value, unit, units) for value, _, unit in figures.values()), size_text(plan, room, units)]
    table = _table(headings, [cells], MIN_WIDTH)
    if options.style != "survey":
        return table
    starts = [mark.at[0] for mark in table.marks[: len(figures)] if isinstance(mark, Text)]
    spans = (span(limits, unit, units) for _, limits, unit in figures.values())
    return stacked([table, abreast(words(text, x, colour=FAINT) for text, x in zip(spans, starts, strict=True))])


def _sample(pen: Pen) -> list[Mark]:
    layer, pen = pen.layer, replace(pen, layer="key")
    if layer == "camera":
        return [oval((1.2, 0), 0.28, pen)]
    if layer == "alternative":
        return [line([(0, 0), (1.7, 0)], pen)]
    if layer == "door":
        return [
            box(0, -0.1, 1.7, 0.1, pen),
            *(box(x, -0.3, x + 0.25, 0.3, Pen("key", None, fill=INK)) for x in (0, 1.45)),
        ]
    stripes = [line([(x, -0.4), (x + 0.8, 0.4)], replace(HATCHING, layer="key")) for x in (0, 0.45, 0.9)]
    half = 0.25 if layer == "unseen" else 0.4
    return [box(0, -half, 1.7, half, pen), *stripes * (layer == "unsurveyed")]


def _scale_bar(plan: Plan, units: Units, letter: float) -> Iterator[Mark]:
    """To the left of the origin."""
    unit = "m" if units == "metres" else "ft"
    most = BAR * letter / METRES[unit]
    length = max(step for step in np.array([1, 2, 3, 5]) * 10 ** np.floor(np.log10(most)) if step <= most * 1.0001)
    parts, left = {"2": 4, "3": 3}.get(f"{length:e}"[0], 5), -length * METRES[unit] / letter
    for part in range(parts):
        pen = Pen("scale", INK, 0.04, WHITE if part % 2 else INK)
        yield box(left * (1 - part / parts), -0.15, left * (1 - (part + 1) / parts), 0.15, pen)
    text = f"{'~' * (plan.scale_from == 'estimated')}{length:g} {unit}"
    yield Text("0", np.array([left, 0.85]), SMALL, FAINT, align=0, layer="scale")
    yield Text(text, np.array([0, 0.85]), SMALL, FAINT, align=1, layer="scale")


def _north_arrow(north: float) -> Iterator[Mark]:
    turn = Similarity(north)
    yield oval((0, 0), 1.05, Pen("north", FAINT, 0.04))
    for side, fill in (1, INK), (-1, WHITE):
        yield Stroke(turn([(1.05, 0), (-0.75, 0.5 * side), (-0.4, 0)]), Pen("north", INK, 0.04, fill), closed=True)
    yield Text("N", turn((1.65, 0)), SMALL, bold=True, layer="north")
