"""The walls of rooms that lie together, and which of them are one partition or one line."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from panoplan.geometry.arrays import Flags, Floats, Ints
from panoplan.geometry.layout import wall_ends
from panoplan.plan.fabric import MAX_THICKNESS

PARALLEL = np.cos(np.radians(2.5))
MIN_SHARED = 0.3  # metres along which two faces back on to each other
MAX_OVERLAP = 0.35  # metres by which they may have passed through each other
MAX_STEP, MAX_BREAK = 0.2, 3.0  # metres across and along, between two faces that may be in line


@dataclass(frozen=True, eq=False)
class Pairs:
    """Of parallel faces."""

    one: Ints
    other: Ints
    gap: Floats  # how far the other lies behind the one
    span: Floats  # (pairs, 2): the other's ends along the one, in order

    def __getitem__(self, which: Flags) -> "Pairs":
        return Pairs(self.one[which], self.other[which], self.gap[which], self.span[which])


class Faces:
    """Numbered on through the rooms."""

    def __init__(self, floors: Sequence[Floats]) -> None:
        counts = [len(floor) for floor in floors]
        self.firsts = np.cumsum([0, *counts])
        self.room = np.repeat(np.arange(len(floors)), counts)
        self.wall = np.arange(len(self.room)) - self.firsts[self.room]
        self.ends = np.vstack([wall_ends(floor) for floor in floors])
        edges = self.ends[:, 1] - self.ends[:, 0]
        self.lengths = np.hypot(*edges.T)
        self.along = edges / self.lengths[:, None]
        self.out = self.along[:, ::-1] * (1, -1)

    def by_room(self, values: Floats) -> list[Floats]:
        return np.split(values, self.firsts[1:-1])

    @cached_property
    def backing(self) -> Pairs:
        """The two faces of each partition, with spans that keep to both."""
        pairs = self._parallel(-1, MAX_THICKNESS)
        pairs = Pairs(pairs.one, pairs.other, pairs.gap, pairs.span.clip(0, self.lengths[pairs.one, None]))
        least = np.where(self.room[pairs.one] == self.room[pairs.other], 0, -MAX_OVERLAP)
        return pairs[(np.diff(pairs.span)[:, 0] > MIN_SHARED) & (pairs.gap > least) & (pairs.gap < MAX_THICKNESS)]

    @cached_property
    def in_line(self) -> Pairs:
        """Faces that look the same way, and of which one nearly continues the other past a wall or a small room."""
        pairs = self._parallel(1, MAX_BREAK)
        apart = np.maximum(pairs.span[:, 0] - self.lengths[pairs.one], -pairs.span[:, 1])
        least = np.where(self.room[pairs.one] == self.room[pairs.other], 0.02, -MAX_OVERLAP)
        return pairs[(apart > least) & (np.abs(pairs.gap) < MAX_STEP)]

    def _parallel(self, sign: int, reach: float) -> Pairs:
        lines = np.asarray(shapely.linestrings(self.ends))
        one, other = shapely.STRtree(lines).query(lines, "dwithin", reach)
        kept = (one < other) & (sign * (self.out[one] * self.out[other]).sum(1) > PARALLEL)
        kept &= np.minimum(self.lengths[one], self.lengths[other]) > MIN_SHARED
        one, other = one[kept], other[kept]
        offsets = (self.ends[other] - self.ends[one, :1])[:, ::sign]
        span, across = ((offsets * axis[one, None]).sum(2) for axis in (self.along, self.out))
        middle = (span.clip(0, self.lengths[one, None]).mean(1) - span[:, 0]) / np.diff(span)[:, 0]
        return Pairs(one, other, across[:, 0] + middle.clip(0, 1) * np.diff(across)[:, 0], span)
