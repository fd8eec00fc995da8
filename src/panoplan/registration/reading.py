"""From photos to views that agree on which way is up."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from panoplan.errors import NoRoomError, PhotoError
from panoplan.formats.reading import sha256_of
from panoplan.geometry.boundary import Boundary
from panoplan.inference.model import Model
from panoplan.inference.upright import view_level
from panoplan.photo.open import open_panorama
from panoplan.registration.pose_edges import SURE, find_edges
from panoplan.registration.retrieval import Catalogue
from panoplan.registration.view import View, view_of
from panoplan.runtime.cache import cached
from panoplan.runtime.progress import Progress, quietly
from panoplan.runtime.threads import map_on_cores

UPRIGHT = np.cos(np.radians(45))
WITNESSES = 3

NO_ROOM = "no room found: the picture does not show walls under a ceiling"


def read_views(
    photos: Sequence[Path], model: Model, effort: int = 1, progress: Progress = quietly
) -> tuple[list[View], dict[Path, str]]:
    """And why each of the other photos is refused."""

    def read(photo: Path, as_taken: bool = False) -> View | str:
        try:
            view = _view_of(_digest_of(photo), model.sha256, effort, as_taken, photo=photo, model=model)
        except PhotoError as error:
            return str(error)
        return replace(view, photo=photo) if view else NO_ROOM

    views, refused = [], {}
    for done, (photo, result) in enumerate(zip(photos, map_on_cores(read, photos), strict=True), 1):
        if isinstance(result, View):
            views.append(result)
        else:
            refused[photo] = result
        progress("Measuring", done, len(photos))
    again = [view.photo for view, wrong in zip(views, wrongly_turned(views), strict=True) if wrong]
    as_taken = {view.photo: view for view in map_on_cores(lambda p: read(p, True), again) if isinstance(view, View)}
    return [as_taken.get(view.photo, view) for view in views], refused


@cached
def _view_of(
    photo_sha256: str, model_sha256: str, effort: int, as_taken: bool, *, photo: Path, model: Model
) -> View | None:
    """With no path, so that a photo may be renamed."""
    panorama = open_panorama(photo)
    try:
        level = view_level(panorama, _trusting_the_camera(model) if as_taken else model, effort, may_mirror=False)
    except NoRoomError:
        return None
    check_finite(level.estimate.boundary)
    return view_of(Path(), panorama, level)


def _digest_of(photo: Path) -> str:
    if not (os.path.isfile(photo) and os.access(photo, os.R_OK)):  # noqa: PTH113 (`Path.is_file` can raise)
        open_panorama(photo)  # which names the cause
    return sha256_of(photo)


def check_finite(boundary: Boundary) -> None:
    """The ray-casting kernels would index by a boundary that is not, unchecked."""
    if not np.isfinite([*boundary.latitudes, boundary.ceiling_sigma, boundary.floor_sigma]).all():
        raise PhotoError("the model's estimate of it is not a number: the model is damaged")


def _trusting_the_camera(model: Model) -> Model:
    """A model that finds every photo upright."""
    return replace(model, run=lambda photo: {**model.run(photo), "up": np.array([[0.0, 0.0, 1.0]])})


def wrongly_turned(views: Sequence[View]) -> list[bool]:
    """The network alone can take a dark, patterned ceiling for a floor.

    Where most photos are upright, so is each of the rest, unless it fits them as the network turned it.
    """
    upright = np.array([view.photo_to_level[2, 2] > UPRIGHT for view in views])
    if upright.all() or upright.mean() < 0.5:
        return [False] * len(views)
    affinities = Catalogue([view.features for view in views]).affinities(upright.astype(int))

    def is_wrong(index: int) -> bool:
        if upright[index]:
            return False
        likely = [other for other in np.argsort(-affinities[index]) if upright[other]][:WITNESSES]
        return not any(edge.evidence > 2 * SURE for other in likely for edge in find_edges(views[index], views[other]))

    return list(map_on_cores(is_wrong, range(len(views))))
