"""The one shape that a clean model is built of."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import cross
from panoplan.plan.fabric import areas_in, polygons_in
from panoplan.solids.mesh import MeshMaterial

GRID = 1e-6  # metres that corners are snapped to, without which cutting thin shapes can fail


class Plane(NamedTuple):
    height: float  # over the origin
    slope: tuple[float, float] = (0.0, 0.0)

    def at(self, points: ArrayLike) -> Floats:
        return self.height + np.asarray(points, float) @ self.slope


@dataclass(frozen=True, eq=False)
class Prism:
    """Upright sides between two planes. One whose planes are the same is a sheet that is seen from below."""

    outline: shapely.Polygon
    bottom: Plane
    top: Plane
    material: MeshMaterial
    lid: MeshMaterial | None = None  # of its top, where that differs

    @property
    def lowest(self) -> float:
        return float(self.bottom.at(shapely.get_coordinates(self.outline)).min())

    @property
    def highest(self) -> float:
        return float(self.top.at(shapely.get_coordinates(self.outline)).max())

    def over(self, shape: BaseGeometry) -> list[Self]:
        return [replace(self, outline=outline) for outline in polygons_in(shape)]


def prisms(
    shape: BaseGeometry,
    bottom: float | Plane,
    top: float | Plane,
    material: MeshMaterial,
    lid: MeshMaterial | None = None,
) -> list[Prism]:
    low, high = (each if isinstance(each, Plane) else Plane(float(each)) for each in (bottom, top))
    return [Prism(outline, low, high, material, lid) for outline in polygons_in(shape)]


def shape_of(outline: ArrayLike) -> shapely.MultiPolygon:
    return areas_in(shapely.make_valid(shapely.Polygon(np.asarray(outline))))


def without(shape: BaseGeometry, holes: Sequence[BaseGeometry]) -> shapely.MultiPolygon:
    return areas_in(
        shapely.difference(areas_in(shape), areas_in(shapely.union_all(holes, grid_size=GRID)), grid_size=GRID)
    )


def within(shape: BaseGeometry, other: BaseGeometry) -> shapely.MultiPolygon:
    return areas_in(shapely.intersection(areas_in(shape), areas_in(other), grid_size=GRID))


def normals_of(triangles: Floats) -> Floats:
    """Of triangles (n, 3, 3), each twice as long as its area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def faces_of(shapes: Sequence[Prism]) -> dict[MeshMaterial, Floats]:
    """Triangles (n, 3, 3) that run counter-clockwise from outside."""
    if not shapes:
        return {}
    outlines = shapely.orient_polygons(shapely.simplify([shape.outline for shape in shapes], 1e-5))
    planes = np.array([[(plane.height, *plane.slope) for plane in (each.bottom, each.top)] for each in shapes])
    thick = np.array([shape.bottom != shape.top for shape in shapes])

    def lifted(points: Floats, owners: np.ndarray) -> tuple[Floats, Floats]:
        low, high = (plane[:, :1] + (points * plane[:, None, 1:]).sum(2) for plane in planes[owners].swapaxes(0, 1))
        return np.dstack([points, low]), np.dstack([points, np.maximum(low, high)])

    parts, of_cap = shapely.get_parts(shapely.constrained_delaunay_triangles(outlines), return_index=True)
    flat = shapely.get_coordinates(parts).reshape(-1, 4, 2)[:, :3]
    clockwise = cross(flat[:, 1] - flat[:, 0], flat[:, 2] - flat[:, 0]) < 0
    under, over = lifted(np.where(clockwise[:, None, None], flat[:, ::-1], flat), of_cap)

    rings, of_ring = shapely.get_rings(outlines, return_index=True)
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    starts = np.flatnonzero(ring[:-1] == ring[1:])
    of_side = of_ring[ring[starts]]
    low, high = lifted(np.stack([corners[starts], corners[starts + 1]], 1), of_side)
    low, high, kept = _exposed(low, high, [shapes[index].material for index in of_side])
    of_side = of_side[kept]
    sides = np.hstack([low, high[:, 1:]]), np.hstack([low[:, :1], high[:, ::-1]])

    triangles = np.vstack([under[:, ::-1], *sides, over[thick[of_cap]]])
    owners = np.r_[of_cap, of_side, of_side, of_cap[thick[of_cap]] + len(shapes)]
    users: dict[MeshMaterial, list[int]] = defaultdict(list)
    for index, shape in enumerate(shapes):
        users[shape.material].append(index)
        users[shape.lid or shape.material].append(index + len(shapes))
    real = np.linalg.norm(normals_of(triangles), axis=1) > 1e-8
    faces = {material: triangles[real & np.isin(owners, indices)] for material, indices in users.items()}
    return {material: found for material, found in faces.items() if len(found)}


def _exposed(low: Floats, high: Floats, materials: Sequence[MeshMaterial]) -> tuple[Floats, Floats, list[int]]:
    """What is left of sides, by their lower and upper edges (n, 2, 3), where they do not lie against each other.

    Those hidden faces would show as hairlines. It also gives the side that each remnant is of.
    """
    edges = [tuple(map(tuple, edge)) for edge in low[..., :2].round(4).tolist()]
    sides = defaultdict(list)
    for side, key in enumerate(zip(materials, edges, strict=True)):
        sides[key].append(side)
    remnants = []
    for side, (material, edge) in enumerate(zip(materials, edges, strict=True)):
        spans = [(low[side], high[side])]
        for other in sides.get((material, edge[::-1]), ()):
            under, over = low[other, ::-1], high[other, ::-1]
            parts = (part for a, b in spans for part in ((a, np.minimum(b, under)), (np.maximum(a, over), b)))
            spans = [(a, np.maximum(a, b)) for a, b in parts if (b - a)[:, 2].max() > 1e-4]
        remnants += [(*span, side) for span in spans]
    lows, highs, kept = zip(*remnants, strict=True)
    return np.array(lows), np.array(highs), list(kept)
