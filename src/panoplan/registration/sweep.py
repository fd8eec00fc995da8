"""A plane sweep: find what a doorway shows on another photo's walls, with no door to go by.

The other's walls are drawn in elevation. What shows through the doorway is drawn likewise, as if it were a wall at each
of many distances. At the right distance a thing is at one height in both, so only rows are searched, and each match
gives a whole pose. That finds a room across a lobby in which no photo was taken.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Ints, Pixels
from panoplan.registration.dense import CELL, describe
from panoplan.registration.interior import MAX_ALONG, Doorway, Interior
from panoplan.registration.planar import Motions, Points, across, dot, motions_of

# Lengths are in camera heights.
SIDE, ROWS, MIN_COLUMNS = 0.13, 12, 3  # of a cell; and the cells up a wall from the floor, and across it
NEAREST, FARTHEST, FARTHER = 0.5, 5.0, 1.16  # behind the doorway, from the camera, and from one plane to the next
SLANT = np.cos(np.radians(60))  # of a plane, from the line of sight
BIN, BINS = 0.2, 81  # of the places that matches vote for, and how many there are each way
APART = 4  # bins between two places that are found
HEIGHTS = (SIDE * (ROWS - (np.arange(ROWS * CELL) + 0.5) / CELL) - 1).astype(np.float32)[:, None]


@dataclass(frozen=True, eq=False)
class Elevation:
    """Upright planes of a view, side by side."""

    descriptors: Floats  # (ROWS, columns, channels)
    points: Points  # of each column
    normals: Points  # away from the camera
    starts: Ints  # the first column of each plane
    axis: complex  # a way in which the walls of its room run

    @classmethod
    def of_walls(cls, room: Interior) -> Self:
        counts = (np.abs(room.edges) / SIDE).astype(int).clip(1, MAX_ALONG)
        walls = [a + b * _ticks(n) / n for a, b, n in zip(room.corners, room.edges, counts, strict=True)]
        descriptors = describe(np.hstack([_drawn(room, wall) for wall in walls]))
        points, normals = np.concatenate(walls)[CELL // 2 :: CELL], np.repeat(room.normals, counts)
        seen = room.holds(0.97 * points) & (dot(points, normals) > 0)
        return cls(
            descriptors[:, seen], points[seen], normals[seen], np.zeros(1, int), np.exp(1j * room.view.features.heading)
        )

    @classmethod
    def through(cls, room: Interior, doorway: Doorway) -> Self | None:
        if not (planes := list(_planes(room, doorway))):
            return None
        descriptors = np.hstack([describe(_drawn(room, points)) for points, _ in planes])
        counts, points = [len(each) // CELL for each, _ in planes], np.concatenate([each for each, _ in planes])
        normals = np.repeat([normal for _, normal in planes], counts)
        return cls(descriptors, points[CELL // 2 :: CELL], normals, np.cumsum([0, *counts[:-1]]), doorway.normal)


def sweep(
    through: Elevation, walls: Elevation, other: Interior, same_room: bool = False
) -> list[tuple[float, Motions]]:
    """The two motions to the other's frame that have the most votes, with those votes.

    Unless the two may be in the `same_room`, the camera must stand outside the other's.
    """
    if not (len(through.points) and len(walls.points)):
        return []
    cosines = through.descriptors @ walls.descriptors.swapaxes(1, 2)
    best = cosines.argmax(2)
    scores = np.take_along_axis(cosines, best[..., None], 2)[..., 0]
    planes = np.searchsorted(through.starts, np.arange(len(through.points)), "right") - 1
    rivals = np.maximum.reduceat(cosines, through.starts, 1)[np.arange(ROWS)[:, None], planes, best]
    rows, ours = np.nonzero((scores >= rivals) & (scores > 0))
    theirs, square = best[rows, ours], np.exp(1j * other.view.features.heading) / through.axis

    turns = walls.normals[theirs] / through.normals[ours]
    shifts = walls.points[theirs] - turns * through.points[ours]
    quarters = np.rint(np.angle(turns / square) / (np.pi / 2)).astype(int) % 4
    x, y = (
        np.rint(each / BIN).astype(int).clip(-(BINS // 2), BINS // 2) + BINS // 2 for each in (shifts.real, shifts.imag)
    )
    weights = scores[rows, ours] ** 3 * (same_room | ~other.holds(shifts, -BIN))
    counts = np.bincount((y * BINS + x) * 4 + quarters, weights, 4 * BINS**2).reshape(BINS, BINS, 4)
    votes = cv2.GaussianBlur(counts.astype(np.float32), (5, 5), 0.8)
    found = []
    for _ in range(2):
        row, column, quarter = np.unravel_index(votes.argmax(), votes.shape)
        if votes[row, column, quarter] > 0:
            shift = BIN * complex(column - BINS // 2, row - BINS // 2)
            found.append((float(votes[row, column, quarter]), motions_of(square * 1j**quarter, shift)))
        votes[max(row - APART, 0) : row + APART + 1, max(column - APART, 0) : column + APART + 1, quarter] = 0
    return found


def _planes(room: Interior, doorway: Doorway) -> Iterator[tuple[Points, complex]]:
    """Square to the doorway or along it: the point of each column of pixels, and the normal."""
    for normal in (doorway.normal * turn for turn in (1, 1j, -1j)):
        sights = room.bearings[doorway.columns] / normal
        facing = sights.real > SLANT
        slopes, cosines = sights.imag[facing] / sights.real[facing], sights.real[facing]
        nearest = (room.ranges[doorway.columns][facing] + NEAREST) * cosines
        distance = nearest.min(initial=np.inf)
        while len(shown := slopes[(nearest <= distance) & (distance < FARTHEST * cosines)]):
            if (count := int(np.ptp(shown) * distance / SIDE)) >= MIN_COLUMNS:
                yield normal * (distance + 1j * (distance * shown.min() + SIDE * _ticks(count))), normal
            distance *= FARTHER


def _ticks(cells: int) -> Floats:
    return (np.arange(cells * CELL) + 0.5) / CELL


def _drawn(room: Interior, points: Points) -> Pixels:
    ranges = np.abs(points).astype(np.float32)
    y = 0.5 - np.arctan2(HEIGHTS, ranges) / np.float32(np.pi)
    return room.grey_at(np.broadcast_to(across(points), y.shape), y, SIDE / CELL / float(np.median(ranges)))
