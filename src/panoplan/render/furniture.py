"""Pieces of furniture. Each fills `width` about its place along x, `depth` from it along y, and `height`."""

import math

from panoplan.render.materials import DARK, METAL, MIRROR, PORCELAIN, dimmed, from_hsv
from panoplan.render.scene import Form, Light, Material, Pattern, Place, around
from panoplan.render.site import Site


def clutter(site: Site, at: Place, width: float, depth: float, level: float) -> None:
    """Small things on a surface."""
    u = site.rng.uniform
    for _ in range(site.rng.randrange(1 + round(3 * width))):
        spot = at.moved(u(-0.42, 0.42) * width, u(0.2, 0.8) * depth, u(0, 3))
        form = site.rng.choice([Form.BOX, Form.DRUM, Form.BALL])
        size = u(0.03, 0.11)
        spot.add(around(size), around(size * u(0.6, 1)), (level, level + u(0.03, 0.3)), site.palette.cloth(), form, 0.3)


def lamp(site: Site, at: Place, bottom: float, top: float) -> None:
    lit, radius = site.maybe(0.6) and len(site.scene.lights) < 7, site.rng.uniform(0.12, 0.22)
    at.add_round(0.06 if top - bottom < 0.8 else 0.018, (bottom, top - 0.22), site.palette.joinery(), taper=0.5)
    shade = Material(Pattern.PAINT, dimmed(site.lamplight, 0.8), glow=site.rng.uniform(1, 3) * lit)
    at.add_round(radius, (top - 0.24, top), shade, taper=site.rng.uniform(0, 0.5))
    if lit:
        site.scene.lights.append(
            Light(at.point(0, 0, top - 0.08), dimmed(site.lamplight, site.rng.uniform(0.3, 1)), 0.1)
        )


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
    for side in (-1, 1):
        stand = at.moved(side * (width / 2 + 0.3), 0)
        if site.maybe(0.8) and site.claim(stand.outline(around(0.24), (0.01, 0.42))):
            stand.add(around(0.24), (0, 0.42), (0.03, 0.56), palette.panelled(frame, 0.48, 0.26))
            if site.maybe(0.75):
                lamp(site, stand.moved(0, 0.23), 0.56, u(0.95, 1.3))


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


def _chair(at: Place, height: float, frame: Material, seat: Material) -> None:
    _legs(at, 0.46, 0.46, 0.43, 0.018, frame)
    at.add(around(0.22), (0.01, 0.45), (0.42, 0.48), seat, Form.CUSHION, 0.02)
    at.add(around(0.21), (0.02, 0.06), (0.62, height), seat)
    for x in (-0.18, 0.18):
        at.add(around(0.018, x), (0.03, 0.07), (0.43, height), frame)


