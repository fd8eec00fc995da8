"""The rows of a spreadsheet that names photos and gives figures for them, under headings as people write them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from panoplan.errors import FormatError
from panoplan.formats.reading import csv_readings
from panoplan.geometry.lengths import LIMITS, METRES, Measurable

_PLACE_HEADINGS = {"photo", "photos", "folder", "subfolder", "file", "filename", "path", "name", "image"}
LENGTH_HEADINGS: dict[str, Measurable] = {
    **{word: of for of in LIMITS for word in (of.replace("_", ""), of.split("_")[0])},
    "walllength": "wall",
}
SQUARE = r"sq(?:uare)?\.?"  # before a unit

Place = tuple[str, ...]  # the parts of a path, in lower case
Kind = TypeVar("Kind", bound=str)


def place_of(text: str) -> Place:
    parts = re.sub(r"\s", " ", unicodedata.normalize("NFC", text)).casefold().replace("\\", "/").split("/")
    return tuple(part.strip() for part in parts if part.strip() not in ("", ".", ".."))


class Row(NamedTuple, Generic[Kind]):
    line: int
    name: str
    given: list[tuple[Kind, str, str]]  # for each figure: what it measures, the cell's text and the column's unit
    is_folder: bool


def sheet_rows(text: str, kinds: Mapping[str, Kind]) -> Iterator[Row[Kind]]:
    """`kinds` says what stands under each heading, which it spells in lower-case letters alone."""
    for rows in csv_readings(text):
        for index, (_, cells) in enumerate(rows[:50]):
            headings = [_heading(cell) for cell in cells]
            names = [i for i, (word, _) in enumerate(headings) if word in _PLACE_HEADINGS]
            columns = [(i, kinds[word], unit) for i, (word, unit) in enumerate(headings) if word in kinds]
            if not (names and columns):
                continue
            last = max(i for i, cell in enumerate(cells) if cell)
            for line, row in rows[index + 1 :]:
                if row == cells or (row and row[0].startswith("#") and not any(row[1:])):
                    continue
                if any(row[last + 1 :]):
                    raise FormatError(f"line {line} has more cells than the headings: quote a value that holds a comma")
                row += [""] * (last + 1 - len(row))
                name = "/".join(row[i] for i in sorted(names, key=lambda i: "folder" not in headings[i][0]))
                given = [(of, row[i], unit) for i, of, unit in columns if row[i]]
                yield Row(line, name.strip("/"), given, all("folder" in headings[i][0] for i in names))
            return
    *some, last_kind = dict.fromkeys(kinds.values())
    raise FormatError(f"it has no headings: the first row must hold photo, and {', '.join(some)} or {last_kind}")


def _heading(cell: str) -> tuple[str, str]:
    """`Camera height (cm)` is the word `cameraheight` and the unit `cm`."""
    words = re.findall("[a-z]+", re.sub(SQUARE, " ", cell.lower()))
    unit = words.pop() if len(words) > 1 and words[-1] in METRES else "m"
    return "".join(words), unit
