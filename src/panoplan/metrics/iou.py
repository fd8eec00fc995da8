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
    return prism_overlap(shared, (a.area, b.area), (a.ceiling_height, b.ceiling_height))


def prism_overlap(shared_area: float, areas: tuple[float, float], heights: tuple[float, float]) -> Overlap:
    shared_volume = shared_area * min(heights)
    volumes = areas[0] * heights[0] + areas[1] * heights[1]
    iou_2d, iou_3d = shared_area / (sum(areas) - shared_area), shared_volume / (volumes - shared_volume)
    return Overlap(min(iou_2d, 1.0), min(iou_3d, 1.0))
