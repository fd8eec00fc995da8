"""Stairs: straight, turning and spiral, with the well that they need and its balustrade."""

import math
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.similarity import outline_of
from panoplan.plan.contents import Fixture
from panoplan.render.materials import DARK, GLASS
from panoplan.render.scene import Category, Material, Place, Span, around
from panoplan.render.shapes import corners_of
from panoplan.render.site import Site

StairShape: TypeAlias = Literal["along", "straight", "L", "U", "spiral"]
GOING, WIDTH, RAIL = 0.25, 0.92, 0.92
# Of the recess off a corridor that holds each: along the corridor, and back from it.
BAYS: dict[StairShape, Span] = {
    "along": (5.4, WIDTH),
    "straight": (2.05, 4.5),
    "L": (2.05, 11 * GOING + WIDTH),
    "U": (2 * WIDTH + 0.1, 7 * GOING + WIDTH),
    "spiral": (1.8, 1.8),
}


class Flight(NamedTuple):
    at: Place  # at the middle of its first riser, with x up the flight
    treads: int
    landing: Span | None = None  # across the flight, of one that follows it


class Stairs(NamedTuple):
    flights: list[Flight]  # none in a spiral
    well: shapely.Polygon
    foot: Place  # where one steps on, and `head` where one steps off, both with x the way up
    head: Place


class StairStyle(NamedTuple):
    tread: Material
    riser: Material | None
    rail: Material
    baluster: Material
    spacing: float  # of the balusters. With none, the balustrade is a panel of their material


def draw_stair_style(site: Site) -> StairStyle:
    rng, palette, wood = site.rng, site.palette, site.palette.wood()
    tread = rng.choice([wood, wood, palette.carpet(), palette.paint(palette.grey())])
    riser = rng.choice([tread, tread, site.trim, site.trim, None])
    infill = rng.choice(
        [(site.trim, 0.125)] * 3 + [(DARK, 0.125), (wood, 0.125), (GLASS, 0), (site.walls[0].material, 0)]
    )
    return StairStyle(tread, riser, rng.choice([wood, wood, site.trim, DARK]), *infill)


def lay_out_stairs(at: Place, shape: StairShape, hand: int) -> Stairs:
    """In their recess. `at` is at the middle of its mouth, with y into it, and `hand` is 1 or -1."""
    (length, depth), at, quarter = BAYS[shape], at.of(Category.STAIRS), math.pi / 2
    side, whole = hand * (length - WIDTH) / 2, at.outline(around(length / 2), (0, depth))
    if shape == "spiral":
        foot, head = at.moved(hand * 0.45, 0, quarter), at.moved(-hand * 0.45, 0, -quarter)
        return Stairs([], shapely.Polygon(whole), foot, head)
    if shape == "along":
        flights = [Flight(at.moved(-hand * 7 * GOING, WIDTH / 2, (hand < 0) * math.pi), 14)]
        well = at.outline(around(7 * GOING), (0, WIDTH))
    elif shape == "straight":
        flights = [Flight(at.moved(side, 14 * GOING, -quarter), 14)]
        well = at.outline(around(WIDTH / 2, side), (0, 14 * GOING))
    elif shape == "L":
        start = at.moved(side - hand * (WIDTH / 2 + 2 * GOING), depth - WIDTH / 2, (hand < 0) * math.pi)
        flights = [Flight(start, 2, around(WIDTH / 2)), Flight(at.moved(side, 11 * GOING, -quarter), 11)]
        well = at.outline(around(WIDTH / 2, side), (0, depth))
    else:
        first = Flight(at.moved(side, 0, quarter), 7, around(length / 2, side))
        flights, well = [first, Flight(at.moved(-side, 7 * GOING, -quarter), 7)], whole
    return Stairs(flights, shapely.Polygon(well), flights[0].at, flights[-1].at.moved(flights[-1].treads * GOING, 0))


def add_stairs(site: Site, stairs: Stairs, height: float, style: StairStyle, boxed_in: bool) -> None:
    """Up from this room, to a floor `height` above its own."""
    if not stairs.flights:
        _add_spiral(stairs, height, style)
    rise, level = height / (1 + sum(flight.treads + bool(flight.landing) for flight in stairs.flights)), 0.0
    under = site.walls[0].material if boxed_in and style.riser else None
    footprint: BaseGeometry = stairs.well
    for at, treads, landing in stairs.flights:
        _add_flight(site, at.moved(0, 0, up=level), treads, rise, style)
        for i in range(treads):
            if under:
                at.add(around(GOING / 2, (i + 0.58) * GOING), around(WIDTH / 2 - 0.01), (0, level + i * rise), under)
        level += (treads + bool(landing)) * rise
        if landing:
            x = treads * GOING, treads * GOING + WIDTH
            at.add(x, landing, (level - 0.04, level), style.tread)
            at.add(x, landing, (0 if under else level - rise - 0.04, level - 0.04), under or site.trim)
        footprint |= shapely.Polygon(at.outline((0.001, treads * GOING + 0.001), around(WIDTH / 2 - 0.001)))
    _note(site, footprint, stairs.foot, (-0.8, 0), "up")


