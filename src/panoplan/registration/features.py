"""Keypoints in a level panorama, described so that they can be recognised from across a room.

The sphere is cut into six overlapping faces along the room's axes. A surface that is square to a face looks the same
in it from anywhere, but for its size, so the descriptors need be blind to size alone, and stay distinctive.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, cast

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Ints, Pixels
from panoplan.geometry.rotation import about_z
from panoplan.photo.resample import sample
from panoplan.registration.products import dot_products

UP, DOWN = 4, 5  # faces 0 to 3 look at the walls, each a quarter turn counter-clockwise from the last
_AHEAD = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])  # rows: a face's right, down and forward
_FACES = np.array(
    [*(_AHEAD @ about_z(-quarter * np.pi / 2) for quarter in range(4)), np.eye(3), np.diag([1.0, -1, -1])]
).round()
_FOCAL = (170, 170, 170, 170, 100, 100)  # pixels
_REACH = ((1.7, 1.15),) * 4 + ((1.7, 1.7),) * 2  # tangents, across and down

LEVELS, LEVEL_STEP = 6, np.sqrt(2)
KEYPOINTS_A_PIXEL = 1 / 1150
MIN_STRENGTH = 4e-6  # of a keypoint; the noise of a JPEG stays under it
TILE, MAX_A_TILE = 40, 5  # so that one patterned rug does not take every keypoint
LOWEST = np.sin(np.radians(-58))  # below this are the tripod and the photographer, who move with the camera

SAMPLES, SPACING = 16, 1.9  # a patch, in pixels of its level
CELLS, BINS = 4, 8
NORM = 510
BATCHES = 24  # of a photo's patches, so that each stays in the processor's cache
_PLACES = (np.arange(SAMPLES) + 0.5) / SAMPLES * CELLS - 0.5
_POOL = np.maximum(1 - np.abs(_PLACES - np.arange(CELLS)[:, None]), 0) * np.exp(-((_PLACES - _PLACES.mean()) ** 2) / 8)
_POOLING = np.kron(_POOL, _POOL).astype(np.float32)
_PATCH = (np.indices((SAMPLES + 1, SAMPLES + 1), np.float32).reshape(2, -1) - SAMPLES / 2) * SPACING  # y and x
ANOTHER_PLACE = np.cos(np.radians(4))


@dataclass(frozen=True, eq=False)
class Features:
    """In order of face."""

    rays: Floats  # (n, 3), unit vectors in the level frame
    faces: Ints
    spans: Floats  # each one's size at a distance of 1 along its ray
    descriptors: Pixels  # (n, CELLS, CELLS, BINS): gradient histograms as in RootSIFT, of length NORM
    twins: Floats  # how like each is to the likest elsewhere in its photo: near 1 on tiles, wallpaper and railings
    heading: float = 0.0  # of the faces, in the level frame

    def __len__(self) -> int:
        return len(self.faces)

    def turned(self, angle: float) -> Self:
        return replace(self, rays=self.rays @ about_z(angle).T.astype(np.float32), heading=self.heading + angle)

    def on(self, face: int) -> slice:
        return slice(self._starts[face], self._starts[face + 1])

    @cached_property
    def _starts(self) -> list[int]:
        return np.searchsorted(self.faces, np.arange(len(_FACES) + 1)).tolist()

    def descriptors_on(self, face: int, quarters: int = 0) -> Pixels:
        """(n, 128). Those overhead and underfoot are as if the level frame had been turned."""
        descriptors = self.descriptors[self.on(face)]
        if face >= UP and quarters:
            turns = quarters if face == UP else -quarters
            descriptors = np.roll(np.rot90(descriptors, -turns, (1, 2)), turns * BINS // 4, 3)
        return descriptors.reshape(-1, CELLS * CELLS * BINS)


NO_FEATURES = Features(
    np.zeros((0, 3)), np.zeros(0, int), np.zeros(0), np.zeros((0, CELLS, CELLS, BINS), np.uint8), np.zeros(0)
)


def find_features(pixels: Pixels, photo_to_level: Floats) -> Features:
    grey = cast(Pixels, cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    rays, faces, spans, patches = [], [], [], []
    for face, (axes, focal) in enumerate(zip(_FACES, _FOCAL, strict=True)):
        picture = _brightness(sample(grey, *_face_angles(face, (axes @ photo_to_level).T)))
        extent = np.array(picture.shape[::-1]) / focal
        for level in range(LEVELS):
            shape = np.array(picture.shape[::-1])
            smooth = cast(Floats, cv2.GaussianBlur(picture, (5, 5), 0.9))
            spots = _keypoints(smooth)
            ray = np.column_stack([((spots + 0.5) / shape - 0.5) * extent, np.ones(len(spots))]) @ axes
            ray /= np.linalg.norm(ray, axis=1, keepdims=True)
            kept = ray[:, 2] > LOWEST
            rays.append(ray[kept])
            faces.append(np.full(kept.sum(), face))
            spans.append(ray[kept] @ axes[2] * LEVEL_STEP**level / focal)
            patches.append(_patches(smooth, spots[kept]))
            smaller = np.rint(shape / LEVEL_STEP).astype(int)
            picture = cast(Floats, cv2.resize(cv2.GaussianBlur(picture, (3, 3), 0.55), smaller))
    descriptors = np.concatenate([_describe(some) for some in np.array_split(np.concatenate(patches), BATCHES)])
    found = Features(
        np.vstack(rays).astype(np.float32), np.concatenate(faces), np.concatenate(spans), descriptors, np.zeros(0)
    )
    return replace(found, twins=_twins(found))


def _twins(features: Features) -> Floats:
    walls, twins = np.vstack([features.descriptors_on(face) for face in range(UP)]), []
    for face in range(len(_FACES)):
        level, ours = face >= UP, features.descriptors_on(face)
        turns = [features.descriptors_on(face, quarters) for quarters in range(4)] if level else [walls]
        rays = features.rays[features.on(face) if level else slice(len(walls))]
        elsewhere = features.rays[features.on(face)] @ rays.T.copy() < ANOTHER_PLACE
        twins.append(np.max([(dot_products(ours, turn) * elsewhere).max(1, initial=0) for turn in turns], 0))
    return np.concatenate(twins) / NORM**2


def _brightness(grey: Pixels) -> Floats:
    """Nearly a logarithm, so that a keypoint is as strong in shade as in sun."""
    return np.asarray(cv2.LUT(grey, np.log(np.arange(256, dtype=np.float32) + 60) / 2))


def _face_angles(face: int, face_to_photo: Floats) -> tuple[Floats, Floats]:
    """The longitude and latitude in the photo of each of a face's pixels."""
    across, down = (round(2 * reach * _FOCAL[face]) for reach in _REACH[face])
    columns, rows = ((np.arange(side, dtype=np.float32) + 0.5 - side / 2) / _FOCAL[face] for side in (across, down))
    x, y, z = (right * columns + (below * rows + ahead)[:, None] for right, below, ahead in face_to_photo.tolist())
    return np.arctan2(x, y), np.arctan2(z, np.sqrt(x * x + y * y))


