"""Labels and predictions in any of the formats that hold one room's corners, and which belong together."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.datasets.matterport import LABEL_FOLDERS, listed_labels
from panoplan.formats.datasets.names import split_named
from panoplan.formats.horizonnet import decode_horizonnet
from panoplan.formats.label_cor import decode_label_cor
from panoplan.formats.matterport import decode_matterport, is_matterport, is_matterport_file, photo_stem_of
from panoplan.formats.plan_json import is_plan
from panoplan.formats.reading import read_json, read_text
from panoplan.formats.room_json import decode_room_shape, is_room
from panoplan.geometry.arrays import Floats
from panoplan.geometry.corners import MAX_CORNERS, Corners
from panoplan.geometry.layout import Layout, signed_area

# These say what a file is, not which photo it is of.
FORMAT_FOLDERS = {"img", "image", "rooms", "label_cor", "horizonnet", *LABEL_FOLDERS}
_NOT_LABELS = {"readme", "license", "licence", "notice"}
_MVL_FILES = ("geometry_info", "scene_list__")  # how the names of its folder of poses and of its lists begin

Name = tuple[str, ...]  # the folders and the stem, in lower case


@dataclass(frozen=True, eq=False)
class Label:
    corners: Corners
    photo_to_level: Floats
    in_metres: Layout | None = None  # in its level frame; only a room file has one
    true_scale: bool = False  # whether those metres come from a known length


def read_label(path: Path, width: int) -> Label:
    """`width` is that of the pictures that `label_cor` text refers to."""
    if path.suffix.lower() != ".json":
        return Label(decode_label_cor(read_text(path), width), np.eye(3))
    content = read_json(path)
    if is_matterport(content):
        return Label(_corners_of(*decode_matterport(content)), np.eye(3))
    if not is_room(content):
        return Label(decode_horizonnet(content), np.eye(3))
    layout, photo_to_room, scale_from = decode_room_shape(content)
    return Label(Corners.of(layout, photo_to_room), photo_to_room, layout, scale_from != "estimated")


def _corners_of(plan: Floats, camera_height: float, ceiling_height: float) -> Corners:
    if not 3 <= len(plan) <= MAX_CORNERS or ceiling_height <= camera_height:
        raise FormatError(f"a room needs from 3 to {MAX_CORNERS} corners, and a ceiling above the camera")
    return Corners.of(Layout(plan if signed_area(plan) > 0 else plan[::-1], camera_height, ceiling_height), np.eye(3))


def find_labels(root: Path) -> dict[Name, Path]:
    """Of several files for one photo, the room file is taken before HorizonNet's, and that before text.

    One of MatterportLayout's split lists stands for the labels that it names.
    """
    if not root.is_dir():
        return {(_photo_stem(file).casefold(),): file for file in listed_labels(root) or [root]}
    found: dict[Name, Path] = {}
    paths = (path for path in root.rglob("*") if path.suffix.lower() in (".json", ".txt") and path.is_file())
    for path in sorted(paths, key=lambda path: (path.suffix.lower(), "horizonnet" in path.parts, path)):
        *folders, stem = (part.casefold() for part in (*path.parent.relative_to(root).parts, _photo_stem(path)))
        passed_over = any(part.startswith((".", "__macosx", *_MVL_FILES)) for part in (*folders, stem))
        if stem not in _NOT_LABELS and not passed_over and not _is_plan(path) and not _is_aside(path):
            found.setdefault((*(folder for folder in folders if folder not in FORMAT_FOLDERS), stem), path)
    return dict(sorted(found.items()))


def _photo_stem(path: Path) -> str:
    stem = photo_stem_of(path)
    return stem if stem != path.stem and is_matterport_file(path) else path.stem


def _is_aside(path: Path) -> bool:
    """MatterportLayout's split lists, and the vanishing points that LGT-Net and HorizonNet save."""
    is_list = split_named(path.stem) and (path.parent.name == "split" or path.stem.startswith("mp3d_"))
    return path.suffix == ".txt" and bool(is_list or path.stem.lower().endswith("_vp"))


def _is_plan(path: Path) -> bool:
    """A home's `plan.json` lies among the rooms of its photos, and is the label of none."""
    return path.name == "plan.json" and holds_plan(path)


def holds_plan(path: Path) -> bool:
    try:
        return path.suffix.lower() == ".json" and path.is_file() and is_plan(read_json(path))
    except FormatError:
        return False


class Pairing:
    """Finds a label's prediction: the one at the same place, or else the only one whose path ends as its own does."""

    def __init__(self, predictions: dict[Name, Path], labels: dict[Name, Path]) -> None:
        self._predictions = predictions
        self._spare: defaultdict[str, list[Name]] = defaultdict(list)
        self._wanting: defaultdict[str, list[Name]] = defaultdict(list)
        for names, others, by_stem in ((predictions, labels, self._spare), (labels, predictions, self._wanting)):
            for name in names.keys() - others.keys():
                by_stem[name[-1]].append(name)

    def prediction_for(self, label: Name) -> Path:
        if label in self._predictions:
            return self._predictions[label]
        spare, wanting = self._spare[label[-1]], self._wanting[label[-1]]
        fitting = [name for name in spare if _nested(name, label)]
        if not fitting:
            raise FormatError("there is no prediction for it")
        if len(fitting) > 1 or sum(_nested(fitting[0], name) for name in wanting) > 1:
            raise FormatError("several files share its name: give predictions and labels the same subfolders")
        return self._predictions[fitting[0]]


def _nested(a: Name, b: Name) -> bool:
    """Whether one ends with the other."""
    return a[-len(b) :] == b or b[-len(a) :] == a
