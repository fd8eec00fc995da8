"""3D IoU as the cuboid benchmarks have it: each ceiling corner keeps its own height.

Four marked corners seldom lie in one plane. The ceiling is the lowest of the planes through each three of them.
"""

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import cross
from panoplan.metrics.solid import CAMERA_HEIGHT, Solid


def cuboid_iou(a: Solid, b: Solid) -> float | None:
    """None unless both are convex rooms of four corners around the camera."""
    if not (_is_cuboid(a) and _is_cuboid(b)):
        return None
    shared_floor = a.layout.floor
    for corner, edge in zip(b.layout.floor, b.layout.edges, strict=True):
        shared_floor = _clipped(shared_floor, cross(edge, shared_floor - corner))
    a_planes, b_planes = _ceiling_planes(a), _ceiling_planes(b)
    shared = _volume(shared_floor, np.concatenate([a_planes, b_planes]))
    return min(shared / (_volume(a.layout.floor, a_planes) + _volume(b.layout.floor, b_planes) - shared), 1.0)


def _is_cuboid(room: Solid) -> bool:
    edges = room.layout.edges
    return len(edges) == 4 and room.floor_view is not None and bool((cross(edges, np.roll(edges, -1, 0)) > 1e-9).all())


def _ceiling_planes(room: Solid) -> Floats:
    """Rows (p, q, r) of planes whose height above the floor is p x + q y + r."""
    floor, triples = room.layout.floor, (np.arange(4)[:, None] + np.arange(3)) % 4
    heights = CAMERA_HEIGHT + np.hypot(*floor.T) / np.hypot(*room.ceiling.T)
    return np.linalg.solve(np.column_stack([floor, np.ones(4)])[triples], heights[triples, None])[..., 0]


def _volume(floor: Floats, planes: Floats) -> float:
    """Over a convex floor and under all the planes: the sum, for each plane, over the part where it is the lowest."""
    planes, volume = np.unique(planes.round(9), axis=0), 0.0
    for plane in planes:
        part = floor
        for above in planes - plane:
            part = _clipped(part, part @ above[:2] + above[2])
        following = np.roll(part, -1, 0)
        volume += float(cross(part, following) @ ((part + following) @ plane[:2] / 3 + plane[2])) / 2
    return volume


def _clipped(polygon: Floats, values: Floats) -> Floats:
    """The part of a convex polygon where a linear function, given by its values at the corners, is not negative."""
    kept = []
    for i in range(len(polygon)):
        if values[i - 1] * values[i] < 0:
            kept.append(polygon[i] + (polygon[i - 1] - polygon[i]) * values[i] / (values[i] - values[i - 1]))
        if values[i] >= 0:
            kept.append(polygon[i])
    return np.reshape(kept, (-1, 2))
