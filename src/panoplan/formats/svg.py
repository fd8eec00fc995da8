"""A sheet as SVG."""

import math
from base64 import b64encode
from xml.etree import ElementTree

from panoplan.drawing.marks import Picture, Sheet, Stroke, Text
from panoplan.drawing.words import printable
from panoplan.geometry.arrays import Floats

PIXELS_A_LETTER = 15
FONTS = "Inter, Helvetica, Arial, sans-serif"  # text is fitted for the first, which is the widest


def encode_svg(sheet: Sheet) -> str:
    zoom, corner = PIXELS_A_LETTER / sheet.letter, sheet.bounds[(0, 1), (0, 1)]
    width, height = (f"{length * zoom:.0f}" for length in sheet.size)
    svg = ElementTree.Element(
        "svg",
        {"xmlns": "http://www.w3.org/2000/svg", "font-family": FONTS, "stroke-linejoin": "round"},
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
    )
    ElementTree.SubElement(svg, "title").text = printable(sheet.title)
    ElementTree.SubElement(svg, "rect", width="100%", height="100%", fill="white")

    def on_page(points: Floats) -> str:
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in ((points - corner) * (zoom, -zoom)).tolist())

    for mark in sheet.marks:
        if isinstance(mark, Picture):
            across, down = (f"{length * zoom:.1f}" for length in mark.points[1] - mark.points[0])
            place = f"translate({on_page(mark.points[(0, 1), (0, 1)][None])})"
            source = f"data:image/png;base64,{b64encode(mark.png).decode()}"
            ElementTree.SubElement(svg, "image", width=across, height=down, transform=place, href=source)
        elif isinstance(mark, Text):
            place = f"translate({on_page(mark.at[None])})" + f" rotate({-math.degrees(mark.angle):.1f})" * bool(
                mark.angle
            )
            ElementTree.SubElement(svg, "text", _text_style(mark, zoom), transform=place).text = printable(mark.text)
        elif mark.holes:
            rings = "".join(f"M{on_page(ring)}Z" for ring in (mark.points, *mark.holes))
            ElementTree.SubElement(svg, "path", _stroke_style(mark) | {"fill-rule": "evenodd"}, d=rings)
        else:
            shape = "polygon" if mark.closed else "polyline"
            ElementTree.SubElement(svg, shape, _stroke_style(mark), points=on_page(mark.points))
    ElementTree.indent(svg)
    return ElementTree.tostring(svg, "unicode") + "\n"


def _stroke_style(stroke: Stroke) -> dict[str, str]:
    pen = stroke.pen
    style = {"class": pen.layer, "fill": pen.fill or "none"}
    if pen.colour:
        style |= {"stroke": pen.colour, "stroke-width": f"{pen.width * PIXELS_A_LETTER:.2f}"}
    if pen.dashes:
        style["stroke-dasharray"] = " ".join(f"{dash * PIXELS_A_LETTER:.1f}" for dash in pen.dashes)
    return style


def _text_style(text: Text, zoom: float) -> dict[str, str]:
    style = {"font-size": f"{text.size * zoom:.1f}", "fill": text.colour, "dy": "0.36em"}
    style["text-anchor"] = ("start", "middle", "end")[round(2 * text.align)]
    return style | ({"font-weight": "600"} if text.bold else {})
