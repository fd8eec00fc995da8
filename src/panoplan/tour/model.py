"""The clean model, as the page draws it, walks through it and measures on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely

from panoplan.plan.fabric import polygons_in, wall_axes
from panoplan.solids.building import Element, Level
from panoplan.solids.materials import DOOR, GUESSED, WALL_TOP
from panoplan.solids.prisms import Prism, faces_of, prisms
from panoplan.tour.scene import rounded

CUT = 1.15  # metres: the height at which walls are cut away


class _Part(NamedTuple):
    """Its role is an element's kind, a "cap" for what is cut, or a "veil" over a door or window, which is not drawn."""

    role: str
    loose: bool
    out: tuple[float, ...] = (0, 0)  # for an outer wall, which need not be cut while it is at the back


def model_of(levels: Sequence[Level]) -> dict[str, Any]:
    """Each part has its vertices in millimetres from its storey's floor, and triangles of their indices."""
    parts = []
    for level in levels:
        for part, solids in _solids(level).items():
            for material, triangles in faces_of(solids).items():
                vertices, indices = np.unique(
                    np.rint(1000 * triangles).astype(int).reshape(-1, 3), axis=0, return_inverse=True
                )
                finish = {"colour": [*rounded(material.rgb), material.opacity], "hatched": material == GUESSED}
                shape = {"vertices": vertices.ravel().tolist(), "triangles": indices.ravel().tolist()}
                parts.append({"storey": level.storey} | part._asdict() | finish | shape)
    return {"cut": CUT, "parts": parts}


def _solids(level: Level) -> dict[_Part, list[Prism]]:
    solids: dict[_Part, list[Prism]] = defaultdict(list)
    rooms = level.plan.rooms
    indoors = [floor for room, floor in level.floors.items() if rooms[room].kind != "outdoors"]
    floors = shapely.STRtree([*indoors, *(part for space in level.unsurveyed for part in polygons_in(space))])
    for element in level.elements():
        loose = element.room is not None and rooms[element.room].placement == "loose"
        part = _Part(element.kind, loose, _out(level, element, floors))
        solids[part] += element.solids
        if element.wall is not None:
            solids[part._replace(role="cap")] += _caps(element)
    for each in (each for each in level.fabric.apertures if each.kind != "opening" or level.beyond(each) is None):
        veil = shapely.Polygon(each.footprint(0, max(each.depth, 0.02)))
        solids[_Part("veil", False)] += prisms(veil, each.bottom, each.top, DOOR)
    return solids


def _out(level: Level, element: Element, floors: shapely.STRtree) -> tuple[float, ...]:
    if element.room is None or element.wall is None:
        return 0, 0
    layout = level.plan.rooms[element.room].layout
    face = layout.floor[element.wall] + np.outer([0.1, 0.9], layout.edges[element.wall])
    out = wall_axes(layout)[1][element.wall]
    behind = shapely.Polygon([*(face + 0.15 * out), *(face[::-1] + 1.4 * out)])
    return (0, 0) if len(floors.query(behind, "intersects")) else tuple(rounded(out, 2))


def _caps(element: Element) -> Iterator[Prism]:
    for prism in element.solids:
        if prism.lowest < CUT < prism.highest and prism.material.opacity == 1:
            yield from prisms(prism.outline, CUT - 0.002, CUT, WALL_TOP if element.kind == "wall" else prism.material)
