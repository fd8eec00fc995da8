"""Trays, roofs, beams and bulkheads, and the lights overhead. The label stays where the walls end."""

import math

import shapely

from panoplan.render.materials import METAL, dimmed
from panoplan.render.scene import Form, Light, Material, Pattern, Place, Span, around
from panoplan.render.site import Site, Wall


def shape_ceiling(site: Site, finish: Material) -> Material:
    """Sets the site's `rise`, and returns the finish of the ceiling's highest part, which is left to the caller."""
    roll, area = site.rng.random(), site.floor.area
    if roll < 0.19 and area > 9:
        _add_tray(site, finish)
        return finish if site.maybe(0.8) else site.palette.feature()
    if 0.19 <= roll < 0.29 and area > max(8, 0.85 * site.floor.envelope.area):
        finish = finish if site.maybe(0.6) else site.palette.planks()._replace(gloss=0)
        _add_roof(site, finish)
    elif 0.29 <= roll < 0.38:
        _add_beams(site, finish)
    elif 0.38 <= roll < 0.51:
        _add_bulkhead(site, finish)
    return finish


def _add_tray(site: Site, finish: Material) -> None:
    u, height, steps = site.rng.uniform, site.ceiling_height, site.rng.choice([1, 1, 2, 3])
    site.rise = site.rng.triangular(0.1, 0.6, 0.2)
    depth = u(0.3, min(1.2, 0.2 * math.sqrt(site.floor.area)))
    glow = Material(Pattern.PAINT, site.lamplight, glow=u(0.8, 3))
    edge = site.rng.choice([None, None, glow, glow, site.trim])
    for wall, following in zip(site.walls, [*site.walls[1:], site.walls[0]], strict=True):
        juts = math.sin(following.place.heading - wall.place.heading) < 0
        for step in range(steps):
            reach, level = depth + 0.14 * step, height + site.rise * step / steps + 1e-4 * wall.index
            wall.place.add((0, wall.length + juts * reach), (0, reach), (level, height + site.rise), finish)
        if edge:
            up = (height + site.rise * 0.3 / steps, height + site.rise / steps)
            wall.place.add((0, wall.length + juts * depth), (depth, depth + 0.015), up, edge)
        for i in range(int(wall.length / 1.2) * (edge is glow)):
            wall.place.moved(1.2 * i + 0.7, depth / 2).add_round(0.045, (height - 0.005, height + 0.01), glow)


def _add_roof(site: Site, finish: Material) -> None:
    """One slope or two, from eaves at the top of the walls."""
    rng, height, (left, bottom, right, top) = site.rng, site.ceiling_height, site.floor.bounds
    turn, slopes = rng.randrange(4), rng.choice([1, 2, 2])
    length, span = (top - bottom, right - left) if turn % 2 else (right - left, top - bottom)
    run = span / slopes * rng.choice([1, 1, rng.uniform(0.4, 0.8)])
    site.rise = min(run * rng.uniform(0.2, 0.7), 2.0)
    rafters, timber = int(length / rng.uniform(0.6, 1.5)) * site.maybe(0.5), site.palette.joinery()
    for slope in range(slopes):
        middle = Place(site.scene, (left + right) / 2, (bottom + top) / 2, turn * math.pi / 2 + slope * math.pi)
        eaves = middle.moved(0, -span / 2)
        eaves.add(around(length / 2), (0, run), (height, height + site.rise), finish, Form.WEDGE)
        for i in range(rafters):
            x = around(0.05, length * ((i + 0.5) / rafters - 0.5))
            eaves.add(x, (0, run), (height - 0.12, height + site.rise - 0.12), timber, Form.WEDGE)


def add_across(site: Site, wall: Wall, x: Span, up: Span, finish: Material) -> None:
    """A beam at right angles to a wall, over every part of the room that its line crosses."""
    line = shapely.LineString([wall.place.point(sum(x) / 2, y)[:2] for y in (-30, 30)])
    for part in shapely.get_parts(site.floor.intersection(line)):
        if part.length:
            ends = sorted(line.project(shapely.Point(end)) - 30 for end in part.coords)
            wall.place.add(x, (ends[0], ends[-1]), up, finish)


