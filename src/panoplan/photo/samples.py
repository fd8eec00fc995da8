"""Samples of 16 bits or more, as 8-bit ones."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

BAND_ROWS = 64  # rows converted at a time, so that a large picture is never copied whole

_WHITES = (2**8 - 1, 2**12 - 1, 2**16 - 1, 2**31 - 1, 2**32 - 1)
_MIDDLE_GREY = 0.3  # in linear light, where the median is put: rooms are mostly pale
_GAMMA = 2.2


def eight_bit(samples: NDArray[Any]) -> NDArray[np.uint8]:
    curve, pixels = _tone_curve(np.nan_to_num(samples[::8, ::8])), np.empty(samples.shape, np.uint8)
    for row in range(0, len(samples), BAND_ROWS):
        band = np.nan_to_num(samples[row : row + BAND_ROWS].astype(float).clip(0, 2**32)).astype(np.float32)
        pixels[row : row + BAND_ROWS] = np.rint(255 * curve(band))
    return pixels


def _tone_curve(some: NDArray[Any]) -> Callable[[NDArray[np.float32]], NDArray[Any]]:
    """Whole numbers seldom fill their type's range, so white is the first usual value that holds most of them.

    Floats are linear light at any exposure, unless they are a finished picture's: bright and within 1, or in steps.
    """
    some = some.astype(float).clip(0, 2**32)
    bright, lit = np.percentile(some, 90), some[some > 0]
    middle = float(np.median(lit)) if lit.size else 1.0
    if bright > 1 and _in_steps(some):
        white = next((white for white in _WHITES if bright <= white), _WHITES[-1])
    elif some.max() <= 1.01 and (middle > 0.45 or (middle > 0.003 and _in_steps(255 * some))):
        white = 1
    else:
        shoulder = np.float32(max(middle * (1 / _MIDDLE_GREY - 1), 1e-30))
        return lambda light: (light / (light + shoulder)) ** (1 / _GAMMA)
    return lambda values: np.minimum(values / white, 1)


def _in_steps(values: NDArray[Any]) -> bool:
    return bool(np.abs(values - np.rint(values)).max() < 0.01)
