"""How well the boundaries pin down each part of a fitted room."""

import numpy as np

from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.layout import Layout, cross
from panoplan.geometry.sphere import column_of
from panoplan.inference.walls.evidence import Evidence

EDGE_ON = np.sin(np.radians(10))  # a wall at a shallower angle that only links two neighbouring columns is a jump
UNSEEN_SIGMA = 0.25  # as a share of the distance to the wall's middle
PINNED_SIGMA = 0.06  # as a share of the distance to its corner
WIDEST_CORRELATION = np.radians(75)  # a bias in a boundary can last along a whole wall, so averaging gains little


def wall_sigmas(layout: Layout, evidence: Evidence) -> tuple[Flags, Floats]:
    """Whether each wall is seen, and the standard deviation of its position along its normal."""
    columns, walls = len(evidence.weight), len(layout.floor)
    middles = layout.floor + layout.edges / 2
    # A wall may be narrower than a column, so a ray also goes to the middle of each.
    longitudes = np.concatenate([evidence.longitudes, np.arctan2(*middles.T)])
    column = np.rint(column_of(longitudes, columns)).astype(int) % columns
    distance, wall = layout.cast(longitudes)
    directions = layout.edges / layout.wall_lengths[:, None]
    offsets, reach = cross(layout.floor, directions), np.hypot(*middles.T)  # a wall that faces away has offset < 0
    ends = np.roll(layout.floor, -1, 0)
    columns_wide = np.arctan2(cross(layout.floor, ends), (layout.floor * ends).sum(1)) * columns / (2 * np.pi)
    rays = np.bincount(wall, minlength=walls)
    seen = (rays > 0) & ((columns_wide > 1.01) | (offsets > EDGE_ON * reach))

    # Each reading places its wall, as a share of that wall's offset from the camera.
    sigmas = evidence.sigmas[:, column] * distance
    residuals = evidence.readings[:, column] * distance - 1
    precision = np.bincount(wall, (1 / (sigmas**2 + residuals**2)).sum(0), walls)
    independent = np.maximum(rays * 2 * np.pi / columns / WIDEST_CORRELATION, 1)
    # The two lines share part of their error, so together they count as one reading of their mean precision.
    share = np.sqrt(2 * rays / np.maximum(precision, 1e-12) / independent)
    return seen, np.where(seen, np.minimum(share * offsets, reach), _unseen_sigmas(layout, reach))


def _unseen_sigmas(layout: Layout, reach: Floats) -> Floats:
    """A hidden wall that starts at a corner in view, as the side of a pier does, is pinned down by that corner."""
    by_corner = np.where(layout.corners_in_view(), PINNED_SIGMA * np.hypot(*layout.floor.T), np.inf)
    return np.minimum.reduce([by_corner, np.roll(by_corner, -1), UNSEEN_SIGMA * reach])


def ceiling_sigma(evidence: Evidence) -> float:
    """The standard deviation of the ceiling's height. For an uneven ceiling it spans the heights that were seen."""
    residuals = evidence.readings[1] / evidence.readings[0] - 1
    variance = ((evidence.sigmas / evidence.readings) ** 2).sum(0) + residuals**2
    share = np.sqrt(WIDEST_CORRELATION / (2 * np.pi) / np.average(1 / variance, weights=evidence.floor_in_view))
    if not evidence.flat_ceiling:
        share = np.hypot(share, np.sqrt(np.mean(residuals.clip(-1, 1) ** 2)))
    return float(evidence.rise * share)
