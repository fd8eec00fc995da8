"""Whether two photos, put in given places, show one room: checks that owe nothing to the matched keypoints."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Self

import cv2
import numpy as np
import shapely

from panoplan.geometry.arrays import Floats
from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.sphere import angles_of, bearing_of, column_longitudes, direction_of, row_latitudes
from panoplan.photo.resample import sample
from panoplan.registration.view import COLUMNS, GLANCE_WIDTH, View, columns_of

NEAR, NEAR_SHARE, NEAR_TURN = (
    0.15,
    0.2,
    np.radians(4),
)  # two readings of one relative pose: camera heights, and of its length

STRIDE = 8  # of the columns whose walls are compared
_BEARINGS = bearing_of(column_longitudes(COLUMNS)[::STRIDE])
ON_WALL = 0.08  # as a share of the distance, and a little more near by
THROUGH_WALL = 0.3  # camera heights, beyond ON_WALL
IN_DOOR = 0.17  # camera heights from the wall
WELL_INSIDE = 1.2  # times as far as a camera that the wall behind it is

CELL = 8  # pixels of a glance
ROWS = slice(16, 104)  # without the poles
MIN_CONTRAST = 0.012  # of a cell's log brightness, once its slope is taken out
MAX_GAMMA = 1.7  # between two photos' tone curves
OTHER_COLOUR = 0.16  # the difference between logarithms, beyond that of the exposures

# In nats: for all the walls being seen through, for each cell that differs, and for all the patterned ones matching.
THROUGH_PENALTY, UNLIKE_PENALTY, ALIKE_GAIN = 30.0, 0.012, 3.0


@dataclass(frozen=True, eq=False)
class RelativePose:
    """One camera as another sees it: in that other's level frame, with the origin at its lens, in its height."""

    position: Floats  # (..., 3)
    rotation: Floats  # from the one's level frame to the other's

    @property
    def height(self) -> Floats:
        """The two stand on one floor."""
        return np.maximum(1 + self.position[..., 2], 0.05)

    @property
    def reversed(self) -> Self:
        return type(self)(-self.position @ self.rotation / self.height[..., None], self.rotation.T)


def relative_pose(first: Pose, second: Pose) -> RelativePose:
    to_first = first.photo_to_world.T
    return RelativePose(
        to_first @ (second.position - first.position) / first.position[2], to_first @ second.photo_to_world
    )


def nearest_pairs(
    one: Mapping[int, Pose], other: Mapping[int, Pose], count: int
) -> Iterator[tuple[int, int, RelativePose]]:
    """Of photos, one from each of two groups that are in one frame, the nearest first."""
    ours, theirs = list(one), list(other)
    here, there = (np.reshape([pose.position for pose in group.values()], (-1, 3)) for group in (one, other))
    for index in np.argsort(np.linalg.norm(here[:, None] - there, axis=2), axis=None)[:count].tolist():
        first, second = ours[index // len(theirs)], theirs[index % len(theirs)]
        yield first, second, relative_pose(one[first], other[second])


def standing(first: View, second: View, relative: RelativePose) -> tuple[bool, bool]:
    """Whether the second camera is well inside the first's room, and the first in the second's."""
    return bool(first.reach(relative.position) > WELL_INSIDE), bool(
        second.reach(relative.reversed.position) > WELL_INSIDE
    )


def agree(one: RelativePose, other: RelativePose) -> bool:
    near = np.linalg.norm(one.position - other.position) < NEAR + NEAR_SHARE * np.linalg.norm(one.position)
    return bool(near and abs(heading_of(one.rotation.T @ other.rotation)) < NEAR_TURN)


def walls_against(view: View, other: View, relative: RelativePose) -> tuple[Floats, Floats]:
    """The shares of a view's walls that lie on the other's, and that the other sees straight through.

    Each column counts by how far away its wall is, up to a point, so a door frame beside the lens counts for little.
    """
    ranges = view.wall_ranges[::STRIDE]
    points = _BEARINGS * ranges[:, None]
    turn = relative.rotation[:2, :2]
    seen = (points @ turn - (relative.position[..., :2] @ turn)[..., None, :]) / relative.height[..., None, None]
    distance, expected = np.sqrt(seen[..., 0] ** 2 + seen[..., 1] ** 2), other.wall_ranges[columns_of(seen)]
    short, slack = expected - distance, ON_WALL * (distance + 0.5)
    weights = np.minimum(ranges, 1.5) / np.minimum(ranges, 1.5).sum()
    through = (short > slack + THROUGH_WALL) & ~view.doorways[::STRIDE]
    return np.exp(-0.5 * (short / slack) ** 2) @ weights, through @ weights


@dataclass(frozen=True)
class Similarity:
    """Counts of the cells of one photo that the other should show too."""

    cells: int
    other_colour: int
    patterned: int  # in either photo
    alike: int  # of those

    @property
    def alike_share(self) -> float:
        """A handful of cells cannot make it high."""
        return self.alike / (self.patterned + 10)

    def __add__(self, other: Self) -> Self:
        return type(self)(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))


