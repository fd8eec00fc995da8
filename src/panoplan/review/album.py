"""The photos that a plan can be made from: its own, and those that were dropped on the page."""

import os
import re
from collections import defaultdict
from pathlib import Path

from msgspec import Struct

from panoplan.drawing.words import printable
from panoplan.errors import PanoplanError, PhotoError, UsageError
from panoplan.photo import suffixes
from panoplan.photo.find import find_photos, numbered
from panoplan.plan.plan import Plan
from panoplan.review.folder import Folder, UnknownError
from panoplan.review.listing import id_of
from panoplan.review.photos import Photos
from panoplan.runtime.atomic import write_atomic

UPLOADED = "photos"  # the folder, within the results
MAX_OFFERED = 1001  # one more than a plan takes, so that it is refused and not cut short
LONGEST_STEM = 60  # characters, which every file system takes


class Photo(Struct):
    id: str
    name: str


class Shelf(Struct):
    name: str
    photos: list[Photo]


class Album:
    """The page names a photo only by an id that it was given here."""

    def __init__(self, folder: Folder, photos: Photos) -> None:
        self._folder, self._photos = folder, photos
        self._paths: dict[str, Path] = {}

    def path_of(self, id: str) -> Path:
        if id not in self._paths:
            raise UnknownError("that photo is not in the folder: load the page again")
        return self._paths[id]

    def sorted_for(self, plan: Plan | None) -> tuple[list[Shelf], list[Photo]]:
        """Each storey's photos, and the spare ones. In a folder with no results yet, every photo is wanted."""
        root, is_new = self._folder.root, not self._folder.listing.entries
        searched = root if is_new else root / UPLOADED
        found = [photo.path for photo in find_photos([searched]).photos] if searched.is_dir() else []
        inside = [path for path in found if path.resolve().is_relative_to(root)][:MAX_OFFERED]
        storeys = self._storeys_of(plan) if plan else [*_by_folder(inside).items()] if is_new else [("", [])]
        taken = {os.path.realpath(path) for _, paths in storeys for path in paths}
        spare = (path for path in inside if os.path.realpath(path) not in taken)
        return [Shelf(name, list(map(self._offer, paths))) for name, paths in storeys], list(map(self._offer, spare))

    def add(self, name: str, content: bytes) -> Photo:
        """Under its own name if that is free. No file is replaced, and none is stored twice under one name."""
        given, folder = Path(re.sub(r'[<>:"/\\|?*]', "_", printable(name))), self._folder.root / UPLOADED
        if given.suffix.lower() not in suffixes.PHOTOS or not content:
            raise PhotoError("not a photo: panoplan reads JPEG, PNG, TIFF, WebP and AVIF")
        if folder.is_symlink():
            raise UsageError(f"{folder} is a link, so no photo is put there: remove it, or use another folder")
        stem = given.stem.strip(". ").replace(".walls", "-walls")[-LONGEST_STEM:] or "photo"
        with self._folder.locked():
            for path in (folder / f"{choice}{given.suffix}" for choice in numbered(stem)):
                if not os.path.lexists(path):
                    write_atomic(path, content)
                if not path.is_symlink() and path.is_file() and path.read_bytes() == content:
                    break
        return self._offer(path)

    def _storeys_of(self, plan: Plan) -> list[tuple[str, list[Path]]]:
        """A photo that cannot be found is listed all the same, so that no plan is made without it by mistake."""
        paths = defaultdict(list)
        removed = [(each.storey, plan.rooms[0], camera) for each in plan.removed for camera in each.cameras]
        own = [(plan.rooms[camera.room].storey, plan.rooms[camera.room], camera) for camera in plan.cameras]
        own += [(0, plan.rooms[0], camera) for camera in plan.outside]
        for storey, room, camera in own + removed:
            try:
                paths[storey].append(self._photos.path_of(room, camera))
            except PanoplanError:
                paths[storey].append(Path(os.devnull, camera.photo.name))
        return [(storey.name, sorted(set(paths[index]))) for index, storey in enumerate(plan.storeys)]

    def _offer(self, path: Path) -> Photo:
        self._paths[id := id_of(str(path))] = path
        return Photo(id, printable(path.name))


def _by_folder(photos: list[Path]) -> dict[str, list[Path]]:
    from panoplan.registration.storeys import storeys_by_folder

    return (storeys_by_folder(photos, only_if_named=True) if photos else {}) or {"": photos}
