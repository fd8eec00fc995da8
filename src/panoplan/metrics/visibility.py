"""The part of a floor plan that the camera sees, exactly."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Floats, Ints

NARROWEST = 1e-10  # radians: a narrower sector is a wall seen edge on


@dataclass(frozen=True, eq=False)
class VisibilityPolygon:
    """Sectors around the camera, each closed by one wall.

    A wall is the points p with `wall @ p == 1`, so `wall @ bearing` is its inverse range, one over its distance.
    """

    limits: Floats  # (sectors + 1,), longitudes from -π to π
    walls: Floats  # (2, sectors)
    whole: bool  # no wall hides another, so the polygon is simple and all of it is seen

    @classmethod
    def of(cls, polygon: Floats) -> Self | None:
        """None unless the counter-clockwise corners (n, 2) go round the camera."""
        x, y = np.concatenate([polygon, polygon[:1]]).T
        longitudes = np.arctan2(x, y)
        twice_area = x[:-1] * y[1:] - y[:-1] * x[1:]
        sweep = np.arctan2(twice_area, x[:-1] * x[1:] + y[:-1] * y[1:])
        if abs(sweep.sum() - 2 * np.pi) > 1e-6 or np.abs(sweep).max() > np.pi - NARROWEST:
            return None
        facing = np.flatnonzero(sweep > NARROWEST)
        walls = np.array([y[facing + 1] - y[facing], x[facing] - x[facing + 1]]) / twice_area[facing]
        left, right = longitudes[facing + 1], longitudes[facing]
        if sweep.min() >= -NARROWEST:
            order = left.argsort()
            limits = np.concatenate([[-np.pi], left[order], [np.pi]])
            return cls(limits, walls[:, np.concatenate([order[-1:], order])], bool(sweep.min() > NARROWEST))
        limits = np.sort(np.concatenate([[-np.pi], left, right, [np.pi]]))
        limits = limits[np.concatenate([[True], limits[1:] - limits[:-1] > NARROWEST])]
        return cls(limits, walls[:, _nearest(walls, left, right, (limits[:-1] + limits[1:]) / 2)], False)

    @property
    def area(self) -> float:
        sine, cosine = np.sin(self.limits), np.cos(self.limits)
        left, right = _inverse_range_at_limits(self.walls, sine, cosine)
        return float((np.sin(self.limits[1:] - self.limits[:-1]) / (left * right)).sum() / 2)

    def walls_at(self, longitudes: Floats) -> Floats:
        """The wall that is seen at each longitude, (2, longitudes)."""
        return self.walls.take(self.limits[1:-1].searchsorted(longitudes), 1)

    def shared_area(self, other: Self) -> float:
        """In each sector the nearer wall closes one triangle, or two where the walls cross."""
        limits = np.sort(np.concatenate([self.limits, other.limits[1:-1]]))
        sine, cosine, middle = np.sin(limits), np.cos(limits), (limits[:-1] + limits[1:]) / 2
        a_left, a_right = _inverse_range_at_limits(self.walls_at(middle), sine, cosine)
        b_left, b_right = _inverse_range_at_limits(other.walls_at(middle), sine, cosine)
        gap_left, gap_right = a_left - b_left, a_right - b_right
        split = np.divide(gap_left, gap_left - gap_right, out=np.ones_like(middle), where=gap_left * gap_right < 0)
        at_split = np.maximum(a_left + split * (a_right - a_left), b_left + split * (b_right - b_left))
        parts = split / np.maximum(a_left, b_left) + (1 - split) / np.maximum(a_right, b_right)
        return float((np.sin(limits[1:] - limits[:-1]) * parts / at_split).sum() / 2)


def _inverse_range_at_limits(walls: Floats, sine: Floats, cosine: Floats) -> tuple[Floats, Floats]:
    return walls[0] * sine[:-1] + walls[1] * cosine[:-1], walls[0] * sine[1:] + walls[1] * cosine[1:]


def _nearest(walls: Floats, left: Floats, right: Floats, longitudes: Floats) -> Ints:
    """The wall that each of the rising longitudes meets first. Each wall is tried only on the rays within its span."""
    first = longitudes.searchsorted(left)
    counts = longitudes.searchsorted(right) - first + len(longitudes) * (right < left)
    wall = np.arange(len(left)).repeat(counts)
    ray = (np.arange(len(wall)) + (first + counts - counts.cumsum())[wall]) % len(longitudes)
    order = (walls[0, wall] * np.sin(longitudes)[ray] + walls[1, wall] * np.cos(longitudes)[ray]).argsort()
    rank = np.zeros(len(longitudes), int)
    np.maximum.at(rank, ray[order], np.arange(len(order)))
    return wall[order[rank]]
