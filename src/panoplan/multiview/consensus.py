"""The walls that a room's views agree on: ray-casting that knows what each could see, from refined poses."""

from dataclasses import replace

import numpy as np

from panoplan.geometry.arrays import Flags, Floats
from panoplan.multiview.alignment import Comparison, align
from panoplan.multiview.suspects import fits_elsewhere
from panoplan.multiview.views import Labels, Views
from panoplan.multiview.votes import WallVotes

FIRST_NOISE = 0.02  # radians, until it has been measured
MIN_JUDGED = 0.1  # of a view's rays
MIN_AGREEMENT, SHARE_OF_USUAL = 0.2, 0.6
ADDED_SIGMA = np.radians(0.3)  # to what a network states
WRONG_SIZE = 1.4

ALONE = "no other view sees its walls, so its label is its own estimate"
RESIZED = "its estimate was {:.2f} times the size that the others bear out"
WRONG_POSE = "its pose does not fit the others', so its label is its own estimate"
WRONG_ESTIMATE = "its estimate contradicts the others', so its label is theirs alone"


def consensus(views: Views) -> Labels:
    """`sigma` is in the unit of the ranges: that of the wall that was chosen, not of all that a ray meets."""
    votes = WallVotes(views, *readings_of(views), FIRST_NOISE, np.ones(len(views)))
    aligned, found = align(votes)
    if (suspect := _suspect(found)).any():  # a wrong view can make a sound neighbour suspect, until it has no vote
        worst = suspect & (found.agreement <= 2 * found.agreement[suspect].min() + 0.05)
        aligned, found = align(replace(votes, trust=1.0 - worst)) if not worst.all() else (aligned, found)
    remarks = _remarks(found, votes.ranges)
    own = np.array([remarks.get(view) in (ALONE, WRONG_POSE) for view in range(len(views))])
    trust = np.array([view not in remarks for view in range(len(views))], float)
    moved = aligned.views
    poses = replace(
        moved,
        positions=np.where(trust[:, None], moved.positions, views.positions),
        headings=np.where(trust, moved.headings, views.headings),
    )

    agreed = replace(aligned, views=poses, trust=trust)
    walls = agreed.walls()
    ranges, alone = np.where(own[:, None], votes.ranges, walls.ranges), votes.sigmas(votes.ranges) * votes.roughness
    sigma = np.hypot(walls.spread, np.maximum(walls.precision, 1e-2) ** -0.5)
    labelled = poses.seeing(ranges, _ceiling_height(views, ranges, agreed.sigmas(ranges), trust > 0))
    labelled.latitudes[own] = views.latitudes[own]
    sizes = votes.ranges[:, 0] / aligned.ranges[:, 0]
    resized = {view: RESIZED.format(size) for view, size in enumerate(sizes) if abs(np.log(size)) > np.log(WRONG_SIZE)}
    sigma, counts = np.where(own[:, None], alone, sigma), np.where(own[:, None], 1, walls.votes)
    return Labels(labelled, np.stack([sigma, sigma], 1), counts, resized | remarks)


def readings_of(views: Views) -> tuple[Floats, Floats]:
    """Each column's range, and its sigma as a multiple of the usual one. With stated sigmas, both lines have a say."""
    if views.sigmas is None:
        return views.ranges, np.ones_like(views.ranges)
    angles = np.abs(views.latitudes)
    errors = np.hypot(views.sigmas, ADDED_SIGMA) * 2 / np.sin(2 * angles)  # of each line's logarithm of the range
    rises = np.quantile(views.rises, 0.5, axis=1, weights=1 / np.hypot(*errors.swapaxes(0, 1)), method="inverted_cdf")
    readings = np.log(np.column_stack([rises, views.heights])[..., None] / np.tan(angles))
    blend = np.average(readings, axis=1, weights=errors**-2)
    error = np.hypot((errors**-2).sum(1) ** -0.5, np.diff(readings, axis=1)[:, 0] / 4) * np.sin(2 * angles[:, 1])
    return np.exp(blend), (error / np.median(error)).clip(0.5, 6)


def _suspect(found: Comparison) -> Flags:
    judged = found.judged >= MIN_JUDGED
    usual = np.median(found.agreement[judged]) if judged.any() else 1
    return judged & (found.agreement < max(MIN_AGREEMENT, SHARE_OF_USUAL * usual))


def _remarks(found: Comparison, ranges: Floats) -> dict[int, str]:
    judged, suspect = found.judged >= MIN_JUDGED, _suspect(found)
    sound = judged & ~suspect
    walls = found.walls[sound].reshape(-1, 2)
    remarks = dict.fromkeys(np.flatnonzero(~judged).tolist(), ALONE)
    for view in np.flatnonzero(suspect).tolist():
        remarks[view] = WRONG_POSE if sound.sum() < 2 or fits_elsewhere(ranges[view], walls) else WRONG_ESTIMATE
    return remarks


def _ceiling_height(views: Views, ranges: Floats, sigmas: Floats, sound: Flags) -> float:
    """The weighted median over the columns, favouring those whose floor line was right."""
    heights = views.heights[:, None] + ranges * np.tan(views.latitudes[:, 0])
    weights = ranges**2 / (sigmas**2 + (ranges - views.ranges) ** 2) * (sound[:, None] + 1e-9)
    return float(np.quantile(heights, 0.5, weights=weights, method="inverted_cdf"))
