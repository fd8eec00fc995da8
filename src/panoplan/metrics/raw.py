"""The field's raw layout: a network's lines with no walls fitted to them."""

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.layout import Layout
from panoplan.geometry.sphere import bearing_of

MARGIN = np.radians(0.5)  # from the horizon and the poles, where a wall would be endlessly far or near


def outline(boundary: Boundary) -> Layout:
    """One corner a column, from the floor line, under the mean ceiling height. The camera's height is 1.

    Any lines give a simple polygon around the camera: they are held on their own side of the horizon, and columns
    that hold no number are filled in from their neighbours.
    """
    distance = 1 / np.tan(_from_horizon(-boundary.floor_latitude))
    rise = distance * np.tan(_from_horizon(boundary.ceiling_latitude))
    return Layout((distance[:, None] * bearing_of(boundary.longitudes))[::-1], 1.0, 1 + float(rise.mean()))


def _from_horizon(line: Floats) -> Floats:
    angles, known = np.asarray(line, float), np.flatnonzero(np.isfinite(line))
    if len(known) == 0:
        angles = np.zeros(len(line))
    elif len(known) < len(line):
        angles = np.interp(np.arange(len(line)), known, angles[known], period=len(line))
    return np.clip(angles, MARGIN, np.pi / 2 - MARGIN)
