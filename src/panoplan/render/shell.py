"""The walls, the floor and their trim."""

import math
from typing import NamedTuple

import shapely

from panoplan.render.scene import Material, Place, Span, around
from panoplan.render.site import Site, Wall

THINNEST_WALL = 0.09  # fits inside any partition


class Band(NamedTuple):
    """A strip along every wall."""

    depth: float
    up: Span
    material: Material


def add_slab(site: Site, up: Span, material: Material) -> None:
    """A floor or ceiling that reaches over the room and all that is seen from it."""
    middle, turn = site.floor.centroid, site.rng.choice([0, 1] * 6 + [0.5]) * math.pi / 2
    Place(site.scene, middle.x, middle.y, turn).add(around(24), around(24), up, material)


def add_walls(site: Site, bands: list[Band]) -> None:
    """Build around the apertures, which must have been cut already, and up to the highest part of the ceiling."""
    for wall in site.walls:
        behind = wall.place.outline((0.01, wall.length - 0.01), (-site.thickness - 0.01, -0.01))
        thickness = THINNEST_WALL if site.floor.intersects(shapely.Polygon(behind)) else site.thickness
        _add_around_holes(wall, (-thickness, 0), (0, site.ceiling_height + site.rise), wall.material)
        for depth, up, material in bands:
            _add_around_holes(wall, (0, depth), up, material)


def draw_trim(site: Site) -> list[Band]:
    """Skirting, wainscots, picture rails and cornices."""
    rng, palette, height = site.rng, site.palette, site.ceiling_height
    bands: list[tuple[float, Span, Material]] = []
    if site.maybe(0.85):
        bands.append((0.018, (0, rng.uniform(0.05, 0.18)), site.trim))
    if site.maybe(0.15):
        dado = rng.uniform(0.75, 1.3)
        wainscot = rng.choice([palette.wall(), palette.panelled(site.trim, 0.5, dado)])
        bands += [(0.008, (0, dado), wainscot), (0.025, (dado, dado + 0.05), site.trim)]
    if site.maybe(0.1):
        bands.append((0.015, around(rng.uniform(0.02, 0.07), height - rng.uniform(0.25, 0.55)), site.trim))
    if site.maybe(0.4):
        size, cornice = (
            rng.triangular(0.04, 0.24, 0.06),
            site.trim if site.maybe(0.4) else palette.paint(palette.white()),
        )
        bands += [(size / 4, (height - size, height), cornice), (size * 0.7, (height - size / 2, height), cornice)]
    return [Band(*band) for band in bands]


def _add_around_holes(wall: Wall, y: Span, up: Span, material: Material) -> None:
    start = 1e-4  # keeps the end of a wall behind the face of the next at an outward corner
    for hole in sorted(wall.openings, key=lambda opening: opening.start):
        if hole.bottom < up[1] and up[0] < hole.top:
            wall.place.add((start, hole.start), y, up, material)
            wall.place.add((hole.start, hole.end), y, (up[0], hole.bottom), material)
            wall.place.add((hole.start, hole.end), y, (hole.top, up[1]), material)
            start = hole.end
    wall.place.add((start, wall.length - 1e-4), y, up, material)
