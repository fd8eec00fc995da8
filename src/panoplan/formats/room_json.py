"""panoplan's own room file. It is of version 2 only where a reader of version 1 would flatten its ceiling."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.reading import convert
from panoplan.formats.records import (
    CameraRecord,
    RoomRecord,
    Row,
    camera_from,
    camera_record,
    check_format,
    check_layout,
    json_text,
    photo_path,
    record_of,
    relative_path,
    room_from,
    rotation_from,
    with_true_ranges,
)
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, signed_area
from panoplan.plan.room import Room, ScaleSource


class _File(RoomRecord, kw_only=True):
    photo: str | None = None
    photo_to_room: tuple[Row, Row, Row] = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    photo_sha256: str | None = None
    other_cameras: Annotated[tuple[CameraRecord, ...], msgspec.Meta(max_length=2000)] = ()


def encode_room(room: Room, path: Path) -> str:
    """The text of the file that is to be at `path`. A room of a plan is moved, to have a camera over its origin."""
    tail: dict[str, Any] = {}
    if room.cameras:
        first, *others = (
            sorted(room.cameras, key=lambda camera: not room.holds(camera)) if room.cameras[1:] else room.cameras
        )
        room = room.seen_from(first, *others) if first.position[2] < room.ceiling_height else room
        tail |= {} if room.made_by else {"photo_sha256": first.photo_sha256}
        tail |= {"other_cameras": [camera_record(camera, path) for camera in room.cameras[1:]]} if others else {}
    photo = relative_path(room.photo, path) if room.photo else None
    head = {"format": f"panoplan.room/{2 if room.facets else 1}", "name": room.name, "photo": photo}
    fields = msgspec.structs.asdict(record_of(room))
    del fields["storey"], fields["placement"]  # which mean something only in a plan
    return json_text(head | {"photo_to_room": room.photo_to_room.tolist()} | fields | tail)


def is_room(content: Any) -> bool:
    return isinstance(content, dict) and str(content.get("format")).startswith("panoplan.room/")


def decode_room(content: Any, path: Path) -> Room:
    """From the parsed JSON of the file at `path`."""
    record = _record(content)
    photo = photo_path(record.photo, path) if record.photo else None
    room = room_from(record).with_photo(photo, rotation_from(record.photo_to_room, "photo_to_room"))
    first = (replace(camera, photo_sha256=camera.photo_sha256 or record.photo_sha256) for camera in room.cameras)
    others = (camera_from(camera, order, path) for order, camera in enumerate(record.other_cameras, 1))
    return with_true_ranges([replace(room, cameras=(*first, *others))], [record])[0]


def decode_room_shape(content: Any) -> tuple[Layout, Floats, ScaleSource]:
    """The bare layout, `photo_to_room` and `scale_from`.

    No wall's number is kept, so here the floor may run clockwise, or repeat a corner as a closed ring does.
    """
    record = _record(content)
    floor = np.array(record.floor)
    floor = floor[(floor != np.roll(floor, -1, 0)).any(1)]
    if len(floor) < 3:
        raise FormatError("the floor has fewer than 3 different corners")
    layout = Layout(floor if signed_area(floor) > 0 else floor[::-1], record.camera_height, record.ceiling_height)
    check_layout(layout)
    return layout, rotation_from(record.photo_to_room, "photo_to_room"), record.scale_from


def _record(content: Any) -> _File:
    check_format(content, "room")
    return convert(content, _File, "a valid room")
