"""Keypoints whose place several photos fix, and where they put a surface."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Flags, Floats, Ints

RELIEF = 0.015  # metres that frames, switches and mouldings stand off their surface
ONE_THING = 0.3  # metres, within which keypoints belong to one thing and share one say
ON, IN_FRONT, BEHIND = 0.3, 2.5, 0.4  # the share of keypoints near a surface that are on it, and a metre for the rest
MAX_WEIGHT = 6  # however many things lie in one plane, it may be a wardrobe's front
STEPS = 81


@dataclass(frozen=True, eq=False)
class Landmarks:
    points: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    covariances: Floats = field(default_factory=lambda: np.zeros((0, 3, 3)))

    def __getitem__(self, which: Flags | Ints) -> Self:
        return type(self)(self.points[which], self.covariances[which])

    def mapped(self, linear: Floats, origin: Floats) -> Self:
        return type(self)(self.points @ linear.T + origin, linear @ self.covariances @ linear.T)


def surface_shift(marks: Landmarks, out: Floats, offset: float, sigma: float) -> float:
    """How far out the keypoints put a plane `point @ out == offset` that is in some uncertainty.

    Things stand in front of a wall but seldom behind it, so of two layers of keypoints the farther is the wall.
    """
    beyond, spreads = marks.points @ out - offset, np.sqrt(marks.covariances @ out @ out + RELIEF**2)
    near = np.flatnonzero((np.abs(beyond) < 4 * sigma) & (spreads < 2 * sigma))
    near = near[:: len(near) // 400 + 1]
    if not len(near):
        return 0.0
    weights = 1 / (np.linalg.norm(marks.points[near, None] - marks.points[near], axis=2) < ONE_THING).sum(1)
    weights *= min(1, MAX_WEIGHT / weights.sum())
    shifts = np.linspace(-4, 4, STEPS) * sigma
    residuals = (beyond[near] - shifts[:, None]) / spreads[near]
    on = ON * np.exp(-(residuals**2) / 2) / np.sqrt(2 * np.pi) / spreads[near]
    odds = np.log(on + np.where(residuals < 0, IN_FRONT, BEHIND)) @ weights - (shifts / sigma) ** 2 / 2
    return float(np.average(shifts, weights=np.exp(odds - odds.max())))
