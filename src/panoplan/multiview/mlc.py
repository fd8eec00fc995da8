"""360-MLC's pseudo-labels (Solarte et al., NeurIPS 2022): in each column, the row that most views' lines pass through."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.geometry.sphere import column_of, latitude_of, row_of
from panoplan.multiview.views import Labels, Views
from panoplan.photo.cores import map_on_cores

BLUR_DOWN, BLUR_ACROSS = (
    np.exp(-0.5 * (np.linspace(-taps / 2, taps / 2, taps, dtype=np.float32) / 5) ** 2) for taps in (30, 10)
)


def mlc(views: Views) -> Labels:
    """`sigma` is the spread of the hits about the label, as a share of a quarter turn."""
    clouds = _clouds(views)

    def label(view: int) -> Floats:
        return np.array([_mode_and_spread(_hits(views, clouds, line, view), line) for line in (0, 1)])

    latitudes, sigma = np.array(list(map_on_cores(label, range(len(views))))).transpose(2, 0, 1, 3)
    return Labels(replace(views, latitudes=latitudes, doubts=None), sigma, np.full(sigma[:, 0].shape, len(views)))


def mlc_lines(views: Views) -> Views:
    """With 360-MLC's floor lines, which is all that ray-casting starts from."""
    hits = partial(_hits, views, _clouds(views), 1)
    floors = list(map_on_cores(lambda view: _latitudes(hits(view).argmax(1), 1), range(len(views))))
    return replace(views, latitudes=np.stack([views.latitudes[:, 0], floors], 1))


def _clouds(views: Views) -> Floats:
    """x, y and the ceiling's height, each (points,)."""
    return np.array([*views.points().reshape(-1, 2).T, (views.heights[:, None] + views.rises).ravel()], np.float32)


def _hits(views: Views, clouds: Floats, line: int, view: int) -> Ints:
    """How many points fall in each pixel of the upper or the lower half of a view's picture: (columns, rows)."""
    columns, rows, height = views.columns, views.columns // 4, float(views.heights[view])
    x, y = clouds[:2] - views.positions[view, :, None].astype(np.float32)
    across = np.rint(column_of(np.arctan2(x, y) + float(views.headings[view]), columns)).astype(int) % columns
    latitudes = np.arctan2((0 if line else clouds[2]) - height, np.sqrt(x * x + y * y))
    down = (np.rint(row_of(latitudes, 2 * rows)).astype(int) - line * rows).clip(0, rows - 1)
    return np.bincount(across * rows + down, minlength=columns * rows).reshape(columns, rows)


def _latitudes(rows: Ints, line: int) -> Floats:
    return latitude_of(rows + line * (len(rows) // 4), len(rows) // 4 * 2)


def _mode_and_spread(hits: Ints, line: int) -> tuple[Floats, Floats]:
    mode, rows = hits.argmax(1), hits.shape[1]
    blurred = cv2.sepFilter2D(hits.astype(np.float32), -1, BLUR_DOWN, BLUR_ACROSS, borderType=cv2.BORDER_CONSTANT)
    misses = np.arange(rows, dtype=np.float32) + 0.5 - mode[:, None].astype(np.float32)
    return _latitudes(mode, line), np.sqrt((blurred * misses**2).sum(1) / blurred.sum(1)) / rows
