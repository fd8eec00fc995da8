"""A whole room from a seed, and cameras in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, Literal, Self, TypeAlias

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, Opening
from panoplan.plan.contents import RoomKind
from panoplan.plan.room import Room
from panoplan.render.apertures import add_apertures
from panoplan.render.catalogue import NO_FURNITURE, Catalogue
from panoplan.render.ceilings import shape_ceiling, slope_ceiling
from panoplan.render.furnishing.furnish import STAIRS, furnish
from panoplan.render.furnishing.pieces import place
from panoplan.render.lighting import add_ceiling_lights
from panoplan.render.materials import NeutralPalette, Palette, dimmed, draw_palette
from panoplan.render.scene import Category, Material, Place, Point, Scene
from panoplan.render.shapes import SHARES, RoomShape, corners_of, draw_floor
from panoplan.render.shell import add_slab, add_walls, draw_trim
from panoplan.render.site import Site, walls_around
from panoplan.render.tracer.job import tables_of
from panoplan.render.tracer.solids import CENTRE, COS, HALF, SIN, SLOPE
from panoplan.render.workshop import ENLARGED, WorkshopPalette, fit_out_workshop

Style: TypeAlias = Literal["home", "workshop"]

KINDS: tuple[RoomKind, ...] = "bedroom", "living", "kitchen", "dining", "office", "bathroom"
WALL_CLEARANCE = 0.33  # metres from a camera to any wall
SOLID_CLEARANCE = (0.25, 0.8)  # and the range of what is asked of anything else
LOW_BY_FURNITURE = 0.18  # share of cameras that stand low beside a bed, sofa or table
BEHIND_A_WALL = 3.0  # metres that it adds to how far apart two cameras seem
REMEMBERED = 60  # earlier cameras that the next keeps away from


@dataclass(frozen=True, eq=False)
class StagedRoom:
    """A scene and its exact measurements, in the scene's frame. A camera's height is from this room's floor."""

    site: Site
    floor: Floats
    openings: tuple[Opening, ...]
    storey: int = 0

    @classmethod
    def of(cls, site: Site, storey: int = 0) -> Self:
        return cls(site, corners_of(site.floor), tuple(o for wall in site.walls for o in wall.openings), storey)

    @property
    def scene(self) -> Scene:
        return self.site.scene

    @property
    def ceiling_height(self) -> float:
        return self.site.ceiling_height

    @property
    def elevation(self) -> float:
        return self.site.origin.z

    def layout_from(self, eye: Point) -> Layout:
        return Layout(self.floor - eye[:2], eye[2], self.ceiling_height, self.openings)

    def truth(self, camera_height: float, **fields: Any) -> Room:
        site, layout = self.site, Layout(self.floor, camera_height, self.ceiling_height, self.openings)
        fields |= {"uses": tuple(site.uses), "fixtures": tuple(site.fixtures), "facets": tuple(site.facets)}
        return Room.exact(layout, kind=site.kind, flat_ceiling=site.flat_ceiling, **fields)

    @cached_property
    def standing_room(self) -> BaseGeometry:
        """Where a tripod could be, were there no furniture. It is empty in a closet."""
        wells = shapely.union_all([shapely.Polygon(), *self.site.no_floor]).buffer(0.2)
        return self.site.floor.buffer(-WALL_CLEARANCE, join_style="mitre") - wells

    def draw_eye(
        self, rng: Random, height: float | None = None, anywhere: bool = False, within: BaseGeometry | None = None
    ) -> Point:
        """Where someone might stand a camera: in the clear and, unless `anywhere`, most often near the middle."""
        footprints, wanted = self.site.footprints, rng.uniform(*SOLID_CLEARANCE)
        draw = rng.uniform if anywhere or rng.random() < 0.2 else rng.triangular
        largest = max(footprints, key=lambda footprint: footprint.area, default=None)
        if not anywhere and height is None and largest and largest.area > 1.5 and rng.random() < LOW_BY_FURNITURE:
            within, height, wanted, draw = largest.buffer(0.6), rng.uniform(0.95, 1.35), SOLID_CLEARANCE[0], rng.uniform
        ground = self.standing_room & within if within else self.standing_room
        ground = ground if ground.area > 0.01 else self.standing_room
        (left, bottom, right, top), tried = ground.bounds, list[tuple[float, Point]]()
        while len(tried) < 40:
            x, y, z = draw(left, right), draw(bottom, top), height or draw_camera_height(rng)
            if not shapely.contains_xy(ground, x, y):
                continue
            clearance = _clearance(self._solids, (x, y, z + self.elevation))
            in_the_way = bool(shapely.contains_xy(footprints, x, y).any()) or self.site.headroom([(x, y)]) < z + 0.3
            tried.append((min(clearance, 0.1) + clearance * (1 - 0.7 * in_the_way), (x, y, z)))
            if clearance > wanted and not in_the_way:
                return x, y, z
        return max(tried)[1]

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
        """Those that a camera in this room could come near."""
        solids, (left, bottom, right, top) = tables_of(self.scene).solids, self.site.floor.bounds
        apart = np.abs(solids[:, CENTRE : CENTRE + 2] - ((left + right) / 2, (bottom + top) / 2))
        reach = np.hypot(*solids[:, HALF : HALF + 2].T)[:, None] + ((right - left) / 2, (top - bottom) / 2)
        return solids[(apart < reach + SOLID_CLEARANCE[1]).all(1)]


