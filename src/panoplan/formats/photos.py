"""The photos that a room or plan was made from."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar, cast

from panoplan.errors import PhotoError
from panoplan.formats.reading import sha256_of
from panoplan.geometry.arrays import Pixels
from panoplan.photo.find import find_photos
from panoplan.photo.open import open_panorama
from panoplan.plan.camera import Camera
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room

Either = TypeVar("Either", bound=Room | Plan)


def with_photos_from(subject: Either, folder: Path) -> Either:
    """Each photo is looked for by its name and content. One that is not found stays where it was."""
    found = [photo.path for photo in find_photos([folder]).photos]

    def moved(camera: Camera) -> Camera:
        namesakes = (path for path in found if path.name == camera.photo.name)
        return replace(camera, photo=next((path for path in namesakes if _is_photo_of(camera, path)), camera.photo))

    def with_moved(room: Room) -> Room:
        return replace(room, cameras=tuple(map(moved, room.cameras)))

    if isinstance(subject, Plan):
        return cast(
            Either,
            replace(subject, rooms=tuple(map(with_moved, subject.rooms)), outside=tuple(map(moved, subject.outside))),
        )
    return cast(Either, with_moved(cast(Room, subject)))


@dataclass(frozen=True)
class Photos(Sequence[Pixels]):
    """One for each camera, opened when it is asked for and not kept, since a plan may have hundreds."""

    cameras: Sequence[Camera]
    width: int
    enlarged: bool = True  # whether a smaller photo is brought up to `width`

    def __len__(self) -> int:
        return len(self.cameras)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return replace(self, cameras=self.cameras[index])
        camera = self.cameras[index]
        if not still_there(camera):
            cure = "give the folder that holds it, with --photos"
            raise PhotoError(f"its photo {camera.photo} has moved or changed: {cure}")
        try:
            return open_panorama(camera.photo, self.width, enlarge=self.enlarged, check=False).pixels
        except PhotoError as error:
            raise PhotoError(f"its photo {camera.photo}: {error}") from None


def still_there(camera: Camera) -> bool:
    return _is_photo_of(camera, camera.photo)


def _is_photo_of(camera: Camera, path: Path) -> bool:
    exists = os.path.isfile(path)  # noqa: PTH113 (`Path.is_file` can raise)
    return exists and (camera.photo_sha256 is None or camera.photo_sha256 == sha256_of(path))