def _add_beams(site: Site, ceiling: Material) -> None:
    """One or two beams, a row of joists, or coffers."""
    rng, height, wall = site.rng, site.ceiling_height, max(site.walls, key=lambda wall: wall.length)
    drop, half = min(rng.uniform(0.08, 0.3), height - 2.15), rng.uniform(0.04, 0.14)
    finish, coffered = rng.choice([ceiling, site.palette.wood()]), site.maybe(0.3)
    spacing = rng.uniform(0.9, 1.6) if coffered else rng.choice([wall.length / 2, wall.length / 3, 0.7, 1.1])
    for side in (wall, site.walls[wall.index - 1])[: 1 + coffered]:
        count = round(side.length / spacing)
        for i in range(1, count):
            add_across(
                site, side, around(half, side.length * i / count), (height - drop + 1e-4 * side.index, height), finish
            )


def _add_bulkhead(site: Site, ceiling: Material) -> None:
    """A soffit along one wall, or a lower ceiling over one end."""
    rng, height = site.rng, site.ceiling_height
    wall, drop = rng.choices(site.walls, [wall.length**2 for wall in site.walls])[0], rng.uniform(0.12, 0.5)
    depth = rng.uniform(0.8, 1.8) if site.floor.area > 16 and site.maybe(0.5) else rng.uniform(0.2, 0.65)
    if site.floor.contains(shapely.Polygon(wall.place.outline((0.01, wall.length - 0.01), (0.01, depth + 1.5)))):
        wall.place.add((0, wall.length), (0, depth), (max(height - drop, 2.15), height), ceiling)


def add_ceiling_lights(site: Site) -> None:
    rng, height = site.rng, site.ceiling_height
    glass = Material(Pattern.PAINT, site.lamplight, glow=rng.uniform(0.5, 6))
    kind = rng.choice(["pendant", "fan", "chandelier", *([] if site.rise else ["dome", "spots", "panel"])])
    for _ in range(1 + min(int(site.floor.area / 22), 2)):
        spots = [site.spot_on_floor() for _ in range(4)]
        at = max(spots, key=lambda spot: site.floor.exterior.distance(shapely.Point(spot.x, spot.y)))
        drop, radius = min(rng.uniform(0.25, 0.7), height - 2.0), rng.uniform(0.12, 0.27)
        if kind == "dome":
            at.add_round(radius, around(0.1, height), glass, Form.BALL)
        elif kind == "panel":
            at.add(around(0.6), around(radius), (height - 0.05, height), glass)
        elif kind == "spots":
            for spot in spots:
                spot.add_round(0.05, (height - 0.01, height), glass)
        else:
            at.add_round(0.015, (height - drop + 0.15, height + site.rise), METAL._replace(glow=0.01))
            at.add_round(radius, around(0.09, height - drop + 0.06), glass, rng.choice([Form.BALL, Form.DRUM]), 0.5)
        if kind == "chandelier":
            for i in range(7):
                arm = at.moved(0, 0, i * math.tau / 7)
                arm.add((0, 0.36), around(0.008), around(0.008, height - drop + 0.1), METAL._replace(glow=0.01))
                arm.moved(0.36, 0).add_round(0.055, around(0.06, height - drop + 0.16), glass, taper=0.4)
        if kind == "fan":
            blade = site.palette.joinery()
            for i in range(5):
                at.moved(0, 0, i * math.tau / 5).add((0.12, 0.62), around(0.06), around(0.006, height - 0.15), blade)
        facing = (0.0, 0.0, -1.0) if kind in ("spots", "panel") else (0.0, 0.0, 0.0)
        power = dimmed(site.lamplight, rng.uniform(0.3, 3.5))
        site.scene.lights.append(Light(at.point(0, 0, height - max(drop, 0.3)), power, 0.2, facing))
    for _ in range(0 if site.rise else rng.randrange(3)):  # vents and smoke alarms
        size, finish = rng.uniform(0.05, 0.25), site.palette.panelled(site.trim, 1, 0.04)
        site.spot_on_floor().add(around(size), around(size * 0.6), (height - 0.02, height), finish)
