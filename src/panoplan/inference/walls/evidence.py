"""Both boundaries as evidence of where the walls are.

The working quantity is the inverse range: one over the horizontal distance to the wall. It is the tangent of the floor
line's dip, and along a straight wall it is linear in the column's bearing, so walls are fitted by linear least squares.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.sphere import bearing_of, column_longitudes
from panoplan.inference.walls import tuning

MIN_COLUMNS = 64
MIN_LATITUDE, MAX_LATITUDE = np.radians(0.25), np.radians(89)
STAND_IN_LATITUDE = np.radians(30)  # for a boundary with no usable column
MIN_SIGMA, MAX_SIGMA = np.radians(0.005), np.radians(90)
LOOSE_SIGMA = np.radians(1)
NEARBY = np.radians(20)
MEDIAN_TO_DEVIATION = 1.4826


@dataclass(frozen=True, eq=False)
class Evidence:
    """Two readings of each column's inverse range: row 0 from the floor line, row 1 from the ceiling line."""

    tangents: Floats  # (2, columns), of each line's angle from the horizon
    angle_sigmas: Floats  # (2, columns), radians
    rise: float  # of the ceiling above the camera
    weight: Floats  # (columns,), the share of an independent observation that each column is
    corner_hint: Floats  # (columns,), 0 to 1
    softness: float  # 0 for exact labels, up to 1 for a network's estimate
    flat_ceiling: bool
    floor_in_view: Floats  # (columns,), 1 where the floor line is surest, and near 0 where furniture must hide it

    @property
    def longitudes(self) -> Floats:
        return column_longitudes(len(self.weight))

    @property
    def bearings(self) -> Floats:
        return bearing_of(self.longitudes)

    @property
    def readings(self) -> Floats:
        return self.tangents / np.array([[1], [self.rise]])

    @property
    def sigmas(self) -> Floats:
        """The standard deviation of each reading."""
        return self.angle_sigmas * (1 + self.tangents**2) / np.array([[1], [self.rise]])

    @property
    def blend(self) -> Floats:
        """Each column's inverse range from both readings, weighted by their uncertainty."""
        return np.average(self.readings, axis=0, weights=self.sigmas**-2)

    def cost(self, inverse_range: Floats) -> Floats:
        """How badly walls at `inverse_range` (..., columns) explain each column: Student's negative log-likelihood."""
        readings, scales = self.readings.astype(np.float32), (tuning.TAIL**-0.5 / self.sigmas).astype(np.float32)
        inverse_range = inverse_range.astype(np.float32, copy=False)
        floor, ceiling = ((inverse_range - readings[row]) * scales[row] for row in (0, 1))
        scale = (self.weight * (tuning.TAIL + 1) / 2).astype(np.float32)
        return (np.log(1 + floor**2) + np.log(1 + ceiling**2)) * scale

    def loosened(self, columns: Flags) -> Self:
        """With `columns` treated as rough, for a forced shape that cannot follow them closely."""
        loose_weight = self.weight * _column_weight(len(columns), softness=1) / self.weight.mean()
        widening = max(LOOSE_SIGMA / np.median(self.angle_sigmas.min(0)), 1)
        return replace(
            self,
            angle_sigmas=self.angle_sigmas * np.where(columns, widening, 1),
            weight=np.where(columns, loose_weight, self.weight),
        )


def weigh(boundary: Boundary) -> Evidence:
    """Mend unusable columns, find the ceiling's height, and widen the uncertainties to what the two lines bear out."""
    angles, sigmas, corner = _usable(boundary)
    rise = _typical_rise(angles, sigmas)
    in_view = (sigmas[0].min() / sigmas[0]) ** tuning.IN_VIEW
    hidden = np.maximum(sigmas[0] / np.quantile(sigmas[0], tuning.FLOOR_IN_VIEW), 1)
    sigmas[0] = np.minimum(sigmas[0] * hidden**tuning.HIDDEN_FLOOR, MAX_SIGMA)
    sigmas, flat = _reconciled(angles, sigmas, rise)
    sigmas = _under_eaves(angles, sigmas, rise)
    roughness = np.median(np.abs(np.diff(angles, 3, append=angles[:, :3])), axis=1, keepdims=True)
    sigmas = np.maximum(sigmas, roughness / 2)  # a jagged line is not exact, whatever it claims

    columns = len(corner)
    softness = min(float(np.median(sigmas.min(0)) - MIN_SIGMA) / tuning.ESTIMATE_SIGMA, 1)
    slope = (np.roll(angles, -1, 1) - np.roll(angles, 1, 1)) * columns / (4 * np.pi)
    sigmas = np.hypot(sigmas, softness * np.hypot(tuning.ADDED_SIGMA, slope * tuning.SIDEWAYS_SIGMA))
    emphasis = _distance_nearby(angles) ** (softness * tuning.FAR_EMPHASIS)
    weight = _column_weight(columns, softness) * emphasis / emphasis.mean()
    hint = np.maximum(corner - np.median(corner), 0)
    return Evidence(np.tan(angles), sigmas, rise, weight, hint, softness, flat, in_view)


