"""The ray operator of Solarte et al.: the points of a cloud that lie in a narrow strip around each ray of a camera.

It asks which rays each point belongs to, which is about one, where the dense form tests every point against every ray.
"""

import math

import numpy as np
from numba import njit

from panoplan.geometry.arrays import Floats, Ints

MEDIAN, MEAN, NEAREST, DEVIATION = range(4)
SLACK = 1e-3  # radians: more than the error of the quick arctangent, which only nominates rays for the exact test


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def sample_strips(cloud: Floats, camera: Floats, rays: int, limits: Floats, sampler: int) -> Floats:
    """For each ray, one statistic of how far along it its points are, or -1 if it has none.

    `cloud` is (2, points), `camera` is x, y and heading, and `limits` are the nearest and farthest distance and half
    the strip's width. The median of an even number is the lower of the middle two.
    """
    along, starts = _grouped(cloud, camera, rays, limits)
    found = np.full(rays, -1.0)
    for ray in range(rays):
        values = along[starts[ray] : starts[ray + 1]]
        if len(values) == 0:
            continue
        if sampler == MEDIAN:
            found[ray] = _lower_median(values)
        elif sampler == NEAREST:
            found[ray] = values.min()
        else:
            found[ray] = values.mean() if sampler == MEAN else values.std()
    return found


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _grouped(cloud: Floats, camera: Floats, rays: int, limits: Floats) -> tuple[Floats, Ints]:
    """Every distance, sorted by its ray, and where each ray's begin."""
    near, far, half = limits[0], limits[1], limits[2]
    cos, sin, step, count = math.cos(camera[2]), math.sin(camera[2]), 2 * math.pi / rays, cloud.shape[1]
    xs, ys, firsts, widths = np.empty(count), np.empty(count), np.empty(count, np.int32), np.empty(count, np.int32)
    for point in range(count):
        dx, dy = cloud[0, point] - camera[0], cloud[1, point] - camera[1]
        x, y = cos * dx + sin * dy, cos * dy - sin * dx
        squared, column = x * x + y * y, (_arctangent(x, y) + math.pi) / step - 0.5 + rays
        reach = (min(half / math.sqrt(max(squared - half * half, 1e-30)), math.pi / 2) + SLACK) / step
        xs[point], ys[point], firsts[point] = x, y, np.int32(column - reach) + 1
        widths[point] = np.int32(column + reach) + 1 - firsts[point] if squared > near * near else 0

    longitudes = step * (np.arange(3 * rays) + 0.5) - math.pi
    sines, cosines, pairs = np.sin(longitudes), np.cos(longitudes), 0
    distances, owners = np.empty(widths.sum() + 1), np.empty(widths.sum() + 1, np.int32)
    for point in range(count):
        for ray in range(firsts[point], firsts[point] + widths[point]):
            along = xs[point] * sines[ray] + ys[point] * cosines[ray]
            distances[pairs], owners[pairs] = along, ray - rays * ((ray >= rays) + (ray >= 2 * rays))
            pairs += (abs(xs[point] * cosines[ray] - ys[point] * sines[ray]) < half) & (near < along) & (along < far)

    starts, grouped = np.zeros(rays + 2, np.int64), np.empty(pairs)
    for pair in range(pairs):
        starts[owners[pair] + 2] += 1
    starts = np.cumsum(starts)
    for pair in range(pairs):
        grouped[starts[owners[pair] + 1]] = distances[pair]
        starts[owners[pair] + 1] += 1
    return grouped, starts


@njit(cache=True, inline="always", fastmath=True, error_model="numpy")
def _arctangent(x: float, y: float) -> float:
    """atan2(x, y) to 0.0007, in a form that vectorises."""
    ratio = min(abs(x), abs(y)) / (max(abs(x), abs(y)) + 1e-30)
    angle = ratio * (0.995354 + ratio * ratio * (-0.288679 + 0.079331 * ratio * ratio))
    angle = math.pi / 2 - angle if abs(x) > abs(y) else angle
    angle = math.pi - angle if y < 0 else angle
    return -angle if x < 0 else angle


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _lower_median(values: Floats) -> float:
    """Quickselect with no branch on the values, which it overwrites."""
    count, rank = len(values), (len(values) - 1) // 2
    while True:
        pivot, below, above, kept = values[count // 2], 0, 0, 0
        for index in range(count):
            below, above = below + (values[index] < pivot), above + (values[index] > pivot)
        if below <= rank < count - above:
            return pivot
        side = 1.0 if rank < below else -1.0
        for index in range(count):
            value = values[index]
            values[kept] = value
            kept += side * value < side * pivot
        count, rank = kept, rank if rank < below else rank - (count - above)
