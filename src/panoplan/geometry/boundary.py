"""The lines where walls meet the ceiling and the floor."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.sphere import column_longitudes


@dataclass(frozen=True, eq=False)
class Boundary:
    """Where the walls meet the ceiling and the floor, one sample a column of a level panorama."""

    ceiling_latitude: Floats  # radians, above zero
    floor_latitude: Floats  # radians, below zero
    ceiling_sigma: Floats  # standard deviation in radians; zero for an exact label
    floor_sigma: Floats
    corner: Floats  # 0 to 1: how sure it is that one wall ends and another starts in this column

    @classmethod
    def exact(cls, latitudes: Floats) -> Self:
        """From (2, columns), with no uncertainty and no corners."""
        return cls(latitudes[0], latitudes[1], *np.zeros((3, latitudes.shape[1])))

    @property
    def latitudes(self) -> Floats:
        """(2, columns): the ceiling's line, then the floor's."""
        return np.array([self.ceiling_latitude, self.floor_latitude])

    @property
    def longitudes(self) -> Floats:
        return column_longitudes(len(self.floor_latitude))

    def wall_range(self, camera_height: float) -> Floats:
        """Horizontal distance to the foot of the wall in each column, in the unit of `camera_height`."""
        return camera_height / np.tan(-self.floor_latitude)
