"""One storey from above, in the frame of its plan."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.drawing import building
from panoplan.drawing.colours import ALERT, FAINT, FILLS, LINE, WHITE
from panoplan.drawing.dimensions import Dimensioner
from panoplan.drawing.fixtures import LARGE, draw_fixtures
from panoplan.drawing.labels import SMALL, Label, Labeller
from panoplan.drawing.marks import Mark, Pen, Stroke, Text, areas, bounds_of, box, line, oval
from panoplan.drawing.openings import Gap, draw_opening, gap_in
from panoplan.drawing.options import Options
from panoplan.drawing.typeface import shortened
from panoplan.drawing.words import dimensions_text, figure, size_text
from panoplan.geometry.arrays import Floats
from panoplan.plan.camera import Camera
from panoplan.plan.fabric import Fabric
from panoplan.plan.plan import Plan
from panoplan.plan.quantities import size_of
from panoplan.plan.room import Room

CAMERA = Pen("camera", "#2f8f6b", 0.07, WHITE, meaning="Camera")
LOOSE = Pen("loose", LINE, 0.05, dashes=(0.5, 0.35))
LOOSE_MARGIN = 0.45  # metres, from loose rooms' floors to the line around them
LONGEST_NAME = 32  # letters
SQUARE = 0.85  # of its width by its depth, that a room fills if those need no "max"

_UNSURVEYED = Label("Not surveyed", colour=FAINT, bold=False, largest=SMALL)


@dataclass(frozen=True, eq=False)
class StoreyDrawing:
    storey: int
    letter: float
    marks: list[Mark]  # from the back to the front
    tags: dict[str, str]  # what each stands for, in rooms too small for their label

    @cached_property
    def bounds(self) -> Floats:
        return bounds_of(self.marks)


def draw_storey(
    plan: Plan, fabric: Fabric, storey: int, options: Options, letter: float, tags: Iterator[str], numbered: bool
) -> StoreyDrawing:
    """`letter` is the height of a room's name. `numbered` gives each dimension its wall's number."""
    rooms, unsurveyed = [room for room in plan.rooms if room.storey == storey], plan.storeys[storey].unsurveyed
    walls = building.walls_of(rooms, unsurveyed, alone=len(plan.rooms) == 1)
    survey, labeller = options.style == "survey", Labeller(walls.solid, letter)
    named = zip(fabric.marks, fabric.apertures, strict=True)
    here = ((mark, each) for mark, each in named if plan.rooms[each.walls[0][0]].storey == storey)
    gaps = {mark: gap for mark, each in here if (gap := gap_in(walls.solid, each, plan.rooms))}

    marks: list[Mark] = [*building.draw_floors(rooms, unsurveyed, options.units), *_thresholds(plan, gaps.values())]
    for kind, symbol in (each for room in rooms for each in draw_fixtures(room, letter)):
        marks += symbol
        (labeller.avoided if kind in LARGE else labeller.kept).extend(_covered(symbol))
        labeller.kept += [mark.shape for mark in symbol if isinstance(mark, Text)]
    marks += building.draw_walls(walls, shapely.union_all([gap.cut for gap in gaps.values()]))
    lines = [stroke for gap in gaps.values() for stroke in draw_opening(gap, _is_entrance(gap))]
    lines += [stroke for room in rooms for stroke in building.draw_uncertain(room, letter)]
    if survey:
        lines += [stroke for room in rooms for stroke in building.draw_unseen_faces(room)]
        lines += [stroke for room in rooms for camera in room.cameras for stroke in _camera(camera, letter)]
    labeller.avoided += _covered(lines)

    labels, tagged = _labels(plan, storey, options, labeller, tags)
    marks += [*lines, *labels]
    if survey:
        dimensioner = Dimensioner(plan, storey, walls, labeller, letter)
        marks += [*dimensioner.walls(options.units, numbered), *dimensioner.overall(options.units)]
        for mark, gap in gaps.items():
            size = dimensions_text(plan, gap.aperture.width, gap.aperture.top - gap.aperture.bottom, options.units)
            marks += dimensioner.name(gap, [f"{mark}  {size}", mark] if len(plan.rooms) == 1 else [mark])
    marks += _around_loose(plan, rooms, options, letter)
    return StoreyDrawing(storey, letter, marks, tagged)


def _labels(
    plan: Plan, storey: int, options: Options, labeller: Labeller, tags: Iterator[str]
) -> tuple[list[Mark], dict[str, str]]:
    marks, tagged = list[Mark](), dict[str, str]()
    for name, room in zip(plan.names, plan.rooms, strict=True):
        if room.storey != storey:
            continue
        floor, fill, name = building.floor_of(room.floor), FILLS[room.kind], shortened(name, LONGEST_NAME, True)
        size = size_text(plan, room, options.units) + " max" * bool(room.area < SQUARE * np.prod(size_of(room)))
        if not room.name and any(use.kind != room.kind for use in room.uses):
            name += " (open plan)"  # since its size and area are those of the whole
        label = Label(name, size, figure(plan, room.area, "m²", options.units))
        own = next((use for use in room.uses if use.kind == room.kind), None)
        if not (placed := labeller.place(label, floor, fill, np.array(own.at) if own else None)):
            tagged[tag := next(tags)] = f"{name}  {label.size}"
            placed = labeller.tag(tag, floor)
        marks += placed
        for use in (use for use in room.uses if use is not own):
            around = floor & shapely.Point(use.at).buffer(2.0)
            marks += labeller.place(Label(use.kind.capitalize(), bold=False), around, fill, np.array(use.at))
    for outline in plan.storeys[storey].unsurveyed:
        marks += labeller.place(_UNSURVEYED, space := building.floor_of(outline), building.UNSURVEYED_FILL)
        marks += building.draw_hatching(labeller.free_of(space, hiding=True))
    return marks, tagged


def _covered(symbol: Iterable[Stroke | Text]) -> list[BaseGeometry]:
    shapes = [mark.shape for mark in symbol]
    return [shape if shape.area else shape.buffer(0.005, quad_segs=1) for shape in shapes]


def _thresholds(plan: Plan, gaps: Iterable[Gap]) -> Iterator[Stroke]:
    """The floor goes on through a door."""
    for gap in (gap for gap in gaps if gap.aperture.kind != "window"):
        fill = FILLS[plan.rooms[gap.aperture.walls[0][0]].kind]
        yield Stroke(gap.aperture.footprint(gap.near - 0.01, gap.far), Pen("backing", None, fill=fill), closed=True)


def _is_entrance(gap: Gap) -> bool:
    door = gap.aperture
    return (door.kind, door.leads_to, len(door.walls)) == ("door", "outside", 1) and door.swing is not None


def _camera(camera: Camera, letter: float) -> list[Stroke]:
    """A ring, with a line towards the middle of the photo."""
    at = camera.position[:2]
    sight = line(at + np.outer([0, 0.65 * letter], camera.photo_to_plan[:2, 1]), replace(CAMERA, fill=None, meaning=""))
    return [sight, oval(at, 0.25 * letter, CAMERA)]


def _around_loose(plan: Plan, rooms: list[Room], options: Options, letter: float) -> Iterator[Mark]:
    """A line around them all, with their area over it. Where it would take in other rooms, each has its own line."""
    loose = [room for room in rooms if room.placement == "loose"]
    if not loose:
        return
    placed = shapely.union_all([building.floor_of(room.floor) for room in rooms if room not in loose])
    boxes = [shapely.box(*room.floor.min(0), *room.floor.max(0)) for room in loose]
    whole = shapely.union_all(boxes).envelope
    if whole.dwithin(placed, LOOSE_MARGIN):
        pen = replace(LOOSE, meaning="Not placed")
        yield from (s for each in boxes for s in areas(each.buffer(LOOSE_MARGIN / 2, join_style="mitre"), pen))
        return
    clear = LOOSE_MARGIN + 2 * letter * (options.style == "survey")  # of their dimensions
    left, bottom, right, top = (np.array(whole.bounds) + np.array([-1, -1, 1, 1]) * clear).tolist()
    area = figure(plan, sum(room.area for room in loose if room.kind != "outdoors"), "m²", options.units)
    yield box(left, bottom, right, top, LOOSE)
    yield Text(f"Not placed: {area}", np.array([left, top + 0.9 * letter]), 0.8 * letter, ALERT, align=0, layer="loose")
