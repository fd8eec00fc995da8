"""Pieces of furniture. Each fills `width` about its place along x, `depth` from it along y, and `height`."""

import math
from dataclasses import replace

from panoplan.render.furnishing.pieces import stand
from panoplan.render.materials import DARK, METAL, MIRROR, SCREEN, dimmed, from_hsv
from panoplan.render.scene import Category, Form, Light, Material, Pattern, Place, around
from panoplan.render.site import Site


def clutter(site: Site, at: Place, width: float, depth: float, level: float, role: str = "ornament") -> None:
    """Small things on a surface."""
    u, room = site.rng.uniform, site.ceiling_height - level
    for _ in range(round(u(0, 2.6) * width * site.mess) * (level > 0 and room > 0.3)):
        spot = at.of(Category.OTHER).moved(u(-0.42, 0.42) * width, u(0.3, 0.7) * depth, u(-0.6, 0.6), level)
        if not (site.maybe(0.7) and stand(site, role, spot, 0.8 * depth, min(0.45, room))):
            form, size = site.rng.choice([Form.BOX, Form.BOX, Form.DRUM, Form.CUSHION]), u(0.025, min(0.11, depth / 3))
            spot.add(around(size), around(size * u(0.6, 1)), (0, u(0.03, 0.26)), site.palette.cloth(), form, 0.03)


def lamp(site: Site, at: Place, bottom: float, top: float) -> None:
    at, lit, radius = at.of(Category.OTHER), site.maybe(0.55) and len(site.lights) < 7, site.rng.uniform(0.12, 0.22)
    if not lit and top - bottom < 0.8 and stand(site, "table_lamp", at.moved(0, 0, up=bottom), 0.4, 0.7):
        return
    at.add_round(0.06 if top - bottom < 0.8 else 0.018, (bottom, top - 0.22), site.palette.joinery(), taper=0.5)
    shade = Material(Pattern.PAINT, dimmed(site.lamplight, 0.8), glow=site.rng.uniform(1, 3) * lit)
    at.add_round(radius, (top - 0.24, top), shade, taper=site.rng.uniform(0, 0.5))
    if lit:
        site.lights.append(Light(at.point(0, 0, top - 0.08), dimmed(site.lamplight, site.rng.uniform(0.3, 1)), 0.1))


