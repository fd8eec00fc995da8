"""One polygon from the walls that several views fitted.

The walls' lines cut the plan into cells. The room is the set of cells that best holds the floor that was seen, with
an edge that keeps to walls that were seen: a minimum cut.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow
from shapely.geometry.base import BaseGeometry

from panoplan.fusion.faces import Faces
from panoplan.fusion.polygons import box_around, corners_of, grown, shifted
from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.layout import Layout, wall_ends
from panoplan.geometry.sphere import off_square, wrap
from panoplan.multiview.grouping import floor_in_view
from panoplan.plan.fabric import NOMINAL_THICKNESS, polygons_in, wall_axes
from panoplan.registration.view import View

SQUARE, SAME_SLANT = np.radians(4), np.radians(10)
PLAIN_SLANT = 3.0  # sigmas by which a wall's ends must be off square, if only one view has it so
SHALLOW, LONG = np.radians(20), 2.5  # nor is a short wall built at a shallow slant. The length is in metres
SAME_LINE = 0.16  # metres between two readings of one wall
UNSEEN_WEIGHT = 0.05  # of a wall that was completed behind a corner, in where its line lies
SLANT_REACH = 1.0  # metres past its ends that a slanted wall's line is drawn
GRID, MAX_POINTS = 0.05, 40_000
BEHIND = 0.25  # metres behind a wall that a view vouches is no floor
UNSEEN_FLOOR = 0.25  # what floor that no view saw counts, for the room if views completed it and otherwise against
EDGE_PENALTY, SEEN_DISCOUNT = 0.22, 0.85  # square metres for each metre of edge, and the share waived along a seen wall


@dataclass(frozen=True, eq=False)
class _Walls:
    ends: Floats  # (n, 2, 2), with the room on the left
    angles: Floats  # of the normals, which point out of the room
    seen: Flags
    sigmas: Floats  # of their places

    @property
    def lengths(self) -> Floats:
        return np.linalg.norm(self.ends[:, 1] - self.ends[:, 0], axis=1)


def main_axis(views: Sequence[View], like: float | None = None) -> float:
    """The angle, within an eighth of a turn of zero, that the most length of wall runs along or across.

    The photos' straight edges give it more exactly than fitted walls do. One that is nearly `like` is that.
    """
    edges = np.vstack([np.roll(view.floor, -1, 0) - view.floor for view in views])
    angles, lengths = np.arctan2(edges[:, 1], edges[:, 0]), np.hypot(*edges.T)
    trials = np.radians(np.arange(-45, 45, 0.5))
    best = trials[(np.maximum(1 - (off_square(angles - trials[:, None]) / SQUARE) ** 2, 0) @ lengths).argmax()]
    by_walls = off_square(angles - best)
    by_edges = off_square(np.array([view.heading for view in views if view.from_lines]) - best)
    by_edges = by_edges[np.abs(by_edges) < SQUARE]
    best += (
        np.median(by_edges) if len(by_edges) else np.average(by_walls, weights=lengths * (np.abs(by_walls) < SQUARE))
    )
    near = SQUARE / 2 if len(by_edges) else 2 * SQUARE
    return like if like is not None and abs(off_square(best - like)) < near else float(best)


def fuse_outline(views: Sequence[View], axis: float, within: BaseGeometry, slants: Sequence[View]) -> Floats:
    """Counter-clockwise corners. What is not `within` is taken for no floor, whatever the views say.

    A wall is square to the axis unless most of the fits of `slants` have it at a slant too, and plainly.
    """
    views = _with_partitions(views)
    walls = _squared(_walls_of(views), axis, slants)
    bounds = box_around(walls.ends.reshape(-1, 2), axis, 0.5)
    lines = [*_lines(walls, axis, bounds.length), bounds.exterior]
    noded = shapely.union_all(shapely.intersection(lines, bounds.buffer(0.1, join_style="mitre")))
    cells = shapely.get_parts(shapely.polygonize(shapely.get_parts(noded)))
    gains = _gains(cells, views, within)
    inside = _cheapest_cut(gains, *_edge_penalties(cells, walls))
    parts = polygons_in(shapely.union_all(cells[inside if inside.any() else [gains.argmax()]]))
    return corners_of(max(parts, key=lambda part: part.area))


def _with_partitions(views: Sequence[View]) -> list[View]:
    """Where views see the two faces of a wall inside the room, those are drawn back until the wall fits between."""
    faces, seen = Faces([view.floor for view in views]), np.concatenate([view.fit.seen for view in views])
    pairs, shifts = faces.backing, np.zeros(len(seen))
    pairs = pairs[seen[pairs.one] & seen[pairs.other] & (pairs.gap > -SAME_LINE)]
    for face in pairs.one, pairs.other:
        np.minimum.at(shifts, face, (pairs.gap - NOMINAL_THICKNESS) / 2)

    def drawn_back(view: View, by: Floats) -> View:
        layout = replace(view.fit.layout, floor=shifted(view.fit.layout.floor, by / view.height))
        clear = by.any() and shapely.contains_xy(shapely.Polygon(layout.floor), 0, 0)
        return replace(view, fitted=replace(view.fit, layout=layout)) if clear else view

    return list(map(drawn_back, views, faces.by_room(shifts)))


def _walls_of(views: Sequence[View]) -> _Walls:
    floors = [view.floor for view in views]
    out = np.vstack([wall_axes(Layout(floor, 1, 2))[1] for floor in floors])
    ends = np.vstack([wall_ends(floor) for floor in floors])
    seen, sigmas = np.hstack([(view.fit.seen, view.fit.wall_sigma * view.height) for view in views])
    return _Walls(ends, np.arctan2(out[:, 1], out[:, 0]), seen > 0, sigmas)


def _squared(walls: _Walls, axis: float, slants: Sequence[View]) -> _Walls:
    askew, middles = off_square(walls.angles - axis), walls.ends.mean(1)
    slanted = np.zeros(len(askew), bool)
    if slants:
        others = _walls_of(slants)
        near = shapely.dwithin(shapely.points(middles)[:, None], shapely.linestrings(others.ends), 3 * SAME_LINE)
        turns = np.abs(wrap(others.angles - walls.angles[:, None]))
        square = np.abs(off_square(others.angles - axis)) < SQUARE
        votes = np.where(square, -1 * (turns < np.radians(30)), turns < SAME_SLANT) * near * others.seen
        plain = np.abs(np.sin(askew)) * walls.lengths / 2 > PLAIN_SLANT * walls.sigmas
        plain &= (np.abs(askew) > SHALLOW) | (walls.lengths > LONG)
        slanted = (np.abs(askew) > SQUARE) & (votes.sum(1) > ~plain)
    angles = walls.angles - askew * ~slanted
    half = np.column_stack([-np.sin(angles), np.cos(angles)]) * walls.lengths[:, None] / 2
    return _Walls(np.stack([middles - half, middles + half], 1), angles, walls.seen, walls.sigmas)


def _lines(walls: _Walls, axis: float, reach: float) -> list[shapely.LineString]:
    """One for each wall, however many views saw it."""
    angles, middles, square = walls.angles, walls.ends.mean(1), np.abs(off_square(walls.angles - axis)) < 1e-9
    weights = walls.lengths * np.where(walls.seen, 1, UNSEEN_WEIGHT)
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    apart = np.abs(((middles - middles[:, None]) * normals[:, None]).sum(2))
    alike = (apart < SAME_LINE) & (np.abs(wrap(angles - angles[:, None])) < SAME_SLANT) & (square == square[:, None])
    lines, left = [], np.ones(len(weights), bool)
    while left.any():
        first = int((((alike * (1 - apart / SAME_LINE / 2)) @ (weights * left)) * left).argmax())
        members = alike[first] & left
        middle, (x, y) = (np.average(each[members], 0, weights[members]) for each in (middles, normals))
        along = np.array([-y, x]) / np.hypot(x, y)
        span, past = (walls.ends[members] - middle) @ along, reach if square[first] else SLANT_REACH
        lines.append(shapely.LineString(middle + np.outer([span.min() - past, span.max() + past], along)))
        left &= ~members
    return lines


def _gains(cells: np.ndarray, views: Sequence[View], within: BaseGeometry) -> Floats:
    """For each cell, its area times how surely it is floor, from -1 to 1."""
    left, bottom, right, top = shapely.total_bounds(cells)
    step = max(GRID, np.sqrt((right - left) * (top - bottom) / MAX_POINTS))
    grid = np.stack(np.meshgrid(np.arange(left, right, step), np.arange(bottom, top, step)), -1).reshape(-1, 2)
    x, y = np.vstack([shapely.get_coordinates(shapely.point_on_surface(cells)), grid + step / 2]).T
    floor, wall, completed = np.zeros((3, len(x)))
    for view in views:
        in_view, whole = floor_in_view(view.floor, view.place), shapely.Polygon(view.floor)
        shapely.prepare([in_view, whole, behind := grown(in_view, BEHIND) - whole])
        floor += shapely.contains_xy(in_view, x, y)
        wall += shapely.contains_xy(behind, x, y)
        completed += shapely.contains_xy(whole, x, y)
    unseen = UNSEEN_FLOOR * np.where(completed > 0, 1, -2)
    precision = np.where(floor + wall > 0, (floor - 0.9 * wall) / np.maximum(floor + wall, 1), unseen)
    shapely.prepare([within, *cells])
    precision[~shapely.contains_xy(within, x, y)] = -1
    means = []
    for cell, (x0, y0, x1, y1) in zip(cells, shapely.bounds(cells), strict=True):
        near = np.flatnonzero((x >= x0) & (x <= x1) & (y >= y0) & (y <= y1))
        means.append(precision[near[shapely.intersects_xy(cell, x[near], y[near])]].mean())
    return np.array(means) * shapely.area(cells)


def _edge_penalties(cells: np.ndarray, walls: _Walls) -> tuple[np.ndarray, np.ndarray, Floats]:
    """For each two cells that share an edge: the one inside, the one outside, and the penalty for a wall there."""
    edges: dict[tuple[float, ...], int] = {}
    for index, cell in enumerate(shapely.orient_polygons(cells)):
        corners = shapely.get_coordinates(cell.exterior)
        edges |= dict.fromkeys(map(tuple, np.hstack([corners[:-1], corners[1:]]).tolist()), index)
    shared = [edge for edge in edges if edge[2:] + edge[:2] in edges]
    inner, outer = np.array([(edges[edge], edges[edge[2:] + edge[:2]]) for edge in shared]).T
    ends = np.reshape(shared, (-1, 2, 2))
    along = ends[:, 1] - ends[:, 0]
    facing = np.abs(wrap(np.arctan2(-along[:, :1], along[:, 1:]) - walls.angles[walls.seen])) < SAME_SLANT
    spots = shapely.points(ends[:, :1] + np.array([[1 / 6], [1 / 2], [5 / 6]]) * along[:, None])
    edge, wall = np.nonzero(facing)
    gaps, support = (
        shapely.distance(spots[edge], shapely.linestrings(walls.ends[walls.seen][wall, None])),
        np.zeros(spots.shape),
    )
    np.maximum.at(support, edge, np.maximum(1 - (gaps / SAME_LINE) ** 2, 0))
    return inner, outer, EDGE_PENALTY * np.hypot(*along.T) * (1 - SEEN_DISCOUNT * support.mean(1))


def _cheapest_cut(gains: Floats, inner: np.ndarray, outer: np.ndarray, penalties: Floats) -> Flags:
    count, cells = len(gains), np.arange(len(gains))
    source, sink = np.full(count, count), np.full(count, count + 1)
    costs = np.r_[penalties, np.maximum(gains, 0), np.maximum(-gains, 0)]
    capacities = np.rint(costs * min(1e5, 2**30 / (costs.sum() + 1))).astype(np.int32)
    ends = np.r_[inner, source, cells].astype(np.int32), np.r_[outer, cells, sink].astype(np.int32)
    graph = sparse.csr_array((capacities, ends), (count + 2, count + 2))
    spare = (graph - maximum_flow(graph, count, count + 1).flow) > 0
    return np.isin(cells, breadth_first_order(spare, count, return_predecessors=False))
