"""A room while it is being built: its walls, and which parts of them and of the floor are taken."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Opening
from panoplan.plan.ceiling import Facet
from panoplan.plan.contents import FIXTURE_KINDS, Fixture, RoomKind, Use
from panoplan.render.materials import Palette
from panoplan.render.scene import Category, Colour, Light, Material, Place, Scene, Span, around


@dataclass(eq=False)
class Wall:
    index: int
    place: Place  # at the wall's first corner
    length: float
    material: Material
    openings: list[Opening] = field(default_factory=list)
    taken: list[tuple[Span, Span]] = field(default_factory=list)  # along the wall, and up it

    def is_free(self, along: Span, up: Span) -> bool:
        return not any(a[0] < along[1] and along[0] < a[1] and u[0] < up[1] and up[0] < u[1] for a, u in self.taken)

    def free_stretches(self, along: Span, up: Span) -> list[Span]:
        start, stretches = along[0], []
        for first, last in sorted(a for a, u in self.taken if u[0] < up[1] and up[0] < u[1]):
            stretches.append((start, min(first, along[1])))
            start = max(start, last)
        return [(first, last) for first, last in [*stretches, (start, along[1])] if first < last]


class Stretch(NamedTuple):
    wall: Wall
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


class Hole(NamedTuple):
    wall: Wall
    number: int  # among the wall's openings
    at: Place  # on the floor below its middle
    width: float
    up: Span
    depth: float  # right through the wall

    @property
    def opening(self) -> Opening:
        return self.wall.openings[self.number]

    def describe(self, **details: Any) -> None:
        self.wall.openings[self.number] = replace(self.opening, **details)


def walls_around(origin: Place, corners: Floats, material: Material) -> list[Wall]:
    sides = np.hstack([corners, np.roll(corners, -1, 0) - corners]).tolist()
    return [
        Wall(i, origin.moved(x, y, math.atan2(dy, dx)), math.hypot(dx, dy), material)
        for i, (x, y, dx, dy) in enumerate(sides)
    ]


@dataclass(eq=False)
class Site:
    rng: Random
    palette: Palette
    origin: Place  # the scene's, on this room's floor
    floor: shapely.Polygon
    ceiling_height: float
    thickness: float  # of its own walls. In a home they are each one's inner half
    trim: Material
    lamplight: Colour
    walls: list[Wall]
    lights: list[Light]
    facade: float = 0.0  # how much thicker the outer walls are. Where there is one, there is a world outside it
    mess: float = 1.0  # how much lies about: 0 in an empty room, 1 in a tidy one, 3 or more in a crowded one
    kind: RoomKind = "other"
    region: BaseGeometry | None = None  # the part of an open plan that is being furnished
    footprints: list[shapely.Polygon] = field(default_factory=list)  # of the furniture
    keep_clear: list[shapely.Polygon] = field(default_factory=list)  # in front of doors and fittings
    no_floor: list[BaseGeometry] = field(default_factory=list)  # stairs and wells
    stair_ends: list[Span] = field(default_factory=list)
    outside: list[BaseGeometry] = field(default_factory=list)  # the rest of the building
    outer_holes: list[Hole] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    fixtures: list[Fixture] = field(default_factory=list)
    facets: list[Facet] = field(default_factory=list)
    slopes: list[Facet] = field(default_factory=list)  # as whole planes
    rise: float = 0.0  # of a tray or a pitched roof above `ceiling_height`
    flat_ceiling: bool = True

    def __post_init__(self) -> None:
        shapely.prepare(self.floor)

    @property
    def scene(self) -> Scene:
        return self.origin.scene

    @property
    def area(self) -> float:
        return (self.region or self.floor).area

    def maybe(self, chance: float) -> bool:
        return self.rng.random() < chance

    def headroom(self, points: Iterable[Sequence[float]]) -> float:
        heights = (each.height + each.slope[0] * x + each.slope[1] * y for x, y in points for each in self.slopes)
        return min([self.ceiling_height, *heights])

    def is_open_behind(self, at: Place, x: Span, depth: float) -> bool:
        """Whether no room, not even this one, lies within `depth` behind a stretch of wall."""
        behind = shapely.Polygon(at.outline(x, (-depth, -0.02)))
        return not shapely.intersects(behind, [self.floor, *self.outside]).any()

    def bare_wall(self, least: float) -> Wall | None:
        """A wall at least this long with nothing on it."""
        bare = [wall for wall in self.walls if wall.length >= least and not wall.taken]
        return self.rng.choice(bare) if bare else None

    def stretches(self, up: Span, least: float) -> list[Stretch]:
        """Those of the region's walls that are free between these heights, and at least this long."""
        found, corners = [], shapely.get_coordinates(self.region.envelope).tolist() if self.region else []
        for wall in self.walls:
            along = 0.0, wall.length
            if corners:
                xs, ys = zip(*(wall.place.local(x, y) for x, y in corners), strict=True)
                along = (max(min(xs), 0), min(max(xs), wall.length)) if min(ys) < 0.1 < max(ys) else (0, 0)
            found += [Stretch(wall, a, b) for a, b in wall.free_stretches(along, up) if b - a >= least]
        return found

    def spot_on_wall(self, width: float, up: Span, margin: float = 0.0) -> tuple[Wall, float] | None:
        """A wall with this much room, and a middle for it: often at an end of the free stretch, or half way."""
        if not (stretches := self.stretches(up, width + 2 * margin)):
            return None
        wall, start, end = self.rng.choices(stretches, [stretch.length for stretch in stretches])[0]
        least, most = start + width / 2 + margin, end - width / 2 - margin
        middle = self.rng.choice([least, most, (least + most) / 2, self.rng.uniform(least, most)])
        fits = not self.slopes or self.headroom(wall.place.outline(around(width / 2, middle), (0, 0))) >= up[1]
        return (wall, middle) if fits else None

    def spot_on_floor(self) -> Place:
        """Somewhere over the region, usually square to the walls."""
        shape = self.region or self.floor
        left, bottom, right, top = shape.bounds
        while True:
            x, y = self.rng.uniform(left, right), self.rng.uniform(bottom, top)
            if shapely.contains_xy(shape, x, y):
                turn = self.rng.randrange(4) if self.maybe(0.75) else self.rng.uniform(0, 4)
                return self.origin.moved(x, y, turn * math.pi / 2)

    def middle(self) -> Place:
        """Of the region, with x along its longer side."""
        left, bottom, right, top = (self.region or self.floor).bounds
        return self.origin.moved((left + right) / 2, (bottom + top) / 2, math.pi / 2 * (top - bottom > right - left))

    def is_free(self, outline: list[Span], height: float = 0.0, may_be_clear: bool = False) -> bool:
        taken = [*self.footprints, *self.no_floor, *([] if may_be_clear else self.keep_clear)]
        footprint = shapely.Polygon(outline)
        fits = self.floor.contains(footprint) and self.headroom(outline) >= height
        return fits and not (taken and shapely.intersects(footprint, taken).any())

    def claim(self, at: Place, width: float, depth: float, height: float = 0.0, clear: float = 0.0) -> bool:
        """Take the floor for a thing that stands at `at` and needs `clear` metres in front of it, if that is free."""
        outline, before = (at.outline(around(width / 2 - 0.003), y) for y in ((0.003, depth), (depth, depth + clear)))
        if not self.is_free(outline, height) or (clear and not self.is_free(before, may_be_clear=True)):
            return False
        self.footprints.append(shapely.Polygon(outline))
        self.keep_clear.extend([shapely.Polygon(before)] if clear else [])
        return True

    def note_fixture(self, at: Place, x: Span, y: Span) -> None:
        """If that is what is built from `at`."""
        if at.category in FIXTURES:
            facing = math.remainder(at.heading + math.pi / 2, math.tau)
            self.fixtures.append(Fixture(FIXTURES[at.category], tuple(at.outline(x, y)), facing))


FIXTURES = {Category[kind.upper()]: kind for kind in FIXTURE_KINDS}
