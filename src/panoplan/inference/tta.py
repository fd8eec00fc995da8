"""Show the network a level photo turned or mirrored: in one standard way, or in several whose answers are averaged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from panoplan.errors import UsageError
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import column_longitudes
from panoplan.inference.estimate import Estimate
from panoplan.inference.model import Model
from panoplan.inference.recognition import Recognition


@dataclass(frozen=True)
class Symmetry:
    """One of the eight ways of showing a level photo that keep its walls square to it."""

    quarters: int = 0  # turns to the right, which come first
    mirrored: bool = False

    @classmethod
    def canonical(cls, photo: Pixels) -> Self:
        """The one that brings the photo's bright side to within 45° right of its centre.

        A network is not quite symmetric. This way it is shown the same picture whichever way the camera faced, and
        whether or not the file was mirrored.
        """
        brightness = cv2.reduce(photo, 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F)[0].sum(1)
        eighths = np.angle(brightness @ np.exp(1j * column_longitudes(len(brightness)))) / (np.pi / 4)
        quarters = -round(eighths / 2)
        return cls(quarters % 4, bool(eighths + 2 * quarters < 0))

    def then(self, other: Self) -> Self:
        turn = -other.quarters if self.mirrored else other.quarters
        return type(self)((self.quarters + turn) % 4, self.mirrored != other.mirrored)

    def apply(self, values: np.ndarray, axis: int = 1) -> np.ndarray:
        """`axis` runs along the columns."""
        turned = np.roll(values, self.quarters * values.shape[axis] // 4, axis)
        return np.ascontiguousarray(np.flip(turned, axis)) if self.mirrored else turned

    def undo(self, values: np.ndarray, axis: int = 1) -> np.ndarray:
        unmirrored = np.flip(values, axis) if self.mirrored else values
        return np.roll(unmirrored, -self.quarters * values.shape[axis] // 4, axis)


# Each is as unlike those before it as can be.
VIEWS = tuple(Symmetry(quarters, index in (1, 3, 5, 7)) for index, quarters in enumerate((0, 2, 1, 3, 2, 0, 3, 1)))
MAX_EFFORT = len(VIEWS)


def check_effort(effort: int) -> None:
    if effort not in range(1, MAX_EFFORT + 1):
        raise UsageError(f"the effort must be a whole number from 1 to {MAX_EFFORT}, not {effort!r}")


def estimate_through(photo: Pixels, model: Model, symmetry: Symmetry) -> Estimate:
    """The estimate of another view of the photo, put back in the photo's own frame."""
    seen = model.estimate(symmetry.apply(photo))
    return replace(
        seen,
        boundary=Boundary(**{name: symmetry.undo(line, 0) for name, line in vars(seen.boundary).items()}),
        surfaces=symmetry.undo(seen.surfaces),
        up=about_z(symmetry.quarters * np.pi / 2) @ (seen.up * [-1 if symmetry.mirrored else 1, 1, 1]),
        tokens=None if seen.tokens is None else symmetry.undo(seen.tokens),
        recognition=seen.recognition and _put_back(seen.recognition, symmetry),
    )


def _put_back(seen: Recognition, symmetry: Symmetry) -> Recognition:
    maps = {name: symmetry.undo(values) for name, values in vars(seen).items() if values.ndim > 1}
    if symmetry.mirrored:
        maps["uphill"][..., 1] *= -1
    return replace(seen, **maps)


def with_more_views(first: Estimate, shown: Symmetry, photo: Pixels, model: Model, effort: int) -> Estimate:
    """`first` is of the level `photo` as it was `shown`, and counts as one of the `effort` views."""
    more = [estimate_through(photo, model, shown.then(view)) for view in VIEWS[1:effort]]
    return _averaged([first, *more]) if more else first


def _averaged(estimates: Sequence[Estimate]) -> Estimate:
    """A line leans to the views that are sure of it, and its uncertainty takes in how far they differ."""
    lines = [estimate.boundary for estimate in estimates]
    latitudes = np.array([line.latitudes for line in lines])
    sigmas = np.array([(line.ceiling_sigma, line.floor_sigma) for line in lines])
    weights = 1 / np.maximum(sigmas, 1e-6)
    mean = np.average(latitudes, 0, weights)
    sigma = np.sqrt(np.average(sigmas**2 + (latitudes - mean) ** 2, 0, weights))
    recognitions = [estimate.recognition for estimate in estimates if estimate.recognition]
    return replace(
        estimates[0],
        boundary=Boundary(mean[0], mean[1], sigma[0], sigma[1], np.mean([line.corner for line in lines], 0)),
        surfaces=np.mean([estimate.surfaces for estimate in estimates], 0),
        camera_height=float(np.exp(np.mean([np.log(estimate.camera_height) for estimate in estimates]))),
        camera_height_sigma=float(np.mean([estimate.camera_height_sigma for estimate in estimates])),
        recognition=Recognition.mean(recognitions) if recognitions else None,
    )
