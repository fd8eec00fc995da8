"""What is outside a home's rooms: its facade, its balconies and the world around."""

import math

from shapely.geometry.base import BaseGeometry

from panoplan.geometry.layout import Opening
from panoplan.render.furnishing.pieces import AS_MADE
from panoplan.render.materials import Palette, dimmed, from_hsv
from panoplan.render.scene import Category, Form, Light, Material, Pattern, Place, around
from panoplan.render.shapes import corners_of
from panoplan.render.shell import add_around_holes, cover
from panoplan.render.site import Hole, Site, walls_around
from panoplan.render.stairs import add_balustrade, draw_stair_style


def add_facade(
    origin: Place, shell: BaseGeometry, depth: float, height: float, finish: Material, holes: list[Hole]
) -> None:
    """Around one storey, whose rooms' walls end at `shell`."""
    for wall in walls_around(origin, corners_of(shell.buffer(depth, join_style="mitre"))[::-1], finish):
        for hole in holes:
            x, y = wall.place.local(hole.at.x, hole.at.y)
            if (
                abs(y + hole.depth) < 0.01
                and 0 < x < wall.length
                and math.cos(hole.at.heading - wall.place.heading) < -0.99
            ):
                wall.openings.append(Opening("opening", wall.index, *around(hole.width / 2, x), *hole.up))
        add_around_holes(wall, (-depth, 0), (-0.3 if origin.z == 0 else 0, height), finish)


def add_balcony(site: Site, roofed: bool, railed: bool) -> None:
    """Its floor, and a balustrade or a screen wherever it does not meet the house."""
    style, finish, height = draw_stair_style(site), site.walls[0].material, site.ceiling_height
    deck = site.rng.choice([site.palette.planks, site.palette.tiles, lambda: site.palette.concrete(0.6)])()
    cover(site.origin.of(Category.FLOOR), site.floor.buffer(0.06, join_style="mitre"), (-0.25, -0.002), deck)
    if roofed:
        cover(
            site.origin.of(Category.CEILING),
            site.floor.buffer(0.1, join_style="mitre"),
            (height, height + 0.2),
            site.palette.ceiling(),
        )
    for wall in site.walls:
        at = wall.place.of(Category.OUTDOORS)
        if not site.is_open_behind(at.moved(0, -0.02), around(0.01, wall.length / 2), 0.5):
            continue
        if roofed:
            at.of(Category.WALL).add(around(0.07), around(0.07), (0, height), finish)
        if roofed and wall.length < 2.6 and site.maybe(0.5):
            at.of(Category.WALL).add((0, wall.length), (-0.12, 0), (0, height), finish)
        elif railed:
            add_balustrade(at.moved(0, -0.03), wall.length, style)
        wall.taken.append(((0, wall.length), (1.1, height)))


def add_surroundings(origin: Place, palette: Palette, clear: float, daylight: float) -> None:
    """Ground, sky, houses and trees, from `clear` metres out, with the light that falls on them."""
    rng, u, origin = palette.rng, palette.rng.uniform, origin.of(Category.OUTDOORS)
    green, blue = from_hsv(u(0.12, 0.33), u(0.3, 0.7), u(0.3, 0.6)), from_hsv(u(0.55, 0.64), u(0.02, 0.5), u(0.8, 1))
    clouds = rng.choice([blue, palette.white()]), (u(20, 60), u(15, 40))
    sky = Material(Pattern.BLOTCHES, blue, *clouds, 0, glow=daylight * u(1.5, 3))
    leaves = Material(Pattern.BLOTCHES, green, dimmed(green, 0.2), (u(0.2, 1), u(0.2, 1)), 0.8)
    leaves, paving = (
        palette.photographed("leaves", 0.5, (2, 2), leaves),
        Material(Pattern.PAINT, palette.grey(), mottle=0.7),
    )
    origin.add(around(100), around(100), (80, 81), sky)
    for side in range(4):
        origin.moved(0, 0, side * math.pi / 2).add(around(100), (99, 100), (0, 81), sky)
    origin.add(around(100), around(100), (-1, 0), rng.choice([leaves, leaves, paving, paving, palette.bricks()]))
    for _ in range(rng.choice([0, 3, 6, 12])):
        at, half = origin.moved(0, 0, rng.randrange(4) * math.pi / 2).moved(u(-25, 25), clear + u(1, 22)), u(3, 8)
        at.add(around(half), (0, 8), (0, height := u(3, 8) - origin.z * u(0, 1.5)), palette.facade())
        panes = Material(Pattern.STRIPES, (0.02, 0.03, 0.04), palette.pale(), (u(1.8, 3), 9))
        for level in range(int(height / 3)):
            at.add(around(half - 0.5), (-0.05, 0), (3 * level + 1, 3 * level + 2.4), panes)
    for _ in range(rng.choice([2, 8, 16])):
        at, height = origin.moved(0, 0, u(0, math.tau)).moved(0, clear + u(2, 25)), u(0.5, 7)
        if (trees := palette.catalogue.models.get("tree")) and rng.random() < 0.4:
            tree = rng.choice(trees)
            at.add(around(tree.width / 2), around(tree.depth / 2), (0, tree.height), AS_MADE, Form.MESH, tree.root)
            continue
        at.add_round(u(0.1, 0.3), (0, height), palette.wood())
        for _ in range(4):
            at.moved(u(-1, 1), u(-1, 1)).add_round(u(0.6, 2), around(u(0.5, 1.5), height + u(-1, 1)), leaves, Form.BALL)
    sun = Light((u(-45, 45), u(-45, 45), u(22, 50)), dimmed(palette.lamplight(), daylight * u(1000, 4000)), 0.4)
    origin.scene.lights, origin.scene.ambient = [sun] * (rng.random() < 0.45), dimmed((0.9, 0.96, 1.05), daylight)
