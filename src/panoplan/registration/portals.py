"""A close look through a doorway: the other photo is redrawn as the one would see it there, and the two are matched."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.geometry.sphere import direction_of
from panoplan.registration.dense import CELL, CellMatches, describe, match_cells
from panoplan.registration.guided import BEYOND_SIGMA, misses
from panoplan.registration.interior import COLUMNS, MIN_DOOR, Interior
from panoplan.registration.planar import Motions, columns, points_of
from panoplan.registration.sightlines import LINTEL, STEEPEST, Rays

MIN_COLUMNS = 5
NARROWER = 0.7  # the share of a doorway that the other room's door fills, below which that door is a portal too
CELLS, FINEST = 550, 1 / 300  # of a picture that is matched, and the least radians between its pixels
ASPECT = np.array([1.2, 1 / 1.2])  # a doorway is narrow, so its pixels are closer across than down
RAYS = 32  # up each column, between which the rest are interpolated
SECTORS, SECTOR = 3, COLUMNS // 6  # of a photo of the same room, and the columns of each
SAME_WALL, MAX_ZOOM = 0.35, 3.3  # between two readings of its distance, as a logarithm; and between its two sizes
MISS, DEPTH_SIGMA = 0.8, 0.1  # of a match: in cells, and as a share of its distance from the other camera


@dataclass(frozen=True, eq=False)
class Portal:
    """Columns of one view that would show another's room, under a motion to that room's frame."""

    room: Interior
    run: Ints
    other: Interior
    motion: Motions

    @property
    def support(self) -> float:
        return self._sighting.matches.support

    def agreement(self, motions: Motions) -> Floats:
        """About how many of its matches bear out each of some motions near its own."""
        ours, theirs, (first, second, weights, _), step = vars(self._sighting).values()
        rays = [_directions(ours)[first], _directions(theirs)[second]]
        reaches, (here, there) = self.other.view.reach(rays[1]), ((points_of(each), each[:, 2]) for each in rays)
        beyond = self.other.door[columns(there[0], COLUMNS)] > MIN_DOOR
        sigmas = MISS * CELL * step * np.maximum(np.abs(there[0] * reaches - self.motion[1]), 0.5)
        depth_sigmas = reaches * np.where(beyond, BEYOND_SIGMA, DEPTH_SIGMA)
        squares, along = misses(
            motions, here, there, reaches, sigmas.astype(np.float32), depth_sigmas.astype(np.float32)
        )
        return (np.exp(-0.5 * np.minimum(squares, 40)) * (along > 0)) @ weights

    @cached_property
    def _sighting(self) -> "_Sighting":
        room, run, rays = self.room, self.run, Rays(self.room, self.run, self.other, self.motion[None])
        ranges = np.maximum(room.ranges[run], rays.enters[0] / abs(self.motion[0]))
        low, high = np.arctan(np.array([[-1], [LINTEL]]) / ranges).clip(-STEEPEST, STEEPEST)
        latitudes = (high[:, None] + (low - high)[:, None] * (np.arange(RAYS) + 0.5) / RAYS).astype(np.float32)
        x, y, zoom, shown = (each[0] for each in rays.land(slice(None), slice(None), np.tan(latitudes)))

        extent = np.array([2 * np.pi * len(run) / COLUMNS, (high - low).mean()])
        step = max(float(np.sqrt(extent.prod() / CELLS)) / CELL, FINEST)
        cells = np.maximum(np.rint(extent * ASPECT / step / CELL), 3).astype(int)
        own_x = np.broadcast_to((run[:, None] + 0.5) / COLUMNS, x.shape)
        ours, theirs = _places(own_x, 0.5 - latitudes / np.pi, CELL * cells), _places(x, y, CELL * cells)
        seen = room.grey_at(ours[..., 0], ours[..., 1], step)
        expected = self.other.grey_at(theirs[..., 0], theirs[..., 1], step * float(np.median(zoom)))
        weights = np.asarray(cv2.resize(shown.T.astype(np.float32), cells.tolist(), interpolation=cv2.INTER_AREA))
        middles = np.s_[CELL // 2 :: CELL, CELL // 2 :: CELL]
        matches = match_cells(describe(seen), describe(expected), weights)
        return _Sighting(ours[middles].copy(), theirs[middles].copy(), matches, step)


@dataclass(frozen=True, eq=False)
class _Sighting:
    ours: Floats  # (rows, columns, 2): where each cell is in each photo
    theirs: Floats
    matches: CellMatches
    step: float  # radians between pixels


def portals(room: Interior, other: Interior, motions: Motions) -> Iterator[tuple[int, Portal]]:
    """Each with the index of its motion."""
    if not room.doorways:
        return
    rays, start = Rays(room, np.concatenate([each.columns for each in room.doorways]), other, motions), 0
    for run in (doorway.columns for doorway in room.doorways):
        span, start = np.s_[:, start : start + len(run)], start + len(run)
        through, by_door = rays.through[span], rays.through[span] & rays.by_door[span]
        by_door &= by_door.sum(1, keepdims=True) < NARROWER * through.sum(1, keepdims=True)
        for shown in through, by_door:
            for index in np.flatnonzero(shown.sum(1) >= MIN_COLUMNS).tolist():
                first, last = np.flatnonzero(shown[index])[[0, -1]]
                yield index, Portal(room, run[first : last + 1], other, motions[index])


def sectors(room: Interior, other: Interior, motion: Motions) -> Iterator[Portal]:
    """The few that hold the most of those of a view's own walls that the other should show too."""
    rays = Rays(room, np.arange(COLUMNS), other, motion[None])
    far, ends = rays.leaves[0] + 1e-6, rays.ends[0]
    shared = (np.abs(np.log(far / rays.own[0])) < SAME_WALL) & other.holds(ends, 0.1)
    shared &= (far < MAX_ZOOM * np.abs(ends)) & (np.abs(ends) < MAX_ZOOM * far)
    counts = np.convolve(np.r_[shared, shared[: SECTOR - 1]], np.ones(SECTOR), "valid")
    for _ in range(SECTORS):
        if counts[start := counts.argmax()] > SECTOR / 3:
            run = (start + np.arange(SECTOR)) % COLUMNS
            first, last = np.flatnonzero(shared[run])[[0, -1]]
            yield Portal(room, run[first : last + 1], other, motion)
            counts[(start + np.arange(-SECTOR * 4 // 5, SECTOR * 4 // 5)) % COLUMNS] = 0


def _places(x: Floats, y: Floats, size: Ints) -> Floats:
    """Shares of a photo's width and height, from (columns, rays) to each pixel. They run on past its seam."""
    middle = x[len(x) // 2, RAYS // 2]
    places = np.dstack([(x.T - middle + 0.5) % 1 + middle - 0.5, y.T])
    return np.asarray(cv2.resize(places.astype(np.float32), size.tolist()))


def _directions(places: Floats) -> Floats:
    x, y = places.reshape(-1, 2).T
    return direction_of(2 * np.pi * (x - 0.5), np.pi * (0.5 - y)).astype(np.float32)
