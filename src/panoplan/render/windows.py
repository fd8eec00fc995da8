"""Windows and glass walls, with their blinds, curtains and daylight."""

import math

from panoplan.render.furnishing.pieces import stand
from panoplan.render.holes import add_frame, add_sash, cut_anywhere, cut_hole, has_room_for
from panoplan.render.materials import DARK, GLASS, METAL, dimmed
from panoplan.render.neighbours import draw_view
from panoplan.render.scene import Category, Form, Light, Material, Pattern, around
from panoplan.render.site import Hole, Site

SILLS = {"kitchen": (1.05, 1.2), "bathroom": (1.1, 1.55), "laundry": (1.05, 1.4), "garage": (1.1, 1.5)}


def add_windows(site: Site, count: int) -> None:
    rng, u, drape, height = site.rng, site.rng.uniform, site.palette.drape(), site.ceiling_height
    if count and site.floor.area > 9 and site.kind not in SILLS and site.maybe(0.1 if site.facade else 0.25):
        _add_window_wall(site, drape)
    top = height - u(0.15, 0.6) if site.maybe(0.3) else min(u(2.0, 2.25), height - 0.12)
    sill = u(*SILLS[site.kind]) if site.kind in SILLS else u(0.02, 0.3) if site.maybe(0.14) else u(0.55, 1.15)
    up = min(sill, top - 0.45), top
    holes = [
        cut_hole(site, wall, "window", wall.length / 2, wall.length - 0.3, up)
        for wall in site.walls
        if site.facade and abs(math.sin(2 * wall.place.heading)) > 0.1  # the sides of a bay
        if wall.length > 0.7 and has_room_for(site, wall, wall.length / 2, wall.length - 0.3, up)
    ]
    for _ in range(count):
        width = u(0.5, 1.3) if site.kind in SILLS else rng.triangular(0.6, 2.9, 1.0)
        if hole := cut_anywhere(site, "window", width, up) or cut_anywhere(site, "window", width * 0.6, up):
            holes.append(hole)
    look = rng.getstate()
    for hole in holes:
        rng.setstate(look)  # a room's windows are alike
        _fit_window(site, hole, drape)


def _fit_window(site: Site, hole: Hole, drape: Material) -> None:
    u, at, width, (bottom, _) = site.rng.uniform, hole.at.of(Category.WINDOW), hole.width, hole.up
    cased, heated, curtained = site.maybe(0.5), site.maybe(0.25), site.maybe(0.45 if site.mess else 0.08)
    if cased:
        add_frame(at, width, hole.up, (-hole.depth + 0.01, 0.018), u(0.05, 0.12), site.trim)
    at.add(around(width / 2 + 0.05), (-hole.depth + 0.01, u(0.01, 0.08)), (bottom - 0.03, bottom + 0.005), site.trim)
    glaze(site, hole)
    if 0.7 < bottom < 1.05 and heated and not stand(site, "radiator", hole.at.moved(0, 0.12), width, bottom - 0.08):
        ribs = Material(Pattern.FOLDS, white := site.palette.white(), white, (0.06, 9))
        hole.at.add(around(min(width / 2, 0.6)), (0.03, 0.13), (0.12, bottom - 0.1), ribs)
    if curtained and site.kind not in SILLS:
        add_curtains(site, hole, drape, u(0.15, 0.55))


def _add_window_wall(site: Site, drape: Material) -> None:
    """A wall of glass, or a wide window with curtains from corner to corner."""
    u, wall, curtained = site.rng.uniform, site.bare_wall(2.4), site.maybe(0.7)
    if wall is None or not site.is_open_behind(wall.place, (0.01, wall.length - 0.01), 0.6):
        return
    width = wall.length * u(0.5, 0.9) if curtained else wall.length - u(0.1, 0.3)
    up = site.rng.choice([0.04, 0.04, u(0.3, 0.9)]), site.ceiling_height - u(0.05, 0.35)
    if has_room_for(site, wall, wall.length / 2, width, up):
        glaze(site, hole := cut_hole(site, wall, "window", wall.length / 2, width, up))
        if curtained:
            add_curtains(site, hole, drape, wall.length)


