"""Paint a room's surfaces from the cameras that see them best."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
import shapely

from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.sphere import column_longitudes, column_of
from panoplan.photo.resample import sample
from panoplan.plan.camera import Camera
from panoplan.solids.atlas import CELL, Chart

PLAIN = {"floor": (188, 178, 164), "ceiling": (236, 236, 232), "wall": (208, 206, 200)}  # where no camera sees
LIGHT = np.array([0.12, -0.05, 0])
MAX_CAMERAS = 6  # of one room
MIN_GAIN = 0.04  # in sharpness, for which another camera is worth its seams
RAYS = 1024
BAND = 16  # rows of texels worked on at a time, which stay in the cache
TRIPOD = 0.45  # the tangent of the angle from straight down within which a photo shows its stand


def choose_cameras(charts: Sequence[Chart], cameras: Sequence[Camera]) -> dict[int, list[Floats]]:
    """The few that between them see the room best, each with its sharpness in every cell of every chart."""
    views = [_sharpness(charts, camera) for camera in cameras]
    flat = np.array([np.concatenate([cells.ravel() for cells in view]) for view in views])
    chosen, best = dict[int, list[Floats]](), np.zeros(flat.shape[-1], np.float32)
    while len(chosen) < min(MAX_CAMERAS, len(cameras)):
        gains = np.maximum(flat - best, 0).sum(1)
        reveals = ((flat > 0) & (best == 0)).mean(1)
        index = int((gains + reveals * best.sum()).argmax())
        if gains[index] <= MIN_GAIN * best.sum() and reveals[index] < 0.002:
            break
        chosen[index], best = views[index], np.maximum(best, flat[index])
    return chosen


def paint(charts: Sequence[Chart], views: Sequence[tuple[Camera, Pixels, list[Floats]]]) -> Pixels:
    """Each place comes from one camera, since furniture would show twice in a mean. Only the seams are blended."""
    width, height = np.max([np.add(chart.corner, chart.size) for chart in charts], 0)
    sheet = np.empty((height, width, 3), np.uint8)
    sheet[:] = np.tile(np.array(PLAIN["wall"], np.uint8), (width, 1))
    for index, chart in enumerate(charts):
        (left, top), (columns, rows) = chart.corner, chart.size
        canvas = sheet[top : top + rows, left : left + columns]
        shade = 1 + chart.normals_of(chart.centres()[0]) @ LIGHT  # so that bare walls can be told apart
        canvas[:] = np.outer(shade, PLAIN[chart.surface]).astype(np.uint8)
        sharpness = np.array([np.zeros((rows // CELL, columns // CELL)), *(cells[index] for _, _, cells in views)])
        winner = sharpness.argmax(0)
        shares = np.array(
            [cv2.GaussianBlur((winner == n).astype(np.float32), (0, 0), 2) for n in range(len(sharpness))]
        )
        shares[1:] *= sharpness[1:] > 0
        shares[0] = winner == 0
        shares /= np.maximum(np.cumsum(shares, 0), 1e-9)  # of what has been laid so far
        for (camera, photo, _), share in zip(views, shares[1:], strict=True):
            _lay(canvas, chart, camera, photo, share)
    return sheet


def _lay(canvas: Pixels, chart: Chart, camera: Camera, photo: Pixels, share: Floats) -> None:
    left, top, wide, tall = cv2.boundingRect(cv2.dilate((share > 0).astype(np.uint8), np.ones((3, 3), np.uint8)))
    if not wide:
        return
    rows, columns = slice(top * CELL, (top + tall) * CELL), slice(left * CELL, (left + wide) * CELL)
    across, up = chart.centres()
    by_column, by_row = chart.points_of(across[columns], up[rows])
    by_column, by_row = (
        (part @ camera.photo_to_plan).T.astype(np.float32, "C") for part in (by_column - camera.position, by_row)
    )
    longitude, latitude = np.empty((2, tall * CELL, wide * CELL), np.float32)
    for band in (slice(start, start + BAND) for start in range(0, tall * CELL, BAND)):
        x, y, z = by_column[:, None] + by_row[:, band, None]
        level, bearing = cv2.cartToPolar(-y, -x)  # many times quicker than NumPy, and good to a tenth of a pixel
        longitude[band], latitude[band] = bearing - np.pi, np.pi / 2 - cv2.phase(z, level)
    colours = sample(photo, longitude, latitude)
    if share.min() < 1:
        alpha = cv2.resize(share[top : top + tall, left : left + wide], None, fx=CELL, fy=CELL)
        colours = np.asarray(cv2.blendLinear(colours, canvas[rows, columns], alpha, 1 - alpha))
    canvas[rows, columns] = colours


def _sharpness(charts: Sequence[Chart], camera: Camera) -> list[Floats]:
    """The root of the solid angle that a square metre fills, and zero where a wall is in the way."""
    layout = charts[0].layout
    floor, lens = shapely.Polygon(layout.floor), shapely.Point(camera.position[:2])
    inner = floor.buffer(-0.02)
    eye = shapely.get_coordinates(shapely.shortest_line(floor if inner.is_empty else inner, lens))[0]
    trust = 1 if floor.contains(lens) else 0.2  # from a doorway, the jambs hide much of the room
    reach = replace(layout, floor=layout.floor - eye).cast(column_longitudes(RAYS))[0]
    reach = np.max([np.roll(reach, step) for step in (-1, 0, 1)], 0)
    views = []
    for chart in charts:
        across, up = chart.centres(CELL)
        by_column, by_row = chart.points_of(across, up)
        x, y, z = (by_column - (*eye, camera.position[2])).T[:, None] + by_row.T[:, :, None]
        level, normals = np.sqrt(x * x + y * y), chart.normals_of(across).T
        facing = np.maximum(-(x * normals[0] + y * normals[1] + z * normals[2]), 0)
        sharpness = np.sqrt(facing / np.maximum(level * level + z * z, 1) ** 1.5)
        ray = np.rint(column_of(np.arctan2(x, y), RAYS)).astype(int) % RAYS
        seen = level < reach[ray] + 0.02
        if chart.surface != "wall":
            sharpness[level < -TRIPOD * z] *= 0.02
            beyond = ~shapely.contains_xy(floor, *np.meshgrid(across, up))
            seen |= beyond & cv2.dilate(seen.astype(np.uint8), np.ones((7, 7), np.uint8)).astype(bool)
        views.append((trust * sharpness * seen).astype(np.float32))
    return views
