"""Floor polygons."""

from random import Random
from typing import Literal, TypeAlias

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.arrays import Floats

RoomShape: TypeAlias = Literal["box", "L", "T", "U", "notched", "slanted"]
SHARES: dict[RoomShape, float] = {"box": 0.46, "L": 0.17, "T": 0.06, "U": 0.04, "notched": 0.17, "slanted": 0.10}


def draw_floor(rng: Random, shape: RoomShape) -> Floats:
    """Counter-clockwise corners in metres, with the main walls along the axes."""
    while True:
        width, depth = _size(rng, least=1.2 if shape == "box" else 2.8)
        floor = _outline(rng, shape, width, depth).simplify(1e-6)
        if not isinstance(floor, shapely.Polygon) or floor.interiors or floor.minimum_clearance < 0.2:
            continue
        corners = shapely.get_coordinates(shapely.orient_polygons(floor))[:-1]
        return corners[::-1] * (-1, 1) if rng.random() < 0.5 else corners


def _size(rng: Random, least: float) -> tuple[float, float]:
    kind = rng.random()
    if kind < 0.06:
        sides = rng.uniform(1.0, 1.9), rng.uniform(3, 10)  # a corridor
    elif kind < 0.14:
        sides = rng.uniform(1.5, 2.6), rng.uniform(1.8, 3.4)
    elif kind < 0.76:
        sides = rng.uniform(2.7, 4.8), rng.uniform(3.2, 6.5)
    else:
        sides = rng.uniform(4, 9), rng.uniform(5, 12)
    width, depth = rng.sample([max(side, least) for side in sides], 2)
    return width, depth


def _outline(rng: Random, shape: RoomShape, width: float, depth: float) -> BaseGeometry:
    def part(x0: float, y0: float, x1: float, y1: float) -> shapely.Polygon:
        return shapely.box(x0 * width, y0 * depth, x1 * width, y1 * depth)

    room: BaseGeometry = part(0, 0, 1, 1)
    u = rng.uniform
    match shape:
        case "L":
            return room - part(u(0.25, 0.8), u(0.4, 0.85), 1, 1)
        case "T":
            shoulder = u(0.4, 0.8)
            return room - part(0, shoulder, u(0.15, 0.35), 1) - part(u(0.65, 0.85), shoulder + u(-0.1, 0.1), 1, 1)
        case "U":
            return room - part(u(0.28, 0.45), u(0.4, 0.8), u(0.55, 0.72), 1)
        case "notched":
            return _notched(rng, room, width, depth)
        case "slanted" if rng.random() < 0.4:
            return shapely.Polygon(
                [(0, 0), (width, 0), (width * u(0.6, 0.88), depth), (0, depth * rng.choice([1, 0.8]))]
            )
        case "slanted":
            for x in rng.choice([[0], [0], [0, 1]]):
                cut = u(0.6, 0.45 * min(width, depth))
                room -= shapely.Polygon([(x * width, 0), (abs(x * width - cut), 0), (x * width, cut * u(0.8, 1.2))])
    return room


def _notched(rng: Random, room: BaseGeometry, width: float, depth: float) -> BaseGeometry:
    """Piers, chimney breasts, alcoves and entrance passages."""
    for _ in range(rng.choice([1, 1, 2, 2, 3, 4])):
        across_x = rng.random() < 0.5
        length, other = (width, depth) if across_x else (depth, width)
        size, inward = rng.uniform(0.4, 1.8), rng.random() < 0.5
        start = rng.choice([0, length - size, rng.uniform(0, length - size)])
        reach = rng.uniform(0.25, 0.8) if inward or size < 0.9 else rng.uniform(0.4, 2.6)
        side = rng.choice([0, other])
        spans = np.array([[start, start + size], [side - reach, side + reach]])
        block = shapely.box(*(spans if across_x else spans[::-1]).T.ravel())
        room = room - block if inward else room | block
    return room
