"""A sheet as DXF: the model in metres and in the frame of its room or plan, and a layout to print for each storey."""

import io
import math
import re
from collections.abc import Iterable

import numpy as np
from ezdxf import colors, units
from ezdxf.document import Drawing as Document
from ezdxf.entities.mtext import MText
from ezdxf.enums import TextEntityAlignment
from ezdxf.filemanagement import new
from ezdxf.layouts.layout import Layout
from PIL import Image, ImageColor

from panoplan.drawing.colours import INK, WHITE
from panoplan.drawing.marks import Dimension, Mark, Picture, Stroke, Text, moved
from panoplan.drawing.paper import Pages, lay_out
from panoplan.drawing.sheet import Draft, draw_sheet, shifts_of
from panoplan.drawing.typeface import CAPITALS
from panoplan.drawing.words import printable
from panoplan.geometry.layout import cross

STYLE = "PANOPLAN"
SHOWN_WITH_TRANSPARENCY = 1 | 2 | 8  # an image's flags
LAYERS = {  # each with its index in CAD's palette, where 7 is black or white to suit the background
    **dict.fromkeys(["wall", "unseen", "name", "scale", "north", "key", "note"], 7),
    **dict.fromkeys(["dimension", "range", "mark", "fixture", "stairs", "railing", "unsurveyed", "headroom"], 8),
    **{"floor": 9, "door": 30, "window": 150, "opening": 190, "camera": 94},
    **{"guessed": 32, "loose": 32, "alternative": 192},
}


def encode_dxf(draft: Draft, logo_file: str) -> str:
    """A DXF cannot hold a picture, so it names the logo's file, which is to lie beside it."""
    pages = lay_out(draft)
    sheet = draw_sheet(draft, pages.drawings)
    document = _document(sheet.letter)
    space, (low, high) = document.modelspace(), sheet.bounds
    _add(space, [*sheet.drawing, *sheet.frame], logo_file)
    _add_layouts(document, pages, logo_file)
    for figure in (entity for block in document.blocks for entity in block if isinstance(entity, MText)):
        figure.convert_rotation_to_text_direction()  # LibreDWG refuses a file whose MTEXT has a rotation
    space.reset_extents((*low, 0), (*high, 0))
    document.set_modelspace_vport(max(high[1] - low[1], (high[0] - low[0]) / 1.3), tuple((low + high) / 2))
    for kind in sorted(document.entitydb.dxf_types_in_use()):  # or ezdxf lists them in an order that varies
        document.classes.add_class(kind)
    text = io.StringIO()
    text.write("999\nWritten by panoplan\n")  # a comment, which a CAD program drops when it saves the file
    document.write(text)
    return text.getvalue()


def _document(letter: float) -> Document:
    document = new("R2013", units=units.M)
    document.styles.add(STYLE, font="arial.ttf")
    document.linetypes.add("DASHED", [0.8 * letter, 0.5 * letter, -0.3 * letter])
    document.header["$PSLTSCALE"] = 0  # dashes keep their length in the model when a layout shows it
    for name, colour in LAYERS.items():
        document.layers.add(name.upper(), color=colour)
    document.layers.add("VIEWPORTS", plot=False)
    sizes = {"dimtxt": 0.9 * CAPITALS, "dimtsz": 0.2, "dimasz": 0.4, "dimexe": 0.35, "dimexo": 0.3, "dimgap": 0.2}
    settings = {"dimtxsty": STYLE, "dimtad": 1, "dimtih": 0, "dimtoh": 0, "dimdec": 2, "dimzin": 0, "dimdsep": ord(".")}
    settings |= {"dimscale": 1, "dimlfac": 1, "dimclrt": 7}
    style = document.dimstyles.new(STYLE, {name: size * letter for name, size in sizes.items()} | settings)
    style.copy_to_header(document)  # LibreCAD redraws dimensions by the header alone
    return document


def _add_layouts(document: Document, pages: Pages, logo_file: str) -> None:
    """In millimetres of paper. Each has its page's frame, around a viewport on its storey."""
    zoom, shifts = 1000 / pages.scale, shifts_of(pages.drawings)
    for number, page in enumerate(pages.sheets):
        layout = document.layouts.new(f"Sheet {number + 1}")
        layout.page_setup(tuple((page.size * zoom).round(1)), (0, 0, 0, 0))
        layout.main_viewport().dxf.layer = "VIEWPORTS"  # type: ignore[union-attr]
        _add(layout, moved(page.frame, -page.bounds[0] * zoom, zoom), logo_file, zoom)
        if page.drawing:
            bounds = pages.drawings[number].bounds
            middle, size = bounds.mean(0), np.ptp(bounds, 0) + page.letter
            on_paper = tuple((middle - page.bounds[0]) * zoom), tuple(size * zoom)
            layout.add_viewport(*on_paper, tuple(middle + shifts[number]), size[1], dxfattribs={"layer": "VIEWPORTS"})
    document.layouts.delete("Layout1")


