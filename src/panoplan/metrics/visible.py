"""IoU of what one camera sees, from two sets of lines on the same columns: the multi-view papers' measure."""

import numpy as np

from panoplan.geometry.arrays import Flags, Floats
from panoplan.metrics.iou import Overlap, prism_overlap
from panoplan.metrics.raw import MARGIN


def visible_overlap(pred: Floats, true: Floats, columns: Flags | None = None) -> Overlap:
    """Each is (2, columns): the ceiling's latitudes and the floor's. With `columns`, only their wedges count."""
    lines = np.array([pred, true])
    ranges = 1 / np.tan((-lines[:, 1]).clip(MARGIN, np.pi / 2 - MARGIN))
    heights = 1 + (ranges * np.tan(lines[:, 0].clip(MARGIN, np.pi / 2 - MARGIN))).mean(1)
    wedges = ranges[:, slice(None) if columns is None else columns] ** 2
    return prism_overlap(float(wedges.min(0).sum()), tuple(wedges.sum(1).tolist()), tuple(heights.tolist()))
