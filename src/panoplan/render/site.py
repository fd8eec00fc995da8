"""A room while it is being built: its walls, and which parts of them and of the floor are taken."""

import math
from dataclasses import dataclass, field
from random import Random

import numpy as np
import shapely

from panoplan.geometry.arrays import Floats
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


def walls_around(scene: Scene, corners: Floats, material: Material) -> list[Wall]:
    sides = np.hstack([corners, np.roll(corners, -1, 0) - corners]).tolist()
    return [
        Wall(i, Place(scene, x, y, math.atan2(dy, dx)), math.hypot(dx, dy), material)
        for i, (x, y, dx, dy) in enumerate(sides)
    ]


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
    rise: float = 0.0  # of a tray or a pitched roof above the top of the walls

    def __post_init__(self) -> None:
        shapely.prepare(self.floor)

    def is_open_behind(self, at: Place, x: Span, depth: float) -> bool:
        """Whether no room, not even this one, lies within `depth` behind a stretch of wall."""
        behind = shapely.Polygon(at.outline(x, (-depth, -0.01)))
        return not shapely.intersects(behind, [self.floor, *self.outside]).any()

    def bare_wall(self, least: float) -> Wall | None:
        """A wall at least this long with nothing on it."""
        bare = [wall for wall in self.walls if wall.length >= least and not wall.taken]
        return self.rng.choice(bare) if bare else None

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
