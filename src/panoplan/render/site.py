"""A room while it is being built: its walls, and which parts of them and of the floor are taken."""

import math
from dataclasses import dataclass, field
from random import Random

import shapely

from panoplan.geometry.layout import Opening
from panoplan.render.materials import Palette
from panoplan.render.scene import Colour, Material, Place, Scene, Span


@dataclass
class Wall:
    index: int
    place: Place  # at the wall's first corner
    length: float
    material: Material
    openings: list[Opening] = field(default_factory=list)
    taken: list[tuple[Span, Span]] = field(default_factory=list)  # along the wall, and up it

    def is_free(self, along: Span, up: Span) -> bool:
        return not any(a[0] < along[1] and along[0] < a[1] and u[0] < up[1] and up[0] < u[1] for a, u in self.taken)


@dataclass
class Site:
    rng: Random
    palette: Palette
    scene: Scene
    floor: shapely.Polygon
    ceiling_height: float
    thickness: float  # of the walls
    trim: Material
    lamplight: Colour
    walls: list[Wall]
    footprints: list[shapely.Polygon] = field(default_factory=list)  # of the furniture
    keep_clear: list[shapely.Polygon] = field(default_factory=list)  # in front of doors
    outside: list[shapely.Polygon] = field(default_factory=list)  # neighbouring rooms

    def maybe(self, chance: float) -> bool:
        return self.rng.random() < chance

    def spot_on_wall(self, width: float, up: Span, margin: float = 0.0) -> tuple[Wall, float] | None:
        """A wall with this much room, and the middle of the free stretch."""
        for wall in self.rng.choices(self.walls, [wall.length for wall in self.walls], k=8):
            least, most = width / 2 + margin, wall.length - width / 2 - margin
            middle = self.rng.choice([least, most, wall.length / 2, *(self.rng.uniform(least, most) for _ in range(3))])
            if least <= most and wall.is_free((middle - width / 2 - margin, middle + width / 2 + margin), up):
                return wall, middle
        return None

    def spot_on_floor(self) -> Place:
        """Somewhere over the floor, usually square to the walls."""
        left, bottom, right, top = self.floor.bounds
        while True:
            x, y = self.rng.uniform(left, right), self.rng.uniform(bottom, top)
            if shapely.contains_xy(self.floor, x, y):
                turn = self.rng.randrange(4) if self.maybe(0.75) else self.rng.uniform(0, 4)
                return Place(self.scene, x, y, turn * math.pi / 2)

    def claim(self, outline: list[Span]) -> bool:
        """Take this part of the floor, if it is free."""
        footprint = shapely.Polygon(outline)
        if not self.floor.contains(footprint) or shapely.intersects(footprint, self.footprints + self.keep_clear).any():
            return False
        self.footprints.append(footprint)
        return True
