"""Compare boxes that stand in a room with what one photo of it shows."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import shapely

from panoplan.formats.recogniser import Thing
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.geometry.sphere import angles_of, bearing_of, column_longitudes, column_of, row_latitudes, row_of
from panoplan.inference.recognition import Recognition

# The columns of an array of boxes. A box's back runs from (X, Y) in the direction ANGLE, with the box on its left,
# as a wall has its room. Its top slopes from BACK_TOP to FRONT_TOP.
X, Y, ANGLE, WIDTH, DEPTH, BOTTOM, BACK_TOP, FRONT_TOP = range(8)
QUARTERS = np.array([-1, 0, 1]) * np.pi / 2


def axes_of(boxes: Floats) -> tuple[Floats, Floats]:
    """Unit vectors (..., 2) along each box's back, and towards its front."""
    axes = np.cos(boxes[..., ANGLE, None] - QUARTERS)
    return axes[..., 1:], axes[..., :2]


def corners_of(boxes: Floats) -> Floats:
    """(..., 4, 2), counter-clockwise from the start of the back."""
    along, front = axes_of(boxes)
    start, along, front = boxes[..., :ANGLE], along * boxes[..., [WIDTH]], front * boxes[..., [DEPTH]]
    return np.stack([start, start + along, start + along + front, start + front], -2)


@dataclass(frozen=True, eq=False)
class Sight:
    """In the room's frame, in metres. Maps are (rows, columns), as those of the recognition are."""

    recognition: Recognition
    layout: Layout
    position: Floats  # (3,), of the camera
    heading: float  # counter-clockwise, from the photo's level frame to the room's

    @property
    def is_inside(self) -> bool:
        return bool(shapely.contains_xy(shapely.Polygon(self.layout.floor), *self.position[:2]))

    @cached_property
    def things(self) -> Floats:
        """(len(Thing), rows, columns), wherever they are."""
        return np.moveaxis(self.recognition.things, -1, 0).astype(np.float32, order="C")

    @cached_property
    def here(self) -> Floats:
        """The probability that a cell shows this room and no other."""
        return 1 - self.recognition.beyond.astype(np.float32)

    @cached_property
    def longitudes(self) -> Floats:
        return column_longitudes(self.here.shape[1]) - self.heading

    @cached_property
    def rays(self) -> Floats:
        """(columns, 2)."""
        return bearing_of(self.longitudes)

    @cached_property
    def latitudes(self) -> Floats:
        """(rows, 1)."""
        return row_latitudes(len(self.here))[:, None]

    @cached_property
    def solid_angles(self) -> Floats:
        """(rows, 1), in steradians."""
        return np.cos(self.latitudes) * (np.pi / len(self.here)) ** 2

    @cached_property
    def wall_ranges(self) -> Floats:
        return Layout(self.layout.floor - self.position[:2], 1, 1).cast(self.longitudes)[0]

    def showing(self, *things: Thing) -> Floats:
        """The probability that a cell shows one of these, in this room."""
        return self.things[list(things)].sum(0) * self.here

    def sample(self, values: Floats, points: Floats) -> Floats:
        """A map of up to four channels, where it shows points (a, b, 3) of the room."""
        longitude, latitude = angles_of(points - self.position)
        x, y = column_of(longitude + self.heading, values.shape[1]), row_of(latitude, len(values))
        x, y, values = (each.astype(np.float32) for each in (x, y.clip(0, len(values) - 1), values))
        return np.asarray(cv2.remap(values, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_WRAP), float)

    def uphill(self) -> Floats:
        """(rows, columns, 2), along the room's axes."""
        away, right = np.moveaxis(self.recognition.uphill.astype(np.float32), -1, 0)[..., None]
        return away * self.rays + right * bearing_of(self.longitudes + np.pi / 2)

    def silhouettes(self, boxes: Floats, reach: Floats | None = None) -> Floats:
        """The top and bottom of each box in each column, (2, boxes, columns), in rows down from the top of the map.

        The two are equal where a box is missed, or lies further than `reach`: by default, behind a wall.
        """
        axes, offset = axes_of(boxes), self.position[:2] - boxes[:, :ANGLE]
        starts = [(offset * axis).sum(1, keepdims=True) for axis in axes]
        rates = [axis @ self.rays.T + 1e-9 for axis in axes]
        near, far = np.full(rates[0].shape, 0.01), np.full(rates[0].shape, 100.0)
        for start, rate, size in zip(starts, rates, (boxes[:, [WIDTH]], boxes[:, [DEPTH]]), strict=True):
            enters, leaves = -start / rate, (size - start) / rate
            near, far = np.maximum(near, np.minimum(enters, leaves)), np.minimum(far, np.maximum(enters, leaves))
        hit = (near < far) & (near < (self.wall_ranges + 0.05 if reach is None else reach))
        box, height = np.nonzero(hit)[0], self.position[2]
        ranges, hits = np.array([near[hit], far[hit]]), boxes[box]
        forward = (starts[1][box, 0] + ranges * rates[1][hit]) / hits[:, DEPTH]
        tops = hits[:, BACK_TOP] + forward * (hits[:, FRONT_TOP] - hits[:, BACK_TOP])
        slopes = np.array([((tops - height) / ranges).max(0), ((hits[:, BOTTOM] - height) / ranges).min(0)])
        rows = np.zeros((2, *hit.shape))
        rows[:, hit] = row_of(np.arctan(slopes), len(self.here)) + 0.5
        return rows

    def covered(self, silhouette: Floats) -> Floats:
        """The share of each cell that lies in one silhouette, (2, columns)."""
        top, bottom = (silhouette[:, None] - np.arange(len(self.here))[:, None]).clip(0, 1)
        return bottom - top


def sums_over(silhouettes: Floats, values: Floats) -> Floats:
    """Of a map, for each box."""
    row = silhouettes.astype(int).clip(0, len(values) - 1)
    cell = row * values.shape[1] + np.arange(values.shape[1])
    top, bottom = (values.cumsum(0) - values).take(cell) + (silhouettes - row) * values.take(cell)
    return (bottom - top).sum(1)
