"""Change a floor's polygon without turning any of its walls."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, cross
from panoplan.plan.fabric import wall_axes

IN_LINE = 1e-6  # metres, and the sine between two walls: what rounding leaves
MIN_WALL = 0.03  # metres, that moving its neighbours leaves of a wall


def corners_of(polygon: BaseGeometry) -> Floats:
    """Counter-clockwise, without holes or corners that do not turn, some of which shapely's `simplify` keeps."""
    corners = shapely.get_coordinates(shapely.get_exterior_ring(shapely.orient_polygons(polygon)))[:-1]
    while len(corners) > 3:
        before, after = corners - np.roll(corners, 1, 0), np.roll(corners, -1, 0) - corners
        bulges = np.abs(cross(before, after)) / (np.hypot(*before.T) + np.hypot(*after.T) + IN_LINE)
        if bulges.min() > IN_LINE:
            break
        corners = np.delete(corners, bulges.argmin(), 0)
    return corners


def grown(shape: BaseGeometry, by: float) -> BaseGeometry:
    with np.errstate(divide="ignore", invalid="ignore"):  # raised inside GEOS by mitres that it then leaves out
        return shape.buffer(by, join_style="mitre")


def without_slivers(shape: BaseGeometry, width: float) -> BaseGeometry:
    return grown(grown(shape, -width / 2), width / 2)


def shifted(floor: Floats, shifts: Floats) -> Floats:
    """With each wall moved out along its normal. A wall stays where moving it would fold the floor."""
    layout, shifts = Layout(floor, 1, 2), shifts.copy()
    along, out = wall_axes(layout)
    before = np.roll(out, 1, 0)
    sine = cross(before, out)[:, None]
    for _ in floor:
        mitres = (np.roll(shifts, 1)[:, None] * out - shifts[:, None] * before)[:, ::-1] * (1, -1)
        straight = np.abs(sine) < 0.2
        corners = floor + np.where(
            straight, out * (shifts + np.roll(shifts, 1))[:, None] / 2, mitres / np.where(straight, 1, sine)
        )
        folded = ((np.roll(corners, -1, 0) - corners) * along).sum(1) < np.minimum(layout.wall_lengths / 2, MIN_WALL)
        if not folded.any():
            return corners if shapely.Polygon(corners).is_valid else floor
        shifts[np.roll(folded, 1) | np.roll(folded, -1)] = 0
    return floor
