"""The walls, the floor and their trim."""

import math
from itertools import pairwise
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.render.scene import Category, Material, Place, Span, around
from panoplan.render.site import Site, Wall

THINNEST_WALL = 0.09  # fits inside any partition


class Band(NamedTuple):
    """A strip along every wall."""

    depth: float
    up: Span
    material: Material


def add_slab(site: Site, category: Category, up: Span, material: Material) -> None:
    """A floor or ceiling that reaches over the room and all that is seen from it."""
    middle, turn = site.floor.centroid, site.rng.choice([0, 1] * 6 + [0.5]) * math.pi / 2
    site.origin.of(category).moved(middle.x, middle.y, turn).add(around(24), around(24), up, material)


def cover(at: Place, shape: BaseGeometry, up: Span, material: Material, slope: float = 0.0) -> None:
    """Fill a part of the plan with boxes, which overshoot any edge that is askew to `at`. They rise along its x."""
    cos, sin = math.cos(at.heading), math.sin(at.heading)
    shape = shapely.transform(shape, lambda points: (points - (at.x, at.y)) @ ((cos, -sin), (sin, cos)))
    for x in pairwise(sorted({round(x, 5) for x, _ in shapely.get_coordinates(shape).tolist()})):
        strip = shapely.clip_by_rect(shape, x[0] + 2e-5, -99, x[1] - 2e-5, 99) if x[1] - x[0] > 1e-4 else None
        for _, bottom, _, top in shapely.bounds(shapely.get_parts(strip)).tolist():
            z = up[0] + slope * sum(x) / 2, up[1] + slope * sum(x) / 2
            at.add(around((x[1] - x[0]) / 2 + 2e-5, sum(x) / 2), (bottom, top), z, material, slope=slope)


def under_walls(site: Site) -> BaseGeometry:
    """The floor, out to the backs of the room's own walls."""
    return site.floor.buffer(site.thickness, join_style="mitre")


def add_walls(site: Site, bands: list[Band], top: float = 0.0) -> None:
    """Build around the apertures, which must have been cut already, up to `top` or the highest part of the ceiling."""
    top = max(top, site.ceiling_height + site.rise)
    for wall in site.walls:
        behind = wall.place.outline((0.01, wall.length - 0.01), (-site.thickness - 0.01, -0.01))
        thin = site.thickness > THINNEST_WALL and site.floor.intersects(shapely.Polygon(behind))
        add_around_holes(wall, (-THINNEST_WALL if thin else -site.thickness, 0), (0, top), wall.material)
        for depth, up, material in bands:
            add_around_holes(wall, (0, depth), up, material)


def draw_trim(site: Site) -> list[Band]:
    """Skirting, wainscots, picture rails and cornices."""
    rng, palette, height = site.rng, site.palette, site.ceiling_height
    bands: list[tuple[float, Span, Material]] = []
    if site.maybe(0.85):
        bands.append((0.013, (0, rng.uniform(0.05, 0.18)), site.trim))
    if site.maybe(0.1):
        dado = rng.uniform(0.75, 1.3)
        wainscot = rng.choice([palette.wall(), palette.panelled(site.trim, 0.5, dado)])
        bands += [(0.008, (0, dado), wainscot), (0.025, (dado, dado + 0.05), site.trim)]
    if site.maybe(0.06):
        bands.append((0.015, around(rng.uniform(0.02, 0.07), height - rng.uniform(0.25, 0.55)), site.trim))
    if site.maybe(0.3):
        size, cornice = (
            rng.triangular(0.04, 0.24, 0.06),
            site.trim if site.maybe(0.4) else palette.paint(palette.white()),
        )
        bands += [(size / 4, (height - size, height), cornice), (size * 0.7, (height - size / 2, height), cornice)]
    return [Band(*band) for band in bands]


def add_around_holes(wall: Wall, y: Span, up: Span, material: Material) -> None:
    at, start = (
        wall.place.of(Category.WALL),
        1e-4,
    )  # keeps the end of a wall behind the face of the next at an outward corner
    for hole in sorted(wall.openings, key=lambda opening: opening.start):
        if hole.bottom < up[1] and up[0] < hole.top:
            at.add((start, hole.start), y, up, material)
            at.add((hole.start, hole.end), y, (up[0], hole.bottom), material)
            at.add((hole.start, hole.end), y, (hole.top, up[1]), material)
            start = hole.end
    at.add((start, wall.length - 1e-4), y, up, material)
