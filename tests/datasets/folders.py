"""Tiny datasets of known rooms, written from each format's own formulas."""

import json

import numpy as np
from made_up import WING, layout_of, room_of
from PIL import Image

from panoplan.formats.reading import sha256_of
from panoplan.formats.room_json import encode_room
from panoplan.plan.room import Provenance


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
    return path


def photo(path, width=1024, height=None):
    """Blank, with its path after the picture's end so that no two have the same bytes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("1", (width, height or width // 2)).save(path, "PNG")
    path.write_bytes(path.read_bytes() + bytes(path))
    return path


def label_cor(floor=WING, width=1024):
    lines = []
    for x, y in floor:
        column = width * (np.arctan2(x, y) / (2 * np.pi) + 0.5) - 0.5
        lines += [f"{column} {width / 2 * (0.5 - np.arctan2(z, np.hypot(x, y)) / np.pi) - 0.5}\n" for z in (1.2, -1.6)]
    return "".join(lines)


def pair(folder, name, floor=WING, width=1024):
    write(folder / "label_cor" / f"{name}.txt", label_cor(floor, width))
    return photo(folder / "img" / f"{name}.png", width)


def result(file, its_photo, layout=None, **fields):
    made_by = Provenance("0", sha256_of(its_photo), "", "auto", None)
    room = room_of(layout or layout_of(WING), its_photo, **({"made_by": made_by} | fields))
    write(file, encode_room(room, file))
    return room


def is_wing(label):
    """Whether it is the lopsided room, unmirrored and at its heading."""
    layout = label.layout(np.eye(3) if label.photo_to_level is None else label.photo_to_level).scaled(1.6)
    first = np.linalg.norm(layout.floor - WING[0], axis=1).argmin()
    return np.allclose(np.roll(layout.floor, -first, 0), WING, atol=1e-3) and abs(layout.ceiling_height - 2.8) < 1e-3


def matterport_label(order=(0, 1, 2, 3, 4, 5), y=0):
    """The points are stored in `order`, and the walls put them right."""
    return {
        "cameraHeight": 1.6,
        "layoutHeight": 2.8,
        "layoutPoints": {"points": [{"xyz": [WING[i][0], y, -WING[i][1]], "id": 0} for i in order]},
        "layoutWalls": {"walls": [{"pointsIdx": [order.index(i), order.index((i + 1) % 6)]} for i in range(6)]},
    }
