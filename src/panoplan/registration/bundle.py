"""Refine every camera of a group at once, against the keypoints that they share and the surfaces that those lie on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spsolve

from panoplan.geometry.arrays import Flags, Floats, Ints
from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.sphere import angles_of, column_of, off_square, row_of
from panoplan.geometry.surfaces import Surface
from panoplan.registration.epipolar import cross, rotation_by
from panoplan.registration.landmarks import Landmarks
from panoplan.registration.matching import Matches
from panoplan.registration.view import View

RAY_SIGMA, RAY_SIGMA_A_SPAN = np.radians(0.08), 0.3
# Of a keypoint's distance. The floor is exactly where a camera's height puts it, but walls and ceilings are estimates.
FLOOR_SIGMA, SURFACE_SIGMA = 0.01, 0.04
SURFACE_SHARE = 0.03  # of an independent reading that a keypoint on a wall is: the wall's error is shared by all on it
TILT_SIGMA, LINELESS_TILT_SIGMA = np.radians(0.15), np.radians(5)
SQUARE_SIGMA = np.radians(0.2)
ANCHOR_SIGMA = 0.02  # metres
WIDENING = (12, 8, 6, 4, 3, 2, 1.5, 1, 1, 1)  # of the rays' uncertainty in each round, until the cameras are close


@dataclass(frozen=True, eq=False)
class Observations:
    """Each is one keypoint in one photo."""

    cameras: Ints
    points: Ints
    rays: Floats  # in the camera's level frame
    sigmas: Floats
    reaches: Floats  # to the surface of the empty room, in camera heights
    solid: Flags  # False in a window, a doorway or the ceiling, where what shows may be beyond that surface


def bundle_adjust(
    views: Sequence[View],
    poses: Mapping[int, Pose],
    matched: Mapping[tuple[int, int], Matches],
    anchored: bool = False,
) -> tuple[dict[int, Pose], dict[int, Landmarks]]:
    """The poses are of level frames, over a floor at z = 0. Their mean place and mean height are kept.

    `anchored` keeps each near its own place as well. A photo's landmarks are about its lens, in camera heights.
    """
    names = list(poses)
    if not matched:
        return dict(poses), {}
    observed = _observations({name: views[name] for name in names}, matched)
    start = np.array([poses[name].position for name in names])
    centres, rotations = start.copy(), np.array([poses[name].photo_to_world for name in names])
    lined = np.array([views[name].from_lines for name in names])
    points = _triangulated(observed, centres, rotations)
    for widening in WIDENING:
        jacobian, residuals = _linearised(observed, centres, rotations, points, widening)
        precision, target = _priors(rotations, lined, widening)
        if anchored:
            precision[:, :3], target[:, :3] = ANCHOR_SIGMA**-2, start - centres
        moves, point_moves = _step(observed, jacobian, residuals, precision, target)
        centres = centres + moves[:, :3]
        rotations = np.array([rotation_by(move[3:]) for move in moves]) @ rotations
        points = points + point_moves

    by_rays = jacobian[:, :3, 6:]
    precision = _summed(by_rays.swapaxes(1, 2) @ by_rays, observed.points, len(points)) + np.eye(3)
    marks, landmarks = Landmarks(points, np.linalg.inv(precision)), {}
    for camera, name in enumerate(names):
        to_level = rotations[camera].T / centres[camera, 2]
        landmarks[name] = marks[observed.points[observed.cameras == camera]].mapped(
            to_level, -to_level @ centres[camera]
        )
    if not anchored:
        centres *= np.exp(np.log(start[:, 2] / np.maximum(centres[:, 2], 0.01)).mean())
        centres[:, :2] += (start - centres)[:, :2].mean(0)
    return {name: Pose(*pose) for name, *pose in zip(names, centres, rotations, strict=True)}, landmarks


def _observations(views: Mapping[int, View], matched: Mapping[tuple[int, int], Matches]) -> Observations:
    """Matches that share a keypoint make one point."""
    counts = [len(view.features) for view in views.values()]
    starts = dict(zip(views, np.cumsum([0, *counts]).tolist(), strict=False))
    ends = np.hstack([[each.first + starts[i], each.second + starts[j]] for (i, j), each in matched.items()])
    used, ends = np.unique(ends, return_inverse=True)
    graph = sparse.coo_array((np.ones(ends.size // 2), tuple(ends.reshape(2, -1))), (len(used), len(used)))
    rays = np.vstack([view.features.rays for view in views.values()])[used].astype(float)
    spans = np.concatenate([view.features.spans for view in views.values()])[used]
    reaches = np.concatenate([view.reach(view.features.rays) for view in views.values()])[used]
    solid = np.concatenate(list(map(on_solids, views.values())))[used]
    cameras, points = np.repeat(np.arange(len(views)), counts)[used], connected_components(graph, directed=False)[1]
    return Observations(cameras, points, rays, np.hypot(RAY_SIGMA, RAY_SIGMA_A_SPAN * spans), reaches, solid)


def on_solids(view: View) -> Flags:
    """For each keypoint, whether the floor or a wall is behind it. A ceiling may have trays and slopes."""
    surfaces, (longitudes, latitudes) = view.estimate.surfaces, angles_of(view.features.rays)
    rows = np.rint(row_of(latitudes, surfaces.shape[0])).astype(int).clip(0, surfaces.shape[0] - 1)
    columns = np.rint(column_of(longitudes, surfaces.shape[1])).astype(int) % surfaces.shape[1]
    return surfaces[rows, columns][:, [Surface.FLOOR, Surface.WALL]].sum(1) > 0.5


def _summed(values: Floats, into: Ints, count: int) -> Floats:
    adder = sparse.csr_array((np.ones(len(into)), (into, np.arange(len(into)))), (count, len(into)))
    return (adder @ values.reshape(len(into), -1)).reshape(count, *values.shape[1:])


def _triangulated(observed: Observations, centres: Floats, rotations: Floats) -> Floats:
    """Where the rays cross, or on the room's surface if they are too nearly parallel to say."""
    rays, origins = np.einsum("nij,nj->ni", rotations[observed.cameras], observed.rays), centres[observed.cameras]
    on_surface = origins + rays * (observed.reaches * origins[:, 2])[:, None]
    pulls = np.eye(3) - (1 - np.radians(1) ** 2) * rays[:, :, None] * rays[:, None, :]
    total, towards = (
        _summed(each, observed.points, observed.points.max() + 1) for each in (pulls, pulls @ on_surface[..., None])
    )
    return np.linalg.solve(total, towards)[..., 0]


