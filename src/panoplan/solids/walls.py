"""Walls as solids that do not overlap, and that rise to the ceilings beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.arrays import Floats
from panoplan.plan.fabric import Aperture, Slab, areas_in, polygons_in, wall_axes
from panoplan.plan.room import Room
from panoplan.solids.materials import THRESHOLD, WALL, WALL_TOP
from panoplan.solids.prisms import GRID, Plane, Prism, prisms, within, without

SLIVER = 0.002  # half the thickness of the thinnest piece of wall that is kept
SCRAP = 0.04  # square metres of footprint, too little to be a wall
BESIDE = 0.6  # metres from a wall's face, within which a ceiling rests on it


@dataclass(frozen=True, eq=False)
class Wall:
    """One between two rooms belongs to either."""

    slab: Slab
    footprint: BaseGeometry  # what it has of its slab, and of its neighbours'
    body: list[Prism]  # from the floor up, before any opening is cut


def walls_of(rooms: Sequence[Room], slabs: Sequence[Slab]) -> Iterator[Wall]:
    """A wall between two rooms rises to the higher ceiling."""
    tree = shapely.STRtree([slab.footprint for slab in slabs])
    for slab, left in _shared_out(slabs):
        outlines = [part for part in polygons_in(left.simplify(1e-5)) if not part.buffer(-SLIVER).is_empty]
        if not outlines:
            continue
        near, footprint = tree.query(left), shapely.MultiPolygon(outlines)
        shared = near[shapely.area(shapely.intersection(tree.geometries[near], left)) > SCRAP]
        others = [rooms[index] for index in sorted({slabs[other].room for other in shared} - {slab.room})]
        yield Wall(slab, footprint, list(_body(footprint, rooms[slab.room], slab.wall, others)))


def skyline(room: Room, wall: int, others: Sequence[Room] = ()) -> Floats:
    """The straight stretches of a wall's top, (n, 2, 2): at each end, the distance along it and the height."""
    length, rooms = room.layout.wall_lengths[wall], [room, *others]
    if not any(each.facets for each in rooms):
        height = max(each.ceiling_height for each in rooms)
        return np.array([[(0, height), (length, height)]])
    start, along = room.floor[wall], wall_axes(room.layout)[0][wall]
    face = shapely.LineString([start, start + length * along])
    ceilings = [
        [
            (core, facet)
            for piece, facet in each.ceiling.pieces()
            if not (core := piece.buffer(-0.005, join_style="mitre")).is_empty
        ]
        for each in rooms
    ]
    corners = shapely.get_coordinates([core for ceiling in ceilings for core, _ in ceiling])
    marks = [0.0]
    for mark in np.sort((corners[shapely.dwithin(face, shapely.points(corners), BESIDE)] - start) @ along).tolist():
        marks += [mark] if marks[-1] + 0.03 < mark < length - 0.03 else []
    stretches: list[Floats] = []
    for ends in np.array(list(pairwise([*marks, length]))):
        points, choices = start + np.outer(ends, along), []
        for ceiling in filter(None, ceilings):
            distances = shapely.distance([core for core, _ in ceiling], shapely.Point(points.mean(0)))
            choices += [ceiling[distances.argmin()][1].height_at(points)] if distances.min() < BESIDE else []
        heights = max(choices, key=np.mean, default=np.full(2, room.ceiling_height))
        stretch = np.column_stack([ends, np.maximum(heights, 0.05)])
        if stretches and np.allclose(_plane(stretches[-1], start, along).at(points), stretch[:, 1], atol=1e-3):
            stretch[0] = stretches.pop()[0]
        stretches.append(stretch)
    return np.array(stretches)


def stopped(wall: Wall, cover: BaseGeometry, height: float) -> Wall:
    """No higher than that, wherever it is under the cover."""
    body = []
    for piece in wall.body:
        if piece.top.at(piece.outline.centroid.coords[0]) > height:
            body += replace(piece, top=Plane(height)).over(within(piece.outline, cover))
            body += piece.over(without(piece.outline, [cover]))
        else:
            body.append(piece)
    return replace(wall, body=body)


def pierced(wall: Wall, apertures: Sequence[Aperture], foot: float) -> list[Prism]:
    """With holes for these apertures, and reaching down to `foot`."""
    pieces = [replace(piece, bottom=Plane(foot)) for piece in wall.body]
    for aperture in apertures:
        cut, earlier, pieces = aperture.cut, pieces, []
        sill = max(aperture.bottom, 0.002)  # clear of any floor that it overlaps
        for piece in earlier:
            if not (hole := within(piece.outline, cut)).area or piece.lowest >= aperture.top or piece.highest <= sill:
                pieces.append(piece)
                continue
            pieces += piece.over(without(piece.outline, [cut]))
            if piece.lowest < sill:
                pieces += prisms(hole, piece.bottom, sill, WALL, THRESHOLD if sill < 0.15 else None)
            pieces += [
                part for part in replace(piece, bottom=Plane(aperture.top)).over(hole) if part.highest > aperture.top
            ]
    return pieces


def _body(footprint: BaseGeometry, room: Room, wall: int, others: Sequence[Room]) -> Iterator[Prism]:
    start, (along, out) = room.floor[wall], (axis[wall] for axis in wall_axes(room.layout))
    stretches, far = skyline(room, wall, others), footprint.length + room.layout.wall_lengths[wall]
    for stretch, (near, end) in zip(stretches, pairwise([-far, *stretches[1:, 0, 0], far]), strict=True):
        strip = shapely.Polygon(start + np.array([(near, far), (end, far), (end, -far), (near, -far)]) @ [along, out])
        part = within(footprint, strip) if len(stretches) > 1 else footprint
        yield from prisms(part, 0, _plane(stretch, start, along), WALL, WALL_TOP)


def _plane(stretch: Floats, start: Floats, along: Floats) -> Plane:
    (near, low), (far, high) = stretch.tolist()
    x, y = slope = (high - low) / (far - near) * along
    return Plane(float(low - slope @ (start + near * along)), (float(x), float(y)))


def _shared_out(slabs: Sequence[Slab]) -> list[tuple[Slab, BaseGeometry]]:
    """Where slabs overlap, the larger takes all, along with any corner that is all that is left of the other."""
    slabs = sorted(slabs, key=lambda slab: -round(slab.footprint.area, 6))
    tree, kept = shapely.STRtree([slab.footprint for slab in slabs]), dict[int, BaseGeometry]()
    for index, slab in enumerate(slabs):
        larger = [other for other in tree.query(slab.footprint, "dwithin", SLIVER).tolist() if other in kept]
        left = without(slab.footprint, [kept[other] for other in larger])
        if left.area >= min(SCRAP, slab.footprint.area / 2) or not larger:
            kept[index] = left
            continue
        for scrap in polygons_in(left):
            owner = max(larger, key=lambda other: kept[other].intersection(scrap.buffer(SLIVER), grid_size=GRID).area)
            kept[owner] = areas_in(shapely.union(kept[owner], scrap, grid_size=GRID))
    return [(slabs[index], footprint) for index, footprint in kept.items()]
