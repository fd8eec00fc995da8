"""The straight edges in a panorama, as arcs of great circles."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import cv2
import numpy as np

from panoplan.geometry.arrays import Flags, Floats, Ints
from panoplan.geometry.sphere import angles_of, column_of, row_of
from panoplan.photo.panorama import Panorama
from panoplan.photo.resample import sample, smoothed

MIN_LENGTH = np.radians(2.5)

_FACE_PIXELS = 256  # the side of a cube face: accuracy against time
_FACE_TO_PHOTO = np.array(  # rows: each face's right, down and forward
    [
        [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
        [[0, -1, 0], [0, 0, -1], [1, 0, 0]],
        [[-1, 0, 0], [0, 0, -1], [0, -1, 0]],
        [[0, 1, 0], [0, 0, -1], [-1, 0, 0]],
        [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
        [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    ],
    np.float32,
)


@dataclass(frozen=True, eq=False)
class Segments:
    """Arcs in the photo frame, longest first."""

    normals: Floats  # (n, 3), unit: each is square to its line's direction in the room
    middles: Floats  # (n, 3), unit
    lengths: Floats  # (n,), radians

    @classmethod
    def between(cls, starts: Floats, ends: Floats) -> Self:
        """From directions (n, 3) of any length. Arcs too short to point anywhere are left out."""
        starts, ends = _unit(starts), _unit(ends)
        normals = np.cross(starts, ends)
        lengths = np.arctan2(np.linalg.norm(normals, axis=1), (starts * ends).sum(1))
        kept = np.argsort(-lengths)[: np.count_nonzero(lengths >= MIN_LENGTH)]
        return cls(_unit(normals[kept]), _unit((starts + ends)[kept]), lengths[kept])

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, which: slice | Flags | Ints) -> Self:
        return type(self)(self.normals[which], self.middles[which], self.lengths[which])


def find_segments(panorama: Panorama) -> Segments:
    """Run OpenCV's line segment detector on the six faces of a cube, where straight edges are straight."""
    grey = cv2.cvtColor(panorama.pixels, cv2.COLOR_RGB2GRAY)
    white = np.percentile(grey[::4, ::4][panorama.covered[::4, ::4]], 95)
    brightened = np.asarray(cv2.convertScaleAbs(grey, alpha=max(200 / max(white, 1), 1)), np.uint8)
    faces = np.split(sample(smoothed(brightened, 4 * _FACE_PIXELS), *_cube_angles()), 6)
    detector = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, scale=1)
    ends = [np.empty((0, 2, 3))]
    for face, face_to_photo in zip(faces, _FACE_TO_PHOTO, strict=True):
        lines = detector.detect(face)[0]
        if lines is not None:
            ends.append(_face_directions(lines.reshape(-1, 2, 2).astype(float)) @ face_to_photo)
    segments = Segments.between(*np.concatenate(ends).swapaxes(0, 1))
    return segments[_clear_of_crop(segments.middles, panorama.covered)]


def _face_directions(points: Floats) -> Floats:
    """From pixel coordinates (..., 2) on a face to its right, down and forward."""
    plane = (points + 0.5) * (2 / _FACE_PIXELS) - 1
    return np.concatenate([plane, np.ones_like(plane[..., :1])], -1)


@cache
def _cube_angles() -> tuple[Floats, Floats]:
    """Longitude and latitude of each pixel of the faces, stacked top to bottom."""
    steps = np.arange(_FACE_PIXELS, dtype=np.float32)
    directions = _face_directions(np.stack(np.meshgrid(steps, steps), -1)).reshape(-1, 3)
    return angles_of((directions @ _FACE_TO_PHOTO).reshape(-1, _FACE_PIXELS, 3))


def _clear_of_crop(directions: Floats, covered: Flags) -> Flags:
    """The border of a crop is a strong edge that is not in the room."""
    height, width = covered.shape
    inner = cv2.erode(covered.astype(np.uint8), np.ones((9, 9), np.uint8))
    longitude, latitude = angles_of(directions)
    rows, columns = np.rint(row_of(latitude, height)).astype(int), np.rint(column_of(longitude, width)).astype(int)
    return inner[rows.clip(0, height - 1), columns % width] > 0


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
