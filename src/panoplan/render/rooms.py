"""A whole room from a seed, and cameras in it."""

import math
from dataclasses import dataclass
from random import Random

import numpy as np
import shapely

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, Opening
from panoplan.render.apertures import add_apertures
from panoplan.render.furnish import furnish
from panoplan.render.materials import Palette, dimmed
from panoplan.render.scene import Place, Point, Scene
from panoplan.render.shapes import SHARES, RoomShape, draw_floor
from panoplan.render.shell import add_shell
from panoplan.render.site import Site, Wall
from panoplan.render.tracer.solids import CENTRE, COS, HALF, SIN

WALL_CLEARANCE = 0.33  # metres from a camera to any wall
SOLID_CLEARANCE = (0.25, 0.8)  # and the range of what is asked of anything else


@dataclass(frozen=True, eq=False)
class StagedRoom:
    """A scene and its exact measurements, in the scene's frame."""

    scene: Scene
    floor: Floats
    ceiling_height: float
    openings: tuple[Opening, ...]
    footprints: list[shapely.Polygon]

    def layout_from(self, eye: Point) -> Layout:
        return Layout(self.floor - eye[:2], eye[2], self.ceiling_height, self.openings)

    def draw_eye(self, rng: Random) -> Point:
        """Where someone might stand a camera: in the clear, and more often in the middle of the room than not."""
        floor, solids = shapely.Polygon(self.floor), np.array(self.scene.solids)
        left, bottom, right, top = floor.bounds
        wanted = rng.uniform(*SOLID_CLEARANCE)
        clearest: list[tuple[float, Point]] = []
        while len(clearest) < 50:
            x, y = rng.triangular(left, right), rng.triangular(bottom, top)
            z = min(max(rng.gauss(1.5, 0.16), 0.9), 1.85) if rng.random() < 0.7 else rng.uniform(0.9, 1.85)
            spot = shapely.Point(x, y)
            if not floor.contains(spot) or floor.exterior.distance(spot) < WALL_CLEARANCE:
                continue
            clearest.append((_clearance(solids, (x, y, z)), (x, y, z)))
            if clearest[-1][0] > wanted and (rng.random() < 0.1 or not shapely.intersects(spot, self.footprints).any()):
                return x, y, z
        return max(clearest)[1]


def _clearance(solids: Floats, eye: Point) -> float:
    (x, y, z), cos, sin = (eye - solids[:, CENTRE : CENTRE + 3]).T, solids[:, COS], solids[:, SIN]
    past = np.abs(np.stack([cos * x + sin * y, cos * y - sin * x, z], 1)) - solids[:, HALF : HALF + 3]
    return float(past.max(1).min())


def stage_room(rng: Random, shape: RoomShape | None = None) -> StagedRoom:
    corners = draw_floor(rng, shape or rng.choices(list(SHARES), list(SHARES.values()))[0])
    palette, floor = Palette(rng), shapely.Polygon(corners)
    shapely.prepare(floor)
    lamplight = palette.lamplight()
    scene = Scene(ambient=dimmed(rng.choice([lamplight, (1.0, 1.0, 1.0)]), rng.uniform(0.1, 0.4)))
    paint = palette.wall()
    walls = [
        Wall(
            i,
            Place(scene, x, y, math.atan2(dy, dx)),
            math.hypot(dx, dy),
            paint if rng.random() < 0.9 else palette.wall(),
        )
        for i, (x, y, dx, dy) in enumerate(np.hstack([corners, np.roll(corners, -1, 0) - corners]).tolist())
    ]
    height, thickness = _draw_ceiling_height(rng, floor.area), rng.uniform(0.1, 0.19)
    site = Site(rng, palette, scene, floor, height, thickness, palette.joinery(), lamplight, walls)
    add_apertures(site)
    add_shell(site)
    furnish(site)
    openings = tuple(opening for wall in walls for opening in wall.openings)
    return StagedRoom(scene, corners, height, openings, site.footprints)


def _draw_ceiling_height(rng: Random, area: float) -> float:
    roll = rng.random() + (0.15 if area > 35 else -0.1 if area < 10 else 0)
    if roll < 0.58:
        return max(rng.gauss(2.5, 0.11), 2.25)
    return rng.uniform(2.6, 3.15) if roll < 0.92 else rng.uniform(3.1, 4.0)