def floor_lamp(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    at.moved(0, depth / 2).add_round(width / 3, (0, 0.03), METAL)
    lamp(site, at.moved(0, depth / 2), 0, height)


def _legs(at: Place, width: float, depth: float, height: float, half: float, material: Material) -> None:
    for x in (-1, 1):
        for y in (0.05, depth - 0.05):
            at.add(around(half, x * (width / 2 - 0.05)), around(half, y), (0, height), material)


def bed(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    u, palette = site.rng.uniform, site.palette
    frame, linen, top = palette.joinery(), palette.paint(palette.white()), u(0.45, 0.7)
    cover = linen._replace(mottle=0.2) if site.maybe(0.35) else palette.cloth()
    at.add(around(width / 2 + u(0, 0.15)), (0, 0.07), (0, height), site.rng.choice([frame, frame, palette.cloth()]))
    at.add(around(width / 2 - 0.04), (0.05, depth - 0.04), (0, 0.3), site.rng.choice([frame, palette.drape()]))
    at.add(around(width / 2), (0.07, depth), (u(-0.2, 0.25), top), cover, Form.CUSHION, u(0.06, 0.15))
    if site.maybe(0.5):
        start = u(0.6, depth - 0.7)
        at.add(around(width / 2 + 0.01), (start, start + 0.55), (0.2, top + 0.015), palette.cloth(), Form.CUSHION, 0.08)
    if site.maybe(0.25):
        panel = site.rng.choice([palette.panelled(frame, 0.6, 0.6), palette.feature(), palette.drape()])
        at.add(around(width / 2), (0, 0.03), (0, u(1.5, site.ceiling_height)), panel)
    if site.maybe(0.05):
        _legs(at, width, depth, 2.1, 0.035, frame)
        for side in (-1, 1):
            at.add(around(0.03, side * (width / 2 - 0.05)), (0, depth), (2.0, 2.12), frame)
    if site.maybe(0.2):
        at.add(around(width / 2), (depth - 0.03, depth + 0.02), (0, top + u(0, 0.3)), frame)
    for x in [0] if width < 1.25 else [-width / 4, width / 4]:
        at.add(around(0.32, x), (0.08, u(0.3, 0.55)), (top - 0.04, top + u(0.14, 0.36)), linen, Form.CUSHION, 0.1)
        if site.maybe(0.4):
            at.add(around(0.2, x), (0.38, 0.56), (top - 0.03, top + 0.32), palette.cloth(), Form.CUSHION, 0.09)


def sofa(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    u, cloth = site.rng.uniform, site.palette.cloth()
    arm, soft, foot, seats = u(0.1, 0.24), u(0.03, 0.11), u(0, 0.13), max(1, round(width / 0.8))
    at.add(around(width / 2 - 0.02), (0.02, depth - 0.03), (foot, 0.32), cloth, Form.CUSHION, 0.03)
    at.add(around(width / 2 - 0.02), (0, 0.22), (0.2, height - 0.06), cloth, Form.CUSHION, soft)
    _legs(at, width, depth, foot, 0.025, DARK)
    for side in (-1, 1):
        at.add(around(arm / 2, side * (width - arm) / 2), (0, depth), (foot, 0.62), cloth, Form.CUSHION, soft)
    half = (width / 2 - arm) / seats
    for i in range(seats):
        x = (2 * i + 1 - seats) * half
        at.add(around(half, x), (0.2, depth), (0.3, 0.47), cloth, Form.CUSHION, 0.06)
        at.add(around(half, x), (0.13, 0.36), (0.44, height), cloth, Form.CUSHION, 0.1)
        if site.maybe(0.4):
            pillow = at.moved(x, 0.42, u(-0.5, 0.5))
            pillow.add(around(0.2), around(0.07), (0.45, 0.82), site.palette.cloth(), Form.CUSHION, 0.07)


def chair(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    frame, seat, level = site.palette.joinery(), site.palette.cloth(), 0.43 if height < 1.06 else 0.7
    _legs(at, width, depth, level, 0.018, frame)
    at.add(around(width / 2 - 0.01), (0.01, depth - 0.01), (level - 0.01, level + 0.05), seat, Form.CUSHION, 0.02)
    at.add(around(width / 2 - 0.02), (0.02, 0.06), (level + 0.19, height), seat)
    for side in (-1, 1):
        at.add(around(0.018, side * (width / 2 - 0.05)), (0.03, 0.07), (level, height), frame)


def table(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    wood, height = site.palette.joinery(), min(height, 0.78)
    if abs(width - depth) < 0.25 and site.maybe(0.5):
        at.add(around(width / 2), (0, depth), (height - 0.04, height), wood, Form.DRUM)
        at.moved(0, depth / 2).add_round(0.16, (0, height - 0.04), wood, taper=0.8)
    else:
        at.add(around(width / 2), (0, depth), (height - site.rng.uniform(0.03, 0.14), height), wood)
        _legs(at, width, depth, height - 0.03, site.rng.uniform(0.015, 0.04), wood)


def cabinet(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    """A chest of drawers, a sideboard or, when tall, a wardrobe."""
    rng, finish, foot = site.rng, site.palette.joinery(), site.rng.choice([0.02, 0.06, 0.14])
    doors, rows = max(1, round(width / 0.52)), 1 if height > 1.5 else rng.randint(1, 4)
    at.add(around(width / 2), (0, depth), (foot, height), site.palette.panelled(finish, width / doors, height / rows))
    at.add(around(width / 2 + 0.015), (0, depth + 0.02), (height, height + 0.03), finish)
    _legs(at, width, depth, foot, 0.04, finish)
    for i in range(doors):
        at.add(around(0.012, width * ((i + 0.8) / doors - 0.5)), (depth, depth + 0.03), around(0.06, height / 2), METAL)
    if height > 1.5 and site.maybe(0.2):
        at.of(Category.MIRROR).add((0, width / 2 - 0.06), (depth, depth + 0.005), (0.2, height - 0.1), MIRROR)


def television(site: Site, at: Place, width: float, bottom: float) -> None:
    at, up = at.of(Category.TELEVISION), (bottom, bottom + 0.57 * width)
    at.add(around(width / 2), (0, 0.04), up, DARK)
    showing = site.palette.picture()._replace(glow=0.6) if site.maybe(0.12) else SCREEN
    at.add(around(width / 2 - 0.012), (0.04, 0.043), (up[0] + 0.012, up[1] - 0.012), showing)


def shelves(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    wood, count = DARK if site.maybe(0.15) else site.palette.joinery(), max(2, round(height / 0.36))
    at.add(around(width / 2), (0, 0.025), (0, height), wood)
    for side in (-1, 1):
        at.add(around(0.012, side * width / 2), (0, depth), (0, height), wood)
    for i in range(count + 1):
        level = 0.05 + (height - 0.05) * i / count
        at.add(around(width / 2), (0, depth - 0.002), (level - 0.03, level), wood)
        if i == count or not site.mess:
            continue
        if site.maybe(0.55):
            books = Material(Pattern.BOOKS, site.palette.any(), site.palette.pale(), (0.04, 0.26))
            books = site.palette.photographed("books", 0.8, (0.8, 0.255), books)
            x = (-width / 2 * site.rng.uniform(0, 1), width / 2 * site.rng.uniform(0.2, 1))
            at.add(x, (0.03, depth - 0.05), (level, level + 0.25), books)
        else:
            clutter(replace(site, ceiling_height=level + 0.31), at, width, depth, level)


def plant(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    u, at = site.rng.uniform, at.moved(0, depth / 2)
    green = from_hsv(u(0.2, 0.36), u(0.4, 0.8), u(0.25, 0.55))
    leaves = Material(Pattern.BLOTCHES, green, dimmed(green, 0.2), (0.07, 0.07), 0.6)
    at.add_round(0.13, (0, 0.33), site.palette.paint(site.palette.any()))
    at.add_round(0.015, (0.3, height - 0.2), DARK)
    for _ in range(14):
        leaf = at.moved(0, 0, u(0, math.tau))
        leaf.add(
            (u(0, 0.1), u(0.15, depth / 2 + 0.08)),
            around(u(0.03, 0.1)),
            around(u(0.03, 0.12), u(0.45, height)),
            leaves,
            Form.BALL,
        )


def bundle(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    """A box, bag, bin or footstool, or a pile of boxes."""
    if site.maybe(0.4):
        card = from_hsv(0.085, 0.4, site.rng.uniform(0.6, 0.8))
        for i in range(site.rng.randint(1, 1 + round(site.mess))):
            finish = site.palette.paint(card if site.maybe(0.6) else site.palette.any())
            box = at.moved(0, depth / 2, site.rng.uniform(-0.2, 0.2), 0.36 * i)
            box.add(around(width / 2 - 0.02 * i), around(depth / 2), (0, 0.355), finish)
        return
    form = site.rng.choice([Form.BOX, Form.CUSHION, Form.DRUM])
    at.add(around(width / 2), (0, depth), (0, height), site.palette.cloth(), form, 0.1)


def car(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    paint = site.palette.paint(site.palette.any())._replace(gloss=0.5)
    at.add(around(width / 2), (0, depth), (0.2, 0.9), paint, Form.CUSHION, 0.25)
    at.add(around(width / 2 - 0.12), (0.4, depth - 1.2), (0.5, height), DARK, Form.CUSHION, 0.35)
    for y in (0.8, depth - 0.85):
        at.add(around(width / 2 + 0.01), around(0.32, y), (0, 0.64), DARK, Form.CUSHION, 0.3)
