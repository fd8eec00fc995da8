"""How much room text takes. All lengths here are in its own height."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from PIL import ImageFont

from panoplan.drawing.words import printable

FOLDER = Path(__file__).parents[1] / "assets" / "fonts"
FONT_FILES = {False: FOLDER / "Inter-Regular.ttf", True: FOLDER / "Inter-SemiBold.ttf"}  # by whether it is bold
CAPITALS = 0.727  # their height


def width_of(text: str, bold: bool = False) -> float:
    """Exact for Latin, Greek and Cyrillic, and a fair guess for other scripts."""
    return sum(_advance(character, bold) for character in text)


def shortened(text: str, width: float, bold: bool = False) -> str:
    """Printable, and cut short with an ellipsis if it is wider."""
    text = unicodedata.normalize("NFC", printable(text[: int(8 * width) + 1]))
    if width_of(text, bold) <= width:
        return text
    return text[: _fitting(text, width - width_of("…", bold), bold)].rstrip() + "…"


def wrapped(text: str, width: float, bold: bool = False, max_lines: int = 8, whole_words: bool = False) -> list[str]:
    """A word that is too long for a line is broken, unless `whole_words`. The last line is shortened."""
    rest, lines = unicodedata.normalize("NFC", printable(text[: int(8 * width * max_lines)])).strip(), list[str]()
    while rest and len(lines) < max_lines - 1:
        end = max(_fitting(rest, width, bold), 1)
        breaks = [found.end() for found in re.finditer(r"(?= )|[-/_\u2e80-\ua4cf\uf900-\ufaff]|$", rest)]
        end = max((at for at in breaks if 0 < at <= end), default=breaks[0] if whole_words else end)
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return [*lines, rest if whole_words else shortened(rest, width, bold)] if rest else lines


def _fitting(text: str, width: float, bold: bool) -> int:
    """How many of its characters."""
    for index, character in enumerate(text):
        if (width := width - _advance(character, bold)) < 0:
            return index
    return len(text)


@cache
def _advance(character: str, bold: bool) -> float:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    return 1 if unicodedata.east_asian_width(character) in "WF" else _font(bold).getlength(character) / 1000


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FILES[bold], 1000, layout_engine=ImageFont.Layout.BASIC)
