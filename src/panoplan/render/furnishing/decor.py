"""Rugs, and what hangs on walls."""

import shapely

from panoplan.render.furnishing import furniture
from panoplan.render.materials import DARK, MIRROR, PORCELAIN
from panoplan.render.scene import Category, Form, Place, around
from panoplan.render.site import Site


def lay_rug(site: Site, at: Place, width: float, depth: float) -> None:
    """Around `at`, if the floor reaches so far."""
    x, y, pile, at = around(width / 2), around(depth / 2), site.rng.uniform(0.005, 0.012), at.of(Category.FLOOR)
    rug = shapely.Polygon(at.outline(x, y))
    if site.floor.contains(rug) and not any(rug.intersects(well) for well in site.no_floor):
        plain = site.rng.choice([site.palette.cloth, site.palette.carpet, site.palette.floor_print])()
        at.add(x, y, (0, pile), face := site.palette.photographed("rug", 0.2, (width, depth), plain))
        if face is plain and site.maybe(0.5):
            at.add(around(x[1] - 0.12), around(y[1] - 0.12), (0, pile + 0.001), site.palette.floor_print())


def hang(site: Site) -> None:
    """A picture, mirror, screen, shelf, clock or air conditioner."""
    u, roll = site.rng.uniform, site.rng.random()
    half, up = u(0.12, 0.6), around(u(0.14, 0.42), u(1.45, 1.75))
    if roll < 0.04:
        half, up = 0.42, around(0.14, site.ceiling_height - 0.3)
    elif roll < 0.09:
        half, up = u(0.18, 0.4), (u(0.1, 0.5), u(1.7, 2.0))
    if (spot := site.spot_on_wall(2 * half, up, margin=u(0.05, 0.5))) is None:
        return
    wall, middle = spot
    wall.taken.append((around(half, middle), up))
    at = wall.place.moved(middle, 0)
    if roll < 0.04:
        at.add(around(half), (-0.04, 0.2), up, PORCELAIN, Form.CUSHION, 0.04)
    elif 0.2 <= roll < 0.29:
        at.add(around(half), (0, 0.22), around(0.015, up[0]), site.palette.joinery())
        furniture.clutter(site, at, 2 * half, 0.22, up[0])
    elif 0.29 <= roll < 0.33:
        furniture.lamp(site, at.moved(0, 0.12), 1.55, 1.9)
    elif 0.33 <= roll < 0.38 and site.kind not in ("bathroom", "hall", "stairs"):
        furniture.television(site, at, 2 * half, up[0])
    elif 0.38 <= roll < 0.41:
        for radius, proud, finish in (0.17, 0.02, DARK), (0.15, 0.03, site.palette.paint(site.palette.white())):
            at.add(around(radius), around(proud), around(radius, up[1] - 0.15), finish, Form.BALL)
    else:
        at, border = at.of(Category.MIRROR if roll < 0.2 else Category.PICTURE), u(0.0, 0.06)
        at.add(around(half), (0, 0.03), up, site.rng.choice([DARK, site.palette.joinery()]))
        faces = [MIRROR] if roll < 0.2 else [PORCELAIN] * site.maybe(0.4) + [site.palette.picture()]
        for layer, face in enumerate(faces, 1):
            inset = border + 0.06 * (layer - 1)
            at.add(around(half - inset), (0, 0.03 + 0.002 * layer), (up[0] + inset, up[1] - inset), face)


def hang_coats(site: Site) -> None:
    if spot := site.spot_on_wall(0.9, (0.7, 1.8), 0.05):
        spot[0].taken.append((around(0.45, spot[1]), (0.7, 1.8)))
        at, u = spot[0].place.moved(spot[1], 0), site.rng.uniform
        at.add(around(0.45), (0, 0.03), (1.66, 1.74), site.palette.joinery())
        for x in site.rng.sample([-0.3, -0.1, 0.1, 0.3], site.rng.randint(1, 4)):
            coat = around(u(0.12, 0.22), x), (-0.03, u(0.1, 0.2)), (u(0.7, 1.1), 1.7)
            at.of(Category.CLOTHES).add(*coat, site.palette.upholstery(), Form.DRUM, 0.6)


def add_services(site: Site) -> None:
    """Sockets, switches and grilles."""
    for _ in range(site.rng.randrange(2, 7)):
        half, up = 0.04, around(0.055, site.rng.choice([0.32, 0.32, 1.18]))
        finish = site.palette.paint(site.palette.white())
        if site.maybe(0.12):
            half, up = 0.18, around(0.08, site.rng.choice([0.25, site.ceiling_height - 0.25]))
            finish = site.palette.panelled(finish, 1, 0.02)
        if spot := site.spot_on_wall(2 * half, up, site.rng.uniform(0.05, 0.5)):
            spot[0].place.of(Category.WALL).add(around(half, spot[1]), (0, 0.016), up, finish)
