"""The usual symbols of fixtures and stairs. Each is drawn about its middle, facing +y."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.drawing.building import floor_of
from panoplan.drawing.colours import FAINT, WHITE
from panoplan.drawing.marks import Pen, Stroke, Text, areas, box, line, lines, oval
from panoplan.geometry.layout import wall_ends
from panoplan.geometry.similarity import Similarity
from panoplan.plan.contents import Fixture, FixtureKind
from panoplan.plan.fabric import wall_axes
from panoplan.plan.room import Room

BODY, DETAIL = Pen("fixture", FAINT, 0.05, WHITE), Pen("fixture", "#7f8791", 0.04)
FLIGHT, TREAD = replace(BODY, layer="stairs"), replace(DETAIL, layer="stairs")
ARROW = Pen("stairs", FAINT, 0.055)
GOING = 0.25  # metres, from one tread to the next
LARGE: tuple[FixtureKind, ...] = ("kitchen_units", "wardrobe", "stairs", "bath", "shower")  # drawn under the others


def draw_fixtures(room: Room, letter: float) -> Iterator[tuple[FixtureKind, list[Stroke | Text]]]:
    """From the back to the front. Runs of kitchen units that touch are one worktop."""
    units = [floor_of(each.outline) for each in room.fixtures if each.kind == "kitchen_units"]
    if units:
        worktop = shapely.union_all(units).buffer(0.02, join_style="mitre").buffer(-0.02, join_style="mitre")
        yield "kitchen_units", list(areas(worktop, BODY))
    for fixture in sorted(room.fixtures, key=lambda each: each.kind not in LARGE):
        if fixture.kind == "kitchen_units" or floor_of(fixture.outline).area < 0.005:
            continue
        frame, outline = _frame_of(fixture, room)
        half_width, half_depth = outline.bounds[2:]
        if fixture.kind == "stairs":
            symbol = _stairs(fixture, outline, letter)
        else:
            symbol = _SYMBOLS[fixture.kind](half_width, half_depth)
        placed = (
            replace(mark, at=frame(mark.at))
            if isinstance(mark, Text)
            else replace(mark, points=frame(mark.points), holes=tuple(map(frame, mark.holes)))
            for mark in symbol
        )
        yield fixture.kind, list(placed)


def _frame_of(fixture: Fixture, room: Room) -> tuple[Similarity, BaseGeometry]:
    """From its own frame to the plan's, and its outline in its own."""
    turn = Similarity(direction_of(fixture, room) - np.pi / 2)
    corners = turn.inverse()(fixture.outline)
    middle = (corners.min(0) + corners.max(0)) / 2
    return replace(turn, shift=turn.point(middle)), floor_of(corners - middle)


def direction_of(fixture: Fixture, room: Room) -> float:
    """Where it is not given, stairs run the long way, and anything else has its back to the nearest wall."""
    if fixture.direction is not None:
        return fixture.direction
    if fixture.kind == "stairs":
        x, y = max(np.diff(fixture.outline, axis=0), key=np.linalg.norm)
    else:
        walls = shapely.linestrings(wall_ends(room.floor))
        x, y = -wall_axes(room.layout)[1][shapely.distance(walls, floor_of(fixture.outline).centroid).argmin()]
    return float(np.arctan2(y, x))


def _rounded(left: float, back: float, right: float, front: float, radius: float, pen: Pen) -> Stroke:
    radius = min(radius, 0.49 * (right - left), 0.49 * (front - back))
    core = shapely.box(left + radius, back + radius, right - radius, front - radius)
    return Stroke(shapely.get_coordinates(core.buffer(radius, quad_segs=5))[:-1], pen, closed=True)


def _toilet(x: float, y: float) -> Iterator[Stroke]:
    x, length = min(x, 0.22), min(2 * y, 0.72)
    yield oval((0, 0.61 * length - y), (0.82 * x, 0.39 * length), BODY)
    yield oval((0, 0.64 * length - y), (0.54 * x, 0.26 * length), DETAIL)
    yield _rounded(-x, -y, x, 0.28 * length - y, 0.03, BODY)


def _basin(x: float, y: float) -> Iterator[Stroke]:
    yield _rounded(-x, -y, x, y, 0.06 if x < 0.33 else 0.01, BODY)
    radii = min(0.72 * x, 0.23), min(0.58 * y, 0.16)
    for middle in (-x / 2, x / 2) if x > 0.7 else (0,):
        yield oval((middle, 0.12 * y), radii, DETAIL)
        yield line([(middle, -0.75 * y), (middle, -0.15 * y)], replace(BODY, fill=None))


