"""Sparse linear least squares, for small changes that all start at zero."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.linalg import splu

from panoplan.geometry.arrays import Floats, Ints

Term: TypeAlias = tuple[ArrayLike, ArrayLike]  # unknowns and their coefficients: one of each a row, or one for all

WIDENING = (4, 3, 2, 1.5, 1, 1, 1)  # of the robust rows' sigmas in each round, so that none is given up too soon
OUTLIER = 2.0  # sigmas, at which a robust row has half its weight


class LeastSquares:
    def __init__(self) -> None:
        self._priors: Floats = np.zeros(0)
        self._entries: list[Floats] = [np.zeros((3, 0))]  # row, unknown and coefficient
        self._rows: Floats = np.zeros((3, 0))  # value, sigma, and whether it is robust

    def unknowns(self, sigmas: ArrayLike) -> Ints:
        """New ones, in the shape of their priors' sigmas. One with a sigma of zero stays zero."""
        first, self._priors = len(self._priors), np.r_[self._priors, np.ravel(sigmas)]
        return np.arange(first, len(self._priors)).reshape(np.shape(sigmas))

    def observe(self, terms: Sequence[Term], values: ArrayLike, sigmas: ArrayLike, robust: bool = True) -> None:
        """One row for each value, which its terms should add up to."""
        rows = self._rows.shape[1] + np.arange(np.size(values))
        self._entries += [np.array(np.broadcast_arrays(rows, *term), float) for term in terms]
        self._rows = np.hstack([self._rows, np.broadcast_arrays(np.ravel(values), sigmas, robust)])

    def solve(self) -> Floats:
        (rows, columns, coefficients), (values, sigmas, robust) = np.hstack(self._entries), self._rows
        rows, columns, count = rows.astype(int), columns.astype(int), len(self._priors)
        jacobian = sparse.csr_array((coefficients * self._priors[columns], (rows, columns)), (len(values), count))
        found = np.zeros(count)
        for widening in WIDENING:
            residuals = (values - jacobian @ found) / (OUTLIER * widening * sigmas)
            weighted = jacobian.T @ sparse.diags_array(1 / sigmas**2 / (1 + robust * residuals**2))
            self._factors = splu((weighted @ jacobian + sparse.eye_array(count)).tocsc())
            found = self._factors.solve(weighted @ values)
        return found * self._priors

    def covariance(self, unknowns: Ints) -> Floats:
        """Once it is solved."""
        units = (np.arange(len(self._priors))[:, None] == unknowns) * self._priors[:, None]
        return units.T @ self._factors.solve(units)
