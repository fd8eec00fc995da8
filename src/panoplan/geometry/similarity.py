"""Turn, move and resize things on a floor plan."""

from dataclasses import dataclass
from typing import Annotated, Self, TypeAlias

import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike

from panoplan.geometry.arrays import Floats
from panoplan.geometry.rotation import about_z

Number: TypeAlias = Annotated[float, Meta(ge=-1e9, le=1e9)]  # the bounds hold for files, and also keep out NaN
Share: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
Point: TypeAlias = tuple[Number, Number]
Outline: TypeAlias = Annotated[tuple[Point, ...], Meta(min_length=3, max_length=4096)]  # counter-clockwise


def outline_of(corners: ArrayLike) -> Outline:
    return tuple((x, y) for x, y in np.asarray(corners, float).tolist())


@dataclass(frozen=True)
class Similarity:
    """First `scale` and `turn` (counter-clockwise, in radians) about the origin, and then `shift`."""

    turn: Number = 0.0
    shift: Point = (0.0, 0.0)
    scale: Annotated[float, Meta(ge=1e-6, le=1e6)] = 1.0

    def __call__(self, points: ArrayLike) -> Floats:
        """Of points (..., 2)."""
        return self.scale * np.asarray(points, float) @ about_z(self.turn)[:2, :2].T + self.shift

    def point(self, point: ArrayLike) -> Point:
        x, y = self(point).tolist()
        return x, y

    def __matmul__(self, first: Self) -> Self:
        return type(self)(self.turn + first.turn, self.point(first.shift), self.scale * first.scale)

    def inverse(self) -> Self:
        back = type(self)(-self.turn, scale=1 / self.scale)
        return back @ type(self)(shift=(-self.shift[0], -self.shift[1]))
