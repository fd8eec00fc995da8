"""A room's doors and windows, by a vote of the views that could see each."""

from collections.abc import Sequence

import numpy as np
import shapely

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, Opening
from panoplan.inference.openings import find_openings
from panoplan.plan.fabric import wall_axes
from panoplan.registration.view import View

MIN_VOTE = 0.4  # as a share of all that could see it
NEAR_ENOUGH = 2.0  # metres, within which a view counts by its slant alone


def fuse_openings(layout: Layout, views: Sequence[View]) -> tuple[Opening, ...]:
    """`layout` is on the plan."""
    inner = shapely.Polygon(layout.floor).buffer(-0.01)
    views = [view for view in views if shapely.contains_xy(inner, *view.place)]
    found = [
        (index, opening.scaled(view.height))
        for index, view in enumerate(views)
        for opening in find_openings(view.seeing(layout.floor, layout.ceiling_height), view.estimate)
    ]
    visibility = {opening: _visibility(layout, opening, views) for _, opening in found}
    found.sort(key=lambda each: -visibility[each[1]][each[0]])
    fused: list[Opening] = []
    while found:
        first = found[0][1]
        same = [each for each in found if _shared(first, each[1]) > 0.5]
        found = [each for each in found if each not in same]
        weights = np.array([visibility[opening][index] + 1e-9 for index, opening in same])
        if visibility[first][list({index for index, _ in same})].sum() < MIN_VOTE * visibility[first].sum():
            continue
        kinds = [opening.kind for _, opening in same]
        kind = max(kinds, key=lambda kind: weights @ (np.array(kinds) == kind))
        sides = [(opening.start, opening.end, opening.bottom, opening.top) for _, opening in same]
        start, end, bottom, top = np.quantile(sides, 0.5, axis=0, weights=weights, method="inverted_cdf").tolist()
        opening = Opening(kind, first.wall, start, end, bottom if kind == "window" else 0.0, top)
        if all(_shared(opening, other) < 0.2 for other in fused):
            fused.append(opening)
    return tuple(sorted(fused, key=lambda opening: (opening.wall, opening.start)))


def _shared(one: Opening, other: Opening) -> float:
    """As a share of the narrower one's width."""
    overlap = min(one.end, other.end) - max(one.start, other.start)
    return overlap / min(one.end - one.start, other.end - other.start) * (one.wall == other.wall)


def _visibility(layout: Layout, opening: Opening, views: Sequence[View]) -> Floats:
    """How well each view sees it: nothing from behind a corner, and little from afar or at a slant."""
    along, out = (axes[opening.wall] for axes in wall_axes(layout))
    middle = layout.floor[opening.wall] + along * (opening.start + opening.end) / 2 - 0.02 * out
    sights = np.array([(view.place, middle) for view in views])
    distances = np.linalg.norm(middle - sights[:, 0], axis=1) + 1e-9
    clear = shapely.contains(shapely.Polygon(layout.floor), shapely.linestrings(sights))
    return clear * np.maximum((middle - sights[:, 0]) @ out / distances, 0) * np.minimum(NEAR_ENOUGH / distances, 1)
