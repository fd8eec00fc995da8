"""Lay storeys over each other, in one scale, by their outlines, windows and stairs.

Each storey's main walls are along the axes already, so there are four turns to try. For each, every shift is scored at
once, as a cross-correlation of pictures of the two storeys.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import cv2
import numpy as np
import shapely

from panoplan.geometry.arrays import Floats
from panoplan.geometry.similarity import Similarity
from panoplan.plan.fabric import wall_axes
from panoplan.plan.notice import Notice
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room

SLAB = 0.3  # metres from a ceiling to the floor above
ONE_TRIPOD = 1.08  # the factor within which storeys' cameras are taken to have stood at one height
CELL, MAX_CELLS = 0.125, 200  # metres, and across a storey
SAME_WALL, SAME_STAIR = 0.15, (0.4, 1.2)  # metres, as standard deviations: a stair may be seen whole or in part
OUTSIDE = 0.7  # metres behind a wall, where there is a room unless the wall is an outer one
# A score counts metres of outer wall that stand on outer wall. A wall's weight is its say in that.
INNER_WEIGHT, WINDOW_WEIGHT = 0.45, 1.3
OVERLAP_GAIN = 0.35  # a square metre
STAIR_GAIN = 9.0  # for each of those two
COVERED_WINDOW = 2.0, 0.5  # a metre of window that looks out under the storey above, and over the one below
ELSEWHERE, CLEAR_LEAD = 1.5, 5.5  # metres to another way of laying it, and the score by which that must lose

_FACINGS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])


def stacked(plan: Plan, one_frame: bool = False) -> Plan:
    """The lowest storey keeps its frame. With `one_frame`, as poses give, only missing elevations are filled in."""
    if len(plan.storeys) == 1:
        return plan
    if not one_frame:
        plan = _in_one_scale(plan)
        for storey in range(1, len(plan.storeys)):
            motion, lead = lay_over(_indoors(plan, storey - 1), _indoors(plan, storey))
            plan = _moved(plan, storey, motion)
            if lead < CLEAR_LEAD:
                lower, upper = (plan.storeys[n].name or f"storey {n}" for n in (storey - 1, storey))
                text = (
                    f"{upper} could lie over {lower} in more than one way: check it. No area or length depends on it."
                )
                plan = replace(plan, warnings=(*plan.warnings, Notice(text, "stacking")))
    if any(storey.elevation for storey in plan.storeys):
        return plan
    rises = [_ceiling_height(_indoors(plan, storey)) + SLAB for storey in range(len(plan.storeys) - 1)]
    elevations = np.cumsum([0.0, *rises]).tolist()
    return replace(plan, storeys=tuple(replace(s, elevation=e) for s, e in zip(plan.storeys, elevations, strict=True)))


def _indoors(plan: Plan, storey: int) -> list[Room]:
    placed = [room for room in plan.rooms if room.storey == storey and room.placement != "loose"]
    return [room for room in placed if room.kind != "outdoors"] or placed


def _ceiling_height(rooms: Sequence[Room]) -> float:
    heights, areas = [room.ceiling_height for room in rooms], [room.area for room in rooms]
    return float(np.quantile(heights, 0.5, weights=areas, method="inverted_cdf"))


def _in_one_scale(plan: Plan) -> Plan:
    """Each storey's scale is an estimate of its cameras' height. Where those nearly agree, they were one."""
    heights = [[c.position[2] for room in _indoors(plan, n) for c in room.cameras] for n in range(len(plan.storeys))]
    usual, counts = np.log([np.median(each or [1]) for each in heights]), np.array(list(map(len, heights)))
    near = (np.abs(usual[:, None] - usual) < np.log(ONE_TRIPOD)) * counts
    shared = near[near.sum(1).argmax()]
    for storey in np.flatnonzero(shared).tolist():
        plan = _moved(plan, storey, Similarity(scale=float(np.exp(np.average(usual, weights=shared) - usual[storey]))))
    return plan


def _moved(plan: Plan, storey: int, by: Similarity) -> Plan:
    ids = {room.id for room in plan.rooms if room.storey == storey}
    return replace(
        plan,
        rooms=tuple(room.moved(by) if room.id in ids else room for room in plan.rooms),
        storeys=tuple(each.moved(by) if index == storey else each for index, each in enumerate(plan.storeys)),
        groups=tuple(group.moved(by) if ids.intersection(group.rooms) else group for group in plan.groups),
    )


@dataclass(frozen=True, eq=False)
class _Points:
    """Spread evenly over part of a storey."""

    at: Floats  # (n, 2)
    weights: Floats
    normals: Floats  # out of the room, for those on walls

    def turned(self, turn: float) -> Self:
        return type(self)(Similarity(turn)(self.at), self.weights, Similarity(turn)(self.normals))

    def facing(self, way: Floats) -> Self:
        return replace(self, weights=self.weights * (self.normals @ way > 0.95))


class _Storey(NamedTuple):
    floor: _Points
    walls: _Points
    windows: _Points  # a little outside them
    stairs: _Points


def lay_over(lower: Sequence[Room], upper: Sequence[Room]) -> tuple[Similarity, float]:
    """From the upper storey's frame to the lower's, and the score by which that beats any other way."""
    reach = max(np.ptp(np.vstack([room.floor for room in rooms]), axis=0).max() for rooms in (lower, upper))
    cell = max(CELL, reach / MAX_CELLS)
    below, above = _storey_of(lower, cell, "up"), _storey_of(upper, cell, "down")
    size = cv2.getOptimalDFTSize(int(2 * (reach + 3 * max(SAME_STAIR)) / cell) + 8)
    turned = [_Storey(*(points.turned(quarter * np.pi / 2) for points in above)) for quarter in range(4)]
    gains = _gains(_spectra(below, cell, size), cell)
    scores = np.fft.irfft2([(gains * _spectra(each, cell, size).conj()).sum(0) for each in turned], (size, size))
    quarter, *best = np.unravel_index(scores.argmax(), scores.shape)
    centred = np.rint((below.floor.at.mean(0) - turned[quarter].floor.at.mean(0)) / cell)
    shift = cell * ((best - centred + size // 2) % size - size // 2 + centred)
    away = np.hypot(*((np.indices((size, size)).T - best + size // 2) % size - size // 2).T) * cell > ELSEWHERE
    rival = max(scores[quarter][away].max(), np.delete(scores, quarter, 0).max())
    x, y = (shift + _fine_shift(below.walls, turned[quarter].walls, shift, cell)).tolist()
    return Similarity(float(quarter * np.pi / 2), (x, y)), float(scores.max() - rival)


def _spectra(storey: _Storey, cell: float, size: int) -> np.ndarray:
    """Of its floor, windows and stairs, and of the walls that face each way, drawn round a torus of so many cells."""
    pictures = []
    for points in (storey.floor, storey.windows, storey.stairs, *map(storey.walls.facing, _FACINGS)):
        x, y = np.rint(points.at / cell).astype(int).T % size
        pictures.append(np.bincount(x * size + y, points.weights, size**2).reshape(size, size))
    return np.fft.rfft2(np.array(pictures, np.float32))


def _gains(below: np.ndarray, cell: float) -> np.ndarray:
    """From the lower storey's spectra, those of what each part of the upper one scores in each place."""
    size, (floor, windows, stairs), sigma = below.shape[1], below[:3], max(SAME_WALL, cell)
    squares = np.fft.fftfreq(size, cell)[:, None] ** 2 + np.fft.rfftfreq(size, cell) ** 2

    def normal(sigma: float) -> Floats:
        return np.exp(-2 * np.pi**2 * sigma**2 * squares) / cell**2

    return np.array(
        [
            (OVERLAP_GAIN * floor - COVERED_WINDOW[0] * windows) * normal(sigma),
            -COVERED_WINDOW[1] * floor * normal(sigma),
            STAIR_GAIN * stairs * sum(2 * np.pi * each**2 * normal(each) for each in SAME_STAIR),
            *(np.sqrt(2 * np.pi) * sigma * normal(sigma) * below[3:]),
        ],
        np.complex64,
    )


