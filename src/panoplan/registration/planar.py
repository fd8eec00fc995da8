"""Points of the floor plan as complex numbers, x + iy, so that a turn and a scaling are one product.

Joining rooms tries thousands of poses. Here one is a pair `(turn, shift)` that takes z to `turn * z + shift`, and many
are an array (..., 2).
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from panoplan.geometry.arrays import Floats, Ints
from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.similarity import Similarity

Points: TypeAlias = NDArray[np.complexfloating]
Motions: TypeAlias = NDArray[np.complexfloating]  # (..., 2)

STILL: Motions = np.array([1, 0], complex)


def points_of(vectors: Floats) -> Points:
    return vectors[..., 0] + 1j * vectors[..., 1]


def motions_of(turn: Points | complex, shift: Points | complex) -> Motions:
    return np.stack(np.broadcast_arrays(turn, shift), -1)


def compose(second: Motions, first: Motions) -> Motions:
    return motions_of(second[..., 0] * first[..., 0], second[..., 0] * first[..., 1] + second[..., 1])


def invert(motions: Motions) -> Motions:
    return motions_of(1 / motions[..., 0], -motions[..., 1] / motions[..., 0])


def apply(motions: Motions, points: Points) -> Points:
    """Each motion (..., 2) of each point (n,), as (..., n)."""
    return motions[..., :1] * points + motions[..., 1:]


def of_pose(pose: Pose) -> Motions:
    """From a view's level frame, in camera heights, to the frame that it stands in."""
    return np.array([pose.position[2] * np.exp(1j * heading_of(pose.photo_to_world)), complex(*pose.position[:2])])


def as_similarity(motion: Motions) -> Similarity:
    turn, shift = motion.tolist()
    return Similarity(float(np.angle(turn)), (shift.real, shift.imag), abs(turn))


def cross(a: Points, b: Points) -> Floats:
    """Positive where `b` is to the left of `a`."""
    return a.real * b.imag - a.imag * b.real


def dot(a: Points, b: Points) -> Floats:
    return a.real * b.real + a.imag * b.imag


def across(points: Points) -> Floats:
    """From 0 to 1, how far across a level panorama each lies from its left edge."""
    return np.arctan2(points.real, points.imag) * np.float32(0.49999 / np.pi) + np.float32(0.5)


def columns(points: Points, count: int) -> Ints:
    return (across(points) * count).astype(np.intp)
