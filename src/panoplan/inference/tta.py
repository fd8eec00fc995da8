"""A better estimate for more time: show the network the photo turned and mirrored, and average what it says."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from panoplan.errors import UsageError
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.boundary import Boundary
from panoplan.inference.estimate import Estimate
from panoplan.inference.model import Model

# Quarter turns, and whether mirrored. Each is as unlike those before it as can be.
VIEWS = (0, False), (2, True), (1, False), (3, True), (2, False), (0, True), (3, False), (1, True)
MAX_EFFORT = len(VIEWS)


def check_effort(effort: int) -> None:
    if effort not in range(1, MAX_EFFORT + 1):
        raise UsageError(f"the effort must be a whole number from 1 to {MAX_EFFORT}, not {effort!r}")


def with_more_views(first: Estimate, photo: Pixels, model: Model, effort: int) -> Estimate:
    """`first` is of the level `photo` as it stands, and counts as one of the `effort` views."""
    more = [_through(photo, model, quarters, mirrored) for quarters, mirrored in VIEWS[1:effort]]
    return _averaged([first, *more])


def _through(photo: Pixels, model: Model, quarters: int, mirrored: bool) -> Estimate:
    """The estimate of another view, with its columns put back in the photo's own order."""
    step = -1 if mirrored else 1
    seen = model.estimate(np.roll(photo, quarters * photo.shape[1] // 4, 1)[:, ::step].copy())

    def back(values: np.ndarray, axis: int = 0) -> np.ndarray:
        return np.roll(np.flip(values, axis) if mirrored else values, -quarters * values.shape[axis] // 4, axis)

    boundary = Boundary(**{name: back(line) for name, line in vars(seen.boundary).items()})
    return replace(seen, boundary=boundary, surfaces=back(seen.surfaces, 1))


def _averaged(estimates: Sequence[Estimate]) -> Estimate:
    """A line leans to the views that are sure of it, and its uncertainty takes in how far they differ."""
    lines = [estimate.boundary for estimate in estimates]
    latitudes = np.array([line.latitudes for line in lines])
    sigmas = np.array([(line.ceiling_sigma, line.floor_sigma) for line in lines])
    weights = 1 / np.maximum(sigmas, 1e-6)
    mean = np.average(latitudes, 0, weights)
    sigma = np.sqrt(np.average(sigmas**2 + (latitudes - mean) ** 2, 0, weights))
    return replace(
        estimates[0],
        boundary=Boundary(mean[0], mean[1], sigma[0], sigma[1], np.mean([line.corner for line in lines], 0)),
        surfaces=np.mean([estimate.surfaces for estimate in estimates], 0),
        camera_height=float(np.exp(np.mean([np.log(estimate.camera_height) for estimate in estimates]))),
        camera_height_sigma=float(np.mean([estimate.camera_height_sigma for estimate in estimates])),
    )
