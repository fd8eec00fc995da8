"""Windows, glass walls and sliding doors, with their curtains and daylight."""

import math

from panoplan.render.holes import add_frame, cut_anywhere, cut_hole
from panoplan.render.materials import dimmed
from panoplan.render.neighbours import add_balcony, draw_view
from panoplan.render.scene import Form, Light, Material, Pattern, Place, Span, around
from panoplan.render.site import Site, Wall


def add_windows(site: Site, count: int) -> None:
    drape = site.palette.drape()
    if count and site.floor.area > 9 and site.maybe(0.25):
        _add_window_wall(site, drape)
    for _ in range(count):
        _add_window(site, drape)


def _add_window(site: Site, drape: Material) -> None:
    rng, u = site.rng, site.rng.uniform
    top = site.ceiling_height - u(0.15, 0.7) if site.maybe(0.4) else min(u(2.0, 2.25), site.ceiling_height - 0.12)
    bottom, width = u(0.02, 0.2) if site.maybe(0.25) else u(0.6, min(1.15, top - 0.5)), rng.triangular(0.6, 3.2, 1.2)
    if (cut := cut_anywhere(site, "window", width, (bottom, top))) is None:
        return
    wall, at = cut
    glaze(site, at, width, (bottom, top))
    if site.maybe(0.5):
        add_frame(at, width, (bottom, top), (-0.02, 0.02), u(0.05, 0.1), site.trim)
    at.add(around(width / 2 + 0.05), (-0.02, u(0.01, 0.08)), (bottom - 0.03, bottom + 0.005), site.trim)
    if bottom > 0.7 and site.maybe(0.35):
        ribs = Material(Pattern.FOLDS, site.palette.white(), site.palette.white(), (0.06, 9))
        at.add(around(min(width / 2, 0.6)), (0.03, 0.13), (0.12, bottom - 0.1), ribs)
    if site.maybe(0.6):
        _add_curtains(site, wall, at, drape, u(0.15, 0.55))


def _add_window_wall(site: Site, drape: Material) -> None:
    """A wall of glass, or a wide window with curtains from corner to corner."""
    u, wall, curtained = site.rng.uniform, site.bare_wall(2.4), site.maybe(0.7)
    if wall is None or not site.is_open_behind(wall.place, (0.01, wall.length - 0.01), 0.6):
        return
    width = wall.length * u(0.5, 0.9) if curtained else wall.length - u(0.1, 0.3)
    up = site.rng.choice([0.04, 0.04, u(0.3, 0.9)]), site.ceiling_height - u(0.05, 0.35)
    at = cut_hole(site, wall, "window", wall.length / 2, width, up)
    glaze(site, at, width, up)
    if curtained:
        _add_curtains(site, wall, at, drape, wall.length)


def add_sliding_doors(site: Site) -> None:
    width, top = site.rng.uniform(1.6, 3.8), min(site.rng.uniform(2.05, 2.6), site.ceiling_height - 0.08)
    if cut := cut_anywhere(site, "door", width, (0, top), add_balcony):
        _add_glazing_bars(site, cut[1], width, (0, top), rows=1)
        _add_daylight(site, cut[1], width, (0, top))
        if site.maybe(0.6):
            _add_curtains(site, *cut, site.palette.drape(), site.rng.choice([0.4, 9]))


def glaze(site: Site, at: Place, width: float, up: Span) -> None:
    rng, u = site.rng, site.rng.uniform
    view, night = draw_view(site), site.maybe(0.1)
    if night:
        view = Material(Pattern.PAINT, (0.01, 0.012, 0.02), gloss=0.4)
    elif site.maybe(0.25):
        slats = site.palette.white()
        view = Material(Pattern.STRIPES, slats, dimmed(slats, 0.5), rng.choice([(9, 0.06), (0.1, 9)]), glow=u(0.3, 2))
    at.add(around(width / 2), (-site.thickness, -site.thickness + 0.01), up, view)
    _add_glazing_bars(site, at, width, up, rng.choice([1, 1, 2, 2, 3, 4]))
    if not night:
        _add_daylight(site, at, width, up)


def _add_daylight(site: Site, at: Place, width: float, up: Span) -> None:
    u, inward = site.rng.uniform, (-math.sin(at.heading), math.cos(at.heading), 0.0)
    power = dimmed((0.9, 0.97, 1.05), u(0.6, 2.2) * min(width * (up[1] - up[0]), 3))
    site.scene.lights.append(Light(at.point(0, 0.25, (up[0] + up[1]) / 2), power, 0.22, inward))
    if site.maybe(0.15):
        site.scene.lights.append(Light(at.point(u(-25, 25), -30, u(15, 35)), (6000, 5500, 4600), 0.2))


def _add_glazing_bars(site: Site, at: Place, width: float, up: Span, rows: int) -> None:
    sash = site.trim if site.maybe(0.7) else site.palette.joinery()
    y, bar = (-site.thickness + 0.01, -site.thickness + 0.05), site.rng.uniform(0.015, 0.045)
    columns = max(1, round(width / site.rng.uniform(0.45 if width < 2.5 else 0.8, 1.2)))
    for i in range(columns + 1):
        at.add(around(bar, width * (i / columns - 0.5)), y, up, sash)
    for i in range(rows + 1):
        at.add(around(width / 2), (y[0], y[1] - 0.005), around(bar * 0.8, up[0] + (up[1] - up[0]) * i / rows), sash)


def _add_curtains(site: Site, wall: Wall, at: Place, drape: Material, past: float) -> None:
    """They reach `past` metres to either side of the wall's latest opening, or as far as the wall does."""
    u, window = site.rng.uniform, wall.openings[-1]
    half = (window.end - window.start) / 2
    reach, whole = half + min(past, window.start, wall.length - window.end), past > 1
    if any(
        other.start < window.start + half + reach and window.start + half - reach < other.end
        for other in wall.openings[:-1]
    ):
        return
    rail = (
        site.ceiling_height - 0.02 if whole or site.maybe(0.45) else min(window.top + u(0.1, 0.3), site.ceiling_height)
    )
    hem = 0.03 if whole or site.maybe(0.75) else max(window.bottom - 0.15, 0.03)
    gap = half * u(0.2 if whole else 0.45, 1) if site.maybe(0.85) else 0.03
    at.add((-reach, -gap), (0.08, 0.17), (hem, rail), drape, Form.CUSHION, 0.04)
    at.add((gap, reach), (0.08, 0.17), (hem, rail), drape, Form.CUSHION, 0.04)
    if site.maybe(0.3):
        net = site.palette.white()
        at.add(around(half), (0.09, 0.1), (hem, rail), drape._replace(colour=net, second=net, glow=u(0.3, 1.6)))
    if site.maybe(0.35):
        at.add(around(reach), (0, 0.2), (rail - u(0.12, 0.35), rail), site.rng.choice([drape, site.trim]))
    else:
        at.add(around(reach), (0.1, 0.13), (rail - 0.02, rail + 0.01), site.palette.wood())
    wall.taken.append((around(reach, window.start + half), (0.9 if whole else max(hem, 0.95), rail)))