def _bath(x: float, y: float) -> Iterator[Stroke]:
    rim = 0.17 * min(x, y)
    yield box(-x, -y, x, y, BODY)
    yield _rounded(rim - x, rim - y, x - rim, y - rim, 0.6 * min(x, y), DETAIL)
    yield oval((0.7 * x, 0) if x > y else (0, -0.7 * y), 0.4 * rim, DETAIL)


def _shower(x: float, y: float) -> Iterator[Stroke]:
    rim = 0.1 * min(x, y)
    yield box(-x, -y, x, y, BODY)
    yield _rounded(rim - x, rim - y, x - rim, y - rim, rim, DETAIL)
    for side in -1, 1:
        yield line([(side * (1.3 * rim - x), 1.3 * rim - y), (side * (x - 1.3 * rim), y - 1.3 * rim)], DETAIL)
    yield oval((0, 0), rim, replace(DETAIL, fill=WHITE))


def _sink(x: float, y: float) -> Iterator[Stroke]:
    x, y = min(x, 0.45), min(y, 0.24)
    yield _rounded(-x, -y, x, y, 0.03, BODY)
    for left, right in ((-0.9, -0.04), (0.04, 0.9)) if x > 0.36 else ((-0.86, 0.86),):
        yield _rounded(left * x, -0.55 * y, right * x, 0.82 * y, 0.05, DETAIL)
        yield oval(((left + right) / 2 * x, 0.15 * y), 0.1 * min(x, y), DETAIL)


def _cooker(x: float, y: float) -> Iterator[Stroke]:
    yield box(-x, -y, x, y, BODY)
    for across, forward in (-1, -1), (1, -1), (-1, 1), (1, 1):
        yield oval((0.46 * x * across, 0.44 * y * forward), min(x, y) * (0.29 + 0.04 * across * forward), DETAIL)


def _fridge(x: float, y: float) -> Iterator[Stroke]:
    yield box(-x, -y, x, y, BODY)
    yield line([(-x, 0.8 * y), (x, 0.8 * y)], DETAIL)
    for angle in np.radians([30, 90, 150]):  # a snowflake
        yield line(np.outer([-0.4, 0.4], [np.cos(angle), np.sin(angle)]) * min(x, y) - (0, 0.1 * y), DETAIL)


def _wardrobe(x: float, y: float) -> Iterator[Stroke]:
    yield box(-x, -y, x, y, BODY)
    yield line([(-x, 0), (x, 0)], DETAIL)
    for at in np.linspace(-x, x, int(min(x / 0.08, 40)) + 2)[1:-1]:  # hangers
        yield line([(at - 0.015, -0.62 * y), (at + 0.015, 0.62 * y)], DETAIL)


def _fireplace(x: float, y: float) -> Iterator[Stroke]:
    yield box(-x, -y, x, y, BODY)
    yield Stroke(
        np.array([(-0.6, 1), (-0.4, -0.5), (0.4, -0.5), (0.6, 1)]) * (x, y), replace(BODY, fill="#d9dbde"), True
    )


def _stairs(stairs: Fixture, outline: BaseGeometry, letter: float) -> Iterator[Stroke | Text]:
    """The arrow starts at this room's floor, and is left out where the way that they go is not known."""
    x, y = outline.bounds[2:]
    yield from areas(outline, FLIGHT)
    levels = np.linspace(-y, y, int(np.clip(round(2 * y / GOING), 2, 40)) + 1)
    way, middle = -1 if stairs.leads == "down" else 1, shapely.get_coordinates(outline.point_on_surface())[0, 0]
    word = Text(
        "DN" if way < 0 else "UP", np.array([middle, way * (0.55 * letter - y)]), 0.6 * letter, FAINT, layer="stairs"
    )
    worded = bool(stairs.leads) and stairs.direction is not None and min(x, y / 2) > 0.6 * letter
    for level in levels[1:-1]:
        if not (worded and way * level + y < 1.1 * letter):
            yield from lines(shapely.LineString([(-x, level), (x, level)]) & outline, TREAD)
    if stairs.direction is not None:
        tail, tip, barb = way * ((1.15 * letter if worded else 0.1 * y) - y), way * 0.88 * y, min(0.09, x / 2)
        yield line([(middle, tail), (middle, tip)], ARROW)
        yield line(
            [(middle - barb, tip - 1.5 * way * barb), (middle, tip), (middle + barb, tip - 1.5 * way * barb)], ARROW
        )
    yield from [word] * worded


_SYMBOLS: dict[FixtureKind, Callable[[float, float], Iterator[Stroke]]] = {  # of half its width and half its depth
    "toilet": _toilet,
    "basin": _basin,
    "bath": _bath,
    "shower": _shower,
    "sink": _sink,
    "cooker": _cooker,
    "fridge": _fridge,
    "wardrobe": _wardrobe,
    "fireplace": _fireplace,
}
