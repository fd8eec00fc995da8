"""HorizonNet's pair of folders, `img/` and `label_cor/`, alone or one for each split."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from panoplan.errors import FormatError
from panoplan.formats.datasets.checks import check_plan
from panoplan.formats.datasets.examples import LEVEL, Annotation, SplitName
from panoplan.formats.datasets.names import split_of_folder
from panoplan.formats.label_cor import WIDTH, decode_label_cor
from panoplan.formats.reading import read_text
from panoplan.photo.gpano import has_shape
from panoplan.photo.pillow import stored_size

PHOTOS, LABELS = "img", "label_cor"
RELABELLED = "finetune_general"  # photos of the other splits, labelled again as more than boxes


@dataclass(frozen=True)
class Pair:
    """The folder that holds `img/`, and perhaps `label_cor/`."""

    folder: Path
    split: SplitName | None
    split_by_stem: dict[str, SplitName]  # for `finetune_general`, whose photos keep the split that they came from

    @classmethod
    def at(cls, folder: Path) -> Self:
        others: dict[str, SplitName] = {}
        if folder.name == RELABELLED:
            for photos in sorted(folder.parent.glob(f"*/{PHOTOS}"), reverse=True):
                if split := split_of_folder(photos.parent):
                    others |= {path.stem: split for path in photos.iterdir() if others.get(path.stem) != "test"}
        return cls(folder, split_of_folder(folder), others)

    def split_of(self, stem: str) -> SplitName | None:
        return self.split_by_stem.get(stem, self.split)


def read_label_cor(file: Path, photo: Path, aligned: bool) -> Annotation:
    """Its pixels are those of the photo, at the photo's own size."""
    text, width = read_text(file), _width_of(photo)
    try:
        corners = decode_label_cor(text, width)
    except FormatError:
        if width != WIDTH and _fits(text, WIDTH):
            raise FormatError(
                f"its points fit a {WIDTH} x {WIDTH // 2} picture, and its photo is {width} pixels wide: "
                f"multiply them by {width / WIDTH:g}, or resize the photo"
            ) from None
        raise
    check_plan(corners.floor[:, :2] / -corners.floor[:, 2:])
    return Annotation(corners, LEVEL if aligned else None)


def _fits(text: str, width: int) -> bool:
    with suppress(FormatError):
        decode_label_cor(text, width)
        return True
    return False


def _width_of(photo: Path) -> int:
    if not (size := stored_size(photo)):
        raise FormatError(f"its photo {photo} cannot be read: copy or export it again")
    width, height = size
    if not has_shape(size, 2):
        raise FormatError(f"its photo is {width} x {height}, not the whole sphere: label one twice as wide as high")
    return width
