"""Rotations as 3 x 3 matrices. One named `a_to_b` takes a direction `d` of frame a to `a_to_b @ d` in frame b."""

import numpy as np
from numpy.typing import ArrayLike

from panoplan.geometry.arrays import Floats


def about(axis: ArrayLike, angle: float) -> Floats:
    """A counter-clockwise turn, seen from the tip of `axis`."""
    unit = np.asarray(axis, float)
    cross = np.cross(np.eye(3), unit / np.linalg.norm(unit))
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def about_z(angle: float) -> Floats:
    """A turn that is counter-clockwise from above."""
    cosine, sine = np.cos(angle), np.sin(angle)
    return np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]], float)


def upright(up: Floats) -> Floats:
    """The smallest rotation that takes `up` to +z. Straight down turns about y, which keeps the image centre."""
    x, y, z = up
    lean = np.hypot(x, y)
    return about((y, -x, 0) if lean > 1e-12 else (0, 1, 0), np.arctan2(lean, z))


def angle_between(a: Floats, b: Floats) -> float:
    return float(np.arctan2(np.linalg.norm(np.cross(a, b)), np.dot(a, b)))


def from_quaternion(xyzw: Floats) -> Floats:
    sine = float(np.linalg.norm(xyzw[:3]))
    return about(xyzw[:3], 2 * np.arctan2(sine, xyzw[3])) if sine > 1e-12 else np.eye(3)


def quaternion_of(rotation: Floats) -> Floats:
    """As x, y, z, w, with w not negative."""
    trace, skew = np.trace(rotation), (rotation - rotation.T)[[2, 0, 1], [1, 2, 0]]
    products = np.block([[rotation + rotation.T + (1 - trace) * np.eye(3), skew[:, None]], [skew, 1 + trace]])
    row = products[products.diagonal().argmax()]  # four times one component, times each of the four
    return row / np.copysign(np.linalg.norm(row), row[3])
