"""The MVL datasets (HM3D-MVL, MP3D-FPE-MVL, ZInD-MVL and the challenge's): rooms of frames, each with its pose."""

import re
from collections import defaultdict
from pathlib import Path
from statistics import median

from panoplan.errors import FormatError
from panoplan.formats.datasets.examples import Findings, SplitName
from panoplan.formats.datasets.scenes import Frame, Scene, Scenes
from panoplan.formats.mvl import decode_geometry
from panoplan.formats.reading import read_json, read_record

POSES = "geometry_info"
LABEL_FOLDERS = "labels/phi_coords", "labels/gt", "labels/layout_visible"

NOT_DOWNLOADED = "listed room with no frame in the folder"

# Within the challenge's toolkit, whose labelled frames are all for testing.
_TOOLKIT_DATA, _TOOLKIT_LISTS, _PILOT_LABELS = "assets/data/mvl_data", "data/scene_list", "gt"
_SPLITS: dict[str, SplitName] = {"test": "test", "pilot": "test", "train": "train", "val": "valid"}


def read_mvl(root: Path) -> Scenes | None:
    """None for a folder in another format. `root` may also be one of its scene lists, or the folder above it."""
    lists = [root] if root.is_file() else None
    above = root.resolve().parent
    beside = [root.parent, above.parent, above.parent.parent / _TOOLKIT_DATA]
    candidates = beside if lists else [root] if (root / POSES).is_dir() else sorted(root.glob("*/"))
    folders = [folder for folder in candidates if (folder / POSES).is_dir()][: 1 if lists else None]
    if not folders and lists and "scene_list" in root.name:
        raise FormatError(f"{root}: its dataset is not beside it: copy it into the folder that holds {POSES}/")
    if not folders:
        return None
    if len(folders) > 1:
        raise FormatError(f"{root} holds several datasets: give one of them, such as {folders[0]}")
    folder, found = folders[0], Findings()
    photos = _by_stem(folder, ["img"], (".jpg", ".jpeg", ".png"))
    labels = _by_stem(folder, LABEL_FOLDERS, (".npz", ".npy"))
    scenes, taken, present = [], set[str](), _by_stem(folder, [POSES], (".json",)).keys() | photos.keys()
    for room, split, names in _rooms(folder, lists or _scene_lists(folder)):
        if names and present.isdisjoint(names) and not any(map(_is_path, names)):
            found.passed_over[NOT_DOWNLOADED] += 1
            continue
        if split is None and any(labels[name].parent.name == _PILOT_LABELS for name in names if name in labels):
            split = "test"
        frames, ceilings = [], []
        for name in (name for name in dict.fromkeys(names) if name not in taken):
            taken.add(name)
            with found.reading(file := folder / POSES / f"{name}.json"):
                if _is_path(name):
                    raise FormatError(f"{name!r} in the list of {room} is not a frame's name")
                at = decode_geometry(read_json(file))
                photo = photos.get(name, folder / "img" / f"{name}.jpg")
                frames.append(Frame(name, photo, at.pose, at.camera_height, room, labels.get(name)))
                ceilings += [at.ceiling_height / at.camera_height] if at.ceiling_height and at.camera_height else []
        if frames:
            scenes.append(Scene(room, tuple(frames), split, True, median(ceilings) if ceilings else None))
    return Scenes("mvl", tuple(scenes), tuple(found.problems), dict(found.passed_over))


def _is_path(name: str) -> bool:
    return bool(re.search(r"[/\\:\0]|^\.*$", name))


def _scene_lists(folder: Path) -> list[Path]:
    """Test lists come first, so that a frame in two lists is never trained on."""
    above = folder.resolve().parent
    places = folder, folder / "scene_list", above / "scene_list", above.parent.parent / _TOOLKIT_LISTS
    lists = next(filter(None, (list(place.glob("*scene_list*.json")) for place in places)), [])
    return sorted(lists, key=lambda file: (["test", "valid", "train", None].index(_split_of(file)), file))


def _by_stem(root: Path, folders: list[str] | tuple[str, ...], suffixes: tuple[str, ...]) -> dict[str, Path]:
    paths = (path for folder in reversed(folders) for path in sorted((root / folder).glob("*")))
    return {path.stem: path for path in paths if path.suffix.lower() in suffixes}


def _split_of(scene_list: Path) -> SplitName | None:
    """A list that names both training and testing is never learnt from."""
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", scene_list.stem).lower())
    return next((split for start, split in _SPLITS.items() if any(word.startswith(start) for word in words)), None)


def _rooms(folder: Path, lists: list[Path]) -> list[tuple[str, SplitName | None, list[str]]]:
    """With no scene list, frames whose names differ only in the last number are one room."""
    rooms = []
    for file in (file for file in lists if not file.name.startswith(".")):
        try:
            listed = read_record(file, dict[str, list[str]], "a scene list, from each room to its frames")
        except FormatError as error:
            raise FormatError(f"{file}: {error}") from None
        for room, names in listed.items():
            rooms.append((room, _split_of(file), [re.sub(r"(?i)\.(jpe?g|png)$", "", name.strip()) for name in names]))
    if rooms:
        return rooms
    by_room = defaultdict(list)
    for file in sorted((folder / POSES).glob("[!.]*.json")):
        by_room[re.sub(r"(_pano)?_\d+$", "", file.stem)].append(file.stem)
    return [(room, None, names) for room, names in by_room.items()]
