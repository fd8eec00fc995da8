"""Look up directions in an equirectangular picture, across its seam and its poles."""

from typing import cast

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.sphere import column_longitudes, column_of, row_latitudes, row_of


def rotate_panorama(pixels: Pixels, photo_to_new: Floats, width: int) -> Pixels:
    """The same sphere seen from a turned frame, `width` by `width / 2` pixels."""
    height = width // 2
    longitudes, latitudes = column_longitudes(width), row_latitudes(height)[: (height + 1) // 2, None]
    # A row of directions is a level ring, scaled and raised, so only the ring and the pole need turning.
    ring = (photo_to_new[:2].T @ np.stack([np.sin(longitudes), np.cos(longitudes)])).astype(np.float32)
    rise = (photo_to_new[2, :, None, None] * np.sin(latitudes)).astype(np.float32)
    x, y, z = np.cos(latitudes).astype(np.float32) * ring[:, None] + rise
    longitude, latitude = np.arctan2(x, y), np.arctan2(z, np.sqrt(x * x + y * y))
    # The lower half looks the opposite way to the upper half.
    longitude = np.vstack([longitude, _opposite(longitude - np.copysign(np.float32(np.pi), longitude), height)])
    latitude = np.vstack([latitude, _opposite(-latitude, height)])
    return sample(smoothed(pixels, width), longitude, latitude)


def sample(pixels: Pixels, longitude: Floats, latitude: Floats) -> Pixels:
    """Bilinear samples at a grid of angles, (rows, columns). The picture may have any number of channels up to four."""
    height, width = pixels.shape[:2]
    over_poles = np.roll(pixels[[0, -1]], width // 2, 1)
    padded = np.concatenate([over_poles[:1], pixels, over_poles[1:]])
    columns, rows = (
        np.asarray(column_of(longitude, width), np.float32),
        np.asarray(row_of(latitude, height), np.float32),
    )
    return cast(Pixels, cv2.remap(padded, columns, rows + 1, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP))


def smoothed(pixels: Pixels, width: int) -> Pixels:
    """Without the detail that a picture `width` pixels wide cannot hold."""
    if pixels.shape[1] > 2 * width:
        pixels = cast(Pixels, cv2.resize(pixels, (2 * width, width), interpolation=cv2.INTER_AREA))
    shrink = pixels.shape[1] / width
    if shrink <= 1:
        return pixels
    wrapped = cv2.copyMakeBorder(pixels, 0, 0, 2, 2, cv2.BORDER_WRAP)
    return cast(Pixels, cv2.GaussianBlur(wrapped, (5, 5), 0.5 * np.sqrt(shrink**2 - 1))[:, 2:-2])


def _opposite(upper_half: Floats, height: int) -> Floats:
    """Each value of the upper half, moved to the pixel that looks the opposite way."""
    return np.roll(upper_half[: height // 2][::-1], upper_half.shape[1] // 2, 1)
