"""A storey's floors and walls, and the marks of what is uncertain about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from panoplan.drawing.colours import ALERT, FAINT, FILLS, INK, LINE, WHITE
from panoplan.drawing.marks import Pen, Stroke, areas, lines
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import wall_ends
from panoplan.geometry.lengths import Units
from panoplan.geometry.similarity import Outline
from panoplan.plan.ceiling import LOW_HEADROOM
from panoplan.plan.fabric import NOMINAL_THICKNESS, areas_in, inside_of
from panoplan.plan.room import Room
from panoplan.plan.totals import headroom_text

OUTER_THICKNESS = 0.2  # metres, as a home's outer walls are drawn
THINNEST, RAILING_THICKNESS = 0.08, 0.06
HATCHING_STEP = 0.18

WALL = Pen("wall", None, fill=INK)
UNSEEN_WALL = Pen("unseen", None, fill="#a9aeb6", meaning="Wall out of view, inferred")
UNSEEN_FACE = Pen("unseen", INK, 0.08, dashes=(0.45, 0.3))
RAILING = Pen("railing", FAINT, 0.045, WHITE)
GUESSED = Pen("guessed", ALERT, 0.07, dashes=(0.42, 0.3), meaning="Place of room guessed")
ALTERNATIVE = Pen("alternative", "#6f55b0", 0.08, dashes=(0.7, 0.25, 0.1, 0.25), meaning="The room may end here")
UNSURVEYED_FILL = "#f3f3f3"
UNSURVEYED = Pen("unsurveyed", None, fill=UNSURVEYED_FILL, meaning="Not surveyed")
HATCHING = Pen("unsurveyed", "#c9ccd1", 0.04)


@dataclass(frozen=True, eq=False)
class Walls:
    """Before doors and windows are cut out."""

    solid: BaseGeometry
    unseen: BaseGeometry  # the part of it of which no face was seen
    railings: BaseGeometry
    thickness: float  # of the outer ones


def floor_of(outline: Outline | Floats) -> BaseGeometry:
    return shapely.make_valid(shapely.Polygon(outline), method="structure", keep_collapsed=False)


def walls_of(rooms: Sequence[Room], unsurveyed: Sequence[Outline], alone: bool) -> Walls:
    """They fill the gaps between floors and go round them all. A room by itself may have no outer wall."""
    indoors = [room for room in rooms if room.kind != "outdoors" or alone]
    placed = [room.floor for room in indoors if room.placement != "loose"] + [np.array(each) for each in unsurveyed]
    loose = [room.floor for room in indoors if room.placement == "loose"]
    thickness = NOMINAL_THICKNESS if alone else OUTER_THICKNESS
    floors = np.array([floor_of(outline) for outline in (*placed, *loose)])
    whole = _grown(floors[0] if alone else inside_of(placed), thickness) | _grown(inside_of(loose), NOMINAL_THICKNESS)
    outdoors = [room for room in rooms if room not in indoors]
    decks = shapely.union_all([floor_of(room.floor) for room in outdoors])
    if attached := [room.floor for room in outdoors if room.placement != "loose"]:
        to_balcony = inside_of([*placed, *attached]) - inside_of(attached)  # the wall reaches it
        whole = areas_in(whole | to_balcony)
    solid = areas_in((whole - shapely.union_all(floors)) | _where_floors_touch(floors))
    reach = max(thickness, OUTER_THICKNESS) + 0.01
    seen, unseen = (_behind(indoors, wanted, reach) for wanted in (True, False))
    railings = areas_in(areas_in(_grown(decks, RAILING_THICKNESS) - decks) - whole)
    return Walls(solid, areas_in(areas_in(solid & unseen) - seen), railings, thickness)


def draw_floors(rooms: Sequence[Room], unsurveyed: Sequence[Outline], units: Units) -> Iterator[Stroke]:
    yield from (stroke for outline in unsurveyed for stroke in areas(floor_of(outline), UNSURVEYED))
    yield from (Stroke(room.floor, Pen("floor", None, fill=FILLS[room.kind]), closed=True) for room in rooms)
    for room in (room for room in rooms if room.facets):
        low, meaning = room.ceiling.lower_than(LOW_HEADROOM[units]), f"Headroom under {headroom_text(units)}"
        yield from areas(low, Pen("headroom", LINE, 0.05, "#e3e0db", (0.3, 0.2), meaning))


def draw_walls(walls: Walls, cuts: BaseGeometry) -> Iterator[Stroke]:
    yield from areas(walls.railings - cuts, RAILING)
    yield from areas(_without_slivers(walls.solid - cuts), UNSEEN_WALL) if walls.unseen.area > 1e-3 else ()
    yield from areas(_without_slivers(walls.solid - cuts - walls.unseen), WALL)


def draw_unseen_faces(room: Room) -> Iterator[Stroke]:
    yield from lines(shapely.MultiLineString(list(wall_ends(room.floor)[~np.array(room.seen)])), UNSEEN_FACE)


def draw_uncertain(room: Room, letter: float) -> Iterator[Stroke]:
    floor = floor_of(room.floor)
    if room.placement == "guessed":
        inset = _grown(floor, -0.3 * letter)
        yield from areas(floor if inset.is_empty else inset, GUESSED)
    if room.alternative:
        yield from lines(shapely.LinearRing(room.alternative) - floor.boundary.buffer(0.1), ALTERNATIVE)


def draw_hatching(shape: BaseGeometry) -> Iterator[Stroke]:
    left, bottom, right, top = shape.bounds if shape.area else (0, 0, 0, 0)
    rise = top - bottom
    starts = np.linspace(left - rise, right, int(min((right - left + rise) / HATCHING_STEP, 200)))
    for stripe in shapely.intersection([shapely.LineString([(x, bottom), (x + rise, top)]) for x in starts], shape):
        yield from lines(stripe, HATCHING)


def _grown(shape: BaseGeometry, by: float) -> BaseGeometry:
    with np.errstate(all="ignore"):  # GEOS divides by zero at a spike, and copes
        return shape.buffer(by, join_style="mitre", mitre_limit=2.5)


def _without_slivers(shape: BaseGeometry) -> BaseGeometry:
    return _grown(_grown(shape, -0.004), 0.004)


def _where_floors_touch(floors: NDArray[np.object_]) -> BaseGeometry:
    """There the wall takes a little of each."""
    first, second = shapely.STRtree(floors).query(floors, "dwithin", THINNEST)
    first, second = first[first < second], second[first < second]
    reach = (THINNEST + shapely.distance(floors[first], floors[second])) / 2
    edges = (shapely.buffer(shapely.boundary(floors[each]), reach, join_style="mitre") for each in (first, second))
    return shapely.union_all(shapely.intersection(*edges))


def _behind(rooms: Sequence[Room], seen: bool, reach: float) -> BaseGeometry:
    """What lies behind the faces that were seen, or behind the others, with the corners between them."""
    if all(all(room.seen) for room in rooms):
        return shapely.Polygon()
    runs = [shapely.MultiLineString(list(wall_ends(room.floor)[np.array(room.seen) == seen])) for room in rooms]
    ends: Literal["flat", "square"] = "square" if seen else "flat"
    return shapely.union_all(shapely.buffer(shapely.line_merge(runs), reach, cap_style=ends, join_style="mitre"))
