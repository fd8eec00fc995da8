"""What each patch of a level panorama looks like, in terms that change little from another place or exposure."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Floats

# From the encoder's tokens: a mean for each row, and the directions in which two views of one point differ least
# against two points. benchmarks/fit_joining.py finds them.
PROJECTION = Path(__file__).parents[1] / "assets" / "descriptors.npz"


@dataclass(frozen=True, eq=False)
class Descriptors:
    """Places in the picture are shares of its width and height."""

    grid: Floats = field(default_factory=lambda: np.zeros((1, 1, 1)))  # (rows, columns, channels), of unit length

    @classmethod
    def of(cls, tokens: Floats | None) -> Self:
        if tokens is None:
            return cls()
        means, directions = _projection()
        return cls(unit((tokens - means[:, None]) @ directions).astype(np.float16))

    def at(self, x: Floats, y: Floats) -> Floats:
        """Interpolated, (..., channels)."""
        rows, columns = self.grid.shape[:2]
        (left, right), (top, down) = np.divmod(x * columns - 0.5, 1), np.divmod(y * rows - 0.5, 1)
        corners = (
            (across * below)[..., None]
            * self.grid[(top + j).astype(int).clip(0, rows - 1), (left + i).astype(int) % columns]
            for i, across in enumerate((1 - right, right))
            for j, below in enumerate((1 - down, down))
        )
        return unit(np.sum(list(corners), 0, np.float32))

    def cosines(self, others: Floats, x: Floats, y: Floats) -> Floats:
        """Between descriptors (..., channels) and the nearest patches to places (n, ...)."""
        rows, columns, channels = self.grid.shape
        patches = (y * rows).astype(np.intp) * columns + (x * columns).astype(np.intp)
        return np.einsum("n...c,...c->n...", self.wide.reshape(-1, channels)[patches], others)

    @cached_property
    def usual(self) -> Floats:
        return self.wide[len(self.grid) // 6 : len(self.grid) - len(self.grid) // 6].mean((0, 1))

    @cached_property
    def poles(self) -> Floats:
        """Of what is overhead, and of what is underfoot: (2, channels)."""
        return unit(np.array([self.wide[:5].mean((0, 1)), self.wide[-2:].mean((0, 1))]))

    @cached_property
    def wide(self) -> Floats:
        return self.grid.astype(np.float32)


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-9))


@cache
def _projection() -> tuple[Floats, Floats]:
    with np.load(PROJECTION) as stored:
        return stored["means"].astype(np.float32), stored["directions"].astype(np.float32)
