"""Pixels, angles and directions of an equirectangular picture.

+y points at the image centre, +x to its right and +z up. Longitude is 0 at the centre and grows to the right, which
is clockwise from above. Whole pixel coordinates are pixel centres.
"""

import numpy as np
from numpy.typing import ArrayLike

from panoplan.geometry.arrays import Floats


def longitude_of(x: ArrayLike, width: int) -> Floats:
    return 2 * np.pi * ((np.asarray(x) + 0.5) / width - 0.5)


def latitude_of(y: ArrayLike, height: int) -> Floats:
    return np.pi * (0.5 - (np.asarray(y) + 0.5) / height)


def column_of(longitude: ArrayLike, width: int) -> Floats:
    return (np.asarray(longitude) / (2 * np.pi) + 0.5) * width - 0.5


def row_of(latitude: ArrayLike, height: int) -> Floats:
    return (0.5 - np.asarray(latitude) / np.pi) * height - 0.5


def column_longitudes(width: int) -> Floats:
    return longitude_of(np.arange(width), width)


def row_latitudes(height: int) -> Floats:
    return latitude_of(np.arange(height), height)


def off_square(angle: Floats) -> Floats:
    """The signed angle from the nearest quarter turn."""
    return (angle + np.pi / 4) % (np.pi / 2) - np.pi / 4


def wrap(angle: ArrayLike) -> Floats:
    """The same angle, in [-π, π)."""
    return (np.asarray(angle) + np.pi) % (2 * np.pi) - np.pi


def direction_of(longitude: ArrayLike, latitude: ArrayLike) -> Floats:
    """Unit vectors, (..., 3). The two angles broadcast."""
    level = np.cos(latitude)
    return np.stack(np.broadcast_arrays(level * np.sin(longitude), level * np.cos(longitude), np.sin(latitude)), -1)


def angles_of(direction: Floats) -> tuple[Floats, Floats]:
    """Longitude and latitude of vectors (..., 3) of any length."""
    x, y, z = np.moveaxis(direction, -1, 0)
    return np.arctan2(x, y), np.arctan2(z, np.hypot(x, y))


def bearing_of(longitude: ArrayLike) -> Floats:
    """Unit vectors on the floor plan, (..., 2)."""
    return np.stack([np.sin(longitude), np.cos(longitude)], -1)
