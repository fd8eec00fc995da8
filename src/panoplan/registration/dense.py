"""Match two small pictures that should show the same thing from the same place, cell by cell.

A bare wall, a skirting board or a door frame has no keypoint that could be found again in a whole photo. But once a
pose has brought two pictures nearly into step, such things match each other and nothing else in them.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from panoplan.geometry.arrays import Floats, Ints, Pixels
from panoplan.registration.descriptors import unit
from panoplan.registration.sightlines import LOGARITHM

CELL = 5  # pixels
REACH = 2, 5  # cells, down and across, by which the two may be out of step
SCATTER = 0.7  # cells: the sigma of the matches about their common shift
UPRIGHT = 0.25  # the weight of upright edges: every doorway is full of them, and they agree by chance
BLANK = 0.01  # the squared length of a descriptor that counts as nothing

_ANGLES = np.arange(8) * np.pi / 4
# From a gradient's two parts and its length to its share in each of eight directions, where that is above zero.
_BINS = np.array([np.cos(_ANGLES), np.sin(_ANGLES), np.full(8, -np.sqrt(0.5))]) * [UPRIGHT, 1, 1, 1, UPRIGHT, 1, 1, 1]
_WINDOW = np.exp(-(np.add.outer([1, 0, 1], [1, 0, 1])) / 9).astype(np.float32)


def describe(grey: Pixels) -> Floats:
    """(rows, columns, channels): gradient histograms of the nine cells about each, less the picture's mean.

    They are zero near black, where a cropped photo ends: that edge would match in any two.
    """
    rows, columns = grey.shape[0] // CELL, grey.shape[1] // CELL
    soft = cv2.GaussianBlur(cv2.LUT(grey, LOGARITHM), (5, 5), 0.8)
    x, y = cv2.Sobel(soft, -1, 1, 0, ksize=1), cv2.Sobel(soft, -1, 0, 1, ksize=1)
    binned = np.maximum(cv2.merge([x, y, cv2.magnitude(x, y)]).reshape(-1, 3) @ _BINS.astype(np.float32), 0)
    cells = cv2.resize(binned.reshape(*grey.shape, -1), (columns, rows), interpolation=cv2.INTER_AREA)
    cells = np.pad(np.sqrt(cv2.GaussianBlur(cells, (3, 3), 0.5)), ((1, 1), (1, 1), (0, 0)))
    windows = (sliding_window_view(cells, _WINDOW.shape, (0, 1)) * _WINDOW).reshape(rows, columns, -1)
    windows /= np.sqrt(np.einsum("rck,rck->rc", windows, windows) + np.float32(BLANK))[..., None]
    black = cv2.dilate((grey == 0).astype(np.uint8), np.ones((5 * CELL, 5 * CELL), np.uint8))
    covered = black[CELL // 2 :: CELL, CELL // 2 :: CELL, None] == 0
    return unit(windows - windows.sum((0, 1), where=covered) / max(int(covered.sum()), 1)) * covered


class CellMatches(NamedTuple):
    """Cells that are each other's best match, counted along the rows."""

    first: Ints
    second: Ints
    weights: Floats
    support: float  # about how many of them are at one small shift


def match_cells(ours: Floats, theirs: Floats, shown: Floats) -> CellMatches:
    """Of two pictures' descriptors. `shown` weighs each of `theirs`."""
    columns, channels = ours.shape[1:]
    cosines = ours.reshape(-1, channels) @ theirs.reshape(-1, channels).T
    best = cosines.argmax(1)
    scores = cosines[np.arange(len(best)), best]
    first = np.flatnonzero(scores >= cosines.max(0)[best])
    second, weights = best[first], scores[first] * shown.ravel()[best[first]]
    shifts = np.subtract(np.divmod(second, columns), np.divmod(first, columns))
    down, across = (_nearness(shift, reach) for shift, reach in zip(shifts, REACH, strict=True))
    return CellMatches(first, second, weights, float(((down * weights) @ across.T).max()))


def _nearness(shifts: Ints, reach: int) -> Floats:
    """Of each shift to each that is allowed."""
    return np.exp(-0.5 * np.minimum(((shifts - np.arange(-reach, reach + 1)[:, None]) / SCATTER) ** 2, 40))
