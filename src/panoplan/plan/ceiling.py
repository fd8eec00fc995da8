"""A ceiling that may slope."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.arrays import Floats
from panoplan.geometry.similarity import Number, Outline, Point, Similarity, outline_of

LOW_HEADROOM = {"metres": 1.5, "feet": 1.524}  # under which floor area is stated apart: 1.5 m, or 5 ft


@dataclass(frozen=True)
class Facet:
    """A plane of the ceiling, whose height over (x, y) is `height` + `slope` · (x, y)."""

    outline: Outline  # of the floor that lies under it
    height: Number
    slope: Point = (0.0, 0.0)

    def height_at(self, points: ArrayLike) -> Floats:
        return self.height + np.asarray(points, float) @ self.slope

    def moved(self, by: Similarity) -> Self:
        slope = Similarity(by.turn).point(self.slope)
        return type(self)(outline_of(by(self.outline)), by.scale * self.height - float(np.dot(slope, by.shift)), slope)


@dataclass(frozen=True, eq=False)
class Ceiling:
    """Flat at `height` wherever no facet lies. Where facets overlap, the earlier one counts."""

    floor: Floats
    height: float
    facets: tuple[Facet, ...] = ()

    @property
    def sloped(self) -> bool:
        return any(any(facet.slope) for facet in self.facets)

    def height_at(self, points: ArrayLike) -> Floats:
        """Over points (..., 2), which may lie on the walls."""
        heights = np.full(np.shape(points)[:-1], self.height)
        for facet in reversed(self.facets):
            under = shapely.dwithin(shapely.Polygon(facet.outline), shapely.points(np.asarray(points, float)), 1e-3)
            heights = np.where(under, facet.height_at(points), heights)
        return heights

    def pieces(self) -> Iterator[tuple[BaseGeometry, Facet]]:
        """Parts that tile the floor, each with the plane above it."""
        rest = shapely.make_valid(shapely.Polygon(self.floor))
        for facet in (*self.facets, Facet(outline_of(self.floor), self.height)):
            under = shapely.make_valid(shapely.Polygon(facet.outline))
            if (piece := rest & under).area > 1e-6:
                yield piece, facet
            rest -= under

    @property
    def area(self) -> float:
        return sum(piece.area * float(np.hypot(1, np.hypot(*facet.slope))) for piece, facet in self.pieces())

    @property
    def volume(self) -> float:
        """Of the room under it."""
        return sum(piece.area * float(facet.height_at(piece.centroid.coords[0])) for piece, facet in self.pieces())

    def lower_than(self, headroom: float) -> BaseGeometry:
        """The floor that has less headroom."""
        return shapely.union_all([_lower(piece, facet, headroom) for piece, facet in self.pieces()])


def _lower(piece: BaseGeometry, facet: Facet, headroom: float) -> BaseGeometry:
    middle, steepness = piece.centroid.coords[0], float(np.hypot(*facet.slope))
    spare = headroom - float(facet.height_at(middle))
    if steepness < 1e-6:
        return piece if spare > 0 else shapely.Polygon()
    uphill, reach = Similarity(float(np.arctan2(facet.slope[1], facet.slope[0])), (middle[0], middle[1])), piece.length
    contour = float(np.clip(spare / steepness, -reach, reach))
    return piece & shapely.Polygon(uphill(shapely.box(-2 * reach, -reach, contour, reach).exterior.coords))
