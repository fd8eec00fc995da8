"""Change a floor's polygon without turning any of its walls."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.layout import Layout, cross
from panoplan.geometry.similarity import Similarity
from panoplan.plan.fabric import wall_axes

IN_LINE = 1e-6  # metres, and the sine between two walls: what rounding leaves
STRAIGHT = 0.2  # the sine of a turn that is too slight to be a corner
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


def without_steps(floor: Floats) -> Floats:
    """Where a cut leaves a tiny step in a wall, the outer part comes in to the inner."""
    layout = Layout(floor, 1, 2)
    along, out = wall_axes(layout)
    for step in np.flatnonzero(layout.wall_lengths < MIN_WALL).tolist():
        before, after = step - 1, (step + 1) % len(floor)
        if out[before] @ out[after] > 1 - IN_LINE and abs(along[step] @ out[after]) > 1 - IN_LINE:
            outer, corners = after if along[step] @ out[after] > 0 else before, floor.copy()
            corners[[outer, (outer + 1) % len(floor)]] -= layout.wall_lengths[step] * out[outer]
            if (room := shapely.Polygon(corners)).is_valid:
                return without_steps(corners_of(room))
    return floor


def box_around(points: Floats, axis: float, margin: float) -> shapely.Polygon:
    """With its sides along and across the axis."""
    turned = Similarity(-axis)(points)
    box = shapely.box(*turned.min(0) - margin, *turned.max(0) + margin)
    return shapely.Polygon(Similarity(axis)(shapely.get_coordinates(box)))


def grown(shape: BaseGeometry, by: float) -> BaseGeometry:
    """With sharp corners, whose mitres GEOS may let cross each other."""
    with np.errstate(divide="ignore", invalid="ignore"):  # raised by mitres that it then leaves out
        return valid(valid(shape).buffer(by, join_style="mitre"))


def valid(shape: BaseGeometry) -> BaseGeometry:
    return shape if shape.is_valid else shapely.make_valid(shape, method="structure", keep_collapsed=False)


def without_slivers(shape: BaseGeometry, width: float) -> BaseGeometry:
    return grown(grown(shape, -width / 2), width / 2)


def can_shift(floor: Floats) -> Flags:
    """Whether each wall has a true corner at both ends, and so can move without turning its neighbours."""
    along = wall_axes(Layout(floor, 1, 2))[0]
    turns = np.abs(cross(np.roll(along, 1, 0), along)) >= STRAIGHT
    return turns & np.roll(turns, -1)


def shifted(floor: Floats, shifts: Floats) -> Floats:
    """With each wall moved out along its normal. A wall stays where moving it would fold the floor."""
    layout, shifts = Layout(floor, 1, 2), shifts.copy()
    along, out = wall_axes(layout)
    before = np.roll(out, 1, 0)
    sine = cross(before, out)[:, None]
    for _ in floor:
        mitres = (np.roll(shifts, 1)[:, None] * out - shifts[:, None] * before)[:, ::-1] * (1, -1)
        straight = np.abs(sine) < STRAIGHT
        corners = floor + np.where(
            straight, out * (shifts + np.roll(shifts, 1))[:, None] / 2, mitres / np.where(straight, 1, sine)
        )
        folded = ((np.roll(corners, -1, 0) - corners) * along).sum(1) < np.minimum(layout.wall_lengths / 2, MIN_WALL)
        if not folded.any():
            return corners if shapely.Polygon(corners).is_valid else floor
        shifts[np.roll(folded, 1) | np.roll(folded, -1)] = 0
    return floor