def glaze(site: Site, hole: Hole) -> None:
    """Sashes, perhaps a blind, and either glass or a painted view."""
    rng, at, half, (bottom, top) = site.rng, hole.at.of(Category.WINDOW), hole.width / 2, hole.up
    sash = rng.choices([site.trim, site.palette.paint(site.palette.white()), DARK, METAL], [5, 4, 1, 0.5])[0]
    y, bar, hung = around(0.022, 0.035 - hole.depth), rng.uniform(0.03, 0.075), site.maybe(0.45) and top - bottom > 0.9
    grid, night = rng.choice([(1, 1)] * 4 + [(2, 2), (3, 2), (2, 3)]), not site.facade and site.maybe(0.1)
    columns = max(1, round(hole.width / rng.uniform(0.6 if half < 1.25 else 0.85, 1.25)))
    if site.maybe(0.35):
        _add_blind(site, hole)
    view = (
        GLASS if site.facade else Material(Pattern.PAINT, (0.01, 0.012, 0.02), gloss=0.4) if night else draw_view(site)
    )
    at.add(around(half), around(0.002, y[0] + 0.004), hole.up, view)
    for i in range(columns):
        x = around(half / columns, half * ((2 * i + 1) / columns - 1))
        for up in [(bottom, (bottom + top) / 2), ((bottom + top) / 2, top)] if hung else [hole.up]:
            add_sash(at, x, y, up, bar * (0.7 if hung else 1), grid, sash)
    if not night:
        add_daylight(site, hole)


def _add_blind(site: Site, hole: Hole) -> None:
    """Slats or a roller, some or all of the way down."""
    rng, at, (bottom, top) = site.rng, hole.at.of(Category.WINDOW), hole.up
    colour = rng.choice([site.palette.white] * 4 + [site.palette.pale, site.palette.timber])()
    hem, glow = top - (top - bottom) * rng.choice([1, 1, rng.uniform(0.15, 0.7)]), rng.uniform(0.1, 1.0)
    if site.maybe(0.35):
        slat = site.palette.paint(colour)._replace(glow=glow / 2)
        for i in range(int((top - hem) / 0.055)):
            at.add(around(hole.width / 2), (-0.045, -0.015), around(0.012, top - 0.055 * (i + 0.5)), slat)
        return
    cell, shade = rng.choice([(9, 0.05), (9, 0.05), (0.1, 9)]), rng.choice([1, 0.75, 0.55])
    cloth = Material(Pattern.STRIPES, colour, dimmed(colour, shade), cell, glow=glow)
    at.add(around(hole.width / 2), (-0.025, -0.02), (hem, top), cloth)


def add_daylight(site: Site, hole: Hole) -> None:
    u, at, up = site.rng.uniform, hole.at, hole.up
    power = dimmed((0.9, 0.97, 1.05), u(0.6, 2.2) * min(hole.width * (up[1] - up[0]), 3))
    inward = -math.sin(at.heading), math.cos(at.heading), 0.0
    site.lights.append(Light(at.point(0, 0.3, (up[0] + up[1]) / 2), power, 0.28, inward))
    if not site.facade and site.maybe(0.15):
        site.lights.append(Light(at.point(u(-25, 25), -30, u(15, 35)), (6000, 5500, 4600), 0.2))


def add_curtains(site: Site, hole: Hole, drape: Material, past: float) -> None:
    """They reach `past` metres to either side of the opening, or as far as the wall does."""
    u, wall, window, half, at = site.rng.uniform, hole.wall, hole.opening, hole.width / 2, hole.at.of(Category.CURTAIN)
    reach, whole, middle = half + min(past, window.start, wall.length - window.end), past > 1, window.start + half
    if any(abs(o.start + o.end - 2 * middle) < 2 * reach + o.end - o.start for o in wall.openings if o is not window):
        return
    highest = site.ceiling_height - 0.02
    rail = highest if whole or site.maybe(0.3) else min(window.top + u(0.1, 0.3), highest)
    hem = 0.03 if whole or site.maybe(0.75) else max(window.bottom - 0.15, 0.03)
    gap, fold = half * u(0.2 if whole else 0.45, 1) if site.maybe(0.88) else 0.03, u(0.09, 0.16)
    for side in (-1, 1):
        for i in range(folds := max(round((reach - gap) / fold), 1)):
            x = around(0.7 * (reach - gap) / folds, side * (gap + (reach - gap) * (i + 0.5) / folds))
            at.add(x, around(0.04, u(0.11, 0.14)), (hem, rail), drape, Form.DRUM)
    if site.maybe(0.25):
        net = site.palette.white()
        at.add(around(half), (0.07, 0.075), (hem, rail), drape._replace(colour=net, second=net, glow=u(0.3, 1.6)))
    if site.maybe(0.25):
        at.add(around(reach), (0, 0.2), (rail - u(0.12, 0.35), rail), site.rng.choice([drape, site.trim]))
    else:
        at.add(around(reach + 0.04), (0.11, 0.135), around(0.012, rail - 0.03), site.rng.choice([DARK, METAL]))
    wall.taken.append((around(reach, middle), (0.9 if whole else max(hem, 0.95), rail)))
