"""Slopes, trays, beams and bulkheads. A room's `ceiling_height` stays where its walls end."""

import math
from typing import Literal, TypeAlias

import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.similarity import outline_of
from panoplan.plan.ceiling import Facet
from panoplan.plan.fabric import polygons_in
from panoplan.render.scene import Category, Light, Material, Pattern, Place, Span, around
from panoplan.render.shapes import corners_of
from panoplan.render.shell import cover, under_walls
from panoplan.render.site import Site, Wall

Roof: TypeAlias = Literal["attic", "gable", "shed", "hipped"]
ROOFS: dict[Roof, float] = {"attic": 0.45, "gable": 0.27, "shed": 0.18, "hipped": 0.1}


def shape_ceiling(site: Site, finish: Material, chance: float, may_rise: bool = True) -> None:
    """Perhaps give a flat ceiling a tray, beams or a bulkhead."""
    roll = site.rng.random() / chance
    if roll < 0.42 and site.floor.area > 9 and may_rise:
        _add_tray(site, finish)
    elif 0.42 <= roll < 0.7:
        _add_beams(site, finish)
    elif 0.7 <= roll < 1:
        _add_bulkhead(site, finish)


def slope_ceiling(site: Site, finish: Material) -> Material:
    """Under a roof that clears the room's openings. Returns the finish, as the flat part is left to the caller."""
    rng, u, height = site.rng, site.rng.uniform, site.ceiling_height
    for _ in range(12):
        roof, turn = rng.choices(list(ROOFS), list(ROOFS.values()))[0], rng.randrange(4)
        turns = {"attic": rng.choice([[0], [0], [0, 2]]), "gable": [0, 2], "shed": [0], "hipped": [0, 1, 2, 3]}[roof]
        eaves, spans = zip(*(_eaves(site, (turn + each) * math.pi / 2) for each in turns), strict=True)
        if roof == "attic":
            low, slope, top = u(0.9, 1.75), u(0.55, 1.1), height
            if (top - low) / slope * len(turns) > 0.8 * spans[0]:
                continue
        else:
            run = min(spans) / min(len(turns), 2) * rng.choice([1, 1, u(0.4, 0.8)])
            low, slope = height, min(u(0.22, 0.75), 2.4 / run)
            top = low + slope * run
        site.slopes = [_plane(at, low, slope) for at in eaves]
        ends = ((wall.place.outline((o.start, o.end), (0, 0)), o.top) for wall in site.walls for o in wall.openings)
        clears = all(site.headroom(points) > needed + 0.05 for points, needed in ends)
        if clears and all(site.headroom(shapely.get_coordinates(well).tolist()) >= 1.9 for well in site.no_floor):
            break
    else:
        site.slopes = []
        return finish
    finish = finish if site.maybe(0.8) else site.palette.planks()._replace(gloss=0.02)
    site.rise, site.flat_ceiling, run = top - height, False, (top - low) / slope
    spacing, timber = u(0.5, 1.4) if site.maybe(0.25) else 0, site.palette.joinery()
    for at, plane in zip(eaves, site.slopes, strict=True):
        strip, beams = under_walls(site) & _box(at, (-1, run + 0.001), around(40)), at.of(Category.BEAM)
        cover(at.of(Category.CEILING), strip, (low, low + 0.12), finish, slope)
        for y in range(-12, 13) if spacing else ():
            cover(beams, strip & _box(at, around(40), around(0.04, y * spacing)), (low - 0.13, low), timber, slope)
        under: BaseGeometry = site.floor
        for other in (*site.slopes, Facet((), top)):
            under &= under if other is plane else _where_lower(site, plane, other)
        _note_facets(site, under, plane.height, plane.slope)
        if not spacing and len(turns) < 4 and site.maybe(0.3 if roof == "attic" else 0.08):
            _add_skylight(site, at, low, slope, run)
    if site.rise:
        _note_facets(site, site.floor - shapely.union_all([_box(at, (-1, run), around(40)) for at in eaves]), top)
    return finish


def _eaves(site: Site, heading: float) -> tuple[Place, float]:
    """The middle of one side of the room's bounds, with x inwards, and how far it is to the other."""
    left, bottom, right, top = site.floor.bounds
    span = abs(math.cos(heading)) * (right - left) + abs(math.sin(heading)) * (top - bottom)
    return site.origin.moved((left + right) / 2, (bottom + top) / 2, heading).moved(-span / 2, 0), span


def _plane(at: Place, height: float, slope: float) -> Facet:
    x, y = slope * math.cos(at.heading), slope * math.sin(at.heading)
    return Facet((), height - x * at.x - y * at.y, (x, y))


def _box(at: Place, x: Span, y: Span) -> shapely.Polygon:
    return shapely.Polygon(at.outline(x, y))


