"""The level views of one room on one floor plan, and the labels that are made of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Flags, Floats, Ints
from panoplan.geometry.lines import resampled
from panoplan.geometry.sphere import bearing_of, column_longitudes
from panoplan.registration.view import View


@dataclass(frozen=True, eq=False)
class Views:
    """As arrays. Lengths are in metres, or in the unit that makes the cameras about as high as they usually are."""

    positions: Floats  # (views, 2)
    headings: Floats  # (views,): the counter-clockwise turn from each view's level frame to the plan's
    heights: Floats  # (views,), of each camera above the floor
    latitudes: Floats  # (views, 2, columns): the ceiling's line, above zero, and the floor's, below it
    sigmas: Floats | None = None  # (views, 2, columns), of the latitudes, where the network states them
    heights_known: bool = False  # they were measured in the positions' unit, and not recovered from the lines
    ceiling_height: float | None = None  # where a dataset gives it; only the published methods take it

    @classmethod
    def of(cls, views: Sequence[View], columns: int | None = None, heights_known: bool = True) -> Self:
        boundaries = [view.estimate.boundary for view in views]
        lines = [np.array([*each.latitudes, each.ceiling_sigma, each.floor_sigma]) for each in boundaries]
        latitudes, sigmas = np.split(np.array([resampled(each, columns) if columns else each for each in lines]), 2, 1)
        places, headings, heights = map(np.array, zip(*((v.place, v.heading, v.height) for v in views), strict=True))
        return cls(places, headings, heights, latitudes, sigmas if sigmas.any((1, 2)).all() else None, heights_known)

    def __len__(self) -> int:
        return len(self.heights)

    def __getitem__(self, which: Ints | Flags) -> Self:
        arrays = {name: value[which] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]

    @property
    def columns(self) -> int:
        return self.latitudes.shape[-1]

    @property
    def ranges(self) -> Floats:
        """The horizontal distance to the foot of the wall, (views, columns)."""
        return self.heights[:, None] / np.tan(-self.latitudes[:, 1])

    @property
    def rises(self) -> Floats:
        """How far each column puts the ceiling above its camera, (views, columns)."""
        return self.ranges * np.tan(self.latitudes[:, 0])

    def points(self, ranges: Floats | None = None) -> Floats:
        """On the plan, (views, columns, 2): at `ranges` from the cameras, or else at the foot of the walls."""
        ranges = self.ranges if ranges is None else ranges
        bearings = bearing_of(column_longitudes(ranges.shape[1]) - self.headings[:, None])
        return self.positions[:, None] + ranges[..., None] * bearings

    def seeing(self, ranges: Floats, ceiling_height: float) -> Self:
        """With the lines of walls at `ranges` under a flat ceiling."""
        rises = np.maximum(ceiling_height - self.heights, 0.02 * self.heights)
        lines = np.arctan2(np.column_stack([rises, -self.heights])[..., None], ranges[:, None])
        return replace(self, latitudes=lines, sigmas=None)


@dataclass(frozen=True, eq=False)
class Labels:
    views: Views  # their lines are the labels, and their poses those that the labels hold for
    sigma: Floats  # (views, 2, columns): the method's own measure of uncertainty in each line
    votes: Ints  # (views, columns): how many views the label rests on, its own included
    remarks: Mapping[int, str] = field(default_factory=dict)  # what was wrong with a view, by its index
