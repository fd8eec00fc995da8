"""The floors of the rooms of one storey."""

from itertools import pairwise
from random import Random

import numpy as np
import shapely

NARROWEST = 1.9  # metres, of any room but a corridor, between the middles of its walls


def draw_storey(rng: Random, rooms: int, thickness: float) -> tuple[list[shapely.Polygon], bool]:
    """Floors that lie `thickness` apart, and whether the first is a corridor."""
    corridor, carved = rooms >= 4 and rng.random() < 0.65, rooms >= 3 and rng.random() < 0.6
    while True:
        cells = (_along_corridor if corridor else _split)(rng, rooms - carved)
        if carved:
            cells = _carve(rng, cells)
        if len(cells) == rooms:
            floors = shapely.simplify(shapely.buffer(cells, -thickness / 2, join_style="mitre"), 1e-6)
            return list(floors), corridor


def _along_corridor(rng: Random, count: int) -> list[shapely.Polygon]:
    """Rooms on both sides, and sometimes one across the end."""
    u, capped = rng.uniform, count >= 5 and rng.random() < 0.5
    beside = count - 1 - capped
    length, half = (beside + 1) // 2 * u(3.0, 4.2), u(0.62, 0.85)
    cells, reaches = [shapely.box(0, -half, length, half)], []
    for side, rooms in ((1, (beside + 1) // 2), (-1, beside // 2)):
        shares, depth = np.cumsum([0, *(u(0.7, 1.4) for _ in range(rooms))]), u(2.9, 4.8)
        reaches.append(side * (half + depth))
        for start, end in pairwise(length * shares / shares[-1]):
            cells.append(shapely.box(start, side * half, end, reaches[-1] + side * rng.choice([0, 0, u(-0.8, 0.9)])))
    if capped:
        cells.append(shapely.box(length, reaches[1] * rng.choice([1, 0.6]), length + u(3.2, 5), reaches[0]))
    return cells


def _split(rng: Random, count: int) -> list[shapely.Polygon]:
    area, aspect = count * rng.uniform(13, 19), rng.uniform(1, 1.6)
    cells = [shapely.box(0, 0, (area * aspect) ** 0.5, (area / aspect) ** 0.5)]
    while len(cells) < count:
        cells.sort(key=lambda cell: cell.area * rng.uniform(0.7, 1.3))
        (left, bottom, right, top), share = cells.pop().bounds, rng.uniform(0.36, 0.64)
        x, y = left + share * (right - left), bottom + share * (top - bottom)
        if right - left > top - bottom:
            cells += [shapely.box(left, bottom, x, top), shapely.box(x, bottom, right, top)]
        else:
            cells += [shapely.box(left, bottom, right, y), shapely.box(left, y, right, top)]
    return cells if min(cell.minimum_clearance for cell in cells) >= NARROWEST else []


def _carve(rng: Random, cells: list[shapely.Polygon]) -> list[shapely.Polygon]:
    """A small room out of a corner of the largest, which leaves an L."""
    large = [cell for cell in cells if cell.minimum_clearance > NARROWEST + 1.6]
    if not large:
        return []
    host = max(large, key=lambda cell: cell.area)
    (left, bottom, right, top), (x, y) = host.bounds, rng.choice(host.exterior.coords[:4])
    width, depth = (rng.uniform(NARROWEST, min(side - 1.6, 2.8)) for side in (right - left, top - bottom))
    corner = shapely.box(x - width, y - depth, x + width, y + depth)
    return [*(cell for cell in cells if cell is not host), *shapely.get_parts([host - corner, host & corner])]
