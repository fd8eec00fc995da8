"""How blurred a room's registered walls are: 360-MLC's score, which needs no labels."""

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.multiview.views import Views

CELL = 0.025  # camera heights
_SLANT = np.array([[0.8, 0.6], [-0.6, 0.8]])


def mlc_entropy(views: Views) -> float:
    """H_MLC, in bits. Lower is sharper, but a model that shrinks its rooms lowers it too."""
    points = views.points().reshape(-1, 2)
    distances = np.linalg.norm(points - np.median(points, 0), axis=1)
    return entropy(points[distances <= np.quantile(distances, 0.99)], CELL * float(np.median(views.heights)))


def entropy(points: Floats, cell: float, soft: bool = False) -> float:
    """Of the histogram of points on the plan. `soft` slants the grid, so that no wall gains by lying along a row."""
    cells = np.floor((points @ _SLANT if soft else points) / cell).clip(-(2**30), 2**30).astype(np.int64)
    shares = np.unique((cells[:, 0] << 32) + cells[:, 1], return_counts=True)[1] / len(points)
    return float(-(shares * np.log2(shares)).sum())
