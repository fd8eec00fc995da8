"""One room's views to its floor and ceiling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.fusion.openings import fuse_openings
from panoplan.fusion.outline import fuse_outline, main_axis
from panoplan.fusion.polygons import corners_of, shifted
from panoplan.fusion.walls import SHARED_ERROR, read_walls, shifts_by_landmarks
from panoplan.geometry.arrays import Floats
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.layout import Layout
from panoplan.geometry.rotation import about_z
from panoplan.geometry.spread import spread_out
from panoplan.inference.confidence import floor_line_sigma
from panoplan.inference.uncertainty import SIZE_SIGMA_GAIN
from panoplan.inference.walls import Shape, fit_walls
from panoplan.inference.walls.evidence import Evidence, weigh
from panoplan.multiview.consensus import consensus
from panoplan.multiview.views import Views
from panoplan.plan.fabric import polygons_in
from panoplan.registration.landmarks import Landmarks
from panoplan.registration.view import View

MAX_OUTLINES = 12  # of a room's views, spread over it, whose agreed walls are fitted
RAW_TOLERANCE = 0.02  # metres
MIN_SIGMA, MAX_SIGMA = np.radians(0.3), np.radians(3)


@dataclass(frozen=True, eq=False)
class Draft:
    layout: Layout  # on the plan, with no openings yet
    wall_sigmas: Floats
    ceiling_sigma: float
    witnesses: tuple[tuple[View, Evidence], ...]  # with refined poses, and each one's own lines at the agreed size

    @property
    def views(self) -> list[View]:
        return [view for view, _ in self.witnesses]


def draft_room(views: Sequence[View], shape: Shape, axis: float, within: BaseGeometry, agree: bool) -> Draft:
    """`agree` is for views whose lines are all of this room, so that rays can be cast through them."""
    fitted: Shape = "manhattan" if shape in ("box", "manhattan") else "auto"
    witnesses = [(view, weigh(view.estimate.boundary)) for view in views]
    lines = [view.estimate.boundary for view in views]
    if agree and len(views) > 1:
        witnesses, lines = _agreed(witnesses)
    chosen = spread_out(np.array([view.place for view, _ in witnesses]), MAX_OUTLINES)
    outlines = [
        replace(witnesses[i][0], fitted=fit_walls(lines[i], "raw" if shape == "raw" else fitted)) for i in chosen
    ]
    if shape == "raw":
        seen = shapely.union_all([shapely.Polygon(view.floor).buffer(0) for view in outlines]) & within
        largest = max(polygons_in(seen) or [shapely.Polygon(outlines[0].floor)], key=lambda part: part.area)
        floor = corners_of(largest.simplify(RAW_TOLERANCE))
        draft = _settled(floor, witnesses, views)
        return replace(draft, layout=replace(draft.layout, floor=floor))

    axis = main_axis(views, like=axis)
    floor = fuse_outline(outlines, axis, within, slants=[witnesses[i][0] for i in chosen] if fitted == "auto" else [])
    if shape == "box":
        floor = _nearest_box(floor, axis)
    return _settled(floor, witnesses, views)


def _agreed(witnesses: Sequence[tuple[View, Evidence]]) -> tuple[list[tuple[View, Evidence]], list[Boundary]]:
    """The views as the ray-casting leaves them, and the lines that it gives each.

    It also resizes all the estimates together until their walls coincide. That is undone, because a network that
    sees far walls too near makes them coincide at the wrong size, and landmarks find the size without that fault.
    """
    labels = consensus(Views.of([view for view, _ in witnesses]))
    agreed, moved, lines = labels.views, [], []
    sizes = np.median(agreed.ranges * [evidence.blend for _, evidence in witnesses], 1) / agreed.heights
    usual = np.median(sizes)
    for index, (view, evidence) in enumerate(witnesses):
        ranges, height, own, size = (
            agreed.ranges[index] / usual,
            view.height,
            view.estimate.boundary,
            sizes[index] / usual,
        )
        resized = replace(evidence, tangents=evidence.tangents / np.array([[size], [1]]), rise=evidence.rise * size)
        moved.append((view.moved(agreed.positions[index], agreed.headings[index]), resized))
        sigmas = (labels.sigma[index, 1] * height / (height**2 + ranges**2)).clip(MIN_SIGMA, MAX_SIGMA)
        sigmas = np.maximum(sigmas, np.minimum(own.ceiling_sigma, own.floor_sigma))
        latitudes = np.arctan(np.tan(agreed.latitudes[index]) * usual)
        lines.append(Boundary(latitudes[0], latitudes[1], sigmas, sigmas, own.corner))
    return moved, lines


def _settled(floor: Floats, witnesses: Sequence[tuple[View, Evidence]], views: Sequence[View]) -> Draft:
    """With each wall where the views put it, and then where the landmarks of `views` do."""
    readings, moved = read_walls(floor, witnesses), [view for view, _ in witnesses]
    ceilings = np.array([view.height * (1 + evidence.rise) for view, evidence in witnesses])
    sigmas = np.array([view.height * view.fit.ceiling_sigma + 1e-3 for view in moved])
    ceiling = float(np.quantile(ceilings, 0.5, weights=sigmas**-2, method="inverted_cdf"))
    variance = max(np.median(sigmas) ** 2, np.average((ceilings - ceiling) ** 2, weights=sigmas**-2))
    ceiling_sigma = float(np.sqrt(variance * (SHARED_ERROR + (1 - SHARED_ERROR) / len(moved))))

    layout = Layout(shifted(floor, readings.shifts), float(np.median([each.height for each in moved])), ceiling)
    layout = replace(layout, openings=fuse_openings(layout, moved))
    size_sigma = SIZE_SIGMA_GAIN * float(np.median([floor_line_sigma(each.estimate.boundary) for each in moved]))
    shifts, rise = shifts_by_landmarks(layout, np.r_[readings.sigmas, ceiling_sigma], size_sigma, _landmarks_of(views))
    settled = Layout(
        shifted(layout.floor, shifts), layout.camera_height, max(ceiling + rise, 1.05 * layout.camera_height)
    )
    return Draft(settled, readings.sigmas, ceiling_sigma, tuple(witnesses))


def _landmarks_of(views: Sequence[View]) -> Landmarks:
    """On the plan. One that several of them see is there several times."""
    marks = [view.landmarks.mapped(view.pose.photo_to_world * view.height, view.pose.position) for view in views]
    return Landmarks(np.vstack([each.points for each in marks]), np.vstack([each.covariances for each in marks]))


def _nearest_box(floor: Floats, axis: float) -> Floats:
    """Of the rectangles along the axis whose sides pass through corners, the one that overlaps the floor best."""
    turn = about_z(axis)[:2, :2]
    room = shapely.Polygon(floor @ turn)
    across, along = (combinations(np.unique(values.round(3)), 2) for values in (floor @ turn).T)
    boxes = np.array([shapely.box(x[0], y[0], x[1], y[1]) for x, y in product(across, along)])
    shared = shapely.area(shapely.intersection(boxes, room))
    return corners_of(boxes[(shared / (shapely.area(boxes) + room.area - shared)).argmax()]) @ turn.T
