"""The schedule as a workbook: a summary, and a sheet each for the rooms, the walls, and the doors and windows."""

import datetime
import io
from collections.abc import Sequence
from typing import Any

from PIL import Image
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs
from xlsxwriter.worksheet import Worksheet

from panoplan.drawing.colours import ALERT, FAINT, INK
from panoplan.drawing.options import Options
from panoplan.drawing.typeface import width_of
from panoplan.drawing.words import accuracy_note, date_text, printable, scale_note, storey_names, title_of
from panoplan.formats.schedule import OPENING_COLUMNS, Measure, Row, opening_rows, room_rows, wall_rows
from panoplan.geometry.lengths import BARE_UNIT, Units
from panoplan.plan.plan import Plan
from panoplan.plan.totals import NO_STANDARD, label_of_total, method_of, totals_of

ROOM_COLUMNS = (
    *("room", "storey", "kind", "width", "depth", "floor_area", "floor_area_least", "floor_area_most", "low_headroom"),
    *("alternative_floor_area", "ceiling_height", "ceiling_area", "perimeter", "skirting", "wall_area_gross"),
    *("opening_area", "wall_area_net", "volume", "doors", "windows", "openings", "unseen_walls", "placement"),
    "counted_in",
)
ADDED_UP = {
    *("floor_area", "low_headroom", "ceiling_area", "perimeter", "skirting", "wall_area_gross", "opening_area"),
    *("wall_area_net", "volume", "length", "area_gross", "area_net", "area"),
}
SUMS = {"net": "Total", "garages": "Garages", "outdoors": "Balconies", "loose": "Not placed"}
SUMS |= {"door": "All doors", "window": "All windows", "opening": "All openings"}
NOTES = (
    "Width and depth are the greatest, between the faces of the walls. Floor areas include any low headroom.",
    "Least and most are meant to hold the true value nine times in ten.",
    "A wall's gross area runs up to the ceiling. Its net area is without its doors, windows and openings.",
    "Skirting is the walls' length less the openings that reach the floor. It runs on behind fixtures.",
    "A placement is 'guessed' where the room's place is likely but not sure, and 'loose' where it is not known.",
)
LOGO_BOX = 200, 56  # pixels

_HEADING = {"bold": True, "font_color": "white", "bg_color": INK, "text_wrap": True, "valign": "top"}


class _Book:
    """Text is only ever written as text, so a name is never taken for a formula, a link or a number."""

    def __init__(self, file: io.BytesIO, units: Units) -> None:
        self.workbook, self._units = Workbook(file, {"in_memory": True}), units
        self._formats: dict[str, Any] = {}

    def sheet(self, name: str) -> Worksheet:
        sheet = self.workbook.add_worksheet(name)
        sheet.set_landscape()
        sheet.set_paper(9 if self._units == "metres" else 1)  # A4, or Letter
        sheet.fit_to_pages(1, 0)
        return sheet

    def write(self, sheet: Worksheet, row: int, column: int, cell: str | int | Measure, **look: Any) -> None:
        if isinstance(cell, str):
            sheet.write_string(row, column, _as_text(cell), self._format(look)) if cell or look else None
        elif isinstance(cell, int):
            sheet.write_number(row, column, cell, self._format(look))
        elif (value := cell.shown(self._units)) is not None:
            sheet.write_number(row, column, value, self._format(look | {"num_format": "#,##0.00"}))

    def heading(self, name: str, cell: str | int | Measure) -> str:
        unit = f" ({BARE_UNIT[self._units]}{('', '²', '³')[cell.power - 1]})" if isinstance(cell, Measure) else ""
        return name.replace("_", " ").capitalize() + unit

    def table(self, title: str, rows: Sequence[Row], names: Sequence[str], group: str) -> None:
        """Under it, live sums for each value that the column `group` has. A column with nothing in it is left out."""
        sheet, first = self.sheet(title), rows[0] if rows else OPENING_COLUMNS
        names = [name for name in names if not rows or not all(_is_empty(row[name]) for row in rows)]
        for column, name in enumerate(names):
            texts = [str(row[name]) for row in rows if isinstance(row[name], str)]
            widest = max(map(width_of, [*texts, *self.heading(name, first[name]).split()]))
            sheet.set_column(column, column, min(max(2 * widest + 3, 11), 40))
            self.write(sheet, 0, column, self.heading(name, first[name]), **_HEADING)
            for line, row in enumerate(rows, 1):
                unsure = {"font_color": ALERT} if name == "placement" and row[name] in ("guessed", "loose") else {}
                self.write(sheet, line, column, row[name], **unsure)
        sheet.set_row(0, 46)
        sheet.freeze_panes(1, 1)
        sheet.repeat_rows(0)
        sheet.autofilter(0, 0, len(rows), len(names) - 1)
        present = [value for value in SUMS if any(row[group] == value for row in rows)]
        for line, value in enumerate(present, len(rows) + 2):
            self._sums(sheet, line, rows, names, group, value)

    def _sums(self, sheet: Worksheet, line: int, rows: Sequence[Row], names: list[str], group: str, value: str) -> None:
        def cells(name: str) -> str:
            return xl_range_abs(1, names.index(name), len(rows), names.index(name))

        self.write(sheet, line, 0, SUMS[value], bold=True)
        for name in ADDED_UP.intersection(names):
            measures = (row[name] for row in rows if row[group] == value)
            total = sum(each.shown(self._units) or 0 for each in measures if isinstance(each, Measure))
            formula, look = f'=SUMIF({cells(group)},"{value}",{cells(name)})', {"bold": True, "num_format": "#,##0.00"}
            sheet.write_formula(line, names.index(name), formula, self._format(look), round(total, 3))

    def _format(self, look: dict[str, Any]) -> Any:
        if (key := repr(look)) not in self._formats:
            self._formats[key] = self.workbook.add_format(look)
        return self._formats[key]