def _fine_shift(below: _Points, above: _Points, shift: Floats, cell: float) -> Floats:
    """By which the walls that nearly stand on each other do so best."""
    fine = np.zeros(2)
    for axis in range(2):
        gaps, weights = [0.0], [1e-6]
        for way in _FACINGS[axis::2]:
            ours, theirs = below.facing(way), above.facing(way)
            apart = ours.at[ours.weights > 0, None] - theirs.at[theirs.weights > 0] - shift
            near = (np.abs(apart) < 2 * max(SAME_WALL, cell)).all(2)
            gaps += apart[near, axis].tolist()
            weights += (
                np.outer(ours.weights[ours.weights > 0], theirs.weights[theirs.weights > 0])[near] ** 2
            ).tolist()
        fine[axis] = np.quantile(gaps, 0.5, weights=weights, method="inverted_cdf")
    return fine


def _storey_of(rooms: Sequence[Room], cell: float, leading: Literal["up", "down"]) -> _Storey:
    rooms_floor = shapely.union_all([shapely.Polygon(room.floor).buffer(0.25, join_style="mitre") for room in rooms])
    footprint = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(rooms_floor))))
    low, high = np.rint(np.reshape(footprint.bounds, (2, 2)) / cell)
    grid = cell * np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T
    floor = grid[shapely.contains_xy(footprint.buffer(-0.1, join_style="mitre"), *grid.T)]

    samples = []  # x, y, the normal, the length, whether it is in a window, and whether its wall has one
    for room in rooms:
        for wall, (along, out) in enumerate(zip(*wall_axes(room.layout), strict=True)):
            length = room.layout.wall_lengths[wall]
            places = (np.arange(count := int(length / cell) + 1) + 0.5) * length / count
            windows = [each for each in room.layout.openings if each.wall == wall and each.kind == "window"]
            for place in places.tolist():
                glazed = any(each.start < place < each.end for each in windows)
                samples.append([*room.floor[wall] + place * along, *out, length / count, glazed, bool(windows)])
    table = np.array(samples)
    at, normals, (lengths, glazed, lit) = table[:, :2], table[:, 2:4], table[:, 4:].T
    outer = ~shapely.contains_xy(footprint, *(at + OUTSIDE * normals).T)
    weights = lengths * np.where(outer, np.where(lit, WINDOW_WEIGHT, 1), INNER_WEIGHT)

    flights = [
        each.outline
        for room in rooms
        for each in room.fixtures
        if each.kind == "stairs" and each.leads in (leading, None)
    ]
    middles = [np.mean(each, 0) for each in flights] or [room.floor.mean(0) for room in rooms if room.kind == "stairs"]
    stairs = np.reshape(middles, (-1, 2))
    return _Storey(
        _Points(floor, np.full(len(floor), cell**2), 0 * floor),
        _Points(at, weights, normals),
        _Points(at + OUTSIDE * normals, lengths * glazed * outer, normals),
        _Points(stairs, np.ones(len(stairs)) / max(len(stairs), 1) ** 0.5, 0 * stairs),
    )
