"""The spaces that rooms enclose, but that no photo enters: closets, shafts and stairs."""

from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.fusion.faces import Faces
from panoplan.fusion.fitting import usual_thickness
from panoplan.fusion.polygons import corners_of, grown, without_slivers
from panoplan.geometry.layout import Opening
from panoplan.geometry.similarity import Outline, outline_of
from panoplan.plan.fabric import MAX_THICKNESS, polygons_in, wall_axes
from panoplan.plan.reshaping import ends_of
from panoplan.plan.room import Room

MAX_NOTCH = 3.0  # metres between two rooms; a wider gap in the outline may well be outdoors
MIN_WIDTH = 0.3  # metres; less is the inside of a wall
MIN_YARD = 1.3  # metres across


def unsurveyed_in(rooms: Sequence[Room]) -> tuple[Outline, ...]:
    """Each is a partition's thickness from the rooms. A wide one that windows look on to is a yard or a recess."""
    indoors = [room for room in rooms if room.kind != "outdoors"]
    if len(indoors) < 2:
        return ()
    thickness = usual_thickness(Faces([room.floor for room in rooms]))
    closed = grown(grown(_floors(indoors), MAX_NOTCH / 2), -MAX_NOTCH / 2)
    filled = shapely.union_all([shapely.Polygon(part.exterior) for part in polygons_in(closed)])
    spaces = polygons_in(without_slivers(filled - grown(_floors(rooms), thickness), MIN_WIDTH))

    def is_indoors(space: shapely.Polygon) -> bool:
        near = [room for room in indoors if shapely.dwithin(space, shapely.Polygon(room.floor), MAX_THICKNESS)]
        lit = any(
            each.kind == "window" and looks_on(room, each, space) for room in near for each in room.layout.openings
        )
        return len(near) > 1 and not (lit and grown(space, -MIN_YARD / 2).area)

    return tuple(outline_of(corners_of(space)) for space in spaces if not space.interiors and is_indoors(space))


def looks_on(room: Room, opening: Opening, space: BaseGeometry) -> bool:
    middle, out = ends_of(room.layout, opening).mean(0), wall_axes(room.layout)[1][opening.wall]
    return space.intersects(shapely.LineString([middle, middle + MAX_THICKNESS * out]))


def _floors(rooms: Sequence[Room]) -> BaseGeometry:
    return shapely.union_all([shapely.Polygon(room.floor) for room in rooms])
