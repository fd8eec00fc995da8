"""Cheap looks at a picture's content, for what cannot be a stitched photo of a room."""

import cv2
import numpy as np

from panoplan.geometry.arrays import Pixels


def is_dual_fisheye(pixels: Pixels) -> bool:
    """Whether the picture is two discs on black, side by side, however it is stretched.

    Each disc's four corners are compared with the rim beside them. The rim is taken only from rows that the corners
    share, so that black poles darken both.
    """
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    side = 64
    small = cv2.resize(grey, (2 * side, side), interpolation=cv2.INTER_AREA)
    y, x = (np.indices((side // 2, side // 2)) + 0.5) / (side // 2)
    radius = np.hypot(x, y)
    outside = (radius > 1.12) & (y < 0.9)
    rim = (radius > 0.75) & (radius < 0.9) & (y > 0.55)
    discs = np.hsplit(small, 2)
    quarters = np.stack([disc[::a, ::b][side // 2 :, side // 2 :] for disc in discs for a in (1, -1) for b in (1, -1)])
    darkness = np.percentile(quarters[:, outside], 85, axis=1)
    lit = np.percentile(quarters[:, rim], 60, axis=1) > 2 * darkness + 2
    return bool(lit.sum() >= 6 and darkness.max() < min(40, 0.4 * np.median(quarters[:, rim])))


def is_blank(pixels: Pixels) -> bool:
    """Whether the picture is one colour, to within rounding."""
    return bool(_patches(pixels).std((0, 1)).max() < 0.4)


def is_noise(pixels: Pixels) -> bool:
    """Whether neighbouring patches are unrelated. In a photo of anything they are alike."""
    patches = _patches(pixels)
    patches -= patches.mean((0, 1))
    similarity = max((patches[1:] * patches[:-1]).mean(), (patches[:, 1:] * patches[:, :-1]).mean())
    return bool(similarity < 0.2 * patches.var())


def _patches(pixels: Pixels) -> np.ndarray:
    return cv2.resize(pixels.astype(np.float32), (64, 32), interpolation=cv2.INTER_AREA)
