"""Visible IoU over a room's views: of all of them, of those that occlusion matters to, and of the occluded parts.

The authors' occlusion subsets are not released, so these are panoplan's own. A column is occluded where the wall that
it truly shows has more of the same room behind it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from statistics import fmean
from typing import Self

import numpy as np
import shapely

from panoplan.formats.datasets.examples import Findings, Problem
from panoplan.geometry.arrays import Flags, Floats
from panoplan.labelling.estimating import levelled
from panoplan.labelling.rooms import RoomOfViews
from panoplan.metrics.iou import Overlap
from panoplan.metrics.visible import visible_overlap
from panoplan.multiview.views import Views

OCCLUDED_SHARE = 0.1  # of a view's columns, for it to be in the occlusion subset
BEHIND = np.arange(0.4, 8, 0.4)  # metres past a wall, at which to look for the room
MARGIN = 0.1  # metres by which true outlines may disagree
MAX_OUTLINES = 60


@dataclass(frozen=True, eq=False)
class Truth:
    latitudes: Floats  # (2, columns), in the view's level frame
    occluded: Flags  # (columns,)


@dataclass(frozen=True)
class ViewScore:
    whole: Overlap
    occluded: Overlap | None  # over its occluded columns, if it is in the occlusion subset


@dataclass(frozen=True)
class VisibleScores:
    """Means over views, from 0 to 1. None where no view is in the occlusion subset."""

    count: int
    iou_2d: float
    iou_3d: float
    occlusion_count: int
    occlusion_iou_2d: float | None
    occlusion_iou_3d: float | None
    occluded_regions_iou_2d: float | None

    @classmethod
    def of(cls, scores: Sequence[ViewScore]) -> Self:
        subset = [(score.whole, score.occluded) for score in scores if score.occluded]
        return cls(
            len(scores),
            _mean(score.whole.iou_2d for score in scores) or 0.0,
            _mean(score.whole.iou_3d for score in scores) or 0.0,
            len(subset),
            _mean(whole.iou_2d for whole, _ in subset),
            _mean(whole.iou_3d for whole, _ in subset),
            _mean(part.iou_2d for _, part in subset),
        )


def table_of(scores: Mapping[str, VisibleScores], title: str = "Visible IoU") -> list[list[str]]:
    """In percent, under a row of headings."""
    rows = [[title, "Views", "2D", "3D", "Occlusion views", "2D", "3D", "Occluded regions 2D"]]
    for name, each in scores.items():
        cells = (
            str(value) if isinstance(value, int) else f"{100 * value:.1f}" if value is not None else "-"
            for value in astuple(each)
        )
        rows.append([name, *cells])
    return rows


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None


def truths_of(room: RoomOfViews) -> tuple[dict[int, Truth], list[Problem]]:
    """For each view that has a true label, by its index, and those labels that cannot be read."""
    lines, found = dict[int, Floats](), Findings()
    for index, (frame, view) in enumerate(zip(room.frames, room.seen, strict=True)):
        with found.reading(frame.photo, "its true label"):
            lines |= {} if (true := frame.true_lines()) is None else {index: levelled(true, view.photo_to_level)}
    if not lines:
        return {}, found.problems
    views = replace(room.views[np.array(list(lines))], latitudes=np.array(list(lines.values())))
    return dict(zip(lines, map(Truth, views.latitudes, occluded_columns(views)), strict=True)), found.problems


def occluded_columns(true: Views) -> Flags:
    outlines = shapely.polygons(true.points()[:: len(true) // MAX_OUTLINES + 1, ::2])
    floor = shapely.union_all(shapely.buffer(shapely.simplify(outlines, 0.01), -MARGIN, quad_segs=1))
    shapely.prepare(floor)
    step = max(true.columns // 256, 1)
    ranges = true.ranges[:, step // 2 :: step]
    behind = np.array([true.points(ranges + distance) for distance in BEHIND])
    return np.repeat(shapely.contains_xy(floor, behind[..., 0], behind[..., 1]).any(0), step, 1)[:, : true.columns]


def score_view(pred: Floats | None, truth: Truth) -> ViewScore:
    """A missing estimate scores zero."""
    in_subset = truth.occluded.mean() >= OCCLUDED_SHARE
    if pred is None:
        return ViewScore(Overlap(0, 0), Overlap(0, 0) if in_subset else None)
    part = visible_overlap(pred, truth.latitudes, truth.occluded) if in_subset else None
    return ViewScore(visible_overlap(pred, truth.latitudes), part)


def score_views(views: Views, truths: dict[int, Truth]) -> list[ViewScore]:
    return [score_view(views.latitudes[index], truth) for index, truth in truths.items()]
