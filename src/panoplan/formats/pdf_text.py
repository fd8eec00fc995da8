"""Text in any script for a PDF. The bundled font holds Latin, Greek and Cyrillic only."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from panoplan.drawing.typeface import FONT_FILES as OWN_FILES

FONT_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    f"{os.environ.get('WINDIR', 'C:/Windows')}/Fonts",
)
FONT_FILES = (  # of wide reach, on Linux, macOS and Windows
    *("DejaVuSans.ttf", "DroidSansFallback*.ttf", "wqy-*.ttc", "NanumGothic.ttf", "Arial Unicode.ttf", "arial.ttf"),
    *("msyh.ttc", "malgun.ttf", "Nirmala.tt?", "LeelawUI.ttf", "NotoSans*-Regular.ttf"),
)
READER_FONTS = {"HeiseiKakuGo-W5": "shift_jis", "STSong-Light": "gbk", "HYGothic-Medium": "euc_kr"}  # not embedded

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"


def runs_of(text: str, bold: bool, for_here: bool = False) -> list[tuple[str, str]]:
    """Fonts and their stretches of the text, from left to right.

    A letter that no font has is spelt as `[U+0F40]`, which can be copied out, or is a box in a picture made here.
    """
    own, text = own_font(bold), unicodedata.normalize("NFC", text)
    letters = text if text.isascii() else _left_to_right(_joined(text))
    runs = groupby(letters, lambda c: own.fontName if ord(c) in own.face.charToGlyph else _font_for(c, for_here))
    return [
        (font, "".join(run)) if font else (own.fontName, "".join("□" if for_here else f"[U+{ord(c):04X}]" for c in run))
        for font, run in runs
    ]


@cache
def own_font(bold: bool) -> TTFont:
    pdfmetrics.registerFont(font := TTFont(f"panoplan-{OWN_FILES[bold].stem}", str(OWN_FILES[bold])))
    return font


@cache
def _font_for(letter: str, for_here: bool) -> str | None:
    for path in _font_files():
        if (font := _loaded(path)) and ord(letter) <= 0xFFFF and font.face.charToGlyph.get(ord(letter)):
            return font.fontName
    if for_here and not any("CJK" in path.name for path in _installed()):  # which PDFium would fall back on
        return None
    for name, encoding in READER_FONTS.items():
        if unicodedata.east_asian_width(letter) in "WF" and letter.encode(encoding, "ignore"):
            pdfmetrics.registerFont(UnicodeCIDFont(name))
            return name
    return None


@cache
def _installed() -> list[Path]:
    return sorted(path for folder in FONT_FOLDERS for path in Path(folder).rglob("*.[to]t[fc]"))


@cache
def _font_files() -> list[Path]:
    return [path for pattern in FONT_FILES for path in _installed() if path.match(pattern)]


@cache
def _loaded(path: Path) -> TTFont | None:
    with suppress(TTFError, OSError):  # outlines of another kind, or a licence that forbids embedding
        pdfmetrics.registerFont(font := TTFont(path.stem, str(path)))
        return font
    return None


def _left_to_right(text: str) -> str:
    """Each stretch of Hebrew or Arabic is turned round, but for the numbers in it."""
    stretch = rf"[{_RIGHT_TO_LEFT}](?:[{_RIGHT_TO_LEFT}\d\s-]*[{_RIGHT_TO_LEFT}\d])?"
    return re.sub(stretch, lambda found: "".join(re.findall(r"\d+|.", found[0])[::-1]), text)


def _joined(text: str) -> str:
    """Each Arabic letter in the form that joins its neighbours."""
    forms = _arabic_forms()

    def shaped() -> Iterator[str]:
        for last, letter, following in zip(" " + text, text, text[1:] + " ", strict=False):
            before = ("<initial>", last) in forms and ("<final>", letter) in forms
            after = ("<initial>", letter) in forms and ("<final>", following) in forms
            form = ("", "<initial>", "<final>", "<medial>")[2 * before + after]
            yield forms.get((form, letter), letter)

    return "".join(shaped())


@cache
def _arabic_forms() -> dict[tuple[str, str], str]:
    forms = {chr(code): unicodedata.decomposition(chr(code)).split() for code in range(0xFB50, 0xFEFD)}
    return {(parts[0], chr(int(parts[1], 16))): form for form, parts in forms.items() if len(parts) == 2}
