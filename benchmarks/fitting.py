"""How well walls are fitted to the boundaries of known rooms, turned to random headings.

    python benchmarks/fitting.py ROOMS.json

ROOMS.json maps each kind of room to a list of floor polygons, in metres, with the camera at the origin.
"""

import argparse
import json
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from rich.console import Console
from rich.table import Table

from panoplan.geometry.arrays import Floats
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.layout import Layout, signed_area
from panoplan.inference.walls import SHAPES, Shape, fit_walls

CAMERA_HEIGHT, CEILING_HEIGHT = 1.6, 2.8
NOISE = np.pi / 512  # one pixel of a 1024 x 512 panorama
NOISE_WIDTH = np.radians(4)  # standard deviation of the Gaussian that smooths it
HEADINGS = ("room", "visible", "mean", "worst", "under 0.8", "right corners", "noisy mean", "noisy corners", "ms")


def noisy(boundary: Boundary, random: np.random.Generator) -> Boundary:
    """With smooth noise on both lines, a doubt to match, and slight noise on the corner signal."""
    columns = len(boundary.corner)
    spectrum = np.fft.rfft(random.normal(size=(2, columns)))
    noise = np.fft.irfft(spectrum * np.exp(-0.5 * (np.arange(spectrum.shape[1]) * NOISE_WIDTH) ** 2), columns)
    noise *= NOISE / noise.std()
    return replace(
        boundary,
        ceiling_latitude=boundary.ceiling_latitude + noise[0],
        floor_latitude=boundary.floor_latitude + noise[1],
        ceiling_sigma=np.full(columns, NOISE),
        floor_sigma=np.full(columns, NOISE),
        corner=(boundary.corner + random.normal(0, 0.02, columns)).clip(0, 1),
    )


def score(room: Layout, boundary: Boundary, shape: Shape) -> tuple[float, bool, float]:
    """2D IoU against the whole room, whether the corner count is right, and the milliseconds of CPU time taken."""
    start = time.process_time()
    fitted = fit_walls(boundary, shape).layout.scaled(room.camera_height)
    milliseconds = 1000 * (time.process_time() - start)
    found, truth = shapely.Polygon(fitted.floor), shapely.Polygon(room.floor)
    shared = found.intersection(truth, grid_size=1e-9).area  # without a grid, edges that all but coincide can give 0
    return shared / (found.area + truth.area - shared), len(fitted.floor) == len(room.floor), milliseconds


def table_row(floors: list[Floats], shape: Shape, columns: int, random: np.random.Generator) -> list[str]:
    scores = []
    for floor in floors:
        room = Layout(floor if signed_area(floor) > 0 else floor[::-1], CAMERA_HEIGHT, CEILING_HEIGHT)
        room = room.turned(random.uniform(-np.pi, np.pi))
        exact = room.boundary(columns)
        scores.append([score(room, exact, "raw"), score(room, exact, shape), score(room, noisy(exact, random), shape)])
    (visible, _, _), (iou, right, _), (noisy_iou, noisy_right, milliseconds) = np.transpose(scores, (1, 2, 0))
    return [
        f"{visible.mean():.3f}",
        f"{iou.mean():.3f}",
        f"{iou.min():.2f}",
        f"{np.mean(iou < 0.8):.0%}",
        f"{right.mean():.0%}",
        f"{noisy_iou.mean():.3f}",
        f"{noisy_right.mean():.0%}",
        f"{milliseconds.mean():.0f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rooms", type=Path)
    parser.add_argument("--shape", choices=SHAPES, default="auto")
    parser.add_argument("--columns", type=int, default=384)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    random = np.random.default_rng(options.seed)
    table = Table(*HEADINGS, title=f"2D IoU against the whole room: {options.shape}, {options.columns} columns")
    for kind, floors in json.loads(options.rooms.read_text()).items():
        polygons = [np.array(floor, float) for floor in floors]
        table.add_row(kind, *table_row(polygons, options.shape, options.columns, random))
    Console().print(table)


if __name__ == "__main__":
    main()