def similarity_of(view: View, other: View, relative: RelativePose) -> Similarity:
    """Paint the other photo onto this one's walls and ceiling, above the furniture, and compare them cell by cell."""
    rays = _glance_rays()
    points = rays * view.reach(rays)[..., None]
    seen = (points - relative.position.astype(np.float32)) @ (relative.rotation / relative.height).astype(np.float32)
    theirs, ours = sample(other.glance, *angles_of(seen)), view.glance[ROWS]

    middle = (slice(CELL // 2, None, CELL),) * 2
    there, here = seen[middle], points[middle]
    in_view = (other.reach(there) > 0.8) | other.doorways[columns_of(there)]
    zoom = np.linalg.norm(there, axis=-1) * relative.height / np.linalg.norm(here, axis=-1)
    aside = view.doorways[columns_of(here)] & (here[..., 2] < 0.8 * view.rise)
    shared = in_view & ~aside & (zoom < 3) & (zoom > 1 / 3) & (here[..., 2] > -0.45)
    shared &= ours[middle].any(-1) & theirs[middle].any(-1) & _faces_both(here, relative.position, view)
    if not shared.any():
        return Similarity(0, 0, 0, 0)

    cells = np.log(np.array([_cells(ours)[shared], _cells(theirs)[shared]], np.float32) + 20)
    colours = np.full(CELL**2, CELL**-2, np.float32) @ cells
    colours -= np.median(colours, 1, keepdims=True)
    contrasts = np.abs(colours).mean((1, 2)) + 0.02
    gamma = np.sqrt(np.clip(contrasts[0] / contrasts[1], 1 / MAX_GAMMA, MAX_GAMMA))
    difference = colours[0] / gamma - colours[1] * gamma
    difference -= np.median(difference, 0)
    brightness = difference.mean(1, keepdims=True)
    other_colour = np.abs(brightness[:, 0]) + 3 * np.abs(difference - brightness).max(1) > OTHER_COLOUR

    detail = (cells[..., 0] + cells[..., 1] + cells[..., 2]) / 3 @ _without_slope()
    contrast = np.sqrt((detail**2).mean(-1))
    patterned = contrast.max(0) > 2 * MIN_CONTRAST
    correlation = (detail[0] * detail[1]).mean(-1) / np.maximum(contrast, MIN_CONTRAST).prod(0)
    return Similarity(
        *(int(flags.sum()) for flags in (shared, other_colour, patterned, patterned & (correlation > 0.6)))
    )


def objection(first: View, second: View, relative: RelativePose, in_door: bool = False) -> tuple[float, Similarity]:
    """In nats, how much the walls and the pictures speak against the two photos standing so. It may be below zero.

    A photo `in_door` may take two rooms for one, so the walls that it sees through count half.
    """
    similarity = similarity_of(first, second, relative) + similarity_of(second, first, relative.reversed)
    through = (walls_against(first, second, relative)[1] + walls_against(second, first, relative.reversed)[1]) / 2
    nats = (
        THROUGH_PENALTY * through / (1 + in_door)
        + UNLIKE_PENALTY * (similarity.patterned - similarity.alike + similarity.other_colour)
        - ALIKE_GAIN * similarity.alike_share
    )
    return float(nats), similarity


def stands_in_door(view: View, relative: RelativePose) -> bool:
    """Whether the other camera is in one of this view's doorways, where chance would seldom put it."""
    place = shapely.Point(relative.position[:2])
    on_wall = shapely.LinearRing(view.fit.layout.floor).distance(place) < IN_DOOR
    return bool(on_wall and view.doorways[columns_of(relative.position)])


def _faces_both(points: Floats, position: Floats, view: View) -> np.ndarray:
    """Whether the way from each point to the other camera starts into the room, and leaves it by no solid wall."""
    steps = points + np.array([0.1, 0.3, 0.5, 0.7, 0.9])[:, None, None, None] * (position - points)
    columns = columns_of(steps)
    inside = np.hypot(steps[..., 0], steps[..., 1]) < view.wall_ranges[columns] + 0.02
    return (inside | view.doorways[columns]).all(0) & inside[0]


def _cells(picture: np.ndarray) -> np.ndarray:
    """(rows of cells, columns of cells, pixels, 3)"""
    rows, columns = picture.shape[0] // CELL, picture.shape[1] // CELL
    soft = cv2.GaussianBlur(picture, (3, 3), 0.8)
    return soft.reshape(rows, CELL, columns, CELL, 3).swapaxes(1, 2).reshape(rows, columns, CELL**2, 3)


@cache
def _glance_rays() -> Floats:
    latitudes = row_latitudes(GLANCE_WIDTH // 2)[ROWS, None]
    return direction_of(column_longitudes(GLANCE_WIDTH), latitudes).astype(np.float32)


@cache
def _without_slope() -> Floats:
    planes = np.column_stack([np.ones(CELL**2), *np.divmod(np.arange(CELL**2), CELL)])
    return (np.eye(CELL**2) - planes @ np.linalg.pinv(planes)).astype(np.float32)
