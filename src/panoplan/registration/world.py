"""Given poses on a level plan, and their unit by the walls alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from panoplan.geometry.arrays import Floats
from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.rotation import upright
from panoplan.geometry.similarity import Similarity
from panoplan.geometry.sphere import bearing_of
from panoplan.registration.view import USUAL_HEIGHT, View, upright_at

METRIC_HEIGHTS = 0.5, 3.0  # a camera whose height is outside these was not measured in metres
MAX_BIAS = 1.3  # between the heights that were given and those that the lines suggest, if they share the poses' unit

SPREADS = np.geomspace(0.02, 30, 150)  # that are tried for the cameras, in camera heights
CELL, MAX_POINTS = 0.1, 8000
HOME_SIZES = np.geomspace(1, 50, 100)  # metres between the farthest cameras, that are tried
SIDE_BY_SIDE = 0.35  # metres between two rooms
IN_A_HEAP, ALONE = 0.2, 0.15  # misfits: a share of each floor that is at odds with another; that of a lone one
MAX_UNMATCHED = 60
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


def unit_by_walls(views: Sequence[View], world: World, heights: Floats, may_be_metres: bool) -> float:
    """The metres in the poses' unit, where no keypoints tell.

    Views of one room are sharpest at the right unit, but those of different rooms are when they lie in a heap. So if
    that leaves rooms across each other, it is the unit at which they lie side by side.
    """
    about_lens = [
        Similarity(heading, scale=height)(view.fit.layout.floor)
        for view, heading, height in zip(views, world.headings, heights, strict=True)
    ]

    def misfit(unit: float) -> float:
        places = unit * world.positions
        floors = shapely.make_valid([shapely.Polygon(f + at[:2]) for f, at in zip(about_lens, places, strict=True)])
        pairs = shapely.STRtree(floors).query(floors, "dwithin", SIDE_BY_SIDE)
        one, other = pairs[:, (pairs[0] != pairs[1]) & (np.abs(np.subtract(*places[pairs, 2])) < USUAL_HEIGHT)]
        areas, shared = shapely.area(floors), shapely.area(shapely.intersection(floors[one], floors[other]))
        across = np.where(np.isin(np.arange(len(floors)), one), 0, ALONE)
        np.maximum.at(across, one, shared / areas[one] * (1 - shared / (areas[one] + areas[other] - shared)))
        return float(across.mean())

    sharpest = place_by_walls(views, world, heights.tolist())[1]
    spread = float(np.ptp(world.positions[:, :2], axis=0).max())
    if not spread or len(views) > MAX_UNMATCHED or misfit(sharpest) < IN_A_HEAP:
        return sharpest
    best = min((HOME_SIZES / spread).tolist(), key=misfit)
    return 1.0 if may_be_metres and misfit(1.0) < misfit(best) + IN_A_HEAP / 2 else best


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
