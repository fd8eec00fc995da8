"""What a survey lists under its drawings: warnings, and every room's ranges, walls, doors and windows."""

from collections import defaultdict
from collections.abc import Iterator

from panoplan.drawing.blocks import (
    LEADING,
    SMALL,
    Block,
    abreast,
    captioned,
    columns_for,
    flowed,
    paragraph,
    rule,
    space,
    stacked,
    words,
)
from panoplan.drawing.colours import ALERT, FAINT
from panoplan.drawing.marks import moved
from panoplan.drawing.typeface import shortened
from panoplan.drawing.words import dimensions_text, figure, figure_with_span, scale_note, storey_names
from panoplan.geometry.lengths import Units
from panoplan.plan.fabric import Fabric
from panoplan.plan.plan import Plan

MAX_WALLS_LISTED = 48  # of one room
_PLACES = {"guessed": "guessed", "loose": "not known"}


def survey_notes(plan: Plan, fabric: Fabric, units: Units, width: float) -> Iterator[Block]:
    """A page may end after any of them."""
    yield from (paragraph(note, width, colour) for note, colour in _notes(plan))
    if len(plan.rooms) > 1:
        yield space(1)
        yield from _rooms(plan, fabric, units, width)
    else:
        yield _dimensions(plan, 0, 0, _openings(plan, fabric, units)[0], units, width, 0)


def _notes(plan: Plan) -> Iterator[tuple[str, str]]:
    yield scale_note(plan), ALERT if plan.scale_from == "estimated" else FAINT
    if left := len(plan.unplaced):
        photos = left + sum(camera.placement != "loose" for camera in plan.cameras)
        yield f"{left} of {photos} photos could not be placed, so the plan may be incomplete.", ALERT
    yield from ((warning, ALERT) for warning in plan.warnings)
    for name, room in zip(plan.names, plan.rooms, strict=True):
        yield from ((f"{name}: {warning}" if len(plan.rooms) > 1 else warning, ALERT) for warning in room.warnings)
    yield "Each range is meant to hold the true value nine times in ten. Outer walls' thickness is not measured.", FAINT


def _rooms(plan: Plan, fabric: Fabric, units: Units, width: float) -> Iterator[Block]:
    rows = [
        [
            shortened(name, 16, True),
            figure_with_span(plan, room.area, room.area_range, "m²", units),
            figure_with_span(plan, room.perimeter, room.perimeter_range, "m", units),
            figure_with_span(plan, room.ceiling_height, room.ceiling_height_range, "m", units)
            + ", not flat" * (not room.flat_ceiling),
            _PLACES.get(room.placement, ""),
        ]
        for name, room in zip(plan.names, plan.rooms, strict=True)
    ]
    headings = ["Room", "Area", "Perimeter", "Ceiling", "Place" * any(row[-1] for row in rows)]
    starts, factor = columns_for([headings, *rows], width, SMALL, 1.6)
    firsts, openings, size = plan.first_walls, _openings(plan, fabric, units), SMALL * factor
    for storey, name in enumerate(storey_names(plan)):
        above = [space(0.6), words(shortened(name, width, True), 0, 1, bold=True)] * bool(name)
        above.append(abreast(words(text, x, size, FAINT) for text, x in zip(headings, starts, strict=True)))
        for index in (index for index, room in enumerate(plan.rooms) if room.storey == storey):
            cells = abreast(words(text, x, size, bold=x == 0) for text, x in zip(rows[index], starts, strict=True))
            lengths = _dimensions(plan, index, firsts[index], openings[index], units, width, starts[1])
            yield stacked([*above, rule(width, 0.25, 0.25), cells, lengths])
            above = []


def _openings(plan: Plan, fabric: Fabric, units: Units) -> dict[int, list[str]]:
    """Of each room."""
    found = defaultdict(list)
    for mark, aperture in zip(fabric.marks, fabric.apertures, strict=True):
        for room, _ in aperture.walls:
            found[room].append(
                f"{mark}: {dimensions_text(plan, aperture.width, aperture.top - aperture.bottom, units)}"
            )
    return found


def _dimensions(plan: Plan, room: int, first: int, openings: list[str], units: Units, width: float, x: float) -> Block:
    lengths = plan.rooms[room].layout.wall_lengths.tolist()
    walls = [f"{number}: {figure(plan, length, 'm', units)}" for number, length in enumerate(lengths, first)]
    walls = walls if len(walls) <= MAX_WALLS_LISTED else [f"{first} to {first + len(walls) - 1}"]
    rows = [
        row
        for texts in ([f"Walls {walls[0]}", *walls[1:]], openings[:MAX_WALLS_LISTED])
        for row in flowed((captioned([], 0, text, FAINT) for text in texts), width - x, 1.1, SMALL * LEADING)
    ]
    return Block(moved(stacked(rows).marks, (x, 0)), sum(row.height for row in rows))
