"""Tell, of a view that the others contradict, whether its pose or its estimate is at fault."""

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.sphere import bearing_of, column_longitudes

CELLS, HEADINGS, POINTS = 96, 72, 48
FITTING = 0.75  # the share of an outline that must lie on the walls


def fits_elsewhere(ranges: Floats, walls: Floats) -> bool:
    """Whether an outline lies on the room's `walls`, (points, 2), from some place and heading."""
    low, high = np.quantile(walls, [0.002, 0.998], axis=0)
    cell = (high - low).max() / CELLS
    shape = np.ceil((high - low) / cell).astype(int) + 9
    counts = np.histogramdd((walls - low) / cell + 4, bins=[np.arange(side + 1) for side in shape])[0]
    near = cv2.dilate((counts > 0).astype(np.uint8), np.ones((3, 3), np.uint8))

    some = np.linspace(0, len(ranges), POINTS, endpoint=False).astype(int)
    turns = np.linspace(0, 2 * np.pi, HEADINGS, endpoint=False)[:, None]
    offsets = np.rint(ranges[some, None] * bearing_of(column_longitudes(len(ranges))[some] + turns) / cell)
    margin = int(shape.max())
    padded = np.pad(near, margin)
    return any(
        np.sum([padded[x : x + shape[0], y : y + shape[1]] for x, y in outline], 0).max() >= FITTING * POINTS
        for outline in (offsets.clip(-margin, margin).astype(int) + margin).tolist()
    )
