"""Tell a dataset's format from its folder, and read it."""

import os
from pathlib import Path

from panoplan.errors import FormatError
from panoplan.formats.datasets.examples import Dataset
from panoplan.formats.datasets.folders import read_folders
from panoplan.formats.datasets.matterport import read_matterport
from panoplan.formats.datasets.structured3d import read_structured3d
from panoplan.formats.datasets.zind import read_zind


def read_dataset(root: Path, photos: Path | None = None, labels: bool = True) -> Dataset:
    """Every photo under `root`, with its label if it has a sound one. No photo is decoded.

    `photos` is a folder to search for photos that are not where their labels expect them.
    """
    root, photos = _folder(root), _folder(photos) if photos else None
    try:
        published = (read(root, photos, labels) for read in (read_zind, read_structured3d, read_matterport))
        dataset = next(filter(None, published), None) or read_folders(root, photos, labels)
    except OSError as error:
        raise FormatError(f"{error.filename}: cannot be read: {error.strerror}") from None
    if not dataset.examples:
        raise FormatError(f"{root}: {_why_empty(dataset)}")
    return dataset


def _folder(given: Path) -> Path:
    folder = Path(os.path.normpath(Path(given).absolute()))
    if not os.path.isdir(folder):  # noqa: PTH112 (`Path.is_dir` raises where it may not look)
        cause = "a file: give the dataset's folder, unpacked" if os.path.lexists(folder) else "no such folder"
        raise FormatError(f"{given}: {cause}")
    return folder


def _why_empty(dataset: Dataset) -> str:
    if dataset.problems:
        return f"nothing in it can be used. The first problem of {len(dataset.problems):,} is {dataset.problems[0]}"
    counts = ", ".join(f"{count:,} {cause}" for cause, count in dataset.passed_over.items())
    return f"it holds no photos{f' (passed over: {counts})' if counts else ''}: give a folder of 360° photos"
