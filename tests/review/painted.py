"""Folders of results whose photos show their rooms exactly."""

import json
from pathlib import Path

import numpy as np
from made_up import OPENINGS, layout_of, room_of
from PIL import Image

from panoplan.formats.reading import sha256_of
from panoplan.formats.room_json import encode_room
from panoplan.geometry.pose import heading_of
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import column_longitudes, row_latitudes
from panoplan.plan.room import Provenance
from panoplan.plan.uncertainty import Ranges
from panoplan.runtime.atomic import write_atomic

SOUTH, EAST, NORTH, WEST = COLOURS = (230, 220, 30), (20, 30, 230), (230, 20, 30), (200, 30, 200)
TURN = about_z(0.5)
HOSTILE = "</script><img src=x onerror=alert(1)> & $plan"


def paint(layout, photo_to_room):
    """Each wall of a box in its own colour."""
    distance, wall = layout.cast(column_longitudes(512) - heading_of(photo_to_room))
    height = layout.camera_height + distance * np.tan(row_latitudes(256))[:, None]
    pixels = np.array(COLOURS, np.uint8)[wall % 4][None].repeat(256, 0)
    pixels[height < 0], pixels[height > layout.ceiling_height] = 90, 240
    return pixels


def add_room(out: Path, name: str, /, **fields) -> Path:
    """The box of `made_up` with an estimated scale. Its photo goes in `photos`, beside `out`."""
    layout, photo = fields.pop("layout", layout_of(openings=OPENINGS)), out.parent / "photos" / f"{name}.png"
    photo.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(paint(layout, TURN)).save(photo)

    def about(figure, factor):
        return figure / factor, figure * factor

    walls = tuple(about(length, 1.16) for length in layout.wall_lengths.tolist())
    usual = {
        "ranges": Ranges(about(20, 1.33), about(18, 1.16), about(2.8, 1.14), about(1.6, 1.12), walls),
        "scale_from": "estimated",
        "photo_to_room": TURN,
        "made_by": Provenance("0.1.0", sha256_of(photo), "0" * 64, "auto", None),
    }
    file = out / f"{name}.json"
    return write_atomic(file, encode_room(room_of(layout, photo, **(usual | fields)), file))


def rewrite(file: Path, **fields) -> None:
    file.write_text(json.dumps(json.loads(file.read_text()) | fields))
