"""A spreadsheet of what a tape says of some photos' rooms: any number of figures a row, and of rows a photo."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from panoplan.errors import FormatError, UsageError
from panoplan.formats.sheet import LENGTH_HEADINGS, place_of, sheet_rows
from panoplan.geometry.lengths import KnownLength, Measurable, parse_area

Tapeable: TypeAlias = Measurable | Literal["area"]

MIN_AREA, MAX_AREA = 0.1, 10_000
_HEADINGS: dict[str, Tapeable] = {**LENGTH_HEADINGS, **dict.fromkeys(["area", "roomarea"], "area")}


@dataclass(frozen=True)
class Taped:
    line: int
    photo: str  # as written
    of: Tapeable
    wall: int | None
    taped: float  # metres, or square metres


def is_taped(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv") and not path.is_dir()


def decode_taped(text: str) -> list[Taped]:
    figures = []
    for line, photo, given, _ in sheet_rows(text, _HEADINGS):
        if given and not place_of(photo):
            raise FormatError(f"line {line} must name a photo")
        try:
            figures += [Taped(line, photo, of, *_figure(of, cell, unit)) for of, cell, unit in given]
        except UsageError as error:
            raise FormatError(f"line {line}: {error}") from None
    if not figures:
        raise FormatError("it has no figures under its headings")
    return figures


def _figure(of: Tapeable, text: str, unit: str) -> tuple[int | None, float]:
    if of == "area":
        return None, _area(text, unit)
    known = KnownLength.parse(of, text, unit)
    return known.wall if of == "wall" else None, known.metres


def _area(text: str, unit: str) -> float:
    area = parse_area(text, unit)
    if not MIN_AREA <= area <= MAX_AREA:
        raise UsageError(f"an area of {area:g} m² is outside {MIN_AREA:g} to {MAX_AREA:g} m²: check its unit")
    return area
