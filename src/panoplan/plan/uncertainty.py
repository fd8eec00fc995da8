"""How far a room can be trusted: the standard deviations of its errors, and the ranges that follow from them."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self, TypeAlias

import numpy as np
from msgspec import Meta

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout

Range: TypeAlias = tuple[float, float]  # holds the true value nine times in ten
Sigma: TypeAlias = Annotated[float, Meta(ge=0, le=1e9)]

NINE_IN_TEN = 1.645  # standard deviations
MAX_WIDTH = 10  # the factor between a figure and either end of its range
AREA, PERIMETER, CEILING, CAMERA, FIRST_WALL = range(5)  # the order of a room's figures


@dataclass(frozen=True)
class Uncertainty:
    """Before any known length is used. The rooms of a plan share the errors of `size` and `scale`."""

    walls: tuple[Sigma, ...]  # of each wall's place along its normal, in metres
    ceiling: Sigma  # of its height, in metres
    size: Sigma  # of the logarithm of the whole floor's size against the cameras' height
    scale: Sigma  # of the logarithm of the scale that `source` gives
    source: Literal["estimated", "poses"] = "estimated"
    rescaled_by: Annotated[float, Meta(ge=1e-6, le=1e6)] = 1.0  # how many times that scale the room now has
    own_size: Sigma = 0.0  # as `size`, but what this room of a plan does not share with the others

    def scaled(self, factor: float) -> Self:
        walls = tuple(factor * sigma for sigma in self.walls)
        return replace(self, walls=walls, ceiling=factor * self.ceiling, rescaled_by=factor * self.rescaled_by)


def figures_of(layout: Layout) -> Floats:
    lengths = layout.wall_lengths
    return np.r_[layout.area, lengths.sum(), layout.ceiling_height, layout.camera_height, lengths]


def powers_of(walls: int) -> Floats:
    """Of the metre, in each figure's unit."""
    return np.r_[2, np.ones(FIRST_WALL - 1 + walls)]


@dataclass(frozen=True)
class Ranges:
    area: Range
    perimeter: Range
    ceiling_height: Range
    camera_height: Range
    walls: tuple[Range, ...]

    @classmethod
    def of(cls, limits: Floats) -> Self:
        """From each figure's least and most, (figures, 2)."""
        area, perimeter, ceiling, camera, *walls = ((least, most) for least, most in limits.tolist())
        return cls(area, perimeter, ceiling, camera, tuple(walls))

    @classmethod
    def around(cls, layout: Layout, variances: Floats | float = 0.0) -> Self:
        """`variances` are of the figures' logarithms. With none, the layout is exact."""
        widths = np.exp(np.minimum(NINE_IN_TEN * np.sqrt(variances), np.log(MAX_WIDTH)))
        figures = figures_of(layout)
        return cls.of(np.column_stack([figures / widths, figures * widths]))

    @property
    def limits(self) -> Floats:
        return np.array([self.area, self.perimeter, self.ceiling_height, self.camera_height, *self.walls], float)

    @property
    def variances(self) -> Floats:
        least, most = np.maximum(self.limits, 1e-9).T
        return (np.log(np.clip(most / least, 1, MAX_WIDTH**2)) / 2 / NINE_IN_TEN) ** 2

    def scaled(self, factor: float) -> Self:
        return self.of(self.limits * factor ** powers_of(len(self.walls))[:, None])
