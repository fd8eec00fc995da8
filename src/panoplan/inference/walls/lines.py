"""The endless lines on the plan that walls lie along."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Flags, Floats, Ints
from panoplan.geometry.sphere import bearing_of

QUARTER = np.pi / 2
MIN_INVERSE_RANGE = 1e-3  # a line that is farther than this along a bearing is not in front of the camera


@dataclass(frozen=True, eq=False)
class Lines:
    """Each line is given by its closest point to the camera."""

    longitude: Floats  # of that point
    inverse_range: Floats  # one over its distance
    square: Flags  # whether the line is tied to the room's main axes

    def __len__(self) -> int:
        return len(self.inverse_range)

    def __getitem__(self, which: Ints | Flags) -> Self:
        return type(self)(self.longitude[which], self.inverse_range[which], self.square[which])

    def __add__(self, other: Self) -> Self:
        return type(self)(
            np.concatenate([self.longitude, other.longitude]),
            np.concatenate([self.inverse_range, other.inverse_range]),
            np.concatenate([self.square, other.square]),
        )

    @property
    def normals(self) -> Floats:
        """Unit vectors that point away from the camera, (lines, 2)."""
        return bearing_of(self.longitude)

    @property
    def poles(self) -> Floats:
        """A point `p` is on a line where `p @ pole == 1`, (lines, 2)."""
        return self.normals * self.inverse_range[:, None]

    def inverse_range_along(self, bearings: Floats) -> Floats:
        """One over the distance to each line along each bearing, (lines, bearings); negative behind the camera."""
        return self.poles.astype(np.float32) @ bearings.T.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Chain:
    """The walls in view, going round the camera."""

    lines: Lines
    line_of_column: Ints
    jumps: Flags  # (columns,), where a column's line takes over from the one before without meeting it
    axis: float  # the longitude of one of the room's main axes
    rise: float  # of the ceiling above the camera
