"""Structured3D, as published and as HorizonNet's script extracts it."""

import re
from collections.abc import Iterator
from pathlib import Path

from panoplan.formats.datasets.examples import Dataset, Example, Findings, Problem, SplitName
from panoplan.formats.datasets.horizonnet import read_label_cor
from panoplan.photo.find import REPEATED

FIRST_VALID_SCENE, FIRST_TEST_SCENE = 3000, 3250

_SCENE = re.compile(r"scene_\d{5}")


def read_structured3d(root: Path, photos: Path | None, labels: bool) -> Dataset | None:
    """None for a folder in another format. Of a room's nine renderings, the furnished one in raw light is taken."""
    folders = [root, *root.glob("scene_*"), *root.glob("Structured3D/scene_*")]
    scenes = sorted(folder for folder in folders if _SCENE.fullmatch(folder.name))
    rooms = [(scene.name, *room) for scene in scenes for room in _rooms_of(scene)]
    if not rooms:
        return None
    found, seen = Findings(), set()
    for scene, room, photo, file in rooms:
        id, label = f"{scene}_{room}", None
        if id in seen:
            found.passed_over[REPEATED] += 1
        elif not photo.is_file():
            found.problems.append(Problem(file, f"its photo {photo} is missing: unpack the scene's panoramas again"))
        else:
            if labels:
                with found.reading(file):
                    label = read_label_cor(file, photo, aligned=True)
            seen.add(id)
            found.examples.append(Example(id, photo, _split_of(scene), scene, label, aligned=True))
    return found.dataset("structured3d")


def _rooms_of(scene: Path) -> Iterator[tuple[str, Path, Path]]:
    """Each room's number, photo and label."""
    for folder in sorted(scene.glob("2D_rendering/*/panorama")):
        yield folder.parent.name, folder / "full" / "rgb_rawlight.png", folder / "layout.txt"
    extracted = [*scene.glob("rgb/[0-9]*_rgb_rawlight.png"), *scene.glob("layout/[0-9]*_layout.txt")]
    for room in sorted({file.name.partition("_")[0] for file in extracted}):
        yield room, scene / "rgb" / f"{room}_rgb_rawlight.png", scene / "layout" / f"{room}_layout.txt"


def _split_of(scene: str) -> SplitName:
    number = int(scene.removeprefix("scene_"))
    return "train" if number < FIRST_VALID_SCENE else "valid" if number < FIRST_TEST_SCENE else "test"