def draw_camera_height(rng: Random) -> float:
    return min(max(rng.gauss(1.5, 0.16), 0.9), 1.85) if rng.random() < 0.7 else rng.uniform(0.9, 1.85)


def _clearance(solids: Floats, eye: Point) -> float:
    (x, y, z), cos, sin = (eye - solids[:, CENTRE : CENTRE + 3]).T, solids[:, COS], solids[:, SIN]
    along = cos * x + sin * y
    past = np.abs(np.stack([along, cos * y - sin * x, z - solids[:, SLOPE] * along], 1)) - solids[:, HALF : HALF + 3]
    return float(past.max(1).min())


def stage_room(
    rng: Random, shape: RoomShape | None = None, style: Style = "home", furniture: Catalogue = NO_FURNITURE
) -> StagedRoom:
    shape = shape or rng.choices(list(SHARES), list(SHARES.values()))[0]
    floor = shapely.Polygon(draw_floor(rng, shape, ENLARGED if style == "workshop" else 1))
    palette = WorkshopPalette(rng) if style == "workshop" else draw_palette(rng, furniture, neutral=0.2)
    height, thickness = draw_ceiling_height(rng, floor.area), rng.uniform(0.1, 0.19)
    ambient = dimmed(rng.choice([palette.lamplight(), (1.0, 1.0, 1.0)]), rng.triangular(0.04, 0.4, 0.25))
    scene = Scene(ambient=ambient, meshes=palette.catalogue.meshes)
    site = open_site(palette, Place(scene), floor, height, thickness, palette.wall(), palette.joinery())
    scene.lights = site.lights
    if style == "workshop":
        fit_out_workshop(site)
        return StagedRoom.of(site)
    site.kind, site.mess = _draw_kind(rng, floor), rng.choices([0, 1, 1.6], [1, 5, 4])[0]
    add_apertures(site)
    add_slab(site, Category.FLOOR, (-0.1, 0), palette.floor())
    ceiling = palette.ceiling()
    if floor.area > 8 and site.maybe(0.1):
        ceiling = slope_ceiling(site, ceiling)
    else:
        shape_ceiling(site, ceiling, 0.45)
    add_slab(site, Category.CEILING, (height + site.rise, height + site.rise + 0.1), ceiling)
    add_walls(site, draw_trim(site))
    add_ceiling_lights(site)
    if site.kind == "living" and floor.area > 20 and site.maybe(0.15):
        place(site, STAIRS)
    furnish(site)
    return StagedRoom.of(site)


def _draw_kind(rng: Random, floor: shapely.Polygon) -> RoomKind:
    if floor.length**2 > 20 * floor.area and floor.buffer(-1).is_empty:
        return "hall"
    weights = 4.5 * (7 < floor.area < 45), 3.5 * (floor.area > 9), 1.5, 0.7, 0.7, 12 * (floor.area < 8)
    return rng.choices(KINDS, weights)[0]


def open_site(
    palette: Palette,
    origin: Place,
    floor: shapely.Polygon,
    height: float,
    thickness: float,
    paint: Material,
    trim: Material,
) -> Site:
    rng, walls = palette.rng, walls_around(origin, corners_of(floor), paint)
    for wall in walls[1:]:
        if wall.length > 2 and rng.random() < (0.03 if isinstance(palette, NeutralPalette) else 0.12):
            wall.material = palette.feature()
    return Site(rng, palette, origin, floor, height, thickness, trim, palette.lamplight(), walls, [])


def draw_ceiling_height(rng: Random, area: float) -> float:
    roll = rng.random() + (0.15 if area > 35 else -0.1 if area < 10 else 0)
    if roll < 0.58:
        return max(rng.gauss(2.5, 0.11), 2.25)
    return rng.uniform(2.6, 3.15) if roll < 0.92 else rng.uniform(3.1, 4.0)
