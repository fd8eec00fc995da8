"""Multi-cycle ray-casting (Solarte et al., ECCV 2024), as its authors' code has it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from panoplan.errors import UsageError
from panoplan.geometry.arrays import Floats
from panoplan.multiview.mlc import mlc_lines
from panoplan.multiview.strips import DEVIATION, MEAN, MEDIAN, NEAREST, sample_strips
from panoplan.multiview.views import Labels, Views
from panoplan.runtime.threads import map_on_cores

NEAR_WALL = 2.0  # metres: only a column whose wall is this near has a say in the ceiling's height
EMPTY = "{} of its rays met no point, and keep its own estimate"


@dataclass(frozen=True)
class RayCasting:
    """Lengths are in metres."""

    cycles: int = 15
    sampler: Literal["median", "mean"] = "median"
    start: Literal["360-mlc", "estimates"] = "360-mlc"  # 360-MLC's labels resist false walls, and can erase partitions
    nearest: float = 0.1
    farthest: float = 20.0  # the paper's δr
    half_width: float = 0.01  # its δn

    def __post_init__(self) -> None:
        if self.sampler not in ("median", "mean") or self.start not in ("360-mlc", "estimates"):
            raise UsageError("the sampler is median or mean, and the start is 360-mlc or estimates")
        if not (0 <= self.cycles <= 100 and 0 < self.half_width <= 0.1 and 0 <= self.nearest < self.farthest):
            raise UsageError("ray-casting takes 0 to 100 cycles, a half width up to 0.1 m, and a reach over 0.1 m")

    def __call__(self, views: Views) -> Labels:
        """`sigma` is the deviation of all the estimates' points along the ray, which is 0 where there are under two."""
        raw = views.points().reshape(-1, 2)
        cloud = mlc_lines(views).points().reshape(-1, 2) if self.start == "360-mlc" else raw
        for _ in range(self.cycles):
            ranges = self.sample(views, cloud, MEDIAN if self.sampler == "median" else MEAN)
            cloud = views.points(ranges)[ranges > 0]
        ranges, sigma = self.sample(views, cloud, NEAREST), self.sample(views, raw, DEVIATION).clip(0)
        empty = ranges < 0
        labelled = views.seeing(np.where(empty, views.ranges, ranges), views.ceiling_height or _ceiling_height(views))
        remarks = {view: EMPTY.format(count) for view, count in enumerate(empty.sum(1)) if count > views.columns // 10}
        return Labels(labelled, np.stack([sigma, sigma], 1), 1 + (sigma > 0), remarks)

    def sample(self, views: Views, cloud: Floats, sampler: int) -> Floats:
        """(views, columns), from a cloud (points, 2). An empty ray gives -1."""
        points, limits = np.ascontiguousarray(cloud.T), np.array([self.nearest, self.farthest, self.half_width], float)
        cameras = np.column_stack([views.positions, views.headings])
        return np.array(
            list(map_on_cores(lambda at: sample_strips(points, at, views.columns, limits, sampler), cameras))
        )


def _ceiling_height(views: Views) -> float:
    heights, near = views.heights[:, None] + views.rises, views.ranges < NEAR_WALL
    return float(heights[near].mean() if near.any() else np.median(heights))
