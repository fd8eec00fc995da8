"""How good and how quick pseudo-labels are, on made-up rooms with made-up errors. No network is involved.

python benchmarks/labels.py [--seed 100] [--seeds 5] [--speed]
"""

import argparse
import time
from dataclasses import dataclass, replace

import numpy as np
import shapely

from panoplan.geometry.layout import Layout
from panoplan.geometry.sphere import column_longitudes
from panoplan.metrics.visible import visible_overlap
from panoplan.multiview.edges import own_labels
from panoplan.multiview.mlc import mlc
from panoplan.multiview.raycasting import RayCasting
from panoplan.multiview.views import Views

L_ROOM = (0, 0), (8, 0), (8, 3), (3, 3), (3, 7), (0, 7)
BOX = (0, 0), (6, 0), (6, 4), (0, 4)
PARTITIONED = (0, 0), (8, 0), (8, 6), (4.05, 6), (4.05, 2), (3.95, 2), (3.95, 6), (0, 6)
CAMERA, CEILING, COLUMNS = 1.5, 2.7, 1024


@dataclass(frozen=True)
class Case:
    floor: tuple[tuple[float, float], ...]
    noise: float  # the deviation of the floor's angle: eight harmonics round the horizon
    count: int = 20
    pose_error: float = 0.0  # 1 is a deviation of 10 cm along each axis, and of 2°
    first_size: float = 1.0
    size: float = 1.0
    clipped_at: float = np.inf

    def ranges_from(self, positions: np.ndarray, headings: np.ndarray) -> np.ndarray:
        rays = column_longitudes(COLUMNS) - headings[:, None]
        layouts = (Layout(np.array(self.floor) - at, CAMERA, CEILING) for at in positions)
        return np.array([layout.cast(own)[0] for layout, own in zip(layouts, rays, strict=True)])

    def draw(self, seed: int) -> tuple[Views, Views]:
        """The estimates, and the truth."""
        rng, room = np.random.default_rng(seed), shapely.Polygon(self.floor).buffer(-0.5)
        spots = rng.uniform(0, 8, (40 * self.count, 2))
        positions = spots[shapely.contains_xy(room, *spots.T)][: self.count]
        headings, longitudes = rng.uniform(-np.pi, np.pi, self.count), column_longitudes(COLUMNS)
        truth = Views(positions, headings, np.full(self.count, CAMERA), np.empty(0), heights_known=True)
        truth = truth.seeing(self.ranges_from(positions, headings), CEILING)

        waves = np.sin(np.arange(1, 9)[:, None] * longitudes + rng.uniform(0, 2 * np.pi, (self.count, 8, 1)))
        errors = (rng.normal(size=(self.count, 8, 1)) * waves).sum(1)
        angles = -truth.latitudes[:, 1] + self.noise * errors / errors.std(1, keepdims=True)
        sizes = self.size * np.r_[self.first_size, np.ones(self.count - 1)][:, None]
        seen = truth.seeing(np.minimum(sizes * CAMERA / np.tan(angles.clip(0.03)), self.clipped_at), CEILING)
        positions = positions + self.pose_error * rng.normal(0, 0.1, positions.shape)
        headings = headings + self.pose_error * rng.normal(0, np.radians(2), self.count)
        return replace(seen, positions=positions, headings=headings), truth


CASES = {
    "L, exact": Case(L_ROOM, 0),
    "L, 0.008": Case(L_ROOM, 0.008),
    "L, 0.025": Case(L_ROOM, 0.025),
    "Box, 0.025": Case(BOX, 0.025),
    "L, 5 views, 0.025": Case(L_ROOM, 0.025, count=5),
    "L, 0.008, poses off by 10 cm and 2°": Case(L_ROOM, 0.008, pose_error=1),
    "L, 0.008, one view half size": Case(L_ROOM, 0.008, first_size=0.5),
    "L, 0.008, all ranges 10% short": Case(L_ROOM, 0.008, size=0.9),
    "L, 0.008, ranges clipped at 3.5 m": Case(L_ROOM, 0.008, clipped_at=3.5),
    "10 cm partition, exact": Case(PARTITIONED, 0),
    "10 cm partition, 0.008": Case(PARTITIONED, 0.008),
}
METHODS = {
    "Input": lambda views: views,
    "360-MLC": lambda views: mlc(views).views,
    "Raw start, 3 cycles": lambda views: RayCasting(3, start="estimates")(views).views,
    "Raw start, 15 cycles": lambda views: RayCasting(start="estimates")(views).views,
    "`released-code`": lambda views: RayCasting()(views).views,
    "Default": lambda views: own_labels(views).views,
}


def iou(labels: Views, truth: Views) -> float:
    return np.mean([visible_overlap(*pair).iou_2d for pair in zip(labels.latitudes, truth.latitudes, strict=True)])


def quality(seeds: range) -> None:
    print("| Case |", " | ".join(METHODS), "|\n" + "|---" * (1 + len(METHODS)) + "|")
    for name, case in CASES.items():
        drawn = [case.draw(seed) for seed in seeds]
        scores = (np.mean([iou(method(seen), truth) for seen, truth in drawn]) for method in METHODS.values())
        print(f"| {name} |", " | ".join(f"{100 * score:.1f}" for score in scores), "|", flush=True)


def speed() -> None:
    import resource  # not on Windows, where the tests still use the cases above

    for count in (2, 50, 500):
        views, _ = Case(L_ROOM, 0.008, count).draw(0)
        for name in ("Default", "360-MLC", "`released-code`"):
            began, worked = time.perf_counter(), time.process_time()
            METHODS[name](views)
            took = f"{time.perf_counter() - began:.2f} s ({time.process_time() - worked:.2f} s of CPU)"
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{count} views, {name}: {took}, peak so far {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=100, help="the first; the defaults were set on 0 to 9")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--speed", action="store_true", help="time 2, 50 and 500 views; the first includes loading")
    given = parser.parse_args()
    speed() if given.speed else quality(range(given.seed, given.seed + given.seeds))
