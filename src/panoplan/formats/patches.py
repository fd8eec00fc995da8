"""Which patches of a panorama an encoder makes tokens of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from panoplan.geometry.arrays import Ints

PATCH = 14  # pixels


@dataclass(frozen=True)
class PatchGrid:
    """Near the poles neighbouring patches show nearly the same thing, so only every n-th of a row becomes a token."""

    strides: tuple[int, ...]  # that n, for each row

    @property
    def rows(self) -> int:
        return len(self.strides)

    @property
    def columns(self) -> int:
        return 2 * self.rows

    @property
    def width(self) -> int:
        """In pixels."""
        return PATCH * self.columns

    @cached_property
    def kept(self) -> Ints:
        """The patch of each token, counted along the rows."""
        return np.concatenate(
            [row * self.columns + np.arange(n // 2, self.columns, n) for row, n in enumerate(self.strides)]
        )

    @cached_property
    def nearest_token(self) -> Ints:
        """The token that stands for each patch, (rows, columns)."""
        strides = np.array(self.strides)
        counts = self.columns // strides
        return (counts.cumsum() - counts)[:, None] + np.arange(self.columns) // strides[:, None]


LAYOUT_GRID = PatchGrid((6, 6, 2, 2, *[1] * 16, 2, 2, 6, 6))
RECOGNISER_GRID = PatchGrid((8, 4, 2, 2, *[1] * 13, 2, 4, 8))  # fixtures stand on the floor, so more is kept there
