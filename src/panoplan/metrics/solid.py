"""A room in the form in which it is scored."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely

from panoplan.errors import FormatError
from panoplan.geometry.arrays import Floats
from panoplan.geometry.corners import Corners
from panoplan.geometry.layout import Layout, signed_area
from panoplan.metrics.visibility import VisibilityPolygon

CAMERA_HEIGHT = 1.6  # labels have no scale, so the field compares both rooms as if seen from this height


@dataclass(frozen=True, eq=False)
class Solid:
    """A simple room seen from CAMERA_HEIGHT. A label's ceiling corners keep the places at which they were marked."""

    layout: Layout  # under the mean ceiling
    ceiling: Floats  # (corners, 2): where the ray to each ceiling corner is 1 above the camera
    floor_view: VisibilityPolygon | None  # None where the camera is outside
    ceiling_view: VisibilityPolygon | None

    @classmethod
    def of(cls, room: Layout | Corners) -> Self:
        """Takes either winding. Raises FormatError for what is no room."""
        floor, ceiling, rise = _from_layout(room) if isinstance(room, Layout) else _from_corners(room)
        if len(floor) < 3 or not (np.isfinite(floor).all() and np.isfinite(ceiling).all() and np.isfinite(rise)):
            raise FormatError("it needs 3 corners or more, each a finite number")
        if signed_area(floor) < 0:
            floor, ceiling = floor[::-1], ceiling[::-1]
        view = VisibilityPolygon.of(floor)
        if not (view and view.whole) and not shapely.is_valid(shapely.polygons(floor)):
            raise FormatError("its outline crosses itself: list the corners in order around the room")
        ceiling_view = None
        if view is not None:
            flat = np.abs(ceiling * rise - floor).max() < 1e-9
            ceiling_view = (None if flat else VisibilityPolygon.of(ceiling)) or VisibilityPolygon(
                view.limits, view.walls * rise, view.whole
            )
        return cls(Layout(floor, CAMERA_HEIGHT, CAMERA_HEIGHT + rise), ceiling, view, ceiling_view)


def _from_layout(layout: Layout) -> tuple[Floats, Floats, float]:
    if not 0 < layout.camera_height < layout.ceiling_height:
        raise FormatError("the camera is not between the floor and the ceiling")
    factor = CAMERA_HEIGHT / float(layout.camera_height)
    floor, rise = np.asarray(layout.floor, float) * factor, float(layout.ceiling_height) * factor - CAMERA_HEIGHT
    return floor, floor / rise, rise


def _from_corners(corners: Corners) -> tuple[Floats, Floats, float]:
    if (corners.floor[:, 2] >= 0).any():
        raise FormatError(f"floor corner {np.argmax(corners.floor[:, 2] >= 0) + 1} is not below the horizon")
    if (corners.ceiling[:, 2] <= 0).any():
        raise FormatError(f"ceiling corner {np.argmax(corners.ceiling[:, 2] <= 0) + 1} is not above the horizon")
    floor = corners.floor[:, :2] * (-CAMERA_HEIGHT / corners.floor[:, 2:])
    ceiling = corners.ceiling[:, :2] / corners.ceiling[:, 2:]
    with np.errstate(divide="ignore", invalid="ignore"):
        return floor, ceiling, float((np.hypot(*floor.T) / np.hypot(*ceiling.T)).mean())
