"""A room from above, with its dimensions."""

import textwrap
from collections.abc import Iterator

import numpy as np
import shapely

from panoplan.drawing.marks import Drawing, Pen, Stroke, Text
from panoplan.drawing.words import figure, figure_with_span, scale_note, span
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Opening
from panoplan.geometry.room import MeasuredRoom

INK, FAINT, ALERT = "#22272e", "#68707a", "#b3420e"
OPENING_COLOURS = {"door": "#d9730d", "window": "#1c86c8", "opening": "#8a63d2"}
FLOOR = Pen("floor", None, fill="#f6f3ec")
WALL = Pen("wall", INK, 0.03, fill=INK)
UNSEEN_WALL = Pen("unseen", INK, 0.16, dashed=True)
DIMENSION = Pen("dimension", FAINT)
CAMERA = Pen("camera", FAINT, 0.1, fill="white")
THICKNESS = 0.5  # of a drawn wall, in letters; the true one is not measured
NOTE_LENGTH = 86  # characters


def draw_plan(room: MeasuredRoom) -> Drawing:
    letter = float(np.ptp(room.floor, axis=0).max()) / 38
    title = room.photo.name if room.photo else "Room"
    marks: list[Stroke | Text] = [Stroke(room.floor, FLOOR, closed=True), *_walls(room, letter)]
    for opening in room.layout.openings:
        marks += _opening(room, opening, letter)
    marks += _camera(room, letter)
    marks += _dimensions(room, letter)
    (left, bottom), (_, top) = Drawing(title, marks, letter).bounds()
    marks += _heading(room, title, np.array([left, top]), letter)
    marks += _notes(room, np.array([left, bottom]), letter)
    return Drawing(title, marks, letter)


def _axes(room: MeasuredRoom, wall: int) -> tuple[Floats, Floats, Floats]:
    """A wall's first corner, and unit vectors along it and out of the room."""
    edge = room.layout.edges[wall]
    along = edge / np.linalg.norm(edge)
    return room.floor[wall], along, along[::-1] * (1, -1)


def _walls(room: MeasuredRoom, letter: float) -> Iterator[Stroke]:
    thickness, count = THICKNESS * letter, len(room.floor)
    for wall in range(count):
        (start, _, out), (end, _, next_out) = _axes(room, wall), _axes(room, (wall + 1) % count)
        if not room.seen[wall]:
            yield Stroke(np.array([start, end]), UNSEEN_WALL)
            continue
        last_out = _axes(room, wall - 1)[2]
        first, second = ((out + other) / max(1 + float(out @ other), 0.5) * thickness for other in (last_out, next_out))
        yield Stroke(np.array([start, end, end + second, start + first]), WALL, closed=True)


def _opening(room: MeasuredRoom, opening: Opening, letter: float) -> Iterator[Stroke]:
    """A door has no swing drawn, since which way it opens is not measured."""
    corner, along, out = _axes(room, opening.wall)
    ends, across = corner + np.outer([opening.start, opening.end], along), THICKNESS * letter * out
    colour = OPENING_COLOURS[opening.kind]
    yield Stroke(np.vstack([ends, ends[::-1] + across]), Pen(opening.kind, "white", 0.1, "white"), closed=True)
    if opening.kind == "opening":
        yield Stroke(ends + across / 2, Pen(opening.kind, colour, 0.14, dashed=True))
        return
    fill = colour if opening.kind == "door" else "white"
    yield Stroke(
        np.vstack([ends + across * 0.15, ends[::-1] + across * 0.85]), Pen(opening.kind, colour, 0.1, fill), True
    )


def _camera(room: MeasuredRoom, letter: float) -> Iterator[Stroke]:
    """A ring, with a line towards the middle of the photo."""
    turn = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    yield Stroke(np.outer([0, 1.1 * letter], room.photo_to_room[:2, 1]), CAMERA)
    yield Stroke(0.35 * letter * np.column_stack([np.cos(turn), np.sin(turn)]), CAMERA, closed=True)


def _dimensions(room: MeasuredRoom, letter: float) -> Iterator[Stroke | Text]:
    """Longest wall first, each where its text covers no other. One that finds no place goes without."""
    taken: list[shapely.Geometry] = [shapely.LinearRing(room.floor).buffer(THICKNESS * letter)]
    walls = room.walls
    for index in np.argsort(-room.layout.wall_lengths, kind="stable")[:40].tolist():
        wall, (start, along, out) = walls[index], _axes(room, index)
        ends, angle = start + np.outer([0, wall.length], along), (np.arctan2(along[1], along[0]) + 1.56) % np.pi - 1.56
        up = np.array([-np.sin(angle), np.cos(angle)]) * letter
        for distance in (2.4, -1.9, 5.2, -4.7) if wall.length > 4 * letter or len(walls) <= 20 else ():
            line = ends + out * distance * letter
            texts = [
                Text(f"{index}: {figure(room, wall.length)}", line.mean(0) + 0.75 * up, INK, 1.0, angle),
                Text(span(wall.length_range), line.mean(0) - 0.7 * up, FAINT, 0.75, angle),
            ]
            block = shapely.MultiPoint(np.vstack([text.outline(letter) for text in texts])).convex_hull
            if not shapely.intersects(block, taken).any():
                taken += [block, shapely.LineString(line)]
                yield from texts
                yield Stroke(line, DIMENSION)
                yield from (Stroke(end + np.outer([-0.3, 0.3], out * letter), DIMENSION) for end in line)
                break


def _heading(room: MeasuredRoom, title: str, corner: Floats, letter: float) -> Iterator[Text]:
    ranges = room.ranges
    lines = [
        f"Perimeter {figure_with_span(room, room.perimeter, ranges.perimeter)}",
        f"Ceiling {figure_with_span(room, room.ceiling_height, ranges.ceiling_height)}"
        + ("" if room.flat_ceiling else ", not flat"),
        f"Area {figure_with_span(room, room.area, ranges.area, 'm²')}",
    ]
    for row, line in enumerate(lines):
        yield Text(line, corner + np.array([0, 1.5 * letter * row]), INK, centred=False)
    yield Text(title, corner + np.array([0, 5 * letter]), INK, 1.4, centred=False, bold=True)


def _notes(room: MeasuredRoom, corner: Floats, letter: float) -> Iterator[Stroke | Text]:
    metres = max(length for length in (1e-9, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50) if length < 12 * letter)
    yield Stroke(
        corner + np.array([[0, 0.3 * letter], [0, 0], [metres, 0], [metres, 0.3 * letter]]), Pen("scale", INK, 0.1)
    )
    at = corner + np.array([metres + 0.6 * letter, 0])
    yield Text(figure(room, metres), at, INK, 0.85, centred=False)
    for kind, colour in OPENING_COLOURS.items():
        if any(opening.kind == kind for opening in room.layout.openings):
            at = at + np.array([5.5 * letter, 0])
            yield Text(kind, at, colour, 0.85, centred=False, bold=True)
    notes = [(scale_note(room), ALERT if room.scale_from == "estimated" else FAINT)]
    notes += [(warning, ALERT) for warning in room.warnings]
    notes += [("Each range is meant to hold the true value nine times in ten.", FAINT)]
    notes += [] if all(room.seen) else [("Dashed walls were not seen.", FAINT)]
    lines = [(line, colour) for note, colour in notes for line in textwrap.wrap(note, NOTE_LENGTH)]
    for row, (line, colour) in enumerate(lines):
        yield Text(line, corner - np.array([0, (1.9 + 1.25 * row) * letter]), colour, 0.85, centred=False)
