"""A drawing as DXF, in metres and in the frame of its room or plan."""

import io
import math
import re

import numpy as np
from ezdxf import colors, units
from ezdxf.document import Drawing as Document
from ezdxf.entities.mtext import MText
from ezdxf.enums import TextEntityAlignment
from ezdxf.filemanagement import new
from ezdxf.layouts.layout import Modelspace
from PIL import ImageColor

from panoplan.drawing.marks import INK, Dimension, Drawing, Stroke, Text
from panoplan.drawing.words import printable
from panoplan.geometry.layout import cross

STYLE = "PANOPLAN"
CAPITALS = 0.72  # CAD gives the height of capitals, and this is their share of a font's size
LAYERS = {  # each with its index in CAD's palette, where 7 is black or white to suit the background
    "floor": 9,
    "wall": 7,
    "unseen": 7,
    "door": 30,
    "window": 150,
    "opening": 190,
    "camera": 94,
    "dimension": 8,
    "range": 8,
    "name": 7,
    "scale": 7,
    "note": 7,
}


def encode_dxf(drawing: Drawing) -> str:
    document = _document(drawing.letter)
    space = document.modelspace()
    for mark in drawing.marks:
        if isinstance(mark, Stroke):
            _add_stroke(space, mark)
        elif isinstance(mark, Text):
            _add_text(space, mark, drawing.letter)
        else:
            _add_dimension(space, mark, drawing.letter)
    for figure in (entity for block in document.blocks for entity in block if isinstance(entity, MText)):
        figure.convert_rotation_to_text_direction()  # LibreDWG refuses a file whose MTEXT has a rotation
    low, high = drawing.bounds()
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
    for name, colour in LAYERS.items():
        document.layers.add(
            name.upper(), color=colour, linetype="DASHED" if name in ("unseen", "opening") else "Continuous"
        )
    sizes = {"dimtxt": 0.9 * CAPITALS, "dimtsz": 0.2, "dimasz": 0.4, "dimexe": 0.35, "dimexo": 0.3, "dimgap": 0.3}
    settings = {"dimtxsty": STYLE, "dimtad": 1, "dimtih": 0, "dimtoh": 0, "dimdec": 2, "dimzin": 0, "dimdsep": ord(".")}
    settings |= {"dimscale": 1, "dimlfac": 1, "dimclrt": 7}
    style = document.dimstyles.new(STYLE, {name: size * letter for name, size in sizes.items()} | settings)
    style.copy_to_header(document)  # LibreCAD redraws dimensions by the header alone
    return document


def _add_stroke(space: Modelspace, stroke: Stroke) -> None:
    rings, layer = [ring.tolist() for ring in (stroke.points, *stroke.holes)], {"layer": stroke.pen.layer.upper()}
    if stroke.pen.fill == INK:
        hatch = space.add_hatch(colors.BYLAYER, dxfattribs=layer)
        for index, ring in enumerate(rings):
            hatch.paths.add_polyline_path(ring, flags=0 if index else 1)
    for ring in rings:
        space.add_lwpolyline(ring, close=stroke.closed, dxfattribs=layer)


def _add_text(space: Modelspace, text: Text, letter: float) -> None:
    if not text.text:
        return
    entity = space.add_text(
        _as_text(text.text),
        height=text.size * letter * CAPITALS,
        rotation=math.degrees(text.angle),
        dxfattribs={"layer": text.layer.upper(), "style": STYLE},
    )
    align = TextEntityAlignment.MIDDLE_CENTER if text.centred else TextEntityAlignment.MIDDLE_LEFT
    entity.set_placement(tuple(text.at), align=align)
    if text.layer == "note" and text.colour != INK:
        entity.rgb = colors.RGB(*ImageColor.getrgb(text.colour)[:3])


def _add_dimension(space: Modelspace, dimension: Dimension, letter: float) -> None:
    """In metres its figure is live, and follows a wall that is stretched."""
    figure, angle = dimension.figure, dimension.figure.angle
    along = np.array([np.cos(angle), np.sin(angle)])
    first, second = sorted(dimension.ends.tolist(), key=lambda end: end @ along)
    settings: dict[str, float] = {"dimtxt": figure.size * letter * CAPITALS}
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
        _add_text(space, dimension.span, letter)


def _as_text(text: str) -> str:
    """Readers disagree on how `%%` and `\\` are escaped, so a space of no width keeps them from starting a code."""
    return re.sub(r"%(?=[%<])|\\|\^ $", "\\g<0>\u200b", printable(text).replace("^", "^ "))
