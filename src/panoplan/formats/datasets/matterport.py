"""MatterportLayout, as published (`label_data/`, `mp3d_train.txt`) and as LGT-Net keeps it (`label/`, `split/`)."""

import re
from pathlib import Path

import numpy as np
from msgspec import Struct

from panoplan.errors import FormatError
from panoplan.formats.datasets.checks import check_layout
from panoplan.formats.datasets.examples import LEVEL, SPLITS, Annotation, Dataset, Example, Findings, Problem, SplitName
from panoplan.formats.datasets.names import split_named
from panoplan.formats.reading import read_record, read_text
from panoplan.formats.records import Height, Row
from panoplan.geometry.corners import Corners
from panoplan.photo.find import find_photos

NOT_LISTED = "in no split list"

_LABEL_FOLDERS = ("label", "label_data")
_PARTS = ("image", "split", "data_list", *_LABEL_FOLDERS)


class _Point(Struct):
    xyz: Row  # right, down and backwards


class _Points(Struct):
    points: list[_Point]


class _Wall(Struct, rename="camel"):
    points_idx: tuple[int, int]


class _Walls(Struct):
    walls: list[_Wall]


class _File(Struct, rename="camel"):
    camera_height: Height  # always 1.6, to which every room was scaled
    layout_height: Height
    layout_points: _Points
    layout_walls: _Walls


def read_matterport(root: Path, photos: Path | None, labels: bool) -> Dataset | None:
    """None for a folder in another format. A photo is named `<house>_<pano>` or `<pano>`."""
    root = root.parent if root.name in _PARTS else root
    patterns = ["mp3d_*.txt", "data_list/mp3d_*.txt"] + (["split/*.txt"] if (root / "label").is_dir() else [])
    lists = sorted(file for pattern in patterns for file in root.glob(pattern) if split_named(file.stem))
    if not lists and not any(root.glob("label_data/*_label.json")):
        return None
    found = Findings()
    files = {
        file.stem.removesuffix("_label"): file for name in _LABEL_FOLDERS for file in root.glob(f"{name}/[!.]*.json")
    }
    listed = _read_lists(lists, found) if lists else {id: (None, file) for id, file in files.items()}
    by_stem = {photo.path.stem: photo.path for photo in find_photos([root, *([photos] if photos else [])]).photos}
    found.passed_over[NOT_LISTED] = len(files.keys() - listed.keys())
    for id, (split, source) in sorted(listed.items()):
        house, _, pano = id.partition("_")
        photo, label = by_stem.get(id) or by_stem.get(pano), None
        if photo is None or not photo.is_file():
            cause = f"there is no photo {id}.png: put it in image/, or give the folder that holds it, with --photos"
            found.problems.append(Problem(files.get(id, source), cause))
            continue
        if labels:
            with found.reading(files.get(id, source)):
                if id not in files:
                    raise FormatError(f"it lists {id}, which has no label: unpack label_data.zip again")
                label = read_matterport_label(files[id])
        found.examples.append(Example(id, photo, split, house, label, aligned=True))
    return found.dataset("matterportlayout")


def _read_lists(lists: list[Path], found: Findings) -> dict[str, tuple[SplitName | None, Path]]:
    """Each id's split and list. One that is listed twice goes to test before validation, and that before training."""
    listed: dict[str, tuple[SplitName | None, Path]] = {}
    for split, file in ((split, file) for split in SPLITS[::-1] for file in lists if split_named(file.stem) == split):
        with found.reading(file):
            for line in read_text(file).splitlines():
                id = "_".join(re.findall(r"[^\s,;|\"']+", line.partition("#")[0]))
                if id and (first := listed.setdefault(id, (split, file)))[0] != split:
                    found.problems.append(Problem(file, f"it lists {id}, which stays in {first[1].name}: list it once"))
    return listed


def read_matterport_label(file: Path) -> Annotation:
    """Doors and windows are not labelled, and the lengths are not true metres."""
    record = read_record(file, _File, "a MatterportLayout label")
    points, order = record.layout_points.points, [wall.points_idx[0] for wall in record.layout_walls.walls]
    if sorted(order) != list(range(len(points))):
        raise FormatError(
            f"its {len(order)} walls do not each start at one of its {len(points)} points: list each once"
        )
    plan = np.array([(points[i].xyz[0], -points[i].xyz[2]) for i in order])
    return Annotation(Corners.of(check_layout(plan, record.camera_height, record.layout_height), LEVEL), LEVEL)