def _add_flight(site: Site, at: Place, treads: int, rise: float, style: StairStyle) -> None:
    run, slope, middle = treads * GOING, rise / GOING, (treads / 2 + 0.5) * rise
    for i in range(treads):
        x, level = i * GOING, (i + 1) * rise
        at.add((x - 0.025, x + GOING + 0.02), around(WIDTH / 2), (level - 0.035, level), style.tread)
        if style.riser:
            at.add((x, x + GOING + 0.02), around(WIDTH / 2 - 0.005), (level - rise, level - 0.035), style.riser)
    for side in (-1, 1):
        y = side * (WIDTH / 2 - 0.02)
        at.add((0, run), around(0.021, y), (middle - 0.36, middle - 0.04), site.trim, slope=slope)
        if shapely.contains_xy(site.floor, *at.point(run / 2, y + side * 0.06)[:2]):
            add_balustrade(at.moved(0, y, up=rise / 2), run, style, slope)
        elif side > 0:
            at.add((0, run), around(0.02, y - 0.05), around(0.025, middle + RAIL), style.rail, slope=slope)


def _add_spiral(stairs: Stairs, height: float, style: StairStyle) -> None:
    middle, treads = stairs.well.centroid, 14
    centre = stairs.foot._replace(x=middle.x, y=middle.y)
    hand, radius = math.copysign(1, stairs.foot.local(middle.x, middle.y)[1]), 0.86
    turn, rise = hand * (math.tau - 0.9) / treads, height / (treads + 1)
    centre.add_round(0.05, (0, height + RAIL), style.rail)
    for i in range(treads):
        at = centre.moved(0, 0, math.pi + hand * 0.45 + (i + 0.5) * turn, (i + 1) * rise)
        for x, half in ((0, 0.3), 0.06), ((0.3, 0.58), 0.12), ((0.58, radius), 0.175):
            at.add(x, around(half), (-0.04, 0), style.tread)
        edge = at.moved(radius - 0.02, 0, hand * math.pi / 2)
        edge.add_round(0.009, (0, RAIL), style.rail)
        edge.add(around(0.17), around(0.016), around(0.02, RAIL), style.rail, slope=rise / 0.33)
    stairs.head.add((-0.3, 0), around(0.44), (height - 0.04, height), style.tread)


def add_stairhead(site: Site, stairs: Stairs, style: StairStyle) -> None:
    """In the room at the top, whose floor must leave the well out."""
    way_off = shapely.Polygon(stairs.head.outline(around(0.1), around(WIDTH / 2)))
    guard_edges(site, stairs.well, style, way_off)
    _note(site, stairs.well, stairs.head, (0, 0.8), "down")


def guard_edges(site: Site, well: BaseGeometry, style: StairStyle, way_off: BaseGeometry | None = None) -> None:
    """A balustrade wherever one could fall into a well."""
    edges = well.boundary & site.floor.buffer(-0.03, join_style="mitre")
    for line in shapely.get_parts(edges - way_off if way_off else edges):
        points = shapely.get_coordinates(line).tolist()
        for (x, y), (to_x, to_y) in pairwise(points):
            at = site.origin.of(Category.STAIRS).moved(x, y, math.atan2(to_y - y, to_x - x))
            add_balustrade(at, math.hypot(to_x - x, to_y - y), style)


def add_balustrade(at: Place, length: float, style: StairStyle, slope: float = 0.0) -> None:
    middle = slope * length / 2
    at.add((0, length), around(0.03), around(0.025, middle + RAIL), style.rail, slope=slope)
    for x in (0, length):
        at.add(around(0.04, x), around(0.04), (x * slope - 0.1, x * slope + RAIL + 0.1), style.rail)
    if not style.spacing:
        half = 0.004 if style.baluster is GLASS else 0.028
        at.add((0, length), around(half), (middle - 0.1, middle + RAIL), style.baluster, slope=slope)
    for i in range(1, count := round(length / style.spacing) if style.spacing else 0):
        x, half = length * i / count, 0.008 if style.baluster is DARK else 0.016
        at.add(around(half, x), around(half), (x * slope - 0.1, x * slope + RAIL), style.baluster)


def _note(site: Site, footprint: BaseGeometry, end: Place, clear: Span, leads: Literal["up", "down"]) -> None:
    site.no_floor.append(footprint)
    site.stair_ends.append(end.point(sum(clear), 0)[:2])
    site.keep_clear.append(shapely.Polygon(end.outline(clear, around(WIDTH / 2))))
    outline = outline_of(corners_of(footprint.simplify(0.005)))
    site.fixtures.append(Fixture("stairs", outline, math.remainder(end.heading, math.tau), leads))
