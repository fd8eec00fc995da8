"""Doors, windows and openings, with what lies behind them."""

import math

import shapely

from panoplan.geometry.layout import Opening, OpeningKind
from panoplan.render import furniture
from panoplan.render.materials import METAL, MIRROR, dimmed, from_hsv
from panoplan.render.scene import Form, Light, Material, Pattern, Place, Span, around
from panoplan.render.site import Site, Wall


def add_apertures(site: Site) -> None:
    rng, large = site.rng, site.floor.area > 25
    for _ in range(rng.choice([0, 0, 0, 1]) + (large and site.maybe(0.4))):
        _add_opening(site)
    for _ in range(rng.choice([1, 1, 2, 2, 3])):
        _add_door(site)
    drape = site.palette.drape()
    for _ in range(rng.choice([0, 1, 1, 1, 2, 2]) + large * rng.randrange(3)):
        _add_window(site, drape)


def _cut(site: Site, kind: OpeningKind, width: float, up: Span, behind: bool = False) -> tuple[Wall, Place] | None:
    """Make a hole in some wall, with a room behind it if asked. The place is at the middle of the hole."""
    spot = site.spot_on_wall(width, (0, site.ceiling_height), margin=0.1)
    if spot is None:
        return None
    wall, middle = spot
    at = wall.place.moved(middle, 0)
    if behind and not _add_neighbour(site, at, width):
        return None
    wall.openings.append(Opening(kind, wall.index, *around(width / 2, middle), *up))
    wall.taken.append((around(width / 2 + 0.08, middle), (up[0] - 0.05, site.ceiling_height)))
    if kind != "window":
        site.keep_clear.append(shapely.Polygon(at.outline(around(width / 2), (0, 0.7))))
    return wall, at


def _add_frame(at: Place, width: float, up: Span, y: Span, bar: float, material: Material) -> None:
    for side in (-1, 1):
        at.add(around(bar / 2, side * (width + bar - 0.02) / 2), y, (up[0], up[1] - 0.01), material)
    at.add(around(width / 2 + bar - 0.01), y, (up[1] - 0.01, up[1] + bar - 0.01), material)


def _add_neighbour(site: Site, at: Place, width: float) -> bool:
    u, palette, height = site.rng.uniform, site.palette, site.ceiling_height
    x, y = (-width / 2 - u(0.05, 1.8), width / 2 + u(0.05, 1.8)), (-u(1.1, 4.2), -site.thickness)
    ground = shapely.Polygon(at.outline((x[0] - 0.3, x[1] + 0.3), (y[0] - 0.1, y[1])))
    if shapely.intersects(ground, [site.floor, *site.outside]).any():
        return False
    site.outside.append(ground)
    paint = site.walls[0].material if site.maybe(0.5) else palette.wall()
    for side in ((x[0] - 0.05, x[0]), (x[1], x[1] + 0.05)):
        at.add(side, y, (0, height), paint)
    back = at.moved(u(x[0] + 0.45, x[1] - 0.45), y[0])
    at.add(x, (y[0] - 0.05, y[0]), (0, height), paint)
    at.add(x, (y[0], y[0] + 0.015), (0, 0.1), site.trim)
    if site.maybe(0.5):
        at.add(x, (y[0], -site.thickness / 2), (0, 0.002), palette.floor())
    if site.maybe(0.3):
        back.add(around(0.45), (0, 0.02), (0.9, 2.05), _view(site))
    elif site.maybe(0.5):
        back.add(around(0.41), (0, 0.03), (0, 2.03), palette.panelled(site.trim, 0.41, 0.68))
    elif x[1] - x[0] > 1.5:
        site.rng.choice([furniture.cabinet, furniture.shelves, furniture.table])(site, back, 0.9, 0.45, u(0.7, 1.9))
    site.scene.lights.append(Light(at.point(0, y[0] / 2, height - 0.5), dimmed(palette.lamplight(), u(0.1, 2.5))))
    return True


def _add_opening(site: Site) -> None:
    rng = site.rng
    width, top = rng.uniform(0.85, 2.8), min(rng.uniform(2.0, 2.6), site.ceiling_height - rng.uniform(0.12, 0.3))
    if (cut := _cut(site, "opening", width, (0, top), behind=True)) is None:
        return
    wall, at = cut
    if site.maybe(0.25):
        at.add(around(width / 2), (-site.thickness, 0), (top - min(width / 2, 0.5), top), wall.material, Form.ARCH)
    elif width > 1.2 and site.maybe(0.4):
        _add_frame(at, width, (0, top), (-site.thickness - 0.02, 0.02), 0.08, site.trim)


def _add_door(site: Site) -> None:
    rng, palette = site.rng, site.palette
    leaves = 2 if site.maybe(0.18) else 1
    width = leaves * rng.uniform(0.68, 0.92)
    top = min(rng.gauss(2.04, 0.035) + (site.ceiling_height > 3) * rng.uniform(0, 0.3), site.ceiling_height - 0.1)
    cut = _cut(site, "door", width, (0, top), behind=True) if leaves == 1 and site.maybe(0.55) else None
    swing = rng.choice([-1, -1, 1]) * rng.uniform(0.5, 1.65) if cut else 0.0
    if (cut := cut or _cut(site, "door", width, (0, top))) is None:
        return
    at = cut[1]
    finish = site.trim if site.maybe(0.65) else palette.joinery()
    _add_frame(at, width, (0, top), (-site.thickness - 0.02, 0.02), rng.uniform(0.04, 0.11), site.trim)
    leaf = palette.panelled(finish, width / leaves / rng.choice([1, 2]), top / rng.choice([1, 2, 3]))
    if site.maybe(0.35):
        leaf = finish if leaves == 1 else rng.choice([MIRROR, leaf._replace(cell=(width / 2, 0.06))])
    side = rng.choice([-1, 1])
    hinge = at.moved(side * width / 2, -site.thickness if swing < 0 else -0.03, (side > 0) * math.pi - side * swing)
    hinge.add((0, width), around(0.02), (0, top), leaf)
    hinge.add(around(0.05, width / leaves - 0.1), around(0.06), around(0.018, 1.0), METAL)


