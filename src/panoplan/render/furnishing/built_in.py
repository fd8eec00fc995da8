"""Fittings, some of which reach the ceiling or pass for walls. They are built as the pieces in furniture.py are."""

import math
from dataclasses import replace

import numpy as np
import shapely

from panoplan.render.furnishing import furniture
from panoplan.render.materials import CHROME, DARK, METAL, MIRROR, PORCELAIN
from panoplan.render.scene import Category, Form, Place, around
from panoplan.render.site import Site
from panoplan.render.stairs import GOING, Flight, Stairs, add_stairs, draw_stair_style


def wardrobe(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    rng, finish = site.rng, site.palette.joinery()
    doors, mirrored = max(2, round(width / rng.uniform(0.45, 0.95))), rng.choice([0, 0, 0.4, 1])
    fronts = site.palette.panelled(finish, width / doors, rng.choice([height, 2.0]))
    at.add(around(width / 2), (0, depth - 0.03), (0, site.ceiling_height), finish)
    at.add(around(width / 2), (0, depth), (0.07, height - 0.03), fronts)
    for i in range(doors):
        middle, half = width * ((i + 0.5) / doors - 0.5), width / doors / 2
        if site.maybe(mirrored):
            pane = around(half - 0.03, middle), (depth, depth + 0.005), (0.12, height - 0.1)
            at.of(Category.MIRROR).add(*pane, MIRROR)
        at.add(around(0.01, middle + (-1) ** i * (half - 0.06)), (depth, depth + 0.03), around(0.12, 1.1), METAL)


def fireplace(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    palette, u = site.palette, site.rng.uniform
    finish, half = site.rng.choice([palette.bricks(), palette.stone(), site.trim, site.trim]), u(0.3, 0.45)
    top = site.ceiling_height if site.maybe(0.35) else height
    at.add(around(width / 2), (0, depth), (0, top), finish)
    at.add(around(half + 0.14), (0, depth + 0.004), (0, 0.95), site.rng.choice([palette.tiles(), palette.marble()]))
    at.add(around(half), (0, depth + 0.008), (0.08, 0.78), DARK)
    at.add(around(width / 2), (0, depth + 0.35), (0, site.rng.choice([0.015, 0.06])), palette.tiles())
    at.add(around(width / 2 + 0.06), (0, depth + 0.09), (height, height + 0.06), palette.joinery())
    furniture.clutter(site, at, width, depth + 0.05, height + 0.06)


def rail(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    """A shelf and a rod, with clothes on it unless the home is empty."""
    u, white = site.rng.uniform, site.palette.paint(site.palette.white())
    at.add(around(width / 2), (0, depth - 0.15), (height, height + 0.02), white)
    at.add(around(width / 2), (0, 0.02), (height - 0.09, height), white)
    at.add(around(width / 2), around(0.014, depth / 2), around(0.014, height - 0.08), METAL)
    for x in (-0.45, 0, 0.45):
        at.add(around(0.006, x * width), (0, 0.25), (height - 0.2, height), white)
    furniture.clutter(site, at, width, depth - 0.15, height + 0.02)
    x, end = -width / 2 + 0.06, width * (min(site.mess * u(0.4, 1), 1) - 0.5) - 0.06
    while x < end:
        garment = at.of(Category.CLOTHES).moved(x, depth / 2, u(-0.2, 0.2))
        cloth, hem = site.rng.choice([site.palette.cloth, site.palette.upholstery])(), height - u(0.75, 1.25)
        garment.add(around(0.03), around(depth / 2 - u(0.02, 0.07)), (hem, height - 0.13), cloth, Form.CUSHION, 0.03)
        x += u(0.055, 0.11)


def wall_shelves(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    white, stocked = site.palette.paint(site.palette.white()), replace(site, mess=site.mess * 2.5)
    for level in np.arange(0.45, height, 0.38).tolist():
        at.add(around(width / 2), (0, depth), (level - 0.02, level), white)
        furniture.clutter(replace(stocked, ceiling_height=level + 0.33), at, width, depth, level, "kitchenware")


def washer(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    """One, or two if it is tall."""
    finish = site.rng.choice([PORCELAIN, PORCELAIN, METAL])
    for level in (0, height / 2) if height > 1.4 else (0,):
        unit, top = at.moved(0, 0, up=level), height / (1 + (height > 1.4))
        unit.add(around(width / 2), (0, depth - 0.03), (0.01, top), finish, Form.CUSHION, 0.02)
        unit.add(around(0.12, 0.1), (0, depth - 0.027), (top - 0.1, top - 0.04), DARK)
        for radius, proud, material in (0.24, 0.025, CHROME), (0.17, 0.04, DARK):
            unit.add(around(radius), around(proud, depth - 0.03), around(radius, top / 2), material, Form.BALL)


def stairs(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    """A flight along a wall, which ends at the ceiling."""
    hand, treads = site.rng.choice([-1, 1]), int(width / GOING)
    foot = at.moved(-hand * width / 2, depth / 2, (hand < 0) * math.pi)
    well = shapely.Polygon(at.outline(around(width / 2), (0, depth)))
    site.fixtures.pop()  # for the one that has their direction
    add_stairs(
        site, Stairs([Flight(foot, treads)], well, foot, foot), 0.19 * (treads + 1), draw_stair_style(site), True
    )


def column(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    finish = site.rng.choice([site.walls[0].material, site.walls[0].material, site.trim, site.palette.marble()])
    at, form, top = at.moved(0, depth / 2), site.rng.choice([Form.BOX, Form.DRUM]), site.ceiling_height
    at.add_round(width / 2, (0, top + site.rise), finish, form)
    if site.maybe(0.5):
        for up in ((0, 0.12), (top - 0.12, top)):
            at.add_round(width / 2 + 0.03, up, site.trim, form)


def half_wall(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    """A low wall or peninsula that juts into the room, sometimes with a post at its end."""
    at.add(around(width / 2), (-0.02, depth), (0, height), site.walls[0].material)
    at.add(around(width / 2 + 0.04), (-0.02, depth + 0.04), (height, height + 0.04), site.palette.joinery())
    if site.maybe(0.3):
        at.moved(0, depth - 0.08).add_round(0.07, (height, site.ceiling_height + site.rise), site.trim, Form.BOX)
    furniture.clutter(site, at, width, depth, height + 0.04)


def add_mirror_wall(site: Site) -> None:
    u = site.rng.uniform
    width, up = u(1.2, 4), (site.rng.choice([0.12, u(0.5, 1)]), site.ceiling_height - u(0.05, 0.5))
    if (spot := site.spot_on_wall(width, (1.3, up[1]), margin=0.05)) is None:
        return
    wall, middle = spot
    wall.taken.append((around(width / 2, middle), (1.3, up[1])))
    at, panes = wall.place.of(Category.MIRROR).moved(middle, 0), site.rng.randint(1, 4)
    at.add(around(width / 2), (0, 0.026), up, site.palette.joinery())
    for i in range(panes):
        x = around(width / panes / 2 - 0.012, width * ((i + 0.5) / panes - 0.5))
        at.add(x, (0, 0.03), (up[0] + 0.02, up[1] - 0.02), MIRROR)
