"""Bring groups of photos that share no view to one scale, by what a home and its photographer keep the same."""

from collections.abc import Sequence

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.registration.groups import Group
from panoplan.registration.view import View

# Each is of a logarithm: the share of groups in which it is close, its sigma in those, and its sigma in the rest.
ESTIMATE = 0.7, 0.06, 0.15  # the network's camera height, against the true one
TRIPOD = 0.75, 0.015, 0.15  # a camera's height, against that of the home's other cameras
CEILING = 0.7, 0.025, 0.15  # and a ceiling's
SCALES = np.linspace(-0.5, 0.5, 201)


def common_scales(views: Sequence[View], groups: Sequence[Group]) -> Floats:
    """The factor for each group, which is in estimated metres. Where the camera was held by hand, it counts less."""
    cameras = [np.log([pose.position[2] for pose in group.values()]) for group in groups]
    ceilings = [
        each + np.log1p([views[name].rise for name in group]) for each, group in zip(cameras, groups, strict=True)
    ]
    wobbles = np.abs(np.concatenate([each - np.median(each) for each in cameras if len(each) > 1] or [[0]]))
    tripod = TRIPOD[0], max(TRIPOD[1], 1.5 * float(np.mean(np.minimum(wobbles, 0.1)))), TRIPOD[2]
    counts = np.array([len(group) for group in groups])
    camera, ceiling = (np.array([np.median(each) for each in heights]) for heights in (cameras, ceilings))
    scales = np.zeros(len(groups))
    for _ in range(3):
        weights = _density(SCALES, *ESTIMATE)
        for heights, spread in ((camera, tripod), (ceiling, CEILING)):
            usual = np.median(np.repeat(heights + scales, counts))
            weights = weights * _density(heights[:, None] + SCALES - usual, *spread)
        scales = (weights + 1e-30) @ SCALES / (weights + 1e-30).sum(1)
    return np.exp(scales - np.average(scales, weights=counts))


def _density(residuals: Floats, share: float, close: float, far: float) -> Floats:
    return (
        share * np.exp(-0.5 * (residuals / close) ** 2) / close
        + (1 - share) * np.exp(-0.5 * (residuals / far) ** 2) / far
    )