def _view(site: Site) -> Material:
    u = site.rng.uniform
    sky, land = from_hsv(u(0.55, 0.63), u(0, 0.35), 1), from_hsv(u(0.05, 0.36), u(0.05, 0.5), u(0.4, 0.95))
    return Material(Pattern.VIEW, sky, land, (u(0.3, 1), u(0.3, 1)), glow=u(0.8, 5))


def _add_window(site: Site, drape: Material) -> None:
    rng, u = site.rng, site.rng.uniform
    top = site.ceiling_height - u(0.15, 0.7) if site.maybe(0.4) else min(u(2.0, 2.25), site.ceiling_height - 0.12)
    bottom, width = u(0.02, 0.2) if site.maybe(0.25) else u(0.6, min(1.15, top - 0.5)), rng.triangular(0.6, 3.2, 1.2)
    if (cut := _cut(site, "window", width, (bottom, top))) is None:
        return
    wall, at = cut
    view, night, across = _view(site), site.maybe(0.1), around(width / 2)
    if night:
        view = Material(Pattern.PAINT, (0.01, 0.012, 0.02), gloss=0.4)
    elif site.maybe(0.25):
        slats = site.palette.white()
        view = Material(Pattern.STRIPES, slats, dimmed(slats, 0.5), rng.choice([(9, 0.06), (0.1, 9)]), glow=u(0.3, 2))
    at.add(across, (-site.thickness, -site.thickness + 0.01), (bottom, top), view)
    _add_glazing_bars(site, at, width, (bottom, top))
    if site.maybe(0.5):
        _add_frame(at, width, (bottom, top), (-0.02, 0.02), u(0.05, 0.1), site.trim)
    at.add(around(width / 2 + 0.05), (-0.02, u(0.01, 0.08)), (bottom - 0.03, bottom + 0.005), site.trim)
    if bottom > 0.7 and site.maybe(0.35):
        ribs = Material(Pattern.FOLDS, site.palette.white(), site.palette.white(), (0.06, 9))
        at.add(around(min(width / 2, 0.6)), (0.03, 0.13), (0.12, bottom - 0.1), ribs)
    if site.maybe(0.6):
        _add_curtains(site, wall, at, drape)
    if not night:
        inward = -math.sin(at.heading), math.cos(at.heading), 0.0
        power = dimmed((0.9, 0.97, 1.05), u(0.6, 2.2) * min(width * (top - bottom), 3))
        site.scene.lights.append(Light(at.point(0, 0.25, (bottom + top) / 2), power, 0.22, inward))
        if site.maybe(0.15):
            site.scene.lights.append(Light(at.point(u(-25, 25), -30, u(15, 35)), (6000, 5500, 4600), 0.2))


def _add_glazing_bars(site: Site, at: Place, width: float, up: Span) -> None:
    sash = site.trim if site.maybe(0.7) else site.palette.joinery()
    y, bar = (-site.thickness + 0.01, -site.thickness + 0.05), site.rng.uniform(0.015, 0.045)
    columns, rows = max(1, round(width / site.rng.uniform(0.45, 1.1))), site.rng.choice([1, 1, 2, 2, 3, 4])
    for i in range(columns + 1):
        at.add(around(bar, width * (i / columns - 0.5)), y, up, sash)
    for i in range(rows + 1):
        at.add(around(width / 2), (y[0], y[1] - 0.005), around(bar * 0.8, up[0] + (up[1] - up[0]) * i / rows), sash)


def _add_curtains(site: Site, wall: Wall, at: Place, drape: Material) -> None:
    u, window = site.rng.uniform, wall.openings[-1]
    half = (window.end - window.start) / 2
    reach = half + min(u(0.15, 0.55), window.start, wall.length - window.end)
    rail = site.ceiling_height - 0.02 if site.maybe(0.45) else min(window.top + u(0.1, 0.3), site.ceiling_height)
    hem = 0.03 if site.maybe(0.75) else max(window.bottom - 0.15, 0.03)
    gap = half * u(0.45, 1) if site.maybe(0.85) else 0.03
    at.add((-reach, -gap), (0.08, 0.17), (hem, rail), drape, Form.CUSHION, 0.04)
    at.add((gap, reach), (0.08, 0.17), (hem, rail), drape, Form.CUSHION, 0.04)
    if site.maybe(0.3):
        net = site.palette.white()
        at.add(around(half), (0.09, 0.1), (hem, rail), drape._replace(colour=net, second=net, glow=u(0.3, 1.6)))
    if site.maybe(0.35):
        at.add(around(reach), (0, 0.2), (rail - u(0.12, 0.35), rail), site.rng.choice([drape, site.trim]))
    else:
        at.add(around(reach), (0.1, 0.13), (rail - 0.02, rail + 0.01), site.palette.wood())
    wall.taken.append((around(reach, window.start + half), (max(hem, 0.95), rail)))
