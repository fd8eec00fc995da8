"""360-MLC's labels (Solarte et al., NeurIPS 2022): in each column, the row that most views' lines pass through."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.geometry.sphere import column_of, latitude_of, row_of
from panoplan.multiview.views import Labels, Views
from panoplan.runtime.threads import map_on_cores

BLUR_DOWN, BLUR_ACROSS = (
    np.exp(-0.5 * (np.linspace(-taps / 2, taps / 2, taps, dtype=np.float32) / 5) ** 2) for taps in (30, 10)
)


def mlc(views: Views) -> Labels:
    """`sigma` is the spread of the hits about the label, as a share of a quarter turn."""
    clouds = _clouds(views)

    def label(view: int) -> Floats:
        return np.array([_mode_and_spread(_hits(views, clouds, line, view), line) for line in (0, 1)])

    latitudes, sigma = np.array(list(map_on_cores(label, range(len(views))))).transpose(2, 0, 1, 3)
    return Labels(replace(views, latitudes=latitudes, sigmas=None), sigma, np.full(sigma[:, 0].shape, len(views)))


def mlc_lines(views: Views) -> Views:
    """With 360-MLC's floor lines, which is all that ray-casting starts from."""
    hits = partial(_hits, views, _clouds(views), 1)
    floors = list(map_on_cores(lambda view: _latitudes(hits(view).argmax(1), 1), range(len(views))))
    return replace(views, latitudes=np.stack([views.latitudes[:, 0], floors], 1))


def _clouds(views: Views) -> Floats:
    """(2, 3, points): x, y and z of the ceiling's points and of the floor's."""
    floor = ceiling = views.points()
    heights = views.heights[:, None] + views.rises
    if views.ceiling_height:
        ceiling = views.points((views.ceiling_height - views.heights[:, None]) / np.tan(views.latitudes[:, 0]))
        heights[:] = views.ceiling_height
    clouds = np.array([np.dstack([ceiling, heights]), np.dstack([floor, 0 * heights])], np.float32)
    return np.ascontiguousarray(clouds.reshape(2, -1, 3).mT)


def _hits(views: Views, clouds: Floats, line: int, view: int) -> Ints:
    """How many points fall in each pixel of the upper or the lower half of a view's picture: (columns, rows)."""
    columns, rows = views.columns, views.columns // 4
    x, y, z = clouds[line] - np.array([*views.positions[view], views.heights[view]], np.float32)[:, None]
    across = np.rint(column_of(np.arctan2(x, y) + float(views.headings[view]), columns)).astype(int) % columns
    down = (np.rint(row_of(np.arctan2(z, np.sqrt(x * x + y * y)), 2 * rows)).astype(int) - line * rows).clip(
        0, rows - 1
    )
    return np.bincount(across * rows + down, minlength=columns * rows).reshape(columns, rows)


def _latitudes(rows: Ints, line: int) -> Floats:
    return latitude_of(rows + line * (len(rows) // 4), len(rows) // 4 * 2)


def _mode_and_spread(hits: Ints, line: int) -> tuple[Floats, Floats]:
    mode, rows = hits.argmax(1), hits.shape[1]
    blurred = cv2.sepFilter2D(hits.astype(np.float32), -1, BLUR_DOWN, BLUR_ACROSS, borderType=cv2.BORDER_CONSTANT)
    residuals = np.arange(rows, dtype=np.float32) + 0.5 - mode[:, None].astype(np.float32)
    return _latitudes(mode, line), np.sqrt((blurred * residuals**2).sum(1) / blurred.sum(1).clip(1e-30)) / rows
