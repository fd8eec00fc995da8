"""What each view's estimate claims, how far it can be trusted, and what the views say together along each ray."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.geometry.layout import cross
from panoplan.geometry.spread import spread_out
from panoplan.multiview.views import Views
from panoplan.runtime.threads import map_on_cores

MAX_VOTERS = 40  # spread over the room; every view is labelled all the same
OUTLINE_DETAIL, MAX_OUTLINE_POINTS = 2, 512  # points of an outline for each ray that is cast
SAME_PLACE = 0.2  # camera heights: views this close make the same mistakes, and share one vote
SHADOW, WALL = 0.07, 0.22  # cosines between a view's ray and a piece of its outline's normal
MIN_SIGMA = 0.005  # camera heights


class Walls(NamedTuple):
    """Each is (views, rays)."""

    ranges: Floats
    spread: Floats  # of the votes around the wall
    votes: Ints
    precision: Floats  # the sum of their weights, each of which is one over a variance
    normals: Floats  # (views, rays, 2), away from the camera; zero where only its own view saw the wall


@dataclass(frozen=True, eq=False)
class WallVotes:
    views: Views
    ranges: Floats  # (views, columns)
    roughness: Floats  # (views, columns): how many times the usual uncertainty each range has
    noise: float  # the usual uncertainty, as an angle of the floor line
    trust: Floats  # (views,), 0 for a view that has no vote

    @property
    def sigma_at(self) -> Floats:
        """The sigma of a range r is the first of these, plus the second times r squared."""
        height = float(np.median(self.views.heights))
        return np.array([(self.noise + MIN_SIGMA) * height, self.noise / height])

    def sigmas(self, ranges: Floats) -> Floats:
        near, growth = self.sigma_at
        return near + growth * ranges**2

    def thinned(self, columns: int) -> Self:
        """With every n-th column, so that about `columns` are left."""
        count = self.ranges.shape[1]
        step = max((n for n in range(1, count // columns + 1) if count % n == 0), default=1)
        ranges, roughness = (values[:, step // 2 :: step] for values in (self.ranges, self.roughness))
        # With an even step the kept column is half a column past the middle, which a turn of the views makes up for.
        turn = (step + 1) % 2 * np.pi / count
        views = replace(self.views, headings=self.views.headings - turn)
        return replace(self, views=views, ranges=ranges, roughness=roughness)

    def walls(self, rays: Self | None = None, own_share: float = 1.0) -> Walls:
        """Along its own rays, or along those of `rays`, which is these votes thinned."""
        from panoplan.multiview.crossings import cast_through  # numba takes half a second to load

        rays, voters, positions = rays or self, self._voters(), self.views.positions
        crowd = np.linalg.norm(positions[:, None] - positions[voters], axis=2) < SAME_PLACE * self.views.heights[voters]
        trust = self.trust / np.maximum(crowd.sum(1), 1)
        outlines = self.thinned(min(OUTLINE_DETAIL * rays.ranges.shape[1], MAX_OUTLINE_POINTS))._outlines(voters)
        sigma_at = self.sigma_at
        own = np.stack([rays.ranges, self.sigmas(rays.ranges) * rays.roughness], -1)

        def cast(view: int) -> Floats:
            others = np.array([*positions[voters].T, trust[voters] * (voters != view)])
            camera = np.array([*positions[view], rays.views.headings[view]])
            return cast_through(camera, own[view], max(own_share * trust[view], 1e-9), outlines, others, sigma_at)

        found = np.array(list(map_on_cores(cast, range(len(positions)))))
        return Walls(found[..., 0], found[..., 1], found[..., 2].astype(int), found[..., 3], found[..., 4:])

    def _voters(self) -> Ints:
        trusted = np.flatnonzero(self.trust > 0)
        return trusted[sorted(spread_out(self.views.positions[trusted], MAX_VOTERS))]

    def _outlines(self, voters: Ints) -> Floats:
        points = self.views[voters].points(self.ranges[voters])
        edges = np.roll(points, -1, 1) - points
        sight = points + edges / 2 - self.views.positions[voters, None]
        slant = np.abs(cross(sight, edges)) / (np.linalg.norm(sight, axis=2) * np.linalg.norm(edges, axis=2))
        solid = ((slant - SHADOW) / (WALL - SHADOW)).clip(0, 1)
        return np.dstack([points, self.sigmas(self.ranges[voters]) * self.roughness[voters], solid])
