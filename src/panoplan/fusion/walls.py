"""Where the views put each wall of a fused floor, and how far they agree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from panoplan.geometry.arrays import Flags, Floats
from panoplan.inference.walls.evidence import weigh
from panoplan.inference.walls.uncertainty import wall_sigmas
from panoplan.plan.fabric import wall_axes
from panoplan.registration.view import View

SHARED_ERROR = 0.3  # the share of a view's variance that no number of views averages away
FULL_VIEW = np.radians(25)  # of a wall, for a view's reading of it to count in full
MIN_SIGMA = 0.005  # metres
MAX_SCATTER = 0.5
UNSEEN_SIGMA = 0.5  # metres, of a wall that no camera in the room could judge


@dataclass(frozen=True, eq=False)
class Readings:
    """Each is (views, walls), and all but the last in metres."""

    shifts: Floats  # how far out the view would have the wall
    distances: Floats  # from the camera to the wall's line
    sigmas: Floats
    shares: Floats  # of a full view of it; zero for none

    @property
    def seen(self) -> Flags:
        return self.shares.sum(0) > 0

    def wall_sigmas(self) -> Floats:
        """Of each wall's place: less than the best view's as more views agree, and more where they do not."""
        weights = self.shares / self.sigmas**2 + 1e-12
        best = np.where((self.shares > 0) | ~self.seen, self.sigmas, np.inf).min(0)
        count = np.maximum(weights.sum(0) * best**2, 1)  # of views as good as the best
        scatter = np.average(np.minimum(self.shifts**2, MAX_SCATTER**2), 0, weights) * self.seen
        return np.sqrt(np.maximum(best**2, scatter) * (SHARED_ERROR + (1 - SHARED_ERROR) / count))


def read_walls(floor: Floats, views: Sequence[View]) -> Readings:
    """A view has no say from outside the floor."""
    inner, nothing = shapely.Polygon(floor).buffer(-0.01), np.outer([0, 0, UNSEEN_SIGMA, 0], np.ones(len(floor)))
    readings = [_reading(floor, view) if shapely.contains_xy(inner, *view.place) else nothing for view in views]
    return Readings(*np.swapaxes(readings, 0, 1))


def _reading(floor: Floats, view: View) -> Floats:
    evidence = replace(weigh(view.estimate.boundary), rise=view.rise)
    layout = view.seeing(floor, view.height * (1 + view.rise))
    seen, sigmas = wall_sigmas(layout, evidence)
    distances, walls = layout.cast(evidence.longitudes)
    offsets = (wall_axes(layout)[1] * layout.floor).sum(1) * view.height
    residuals, precisions = 1 / (evidence.blend * distances) - 1, (evidence.sigmas**-2).sum(0) / distances**2
    shifts = np.zeros(len(floor))
    for wall in np.unique(walls):
        on = walls == wall
        shifts[wall] = offsets[wall] * np.quantile(residuals[on], 0.5, weights=precisions[on], method="inverted_cdf")
    shares = np.minimum(np.bincount(walls, minlength=len(floor)) * 2 * np.pi / len(walls) / FULL_VIEW, 1) * seen
    return np.array([shifts, offsets, np.maximum(sigmas * view.height, MIN_SIGMA), shares])
