"""A room as the directions in which a photo shows its corners: what labels hold, and all that needs no scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from panoplan.errors import FormatError
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, signed_area

MAX_CORNERS = 4096


@dataclass(frozen=True, eq=False)
class Corners:
    """In order around the room, either way round. Hidden corners count."""

    ceiling: Floats  # (corners, 3), directions in the photo frame, of any length
    floor: Floats

    @classmethod
    def of(cls, layout: Layout, photo_to_level: Floats) -> Self:
        ceiling, floor = (
            np.column_stack([layout.floor, np.full(len(layout.floor), z - layout.camera_height)]) @ photo_to_level
            for z in (layout.ceiling_height, 0)
        )
        return cls(ceiling, floor)

    def layout(self, camera_height: float, photo_to_level: Floats) -> Layout:
        """The plan comes from the floor corners, and the ceiling's height is the mean over the corners."""
        ceiling, floor = self.ceiling @ photo_to_level.T, self.floor @ photo_to_level.T
        if (floor[:, 2] >= 0).any():
            raise FormatError(f"floor corner {np.argmax(floor[:, 2] >= 0) + 1} is not below the horizon")
        plan = floor[:, :2] * camera_height / -floor[:, 2:]
        rise = np.linalg.norm(plan, axis=1) * ceiling[:, 2] / np.linalg.norm(ceiling[:, :2], axis=1)
        return Layout(plan if signed_area(plan) > 0 else plan[::-1], camera_height, camera_height + float(rise.mean()))
