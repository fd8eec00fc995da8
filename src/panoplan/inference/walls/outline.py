"""The boundary laid on the floor plan, one point a column."""

import numpy as np
import shapely

from panoplan.geometry.arrays import Floats, Ints
from panoplan.inference.walls.evidence import Evidence

RAW_TOLERANCE = 0.002  # as a share of the typical distance to the walls


def bends(points: Floats, tolerances: Floats) -> list[Ints]:
    """For each tolerance, the columns at which a polygon must bend to stay that close to `points` (columns, 2).

    Each list starts at the farthest point and ends there again one lap later, so it runs past the column count.
    """
    columns = np.hypot(*points.T).argmax() + np.arange(len(points) + 1)
    path = shapely.linestrings(np.column_stack([points[columns % len(points)], columns]))
    simplified = shapely.simplify(path, tolerances, preserve_topology=False)
    return [shapely.get_coordinates(each, include_z=True)[:, 2].astype(int) for each in simplified]


def raw_floor(evidence: Evidence) -> Floats:
    """The blended outline, counter-clockwise, less the points that change nearly nothing."""
    distance = 1 / evidence.blend
    points = evidence.bearings * distance[:, None]
    # Staying closer to the outline than the camera is keeps the camera inside, and the bends in order around it.
    clearance = shapely.distance(shapely.linearrings(points), shapely.Point(0, 0))
    (kept,) = bends(points, np.array([min(RAW_TOLERANCE * np.median(distance), clearance / 2)]))
    return points[kept[:0:-1] % len(points)]