def _add(space: Layout, marks: Iterable[Mark], logo_file: str, zoom: float = 1) -> None:
    for mark in marks:
        if isinstance(mark, Stroke):
            _add_stroke(space, mark, zoom)
        elif isinstance(mark, Text):
            _add_text(space, mark)
        elif isinstance(mark, Picture):
            image = space.doc.add_image_def(logo_file, Image.open(io.BytesIO(mark.png)).size, f"{space.name} logo")
            look = {"layer": "NOTE", "flags": SHOWN_WITH_TRANSPARENCY}
            space.add_image(image, tuple(mark.points[0]), tuple(np.ptp(mark.points, 0)), dxfattribs=look)
        else:
            _add_dimension(space, mark)


def _add_stroke(space: Layout, stroke: Stroke, zoom: float) -> None:
    """Only walls and marks are filled, since pale floors would glare on CAD's dark ground."""
    pen, rings = stroke.pen, [ring.tolist() for ring in (stroke.points, *stroke.holes)]
    if pen.layer not in LAYERS:
        return
    look: dict[str, object] = {"layer": pen.layer.upper()}
    if pen.fill and pen.fill != WHITE and (pen.fill == INK or pen.layer in ("unseen", "key", "door")):
        hatch = space.add_hatch(colors.BYLAYER if pen.fill == INK else 9, dxfattribs=look)
        for index, ring in enumerate(rings):
            hatch.paths.add_polyline_path(ring, flags=0 if index else 1)
    if pen.dashes:
        look |= {"linetype": "DASHED", "ltscale": zoom}
    if pen.layer == "key" and pen.colour not in (None, INK):
        look["true_color"] = _true(pen.colour)
    for ring in rings:
        space.add_lwpolyline(ring, close=stroke.closed, dxfattribs=look)


def _add_text(space: Layout, text: Text) -> None:
    entity = space.add_text(
        _as_text(text.text),
        height=text.size * CAPITALS,
        rotation=math.degrees(text.angle),
        dxfattribs={"layer": text.layer.upper(), "style": STYLE},
    )
    aligns = TextEntityAlignment.MIDDLE_LEFT, TextEntityAlignment.MIDDLE_CENTER, TextEntityAlignment.MIDDLE_RIGHT
    entity.set_placement(tuple(text.at), align=aligns[round(2 * text.align)])
    if text.layer == "note" and text.colour != INK:
        entity.dxf.true_color = _true(text.colour)


def _add_dimension(space: Layout, dimension: Dimension) -> None:
    """In metres its figure is live, and follows a wall that is stretched."""
    figure, angle = dimension.figure, dimension.figure.angle
    along = np.array([np.cos(angle), np.sin(angle)])
    first, second = sorted(dimension.ends.tolist(), key=lambda end: end @ along)
    settings: dict[str, float] = {"dimtxt": figure.size * CAPITALS}
    settings |= {"dimexo": dimension.clear} if np.isfinite(dimension.clear) else {"dimse1": 1, "dimse2": 1}
    if cross(along, figure.at - dimension.line[0]) < 0:
        settings["dimtad"] = 4  # below the line
    added = space.add_linear_dim(
        tuple(dimension.line[0]),
        first,
        second,
        angle=math.degrees(angle),
        text=re.sub(r"[\d.]+(?= m$)", "<>", figure.text),
        dimstyle=STYLE,
        override=settings,
        dxfattribs={"layer": "DIMENSION"},
    )
    if abs(shift := float((figure.at - dimension.line.mean(0)) @ along)) > 1e-6:
        added.shift_text(shift, 0)
    added.render()
    if dimension.span:
        _add_text(space, dimension.span)


def _true(colour: str | None) -> int:
    return colors.rgb2int(ImageColor.getrgb(colour or INK)[:3])


def _as_text(text: str) -> str:
    """Readers disagree on how `%%` and `\\` are escaped, so a space of no width keeps them from starting a code."""
    return re.sub(r"%(?=[%<])|\\|\^ $", "\\g<0>\u200b", printable(text).replace("^", "^ "))
