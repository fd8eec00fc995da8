"""Join the walls in view into a floor polygon, completing those behind occluding corners."""

import numpy as np
import shapely

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import cross
from panoplan.geometry.sphere import bearing_of
from panoplan.inference.walls import tuning
from panoplan.inference.walls.evidence import Evidence
from panoplan.inference.walls.lines import MIN_INVERSE_RANGE, QUARTER, Chain

CAMERA = shapely.Point(0, 0)
NEGLIGIBLE = 1e-6  # camera heights


def deepest_unnoticed_step(turn: Floats, evidence: Evidence) -> Floats:
    """To what share of its inverse range a wall can step back squarely, with the step's side too narrow to be noticed.

    `turn` is the angle from the wall's closest point to its end: positive where the side faces the camera.
    """
    noticed = 3 * np.pi / len(evidence.weight) + 3 * evidence.softness * tuning.SIDEWAYS_SIGMA
    return (1 - noticed / np.maximum(np.sin(turn) * np.cos(turn), noticed)).astype(np.float32)


def closed_floor(chain: Chain, evidence: Evidence) -> Floats | None:
    """The room's corners, counter-clockwise, or None where the walls do not close around the camera."""
    line_of_column, poles = chain.line_of_column, chain.lines.poles
    half_column = np.pi / len(line_of_column)
    area_in_view = half_column * float(np.sum(evidence.blend**-2.0))
    corners: list[Floats] = []
    for column in np.flatnonzero(line_of_column != np.roll(line_of_column, 1)):
        old, new = line_of_column[column - 1], line_of_column[column]
        if not chain.jumps[column]:
            corners.append(_crossing(poles[old], poles[new]))
            continue
        longitude = evidence.longitudes[column] - half_column
        old_inverse_range, new_inverse_range = poles[[old, new]] @ bearing_of(longitude)
        if min(old_inverse_range, new_inverse_range) < MIN_INVERSE_RANGE:
            return None
        near, far, hidden_side = (old, new, -1) if old_inverse_range > new_inverse_range else (new, old, 1)
        step = min(old_inverse_range, new_inverse_range) / max(old_inverse_range, new_inverse_range)
        back = _return_longitude(chain, near, longitude, hidden_side, step, evidence)
        hidden = _hidden_corners(poles, near, far, bearing_of(longitude), bearing_of(back), area_in_view)
        corners += hidden[::-hidden_side]
    return _simple_polygon(np.array(corners[::-1])) if len(corners) >= 3 else None


def _return_longitude(
    chain: Chain, near: int, longitude: float, hidden_side: int, step: float, evidence: Evidence
) -> float:
    """Which way the wall runs that turns away from an occluding corner: along a main axis where one is out of view.

    `hidden_side` is 1 where the occluding wall lies at greater longitudes than its corner, and otherwise -1.
    `step` is the far wall's inverse range as a share of the occluding wall's.
    """
    facing = float(chain.lines.longitude[near])
    if chain.lines.square[near]:
        in_plain_view = step < deepest_unnoticed_step(np.array(hidden_side * (longitude - facing)), evidence)
        return longitude if in_plain_view and not chain.lines.square.all() else facing
    along_axis = longitude + hidden_side * (hidden_side * (chain.axis - longitude) % QUARTER)
    return along_axis if np.cos(along_axis - facing) > 0.2 else longitude


def _hidden_corners(poles: Floats, near: int, far: int, sight: Floats, back: Floats, area: float) -> list[Floats]:
    """The corners from an occluding one, which lies along `sight`, to the far wall. The return wall runs `back`."""
    corner, last_seen = sight / (sight @ poles[near]), sight / (sight @ poles[far])
    if back @ poles[far] > 0.5 * np.hypot(*poles[far]) or abs(cross(sight, back)) < NEGLIGIBLE:
        return [corner, corner + back * (1 - corner @ poles[far]) / (back @ poles[far])]

    # The far wall runs alongside the return wall: they are the sides of a wing whose end is out of view.
    width = max(abs(float(cross(back, last_seen - corner))), NEGLIGIBLE)
    seen_depth, run_on = last_seen @ back, min(tuning.WING_DEPTH * width, tuning.WING_AREA * area / width)
    # A wall that is seen elsewhere at about that depth most likely carries on behind the corner.
    depths = 1 / (poles[(np.abs(cross(poles, back)) < NEGLIGIBLE) & (poles @ back > 0)] @ back)
    in_line = depths[(depths > seen_depth) & (depths < seen_depth + 2 * run_on)]
    depth = in_line.min() if len(in_line) else seen_depth + run_on
    return [corner, corner + back * (depth - corner @ back), _crossing(back / depth, poles[far])]


def _crossing(first: Floats, second: Floats) -> Floats:
    """Where the lines with these poles cross; not finite if they are parallel."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.array([second[1] - first[1], first[0] - second[0]]) / cross(first, second)


def _simple_polygon(corners: Floats) -> Floats | None:
    """The part of the polygon that holds the camera, without crossings, holes or corners that do not turn."""
    if not np.isfinite(corners).all():
        return None
    polygon = shapely.Polygon(corners)
    for part in shapely.get_parts(polygon if polygon.is_valid else polygon.buffer(0)):
        room = shapely.orient_polygons(shapely.polygons(shapely.get_exterior_ring(part)).simplify(NEGLIGIBLE))
        if room.is_valid and room.contains(CAMERA) and room.exterior.distance(CAMERA) > NEGLIGIBLE:
            return shapely.get_coordinates(room)[:-1]
    return None
