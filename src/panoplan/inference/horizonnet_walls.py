"""HorizonNet's own wall fitting (Sun et al., CVPR 2019), for figures that are to be compared with published ones.

It keeps that method's weaknesses: the plan comes from the ceiling line alone, the walls run along the photo's axes,
and a box's wall that votes for the wrong axis is misplaced. `panoplan.inference.walls` fits better.

The plan here is HorizonNet's, since votes break ties by its signs: x is to the right, y points away from the image
centre, and the ceiling is CEILING above the camera.
"""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view

from panoplan.errors import NoRoomError
from panoplan.formats.horizonnet import CEILING
from panoplan.formats.label_cor import WIDTH
from panoplan.geometry.arrays import Floats, Ints
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.layout import Layout, signed_area
from panoplan.geometry.sphere import bearing_of

PIXEL = 2 * np.pi / WIDTH
PEAK_WINDOW = 0.025  # as a share of the columns
MIN_PEAK = 0.05
TOLERANCE = 0.1  # the spread of the points that vote together, in camera heights
MIN_VOTE = 0.4  # as a share of a wall's columns
CANVAS_CENTRE = 511.5, 255.5  # where HorizonNet puts the camera on its plan


@dataclass(frozen=True)
class _Line:
    axis: int  # the coordinate that is constant along it
    position: float

    def square_at(self, ray: Floats) -> "_Line":
        """The perpendicular through the point where a ray from the camera meets this line."""
        return _Line(1 - self.axis, float(self.position * ray[1 - self.axis] / ray[self.axis]))

    def forced_onto(self, axis: int) -> "_Line":
        """Keeps its distance from the corner of HorizonNet's canvas, so a line that changes axis lands far away."""
        return _Line(axis, self.position + (CANVAS_CENTRE[self.axis] - CANVAS_CENTRE[axis]))


@dataclass(frozen=True, eq=False)
class _Segment:
    """The columns from one corner peak to the next, and the wall that they vote for."""

    points: Floats  # (columns, 2); the first lies on the ray of its first peak
    line: _Line
    score: float


def horizonnet_walls(boundary: Boundary, cuboid: bool) -> Layout:
    """A box if `cuboid`, or else a room of right angles. The camera's height is 1, and the camera may be outside.

    Raises NoRoomError where the corner score has too few peaks, or the walls enclose nothing.
    """
    if not np.isfinite([boundary.ceiling_latitude, boundary.floor_latitude, boundary.corner]).all():
        raise NoRoomError("no room found: the boundary holds something that is not a finite number")
    ceiling, floor = (
        np.clip(np.asarray(line, float), least * PIXEL, np.pi / 2 - 1.5 * PIXEL)
        for line, least in ((boundary.ceiling_latitude, 0.5), (-boundary.floor_latitude, 1.5))
    )
    distance = CEILING / np.tan(ceiling)
    camera_height = _middle_mean(distance * np.tan(floor))
    points = distance[:, None] * bearing_of(boundary.longitudes) * (1, -1)
    segments = _segments(points, _peaks(boundary.corner, cuboid), TOLERANCE * camera_height)
    plan = _crossings(_box(segments) if cuboid else _right_angles(segments)) * (1, -1) / camera_height
    if not shapely.is_valid(shapely.polygons(plan)):
        if cuboid:
            raise NoRoomError("no room found: the four walls enclose nothing")
        return horizonnet_walls(boundary, cuboid=True)
    return Layout(plan if signed_area(plan) > 0 else plan[::-1], 1.0, 1 + CEILING / camera_height)


def _middle_mean(values: Floats) -> float:
    low, high = np.percentile(values, (25, 75))
    return float(values[(low <= values) & (values <= high)].mean())


def _peaks(corner: Floats, cuboid: bool) -> Ints:
    window = max(round(PEAK_WINDOW * len(corner)), 3)
    highest = sliding_window_view(np.pad(corner, (window // 2, (window - 1) // 2), "wrap"), window).max(1)
    peaks = np.flatnonzero((corner == highest) & (corner > (0 if cuboid else MIN_PEAK)))
    if len(peaks) < (least := 4 if cuboid else 3):
        raise NoRoomError(f"no room found: HorizonNet's wall fitting needs {least} corners, and found {len(peaks)}")
    return np.sort(peaks[np.argsort(-corner[peaks], kind="stable")[:4]]) if cuboid else peaks


def _segments(points: Floats, peaks: Ints, tolerance: float) -> list[_Segment]:
    """Rightwards, from the one that spans the seam."""
    before_first, *between, after_last = np.split(points, peaks)
    segments = []
    for part in (np.concatenate([after_last, before_first]), *between):
        too_few = len(part) * WIDTH / len(points) < tolerance  # a count against a length, as published
        votes = [_vote(values, tolerance, too_few) for values in part.T]
        axis = 0 if votes[0][:2] > votes[1][:2] else 1
        score, _, position = votes[axis]
        segments.append(_Segment(part, _Line(axis, position), score))
    return segments


def _vote(values: Floats, tolerance: float, too_few: bool) -> tuple[float, float, float]:
    """The share of the values in the largest close group, their closeness to its mean, and that mean."""
    values = np.sort(values)
    sizes = values.searchsorted(values + tolerance, "right") - np.arange(len(values))
    first, size = sizes.argmax(), sizes.max()
    if too_few or size < MIN_VOTE * len(values):
        share, position = 0.0, np.median(values)
    else:
        share, position = size / len(values), values[first : first + size].mean()
    return float(share), -float(np.abs(values - position).mean()), float(position)


def _box(segments: list[_Segment]) -> list[_Line]:
    for_x = [segment.score if segment.line.axis == 0 else -segment.score for segment in segments]
    first_axis = 0 if sum(for_x[::2]) > sum(for_x[1::2]) else 1
    return [segment.line.forced_onto((first_axis + i) % 2) for i, segment in enumerate(segments)]


def _right_angles(segments: list[_Segment]) -> list[_Line]:
    """Settles the segments from the surest down, each as the one or two walls that square it with its neighbours."""
    count = len(segments)
    walls: list[list[_Line]] = [[] for _ in segments]
    queue = [(i, False) for i in sorted(range(count), key=lambda i: -segments[i].score)]
    while queue:
        i, has_waited = queue.pop(0)
        line, points, following = segments[i].line, segments[i].points, (i + 1) % count
        left, right = walls[i - 1][-1:], walls[following][:1]
        joins = [wall.square_at(points[0]) for wall in left]
        joins += [wall.square_at(segments[following].points[0]) for wall in right]
        if len(joins) == 2 and joins[0].axis != joins[1].axis:
            walls[i] = joins
        elif not joins or joins[0].axis == line.axis:
            walls[i] = [line]
        elif len(joins) == 2:
            walls[i] = [_Line(1 - line.axis, float(points[:, 1 - line.axis].mean()))]
        elif has_waited:
            walls[i] = [*joins, line] if left else [line, *joins]
        else:
            queue.append((i, True))
    return [line for lines in walls for line in lines]


def _crossings(lines: list[_Line]) -> Floats:
    pairs = zip(lines, lines[1:] + lines[:1], strict=True)
    return np.array([(a.position, b.position) if a.axis == 0 else (b.position, a.position) for a, b in pairs])
