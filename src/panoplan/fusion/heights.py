"""Size the views by what a home and its photographer keep the same: one tripod, and one ceiling.

A photo's ceiling line is mostly in plain view, and gives the room's shape. Its floor line gives the size, but is mostly
behind furniture, and there the network guesses it too far off. The ceiling's height gives the size too, and every
room that shares it has a say in that.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.geometry.pose import Pose
from panoplan.inference.uncertainty import size_sigma
from panoplan.registration.view import View

ON_TRIPOD = 0.07  # the logarithm of the factor within which a placed camera's height may be the tripod's
STEADY = 0.02  # the median of that, past which the camera was held by hand
SAME_CEILING, SAME_SIGMA, OTHER_SIGMA = 0.7, 0.005, 0.15  # the share of rooms, and the sigmas of their logarithms
BIAS = 0.03  # of the logarithm of the size: what all the photos of a home get wrong alike
ALIKE = 0.4  # the correlation between two views' errors in one room
TAIL = 4.0  # Student's degrees of freedom
ELSEWHERE = 4.0  # sigmas, past which a view is under another ceiling than the rest of its room
TRIED = np.exp(np.linspace(-0.4, 0.4, 801))


@dataclass(frozen=True)
class UsualHeights:
    """Of one storey."""

    tripod: float | None  # None where the camera was held by hand
    ceiling: float
    size_sigma: float  # of the logarithm of the size that they give a room


def usual_heights(views: Sequence[View]) -> UsualHeights:
    """The heights that the most views bear out."""
    tripod = _tripod(views)
    views = on_tripod(views, tripod)
    heights = _tried(views)
    residuals, sigmas = _residuals(views, heights)
    support = np.exp(_log_likelihood(residuals / sigmas)) / sigmas
    best = int(support.sum(0).argmax())
    precision = float((support[:, best] / sigmas[:, 0]).sum())
    return UsualHeights(tripod, float(heights[best]), float(np.hypot(BIAS, precision**-0.5)))


def _tripod(views: Sequence[View]) -> float | None:
    """Placing drifts in scale from room to room, so the height may be steady only from one photo to the next."""
    heights = np.log([view.height for view in views if view.placement != "loose"])
    if len(heights) < 3:
        return None
    wobble = min(np.median(np.abs(np.diff(heights))), np.median(np.abs(heights - np.median(heights))))
    return float(np.exp(np.median(heights))) if wobble < STEADY else None


def on_tripod(views: Sequence[View], tripod: float | None) -> list[View]:
    """Those that stand nearly at its height are scaled to it, with their distances, unless their poses were given."""
    near = [v for v in views if tripod and v.placement != "given" and abs(np.log(v.height / tripod)) < ON_TRIPOD]
    if not (tripod and near):
        return list(views)
    middle, scale = np.mean([view.place for view in near], 0), tripod / np.median([view.height for view in near])

    def standing(view: View) -> View:
        place = middle + scale * (view.place - middle)
        return replace(view, pose=Pose(np.array([*place, tripod]), view.pose.photo_to_world))

    return [standing(view) if view in near else view for view in views]


def under_one_ceiling(views: Sequence[View], usual: UsualHeights) -> tuple[list[View], float]:
    """One room's views, resized. And the sigma of the logarithm of its size, if the usual ceiling is right."""
    views = on_tripod(views, usual.tripod)
    flat = [view for view in views if view.fit.flat_ceiling]
    if 2 * len(flat) < len(views):
        return list(views), float(np.median([size_sigma(view.fit, view.estimate) for view in views]))
    heights = _tried(flat)
    residuals, sigmas = _residuals(flat, heights)
    own = _log_likelihood(residuals / sigmas).sum(0) / (1 + ALIKE * (len(flat) - 1))
    apart = np.log(heights / usual.ceiling)
    prior = SAME_CEILING * np.exp(-0.5 * (apart / SAME_SIGMA) ** 2) / SAME_SIGMA
    prior += (1 - SAME_CEILING) * np.exp(_log_likelihood(apart / OTHER_SIGMA)) / OTHER_SIGMA
    posterior = np.exp(own - own.max()) * prior
    sizes = np.average(residuals, 1, posterior)
    variances = np.average((residuals - sizes[:, None]) ** 2, 1, posterior)
    under = np.abs(residuals[:, own.argmax()]) < ELSEWHERE * sigmas[:, 0]
    size_of = dict(zip(flat, np.exp(sizes * under).tolist(), strict=True))
    return [resized(view, size_of.get(view, 1.0)) for view in views], float(np.sqrt(np.median(variances)))


def resized(view: View, size: float) -> View:
    """With its floor line where a room that many times as large would have it. Its ceiling line stays."""
    boundary, fit = view.estimate.boundary, view.fit
    boundary = replace(boundary, floor_latitude=np.arctan(np.tan(boundary.floor_latitude) / size))
    layout = Layout(fit.layout.floor * size, 1.0, 1 + view.rise * size)
    return replace(view, estimate=replace(view.estimate, boundary=boundary), fitted=replace(fit, layout=layout))


def ceiling_of(view: View) -> float:
    return view.height * (1 + view.rise)


def _tried(views: Sequence[View]) -> Floats:
    return float(np.median([ceiling_of(view) for view in views])) * TRIED


def _residuals(views: Sequence[View], ceilings: Floats) -> tuple[Floats, Floats]:
    """The logarithm of the resizing that gives each view each ceiling, and its sigma: (views, ceilings), (views, 1)."""
    rows = [(view.height, view.rise, size_sigma(view.fit, view.estimate)) for view in views]
    heights, rises, sigmas = np.array(rows).T[..., None]
    return np.log(np.maximum(ceilings / heights - 1, 0.01) / rises), sigmas


def _log_likelihood(sigmas: Floats) -> Floats:
    return -(TAIL + 1) / 2 * np.log1p(sigmas**2 / TAIL)
