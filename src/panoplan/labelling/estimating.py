"""What each frame of a scene shows once it is level: by a model, or from a folder of estimates."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from panoplan.errors import FormatError, PhotoError
from panoplan.formats.datasets.scenes import Frame, Scene
from panoplan.formats.mvl import COLUMNS, read_phi_coords
from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.lines import turned_lines
from panoplan.geometry.rotation import angle_between, upright
from panoplan.inference.estimate import MAX_LATITUDE, MIN_LATITUDE, SIDES, boundary_from
from panoplan.inference.model import Model
from panoplan.photo.open import open_panorama
from panoplan.photo.resample import rotate_panorama
from panoplan.registration.checking import CONVENTION
from panoplan.registration.reading import check_finite, read_views
from panoplan.registration.view import View
from panoplan.runtime.threads import map_on_cores

LEVEL_ENOUGH = np.radians(0.02)
NEAR_AXIS = np.radians(10)  # a world's axis this near the cameras' mean up is taken for up
MAX_TILT = np.radians(30)  # past this, a room's lines need not cross each of a photo's columns once
TOO_TILTED = "it is tilted by over 30°, which phi_coords cannot describe"


@dataclass(frozen=True)
class Estimator:
    model: Model | None  # needed unless there are both poses and estimates
    estimates: Path | None = None
    truthful: bool = False  # a published frame's true label stands in for its estimate

    def views_of(self, scene: Scene, done: Callable[[], None]) -> tuple[list[View], dict[Path, str]]:
        """And why each other photo has none. `done` is called after each."""
        up, read, refused = up_of(scene), dict[Path, View](), dict[Path, str]()
        by_poses = any(frame.pose for frame in scene.frames) and (scene.published or self.estimates)
        if not by_poses:
            assert self.model is not None
            found, refused = read_views([frame.photo for frame in scene.frames], self.model, 1, lambda *_: done())
            read = {view.photo: view for view in found}

        def estimate(frame: Frame) -> View | None:
            try:
                view = self._by_its_pose(frame, up) if by_poses else read.get(frame.photo)
                if view and self.estimates and not by_poses:
                    lines = Boundary.exact(self.from_file(frame, view.photo_to_level))
                    return replace(view, estimate=replace(view.estimate, boundary=lines))
                return view
            except (PhotoError, FormatError) as error:
                refused[frame.photo] = str(error)
                return None

        views = []
        for view in map_on_cores(estimate, scene.frames):
            views += [view] if view else []
            if by_poses:
                done()
        return views, refused

    def _by_its_pose(self, frame: Frame, up: Floats) -> View:
        """`up` is that of the scene's world."""
        if frame.pose is None:
            raise FormatError("the file of poses has no row for it")
        own_up = up @ frame.pose.photo_to_world
        photo_to_level = upright(own_up) if angle_between(own_up, np.eye(3)[2]) > LEVEL_ENOUGH else np.eye(3)
        if self.truthful and (true := frame.true_lines()) is not None:
            boundary = Boundary.exact(levelled(true, photo_to_level))
        elif self.estimates:
            boundary = Boundary.exact(self.from_file(frame, photo_to_level))
        else:
            assert self.model is not None
            model = self.model.lines_only or self.model
            check_finite(
                boundary := boundary_from(model.run(_level_pixels(frame.photo, photo_to_level, model.width)), 0)
            )
        return View.of_lines(frame.photo, photo_to_level, boundary)

    def from_file(self, frame: Frame, photo_to_level: Floats) -> Floats:
        """Its latitudes (2, COLUMNS), in that level frame."""
        npz, npy = (Path(f"{self.estimates}/{frame.name}{suffix}") for suffix in (".npz", ".npy"))
        file = npy if os.path.lexists(npy) and not os.path.lexists(npz) else npz
        try:
            return levelled(read_phi_coords(file), photo_to_level)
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
    if (photo_to_level == np.eye(3)).all():
        return open_panorama(photo, width).pixels
    return rotate_panorama(open_panorama(photo).pixels, photo_to_level, width)


def in_photo(latitudes: Floats, photo_to_level: Floats) -> Floats:
    """Lines of a level frame, as the photo itself shows them."""
    _check_tilt(photo_to_level)
    return turned_lines(latitudes, photo_to_level.T, COLUMNS)


def levelled(latitudes: Floats, photo_to_level: Floats) -> Floats:
    _check_tilt(photo_to_level)
    return SIDES * (SIDES * turned_lines(latitudes, photo_to_level, COLUMNS)).clip(MIN_LATITUDE, MAX_LATITUDE)


def _check_tilt(photo_to_level: Floats) -> None:
    if photo_to_level[2, 2] < np.cos(MAX_TILT):
        raise FormatError(f"{TOO_TILTED}. If the photo is level, note that {CONVENTION}")
