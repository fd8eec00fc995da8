"""Floor polygons."""

from random import Random
from typing import Literal, TypeAlias

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.arrays import Floats
from panoplan.render.scene import Span

RoomShape: TypeAlias = Literal["box", "L", "T", "U", "notched", "slanted", "partitioned", "winged"]
SHARES: dict[RoomShape, float] = {
    "box": 0.46,
    "L": 0.15,
    "T": 0.05,
    "U": 0.03,
    "notched": 0.16,
    "slanted": 0.07,
    "partitioned": 0.04,
    "winged": 0.04,
}
PARTITION = (0.10, 0.15)  # metres thick
_SIDES: dict[RoomShape, tuple[Span, Span]] = {"partitioned": ((5.5, 9), (3.8, 6)), "winged": ((6.5, 10), (5.5, 8.5))}


def draw_floor(rng: Random, shape: RoomShape, enlarge: float = 1.0) -> Floats:
    """Counter-clockwise corners in metres, with the main walls along the axes."""
    while True:
        width, depth = (enlarge * side for side in _size(rng, shape))
        floor = _outline(rng, shape, width, depth).simplify(1e-6)
        narrowest = PARTITION[0] if shape == "partitioned" else 0.2
        if not isinstance(floor, shapely.Polygon) or floor.interiors or floor.minimum_clearance < narrowest:
            continue
        corners = corners_of(floor)
        return corners[::-1] * (-1, 1) if rng.random() < 0.5 else corners


def corners_of(floor: BaseGeometry) -> Floats:
    return shapely.get_coordinates(shapely.orient_polygons(floor))[:-1]


def _size(rng: Random, shape: RoomShape) -> tuple[float, float]:
    if shape in _SIDES:
        return rng.uniform(*_SIDES[shape][0]), rng.uniform(*_SIDES[shape][1])
    kind = rng.random()
    if kind < 0.06:
        sides = rng.uniform(1.0, 1.9), rng.uniform(3, 10)  # a corridor
    elif kind < 0.13:
        sides = rng.uniform(1.5, 2.6), rng.uniform(1.8, 3.4)
    elif kind < 0.81:
        sides = rng.uniform(2.7, 4.8), rng.uniform(3.2, 6.5)
    elif kind < 0.97:
        sides = rng.uniform(4, 8), rng.uniform(5, 11)
    else:
        sides = rng.uniform(7, 11), rng.uniform(9, 15)  # a hall
    width, depth = rng.sample([max(side, 1.2 if shape == "box" else 2.8) for side in sides], 2)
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
        case "partitioned":
            for middle in rng.choice([[u(0.35, 0.65)], [u(0.28, 0.38), u(0.62, 0.72)]]):
                reach = min(u(0.5, 0.75), 1 - 1.1 / depth)
                start = rng.choice([0, 1 - reach])
                room -= part(middle, start, middle + u(*PARTITION) / width, start + reach)
        case "winged":
            arm, other, near, far = u(0.24, 0.36), u(0.24, 0.36), u(0.28, 0.4), u(0.6, 0.72)
            bent = room - part(arm, near, 1, 1)
            forked = room - part(arm, near, 1 - other, 1)
            stepped = room - part(0, near, 0.5 - arm / 2, 1) - part(0.5 + arm / 2, 0, 1, far)
            return rng.choice([bent, forked, stepped])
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
