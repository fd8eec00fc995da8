"""Every metric of one prediction against its label."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from panoplan.errors import FormatError
from panoplan.geometry.corners import Corners
from panoplan.geometry.layout import Layout
from panoplan.metrics.cuboid import cuboid_iou
from panoplan.metrics.iou import Overlap, overlap, prism_overlap
from panoplan.metrics.matching import WORST_CORNER_ERROR, Match, match_corners
from panoplan.metrics.pixels import Picture, depth_errors, pixel_error
from panoplan.metrics.solid import Solid


@dataclass(frozen=True, kw_only=True)
class Scores:
    """Fractions, but for `rmse` and the fields named for their unit. None where a metric does not apply.

    The visible and per-pixel metrics do not apply to a label whose camera is outside its room.
    """

    iou_2d: float
    iou_3d: float
    visible_iou_2d: float | None  # of the part of each room that the camera sees
    visible_iou_3d: float | None
    corner_error: float | None  # over the panorama's diagonal; None for a raw outline
    pixel_error: float | None
    rmse: float | None  # metres, as if the camera were 1.6 m up
    delta_1: float | None
    wall_length_error: float | None  # summed over the walls, over the true perimeter; None for unequal counts
    area_error: float  # over the true area
    corners: int  # of the truth
    wall_length_error_m: float | None = None  # the mean over the walls, at each room's own scale
    area_error_m2: float | None = None
    usable: bool = True  # False for a prediction that is missing or is no room

    @classmethod
    def failed(cls, truth: Layout | Corners) -> Self:
        """What a missing or unusable prediction scores: it counts as a room of no size."""
        true = Solid.of(truth)
        picture = Picture.of(true)
        nothing = None if picture is None else 0.0
        return cls(
            iou_2d=0.0,
            iou_3d=0.0,
            visible_iou_2d=nothing,
            visible_iou_3d=nothing,
            corner_error=WORST_CORNER_ERROR,
            pixel_error=None if picture is None else 1.0,
            rmse=None if picture is None else picture.rms_depth,
            delta_1=nothing,
            wall_length_error=1.0,
            area_error=1.0,
            corners=len(true.ceiling),
            usable=False,
        )

    def with_metres(self, prediction: Layout | None, truth: Layout) -> Self:
        """Adds the errors of two rooms in metres, which include the scale's. None stands for a failed prediction."""
        if prediction is None:
            return replace(self, wall_length_error_m=float(truth.wall_lengths.mean()), area_error_m2=truth.area)
        walls = None
        if len(prediction.floor) == len(truth.floor):
            walls = _mean_wall_error(prediction, truth, match_corners(Solid.of(prediction), Solid.of(truth)))
        return replace(self, wall_length_error_m=walls, area_error_m2=abs(prediction.area - truth.area))


def score(prediction: Layout | Corners, truth: Layout | Corners, *, cuboid: bool = False) -> Scores:
    """Both are in one level frame, at any scale. A prediction that is no room fails; such a truth raises FormatError.

    Give a label as its `Corners` to get HorizonNet's corner, pixel and depth figures to the last digit: each ceiling
    corner then stays where it was marked, where a `Layout` has moved them all to their mean height. With `cuboid`,
    the 3D IoU of two four-cornered rooms follows those corners too, as on PanoContext and Stanford2D3D.
    """
    true = Solid.of(truth)
    try:
        predicted = Solid.of(prediction)
    except FormatError:
        return Scores.failed(truth)
    return compare(predicted, true, cuboid=cuboid)


def compare(prediction: Solid, truth: Solid, *, cuboid: bool = False) -> Scores:
    """`score`, for rooms that have been checked."""
    whole, visible = _overlaps(prediction, truth)
    if cuboid and (iou_3d := cuboid_iou(prediction, truth)) is not None:
        whole = visible = Overlap(whole.iou_2d, iou_3d)
    match = match_corners(prediction, truth)
    wall_error, area = _mean_wall_error(prediction.layout, truth.layout, match), truth.layout.area
    pixels, rmse, delta_1 = _pixel_errors(Picture.of(prediction), Picture.of(truth))
    return Scores(
        iou_2d=whole.iou_2d,
        iou_3d=whole.iou_3d,
        visible_iou_2d=None if visible is None else visible.iou_2d,
        visible_iou_3d=None if visible is None else visible.iou_3d,
        corner_error=None if match is None else match.error,
        pixel_error=pixels,
        rmse=rmse,
        delta_1=delta_1,
        wall_length_error=None if wall_error is None else wall_error / float(truth.layout.wall_lengths.mean()),
        area_error=abs(prediction.layout.area - area) / area,
        corners=len(truth.ceiling),
    )


def _overlaps(prediction: Solid, truth: Solid) -> tuple[Overlap, Overlap | None]:
    """Of the whole rooms, and of their visible parts."""
    a, b = prediction.floor_view, truth.floor_view
    if a is None or b is None:
        return overlap(prediction.layout, truth.layout), None if b is None else Overlap(0.0, 0.0)
    heights = prediction.layout.ceiling_height, truth.layout.ceiling_height
    visible = prism_overlap(a.shared_area(b), (a.area, b.area), heights)
    return visible if a.whole and b.whole else overlap(prediction.layout, truth.layout), visible


def _pixel_errors(prediction: Picture | None, truth: Picture | None) -> tuple[float | None, float | None, float | None]:
    if truth is None:
        return None, None, None
    if prediction is None:
        return 1.0, truth.rms_depth, 0.0
    return pixel_error(prediction, truth), *depth_errors(prediction, truth)


def _mean_wall_error(prediction: Layout, truth: Layout, match: Match | None) -> float | None:
    if match is None or match.shift is None:
        return None
    return float(np.abs(np.roll(prediction.wall_lengths, -match.shift) - truth.wall_lengths).mean())
