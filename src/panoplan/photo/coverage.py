"""Whether a picture holds the sphere that its shape promises.

A whole sphere joins up at its seam, and each of its end rows is one point. Every function takes a glance of 512 by 256
pixels. The limits were set on real and rendered photos, so that none of those is refused.
"""

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.sphere import row_latitudes

GLANCE = 512, 256

MIN_EYE_SIMILARITY = 0.3  # of the edges in a stereo pair's halves
MIN_EYE_COLOUR_SIMILARITY = 0.7  # which tells a pair from a room whose halves have one shape
MAX_SEAM_STEP = 0.9  # its logarithm, against the steps beside it
MAX_OUTER_SEAM_STEP = 0.8  # the same on the ceiling and the floor, which run on past a pillar that is on the seam
MIN_SEAM_SIMILARITY = 0.55  # of the edges that cross it, against the columns beside it
MAX_POLE_SPREAD = 0.25
PLAIN_POLE_SPREAD = 0.12  # which no cylinder comes near
MAX_POLE_DETAIL = 1.4

_EVEN = 2  # grey levels, within which JPEG keeps one colour
_RINGING = 8  # the same, beside a hard edge


def is_stereo(glance: Pixels, axis: int) -> bool:
    """Whether its two halves show the same. The eyes differ sideways, so it is level edges that are compared."""
    grey = cv2.resize(_grey(glance), (128, 64) if axis else (64, 128), interpolation=cv2.INTER_AREA)
    left, right = (_softened(np.diff(half, axis=0)) for half in np.split(grey, 2, axis))
    left, right = (half - cv2.blur(half, (17, 1)) for half in (left, right))
    if _similarity(left, right) < MIN_EYE_SIMILARITY:
        return False
    colours = cv2.resize(glance, (32, 32), interpolation=cv2.INTER_AREA).astype(np.float32)
    return _similarity(*np.split(colours - colours.mean(1, keepdims=True), 2, axis)) > MIN_EYE_COLOUR_SIMILARITY


def blank_columns(glance: Pixels) -> float:
    """The share of its width that is one colour from top to bottom."""
    return float((np.ptp(cv2.cvtColor(glance, cv2.COLOR_RGB2GRAY), axis=0) <= _EVEN).mean())


def blank_rows(glance: Pixels) -> tuple[int, int]:
    """How many are padding, at the top and the bottom. Padding ends along one row, as a plain ceiling does not."""
    grey, counts = _grey(glance[:, ::4]), []
    for rows in (grey, grey[::-1]):
        shown = (np.abs(rows - np.median(rows[0])) > _RINGING).mean(1)
        count = int((shown > 0.05).argmax())
        counts.append(count if shown[count : count + 4].max() > 0.7 else 0)
    return counts[0], counts[1]


def joins_up(glance: Pixels, coarse: bool = False) -> bool:
    """Editors leave a step in tone at the seam, and stitchers a slip, but the room's edges still run on across it.

    A `coarse` picture, of fewer pixels than the glance, is soft everywhere but at its seam.
    """
    shown = np.ptp(glance[:, ::8, 1], axis=1) > _RINGING
    if shown.sum() < 16:
        return True
    beside = 8 if coarse else 2
    columns = cv2.blur(glance[:, [-1 - beside, -1, 0, beside]][shown].astype(np.float32), (1, 3))
    before, step, after = np.abs(np.diff(columns, axis=1)).mean(2).T + 1
    steps, outer = np.log(2 * step / (before + after)), np.abs(row_latitudes(len(glance))[shown]) > np.pi / 4
    if steps.mean() < MAX_SEAM_STEP or (outer.sum() >= 32 and np.median(steps[outer]) < MAX_OUTER_SEAM_STEP):
        return True
    a, b, c, d = _softened(columns[2:].mean(2) - columns[:-2].mean(2)).T
    across = max(_similarity(b, np.roll(c, slip)) for slip in range(-2, 3))
    return across > MIN_SEAM_SIMILARITY * (_similarity(a, b) + _similarity(c, d)) / 2


def pole_spread(glance: Pixels) -> float:
    """Near a pole everything is drawn out sideways. This is low if one end is so, since the other may be a logo."""
    ends = _ends(glance, 8)
    contrast = min(1, ends[:, 0].std(1).min() / 4)
    return float(np.sqrt(_upright_shares(ends).prod()) * contrast)


def reaches_a_pole(glance: Pixels) -> bool:
    """Grain and blotches can hide a pole. A band has real detail in an end row, and upright edges near both."""
    if pole_spread(glance) < MAX_POLE_SPREAD:
        return True
    ends, grey = _ends(glance, 64), _grey(glance)
    end_rows = np.array([grey[:3], grey[-3:]]).reshape(2, 3, 32, -1).mean((1, 3))
    detail = (np.percentile(np.abs(np.diff(end_rows, 2)), 60, axis=1) * (_upright_shares(ends[:, :2]) > 0.3)).max()
    across, down = _squared_gradients(ends[:, 4:])
    strong = np.maximum(across + down - 16, 0) / (across + down + 16)
    upright = (strong * across / (across + down + 1e-6)).sum() / (strong.sum() + 5)
    return bool(upright**2 * min(detail, 12) < MAX_POLE_DETAIL)


def _ends(glance: Pixels, rows: int) -> Floats:
    """The top and the bottom, each from its edge inwards, in squares of four pixels: (2, rows / 4, 128)."""
    ends = glance[:rows], glance[: -rows - 1 : -1]
    return np.array([cv2.resize(_grey(end), (128, rows // 4), interpolation=cv2.INTER_AREA) for end in ends])


def _upright_shares(ends: Floats) -> Floats:
    """Of the edges at each end, strong and faint alike. It is a half where they run every way."""
    across, down = _squared_gradients(ends)
    strength = across + down + 1
    return (across / strength).sum((1, 2)) / ((1 - 1 / strength).sum((1, 2)) + 1e-3)


def _grey(pixels: Pixels) -> Floats:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)


def _squared_gradients(grey: Floats) -> tuple[Floats, Floats]:
    across, down = np.diff(grey, axis=-1), np.diff(grey, axis=-2)
    return (across[..., 1:, :] + across[..., :-1, :]) ** 2 / 4, (down[..., 1:] + down[..., :-1]) ** 2 / 4


def _softened(steps: Floats) -> Floats:
    """So that one window does not outweigh the rest of the room."""
    return np.sign(steps) * (np.sqrt(np.abs(steps) + 1) - 1)


def _similarity(a: Floats, b: Floats) -> float:
    a, b = a - a.mean(), b - b.mean()
    return float((a * b).sum() / np.sqrt((a * a).sum() * (b * b).sum() + 1e-6))
