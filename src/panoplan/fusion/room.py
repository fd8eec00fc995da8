"""One room's views to its floor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.fusion.outline import fuse_outline, main_axis
from panoplan.fusion.polygons import corners_of
from panoplan.geometry.arrays import Floats
from panoplan.geometry.rotation import about_z
from panoplan.geometry.spread import spread_out
from panoplan.inference.walls import Shape, fit_walls
from panoplan.inference.walls.alternative import ends_elsewhere, plainer_floor
from panoplan.plan.fabric import polygons_in
from panoplan.registration.view import View

MAX_OUTLINES = 12  # of a room's views, spread over it, whose fitted walls make its outline
FEW = 3  # views, of which one is not yet outvoted
RAW_TOLERANCE = 0.02  # metres


@dataclass(frozen=True, eq=False)
class Draft:
    floor: Floats  # on the plan
    views: tuple[View, ...]
    size_sigma: float  # of the logarithm of its size, beyond what the storey shares
    alternative: Floats | None = None  # a floor that is about as likely


def draft_room(views: Sequence[View], size_sigma: float, shape: Shape, axis: float, within: BaseGeometry) -> Draft:
    outlines = [views[index] for index in spread_out(np.array([view.place for view in views]), MAX_OUTLINES)]
    if shape != "auto":
        fitted: Shape = "raw" if shape == "raw" else "manhattan"
        outlines = [replace(view, fitted=fit_walls(view.estimate.boundary, fitted)) for view in outlines]
    if shape == "raw":
        seen = shapely.union_all([shapely.Polygon(view.floor).buffer(0) for view in outlines]) & within
        largest = max(polygons_in(seen) or [shapely.Polygon(outlines[0].floor)], key=lambda part: part.area)
        floor = corners_of(largest.simplify(RAW_TOLERANCE))
    else:
        axis = main_axis(views, like=axis)
        floor = fuse_outline(outlines, axis, within, slants=outlines if shape == "auto" else [])
        floor = _nearest_box(floor, axis) if shape == "box" else floor
    floor = np.roll(floor, -int(floor.sum(1).argmin()), 0)
    alternative = _alternative(floor, views, within) if shape == "auto" else None
    return Draft(floor, tuple(views), size_sigma, alternative)


def _alternative(floor: Floats, views: Sequence[View], within: BaseGeometry) -> Floats | None:
    """That of a lone view, or the whole room as one of a few views saw it, if no camera stands outside it."""
    if len(views) == 1:
        plainer = plainer_floor(views[0].estimate.boundary, views[0].fit)
        others = [] if plainer is None else [views[0].on_plan(plainer)]
    else:
        others = [view.floor for view in views if view.fit.seen.all() and len(views) <= FEW]
    cameras = shapely.MultiPoint([view.place for view in views])
    parts = (
        corners_of(part)
        for each in others
        for part in polygons_in(shapely.Polygon(each) & within)
        if part.contains(cameras)
    )
    return next((other for other in parts if ends_elsewhere(floor, other)), None)


def _nearest_box(floor: Floats, axis: float) -> Floats:
    """Of the rectangles along the axis whose sides pass through corners, the one that overlaps the floor best."""
    turn = about_z(axis)[:2, :2]
    room = shapely.Polygon(floor @ turn)
    across, along = (combinations(np.unique(values.round(3)), 2) for values in (floor @ turn).T)
    boxes = np.array([shapely.box(x[0], y[0], x[1], y[1]) for x, y in product(across, along)])
    shared = shapely.area(shapely.intersection(boxes, room))
    return corners_of(boxes[(shared / (shapely.area(boxes) + room.area - shared)).argmax()]) @ turn.T
