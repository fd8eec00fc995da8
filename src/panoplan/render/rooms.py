"""A whole room from a seed, and cameras in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Literal, Self, TypeAlias

import numpy as np
import shapely

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, Opening
from panoplan.render.apertures import add_apertures
from panoplan.render.ceilings import add_ceiling_lights, shape_ceiling
from panoplan.render.furnish import furnish
from panoplan.render.materials import Palette, dimmed, draw_palette
from panoplan.render.scene import Colour, Material, Point, Scene
from panoplan.render.shapes import SHARES, RoomShape, corners_of, draw_floor
from panoplan.render.shell import add_slab, add_walls, draw_trim
from panoplan.render.site import Site, walls_around
from panoplan.render.tracer.solids import CENTRE, COS, HALF, SIN
from panoplan.render.workshop import ENLARGED, WorkshopPalette, fit_out_workshop

Style: TypeAlias = Literal["home", "workshop"]

WALL_CLEARANCE = 0.33  # metres from a camera to any wall
SOLID_CLEARANCE = (0.25, 0.8)  # and the range of what is asked of anything else
LOW_BY_FURNITURE = 0.18  # share of cameras that stand low beside a bed, sofa or table
BEHIND_A_WALL = 3.0  # metres that it adds to how far apart two cameras seem
REMEMBERED = 60  # earlier cameras that the next keeps away from


@dataclass(frozen=True, eq=False)
class StagedRoom:
    """A scene and its exact measurements, in the scene's frame."""

    scene: Scene
    floor: Floats
    ceiling_height: float
    openings: tuple[Opening, ...]
    footprints: list[shapely.Polygon]

    @classmethod
    def of(cls, site: Site, scene: Scene) -> Self:
        openings = tuple(opening for wall in site.walls for opening in wall.openings)
        return cls(scene, corners_of(site.floor), site.ceiling_height, openings, site.footprints)

    def layout_from(self, eye: Point) -> Layout:
        return Layout(self.floor - eye[:2], eye[2], self.ceiling_height, self.openings)

    def draw_eye(self, rng: Random, height: float | None = None, anywhere: bool = False) -> Point:
        """Where someone might stand a camera: in the clear and, unless `anywhere`, most often near the middle."""
        floor, wanted = shapely.Polygon(self.floor), rng.uniform(*SOLID_CLEARANCE)
        left, bottom, right, top = floor.bounds
        draw = rng.uniform if anywhere or rng.random() < 0.2 else rng.triangular
        largest = max(self.footprints, key=lambda footprint: footprint.area, default=None)
        if not anywhere and height is None and largest and largest.area > 1.5 and rng.random() < LOW_BY_FURNITURE:
            left, bottom, right, top = largest.buffer(0.6).bounds
            height, wanted, draw = rng.uniform(0.95, 1.35), SOLID_CLEARANCE[0], rng.uniform
        clearest: list[tuple[float, Point]] = []
        while len(clearest) < 50:
            x, y, z = draw(left, right), draw(bottom, top), height or draw_camera_height(rng)
            spot = shapely.Point(x, y)
            if not floor.contains(spot) or floor.exterior.distance(spot) < WALL_CLEARANCE:
                continue
            clearest.append((_clearance(self._solids, (x, y, z)), (x, y, z)))
            if clearest[-1][0] > wanted and (rng.random() < 0.1 or not shapely.intersects(spot, self.footprints).any()):
                return x, y, z
        return max(clearest)[1]

    def draw_next_eye(self, rng: Random, earlier: Sequence[Point], height: float | None = None) -> Point:
        """As someone who surveys the room would: away from the earlier cameras, and where they could not see."""
        if not earlier:
            return self.draw_eye(rng, height)
        floor, others = shapely.Polygon(self.floor), [eye[:2] for eye in earlier[-REMEMBERED:]]

        def novelty(eye: Point) -> float:
            sights = shapely.linestrings([[eye[:2], other] for other in others])
            apart = shapely.length(sights) + BEHIND_A_WALL * ~shapely.contains(floor, sights)
            return float(apart.min()) * min(floor.exterior.distance(shapely.Point(eye[:2])), 0.9)

        return max((self.draw_eye(rng, height, anywhere=True) for _ in range(6)), key=novelty)

    @cached_property
    def _solids(self) -> Floats:
        return np.array(self.scene.solids)


def draw_camera_height(rng: Random) -> float:
    return min(max(rng.gauss(1.5, 0.16), 0.9), 1.85) if rng.random() < 0.7 else rng.uniform(0.9, 1.85)


def _clearance(solids: Floats, eye: Point) -> float:
    (x, y, z), cos, sin = (eye - solids[:, CENTRE : CENTRE + 3]).T, solids[:, COS], solids[:, SIN]
    past = np.abs(np.stack([cos * x + sin * y, cos * y - sin * x, z], 1)) - solids[:, HALF : HALF + 3]
    return float(past.max(1).min())


def stage_room(rng: Random, shape: RoomShape | None = None, style: Style = "home") -> StagedRoom:
    shape = shape or rng.choices(list(SHARES), list(SHARES.values()))[0]
    floor = shapely.Polygon(draw_floor(rng, shape, ENLARGED if style == "workshop" else 1))
    palette = WorkshopPalette(rng) if style == "workshop" else draw_palette(rng)
    height, thickness = draw_ceiling_height(rng, floor.area), rng.uniform(0.1, 0.19)
    scene = Scene(ambient=draw_ambient(palette))
    site = open_site(palette, scene, floor, height, thickness, palette.wall(), palette.joinery())
    if style == "workshop":
        fit_out_workshop(site)
    else:
        add_apertures(site)
        add_slab(site, (-0.1, 0), palette.floor())
        ceiling = shape_ceiling(site, palette.ceiling())
        add_slab(site, (height + site.rise, height + site.rise + 0.1), ceiling)
        add_walls(site, draw_trim(site))
        add_ceiling_lights(site)
        furnish(site)
    return StagedRoom.of(site, scene)


def open_site(
    palette: Palette,
    scene: Scene,
    floor: shapely.Polygon,
    height: float,
    thickness: float,
    paint: Material,
    trim: Material,
) -> Site:
    rng, walls = palette.rng, walls_around(scene, corners_of(floor), paint)
    for wall in walls:
        if wall.length > 1 and rng.random() < 0.1:
            wall.material = palette.feature()
    return Site(rng, palette, scene, floor, height, thickness, trim, palette.lamplight(), walls)


def draw_ambient(palette: Palette) -> Colour:
    return dimmed(palette.rng.choice([palette.lamplight(), (1.0, 1.0, 1.0)]), palette.rng.triangular(0.04, 0.4, 0.25))


def draw_ceiling_height(rng: Random, area: float) -> float:
    roll = rng.random() + (0.15 if area > 35 else -0.1 if area < 10 else 0)
    if roll < 0.58:
        return max(rng.gauss(2.5, 0.11), 2.25)
    return rng.uniform(2.6, 3.15) if roll < 0.92 else rng.uniform(3.1, 4.0)
