"""Sheets of a drawing as PDF."""

import io
import math
from collections.abc import Sequence

from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from panoplan.drawing.marks import Stroke, Text, plain, width_of
from panoplan.drawing.paper import Sheets
from panoplan.drawing.words import printable
from panoplan.formats.pdf_text import runs_of
from panoplan.geometry.arrays import Floats


def encode_pdf(sheets: Sheets) -> bytes:
    content, zoom = io.BytesIO(), 1000 * mm / sheets.scale
    canvas = Canvas(content, tuple(sheets.size * zoom))
    canvas.setTitle(printable(sheets.title))
    canvas.setCreator("panoplan")
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setViewerPreference("PrintScaling", "None")
    for page in sheets.pages:
        for placed in page:
            for mark in plain(placed.marks, sheets.letter):
                canvas.saveState()
                if isinstance(mark, Stroke):
                    rings = [(ring + placed.shift) * zoom for ring in (mark.points, *mark.holes)]
                    _draw_stroke(canvas, mark, rings, sheets.letter * zoom)
                else:
                    _draw_text(canvas, mark, (mark.at + placed.shift) * zoom, sheets.letter * zoom)
                canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return content.getvalue()


def _draw_stroke(canvas: Canvas, stroke: Stroke, rings: Sequence[Floats], letter: float) -> None:
    pen, path = stroke.pen, canvas.beginPath()
    for first, *others in rings:
        path.moveTo(*first)
        for point in others:
            path.lineTo(*point)
        if stroke.closed:
            path.close()
    canvas.setLineWidth(pen.width * letter)
    canvas.setDash([0.5 * letter, 0.3 * letter] if pen.dashed else [])
    if pen.colour:
        canvas.setStrokeColor(pen.colour)
    if pen.fill:
        canvas.setFillColor(pen.fill)
    canvas.drawPath(path, bool(pen.colour), bool(pen.fill))  # by the even-odd rule, which leaves holes open


def _draw_text(canvas: Canvas, text: Text, at: Floats, letter: float) -> None:
    """Narrowed, if it would be much wider than the space that was kept for it."""
    size, runs = text.size * letter, runs_of(printable(text.text), text.bold)
    width = sum(stringWidth(run, font, size) for font, run in runs)
    canvas.translate(*at)
    canvas.rotate(math.degrees(text.angle))
    if width > (most := 1.3 * size * width_of(text.text)):
        canvas.scale(max(most / width, 0.5), 1)
    canvas.setFillColor(text.colour)
    line = canvas.beginText(-width / 2 * text.centred, -0.35 * size)
    for font, run in runs:
        line.setFont(font, size)
        line.textOut(run)
    canvas.drawText(line)
