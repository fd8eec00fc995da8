"""Level a photo. Its line segments give the room's axes exactly, and the network says which of them is up."""

from dataclasses import dataclass

import numpy as np

from panoplan.errors import NoRoomError
from panoplan.geometry.arrays import Floats
from panoplan.geometry.rotation import angle_between
from panoplan.inference.estimate import Estimate
from panoplan.inference.model import Model
from panoplan.photo.level import find_axes
from panoplan.photo.panorama import Panorama
from panoplan.photo.resample import rotate_panorama

ZENITH = np.array([0.0, 0.0, 1.0])
SURELY_UPRIGHT = 0.8  # of the z of the network's `up`
MOST_TRIES = 3
LEAST_ROOM_CHANCE = 0.5


@dataclass(frozen=True, eq=False)
class LevelView:
    photo_to_level: Floats
    estimate: Estimate  # of the photo turned by that
    from_lines: bool  # False where the photo had too few straight edges to be levelled by them


def view_level(panorama: Panorama, model: Model) -> LevelView:
    """A photo that is tilted by less than 45° takes one pass of the network, and others take two or three."""
    axes, up = find_axes(panorama), ZENITH
    views: list[LevelView] = []
    for _ in range(MOST_TRIES):
        photo_to_level = axes.photo_to_level(up)
        if any(angle_between(photo_to_level[2], view.photo_to_level[2]) < np.radians(5) for view in views):
            break
        estimate = model.estimate(rotate_panorama(panorama.pixels, photo_to_level, model.width))
        views.append(LevelView(photo_to_level, estimate, axes.found))
        if estimate.up[2] > SURELY_UPRIGHT:
            break
        up = estimate.up @ photo_to_level
    best = max(views, key=lambda view: view.estimate.up[2])
    if best.estimate.room < LEAST_ROOM_CHANCE:
        raise NoRoomError("no room found: the picture does not show walls under a ceiling")
    return best
