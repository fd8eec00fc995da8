"""A room's shape: a floor polygon under one flat ceiling, with the camera above the origin."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self, TypeAlias

import numpy as np

from panoplan.geometry.arrays import Flags, Floats, Ints
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import bearing_of, column_longitudes, wrap

OpeningKind: TypeAlias = Literal["door", "window", "opening"]
OPENING_KINDS: tuple[OpeningKind, ...] = ("door", "window", "opening")

CORNER_WIDTH = np.radians(1.5)  # standard deviation of the peak that marks a corner in a Boundary


def cross(a: Floats, b: Floats) -> Floats:
    """The z of the cross product of plan vectors (..., 2): positive where `b` is to the left of `a`."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def wall_ends(floor: Floats) -> Floats:
    """Each wall's two ends, (walls, 2, 2)."""
    return np.stack([floor, np.roll(floor, -1, 0)], 1)


def signed_area(polygon: Floats) -> float:
    """Positive where the corners (n, 2) run counter-clockwise."""
    return float(cross(polygon, np.roll(polygon, -1, 0)).sum() / 2)


@dataclass(frozen=True)
class Opening:
    """A rectangle on a wall: `start` and `end` run from the wall's first corner, `bottom` and `top` from the floor."""

    kind: OpeningKind
    wall: int
    start: float
    end: float
    bottom: float
    top: float
    id: str = field(default="", compare=False)  # the two faces of one door in a plan have the same
    mechanism: Literal["hinged", "sliding", "folding"] | None = None  # of a door, where it is known
    leads_to: Literal["room", "closet", "outside"] | None = None
    hinge: Literal["start", "end"] | None = None
    swing: Literal["in", "out"] | None = None  # into this room, or out of it
    confidence: float | None = field(default=None, compare=False)  # that it is there and of this kind, from 0 to 1
    cut: tuple[float, float, float, float] | None = None  # what its four edges lack, where an edit left too little wall

    def scaled(self, factor: float) -> Self:
        start, end, bottom, top = (factor * value for value in (self.start, self.end, self.bottom, self.top))
        cut = self.cut and (factor * self.cut[0], factor * self.cut[1], factor * self.cut[2], factor * self.cut[3])
        return replace(self, start=start, end=end, bottom=bottom, top=top, cut=cut)


@dataclass(frozen=True, eq=False)
class Layout:
    """A room in a level frame whose origin is on the floor below the camera. All lengths share one unit."""

    floor: Floats  # (corners, 2), counter-clockwise; wall i runs from corner i to corner i + 1
    camera_height: float
    ceiling_height: float  # from the floor
    openings: tuple[Opening, ...] = ()

    @property
    def edges(self) -> Floats:
        """Each wall as a vector, (walls, 2)."""
        return np.roll(self.floor, -1, 0) - self.floor

    @property
    def wall_lengths(self) -> Floats:
        return np.linalg.norm(self.edges, axis=1)

    @property
    def area(self) -> float:
        return signed_area(self.floor)

    def scaled(self, factor: float) -> Self:
        openings = tuple(opening.scaled(factor) for opening in self.openings)
        return type(self)(self.floor * factor, self.camera_height * factor, self.ceiling_height * factor, openings)

    def turned(self, angle: float) -> Self:
        """Turned counter-clockwise about the camera."""
        return replace(self, floor=self.floor @ about_z(angle)[:2, :2].T)

    def cast(self, longitudes: Floats) -> tuple[Floats, Ints]:
        """The horizontal distance to the nearest wall at each longitude, and that wall's index."""
        rays, edges = bearing_of(longitudes)[:, None], self.edges
        with np.errstate(divide="ignore", invalid="ignore"):
            slant = cross(rays, edges)
            distance, along = cross(self.floor, edges) / slant, cross(self.floor, rays) / slant
        distance = np.where((distance > 0) & (along >= -1e-9) & (along <= 1 + 1e-9), distance, np.inf)
        return distance.min(1), distance.argmin(1)

    def places(self, longitudes: Floats) -> tuple[Ints, Floats]:
        """The wall that is seen at each longitude, and how far along it from its first corner."""
        distance, wall = self.cast(longitudes)
        return wall, np.linalg.norm(distance[:, None] * bearing_of(longitudes) - self.floor[wall], axis=1)

    def corners_in_view(self) -> Flags:
        """Whether no wall stands between the camera and each corner."""
        return self.cast(np.arctan2(*self.floor.T))[0] > np.linalg.norm(self.floor, axis=1) * (1 - 1e-6)

    def angle_to_corner(self, longitudes: Floats) -> Floats:
        """From each longitude to that of the nearest corner in view."""
        corners = np.arctan2(*self.floor[self.corners_in_view()].T)
        return np.abs(wrap(longitudes[:, None] - corners)).min(1, initial=np.pi)

    def boundary(self, columns: int) -> Boundary:
        """What a level camera sees of this room, exactly."""
        longitudes = column_longitudes(columns)
        distance, _ = self.cast(longitudes)
        return Boundary(
            ceiling_latitude=np.arctan2(self.ceiling_height - self.camera_height, distance),
            floor_latitude=np.arctan2(-self.camera_height, distance),
            ceiling_sigma=np.zeros(columns),
            floor_sigma=np.zeros(columns),
            corner=np.exp(-0.5 * (self.angle_to_corner(longitudes) / CORNER_WIDTH) ** 2),
        )
