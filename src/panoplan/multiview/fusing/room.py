"""One room's views to its floor and ceiling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
import shapely

from panoplan.geometry.arrays import Floats
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.fabric import polygons_in
from panoplan.geometry.rotation import about_z
from panoplan.inference.walls import Shape, fit_walls
from panoplan.inference.walls.evidence import Evidence, weigh
from panoplan.multiview.consensus import consensus
from panoplan.multiview.fusing.outline import corners_of, fuse_outline, main_axis
from panoplan.multiview.fusing.station import Station, views_of
from panoplan.multiview.fusing.walls import read_walls, shifted

MOST_OUTLINES = 12  # of a room's views, spread over it, whose agreed walls are fitted
RAW_TOLERANCE = 0.02  # metres
LEAST_DOUBT, MOST_DOUBT = np.radians(0.3), np.radians(3)


@dataclass(frozen=True, eq=False)
class Draft:
    floor: Floats
    witnesses: tuple[tuple[Station, Evidence], ...]  # with refined poses, and each one's own lines at the agreed size

    @property
    def stations(self) -> list[Station]:
        return [station for station, _ in self.witnesses]


def draft_room(stations: Sequence[Station], shape: Shape, axis: float, within: shapely.Geometry, agree: bool) -> Draft:
    """`agree` is for views whose lines are all of this room, so that rays can be cast through them."""
    fitted: Shape = "manhattan" if shape in ("box", "manhattan") else "auto"
    witnesses = [(station, weigh(station.estimate.boundary)) for station in stations]
    lines = [station.estimate.boundary for station in stations]
    if agree and len(stations) > 1:
        witnesses, lines = _agreed(witnesses)
    chosen = _spread(np.array([station.place for station, _ in witnesses]), MOST_OUTLINES)
    outlines = [replace(witnesses[i][0], fit=fit_walls(lines[i], "raw" if shape == "raw" else fitted)) for i in chosen]
    if shape == "raw":
        seen = shapely.union_all([shapely.Polygon(station.floor).buffer(0) for station in outlines]) & within
        largest = max(polygons_in(seen) or [shapely.Polygon(outlines[0].floor)], key=lambda part: part.area)
        return Draft(corners_of(largest, RAW_TOLERANCE), tuple(witnesses))

    axis = main_axis(outlines, like=axis)
    floor = fuse_outline(outlines, axis, within, slants=[witnesses[i][0] for i in chosen] if fitted == "auto" else [])
    if shape == "box":
        floor = _nearest_box(floor, axis)
    return Draft(shifted(floor, read_walls(floor, witnesses).shifts), tuple(witnesses))


def _agreed(witnesses: Sequence[tuple[Station, Evidence]]) -> tuple[list[tuple[Station, Evidence]], list[Boundary]]:
    labels = consensus(views_of([station for station, _ in witnesses]))
    views, moved, lines = labels.views, [], []
    for view, (station, evidence) in enumerate(witnesses):
        ranges, height = views.ranges[view], station.height
        size = np.median(ranges * evidence.blend / height)
        station = station.moved(views.positions[view], views.headings[view])
        moved.append(
            (
                station,
                replace(evidence, tangents=evidence.tangents / np.array([[size], [1]]), rise=evidence.rise * size),
            )
        )
        doubts = (labels.sigma[view, 1] * height / (height**2 + ranges**2)).clip(LEAST_DOUBT, MOST_DOUBT)
        own = station.estimate.boundary
        doubts = np.maximum(doubts, np.minimum(own.ceiling_doubt, own.floor_doubt))
        lines.append(Boundary(*views.latitudes[view], doubts, doubts, own.corner))
    return moved, lines


def _spread(places: Floats, count: int) -> list[int]:
    """Each next place is the farthest from those before it."""
    chosen, gaps = [], np.full(len(places), np.inf)
    for _ in range(min(count, len(places))):
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(places - places[chosen[-1]], axis=1))
        gaps[chosen[-1]] = -1
    return chosen


def _nearest_box(floor: Floats, axis: float) -> Floats:
    """Of the rectangles along the axis whose sides pass through corners, the one that overlaps the floor best."""
    turn = about_z(axis)[:2, :2]
    room = shapely.Polygon(floor @ turn)
    across, along = (combinations(np.unique(values.round(3)), 2) for values in (floor @ turn).T)
    boxes = np.array([shapely.box(x[0], y[0], x[1], y[1]) for x, y in product(across, along)])
    shared = shapely.area(shapely.intersection(boxes, room))
    return corners_of(boxes[(shared / (shapely.area(boxes) + room.area - shared)).argmax()]) @ turn.T
