"""Photos made ready to learn from: levelled once, with their labels, and kept on disk."""

import io
import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image
from torch import Tensor

from panoplan.errors import PhotoError
from panoplan.formats.datasets import Annotation, Example
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.inference.model import Model
from panoplan.inference.upright import ZENITH, view_level
from panoplan.photo.decode import decode
from panoplan.photo.level import find_axes
from panoplan.photo.open import open_panorama
from panoplan.photo.panorama import Panorama
from panoplan.photo.resample import rotate_panorama
from panoplan.runtime.atomic import write_atomic
from panoplan.training.cached import digest

KEPT_WIDTH = 1024


@dataclass(frozen=True, eq=False, slots=True)
class Levelled:
    example: Example
    key: str  # changes with the photo's file
    folder: Path | None  # that holds its level copy; None for a photo that is taken as it is

    @property
    def photo_to_level(self) -> Floats:
        return np.array(json.loads((self.folder / f"{self.key}.json").read_text())) if self.folder else np.eye(3)

    @property
    def label(self) -> Annotation:
        assert self.example.label is not None
        return self.example.label

    @property
    def layout(self) -> Layout:
        """Its label, in camera heights, in the frame of its level picture."""
        return self.label.layout(self.photo_to_level)

    def pixels(self, width: int) -> Tensor:
        if self.folder is None:
            return torch.tensor(decode(self.example.photo, 2 * width).resized(width, width // 2))
        # Its own copy needs no checks, and this way takes half as long, which a GPU waits on.
        copy = cv2.imdecode(np.fromfile(self.folder / f"{self.key}.jpg", np.uint8), cv2.IMREAD_COLOR_RGB)
        return torch.from_numpy(cv2.resize(np.asarray(copy), (width, width // 2), interpolation=cv2.INTER_AREA))


@dataclass(frozen=True)
class Leveller:
    folder: Path
    model: Model  # says which way is up, and whether there is a room, where a dataset does not vouch for them
    follows_paper: bool  # a dataset's photos are then not levelled again, and outdoor scenes are kept

    def __call__(self, example: Example) -> Levelled:
        """Raises PhotoError for a photo that is damaged or shows no room."""
        photo = self.entry(example)
        if photo.folder is None:
            open_panorama(example.photo, 256)
        elif not (self.folder / f"{photo.key}.json").exists():
            self._keep(example, photo.key)
        return photo

    def entry(self, example: Example) -> Levelled:
        """Where the photo is, or will be, kept."""
        try:
            stamp = example.photo.stat()
        except OSError as error:
            raise PhotoError(f"cannot be read: {error.strerror}") from None
        key = digest(f"{example.photo.resolve()} {stamp.st_size} {stamp.st_mtime_ns} {_own_frame(example)}")
        return Levelled(example, key, None if example.aligned and self.follows_paper else self.folder)

    def _keep(self, example: Example, key: str) -> None:
        photo_to_level = _own_frame(example)
        panorama = open_panorama(example.photo, KEPT_WIDTH)
        if photo_to_level is None and (example.aligned or self.follows_paper):
            photo_to_level = find_axes(panorama).photo_to_level(ZENITH)
        elif photo_to_level is None:
            photo_to_level = view_level(panorama, self.model).photo_to_level
        _write_level(panorama, photo_to_level, self.folder, key)


def keep_level(photo: Path, photo_to_level: Floats, folder: Path, key: str) -> None:
    """For a photo whose level frame is known."""
    if not (folder / f"{key}.json").exists():
        _write_level(open_panorama(photo, KEPT_WIDTH), photo_to_level, folder, key)


def _write_level(panorama: Panorama, photo_to_level: Floats, folder: Path, key: str) -> None:
    content = io.BytesIO()
    picture = Image.fromarray(rotate_panorama(panorama.pixels, photo_to_level, KEPT_WIDTH))
    picture.save(content, "JPEG", quality=95, subsampling=0)
    write_atomic(folder / f"{key}.jpg", content.getvalue())
    write_atomic(folder / f"{key}.json", json.dumps(photo_to_level.tolist()))


def _own_frame(example: Example) -> Floats | None:
    """That of one of panoplan's own rooms. A dataset's photo may be level only roughly, and face any way."""
    return example.label.photo_to_level if example.label and not example.aligned else None
