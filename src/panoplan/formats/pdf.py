"""Sheets as the pages of a PDF."""

import io
import math
from collections.abc import Sequence
from typing import Any

from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from panoplan.drawing.marks import Picture, Sheet, Stroke, Text
from panoplan.drawing.typeface import CAPITALS, width_of
from panoplan.drawing.words import printable
from panoplan.formats.pdf_text import own_font, runs_of

POINTS_A_METRE = 72 / 0.0254


def encode_pdf(sheets: Sequence[Sheet], zoom: float, for_here: bool = False) -> bytes:
    """`zoom` is in points a metre. `for_here` is for a file that this machine is to show with its own fonts."""
    content = io.BytesIO()
    first_font: Any = own_font(bold=False).fontName  # in place of Helvetica, which would not be embedded
    canvas = Canvas(content, tuple(sheets[0].size * zoom), initialFontName=first_font)
    canvas.setTitle(printable(sheets[0].title))
    canvas.setCreator("panoplan")
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setViewerPreference("PrintScaling", "None")
    for sheet in sheets:
        canvas.setLineJoin(1)
        for mark in (mark.moved(-sheet.bounds[0] * zoom, zoom) for mark in sheet.marks):
            canvas.saveState()
            if isinstance(mark, Picture):
                (left, bottom), (right, top) = mark.points.tolist()
                canvas.drawImage(ImageReader(io.BytesIO(mark.png)), left, bottom, right - left, top - bottom, "auto")
            elif isinstance(mark, Text):
                _draw_text(canvas, mark, for_here)
            else:
                _draw_stroke(canvas, mark, sheet.letter * zoom)
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return content.getvalue()


def _draw_stroke(canvas: Canvas, stroke: Stroke, letter: float) -> None:
    pen, path = stroke.pen, canvas.beginPath()
    for first, *others in (ring.tolist() for ring in (stroke.points, *stroke.holes)):
        path.moveTo(*first)
        for point in others:
            path.lineTo(*point)
        if stroke.closed:
            path.close()
    if pen.colour:
        canvas.setStrokeColor(pen.colour)
        canvas.setLineWidth(pen.width * letter)
        canvas.setDash([dash * letter for dash in pen.dashes])
    if pen.fill:
        canvas.setFillColor(pen.fill)
    canvas.drawPath(path, bool(pen.colour), bool(pen.fill))  # by the even-odd rule, which leaves holes open


def _draw_text(canvas: Canvas, text: Text, for_here: bool) -> None:
    """Narrowed, if another font makes it wider than the space that was kept for it."""
    runs = runs_of(printable(text.text), text.bold, for_here)
    width = sum(stringWidth(run, font, text.size) for font, run in runs)
    canvas.translate(*text.at)
    canvas.rotate(math.degrees(text.angle))
    if width > 1.01 * (kept := text.size * width_of(text.text, text.bold)):
        canvas.scale(kept / width, 1)
    canvas.setFillColor(text.colour)
    line = canvas.beginText(-width * text.align, -CAPITALS / 2 * text.size)
    for font, run in runs:
        line.setFont(font, text.size)
        line.textOut(run)
    canvas.drawText(line)
