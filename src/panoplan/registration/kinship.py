"""Whether two photos seem to be of one shoot in one home, though they show no point in common."""

from collections.abc import Sequence

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.registration.view import View

SAME_HEIGHT = 0.03  # the share by which one ceiling's height over one tripod's differs between photos

TERMS = (
    "ceiling",  # the cosine of their descriptors overhead
    "nadir",  # and underfoot, where the tripod or its cover is
    "height",  # how near their ceilings are to one height, in camera heights
    "bias",
)


def kinship_terms(ours: Sequence[View], theirs: Sequence[View]) -> Floats:
    """(ours, theirs, `TERMS`). They are zero for a photo with no descriptors, as heights alone agree too easily."""
    poles = [np.array([view.descriptors.poles for view in views]) for views in (ours, theirs)]
    heights = [np.log1p([view.rise for view in views]) for views in (ours, theirs)]
    cosines = np.einsum("apc,bpc->abp", *poles)
    near = np.exp(-np.abs(heights[0][:, None] - heights[1]) / SAME_HEIGHT)
    return np.dstack([cosines, near, np.ones_like(near)]) * cosines.any(-1, keepdims=True)
