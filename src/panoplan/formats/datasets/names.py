"""What the names of photos and folders say in the published datasets."""

import os
import re
from pathlib import Path
from typing import Literal, TypeAlias

from panoplan.formats.datasets.examples import SplitName

Source: TypeAlias = Literal["panocontext", "stanford2d3d", "matterportlayout", "structured3d", "zind"]

_IDS: dict[Source, re.Pattern[str]] = {
    "panocontext": re.compile(r"(?P<home>pano_.+|PC(ts|val)?_\d{4})"),
    "stanford2d3d": re.compile(r"camera_[0-9a-f]{32}_(?P<home>[A-Za-z]+_\d+).*|(?P<area>area\d)_\d{4}|camera_.+"),
    "matterportlayout": re.compile(r"(?P<home>[0-9A-Za-z]{11})_[0-9a-f]{32}"),
    "structured3d": re.compile(r"(?P<home>scene_\d{5})_\d+"),
    "zind": re.compile(r"(?P<home>\d+)_floor_-?\d+_partial_room_\d+_pano_\d+"),
}
_SPLITS: dict[str, SplitName] = {
    **dict.fromkeys(("train", "training", "unlabelled", "unlabeled"), "train"),
    **dict.fromkeys(("valid", "val", "validation"), "valid"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def source_of(id: str) -> Source | None:
    """The published dataset whose ids look like this one."""
    return next((source for source, pattern in _IDS.items() if pattern.fullmatch(id)), None)


def home_of(id: str, source: Source) -> str:
    """A Stanford2D3D name gives the room but not the building, so rooms of one name count as one home."""
    match = _IDS[source].fullmatch(id)
    return next(filter(None, match.groupdict().values()), id) if match else id


def split_named(name: str) -> SplitName | None:
    """Of `valid`, `mp3d_val` or `st3d_valid_full_raw_light`, for example."""
    return _SPLITS.get(re.sub(r"^(?:mp3d|st3d)_([a-z]+).*", r"\1", name.lower()))


def split_of_folder(folder: Path) -> SplitName | None:
    """By its own name, or that of the folder that it links to."""
    return split_named(folder.name) or split_named(Path(os.path.realpath(folder)).name)
