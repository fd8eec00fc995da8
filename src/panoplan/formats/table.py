"""A CSV table under headings as people write them. A figure in it is read in its unit, or the table is refused."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

from panoplan.errors import FormatError, UsageError
from panoplan.formats.reading import csv_readings
from panoplan.geometry.lengths import AREA_UNITS, LIMITS, METRES, parse_area, parse_length, plain

Kind = TypeVar("Kind", bound=str)
_Lines = Sequence[tuple[int, list[str]]]

CAMERA_HEIGHT_HEADINGS = "cameraheight", "heightcamera"
MAX_TITLE_LINES = 50

_FIGURES = {*LIMITS, "area"}  # the kinds of column that hold what a person measured
_UNITS = {name: name for name in METRES} | AREA_UNITS
_SHORT_FORMS = {
    **dict.fromkeys(["h", "ht", "hgt", "hght", "heights"], "height"),
    **dict.fromkeys(["cam", "lens"], "camera"),
    **dict.fromkeys(["ceil", "clg"], "ceiling"),
    "len": "length",
}
_FILLERS = re.compile(r"of|the|to|and|above|from|floor|ground|sq|square|known|taped|measured")
_LABELS = re.compile(r"id|no|nr|num|number|index|code|ref|count|date|time|timestamp|notes?|comments?|remarks?")
_NO_LENGTHS = re.compile(
    r"floor|storey|story|level|rooms?|units?|flat|apartment|building|job|order|row|frame|seq|sequence|year|price|cost|"
    r"zip|postcode|phone|gps|lat|latitude|lon|lng|longitude|alt|altitude|heading|yaw|pitch|roll|fov|iso|exposure|"
    r"accuracy|error|score|confidence|quality"
)


class Cell(NamedTuple, Generic[Kind]):
    kind: Kind
    text: str
    unit: str | None  # of a bare number, where the table says; empty where its heading names two


class Row(NamedTuple, Generic[Kind]):
    line: int
    cells: list[Cell[Kind]]  # those under known headings, from the left, blank ones included

    def first(self, kind: Kind) -> Cell[Kind]:
        return next((cell for cell in self.cells if cell.kind == kind), Cell(kind, "", None))


class _Heading(NamedTuple, Generic[Kind]):
    text: str
    kind: Kind | None
    unit: str | None
    words: list[str]


def read_table(text: str, kinds: Mapping[str, Kind], suffice: Callable[[set[Kind]], bool]) -> list[Row[Kind]] | None:
    """The rows under the first line whose headings `suffice`, or None if there is no such line.

    `kinds` spells each heading in lower-case letters alone, without its unit. Blank rows and remarks are left out.
    """
    for reading, lines in enumerate(csv_readings(text)):
        for index, (_, cells) in enumerate(lines[:MAX_TITLE_LINES]):
            headings = [_heading(cell, kinds) for cell in cells]
            if not suffice({heading.kind for heading in headings if heading.kind}):
                continue
            body = [(line, row) for line, row in lines[index + 1 :] if row != cells and not _is_remark(row)]
            if body and all(_unit_named(cell) for cell in body[0][1] if cell):  # a row of units under the headings
                units = zip(headings, [*body.pop(0)[1], *[""] * len(headings)], strict=False)
                headings = [heading._replace(unit=_unit_named(cell) or heading.unit) for heading, cell in units]
            if reading == 0:
                _check_decimal_commas(headings, body)
            width = max(column for column, cell in enumerate(cells) if cell) + 1
            for line, row in body:
                if any(row[width:]):
                    raise FormatError(f"line {line} has more cells than the headings: quote a value that holds a comma")
                row += [""] * (width - len(row))
            for column, heading in enumerate(headings[:width]):
                _check_understood(heading, column, [row[column] for _, row in body if row[column]])
            unit = unit_of_title(lines[:index])
            return [Row(line, _cells(headings, row, unit)) for line, row in body]
    return None


def _heading(text: str, kinds: Mapping[str, Kind]) -> _Heading[Kind]:
    """`Camera height (cm)`, `cam_ht_cm` and `CameraHeightInCm` are each the key `cameraheight` and the unit `cm`."""
    spaced = plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    spelled = re.sub(r"^'(.*)'$|'s\b", r"\1", spaced).replace("'", " ft ").replace('"', " inch ")
    words = re.findall(r"[^\W\d_]+", spelled)
    if (whole := "".join(words)) in kinds:
        return _Heading(text, kinds[whole], None, words)
    kept = [_SHORT_FORMS.get(word, word) for word in words if not _FILLERS.fullmatch(word)]
    kept = [word for word, after in zip(kept, [*kept[1:], ""], strict=False) if word != "in" or after not in _UNITS]
    units = {METRES[_UNITS[word]]: _UNITS[word] for word in kept if word in _UNITS}
    key = "".join(word for word in kept if word not in _UNITS)
    unit = None if not units else units.popitem()[1] if len(units) == 1 else ""
    if key not in kinds and unit is None:  # the unit may be run on, as in CAMERAHEIGHTCM
        run_on = (name for name in _UNITS if key.endswith(name) and key.removesuffix(name) in kinds)
        if name := next(run_on, None):
            key, unit = key.removesuffix(name), _UNITS[name]
    return _Heading(text, kinds.get(key), unit, words)


def _is_remark(cells: list[str]) -> bool:
    return not any(cells) or (cells[0].startswith("#") and not any(cells[1:]))


def _unit_named(text: str) -> str | None:
    return _UNITS.get(re.sub(r"sq(uare)?\.? |[.2]$", "", plain(text).strip("()[]")))


def unit_of_title(title: _Lines) -> str | None:
    """As in `All heights in feet`."""
    text = plain(" ".join(cell for _, row in title for cell in row))
    return next((word for word in re.findall(r"\b(?:in|units?:?) (?=([a-z]{2,}))", text) if word in METRES), None)


def _cells(headings: Sequence[_Heading[Kind]], row: list[str], unit: str | None) -> list[Cell[Kind]]:
    """A column of units serves the figure on its left and, if it is the only one, the rest of the row."""
    columns = list(enumerate(zip(headings, row, strict=False)))
    units = {
        at: name
        for at, (heading, text) in columns
        if heading.words[-1:] in ([], ["unit"], ["units"], ["uom"]) and (name := _unit_named(text))
    }
    usual = next(iter(units.values())) if len(units) == 1 else unit
    return [
        Cell(heading.kind, text, units.get(at + 1, usual) if heading.unit is None else heading.unit)
        for at, (heading, text) in columns
        if heading.kind
    ]


def _check_decimal_commas(headings: Sequence[_Heading[Kind]], body: _Lines) -> None:
    """Between commas, `1,45` is two cells. A table with full rows and a decimal elsewhere shows that two are meant."""
    columns = [at for at, heading in enumerate(headings) if heading.kind in _FIGURES]
    if all(len(row) == len(headings) for _, row in body) and any(
        re.search(r"\d[.,]\d", row[at]) for _, row in body for at in columns
    ):
        return
    in_metres = [at for at in columns if METRES.get(headings[at].unit or "m") == 1]
    for line, row in body:
        for pair in (",".join(row[at : at + 2]) for at in in_metres if at + 1 < len(row)):
            if re.fullmatch(r"(\d+ ?= ?)?\d{1,2},\d{1,3} ?(m[2²]?)?", pair):
                whole = pair.partition(",")[0]
                raise FormatError(
                    f"line {line}: {pair} could be one number or two: write {pair.replace(',', '.')} for one, "
                    f"or give {whole} its unit"
                )


def _check_understood(heading: _Heading[Kind], column: int, cells: list[str]) -> None:
    some = cells[:200]
    if heading.kind or not some or 2 * sum(map(_is_figure, some)) < len(some):
        return
    words = heading.words
    is_counter = column == 0 and not words and all(cell.isdigit() for cell in cells)
    if is_counter or (words and (_LABELS.fullmatch(words[-1]) or all(map(_NO_LENGTHS.fullmatch, words)))):
        return
    cause = f"the heading {heading.text!r} is not understood" if heading.text else f"column {column + 1} has no heading"
    raise FormatError(
        f"{cause}, and its figures may be lengths: head it as the manual does, such as camera_height, "
        "or head it notes to have it passed over"
    )


def _is_figure(text: str) -> bool:
    for parse in (parse_length, parse_area):
        with suppress(UsageError):
            return parse(text.rpartition("=")[2].replace(",", ".")) >= 0
    return False
