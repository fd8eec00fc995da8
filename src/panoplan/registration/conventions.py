"""Tell poses that were written to another convention: the walls meet only once they are read in its way."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from panoplan.formats.mvl import PHOTO_TO_OPTICAL
from panoplan.geometry.arrays import Floats
from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import from_quaternion, quaternion_of
from panoplan.registration.view import View
from panoplan.registration.world import World, entropy, level_world, sights

CONVENTION = (
    "a pose must run from the camera to the world, with the quaternion as x, y, z, w, for a camera with x right, "
    "y down and z towards the middle of the photo"
)
ONE_PLACE = "the poses put every camera in one place, and the photos do not: check the unit of any camera heights"

MIN_VIEWS, MAX_VIEWS, RAYS = 4, 24, 64
SPREADS = np.geomspace(0.1, 10, 32)  # that are tried for the cameras, in camera heights
CELL = 0.25  # camera heights
PLAINLY_SHARPER, BY_CHANCE = 0.3, 0.8  # bits; the second is divided by the views, as a few may match by luck
SAME_PLACE, SAME_RANGE = 0.05, 0.15  # in camera heights, and as the logarithm of a ratio


def _inverted(pose: Pose) -> Pose:
    return Pose(-pose.photo_to_world.T @ pose.position, pose.photo_to_world.T)


def _scalar_first(pose: Pose) -> Pose:
    return replace(pose, photo_to_world=from_quaternion(np.roll(quaternion_of(pose.photo_to_world), -1)))


_READINGS: dict[str, Callable[[Pose], Pose]] = {
    "run from the world to the camera": _inverted,
    "have w first in their quaternions": _scalar_first,
    "run from the world to the camera with w first, as COLMAP's do": lambda pose: _inverted(_scalar_first(pose)),
    "be of a camera with y up and z backwards, as in OpenGL": lambda pose: replace(
        pose, photo_to_world=pose.photo_to_world * (1, -1, -1)
    ),
}


def misreading_of(views: Sequence[View], poses: Sequence[Pose], file_to_world: Floats) -> str | None:
    """What is wrong with all the poses, where that is plain. Their reader turned them by `file_to_world`."""
    if len(views) < MIN_VIEWS:
        return None
    step = (len(views) - 1) // MAX_VIEWS + 1
    some, written = views[::step], [pose.turned(file_to_world.T) for pose in poses[::step]]

    def blur(reading: Callable[[Pose], Pose]) -> float:
        read = (reading(Pose(pose.position, pose.photo_to_world @ PHOTO_TO_OPTICAL.T)) for pose in written)
        return _least_blur(
            some, level_world(some, [Pose(p.position, p.photo_to_world @ PHOTO_TO_OPTICAL) for p in read])
        )

    blurs = {name: blur(reading) for name, reading in _READINGS.items()}
    best = min(blurs, key=blurs.__getitem__)
    plain = blurs[best] < blur(lambda pose: pose) - PLAINLY_SHARPER - BY_CHANCE / len(some)
    return f"the poses seem to {best}, and {CONVENTION}" if plain else None


def _least_blur(views: Sequence[View], world: World) -> float:
    """At the best scale, since the poses may have any unit."""
    offsets = world.positions[:, :2] - np.median(world.positions[:, :2], 0)
    offsets /= np.median(np.linalg.norm(offsets, axis=1)) + 1e-30
    sight = sights(views, world, RAYS)
    return min(entropy((spread * offsets[:, None] + sight).reshape(-1, 2), CELL, soft=True) for spread in SPREADS)


def wrongly_in_one_place(views: Sequence[View]) -> bool:
    """Whether the cameras all stand together, and yet see walls at different ranges."""
    if len(views) < 2 or np.ptp([v.place for v in views], axis=0).max() > SAME_PLACE * np.median(
        [v.height for v in views]
    ):
        return False
    lines = [view.estimate.boundary.wall_range(view.height) for view in views]
    ranges = np.log([np.roll(r, -round(v.heading / (2 * np.pi) * len(r))) for r, v in zip(lines, views, strict=True)])
    return bool(np.median(np.abs(ranges - np.median(ranges, 0))) > SAME_RANGE)
