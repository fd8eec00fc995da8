"""The walls, floor and ceiling, their trim, and the lights overhead."""

import math

import shapely

from panoplan.render.materials import METAL, dimmed
from panoplan.render.scene import Form, Light, Material, Pattern, Place, Span, around
from panoplan.render.site import Site, Wall


def add_shell(site: Site) -> None:
    """Build around the apertures, which must have been cut already."""
    rng, palette, height = site.rng, site.palette, site.ceiling_height
    ceiling = palette.ceiling()
    middle = site.floor.centroid
    ground = Place(site.scene, middle.x, middle.y, rng.choice([0, 1] * 6 + [0.5]) * math.pi / 2)
    ground.add(around(18), around(18), (-0.1, 0), palette.floor())
    ground.add(around(18), around(18), (height, height + 0.1), ceiling)

    bands: list[tuple[float, Span, Material]] = []  # how far each stands out, its heights and its finish
    if site.maybe(0.85):
        bands.append((0.018, (0, rng.uniform(0.05, 0.18)), site.trim))
    if site.maybe(0.15):
        dado = rng.uniform(0.75, 1.3)
        wainscot = rng.choice([palette.wall(), palette.panelled(site.trim, 0.5, dado)])
        bands += [(0.008, (0, dado), wainscot), (0.025, (dado, dado + 0.05), site.trim)]
    if site.maybe(0.1):
        bands.append((0.015, around(rng.uniform(0.02, 0.07), height - rng.uniform(0.25, 0.55)), site.trim))
    if site.maybe(0.4):
        size, cornice = rng.uniform(0.04, 0.15), site.trim if site.maybe(0.4) else palette.paint(palette.white())
        bands += [(size / 4, (height - size, height), cornice), (size * 0.7, (height - size / 2, height), cornice)]
    for wall in site.walls:
        _add_around_holes(wall, (-site.thickness, 0), (0, height), wall.material)
        for depth, up, material in bands:
            _add_around_holes(wall, (0, depth), up, material)
    _add_ceiling_relief(site, ceiling)
    _add_ceiling_lights(site)


def _add_around_holes(wall: Wall, y: Span, up: Span, material: Material) -> None:
    start = 1e-4  # keeps the end of a wall behind the face of the next at an outward corner
    for hole in sorted(wall.openings, key=lambda opening: opening.start):
        if hole.bottom < up[1] and up[0] < hole.top:
            wall.place.add((start, hole.start), y, up, material)
            wall.place.add((hole.start, hole.end), y, (up[0], hole.bottom), material)
            wall.place.add((hole.start, hole.end), y, (hole.top, up[1]), material)
            start = hole.end
    wall.place.add((start, wall.length - 1e-4), y, up, material)


def _add_ceiling_relief(site: Site, ceiling: Material) -> None:
    """Soffits, tray ceilings and beams. The label stays at the main ceiling."""
    rng, height, roll = site.rng, site.ceiling_height, site.rng.random()
    drop = min(rng.uniform(0.1, 0.35), height - 2.15)
    if roll < 0.16:
        depth = rng.uniform(0.2, 0.65)
        for wall in site.walls if roll < 0.05 and site.floor.area > 12 else [rng.choice(site.walls)]:
            wall.place.add((0, wall.length), (0, depth), (height - drop + 1e-4 * wall.index, height), ceiling)
    elif roll < 0.25:
        wall, finish = max(site.walls, key=lambda wall: wall.length), rng.choice([ceiling, site.palette.wood()])
        count, half = rng.choice([1, 2, int(wall.length / 0.7)]), rng.uniform(0.04, 0.12)
        for i in range(count):
            wall.place.add(around(half, wall.length * (i + 1) / (count + 1)), (0, 12), (height - drop, height), finish)


def _add_ceiling_lights(site: Site) -> None:
    rng, height = site.rng, site.ceiling_height
    glass = Material(Pattern.PAINT, site.lamplight, glow=rng.uniform(0.5, 6))
    count, kind = 1 + min(int(site.floor.area / 22), 2), rng.choice(["dome", "pendant", "fan", "spots", "panel"])
    for _ in range(count):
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
            at.add_round(0.015, (height - drop + 0.15, height), METAL._replace(glow=0.01))
            at.add_round(radius, around(0.09, height - drop + 0.06), glass, rng.choice([Form.BALL, Form.DRUM]), 0.5)
        if kind == "fan":
            blade = site.palette.joinery()
            for i in range(5):
                at.moved(0, 0, i * math.tau / 5).add((0.12, 0.62), around(0.06), around(0.006, height - 0.15), blade)
        facing = (0.0, 0.0, -1.0) if kind in ("spots", "panel") else (0.0, 0.0, 0.0)
        power = dimmed(site.lamplight, rng.uniform(0.3, 3.5))
        site.scene.lights.append(Light(at.point(0, 0, height - max(drop, 0.3)), power, 0.2, facing))
    for _ in range(rng.randrange(3)):  # vents and smoke alarms
        size, finish = rng.uniform(0.05, 0.25), site.palette.panelled(site.trim, 1, 0.04)
        site.spot_on_floor().add(around(size), around(size * 0.6), (height - 0.02, height), finish)
