"""From photos' poses and estimates to level views on one floor plan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.rotation import upright
from panoplan.multiview.entropy import entropy
from panoplan.multiview.views import Views

USUAL_HEIGHT = 1.5  # metres
METRIC_HEIGHTS = 0.5, 3.0  # a camera whose height is outside these was not measured in metres
MAX_BIAS = 1.3  # between the heights that were given and those that the lines suggest, if they share the poses' unit

SPREADS = np.geomspace(0.02, 30, 150)  # that are tried for the cameras, in camera heights
CELL, MAX_POINTS = 0.1, 8000


@dataclass(frozen=True, eq=False)
class Sighting:
    """What one photo shows once it is level, and where it was taken."""

    pose: Pose
    photo_to_level: Floats
    latitudes: Floats  # (2, columns), in its level frame: the ceiling's line and the floor's
    sigmas: Floats | None = None
    camera_height: float | None = None


@dataclass(frozen=True, eq=False)
class Registered:
    views: Views  # moved by whole kilometres to lie near the origin, which single precision needs
    world_to_plan: Floats  # the rotation that levels the poses' world
    scale: float  # the views' units in one of the poses'; 1 where the poses are plainly in metres
    leans: Floats  # (views,): the angle between the world's up and where each pose puts its photo's


def register(sightings: Sequence[Sighting], one_unit: bool = False) -> Registered:
    """The world may have any unit, and any way up. Heights that are not given follow from the lines and the poses.

    `one_unit` vouches that any heights are in the poses' unit. Otherwise the lines must bear that out.
    """
    ups = np.array([seen.pose.photo_to_world @ seen.photo_to_level[2] for seen in sightings])
    middle = ups[(ups @ ups.mean(0)).argmax()]
    up = ups[ups @ middle > np.cos(np.radians(10))].mean(0)
    world_to_plan = upright(up / np.linalg.norm(up))
    poses = [seen.pose.turned(world_to_plan) for seen in sightings]
    positions = np.array([pose.position for pose in poses])
    headings = [heading_of(pose.photo_to_world @ s.photo_to_level.T) for pose, s in zip(poses, sightings, strict=True)]
    sigmas = [seen.sigmas for seen in sightings if seen.sigmas is not None]
    views = Views(
        positions[:, :2],
        np.array(headings),
        np.ones(len(poses)),
        np.array([seen.latitudes for seen in sightings]),
        np.array(sigmas) if len(sigmas) == len(poses) else None,
    )
    heights = np.array([seen.camera_height or np.nan for seen in sightings])
    views, scale = _scaled(views, positions[:, 2], heights, one_unit)
    views = replace(views, positions=views.positions - np.median(views.positions, 0).round(-3))
    return Registered(views, world_to_plan, scale, np.arccos((ups @ world_to_plan[2]).clip(-1, 1)))


def _scaled(views: Views, elevations: Floats, given: Floats, one_unit: bool) -> tuple[Views, float]:
    known = np.isfinite(given)
    usual = float(np.median(given[known])) if known.any() else USUAL_HEIGHT
    shares = np.where(known, given / usual, np.nan)  # of the usual height
    found = None if one_unit and known.any() else camera_height_in_poses(views, elevations, shares)
    agreed = bool(known.any()) and (found is None or abs(np.log(found / usual)) < np.log(MAX_BIAS))
    height = usual if agreed or found is None else found
    metres = usual if METRIC_HEIGHTS[0] < usual < METRIC_HEIGHTS[1] else USUAL_HEIGHT
    scale = 1.0 if not known.any() and METRIC_HEIGHTS[0] < height < METRIC_HEIGHTS[1] else metres / height
    heights = _heights(elevations / height, shares) * height * scale
    return replace(views, positions=views.positions * scale, heights=heights, heights_known=agreed), scale


def _heights(elevations: Floats, shares: Floats) -> Floats:
    """In usual camera heights, on one floor."""
    known = np.isfinite(shares)
    floor = np.median((elevations - shares)[known]) if known.any() else np.median(elevations) - 1
    return np.where(known, shares, (elevations - floor).clip(0.2, 3))


def camera_height_in_poses(views: Views, elevations: Floats, shares: Floats) -> float | None:
    """360-MLC's scale recovery: the usual camera height, in the poses' unit, that makes the walls sharpest.

    None where the cameras stand too close together to tell.
    """
    offsets = views.positions - np.median(views.positions, 0)
    distances = np.linalg.norm(offsets, axis=1)
    if (spread := np.median(distances) or distances.max()) < 1e-9:
        return None
    sight = replace(views, heights=np.ones(len(views))).points() - views.positions[:, None]
    sight = sight[:, :: max(views.columns // 256, sight.size // 2 // MAX_POINTS, 1)]

    def blur(height: float) -> float:
        cloud = offsets[:, None] / height + sight * _heights(elevations / height, shares)[:, None, None]
        return entropy(cloud.reshape(-1, 2), CELL, soft=True)

    best = min(spread / SPREADS, key=blur)
    if not SPREADS[20] < spread / best < SPREADS[-5]:
        return None
    return float(min(best * np.geomspace(0.95, 1.05, 21), key=blur))
