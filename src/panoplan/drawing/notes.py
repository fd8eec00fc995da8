"""The heading above a plan, and the scale bar, list of rooms and notes below it."""

import textwrap
from collections.abc import Iterator

import numpy as np

from panoplan.drawing.marks import ALERT, FAINT, INK, Mark, Pen, Stroke, Text, width_of
from panoplan.drawing.words import figure_with_span, printable, room_names, scale_note, title_of
from panoplan.geometry.arrays import Floats
from panoplan.geometry.lengths import METRES, Units
from panoplan.plan.plan import Plan, Subject
from panoplan.plan.room import Room

NOTE_WIDTH = 56  # letters
SMALL, LEADING = 0.8, 1.25  # the size of a note and the distance between its lines, in letters
COLUMNS = 0, 17, 30.5, 44  # letters


def draw_heading(subject: Subject, corner: Floats, letter: float, units: Units) -> Iterator[Mark]:
    """Upwards from its lower left corner."""
    rooms = Plan.of(subject).rooms
    if len(rooms) == 1:
        area, perimeter, ceiling = _figures(subject, rooms[0], units)
        lines = [f"Area {area}", f"Ceiling {ceiling}", f"Perimeter {perimeter}"]
    else:
        least, most = np.sum([room.area_range for room in rooms], 0)
        lines = [f"{len(rooms)} rooms, area {figure_with_span(subject, subject.area, (least, most), 'm²', units)}"]
    for row, line in enumerate(reversed(lines)):
        yield Text(line, corner + np.array([0, 1.4 * letter * row]), INK, centred=False)
    for row, line in enumerate(reversed(_wrapped(title_of(subject), NOTE_WIDTH / 1.8))):
        at = corner + np.array([0, 1.4 * len(lines) + 0.6 + 1.9 * row]) * letter
        yield Text(line, at, INK, 1.6, centred=False, bold=True)


def draw_notes(subject: Subject, corner: Floats, letter: float, units: Units) -> Iterator[Mark]:
    """Downwards from their upper left corner."""
    yield from _scale_bar(subject, corner, letter, units)
    row = 1.8
    if isinstance(subject, Plan) and len(subject.rooms) > 1:
        table = [("Room", "Area", "Perimeter", "Ceiling")]
        named = zip(room_names(subject), subject.rooms, strict=True)
        table += [(name, *_figures(subject, room, units)) for name, room in named]
        for index, (name, *figures) in enumerate(table):
            lines = _wrapped(name, (COLUMNS[1] - 1) / SMALL) or [""]
            cells = [(line, 0.0, row + down) for down, line in enumerate(lines)]
            for text, x, y in cells + [(cell, x, row) for cell, x in zip(figures, COLUMNS[1:], strict=True)]:
                yield Text(text, corner + np.array([x, -y * LEADING]) * letter, INK, SMALL, 0, False, bold=index == 0)
            row += len(lines)
        row += 0.6
    for note, colour in _notes(subject):
        for line in _wrapped(note, NOTE_WIDTH / SMALL):
            yield Text(line, corner - np.array([0, row * LEADING * letter]), colour, SMALL, centred=False)
            row += 1


def _figures(subject: Subject, room: Room, units: Units) -> tuple[str, str, str]:
    ceiling = figure_with_span(subject, room.ceiling_height, room.ranges.ceiling_height, "m", units)
    return (
        figure_with_span(subject, room.area, room.ranges.area, "m²", units),
        figure_with_span(subject, room.perimeter, room.ranges.perimeter, "m", units),
        ceiling + ("" if room.flat_ceiling else ", not flat"),
    )


def _scale_bar(subject: Subject, corner: Floats, letter: float, units: Units) -> Iterator[Mark]:
    unit = "m" if units == "metres" else "ft"
    most = 16 * letter / METRES[unit]
    length = max(step for step in np.array([1, 2, 5]) * 10 ** np.floor(np.log10(most)) if step <= most * 1.0001)
    parts = 4 if f"{length:e}".startswith("2") else 5
    step, height = length * METRES[unit] / parts, 0.2 * letter
    for part in range(parts):
        box = np.array([[0, -height], [step, -height], [step, height], [0, height]]) + np.array([part * step, 0])
        yield Stroke(corner + box, Pen("scale", INK, 0.05, "#ffffff" if part % 2 else INK), closed=True)
    text = f"{'~' * (subject.scale_from == 'estimated')}{length:g} {unit}"
    yield Text(text, corner + np.array([parts * step + 0.6 * letter, 0]), INK, SMALL, centred=False, layer="scale")


def _notes(subject: Subject) -> Iterator[tuple[str, str]]:
    plan = Plan.of(subject)
    yield scale_note(plan), ALERT if plan.scale_from == "estimated" else FAINT
    if left := len(plan.unplaced):
        yield f"{left} of {left + len(plan.cameras)} photos could not be placed, so the plan may be incomplete.", ALERT
    yield from ((warning, ALERT) for warning in plan.warnings)
    for name, room in zip(room_names(subject), plan.rooms, strict=True):
        yield from ((f"{name}: {warning}" if len(plan.rooms) > 1 else warning, ALERT) for warning in room.warnings)
    yield "Lengths are between the walls' faces. Each range is meant to hold the true value nine times in ten.", FAINT
    doors = any(opening.kind == "door" for room in plan.rooms for opening in room.layout.openings)
    remarks = [f"Outer walls' thickness {'and the way that doors open are' if doors else 'is'} not measured."]
    remarks += ["A ring marks a camera."] * bool(plan.cameras)
    remarks += ["Dashed walls were not seen."] * (not all(all(room.seen) for room in plan.rooms))
    yield " ".join(remarks), FAINT


def _wrapped(text: str, letters: float) -> list[str]:
    """At most six lines."""
    text = printable(text[:1000])
    return textwrap.wrap(text, max(int(letters * len(text) / max(width_of(text), 1)), 8), max_lines=6, placeholder="…")