def _usable(boundary: Boundary) -> tuple[Floats, Floats, Floats]:
    """Angles from the horizon and uncertainties, (2, columns), and the corner signal: all finite and in range."""
    angles = np.array([-boundary.floor_latitude, boundary.ceiling_latitude], float)
    sigmas = np.abs(np.array([boundary.floor_sigma, boundary.ceiling_sigma], float))
    corner = np.nan_to_num(np.asarray(boundary.corner, float)).clip(0, 1)
    usable = np.isfinite(angles) & (angles > 0)
    sigmas = np.where(usable & np.isfinite(sigmas), sigmas, MAX_SIGMA).clip(MIN_SIGMA, MAX_SIGMA)
    angles = angles.clip(MIN_LATITUDE, MAX_LATITUDE)

    given, longitudes = boundary.longitudes, column_longitudes(max(len(corner), MIN_COLUMNS))

    def filled(values: Floats, known: Flags, stand_in: float) -> Floats:
        if not known.any():
            return np.full(len(longitudes), stand_in)
        return np.interp(longitudes, given[known], values[known], period=2 * np.pi)

    every = np.ones(len(corner), bool)
    return (
        np.array([filled(row, known, STAND_IN_LATITUDE) for row, known in zip(angles, usable, strict=True)]),
        np.array([filled(row, every, MAX_SIGMA) for row in sigmas]),
        filled(corner, every, 0),
    )


def _typical_rise(angles: Floats, sigmas: Floats) -> float:
    """The weighted median of the rises that the columns imply."""
    rises = np.tan(angles[1]) / np.tan(angles[0])
    precision = 1 / np.hypot(*(sigmas / np.sin(2 * angles)))
    return float(np.quantile(rises, 0.5, weights=precision, method="inverted_cdf"))


def _reconciled(angles: Floats, sigmas: Floats, rise: float) -> tuple[Floats, bool]:
    """Sigmas that are wide enough for the two lines' disagreement, and whether the ceiling is flat.

    Under a flat ceiling both lines share the blame. Otherwise the ceiling line takes what the floor's sigma leaves.
    """
    gap = np.log(np.tan(angles[1]) / np.tan(angles[0]) / rise)  # between the two lines' log distances
    leverage = 2 / np.sin(2 * angles)  # change of log distance with angle
    floor_spread, ceiling_spread = sigmas * leverage
    significant = np.abs(gap) > tuning.UNEVEN_SIGMAS * np.hypot(floor_spread, ceiling_spread)
    beyond_care = np.abs(np.expm1(gap)) * rise / (1 + rise) > tuning.UNEVEN_HEIGHT
    if np.mean(significant & beyond_care) < tuning.UNEVEN_SHARE:
        disagreement = MEDIAN_TO_DEVIATION * np.median(np.abs(gap) / np.hypot(*leverage))
        return np.sqrt(sigmas**2 + max(disagreement**2 - np.median(np.mean(sigmas**2, axis=0)), 0)), True
    unexplained = np.maximum(np.abs(gap) - 2 * floor_spread, 0)
    unevenness = np.hypot(2 * unexplained, unexplained.std())
    return np.array([sigmas[0], np.hypot(sigmas[1], unevenness / leverage[1])]), False


def _under_eaves(angles: Floats, sigmas: Floats, rise: float) -> Floats:
    """A roof that comes down to a knee wall puts the ceiling line near the horizon, as a far wall would."""
    level = rise * np.tan(angles[0])
    drop = (np.arctan(level) - angles[1]) * (np.tan(angles[1]) < tuning.EAVES * level)
    return np.array([sigmas[0], np.hypot(sigmas[1], 2 * drop)])


def _distance_nearby(angles: Floats) -> Floats:
    """In proportion to the distance of the walls around each column, blurred so that a doorway does not stand out."""
    spectrum = np.fft.rfft(np.log(np.tan(angles)).mean(0))
    blur = np.exp(-0.5 * (np.arange(len(spectrum)) * NEARBY) ** 2)
    return np.exp(-np.fft.irfft(spectrum * blur, angles.shape[1]))


def _column_weight(columns: int, softness: float) -> float:
    width = 2 * np.pi / columns
    return width / max(softness * tuning.CORRELATED_SPAN, width)
