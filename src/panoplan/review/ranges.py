"""The ranges of a room whose corners a person has placed.

A corner that was placed by eye is not exact either. Each figure's logarithm is taken as linear in a few errors: two in
each corner's place in the photo, one in the ceiling line, and one in the floor line all round.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.room import MeasuredRoom, Range, Ranges
from panoplan.inference.scale import NINE_IN_TEN, figures_of

PLACING_SIGMA = np.radians(1.0)  # of a point in the photo
HIDDEN_SIGMA = 0.15  # of a corner that is out of view, as a share of its distance
SIZE_SIGMA = 0.025  # of the whole room, from placing every corner too high or too low alike

_AREA, _CEILING, _CAMERA, _FIRST_WALL = 0, 2, 3, 4  # in the order of the fields of Ranges


def ranges_after_edit(
    before: MeasuredRoom, known_before: KnownLength | None, after: MeasuredRoom, known: KnownLength | None
) -> Ranges:
    """Editing proves nothing: where the room's shape was in more uncertainty than placing explains, it stays so.

    Without a known length, the scale keeps the uncertainty that the camera's height had.
    """
    scale = _stated_variance(before.ranges.camera_height)
    earlier = _gains(before, known_before, 0 if known_before else scale)
    by_wall = dict(zip(_wall_keys(before.layout), earlier[_FIRST_WALL:].tolist(), strict=True))
    gains = np.r_[earlier[:_FIRST_WALL], [by_wall.get(key, 1) for key in _wall_keys(after.layout)]]
    variances = np.maximum(gains, max(gains[_AREA], gains[_fixed(known)])) * _variances(after.layout, known)
    if known is None:
        variances += scale * _powers(after.layout) ** 2
    widths = np.exp(np.minimum(NINE_IN_TEN * np.sqrt(variances), np.log(10)))
    figures = figures_of(after.layout)
    area, perimeter, ceiling, camera, *walls = zip(
        (figures / widths).tolist(), (figures * widths).tolist(), strict=True
    )
    return Ranges(area, perimeter, ceiling, camera, tuple(walls))


def _gains(room: MeasuredRoom, known: KnownLength | None, scale_variance: float) -> Floats:
    """How many times each figure's stated variance is that of placing, once the scale's share is taken out."""
    ranges, placing = room.ranges, _variances(room.layout, known)
    limits = ranges.area, ranges.perimeter, ranges.ceiling_height, ranges.camera_height, *ranges.walls
    stated = np.array([_stated_variance(pair) for pair in limits]) - scale_variance * _powers(room.layout) ** 2
    return np.maximum(np.divide(stated, placing, out=np.ones(len(stated)), where=placing > 1e-12), 1)


def _wall_keys(layout: Layout) -> list[tuple[float, ...]]:
    """The same for a wall that stays where it is in the photo."""
    ends = np.hstack([layout.floor, layout.floor + layout.edges]) / layout.camera_height
    return [tuple(row) for row in ends.round(4).tolist()]


def _fixed(known: KnownLength | None) -> int:
    """The figure that sets the scale."""
    return {"ceiling_height": _CEILING, "wall": _FIRST_WALL + known.wall}.get(known.of, _CAMERA) if known else _CAMERA


def _stated_variance(limits: Range) -> float:
    least, most = limits
    return float(np.log(most / max(least, most / 100)) / 2 / NINE_IN_TEN) ** 2


def _powers(layout: Layout) -> Floats:
    return np.r_[2, np.ones(_FIRST_WALL - 1 + len(layout.floor))]


def _variances(layout: Layout, known: KnownLength | None) -> Floats:
    """Scaling by a known length takes that length's errors from every figure's."""
    step, figures, powers = 1e-6, figures_of(layout), _powers(layout)
    fixed, variances = _fixed(known), np.zeros(len(figures))
    for floor, rise in _errors(layout):
        moved = replace(layout, floor=layout.floor + step * floor, ceiling_height=layout.ceiling_height + step * rise)
        response = np.log(figures_of(moved) / figures) / step
        variances += (response - powers * response[fixed]) ** 2
    return variances


def _errors(layout: Layout) -> Iterator[tuple[Floats, float]]:
    """One standard deviation of each error, as what it adds to the corners and to the ceiling's height."""
    height, rise = layout.camera_height, layout.ceiling_height - layout.camera_height
    reach = np.maximum(np.hypot(*layout.floor.T), 1e-3)
    yield SIZE_SIGMA * layout.floor, SIZE_SIGMA * rise
    typical = float(np.median(reach))
    yield np.zeros_like(layout.floor), PLACING_SIGMA * (typical + rise**2 / typical)
    for index, in_view in enumerate(layout.corners_in_view()):
        corner, only = layout.floor[index], np.arange(len(reach))[:, None] == index
        outward = PLACING_SIGMA * (height / reach[index] + reach[index] / height)
        yield only * corner * (outward if in_view else max(outward, HIDDEN_SIGMA)), 0
        yield only * corner[::-1] * (1, -1) * (PLACING_SIGMA if in_view else HIDDEN_SIGMA), 0
