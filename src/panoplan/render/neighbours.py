"""What is seen through the doors and windows of a room that is staged alone."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from panoplan.plan.contents import RoomKind
from panoplan.render.furnishing import furniture
from panoplan.render.furnishing.furnish import furnish
from panoplan.render.materials import dimmed, from_hsv
from panoplan.render.scene import Category, Light, Material, Pattern, Place, Span, around
from panoplan.render.site import Site, walls_around

BEYOND: tuple[RoomKind, ...] = "living", "living", "kitchen", "dining", "bedroom"


def draw_view(site: Site) -> Material:
    u = site.rng.uniform
    sky, land = from_hsv(u(0.55, 0.63), u(0, 0.35), 1), from_hsv(u(0.05, 0.36), u(0.05, 0.5), u(0.4, 0.95))
    return Material(Pattern.VIEW, sky, land, (u(0.3, 1), u(0.3, 1)), glow=u(0.8, 5))


def _enclose(site: Site, at: Place, x: Span, y: Span, height: float, sides: Material, lid: Material) -> bool:
    """Three walls and a ceiling behind the wall, if the ground is free."""
    ground = shapely.Polygon(at.outline((x[0] - 0.3, x[1] + 0.3), (y[0] - 0.1, y[1])))
    if shapely.intersects(ground, [site.floor, *site.outside]).any():
        return False
    site.outside.append(ground)
    at = at.of(Category.WALL)
    for side in ((x[0] - 0.05, x[0]), (x[1], x[1] + 0.05)):
        at.add(side, y, (0, height), sides)
    at.add(x, (y[0] - 0.05, y[0]), (0, height), sides)
    at.of(Category.CEILING).add(x, y, (height - 0.001, height + 0.05), lid)
    return True


def add_neighbour(site: Site, at: Place, width: float, passage_height: float | None = None) -> bool:
    """A room, or a passage no wider or higher than its mouth."""
    u, palette, height = site.rng.uniform, site.palette, passage_height or site.ceiling_height
    x = around(width / 2) if passage_height else (-width / 2 - u(0.05, 1.8), width / 2 + u(0.05, 1.8))
    y = (-u(2.2, 5) if width > 1.5 else -u(1.3, 4.2), -site.thickness)
    paint = site.walls[0].material if passage_height or site.maybe(0.6) else palette.wall()
    if not _enclose(site, at, x, y, height, paint, palette.paint(palette.white())):
        return False
    back = at.moved(u(x[0] + 0.45, x[1] - 0.45), y[0])
    at.add(x, (y[0], y[0] + 0.015), (0, 0.1), site.trim)
    if site.maybe(0.3 if width > 1.2 else 0.5):
        at.of(Category.FLOOR).add(x, (y[0], -site.thickness / 2), (0, 0.002), palette.floor())
    if not passage_height and site.maybe(0.35):
        back.of(Category.WINDOW).add(around(0.45), (0, 0.02), (0.9, 2.05), draw_view(site))
    elif passage_height or site.maybe(0.5):
        leaf = palette.panelled(palette.joinery(), 0.41, 0.68)
        back.of(Category.DOOR_LEAF).add(around(0.41), (0, 0.03), (0, 2.03), leaf)
    elif x[1] - x[0] > 1.5 and width <= 1.5:
        site.rng.choice([furniture.cabinet, furniture.shelves, furniture.table])(site, back, 0.9, 0.45, u(0.7, 1.9))
    if passage_height:
        side = site.rng.choice([around(0.02, x[0]), around(0.02, x[1])])
        at.of(Category.DOOR_LEAF).add(side, around(0.4, y[0] / 2), (0, 2.03), palette.panelled(site.trim, 0.4, 1))
    elif width > 1.5:
        corners = np.array(at.outline(x, y))
        walls = [wall for wall in walls_around(site.origin, corners, paint) if wall.index != 2]
        kind = site.rng.choice(BEYOND)
        own: dict[str, Any] = {"footprints": [], "keep_clear": [], "fixtures": [], "lights": [], "kind": kind}
        furnish(replace(site, floor=shapely.Polygon(corners), walls=walls, **own))
    site.lights.append(Light(at.point(0, y[0] / 2, height - 0.5), dimmed(palette.lamplight(), u(0.1, 2.5))))
    return True


def add_balcony(site: Site, at: Place, width: float) -> bool:
    u, view = site.rng.uniform, draw_view(site)
    x, edge = around(width / 2 + u(0.3, 1)), -u(1.1, 2.4)
    if not _enclose(site, at, x, (edge - 0.3, -site.thickness), site.ceiling_height, view, view):
        return False
    at = at.of(Category.OUTDOORS)
    at.add(x, (edge, -site.thickness / 2), (0, 0.003), site.palette.tiles()._replace(glow=u(0.3, 1.5)))
    rail, spacing = site.palette.paint(site.palette.any())._replace(glow=0.5), site.rng.choice([0.13, 0.2, 0.9])
    at.add(x, around(0.025, edge), (1.0, 1.06), rail)
    at.add(x, around(0.04, edge), (0, site.rng.choice([0.1, 0.1, 0.9])), rail)
    for post in np.arange(*x, spacing).tolist():
        at.add(around(0.012, post), around(0.012, edge), (0, 1), rail)
    return True
