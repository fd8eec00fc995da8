"""A room as the page edits it, and the room that an edited sketch stands for."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct, convert

from panoplan.errors import FormatError
from panoplan.formats.datasets.checks import check_plan
from panoplan.formats.html import viewer_room
from panoplan.formats.records import Height, Row
from panoplan.geometry.corners import MAX_CORNERS
from panoplan.geometry.layout import Layout, Opening, OpeningKind
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.similarity import Number, Point
from panoplan.plan.notice import without
from panoplan.plan.ranges import uncertainty_after_edit, with_ranges
from panoplan.plan.room import Room, ScaleSource
from panoplan.plan.scaling import KNOWN_LENGTH
from panoplan.review.listing import Status, status_of

LONGEST_NAME = 200  # characters
_SLACK = 1e-6  # metres; a file's numbers are rounded


class SketchOpening(Struct):
    kind: OpeningKind
    start: Number
    end: Number
    bottom: Number
    top: Number


class SketchWall(Struct):
    corner: Point
    seen: bool
    openings: list[SketchOpening]
    known: bool = False  # its length was given, and sets the scale


class Sketch(Struct):
    walls: Annotated[list[SketchWall], Meta(min_length=3, max_length=MAX_CORNERS)]
    camera_height: Height
    ceiling_height: Height
    scale_from: ScaleSource
    photo_to_room: tuple[Row, Row, Row]
    name: str
    status: Status


def sketch_of(room: Room) -> Sketch:
    turn, status = room.photo_to_room.tolist(), status_of(room.corrected, room.draft)
    sketch = convert(viewer_room(room) | {"photo_to_room": turn, "name": room.name, "status": status}, Sketch)
    for known in room.known_lengths:
        sketch.walls[known.wall].known |= known.of == "wall"
    return sketch


def edited(room: Room, sketch: Sketch) -> Room:
    """A sketch that was not changed, or whose changes were all undone, gives the very same room."""
    before = sketch_of(room)
    if sketch == before:
        return room
    if sketch.name != before.name and len(sketch.name) > LONGEST_NAME:
        raise FormatError(f"a room's name has at most {LONGEST_NAME} characters")
    layout, accepted = _layout_of(sketch), sketch.status == "accepted"
    if accepted or not np.array_equal(layout.floor, room.floor):
        check_plan(layout.floor / layout.camera_height)
    after = replace(
        room,
        layout=layout,
        seen=tuple(wall.seen for wall in sketch.walls),
        scale_from=sketch.scale_from,
        cameras=tuple(replace(each, position=np.array([0, 0, sketch.camera_height])) for each in room.cameras),
        name=sketch.name,
        corrected=True,
        draft=not accepted,
        doubt=None if accepted else room.doubt,
    ).with_photo(room.photo, np.array(sketch.photo_to_room, float))
    if _shape_and_scale(sketch) == _shape_and_scale(before):
        return after
    known, earlier = _known_length(sketch), _known_length(before)
    after = replace(after, uncertainty=uncertainty_after_edit(room, after), known_lengths=(known,) if known else ())
    (after,) = with_ranges([after])
    if str(known) == str(earlier):
        return after
    made_by = replace(room.made_by, known_length=str(known) if known else None) if room.made_by else None
    return replace(after, made_by=made_by, warnings=without(room.warnings, KNOWN_LENGTH))


def _shape_and_scale(sketch: Sketch) -> object:
    walls = [(wall.corner, wall.known) for wall in sketch.walls]
    return walls, sketch.camera_height, sketch.ceiling_height, sketch.scale_from


def _known_length(sketch: Sketch) -> KnownLength | None:
    """None for a scale that no one figure holds: an estimate, poses, or a wall that has since been cut or removed."""
    if sketch.scale_from == "camera_height" or sketch.scale_from == "ceiling_height":
        return KnownLength(sketch.scale_from, getattr(sketch, sketch.scale_from))
    wall = next((index for index, wall in enumerate(sketch.walls) if wall.known), None)
    if sketch.scale_from != "wall" or wall is None:
        return None
    return KnownLength("wall", round(float(_layout_of(sketch).wall_lengths[wall]), 6), wall)


def _layout_of(sketch: Sketch) -> Layout:
    openings = tuple(
        Opening(o.kind, index, o.start, o.end, o.bottom, o.top)
        for index, wall in enumerate(sketch.walls)
        for o in wall.openings
    )
    floor = np.array([wall.corner for wall in sketch.walls], float)
    layout = Layout(floor, sketch.camera_height, sketch.ceiling_height, openings)
    if layout.area <= 0 or layout.ceiling_height <= layout.camera_height:
        raise FormatError("the floor must run counter-clockwise, and the ceiling be above the camera")
    for o in openings:
        along = -_SLACK <= o.start < o.end <= layout.wall_lengths[o.wall] + _SLACK
        if not (along and -_SLACK <= o.bottom < o.top <= layout.ceiling_height + _SLACK):
            raise FormatError(f"the {o.kind} in wall {o.wall} does not fit in it: move it, or remove it")
    return layout
