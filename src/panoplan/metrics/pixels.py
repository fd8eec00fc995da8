"""Errors over every pixel of a 1024 x 512 panorama of the empty room, summed a column at a time.

Going up or down from the horizon, a column shows a wall at depth `distance / cos(angle)`, and then the ceiling or the
floor at depth `height / sin(angle)`. So running sums over the rows give each stretch of a column in one step.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Flags, Floats, Ints
from panoplan.geometry.sphere import bearing_of, column_longitudes
from panoplan.metrics.solid import CAMERA_HEIGHT, Solid

WIDTH, HEIGHT = 1024, 512
DELTA = 1.25  # two depths agree where the larger is under this many times the smaller

_HALF = HEIGHT // 2
_LONGITUDES = column_longitudes(WIDTH)
_SINE, _COSINE = bearing_of(_LONGITUDES).T.copy()
_ANGLES = (np.arange(_HALF) + 0.5) * np.pi / HEIGHT
_WALL, _MIXED, _PLANE = (
    np.concatenate([[0], np.cumsum(1 / product)])
    for product in (np.cos(_ANGLES) ** 2, np.cos(_ANGLES) * np.sin(_ANGLES), np.sin(_ANGLES) ** 2)
)


@dataclass(frozen=True, eq=False)
class Picture:
    """Each array has the half columns above the horizon, then those below it: (2 * WIDTH,)."""

    distance: Floats  # to the wall
    height: Floats  # of the ceiling above the camera, or of the camera above the floor
    reach: Floats  # of the wall from the horizon, in pixels

    @classmethod
    def of(cls, room: Solid) -> Self | None:
        """None where the camera is outside the room."""
        if room.floor_view is None or room.ceiling_view is None:
            return None
        ceiling, floor = (view.walls_at(_LONGITUDES) for view in (room.ceiling_view, room.floor_view))
        inverse_range = floor[0] * _SINE + floor[1] * _COSINE
        slope = np.concatenate([ceiling[0] * _SINE + ceiling[1] * _COSINE, CAMERA_HEIGHT * inverse_range])
        distance = 1 / np.concatenate([inverse_range, inverse_range])
        return cls(distance, distance * slope, _reach(slope))

    @property
    def rms_depth(self) -> float:
        rows = _rows(self.reach)
        squares = self.distance**2 * _WALL[rows] + self.height**2 * (_PLANE[-1] - _PLANE[rows])
        return float(np.sqrt(squares.sum() / (WIDTH * HEIGHT)))


def pixel_error(a: Picture, b: Picture) -> float:
    """The share of pixels that differ in being ceiling, wall or floor. A line is rounded to the row that it is in."""
    return float(np.abs(np.floor(a.reach) - np.floor(b.reach)).sum() / (WIDTH * HEIGHT))


def depth_errors(a: Picture, b: Picture) -> tuple[float, float]:
    """The RMSE of the depth along each pixel's ray, and δ1, the share of pixels whose depths agree."""
    a_rows, b_rows = _rows(a.reach), _rows(b.reach)
    low, high = np.minimum(a_rows, b_rows), np.maximum(a_rows, b_rows)  # between them a wall faces a plane
    a_taller = a_rows > b_rows
    distance, height = np.where(a_taller, a.distance, b.distance), np.where(a_taller, b.height, a.height)
    wall_low, plane_high = _WALL[low], _PLANE[high]
    squares = (
        (a.distance - b.distance) ** 2 * wall_low
        + distance**2 * (_WALL[high] - wall_low)
        - 2 * distance * height * (_MIXED[high] - _MIXED[low])
        + height**2 * (plane_high - _PLANE[low])
        + (a.height - b.height) ** 2 * (_PLANE[-1] - plane_high)
    )
    slope = height / distance
    between = np.minimum(_rows(_reach(slope * DELTA)), high) - np.maximum(_rows(_reach(slope / DELTA)), low)
    agreeing = (
        low[_agree(a.distance, b.distance)].sum()
        + np.maximum(between, 0).sum()
        + (_HALF - high)[_agree(a.height, b.height)].sum()
    )
    return float(np.sqrt(max(squares.sum(), 0) / (WIDTH * HEIGHT))), float(agreeing / (WIDTH * HEIGHT))


def _reach(slope: Floats) -> Floats:
    return np.arctan(slope) * (HEIGHT / np.pi)


def _rows(reach: Floats) -> Ints:
    """How many rows have their centres within `reach` of the horizon."""
    return (reach + 0.5).astype(np.intp)


def _agree(a: Floats, b: Floats) -> Flags:
    return (a < DELTA * b) & (b < DELTA * a)
