"""Lay one storey of a plan on that of a true plan."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import TypeAlias

import numpy as np
import shapely

from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.pose import heading_of
from panoplan.geometry.similarity import Similarity
from panoplan.geometry.sphere import wrap
from panoplan.geometry.spread import spread_out
from panoplan.metrics.iou import GRID
from panoplan.plan.camera import Camera
from panoplan.plan.room import Room

Pair: TypeAlias = tuple[Camera, Camera]  # of one photo: the plan's, and the true one

SAME_PLACE, SAME_HEADING = 0.5, np.radians(5)  # within which a photo is placed rightly
MIN_SPREAD = 1.0  # metres from their middle, for places to tell the scale
MAX_SCALE = 2.0
TRIED = 12  # photos, spread over the storey
LARGEST = 3  # rooms
SAME_ROOM = 0.5  # IoU


def by_cameras(pairs: Sequence[Pair]) -> tuple[Similarity, Flags]:
    """The similarity that the most photos agree on, and which those are."""
    found, true = np.array([[camera.position[:2] for camera in pair] for pair in pairs]).swapaxes(0, 1)
    turns = np.array([heading_of(right.photo_to_plan @ own.photo_to_plan.T) for own, right in pairs])

    def fitted(some: Flags | list[int]) -> Similarity:
        return _through(found[some], true[some], float(np.angle(np.exp(1j * turns[some]).sum())))

    def inliers(motion: Similarity) -> Flags:
        return (np.hypot(*(motion(found) - true).T) < SAME_PLACE) & (np.abs(wrap(turns - motion.turn)) < SAME_HEADING)

    tried = spread_out(true, TRIED)
    samples = [*map(list, combinations(tried, 2)), *([each] for each in tried)]
    motion = fitted(max((inliers(fitted(sample)) for sample in samples), key=np.count_nonzero))
    return motion, inliers(motion)


def by_rooms(rooms: Sequence[Room], true: Sequence[Room]) -> Similarity:
    """For plans that share no photo. Each of the largest rooms is tried on each true one, at each quarter turn."""

    def trial(one: Room, other: Room, quarter: int) -> Similarity:
        turn = _heading(other) - _heading(one) + quarter * np.pi / 2
        motion = _through(_middles([one]), _middles([other]), turn)
        matches = match_rooms([room.moved(motion) for room in rooms], true)
        if not matches:
            return motion
        return _through(_middles([rooms[i] for i, _, _ in matches]), _middles([true[j] for _, j, _ in matches]), turn)

    largest = (sorted(each, key=lambda room: -room.area)[:LARGEST] for each in (rooms, true))
    trials = (trial(one, other, quarter) for one, other in product(*largest) for quarter in range(4))
    return max(trials, key=lambda by: sum(iou for *_, iou in match_rooms([room.moved(by) for room in rooms], true)))


def match_rooms(rooms: Sequence[Room], true: Sequence[Room]) -> list[tuple[int, int, float]]:
    """Each true room that one of `rooms` mostly covers: that one's index, its own, and their IoU."""
    ours, theirs = floors_of(rooms)[:, None], floors_of(true)
    shared = shapely.area(shapely.intersection(ours, theirs, grid_size=GRID))
    ious = shared / (shapely.area(ours) + shapely.area(theirs) - shared)
    best = ious.argmax(0).tolist() if rooms else []
    return [(i, j, min(float(ious[i, j]), 1.0)) for j, i in enumerate(best) if ious[i, j] > SAME_ROOM]


def floors_of(rooms: Sequence[Room]) -> np.ndarray:
    return np.array([shapely.Polygon(room.floor) for room in rooms], object)


def _through(found: Floats, true: Floats, turn: float) -> Similarity:
    """With this turn, and the scale and shift that bring the points closest."""
    ours, theirs = Similarity(turn)(found - found.mean(0)), true - true.mean(0)
    spread = (ours**2).sum(1).max() > MIN_SPREAD**2
    scale = float(np.clip((ours * theirs).sum() / (ours**2).sum(), 1 / MAX_SCALE, MAX_SCALE)) if spread else 1.0
    x, y = (true.mean(0) - Similarity(turn, scale=scale)(found.mean(0))).tolist()
    return Similarity(turn, (x, y), scale)


def _middles(rooms: Sequence[Room]) -> Floats:
    return shapely.get_coordinates(shapely.centroid(floors_of(rooms)))


def _heading(room: Room) -> float:
    x, y = room.layout.edges[room.layout.wall_lengths.argmax()]
    return float(np.arctan2(y, x))
