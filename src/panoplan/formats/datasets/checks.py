"""What must hold of any label before a model learns from it. Corners count from 1, in the order of the file."""

import numpy as np
import shapely

from panoplan.errors import FormatError
from panoplan.geometry.arrays import Floats
from panoplan.geometry.corners import MAX_CORNERS
from panoplan.geometry.layout import Layout, signed_area

NEAREST_WALL = 0.005  # camera heights, which is under a centimetre


def check_layout(plan: Floats, camera_height: float, ceiling_height: float) -> Layout:
    """The room of a sound plan, which may run either way round."""
    if ceiling_height <= camera_height:
        raise FormatError("the ceiling is not above the camera: give its height from the floor")
    check_plan(plan / camera_height)
    return Layout(plan if signed_area(plan) > 0 else plan[::-1], camera_height, ceiling_height)


def check_plan(plan: Floats) -> None:
    """`plan` is (corners, 2) in camera heights, around the camera, either way round."""
    if not 3 <= len(plan) <= MAX_CORNERS:
        raise FormatError(f"it has {len(plan)} corners, and needs from 3 to {MAX_CORNERS}")
    repeats = (plan == np.roll(plan, -1, 0)).all(1)
    if repeats.any():
        raise FormatError(f"{_wall(int(repeats.argmax()), len(plan))} has no length: list each corner once")
    room, camera = shapely.Polygon(plan), shapely.Point(0, 0)
    if not room.is_valid:
        raise FormatError(f"it crosses itself{_crossing(plan)}: list the corners in order around the room, unsorted")
    if not room.contains(camera) or room.exterior.distance(camera) < NEAREST_WALL:
        nearest = _wall(int(shapely.distance(_walls(plan), camera).argmin()), len(plan))
        place = "on" if room.intersects(camera) else "outside the room, beyond"
        raise FormatError(f"the camera is {place} {nearest}: label the room that the camera stands in, all round")


def _walls(plan: Floats) -> np.ndarray:
    return np.asarray(shapely.linestrings(np.stack([plan, np.roll(plan, -1, 0)], 1)))


def _wall(index: int, corners: int) -> str:
    return f"the wall from corner {index + 1} to corner {(index + 1) % corners + 1}"


def _crossing(plan: Floats) -> str:
    walls, count = _walls(plan), len(plan)
    tree = shapely.STRtree(walls)
    for first, wall in enumerate(walls):
        for second in sorted(tree.query(wall, "intersects").tolist()):
            if 1 < second - first < count - 1:
                return f" where {_wall(first, count)} meets {_wall(second, count)}"
    return ""
