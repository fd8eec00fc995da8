"""Rooms that no photo enters, but that some plainly see through a doorway, such as a long hall."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.fusion.polygons import grown, without_slivers
from panoplan.multiview.grouping import floor_in_view
from panoplan.plan.fabric import NOMINAL_THICKNESS, polygons_in
from panoplan.plan.reshaping import ends_of
from panoplan.plan.room import Room
from panoplan.registration.view import View

MIN_WIDTH, MIN_AREA = 0.6, 1.5  # metres, and square metres
AT_DOOR, MIN_SHARED = 0.35, 0.5  # metres from a doorway, and along it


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
