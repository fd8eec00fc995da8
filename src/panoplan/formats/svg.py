"""A drawing as SVG."""

import math
from xml.etree import ElementTree

from panoplan.drawing.marks import Drawing, Stroke, Text, plain
from panoplan.drawing.words import printable

PIXELS_A_LETTER = 15  # the height of ordinary text


def encode_svg(drawing: Drawing) -> str:
    (left, bottom), (right, top) = drawing.bounds()
    zoom = PIXELS_A_LETTER / drawing.letter
    width, height = f"{(right - left) * zoom:.0f}", f"{(top - bottom) * zoom:.0f}"
    svg = ElementTree.Element(
        "svg",
        {"xmlns": "http://www.w3.org/2000/svg", "font-family": "Helvetica, Arial, sans-serif"},
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
    )
    ElementTree.SubElement(svg, "title").text = printable(drawing.title)
    ElementTree.SubElement(svg, "rect", width="100%", height="100%", fill="white")

    def on_page(x: float, y: float) -> str:
        return f"{(x - left) * zoom:.1f},{(top - y) * zoom:.1f}"

    for mark in plain(drawing.marks, drawing.letter):
        if isinstance(mark, Stroke) and mark.holes:
            rings = "".join(f"M{' '.join(on_page(x, y) for x, y in ring)}Z" for ring in (mark.points, *mark.holes))
            ElementTree.SubElement(svg, "path", _stroke_style(mark) | {"fill-rule": "evenodd"}, d=rings)
        elif isinstance(mark, Stroke):
            points = " ".join(on_page(x, y) for x, y in mark.points)
            ElementTree.SubElement(svg, "polygon" if mark.closed else "polyline", _stroke_style(mark), points=points)
        else:
            place = f"translate({on_page(*mark.at)}) rotate({-math.degrees(mark.angle):.1f})"
            ElementTree.SubElement(svg, "text", _text_style(mark), transform=place).text = printable(mark.text)
    ElementTree.indent(svg)
    return ElementTree.tostring(svg, "unicode") + "\n"


def _stroke_style(stroke: Stroke) -> dict[str, str]:
    pen = stroke.pen
    style = {"class": pen.layer, "fill": pen.fill or "none", "stroke": pen.colour or "none"}
    style["stroke-width"] = f"{pen.width * PIXELS_A_LETTER:.1f}"
    return style | ({"stroke-dasharray": "7 5"} if pen.dashed else {})


def _text_style(text: Text) -> dict[str, str]:
    style = {"font-size": f"{text.size * PIXELS_A_LETTER:.1f}", "fill": text.colour, "dy": "0.35em"}
    return style | {
        "text-anchor": "middle" if text.centred else "start",
        "font-weight": "bold" if text.bold else "normal",
    }
