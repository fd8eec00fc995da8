"""Rooms as short tables, on standard output."""

import re
import textwrap
from collections.abc import Container, Sequence
from unicodedata import east_asian_width

from panoplan.cli.messages import show
from panoplan.drawing.typeface import shortened
from panoplan.drawing.words import figure, scale_note, span, storey_names
from panoplan.geometry.lengths import Units
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room
from panoplan.plan.totals import label_of_total, totals_of

MAX_WALLS_LISTED = 24
WALLS_WIDTH = 48  # characters


def print_table(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> None:
    """`right` holds the columns that are aligned that way."""
    widths = [max(map(_columns, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = ((cell, " " * (width - _columns(cell))) for cell, width in zip(row, widths, strict=True))
        show("  ".join(spare + cell if index in right else cell + spare for index, (cell, spare) in enumerate(padded)))


def _columns(text: str) -> int:
    return sum(1 + (east_asian_width(character) in "WF") for character in text)


def print_room(room: Room, units: Units = "metres") -> None:
    ranges = room.ranges
    rows = [
        ("Area", room.area, ranges.area, "m²", ""),
        ("Perimeter", room.perimeter, ranges.perimeter, "m", ""),
        ("Ceiling height", room.ceiling_height, ranges.ceiling_height, "m", "" if room.flat_ceiling else "not flat"),
        ("Camera height", room.camera_height, ranges.camera_height, "m", ""),
    ]
    listed = len(room.floor) <= MAX_WALLS_LISTED
    for index, wall in enumerate(room.walls if listed else ()):
        remarks = ["unseen"] * (not wall.seen) + [opening.kind for opening in wall.openings]
        rows.append((f"Wall {index}", wall.length, wall.length_range, "m", ", ".join(remarks)))
    wide, wider = (9, 16) if units == "metres" else (11, 20)
    show(f"{room.photo.name if room.photo else '':<{17 + wide}} 90% range")
    for name, value, limits, unit, remark in rows:
        shown, between = figure(room, value, unit, units), span(limits, unit, units) or "given"
        show(f"{name:<15}{shown:>{wide}}   {between:<{wider}}{remark}")
    if not listed:
        show(f"{'Walls':<15}{len(room.floor):>{wide}}")
    show(scale_note(room))


def print_plan(plan: Plan, units: Units = "metres") -> None:
    """A line or two for each room, with its walls as --wall takes them, and then the totals."""
    storeys, (each, whole) = storey_names(plan), totals_of(plan, units)
    rows = [("Room", "Area", "90% range", "Ceiling", "Walls, as for --wall")]
    for storey, heading in enumerate(storeys):
        rows += [(heading, "", "", "", "")] * (len(storeys) > 1)
        for index in (index for index, room in enumerate(plan.rooms) if room.storey == storey):
            room, name = plan.rooms[index], "  " * (len(storeys) > 1) + shortened(plan.names[index], 14)
            walls, *more = textwrap.wrap(_walls(room, plan.first_walls[index], units), WALLS_WIDTH)
            area, ceiling = figure(plan, room.area, "m²", units), figure(plan, room.ceiling_height, "m", units)
            place = f" ({room.placement})" * (room.placement in ("guessed", "loose"))
            rows.append((name + place, area, span(room.area_range, "m²", units), ceiling, walls))
            rows += [("", "", "", "", line) for line in more]
    print_table(rows, right=(1, 3))
    if len(plan.rooms) > 1:
        columns = [*each, whole] if len(each) > 1 else each
        rows_of_totals = [["", *storeys, "In all"]] * (len(each) > 1) + [
            [label_of_total(total), *(figure(plan, getattr(column, total), "m²", units) for column in columns)]
            for total in whole.stated
        ]
        show()
        print_table(rows_of_totals, right=range(1, len(columns) + 1))
    show(scale_note(plan))


def _walls(room: Room, first: int, units: Units) -> str:
    if len(room.floor) > MAX_WALLS_LISTED:
        return f"{first} to {first + len(room.floor) - 1}"
    lengths = (figure(room, length, "m", units) for length in room.layout.wall_lengths)
    return " ".join(f"{number}={re.sub('[~ m]', '', length)}" for number, length in enumerate(lengths, first))


class BatchTable:
    """A row for each room, printed as it comes."""

    def __init__(self, names: Sequence[str], units: Units = "metres", heading: str = "Photo") -> None:
        self._units, self._heading = units, heading
        self._width = max(map(len, [heading, *names]))
        self._started = False
        self._estimate_note: str | None = None

    def print_row(self, name: str, room: Room) -> None:
        if not self._started:
            self._print(self._heading, "Area", "90% range", "Perimeter", "Ceiling", "Walls", "Scale")
            self._started = True
        area, perimeter, ceiling = (
            figure(room, room.area, "m²", self._units),
            figure(room, room.perimeter, "m", self._units),
            figure(room, room.ceiling_height, "m", self._units),
        )
        scale = room.scale_from.replace("_", " ")
        limits = span(room.area_range, "m²", self._units)
        self._print(name, area, limits, perimeter, ceiling, str(len(room.floor)), scale)
        if room.scale_from == "estimated":
            self._estimate_note = f"~ {scale_note(room)}"

    def print_notes(self) -> None:
        if self._estimate_note:
            show(self._estimate_note)

    def _print(self, name: str, area: str, limits: str, perimeter: str, ceiling: str, walls: str, scale: str) -> None:
        show(f"{name:<{self._width}} {area:>10}  {limits:<14}{perimeter:>10}{ceiling:>9}{walls:>7}  {scale}")