def encode_xlsx(plan: Plan, options: Options) -> bytes:
    book = _Book(content := io.BytesIO(), options.units)
    created = datetime.datetime(1980, 1, 1)  # so that the same plan gives the same file
    book.workbook.set_properties({"title": printable(title_of(plan)), "created": created})
    _summary(book, plan, options)
    walls, openings = list(wall_rows(plan)), list(opening_rows(plan))
    book.table("Rooms", list(room_rows(plan, options.units)), ROOM_COLUMNS, "counted_in")
    book.table("Walls", walls, [name for name in walls[0] if name != "scale_from"], "counted_in")
    book.table("Doors and windows", openings, [name for name in OPENING_COLUMNS if name != "scale_from"], "kind")
    book.workbook.close()
    return content.getvalue()


def _summary(book: _Book, plan: Plan, options: Options) -> None:
    sheet, (each, whole) = book.sheet("Summary"), totals_of(plan, options.units)
    columns = [*(zip(storey_names(plan), each, strict=True) if each[1:] else ()), ("Total", whole)]
    sheet.hide_gridlines(2)
    sheet.set_column(0, len(columns), 17)
    sheet.set_column(len(columns) + 1, len(columns) + 1, 72)
    line = _add_logo(sheet, options.logo) if options.logo else 0
    book.write(sheet, line, 0, title_of(plan), bold=True, font_size=18)
    book.write(sheet, line + 1, 0, date_text(options.date), font_color=FAINT)
    line += 3
    book.write(sheet, line, 0, book.heading("area", Measure(0, 2)), **_HEADING)
    book.write(sheet, line, len(columns) + 1, "How it is measured", indent=2, **_HEADING)
    for column, (name, totals) in enumerate(columns, 1):
        book.write(sheet, line, column, name, align="right", **_HEADING)
        for below, total in enumerate(whole.stated, line + 1):
            book.write(sheet, below, column, Measure(getattr(totals, total), 2), bold=totals is whole)
    for below, total in enumerate(whole.stated, line + 1):
        book.write(sheet, below, 0, label_of_total(total))
        book.write(sheet, below, len(columns) + 1, method_of(total, options.units), indent=2, font_color=FAINT)
    line += len(whole.stated) + 2
    book.write(sheet, line, 0, accuracy_note(plan).replace(" (~)", ""), bold=True)
    of_rooms = (f"{name}: {text}" for name, room in zip(plan.names, plan.rooms, strict=True) for text in room.warnings)
    advice = [scale_note(plan), *plan.warnings, *of_rooms] if options.style == "survey" else []
    for below, note in enumerate([NO_STANDARD, *NOTES, *advice], line + 1):
        book.write(sheet, below, 0, note, font_color=FAINT)


def _add_logo(sheet: Worksheet, png: bytes) -> int:
    """Gives the first row below it."""
    scale = min(most / pixels for most, pixels in zip(LOGO_BOX, Image.open(io.BytesIO(png)).size, strict=True))
    sheet.set_row_pixels(0, LOGO_BOX[1] + 8)
    sheet.insert_image(0, 0, "logo.png", {"image_data": io.BytesIO(png), "x_scale": scale, "y_scale": scale})
    return 1


def _as_text(text: str) -> str:
    """XlsxWriter takes a string within <r> and </r> for markup, which a space after it prevents."""
    return printable(text[:32000]) + " " * (text.startswith("<r>") and text.endswith("</r>"))


def _is_empty(cell: str | int | Measure) -> bool:
    return cell.value is None if isinstance(cell, Measure) else cell == ""
