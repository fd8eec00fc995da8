"""The direction from one camera to another, from matched rays, however far away the things they meet."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import cv2
import numpy as np

from panoplan.geometry.arrays import Flags, Floats

TOLERANCE = np.radians(0.6)  # of a ray, from its epipolar plane
ROUGH_TOLERANCE = np.radians(1.3)  # while the rotation is still that of the levelling
SIZE_TOLERANCE = 1.6  # the factor by which a keypoint's size may miss what its two distances imply
NO_PARALLAX = np.radians(1.5)
SEEDS = 28  # of the best matches, every two of which give a direction
MIN_MATCHES = 5

_NEXT, _LAST = np.array([[1, 2, 0], [2, 0, 1]])
_AROUND = np.linspace(0, 2 * np.pi, 72, endpoint=False)
_LEVEL = np.column_stack([np.cos(_AROUND), np.sin(_AROUND), 0 * _AROUND])  # directions that are always tried
_every_two = cache(lambda count: np.triu_indices(count, 1))


@dataclass(frozen=True, eq=False)
class RayPairs:
    """Matched unit rays (n, 3) from two cameras, both in the first one's frame."""

    first: Floats
    second: Floats
    farther: Floats  # how many times as far from the second camera each thing is, by its size in the two photos

    def __len__(self) -> int:
        return len(self.farther)

    def __getitem__(self, which: Flags) -> Self:
        return type(self)(self.first[which], self.second[which], self.farther[which])

    def turned(self, rotation: Floats) -> Self:
        return type(self)(self.first, self.second @ rotation.T, self.farther)

    @cached_property
    def normals(self) -> Floats:
        return cross(self.first, self.second)

    @cached_property
    def cosines(self) -> Floats:
        return (self.first * self.second).sum(1)

    def distances(self, direction: Floats) -> tuple[Floats, Floats]:
        """From each camera to where the rays meet, if the second camera is at `direction`."""
        cosines, ours, theirs = self.cosines, self.first @ direction, self.second @ direction
        spread = np.maximum(1 - cosines**2, 1e-9)
        return (ours - cosines * theirs) / spread, (cosines * ours - theirs) / spread

    def fit(self, directions: Floats, tolerance: float) -> Floats:
        """From 0 to 1, how well each pair suits each direction (..., 3) to the second camera: (..., n)."""
        first, second, cosines = self.first, self.second, self.cosines[:, None]
        ours, theirs = first - cosines * second, cosines * first - second
        nearest, farthest = self.farther[:, None] / SIZE_TOLERANCE, self.farther[:, None] * SIZE_TOLERANCE
        parts = np.array([self.normals / tolerance, first, second, theirs - nearest * ours, farthest * ours - theirs])
        off, along_ours, along_theirs, far_enough, near_enough = (
            directions.astype(np.float32) @ part.T for part in parts.astype(np.float32)
        )
        closeness = np.maximum(1 - off**2 / (2.02 - along_ours**2 - along_theirs**2), 0)
        parallel = (self.cosines > np.cos(NO_PARALLAX)) & (np.abs(np.log(self.farther)) < np.log(SIZE_TOLERANCE))
        return closeness * (((far_enough > 0) & (near_enough > 0)) | parallel)


def cross(a: Floats, b: Floats) -> Floats:
    """As np.cross, at a fraction of its cost on short arrays."""
    return np.subtract(a.take(_NEXT, -1) * b.take(_LAST, -1), a.take(_LAST, -1) * b.take(_NEXT, -1))


def likely_directions(pairs: RayPairs, weights: Floats, count: int) -> Iterator[tuple[float, Floats]]:
    """The best directions with their support, each judged by the matches that better ones leave."""
    if len(pairs) < MIN_MATCHES:
        return
    one, other = _every_two(min(len(pairs), SEEDS))
    normals = pairs.normals
    directions = cross(normals[one], normals[other])
    directions *= np.sign((directions * (pairs.first - pairs.second)[one]).sum(1))[:, None]
    directions = np.vstack([directions, _LEVEL])
    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-12)
    directions, weights = directions[directions.any(1)], weights.astype(np.float32)
    fits = pairs.fit(directions, ROUGH_TOLERANCE)
    for _ in range(count):
        support = fits @ weights
        best = int(support.argmax())
        yield float(support[best]), directions[best]
        weights = weights * (fits[best] == 0)


def refined(pairs: RayPairs, direction: Floats, turn_sigma: float) -> tuple[Floats, Floats]:
    """The direction, and the small rotation of the second camera, that suit the matches best."""
    turn = np.zeros(3)
    rotation = rotation_by(turn)
    for tolerance in (ROUGH_TOLERANCE + turn_sigma, ROUGH_TOLERANCE, TOLERANCE, TOLERANCE):
        now = pairs.turned(rotation)
        fit = now.fit(direction, tolerance)
        now, normals = now[fit > 0], now.normals[fit > 0]
        spread = 2.02 - (now.first @ direction) ** 2 - (now.second @ direction) ** 2
        jacobian = np.hstack([normals, cross(now.second, cross(direction, now.first))])
        weighted = jacobian.T * fit[fit > 0] ** 2 / spread / (TOLERANCE / 2) ** 2
        normal = weighted @ jacobian + np.diag([1, 1, 1, *[turn_sigma**-2] * 3])
        normal[:3, :3] += 1e8 * np.outer(direction, direction)
        step = np.linalg.solve(normal, -weighted @ (normals @ direction) - np.r_[0, 0, 0, turn / turn_sigma**2])
        direction, turn = (direction + step[:3]) / np.linalg.norm(direction + step[:3]), turn + step[3:]
        rotation = rotation_by(turn)
    return direction, rotation


def rotation_by(vector: Floats) -> Floats:
    """About the vector, by its length."""
    return np.asarray(cv2.Rodrigues(vector)[0])
