"""Mean scores, overall and by the true number of corners."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from statistics import fmean
from typing import Any

from panoplan.metrics.scores import Scores

GROUPS = ("4", "6", "8", "10+", "odd")


@dataclass(frozen=True, kw_only=True)
class Means:
    """Each is the mean of the field of `Scores` with its name, over the pairs to which that metric applies."""

    count: int
    matched: int  # usable predictions whose walls pair off with their label's
    iou_2d: float = 0.0
    iou_3d: float = 0.0
    visible_iou_2d: float | None = None
    visible_iou_3d: float | None = None
    corner_error: float | None = None
    pixel_error: float | None = None
    rmse: float | None = None
    delta_1: float | None = None
    wall_length_error: float | None = None
    area_error: float | None = None
    wall_length_error_m: float | None = None
    area_error_m2: float | None = None


METRICS = tuple(field.name for field in fields(Means) if field.name not in ("count", "matched"))


@dataclass(frozen=True)
class Summary:
    overall: Means
    by_corners: dict[str, Means]  # those of GROUPS that have a label

    def as_json(self) -> dict[str, Any]:
        """The overall means at the top level, and `by_corners` beside them."""
        return asdict(self.overall) | {"by_corners": {group: asdict(means) for group, means in self.by_corners.items()}}


def summarise(scores: Iterable[Scores]) -> Summary:
    """Failed predictions count in every mean, but make none of a metric that applies to no usable prediction."""
    every = list(scores)
    metrics = _applying(METRICS, every)
    groups = {group: [one for one in every if _group(one.corners) == group] for group in GROUPS}
    return Summary(_means(every, metrics), {group: _means(some, metrics) for group, some in groups.items() if some})


def _group(corners: int) -> str:
    return "odd" if corners % 2 else "10+" if corners >= 10 else str(corners)


def _applying(metrics: Sequence[str], scores: Sequence[Scores]) -> list[str]:
    usable = [one for one in scores if one.usable] or scores
    return [name for name in metrics if any(getattr(one, name) is not None for one in usable)]


def _means(scores: Sequence[Scores], metrics: Sequence[str]) -> Means:
    means = {
        name: fmean(value for one in scores if (value := getattr(one, name)) is not None)
        for name in _applying(metrics, scores)
    }
    matched = sum(one.usable and one.wall_length_error is not None for one in scores)
    return Means(count=len(scores), matched=matched, **means)