def _keypoints(picture: Floats) -> Floats:
    """Shi and Tomasi's, as (n, 2) of x and y to a fraction of a pixel."""
    strength = cv2.GaussianBlur(cv2.cornerMinEigenVal(picture, 3), (5, 5), 1.0)
    peaks = (strength >= cv2.dilate(strength, np.ones((5, 5), np.uint8))) & (strength > MIN_STRENGTH)
    y, x = np.array(np.divmod(np.flatnonzero(peaks[4:-4, 4:-4]), picture.shape[1] - 8)) + 4
    tile = y // TILE * 1000 + x // TILE
    order = np.lexsort((-strength[y, x], tile))
    order = order[np.arange(len(order)) - np.searchsorted(tile[order], tile[order]) < MAX_A_TILE]
    order = order[np.argsort(-strength[y, x][order])][: round(picture.size * KEYPOINTS_A_PIXEL) + 6]
    y, x = y[order], x[order]
    before, after = strength[[y, y - 1], [x - 1, x]], strength[[y, y + 1], [x + 1, x]]
    return (np.array([x, y]) + (after - before) / np.maximum(2 * (2 * strength[y, x] - before - after), 1e-12)).T


def _patches(picture: Floats, spots: Floats) -> Floats:
    """(n, SAMPLES + 1, SAMPLES + 1)"""
    side = SAMPLES + 1
    if not len(spots):
        return np.zeros((0, side, side), np.float32)
    x, y = spots.T.astype(np.float32)[..., None]
    patches = cv2.remap(picture, x + _PATCH[1], y + _PATCH[0], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return cast(Floats, patches).reshape(-1, side, side)


def _describe(patches: Floats) -> Pixels:
    falling, rising = patches[:, 1:, 1:] - patches[:, :-1, :-1], patches[:, :-1, 1:] - patches[:, 1:, :-1]
    x, y = falling + rising, falling - rising
    strength, angle = np.sqrt(x * x + y * y).ravel(), (np.arctan2(y, x) * np.float32(BINS / 2 / np.pi) + BINS).ravel()
    lower, pixel = angle.astype(np.int32), np.arange(len(angle), dtype=np.int32) * BINS
    upper_share = strength * (angle - lower.astype(np.float32))
    binned = np.zeros(len(angle) * BINS, np.float32)
    binned[pixel + (lower & BINS - 1)], binned[pixel + (lower + 1 & BINS - 1)] = strength - upper_share, upper_share

    histograms = _POOLING @ binned.reshape(-1, SAMPLES**2, BINS)
    shares = histograms / np.maximum(histograms.sum((1, 2), keepdims=True), 1e-12)
    return np.rint(np.minimum(NORM * np.sqrt(shares), 255)).astype(np.uint8).reshape(-1, CELLS, CELLS, BINS)
