"""Where a photo was taken."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Floats


@dataclass(frozen=True, eq=False)
class Pose:
    """In a right-handed world of any unit, which need not be level."""

    position: Floats  # (3,) of the lens
    photo_to_world: Floats

    def turned(self, world_to_new: Floats) -> Self:
        return type(self)(world_to_new @ self.position, world_to_new @ self.photo_to_world)


def heading_of(level_to_world: Floats) -> float:
    """The counter-clockwise turn about z that is nearest to this rotation."""
    (xx, xy, _), (yx, yy, _), _ = level_to_world
    return float(np.arctan2(yx - xy, xx + yy))
