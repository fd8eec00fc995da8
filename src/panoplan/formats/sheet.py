"""The rows of a spreadsheet that names photos and gives figures for them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from panoplan.errors import FormatError
from panoplan.formats.table import CAMERA_HEIGHT_HEADINGS, read_table
from panoplan.geometry.lengths import Measurable

_PLACES = {
    **{
        word + ending: "photo"
        for word in ("photo", "file", "image", "picture", "pano", "panorama")
        for ending in ("", "s", "name", "path", "file", "filename")
    },
    **dict.fromkeys(["folder", "subfolder", "foldername"], "folder"),
    "path": "path",
    "name": "name",
}
LENGTH_HEADINGS: dict[str, Measurable] = {
    **dict.fromkeys(["camera", *CAMERA_HEIGHT_HEADINGS], "camera_height"),
    **dict.fromkeys(["ceiling", "ceilingheight", "heightceiling", "roomheight", "heightroom"], "ceiling_height"),
    **dict.fromkeys(["wall", "walls", "walllength", "lengthwall"], "wall"),
}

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


def sheet_rows(text: str, kinds: Mapping[str, Kind], unit: str = "m") -> Iterator[Row[Kind]]:
    """`kinds` is as for `read_table`. A bare number is in `unit`, unless the sheet says otherwise."""
    places, figures = set(_PLACES.values()), set(kinds.values())
    headings: dict[str, str] = {**_PLACES, **kinds}
    rows = read_table(text, headings, lambda found: bool(found & places and found & figures))
    if rows is None:
        *some, last = dict.fromkeys(kinds.values())
        raise FormatError(f"it has no headings: the first row must hold photo, and {', '.join(some)} or {last}")
    for line, cells in rows:
        found = {cell.kind for cell in cells} & places
        order = "folder", "path", "photo" if "photo" in found else "name"  # beside a photo, a name is its room's
        name = "/".join(cell.text for kind in order for cell in cells if cell.kind == kind)
        given = [
            (kind, figure, unit if own is None else own) for kind, figure, own in cells if figure and kind in figures
        ]
        yield Row(line, name.strip("/"), given, found == {"folder"})
