"""From camera heights to metres, and from the fit's uncertainties to ranges.

Each figure's logarithm is taken as linear in a few errors: one in each wall's place, one in the ceiling's height and
one in the size of the whole plan. Scaling by a known length subtracts that length's errors from every figure's.
"""

import numpy as np

from panoplan.errors import UsageError
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, cross
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.room import Range, Ranges
from panoplan.geometry.sphere import wrap
from panoplan.inference.confidence import floor_line_sigma
from panoplan.inference.estimate import Estimate
from panoplan.inference.walls import WallFit

NINE_IN_TEN = 1.645  # standard deviations
# These gains make ranges hold on real photos, which surprise the network more than the renders that taught it.
WALL_SIGMA_GAIN = 1.7
CEILING_SIGMA_GAIN = 1.7
SIZE_SIGMA_GAIN = 0.8  # from the floor line's uncertainty to the whole room's against the camera's height
MIN_SIZE_SIGMA = 0.015
UNEVEN_CEILING_GAIN = 1.5  # on that, where the ceiling line cannot back the floor line up
HEIGHT_SIGMA_GAIN = 1.5  # a margin only: no real photos with known heights were at hand
MIN_HEIGHT_SIGMA = 0.06  # of an estimated camera height
ALIKE_WITHIN = np.radians(20)  # walls this close in the photo tend to err together


def metres_per_camera_height(layout: Layout, estimate: Estimate, known: KnownLength | None) -> float:
    if known is None:
        return estimate.camera_height
    if known.of == "wall" and known.wall >= len(layout.floor):
        raise UsageError(f"there is no wall {known.wall}: the room's walls are 0 to {len(layout.floor) - 1}")
    return known.metres / float(figures_of(layout)[_index(known)])


def estimated_scale_sigma(estimate: Estimate) -> float:
    return max(HEIGHT_SIGMA_GAIN * estimate.camera_height_sigma, MIN_HEIGHT_SIGMA)


def ranges_of(fit: WallFit, metres: float, estimate: Estimate, known: KnownLength | None) -> Ranges:
    """`metres` is the camera's height."""
    power = np.r_[2, np.ones(3 + len(fit.layout.floor))]
    response = _response(fit.layout)
    if known:
        response -= np.outer(power, response[_index(known)])
    variance = ((response @ _covariance(fit, estimate)) * response).sum(1)
    if not known:
        variance += (power * estimated_scale_sigma(estimate)) ** 2
    widths = np.exp(np.minimum(NINE_IN_TEN * np.sqrt(np.maximum(variance, 0)), np.log(10)))
    figures = figures_of(fit.layout) * metres**power
    ranges: list[Range] = list(zip((figures / widths).tolist(), (figures * widths).tolist(), strict=True))
    return Ranges(ranges[0], ranges[1], ranges[2], ranges[3], tuple(ranges[4:]))


def figures_of(layout: Layout) -> Floats:
    """In the order of the fields of Ranges."""
    lengths = layout.wall_lengths
    return np.r_[layout.area, lengths.sum(), layout.ceiling_height, layout.camera_height, lengths]


def _index(known: KnownLength) -> int:
    return {"ceiling_height": 2, "camera_height": 3, "wall": 4 + known.wall}[known.of]


def _response(layout: Layout) -> Floats:
    """How each figure's logarithm follows each error: (figures, walls + 2), the ceiling and the size coming last."""
    lengths, count = layout.wall_lengths, len(layout.floor)
    along = layout.edges / lengths[:, None]
    following = np.roll(along, -1, 0)
    turn = np.arctan2(cross(along, following), (along * following).sum(1))  # at the end of each wall
    # Moving the next wall out slides the corner by 1 / sin(turn), which is capped for walls that are nearly in line.
    slide = np.sin(turn) / np.maximum(np.sin(turn) ** 2, 0.25)
    walls, by_length = np.arange(count), np.zeros((count, count))
    by_length[walls, (walls + 1) % count] += slide
    by_length[walls, walls - 1] += np.roll(slide, 1)
    by_length[walls, walls] -= slide * np.cos(turn) + np.roll(slide * np.cos(turn), 1)
    by_walls = np.vstack([lengths, by_length.sum(0), np.zeros((2, count)), by_length])
    by_ceiling = np.r_[0, 0, 1, np.zeros(1 + count)]
    by_size = np.r_[2, 1, 1 - 1 / layout.ceiling_height, 0, np.ones(count)]
    return np.column_stack([np.column_stack([by_walls, by_ceiling]) / figures_of(layout)[:, None], by_size])


def _covariance(fit: WallFit, estimate: Estimate) -> Floats:
    layout, count = fit.layout, len(fit.layout.floor)
    longitude = np.arctan2(*(layout.floor + layout.edges / 2).T)
    alike = np.eye(count + 2)
    alike[:count, :count] = np.exp(-np.abs(wrap(longitude[:, None] - longitude)) / ALIKE_WITHIN)
    size = max(SIZE_SIGMA_GAIN * floor_line_sigma(estimate.boundary), MIN_SIZE_SIGMA)
    size *= 1 if fit.flat_ceiling else UNEVEN_CEILING_GAIN
    sigmas = np.r_[WALL_SIGMA_GAIN * fit.wall_sigma, CEILING_SIGMA_GAIN * fit.ceiling_sigma, size]
    return alike * np.outer(sigmas, sigmas)
