"""Which corner of one room is which of another, and how far apart a panorama shows them."""

from dataclasses import dataclass

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.sphere import wrap
from panoplan.metrics.solid import CAMERA_HEIGHT, Solid

MAX_MATCHED = 64  # a room with more corners is a raw outline, whose points are not corners of walls
DIAGONAL = float(np.hypot(2 * np.pi, np.pi))  # of a panorama, in radians
WORST_CORNER_ERROR = 0.5  # half way round, and from the horizon to the pole


@dataclass(frozen=True)
class Match:
    error: float  # mean distance in the panorama, over its diagonal
    shift: int | None  # true corner i is predicted corner i + shift; None for unequal counts


def match_corners(prediction: Solid, truth: Solid) -> Match | None:
    """Equal counts are paired in order round the room, from the start that fits best.

    With unequal counts each corner is measured to the nearest of the other room, and the two rooms' means are
    averaged, so that spare and missing corners both cost. None for a raw outline.
    """
    count = len(truth.ceiling)
    if max(len(prediction.ceiling), count) > MAX_MATCHED:
        return None
    across, up = _angles(prediction)[..., None] - _angles(truth)[..., None, :]
    apart = np.hypot(wrap(across), up).sum(0) / (2 * DIAGONAL)  # (predicted, true)
    if len(apart) != count:
        return Match(float(apart.min(0).mean() + apart.min(1).mean()) / 2, None)
    corners = np.arange(count)
    errors = apart[(corners[:, None] + corners) % count, corners].sum(1) / count
    return Match(float(errors.min()), int(errors.argmin()))


def _angles(room: Solid) -> Floats:
    """Longitudes and angles from the horizon, of the ceiling's corners and the floor's: (2, 2, corners)."""
    x, y = np.array([room.ceiling, room.layout.floor / CAMERA_HEIGHT]).transpose(2, 0, 1)
    return np.array([np.arctan2(x, y), np.arctan2(1, np.hypot(x, y))])
