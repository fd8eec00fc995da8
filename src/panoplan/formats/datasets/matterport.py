"""MatterportLayout, as published (`label_data/`, `mp3d_train.txt`) and as LGT-Net keeps it (`label/`, `split/`)."""

import re
from pathlib import Path

from panoplan.errors import FormatError
from panoplan.formats.datasets.checks import check_layout
from panoplan.formats.datasets.examples import LEVEL, SPLITS, Annotation, Dataset, Example, Findings, Problem, SplitName
from panoplan.formats.datasets.names import split_named
from panoplan.formats.matterport import decode_matterport, photo_stem_of
from panoplan.formats.reading import read_json, read_text
from panoplan.geometry.corners import Corners
from panoplan.photo.find import find_photos

NOT_LISTED = "in no split list"

LABEL_FOLDERS = ("label", "label_data")
_PARTS = ("image", "split", "data_list", *LABEL_FOLDERS)


def read_matterport(root: Path, photos: Path | None, labels: bool) -> Dataset | None:
    """None for a folder in another format. A photo is named `<house>_<pano>` or `<pano>`."""
    root = root.parent if root.name in _PARTS else root
    patterns = ["mp3d_*.txt", "data_list/mp3d_*.txt"] + (["split/*.txt"] if (root / "label").is_dir() else [])
    lists = sorted(file for pattern in patterns for file in root.glob(pattern) if split_named(file.stem))
    if not lists and not any(root.glob("label_data/*_label.json")):
        return None
    found = Findings()
    files = _label_files(root)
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


def listed_labels(split_list: Path) -> list[Path] | None:
    """The label files that one of its split lists names, present or not. None for any other file."""
    root = split_list.absolute().parent
    root = root.parent if root.name in _PARTS else root
    if not (split_list.suffix == ".txt" and split_named(split_list.stem) and (files := _label_files(root))):
        return None
    folder = next(iter(files.values())).parent
    return [files.get(id, folder / f"{id}.json") for id in _ids_in(split_list)]


def _label_files(root: Path) -> dict[str, Path]:
    return {photo_stem_of(file): file for name in LABEL_FOLDERS for file in root.glob(f"{name}/[!.]*.json")}


def _ids_in(split_list: Path) -> list[str]:
    lines = (line.partition("#")[0] for line in read_text(split_list).splitlines())
    return [id for line in lines if (id := "_".join(re.findall(r"[^\s,;|\"']+", line)))]


def _read_lists(lists: list[Path], found: Findings) -> dict[str, tuple[SplitName | None, Path]]:
    """Each id's split and list. One that is listed twice goes to test before validation, and that before training."""
    listed: dict[str, tuple[SplitName | None, Path]] = {}
    for split, file in ((split, file) for split in SPLITS[::-1] for file in lists if split_named(file.stem) == split):
        with found.reading(file):
            for id in _ids_in(file):
                if (first := listed.setdefault(id, (split, file)))[0] != split:
                    found.problems.append(Problem(file, f"it lists {id}, which stays in {first[1].name}: list it once"))
    return listed


def read_matterport_label(file: Path) -> Annotation:
    """Doors and windows are not labelled, and the lengths are not true metres."""
    return Annotation(Corners.of(check_layout(*decode_matterport(read_json(file))), LEVEL), LEVEL)
