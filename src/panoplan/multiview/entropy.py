"""How blurred a room's registered walls are: 360-MLC's score, which needs no labels."""

import numpy as np

from panoplan.multiview.views import Views
from panoplan.registration.world import entropy

CELL = 0.025  # camera heights


def mlc_entropy(views: Views) -> float:
    """H_MLC, in bits. Lower is sharper, but a model that shrinks its rooms lowers it too."""
    points = views.points().reshape(-1, 2)
    distances = np.linalg.norm(points - np.median(points, 0), axis=1)
    return entropy(points[distances <= np.quantile(distances, 0.99)], CELL * float(np.median(views.heights)))
