"""The JSON of MatterportLayout's labels, which PanoAnnotator and LGT-Net write too. Its lengths are not true metres."""

from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct

from panoplan.errors import FormatError
from panoplan.formats.reading import bears, convert
from panoplan.formats.records import Height, Row
from panoplan.geometry.arrays import Floats

PREDICTED = "_pred"  # ends the names of LGT-Net's results
ANNOTATOR_LABEL, ANNOTATOR_PHOTO = "label", "color"  # the stems in each of PanoAnnotator's folders

_KEY = "layoutPoints"


class _Point(Struct):
    xyz: Row  # right, down and backwards


class _Points(Struct):
    points: list[_Point]


class _Wall(Struct, rename="camel"):
    points_idx: tuple[int, int]


class _Walls(Struct):
    walls: list[_Wall]


class _File(Struct, rename="camel"):
    camera_height: Height  # nominal
    layout_height: Height
    layout_points: _Points
    layout_walls: _Walls


def is_matterport(content: Any) -> bool:
    return isinstance(content, dict) and _KEY in content


def is_matterport_file(file: Path) -> bool:
    return file.suffix.lower() == ".json" and bears(file, f'"{_KEY}"'.encode())


def photo_stem_of(file: Path) -> str:
    return ANNOTATOR_PHOTO if file.stem == ANNOTATOR_LABEL else file.stem.removesuffix("_label").removesuffix(PREDICTED)


def decode_matterport(content: Any) -> tuple[Floats, float, float]:
    """The floor's corners round the camera, either way, and the heights of the camera and the ceiling."""
    record = convert(content, _File, "a MatterportLayout label")
    points, order = record.layout_points.points, [wall.points_idx[0] for wall in record.layout_walls.walls]
    if sorted(order) != list(range(len(points))):
        raise FormatError(
            f"its {len(order)} walls do not each start at one of its {len(points)} points: list each once"
        )
    plan = np.array([(points[i].xyz[0], -points[i].xyz[2]) for i in order])
    return plan, record.camera_height, record.layout_height
