"""Stretches of columns that may each show one wall, and the lines that fit them."""

from dataclasses import dataclass

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.geometry.sphere import bearing_of, off_square
from panoplan.inference.walls.evidence import Evidence
from panoplan.inference.walls.lines import MIN_INVERSE_RANGE, QUARTER, Lines
from panoplan.inference.walls.outline import bends

# How far the outline may stray from a straight stretch, as shares of the typical distance to the walls.
TOLERANCES = np.array([0.25, 0.1, 0.04, 0.015])
ONE_LINE_TOLERANCES = np.array([0.1, 0.03])
EXACT_TOLERANCES = np.array([0.004, 0.0002])
VOTE_WIDTH = np.radians(4)


@dataclass(frozen=True, eq=False)
class Stretches:
    """The weighted sums that least squares needs, for bearings `b` and inverse rangees `n`, one set a stretch."""

    bearing_bearing: Floats  # (stretches, 2, 2)
    bearing_by_inverse_range: Floats  # (stretches, 2)
    squared_inverse_range: Floats
    observations: Floats  # how many independent ones it holds
    columns: Ints
    length: Floats  # on the plan

    def square_lines(self, axis: float) -> Lines:
        """The best line of each stretch across each of the two main axes: lines 2i and 2i + 1 fit stretch i."""
        longitudes = axis + np.array([0, QUARTER])
        normals = bearing_of(longitudes)
        spread = np.einsum("ai,sij,aj->sa", normals, self.bearing_bearing, normals)
        signed = self.bearing_by_inverse_range @ normals.T / np.maximum(spread, 1e-12)
        inverse_range = np.abs(signed).ravel().clip(MIN_INVERSE_RANGE, 1 / MIN_INVERSE_RANGE)
        return Lines((longitudes + np.pi * (signed < 0)).ravel(), inverse_range, np.ones(signed.size, bool))

    def free_lines(self) -> tuple[Lines, Floats]:
        """The best line of each stretch in any direction, and the variance of that direction, misfit included."""
        ridge = 1e-12 * np.trace(self.bearing_bearing, axis1=1, axis2=2)[:, None, None] * np.eye(2)
        covariance = np.linalg.inv(self.bearing_bearing + ridge)
        poles = np.einsum("sij,sj->si", covariance, self.bearing_by_inverse_range)
        lines = Lines(np.arctan2(*poles.T), np.hypot(*poles.T), np.zeros(len(poles), bool))
        misfit = (
            np.maximum(self.squared_inverse_range - (poles * self.bearing_by_inverse_range).sum(1), 0)
            / self.observations
        )
        along = bearing_of(lines.longitude + QUARTER)
        variance = np.einsum("si,sij,sj->s", along, covariance, along) * (1 + misfit) / lines.inverse_range**2
        return lines, np.abs(variance) + 1e-16

    def main_axis(self) -> float:
        """The longitude that most of the walls face, give or take quarter turns."""
        lines, variance = self.free_lines()
        apart = off_square(lines.longitude[:, None] - lines.longitude)
        say = np.sqrt(self.columns * self.length) / (1 + variance / VOTE_WIDTH**2)
        axis = lines.longitude[(np.exp(-0.5 * (apart / VOTE_WIDTH) ** 2) @ say).argmax()]
        for _ in range(8):
            off = off_square(lines.longitude - axis)
            axis += np.average(off, weights=np.exp(-0.5 * (off / (2 * VOTE_WIDTH)) ** 2) / (variance + off**2))
        return float(axis)


def find_stretches(evidence: Evidence) -> Stretches:
    """Cut the outline at its bends, coarsely and finely. Each boundary is also cut alone, as the other may be wrong."""
    precisions = evidence.weight / evidence.sigmas**2
    tolerances = TOLERANCES if evidence.softness > 0.5 else np.concatenate([TOLERANCES, EXACT_TOLERANCES])
    parts = [_summed(evidence, evidence.blend, precisions.sum(0), tolerances)]
    for reading, precision in zip(evidence.readings, precisions, strict=True):
        parts.append(_summed(evidence, reading, precision, ONE_LINE_TOLERANCES))
    return Stretches(*(np.concatenate(sums) for sums in zip(*parts, strict=True)))


def _summed(evidence: Evidence, inverse_range: Floats, precision: Floats, tolerances: Floats) -> tuple[np.ndarray, ...]:
    """The fields of `Stretches` for one outline."""
    bearings, count = evidence.bearings, len(inverse_range)
    points = bearings / inverse_range[:, None]
    cuts = bends(points, tolerances / np.median(inverse_range))
    # A bend's own column may lie on either wall, so it is a stretch to itself.
    between = np.concatenate([np.column_stack([cut[:-1] + 1, cut[1:]]) for cut in cuts])
    alone = cuts[-1][:-1, None] + [0, 1]
    starts, stops = np.unique(np.concatenate([between[between[:, 1] > between[:, 0]], alone]), axis=0).T
    inside = ((np.arange(count) - starts[:, None]) % count < (stops - starts)[:, None]).astype(float)
    weights = inside * precision
    return (
        (weights @ (bearings[:, :, None] * bearings[:, None]).reshape(-1, 4)).reshape(-1, 2, 2),
        weights @ (bearings * inverse_range[:, None]),
        weights @ inverse_range**2,
        inside @ evidence.weight,
        stops - starts,
        np.hypot(*(points[(stops - 1) % count] - points[starts % count]).T),
    )
