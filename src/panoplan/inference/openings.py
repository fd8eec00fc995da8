"""Doors, windows and openings: from the network's map of surfaces to rectangles on the fitted walls."""

from collections.abc import Iterator
from itertools import groupby

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import OPENING_KINDS, Layout, Opening
from panoplan.geometry.sphere import column_of, row_of
from panoplan.geometry.surfaces import Surface
from panoplan.inference.estimate import Estimate

CELL = 0.02  # along a wall, in camera heights
LEVELS = 48  # up it
MIN_WIDTH, MIN_HEIGHT = 0.22, 0.22  # in camera heights
MIN_DOORWAY = 0.45  # metres, at the estimated scale; a narrower one is a door in the distance, or a panel
MIN_PROBABILITY = 0.56  # the mean over a rectangle, for it to be reported
MAX_UNDER_SILL = 0.15  # the probability of a hole at the floor
MAX_KICK, MIN_GLAZED_DOOR = 0.2, 1.1  # in camera heights: glass that starts so low and is so tall is a door
MAX_OFF_WALL = 1.35  # how many times nearer or farther than the fitted wall the network may see an opening


def find_openings(layout: Layout, estimate: Estimate) -> tuple[Opening, ...]:
    """`layout` is in camera heights, in the frame of the estimate."""
    probabilities = estimate.surfaces[..., [Surface[kind.upper()] for kind in OPENING_KINDS]].astype(np.float32)
    return tuple(
        opening
        for wall in np.flatnonzero(layout.wall_lengths > MIN_WIDTH).tolist()
        for opening in _rectangles(_elevation(layout, wall, probabilities, estimate), layout, wall)
        if opening.kind == "window" or (opening.end - opening.start) * estimate.camera_height > MIN_DOORWAY
    )


def _elevation(layout: Layout, wall: int, probabilities: Floats, estimate: Estimate) -> Floats:
    """The probability of each kind on a wall seen square on, (LEVELS from the floor up, cells along it, kinds)."""
    cells = min(round(layout.wall_lengths[wall] / CELL), 2000)
    points = layout.floor[wall] + np.outer((np.arange(cells) + 0.5) / cells, layout.edges[wall])
    longitude, distance, boundary = np.arctan2(*points.T), np.linalg.norm(points, axis=1), estimate.boundary
    foot, top = (
        np.tan(np.interp(longitude, boundary.longitudes, latitude, period=2 * np.pi))
        for latitude in (boundary.floor_latitude, boundary.ceiling_latitude)
    )
    latitude = np.arctan(foot + (top - foot) * (np.arange(LEVELS)[:, None] + 0.5) / LEVELS)
    x, y = np.broadcast_arrays(column_of(longitude, probabilities.shape[1]), row_of(latitude, len(probabilities)))
    elevation = cv2.remap(
        probabilities, x.astype(np.float32), y.astype(np.float32), cv2.INTER_LINEAR, None, cv2.BORDER_WRAP
    )
    in_view = layout.cast(longitude)[1] == wall
    on_wall = np.abs(np.log((top - foot) * distance / layout.ceiling_height)) < np.log(MAX_OFF_WALL)
    return elevation * (in_view & on_wall)[:, None]


def _runs(elevation: Floats, level: float) -> Iterator[list[int]]:
    """The columns of each hole in a wall. A window may adjoin a door, but with no sill it is that door's glass."""
    any_kind = elevation.sum(-1)
    pierced = (any_kind > 0.5).sum(0) * level > MIN_HEIGHT
    glazed = elevation.sum(0).argmax(-1) == OPENING_KINDS.index("window")
    at_floor = any_kind[: LEVELS // 8].mean(0)
    for is_pierced, run in groupby(range(len(pierced)), pierced.__getitem__):
        columns = list(run)
        glass = at_floor[columns][glazed[columns]]
        if is_pierced and glass.size and glass.mean() < MAX_UNDER_SILL:
            yield from (list(part) for _, part in groupby(columns, glazed.__getitem__))
        elif is_pierced:
            yield columns


def _rectangles(elevation: Floats, layout: Layout, wall: int) -> Iterator[Opening]:
    cell, level = layout.wall_lengths[wall] / elevation.shape[1], layout.ceiling_height / LEVELS
    any_kind = elevation.sum(-1)
    for columns in _runs(elevation, level):
        profile = any_kind[:, columns].mean(1)
        rows = np.flatnonzero(profile > profile.max() / 2)
        across = any_kind[rows][:, columns].mean(0)
        columns = [
            column for column, probability in zip(columns, across, strict=True) if probability > across.max() / 2
        ]
        inside = elevation[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        if inside.shape[1] * cell < MIN_WIDTH or inside.sum(-1).mean() < MIN_PROBABILITY:
            continue
        kind = OPENING_KINDS[inside.sum((0, 1)).argmax()]
        start, end = columns[0] * cell, (columns[-1] + 1) * cell
        bottom, top = rows[0] * level, (rows[-1] + 1) * level
        if kind == "window" and bottom < MAX_KICK and top - bottom > MIN_GLAZED_DOOR:
            kind = "door"
        bottom *= kind == "window"
        if kind == "window" or top > 0.5 * min(layout.ceiling_height, 2):
            yield Opening(kind, wall, float(start), float(end), float(bottom), float(top))
