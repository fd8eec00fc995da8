"""Rooms as short tables, on standard output."""

from collections.abc import Sequence

from panoplan.cli.messages import counted, show
from panoplan.drawing.words import figure, figure_with_span, room_names, scale_note, span
from panoplan.geometry.lengths import Units
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room

MAX_WALLS_LISTED = 24


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        show("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)))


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
    """Walls are numbered on through the rooms, as --wall takes them."""
    first = 0
    for index, (name, room) in enumerate(zip(room_names(plan), plan.rooms, strict=True)):
        area = figure_with_span(plan, room.area, room.area_range, "m²", units)
        photos = counted(sum(camera.room == index for camera in plan.cameras), "photo")
        show(f"{name}: {area}, ceiling {figure(plan, room.ceiling_height, 'm', units)}, {photos}")
        for number, wall in enumerate(room.walls if len(room.floor) <= MAX_WALLS_LISTED else (), first):
            remarks = ", ".join(["unseen"] * (not wall.seen) + [opening.kind for opening in wall.openings])
            show(f"  Wall {number:<4}{figure_with_span(plan, wall.length, wall.length_range, 'm', units):<32}{remarks}")
        first += len(room.floor)
    if len(plan.rooms) > 1:
        show(f"In all: {figure(plan, plan.area, 'm²', units)}")
    show(scale_note(plan))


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
