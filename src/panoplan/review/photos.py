"""The photos of a room or plan, and no other file."""

import io
import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from panoplan.errors import FormatError, PanoplanError, PhotoError
from panoplan.formats.datasets.rooms import PhotoFinder
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.pose import heading_of
from panoplan.geometry.rotation import about_z
from panoplan.photo.open import open_panorama
from panoplan.photo.resample import rotate_panorama
from panoplan.plan.camera import Camera
from panoplan.plan.plan import Plan, Subject
from panoplan.plan.room import Room
from panoplan.review.folder import UnknownError
from panoplan.review.sketch import photo_id, plan_of

WIDTH, THUMBNAIL_WIDTH = 2048, 256
LEVEL = 1e-3  # radians of tilt, which is a third of a pixel


class Photos:
    def __init__(self, results: Path, moved_to: Path | None) -> None:
        self._finder = PhotoFinder(moved_to)
        self._folders = [folder.resolve() for folder in (results, moved_to) if folder]

    def path_of(self, room: Room, camera: Camera) -> Path:
        """A room can name any file. It is believed if it knows the file's hash, or if the user gave that folder."""
        photo = self._finder.photo_of(replace(room, cameras=(camera,), corrected=True))
        if not camera.photo_sha256 and not any(photo.resolve().is_relative_to(folder) for folder in self._folders):
            raise FormatError(f"its photo {camera.photo} lies outside the results: give its folder, with --photos")
        return photo

    def vetted(self, subject: Subject) -> Subject:
        """A camera whose photo may not be used names no real file, so that formats that need one fail."""

        def found(room: Room, camera: Camera) -> Camera:
            try:
                return replace(camera, photo=self.path_of(room, camera))
            except PanoplanError:
                return replace(camera, photo=Path(os.devnull, camera.photo.name))

        def of(room: Room) -> Room:
            return replace(room, cameras=tuple(found(room, camera) for camera in room.cameras))

        return replace(subject, rooms=tuple(map(of, subject.rooms))) if isinstance(subject, Plan) else of(subject)

    def jpeg_of(self, subject: Subject, id: str) -> bytes:
        """Level, with its own heading. Only pixels are sent: none of the file's tags."""
        plan = plan_of(subject)
        camera = next((camera for camera in plan.cameras if photo_id(camera) == id), None)
        if camera is None:
            raise UnknownError("that photo is not in the plan")
        photo = self.path_of(plan.rooms[camera.room], camera)
        tilt = about_z(-heading_of(camera.photo_to_plan)) @ camera.photo_to_plan
        try:
            return _level_jpeg(photo, photo.stat().st_mtime_ns, tuple(tilt.round(5).flat))
        except PhotoError as error:
            raise PhotoError(f"its photo {photo}: {error}") from None


def thumbnail_of(photo: Path) -> bytes:
    """A file that is no panorama is refused here, and so before any plan is made of it."""
    return _jpeg(open_panorama(photo, THUMBNAIL_WIDTH).pixels)


@lru_cache(maxsize=64)
def _level_jpeg(photo: Path, written_at: int, tilt: tuple[float, ...]) -> bytes:
    pixels, turn = open_panorama(photo, WIDTH, enlarge=False, check=False).pixels, np.reshape(tilt, (3, 3))
    return _jpeg(pixels if np.allclose(turn, np.eye(3), atol=LEVEL) else rotate_panorama(pixels, turn, pixels.shape[1]))


def _jpeg(pixels: Pixels) -> bytes:
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, "JPEG", quality=88)
    return content.getvalue()
