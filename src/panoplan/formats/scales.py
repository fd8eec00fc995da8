"""A spreadsheet of known lengths: a row for each photo or subfolder."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from panoplan.errors import FormatError, UsageError
from panoplan.formats.reading import csv_readings
from panoplan.geometry.lengths import LIMITS, METRES, KnownLength, Measurable

_PLACE_HEADINGS = {"photo", "photos", "folder", "subfolder", "file", "filename", "path", "name", "image"}
_MEASURABLE: dict[str, Measurable] = {word: of for of in LIMITS for word in (of.replace("_", ""), of.split("_")[0])} | {
    "walllength": "wall"
}

Place = tuple[str, ...]  # the parts of a path, in lower case


@dataclass(frozen=True)
class Scales:
    lengths: dict[Place, KnownLength]
    folders_only: bool = False  # the names stand under a heading such as `folder`

    def rows_for(self, photos: Sequence[Path]) -> list[Place | None]:
        """For each photo the row that names it, with or without its suffix, or else the nearest folder above it.

        A row gives the end of a path, and of two that fit the longer wins. One that fits a folder is never a stem.
        """
        paths = [_place(photo.absolute().as_posix()) for photo in photos]
        above = {
            folder: [row for end in range(len(folder), 0, -1) for row in self._ending(folder[:end])]
            for folder in {path[:-1] for path in paths}
        }
        of_folders = {row for rows in above.values() for row in rows}

        def own(path: Place) -> list[Place]:
            stems = self._ending((*path[:-1], PurePosixPath(path[-1]).stem))
            return [] if self.folders_only else [*self._ending(path), *(row for row in stems if row not in of_folders)]

        return [next(iter([*own(path), *above[path[:-1]]]), None) for path in paths]

    def _ending(self, path: Place) -> list[Place]:
        return [path[start:] for start in range(len(path)) if path[start:] in self.lengths]


def _place(text: str) -> Place:
    parts = unicodedata.normalize("NFC", text).casefold().replace("\\", "/").split("/")
    return tuple(part.strip() for part in parts if part.strip() not in ("", ".", ".."))


def decode_scales(text: str) -> Scales:
    lengths: dict[Place, KnownLength] = {}
    rows = list(_rows(text))
    for line, name, given, _ in rows:
        if not given:
            continue
        if len(given) > 1 or not (place := _place(name)):
            raise FormatError(f"line {line} must name one photo or folder, and give one length for it")
        try:
            known = KnownLength.parse(*given[0])
        except UsageError as error:
            raise FormatError(f"line {line}: {error}") from None
        if lengths.setdefault(place, known) != known:
            raise FormatError(f"line {line} gives a second, different length for {name}")
    return Scales(lengths, all(row.is_folder for row in rows))


class _Row(NamedTuple):
    line: int
    name: str
    given: list[tuple[Measurable, str, str]]  # for each length: what it measures, the cell's text and the column's unit
    is_folder: bool


def _rows(text: str) -> Iterator[_Row]:
    for rows in csv_readings(text):
        for index, (_, cells) in enumerate(rows[:50]):
            headings = [_heading(cell) for cell in cells]
            names = [i for i, (word, _) in enumerate(headings) if word in _PLACE_HEADINGS]
            columns = [(i, _MEASURABLE[word], unit) for i, (word, unit) in enumerate(headings) if word in _MEASURABLE]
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
                yield _Row(line, name.strip("/"), given, all("folder" in headings[i][0] for i in names))
            return
    raise FormatError("it has no headings: the first row must hold photo, and camera_height, ceiling_height or wall")


def _heading(cell: str) -> tuple[str, str]:
    """`Camera height (cm)` is the word `cameraheight` and the unit `cm`."""
    words = re.findall("[a-z]+", cell.lower())
    unit = words.pop() if len(words) > 1 and words[-1] in METRES else "m"
    return "".join(words), unit
