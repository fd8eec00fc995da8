"""Keypoints whose place several photos fix."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Landmarks:
    points: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    covariances: Floats = field(default_factory=lambda: np.zeros((0, 3, 3)))

    def __getitem__(self, which: Flags | Ints) -> Self:
        return type(self)(self.points[which], self.covariances[which])

    def mapped(self, linear: Floats, origin: Floats) -> Self:
        return type(self)(self.points @ linear.T + origin, linear @ self.covariances @ linear.T)
