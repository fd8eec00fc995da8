"""A report as one HTML file that needs nothing else."""

import base64
import io
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from PIL import Image

from panoplan.drawing.words import printable
from panoplan.formats.reading import bears

_OPENING = '<!doctype html><html lang="en"><meta charset="utf-8">'
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #22272e; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: 1.5rem 0 }
th, td { padding: .25rem 1rem; text-align: right; border-bottom: 1px solid #d8dce1 }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
figure { margin: 1.5rem 0 } img { max-width: 100% } figcaption, li { color: #68707a; font-size: .9rem }
"""

Table = Sequence[Sequence[str]]  # the first row holds the headings


def encode_report(
    title: str,
    paragraphs: Sequence[str],
    tables: Sequence[Table],
    pictures: Mapping[str, Image.Image],
    notes: Sequence[str],
) -> str:
    parts = [f"{_OPENING}{_tag('title', title)}<style>{_STYLE}</style>"]
    parts += [_tag("h1", title), *(_tag("p", paragraph) for paragraph in paragraphs)]
    for table in tables:
        rows = ("".join(_tag("td" if index else "th", cell) for cell in row) for index, row in enumerate(table))
        parts += ["<table>", *(f"<tr>{row}</tr>" for row in rows), "</table>"]
    for caption, picture in pictures.items():
        content = io.BytesIO()
        picture.convert("RGB").save(content, "JPEG", quality=88, subsampling=0)
        source = f"data:image/jpeg;base64,{base64.b64encode(content.getvalue()).decode()}"
        parts.append(f'<figure><img alt="" src="{source}">{_tag("figcaption", caption)}</figure>')
    return "\n".join([*parts, "<ul>", *(_tag("li", note) for note in notes), "</ul></html>\n"])


def is_report(path: Path) -> bool:
    return bears(path, f"{_OPENING}<title>".encode()) and bears(path, b"figcaption, li {")


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(printable(text))}</{name}>"
