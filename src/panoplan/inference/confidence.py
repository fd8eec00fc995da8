"""How wrong a fitted room is likely to be as a whole, which orders rooms for review."""

import numpy as np

from panoplan.geometry.boundary import Boundary
from panoplan.inference.walls import WallFit
from panoplan.inference.walls.evidence import weigh

# Fitted by least squares to the IoU of real photos with their labels.
WALL_GAIN, FLOOR_GAIN, CEILING_GAIN = 1.25, 0.7, 0.6


def floor_line_sigma(boundary: Boundary) -> float:
    """The mean sigma of the floor line, as a share of the distance to the wall. This line alone sizes the plan."""
    return float(np.minimum(2 * boundary.floor_sigma / np.sin(-2 * boundary.floor_latitude), 1).mean())


def expected_iou_loss(fit: WallFit, boundary: Boundary) -> float:
    """The expected value of 1 less the 3D IoU with the true room, both having one camera height."""
    layout = fit.layout
    swept = fit.wall_sigma @ layout.wall_lengths / layout.area
    ceiling = fit.ceiling_sigma / layout.ceiling_height
    misplaced = WALL_GAIN * swept + FLOOR_GAIN * floor_line_sigma(boundary) + CEILING_GAIN * ceiling
    return max(float(misplaced / (1 + misplaced)), _misfit(fit, boundary))


def _misfit(fit: WallFit, boundary: Boundary) -> float:
    """1 less the IoU of the floor in view with the lines' own outline, which a forced shape may be far from."""
    evidence = weigh(boundary)
    wedges = np.array([fit.layout.cast(evidence.longitudes)[0], 1 / evidence.blend]) ** 2
    return float(1 - wedges.min(0).sum() / wedges.max(0).sum())
