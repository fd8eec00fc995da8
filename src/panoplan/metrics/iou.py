"""Intersection over union of two rooms that stand on one floor."""

from dataclasses import dataclass

import shapely

from panoplan.geometry.layout import Layout

GRID = 1e-9  # without snapping, GEOS can find no overlap at all between two polygons that are nearly the same


@dataclass(frozen=True)
class Overlap:
    iou_2d: float
    iou_3d: float


def overlap(a: Layout, b: Layout) -> Overlap:
    """Both floors must be simple polygons."""
    shared = shapely.intersection(shapely.Polygon(a.floor), shapely.Polygon(b.floor), grid_size=GRID).area
    shared_volume = shared * min(a.ceiling_height, b.ceiling_height)
    volumes = a.area * a.ceiling_height + b.area * b.ceiling_height
    return Overlap(min(shared / (a.area + b.area - shared), 1.0), min(shared_volume / (volumes - shared_volume), 1.0))
