"""Given poses on a level plan, and their unit by the walls alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.rotation import upright
from panoplan.geometry.sphere import bearing_of
from panoplan.registration.view import USUAL_HEIGHT, View, upright_at

METRIC_HEIGHTS = 0.5, 3.0  # a camera whose height is outside these was not measured in metres
MAX_BIAS = 1.3  # between the heights that were given and those that the lines suggest, if they share the poses' unit

SPREADS = np.geomspace(0.02, 30, 150)  # that are tried for the cameras, in camera heights
CELL, MAX_POINTS = 0.1, 8000
_SLANT = np.array([[0.8, 0.6], [-0.6, 0.8]])


@dataclass(frozen=True, eq=False)
class World:
    """Of any unit, turned so that z is up."""

    positions: Floats  # (views, 3)
    headings: Floats  # (views,), of their level frames
    world_to_plan: Floats
    leans: Floats  # (views,): the angle between the world's up and where each pose puts its photo's


def level_world(views: Sequence[View], poses: Sequence[Pose]) -> World:
    turns = np.array([pose.photo_to_world @ view.photo_to_level.T for view, pose in zip(views, poses, strict=True)])
    ups = turns[..., 2]
    middle = ups[(ups @ ups.mean(0)).argmax()]
    up = ups[ups @ middle > np.cos(np.radians(10))].mean(0)
    to_plan = upright(up / np.linalg.norm(up))
    positions, headings = (
        np.array([pose.position for pose in poses]) @ to_plan.T,
        list(map(heading_of, to_plan @ turns)),
    )
    return World(positions, np.array(headings), to_plan, np.arccos((ups @ to_plan[2]).clip(-1, 1)))


def place_by_walls(
    views: Sequence[View], world: World, heights: Sequence[float | None], one_unit: bool = False
) -> tuple[list[View], float, bool]:
    """The views over one floor, the metres in the poses' unit, and whether `heights` were in that unit.

    Heights that are not given follow from the lines and the poses. `one_unit` vouches that the others are in the
    poses' unit. Otherwise the lines must bear that out.
    """
    given = np.array([height or np.nan for height in heights])
    known = np.isfinite(given)
    usual = float(np.median(given[known])) if known.any() else USUAL_HEIGHT
    shares = given / usual
    found = None if one_unit and known.any() else camera_height_in_poses(views, world, shares)
    agreed = bool(known.any()) and (found is None or abs(np.log(found / usual)) < np.log(MAX_BIAS))
    height = usual if agreed or found is None else found
    metres = usual if METRIC_HEIGHTS[0] < usual < METRIC_HEIGHTS[1] else USUAL_HEIGHT
    scale = 1.0 if not known.any() and METRIC_HEIGHTS[0] < height < METRIC_HEIGHTS[1] else metres / height
    above = _heights(world.positions[:, 2] / height, shares) * height
    poses = np.column_stack([scale * world.positions[:, :2], scale * above, world.headings])
    placed = [replace(view, pose=upright_at(*pose), placement="given") for view, pose in zip(views, poses, strict=True)]
    return placed, scale, agreed


def _heights(elevations: Floats, shares: Floats) -> Floats:
    """In usual camera heights, on one floor."""
    known = np.isfinite(shares)
    floor = np.median((elevations - shares)[known]) if known.any() else np.median(elevations) - 1
    return np.where(known, shares, (elevations - floor).clip(0.2, 3))


def camera_height_in_poses(views: Sequence[View], world: World, shares: Floats) -> float | None:
    """360-MLC's scale recovery: the usual camera height, in the poses' unit, that makes the walls sharpest.

    None where the cameras stand too close together to tell.
    """
    offsets, elevations = world.positions[:, :2] - np.median(world.positions[:, :2], 0), world.positions[:, 2]
    distances = np.linalg.norm(offsets, axis=1)
    if (spread := np.median(distances) or distances.max()) < 1e-9:
        return None
    sight = sights(views, world, min(256, MAX_POINTS // len(views)))

    def blur(height: float) -> float:
        cloud = offsets[:, None] / height + sight * _heights(elevations / height, shares)[:, None, None]
        return entropy(cloud.reshape(-1, 2), CELL, soft=True)

    best = min(spread / SPREADS, key=blur)
    if not SPREADS[20] < spread / best < SPREADS[-5]:
        return None
    return float(min(best * np.geomspace(0.95, 1.05, 21), key=blur))


def sights(views: Sequence[View], world: World, rays: int) -> Floats:
    """From each camera to the foot of its walls along about so many rays, in its height: (views, rays, 2)."""
    lines = [view.estimate.boundary for view in views]
    some = slice(None, None, max(len(lines[0].floor_latitude) // rays, 1))
    ranges = np.array([line.wall_range(1)[some] for line in lines])
    return ranges[..., None] * bearing_of(lines[0].longitudes[some] - world.headings[:, None])


def entropy(points: Floats, cell: float, soft: bool = False) -> float:
    """Of the histogram of points on the plan. `soft` slants the grid, so that no wall gains by lying along a row."""
    cells = np.floor((points @ _SLANT if soft else points) / cell).clip(-(2**30), 2**30).astype(np.int64)
    shares = np.unique((cells[:, 0] << 32) + cells[:, 1], return_counts=True)[1] / len(points)
    return float(-(shares * np.log2(shares)).sum())
