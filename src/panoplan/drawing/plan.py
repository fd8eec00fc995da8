"""A room or a plan from above, with its dimensions."""

from collections.abc import Iterator

import numpy as np

from panoplan.drawing.lettering import INSIDE, OUTSIDE, OVERALL, Lettering
from panoplan.drawing.marks import Dimension, Drawing, Mark, Stroke, bounds_of
from panoplan.drawing.notes import draw_heading, draw_notes
from panoplan.drawing.symbols import FLOOR, draw_apertures, draw_camera, draw_walls
from panoplan.drawing.words import figure, printable, room_names, span, title_of
from panoplan.geometry.arrays import Floats
from panoplan.geometry.lengths import Units
from panoplan.plan.fabric import NOMINAL_THICKNESS, fabric_of
from panoplan.plan.plan import Plan, Subject

MAX_DIMENSIONS = 40  # of one room
MANY_CORNERS = 20  # a room with more is an outline, whose short walls need no dimension


def draw_plan(subject: Subject, units: Units = "metres", letter: float | None = None, numbered: bool = True) -> Drawing:
    """`letter` is the height of ordinary text in metres. `numbered` puts each wall's index on a plan of one room."""
    plan = Plan.of(subject)
    alone, across = len(plan.rooms) == 1, float(extent_of(plan).max())
    letter = letter or (across / 38 if alone else float(np.clip(across / 60, min(0.14, across / 38), 0.24)))
    fabric = fabric_of(plan.rooms)
    walls = list(draw_walls(plan, fabric))
    marks: list[Mark] = [*(Stroke(room.floor, FLOOR, closed=True) for room in plan.rooms), *walls]
    lettering = Lettering([room.floor for room in plan.rooms], walls, letter)
    for symbol in [*draw_apertures(plan, fabric), *(draw_camera(camera, letter) for camera in plan.cameras)]:
        lettering.keep_clear(symbol)
        marks += symbol
    for index, (name, room) in enumerate(zip(room_names(subject), plan.rooms, strict=True)):
        whole = printable(name[:60]) + "…" * (len(name) > 60)
        names = [whole, *(f"{whole[:length]}…" for length in (20, 10, 4) if len(whole) > length + 2)]
        marks += lettering.label(index, names if room.name or not alone else [""], figure(plan, room.area, "m²", units))
    marks += _dimensions(plan, lettering, letter, units, numbered and alone)
    (left, bottom), (_, top) = bounds_of(marks, letter)
    heading = draw_heading(subject, np.array([left, top + 2 * letter]), letter, units)
    notes = draw_notes(subject, np.array([left, bottom - 2 * letter]), letter, units)
    return Drawing(title_of(subject), letter, marks, list(heading), list(notes))


def extent_of(subject: Subject) -> Floats:
    """How far its floors reach along x and y."""
    return np.ptp(np.vstack([room.floor for room in Plan.of(subject).rooms]), axis=0)


def _dimensions(plan: Plan, lettering: Lettering, letter: float, units: Units, numbered: bool) -> Iterator[Dimension]:
    """Outside the building where there is space, longest wall first. One that finds no place goes without.

    Among several rooms, a wall that mirrors one with a dimension needs none.
    """
    alone = len(plan.rooms) == 1
    waiting = [
        (length, index, wall)
        for index, room in enumerate(plan.rooms)
        for length, wall in sorted(zip(room.layout.wall_lengths, range(len(room.floor)), strict=True))[-MAX_DIMENSIONS:]
        if length > 4 * letter or len(room.floor) <= MANY_CORNERS
    ]
    waiting.sort(key=lambda item: -round(item[0], 4))
    shown: list[list[Floats]] = [[] for _ in plan.rooms]
    for offsets in OUTSIDE[:1], INSIDE[:1], INSIDE[1:] + OUTSIDE[1:]:
        for length, index, wall in list(waiting):
            room = plan.rooms[index]
            ends = room.floor[[wall, (wall + 1) % len(room.floor)]]
            if not alone and any(_mirrors(ends, other) for other in shown[index]):
                continue
            text = f"{wall}: " * numbered + figure(plan, length, "m", units)
            limits = span(room.ranges.walls[wall], "m", units) if alone else ""
            if dimension := lettering.dimension(ends, text, limits, offsets, NOMINAL_THICKNESS):
                waiting.remove((length, index, wall))
                shown[index].append(ends)
                yield dimension
    if not alone or len(plan.rooms[0].floor) > MANY_CORNERS:
        yield from _overall(plan, lettering, units)


def _overall(plan: Plan, lettering: Lettering, units: Units) -> Iterator[Dimension]:
    """Across the whole plan, below it and to its left, unless one wall runs all the way."""
    corners = np.vstack([room.floor for room in plan.rooms])
    low, high = corners.min(0), corners.max(0)
    reach = np.abs(np.vstack([room.layout.edges for room in plan.rooms])).max(0)
    for axis, ends in enumerate(np.array([[low, (high[0], low[1])], [(low[0], high[1]), low]])):
        if reach[axis] < (length := high[axis] - low[axis]) - 0.01:
            text = figure(plan, length, "m", units)
            yield from filter(None, [lettering.dimension(ends, text, "", OVERALL, NOMINAL_THICKNESS)])


def _mirrors(wall: Floats, other: Floats) -> bool:
    """Whether two walls, (2, 2) each, are opposite sides of a rectangle, to the centimetre."""
    edge, across = wall[1] - wall[0], other[::-1] - wall
    return bool(np.abs(across @ edge).max() < 0.01 * np.linalg.norm(edge) and np.ptp(across, axis=0).max() < 0.02)
