"""What each frame of a scene shows once it is level: by a model, or from a folder of estimates."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.datasets.scenes import Frame, Scene
from panoplan.formats.mvl import COLUMNS, read_phi_coords
from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.lines import resampled, turned_lines
from panoplan.geometry.rotation import angle_between, upright
from panoplan.inference.estimate import MAX_LATITUDE, MIN_LATITUDE, SIDES, boundary_from
from panoplan.multiview.labelling.conventions import CONVENTION

if TYPE_CHECKING:
    from panoplan.inference.model import Model
    from panoplan.registration.shot import Shot

LEVEL_ENOUGH = np.radians(0.02)
NEAR_AXIS = np.radians(10)  # a world's axis this near the cameras' mean up is taken for up
MAX_TILT = np.radians(30)  # past this, a room's lines need not cross each of a photo's columns once
TOO_TILTED = "it is tilted by over 30°, which phi_coords cannot describe"


@dataclass(frozen=True, eq=False)
class Seen:
    frame: Frame
    photo_to_level: Floats
    latitudes: Floats  # (2, COLUMNS), in its level frame
    sigmas: Floats | None = None
    shot: "Shot | None" = None  # to place it by, where it has no pose

    def in_photo(self, latitudes: Floats) -> Floats:
        """Lines of its level frame, as the photo itself shows them."""
        _check_tilt(self.photo_to_level)
        return turned_lines(latitudes, self.photo_to_level.T, COLUMNS)

    def true_lines(self) -> Floats | None:
        """In its level frame."""
        lines = self.frame.true_lines()
        return None if lines is None else _levelled(lines, self.photo_to_level)


@dataclass(frozen=True)
class Estimator:
    model: "Model | None"  # needed unless there are both poses and estimates
    estimates: Path | None = None
    truthful: bool = False  # a published frame's true label stands in for its estimate

    def __call__(self, frame: Frame, scene: Scene, up: Floats) -> Seen:
        """`up` is that of the scene's world. Raises PhotoError or FormatError, which do not name the photo."""
        if frame.pose is None or not (scene.published or self.estimates):
            seen = self._by_its_lines(frame)
            return self.from_file(frame, seen.photo_to_level, seen.shot) if self.estimates else seen
        own_up = up @ frame.pose.photo_to_world
        photo_to_level = upright(own_up) if angle_between(own_up, np.eye(3)[2]) > LEVEL_ENOUGH else np.eye(3)
        if self.truthful and (true := frame.true_lines()) is not None:
            return Seen(frame, photo_to_level, _levelled(true, photo_to_level))
        if self.estimates:
            return self.from_file(frame, photo_to_level)
        assert self.model is not None
        model = self.model.lines_only or self.model
        boundary = boundary_from(model.run(_level_pixels(frame.photo, photo_to_level, model.width)), 0)
        return Seen(frame, photo_to_level, *_lines_of(boundary))

    def with_one_way_up(self, seen: list[Seen]) -> list[Seen]:
        """Those with no pose that the model turned over in error are read again, as they were taken."""
        if not (shots := [each.shot for each in seen if each.shot]):
            return seen
        from panoplan.registration.way_up import trusting_the_camera, wrongly_turned

        assert self.model is not None
        trusting = replace(self, model=trusting_the_camera(self.model))
        return [
            trusting._by_its_lines(each.frame) if wrong else each
            for each, wrong in zip(seen, wrongly_turned(shots), strict=True)
        ]

    def _by_its_lines(self, frame: Frame) -> Seen:
        from panoplan.inference.upright import view_level
        from panoplan.photo.open import open_panorama
        from panoplan.registration.shot import shot_of

        assert self.model is not None
        panorama = open_panorama(frame.photo)
        view = view_level(panorama, self.model)
        shot = None if frame.pose else shot_of(panorama, view)
        return Seen(frame, view.photo_to_level, *_lines_of(view.estimate.boundary), shot)

    def from_file(self, frame: Frame, photo_to_level: Floats, shot: "Shot | None" = None) -> Seen:
        npz, npy = (Path(f"{self.estimates}/{frame.name}{suffix}") for suffix in (".npz", ".npy"))
        file = npy if os.path.lexists(npy) and not os.path.lexists(npz) else npz
        try:
            return Seen(frame, photo_to_level, _levelled(read_phi_coords(file), photo_to_level), shot=shot)
        except FormatError as error:
            raise FormatError(f"its estimate {file}: {error}") from None


def up_of(scene: Scene) -> Floats:
    """By the poses alone: the cameras' common up, or else the world's axis that is near their mean."""
    ups = np.array([frame.pose.photo_to_world[:, 2] for frame in scene.frames if frame.pose])
    if scene.published or not len(ups):
        return np.eye(3)[2]
    mean = np.median(ups, 0) + 1e-12
    mean /= np.linalg.norm(mean)
    axis = np.eye(3)[np.abs(mean).argmax()] * np.sign(mean)
    return axis if np.median(ups @ mean) < np.cos(np.radians(0.2)) and axis @ mean > np.cos(NEAR_AXIS) else mean


def _level_pixels(photo: Path, photo_to_level: Floats, width: int) -> Pixels:
    from panoplan.photo.open import open_panorama
    from panoplan.photo.resample import rotate_panorama

    if (photo_to_level == np.eye(3)).all():
        return open_panorama(photo, width).pixels
    return rotate_panorama(open_panorama(photo).pixels, photo_to_level, width)


def _lines_of(boundary: Boundary) -> tuple[Floats, Floats]:
    sigmas = np.array([boundary.ceiling_sigma, boundary.floor_sigma])
    if not np.isfinite([boundary.latitudes, sigmas]).all():  # the kernels would index by them, unchecked
        raise FormatError("the model's estimate of it is not a number: the model is damaged")
    return resampled(boundary.latitudes, COLUMNS), resampled(sigmas, COLUMNS)


def _levelled(latitudes: Floats, photo_to_level: Floats) -> Floats:
    _check_tilt(photo_to_level)
    return SIDES * (SIDES * turned_lines(latitudes, photo_to_level, COLUMNS)).clip(MIN_LATITUDE, MAX_LATITUDE)


def _check_tilt(photo_to_level: Floats) -> None:
    if photo_to_level[2, 2] < np.cos(MAX_TILT):
        raise FormatError(f"{TOO_TILTED}. If the photo is level, note that {CONVENTION}")
