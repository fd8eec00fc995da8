"""panoplan's own pseudo-labels: the views' consensus, with the end of each occluding wall where its own view saw it.

An error in a wall's range moves its end sideways in every other view, and the rays there pass on to whatever is behind.
But each photo shows the bearing of that end directly.
"""

from dataclasses import replace

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.multiview.consensus import consensus, readings_of
from panoplan.multiview.views import Labels, Views

JUMP = np.log(1.3)  # between neighbouring columns' ranges
EDGE_WIDTH = 24  # columns of 1,024, over which a network may smear an edge
MAX_SHIFT = 0.5  # metres, by which a wall's end may move


def own_labels(views: Views) -> Labels:
    agreed = consensus(views)
    sources = np.array([_sources(*pair) for pair in zip(agreed.views.ranges, readings_of(views)[0], strict=True)])
    latitudes, sigma = (
        np.take_along_axis(lines, sources[:, None], 2) for lines in (agreed.views.latitudes, agreed.sigma)
    )
    votes = np.take_along_axis(agreed.votes, sources, 1)
    return Labels(replace(agreed.views, latitudes=latitudes), sigma, votes, agreed.remarks)


def _sources(agreed: Floats, own: Floats) -> Ints:
    """For each column of one view, the column whose label it takes: itself, or the end of a nearer wall."""
    columns, target, seen = len(agreed), np.log(agreed), np.log(own * np.median(agreed / own))
    sources = np.arange(columns)
    for way in (1, -1):
        for end in np.flatnonzero(np.roll(target, -way) - target > JUMP):
            reach = min(int(MAX_SHIFT / agreed[end] * columns / (2 * np.pi)), columns // 8)
            beyond = (end + way * np.arange(1, 2 * reach + 1)) % columns
            nearer = (seen[beyond] < (target[end] + target[beyond]) / 2) & (target[beyond] > target[end] + JUMP)
            run = beyond[np.logical_and.accumulate(nearer)]
            if 0 < len(run) < len(beyond) and _steps_back(seen[beyond], len(run), seen[end]):
                sources[run[:reach]] = end
    return sources


def _steps_back(seen: Floats, at: int, before: float) -> bool:
    """Whether the view itself shows an edge there, and not just a far wall that it puts too near."""
    return bool(seen[at : at + EDGE_WIDTH].max() > max(before + JUMP, seen[max(at - EDGE_WIDTH, 0)] + JUMP / 2))