def _linearised(
    observed: Observations, centres: Floats, rotations: Floats, points: Floats, widening: float
) -> tuple[Floats, Floats]:
    """The weighted Jacobian (n, 4, 9) by a camera's move, its turn and the point's move, and residuals (n, 4).

    Three residuals are of the ray's direction. The fourth is of the point's distance from the room's surface.
    """
    rays, origins = np.einsum("nij,nj->ni", rotations[observed.cameras], observed.rays), centres[observed.cameras]
    distances = np.linalg.norm(points[observed.points] - origins, axis=1, keepdims=True) + 1e-9
    towards, heights = (points[observed.points] - origins) / distances, np.maximum(origins[:, 2], 0.01)
    residuals = np.column_stack([towards - rays, np.log(distances[:, 0] / heights / observed.reaches)])
    jacobian = np.zeros((len(rays), 4, 9))
    jacobian[:, :3, 6:] = (np.eye(3) - towards[:, :, None] * towards[:, None, :]) / distances[..., None]
    jacobian[:, 3, 6:] = towards / distances
    jacobian[..., :3] = -jacobian[..., 6:]
    jacobian[:, 3, 2] -= 1 / heights
    jacobian[:, :3, 3:6] = cross(np.eye(3), rays[:, None])

    sigmas = observed.sigmas * widening
    by_ray = 1 / sigmas / (1 + (residuals[:, :3] ** 2).sum(1) / (3 * sigmas) ** 2)
    on_floor = observed.reaches * observed.rays[:, 2] < -0.999
    sigmas = np.where(on_floor, FLOOR_SIGMA * widening**0.7, SURFACE_SIGMA)
    reach = np.where(residuals[:, 3] < 0, 1, 2) * sigmas  # much stands in front of a surface, and little behind it
    by_surface = np.where(on_floor, 1, SURFACE_SHARE**0.5) / sigmas / (1 + (residuals[:, 3] / reach) ** 2)
    weights = np.column_stack([by_ray, by_ray, by_ray, by_surface * observed.solid])
    return jacobian * weights[..., None], residuals * weights


def _priors(rotations: Floats, lined: np.ndarray, widening: float) -> tuple[Floats, Floats]:
    """The precision (cameras, 6) and the target step of each move and turn: to stay, be level and be square."""
    headings = np.array([heading_of(rotation) for rotation in rotations])
    apart = off_square(headings[:, None] - headings)
    askew = apart[:, (np.abs(apart) < 5 * SQUARE_SIGMA).sum(0).argmax()]
    askew -= np.median(askew[np.abs(askew) < 5 * SQUARE_SIGMA])
    square = lined / (SQUARE_SIGMA * widening) ** 2 / (1 + (askew / (2 * SQUARE_SIGMA)) ** 2) ** 2
    level = np.where(lined, TILT_SIGMA**-2, LINELESS_TILT_SIGMA**-2)
    precision = np.column_stack([np.ones((len(lined), 3)), level, level, square + 1])
    return precision, np.column_stack(
        [np.zeros((len(lined), 3)), rotations[:, 1, 2], -rotations[:, 0, 2], -askew * square / (square + 1)]
    )


def _step(
    observed: Observations, jacobian: Floats, residuals: Floats, precision: Floats, target: Floats
) -> tuple[Floats, Floats]:
    """A step of Gauss and Newton's, with the points eliminated first."""
    cameras, points = len(precision), int(observed.points.max()) + 1
    normal, descent = jacobian.swapaxes(1, 2) @ jacobian, -np.einsum("nij,ni->nj", jacobian, residuals)
    of_cameras = _summed(normal[:, :6, :6], observed.cameras, cameras) + precision[..., None] * np.eye(6)
    of_points = _diagonal(np.linalg.inv(_summed(normal[:, 6:, 6:], observed.points, points) + np.eye(3)))
    starts = np.searchsorted(observed.cameras, np.arange(cameras + 1))
    between = sparse.bsr_array((normal[:, :6, 6:].copy(), observed.points, starts), (6 * cameras, 3 * points))
    for_cameras = (_summed(descent[:, :6], observed.cameras, cameras) + precision * target).ravel()
    for_points = _summed(descent[:, 6:], observed.points, points).ravel()
    carried = between @ of_points
    moves = spsolve((_diagonal(of_cameras) - carried @ between.T).tocsc(), for_cameras - carried @ for_points)
    return moves.reshape(-1, 6), (of_points @ (for_points - between.T @ moves)).reshape(-1, 3)


def _diagonal(blocks: Floats) -> "sparse.bsr_array":
    return sparse.bsr_array((blocks, np.arange(len(blocks)), np.arange(len(blocks) + 1)))