def _where_lower(site: Site, plane: Facet, other: Facet) -> shapely.Polygon:
    x, y = plane.slope[0] - other.slope[0], plane.slope[1] - other.slope[1]
    level = (other.height - plane.height) / math.hypot(x, y)
    return _box(site.origin.moved(0, 0, math.atan2(y, x)), (-99, level), around(99))


def _note_facets(site: Site, under: BaseGeometry, height: float, slope: Span = (0.0, 0.0)) -> None:
    parts = (part for part in polygons_in(under) if part.area > 0.01)
    site.facets += [Facet(outline_of(corners_of(part)), height, slope) for part in parts]


def _add_skylight(site: Site, eaves: Place, low: float, slope: float, run: float) -> None:
    half, at = min(0.45, run / 3), eaves.of(Category.WINDOW).moved(run / 2, site.rng.uniform(-1, 1), up=slope * run / 2)
    if site.floor.contains(_box(at, around(half + 0.06), around(0.42))):
        sky = Material(Pattern.PAINT, (0.75, 0.85, 1.0), glow=site.rng.uniform(1.5, 5))
        at.add(around(half + 0.05), around(0.4), (low - 0.02, low), site.trim, slope=slope)
        at.add(around(half), around(0.34), (low - 0.025, low), sky, slope=slope)
        site.lights.append(Light(at.point(0.2, 0, low - 0.3), (1.5, 1.6, 1.8), 0.2, (0.0, 0.0, -1.0)))


def _add_tray(site: Site, finish: Material) -> None:
    u, height, steps = site.rng.uniform, site.ceiling_height, site.rng.choice([1, 1, 2, 3])
    rise, depth = site.rng.triangular(0.12, 0.6, 0.22), u(0.3, min(1.0, 0.2 * math.sqrt(site.floor.area)))
    trays = [site.floor.buffer(-depth - 0.14 * step, join_style="mitre") for step in range(steps)]
    if trays[-1].area < 1 or any(abs(math.sin(2 * wall.place.heading)) > 1e-3 for wall in site.walls):
        return
    site.rise, site.flat_ceiling = rise, False
    rim = site.rng.choice([finish, finish, site.trim, Material(Pattern.PAINT, site.lamplight, glow=u(0.8, 3))])
    for step, tray in reversed(list(enumerate(trays))):
        up, lined = (
            (height + rise * step / steps, height + rise * (step + 1) / steps),
            tray.buffer(0.02, join_style="mitre"),
        )
        cover(site.origin.of(Category.CEILING), under_walls(site) - lined, up, finish)
        cover(site.origin.of(Category.BEAM), lined - tray, up, rim)
        _note_facets(site, tray, up[1])


def add_across(site: Site, wall: Wall, x: Span, up: Span, finish: Material) -> None:
    """A beam at right angles to a wall, over every part of the room that its line crosses."""
    line = shapely.LineString([wall.place.point(sum(x) / 2, y)[:2] for y in (-30, 30)])
    for part in shapely.get_parts(site.floor.intersection(line)):
        if part.length:
            ends = sorted(line.project(shapely.Point(end)) - 30 for end in part.coords)
            wall.place.of(Category.BEAM).add(x, (ends[0], ends[-1]), up, finish)


def _add_beams(site: Site, ceiling: Material) -> None:
    """One or two beams, a row of joists, or coffers."""
    rng, height, wall = site.rng, site.ceiling_height, max(site.walls, key=lambda wall: wall.length)
    drop, half = min(rng.uniform(0.08, 0.3), height - 2.15), rng.uniform(0.04, 0.14)
    finish, coffered = rng.choice([ceiling, site.palette.wood()]), site.maybe(0.3)
    spacing = rng.uniform(0.9, 1.6) if coffered else rng.choice([wall.length / 2, wall.length / 3, 0.7, 1.1])
    for layer, side in enumerate((wall, site.walls[wall.index - 1])[: 1 + coffered]):
        count = round(side.length / spacing)
        for i in range(1, count):
            add_across(
                site, side, around(half, side.length * i / count), (height - drop + 1e-4 * layer, height), finish
            )
            site.flat_ceiling = False


def _add_bulkhead(site: Site, ceiling: Material) -> None:
    """A soffit along one wall, or a lower ceiling over one end."""
    rng, height = site.rng, site.ceiling_height
    wall, drop = rng.choices(site.walls, [wall.length**2 for wall in site.walls])[0], rng.uniform(0.12, 0.5)
    depth = rng.uniform(0.8, 1.8) if site.floor.area > 16 and site.maybe(0.5) else rng.uniform(0.2, 0.65)
    under = max([height - drop, 2.15, *(opening.top for opening in wall.openings)])
    if under < height - 0.08 and site.floor.contains(_box(wall.place, (0.01, wall.length - 0.01), (0.01, depth + 1.5))):
        wall.place.of(Category.BEAM).add((0, wall.length), (0, depth), (under, height), ceiling)
        wall.taken.append(((0, wall.length), (under, height)))
        _note_facets(site, _box(wall.place, (0, wall.length), (0, depth)), under)
        site.flat_ceiling = False
