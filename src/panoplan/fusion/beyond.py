"""Rooms that no photo enters, but that some plainly see through a doorway, such as a long hall."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.formats.recogniser import Thing
from panoplan.fusion.polygons import grown, without_slivers
from panoplan.geometry.arrays import Floats
from panoplan.geometry.sphere import angles_of
from panoplan.multiview.grouping import floor_in_view
from panoplan.photo.resample import sample
from panoplan.plan.fabric import NOMINAL_THICKNESS, polygons_in, wall_axes
from panoplan.plan.reshaping import ends_of
from panoplan.plan.room import Room
from panoplan.registration.view import View

MIN_WIDTH, MIN_AREA = 0.6, 1.5  # metres, and square metres
AT_DOOR, MIN_SHARED = 0.35, 0.5  # metres from a doorway, and along it
NEAR_DOOR = 1.0  # metres. From farther off, the jambs hide whether a hall's walls are there
HALL_WIDTHS, MIN_HALL, UNEVEN = (0.7, 1.6), 2.5, 0.35  # metres: its width, its length, and the spread of its width
DEPTHS, SIDEWAYS = np.arange(0.3, 10, 0.1), np.arange(-2, 2, 0.05)  # metres from the middle of a doorway


def seen_beyond(rooms: Sequence[Room], views: Sequence[View]) -> Iterator[tuple[list[View], BaseGeometry]]:
    """Each floor that lies in no room, with the views whose own walls run on into it.

    It must start at a door or an opening, for the room in a mirror has a wall or a window in front of it.
    """
    taken = grown(shapely.union_all([shapely.Polygon(room.floor) for room in rooms]), NOMINAL_THICKNESS)
    doors = [ends_of(room.layout, each) for room in rooms for each in room.layout.openings if each.kind != "window"]
    doorways = shapely.linestrings(np.reshape(doors, (-1, 2, 2)))
    glimpses = [
        (view, part)
        for view in views
        for part in polygons_in(without_slivers(floor_in_view(view.floor, view.place) - taken, MIN_WIDTH))
        if part.area > MIN_AREA and (shapely.length(doorways & part.buffer(AT_DOOR)) > MIN_SHARED).any()
    ]
    for floor in polygons_in(shapely.union_all([part for _, part in glimpses])):
        seeing = dict.fromkeys(view for view, part in glimpses if part.intersects(floor))
        yield list(seeing), grown(floor, NOMINAL_THICKNESS) - taken


def halls_beyond(rooms: Sequence[Room], views: Sequence[View]) -> Iterator[tuple[View, Floats]]:
    """Where every view's walls end at a doorway, but the nearest shows a long, even strip of floor behind it."""
    taken = shapely.union_all([shapely.Polygon(room.floor) for room in rooms])
    places = np.array([view.place for view in views])
    for room in rooms:
        for door in (each for each in room.layout.openings if each.kind != "window"):
            middle, half = ends_of(room.layout, door).mean(0), (door.end - door.start) / 2
            axes = np.array([axis[door.wall] for axis in wall_axes(room.layout)])
            aside, behind = axes @ (places - middle).T
            facing = np.flatnonzero((np.abs(aside) < half) & (behind < 0) & (behind > -NEAR_DOOR))
            if len(facing) and half > HALL_WIDTHS[0] / 2:
                view = views[facing[behind[facing].argmax()]]
                hall = _hall(view, middle, axes)
                if hall is not None and (shapely.Polygon(hall) & taken).area < 0.1:
                    taken |= shapely.Polygon(hall)
                    yield view, hall


def _hall(view: View, middle: Floats, axes: Floats) -> Floats | None:
    """`axes` run along the doorway's wall and out through it."""
    if not (recognition := view.estimate.recognition):
        return None
    points = middle + np.stack(np.meshgrid(SIDEWAYS, DEPTHS), -1) @ axes - view.place
    rays = np.dstack([points, np.full(points.shape[:2], -view.height)]) @ view.pose.photo_to_world
    floor = sample(recognition.things[..., Thing.FLOOR].astype(np.float32), *angles_of(rays)) > 0.5
    length = DEPTHS[np.r_[floor[:-1].sum(1), 0].argmin()]
    if length < MIN_HALL:
        return None
    sides = np.array([SIDEWAYS[np.flatnonzero(row)[[0, -1]]] for row in floor[DEPTHS < MIN_HALL]])
    left, right = np.median(sides, 0)
    if (
        not HALL_WIDTHS[0] < right - left < HALL_WIDTHS[1]
        or np.ptp(np.quantile(sides, [0.2, 0.8], 0), 0).max() > UNEVEN
    ):
        return None
    corners = [(left, NOMINAL_THICKNESS), (left, length), (right, length), (right, NOMINAL_THICKNESS)]
    return middle + np.array(corners) @ axes