def chair(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    _chair(at, height, site.palette.joinery(), site.palette.cloth())


def table(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    wood, height = site.palette.joinery(), min(height, 0.78)
    if abs(width - depth) < 0.25 and site.maybe(0.5):
        at.add(around(width / 2), (0, depth), (height - 0.04, height), wood, Form.DRUM)
        at.moved(0, depth / 2).add_round(0.16, (0, height - 0.04), wood, taper=0.8)
    else:
        at.add(around(width / 2), (0, depth), (height - site.rng.uniform(0.03, 0.14), height), wood)
        _legs(at, width, depth, height - 0.03, site.rng.uniform(0.015, 0.04), wood)
    clutter(site, at, width, depth, height)


def desk(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    table(site, at, width, depth - 0.3, height)
    chair(site, at.moved(0, depth, math.pi + site.rng.uniform(-0.4, 0.4)), 0.46, 0.46, 0.9)
    if site.maybe(0.5):
        at.add(around(0.27), (0.15, 0.18), (height + 0.06, height + 0.42), DARK)


def dining_set(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    table(site, at.moved(0, 0.3), width, depth - 0.6, height)
    frame, seat, seats = site.palette.joinery(), site.palette.cloth(), max(1, int(width / 0.6))
    for i in range(seats):
        x = width * ((i + 0.5) / seats - 0.5)
        _chair(at.moved(x, 0), 0.95, frame, seat)
        _chair(at.moved(x, depth, math.pi), 0.95, frame, seat)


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
        at.add((0, width / 2 - 0.06), (depth, depth + 0.005), (0.2, height - 0.1), MIRROR)
    if height < 1.1 and width > 0.8 and site.maybe(0.45):
        half = min(rng.uniform(0.3, 0.65), width / 2)
        at.add(around(half), (0.1, rng.choice([0.14, 0.14, depth])), (height + 0.07, height + 1.2 * half), DARK)
    elif height < 1.1 and site.maybe(0.3):
        lamp(site, at.moved(width / 4, depth / 2), height, height + 0.6)
    if height < site.ceiling_height - 0.35:
        clutter(site, at, width, depth, height + 0.03)


def shelves(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    wood, count = site.palette.joinery(), max(2, round(height / 0.36))
    at.add(around(width / 2), (0, 0.025), (0, height), wood)
    for side in (-1, 1):
        at.add(around(0.012, side * width / 2), (0, depth), (0, height), wood)
    for i in range(count + 1):
        level = 0.05 + (height - 0.05) * i / count
        at.add(around(width / 2), (0, depth - 0.002), (level - 0.03, level), wood)
        if i < count and site.maybe(0.8):
            books = Material(Pattern.BOOKS, site.palette.any(), site.palette.pale(), (0.04, 0.26))
            x = (-width / 2 * site.rng.uniform(0, 1), width / 2 * site.rng.uniform(0.2, 1))
            at.add(x, (0.03, depth - 0.05), (level, level + 0.25), books)


def kitchen(site: Site, at: Place, width: float, depth: float, height: float, finish: Material | None = None) -> None:
    u, palette, x = site.rng.uniform, site.palette, around(width / 2)
    finish, door = finish or palette.joinery(), width / max(1, round(width / 0.5))
    at.add(x, (0, depth - 0.07), (0, 0.1), DARK)
    at.add(x, (0, depth - 0.02), (0.1, 0.87), palette.panelled(finish, door, 0.6))
    at.add(x, (0, depth), (0.87, 0.91), Material(Pattern.PAINT, palette.any(), mottle=0.5, gloss=0.2))
    at.add(around(0.29, u(x[0] + 0.3, x[1] - 0.3)), (0.06, depth + 0.005), (0.15, 0.92), site.rng.choice([DARK, METAL]))
    clutter(site, at, width, depth, 0.91)
    if height > 1.5:
        under = u(1.35, 1.5)
        at.add(x, (0, 0.03), (0.91, under), palette.tiles())
        at.add(x, (0, 0.34), (under, height), palette.panelled(finish, door, height - under))


def fridge(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    finish = site.rng.choice([METAL, PORCELAIN])
    split = height * site.rng.uniform(0.35, 0.72)
    for z in ((0.02, split), (split + 0.01, height)):
        at.add(around(width / 2), (0, depth), z, finish, Form.CUSHION, 0.02)
    at.add(around(0.012, width / 2 - 0.07), (depth, depth + 0.04), around(0.3, split), METAL)


def fireplace(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    at.add(around(width / 2), (0, depth), (0, height), site.rng.choice([site.palette.bricks(), site.trim]))
    at.add(around(width / 4), (0, depth + 0.005), (0.05, 0.75), DARK)
    at.add(around(width / 2 + 0.06), (0, depth + 0.07), (height, height + 0.06), site.trim)
    clutter(site, at, width, depth, height + 0.06)


def stairs(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    tread, steps = site.palette.wood(), int(min(height / 0.19, width / 0.25))
    for i in range(steps):
        x, level = around(0.125, 0.25 * (i + 0.5) - width / 2), 0.19 * (i + 1)
        at.add(x, (0, depth), (0, level - 0.03), site.trim)
        at.add((x[0] - 0.02, x[1]), (0, depth + 0.02), (level - 0.03, level), tread)
        at.add(around(0.015, x[0] + 0.1), (depth - 0.05, depth - 0.02), (level, level + 0.9), site.trim)


def bath(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    at.add(around(width / 2), (0, depth), (-0.05, 0.56), PORCELAIN, Form.CUSHION, 0.04)
    at.add(around(width / 2 - 0.08), (0.08, depth - 0.08), (0.5, 0.562), site.palette.paint((0.5, 0.5, 0.5)), Form.DRUM)
    at.add(around(width / 2), (0, 0.025), (0.5, height), site.palette.tiles())
    if site.maybe(0.5):
        at.add((site.rng.uniform(-0.3, 0.4), width / 2), (depth - 0.04, depth), (0.3, height), site.palette.drape())


def basin(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    at.add(around(width / 2), (0, depth - 0.03), (0.1, 0.78), site.palette.panelled(site.palette.joinery(), 0.35, 0.7))
    at.add(around(width / 2), (0, depth), (0.76, 0.87), PORCELAIN, Form.CUSHION, 0.03)
    at.add(around(0.015), (0.05, 0.16), (0.87, 1.0), METAL)
    at.add(around(width / 2), (0, 0.03), (1.08, height), MIRROR)


def toilet(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    at.add(around(width / 2), (0, 0.2), (0.35, height), PORCELAIN, Form.CUSHION, 0.03)
    at.add(around(width / 2), (0.15, depth), (0, 0.43), PORCELAIN, Form.CUSHION, 0.14)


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
    """A box, bag, bin or footstool."""
    form = site.rng.choice([Form.BOX, Form.CUSHION, Form.DRUM])
    at.add(around(width / 2), (0, depth), (0, height), site.palette.cloth(), form, 0.1)
