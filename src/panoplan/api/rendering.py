"""Labelled synthetic rooms, as a dataset on disk."""

import io
import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import get_args

import numpy as np
from PIL import Image

from panoplan.errors import UsageError
from panoplan.formats.label_cor import WIDTH, encode_label_cor
from panoplan.formats.room_json import encode_room
from panoplan.formats.whole import PathLike, write_whole
from panoplan.geometry.corners import Corners
from panoplan.geometry.room import MeasuredRoom, exact_ranges
from panoplan.render.shapes import RoomShape
from panoplan.render.views import View, render_view

WIDTHS = range(128, 8193, 2)
MOST_PHOTOS = 1_000_000


def render_rooms(
    out: PathLike,
    *,
    rooms: int = 10,
    views: int = 1,
    seed: int = 0,
    width: int = WIDTH,
    shape: RoomShape | None = None,
    device: str = "cpu",
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Path]:
    """Write `views` photos of each room with their labels, and return the photos' paths.

    With no `shape`, the rooms are a mix of all of them.
    """
    if width not in WIDTHS:
        raise UsageError(f"the width must be an even number from {WIDTHS[0]} to {WIDTHS[-1]}, not {width}")
    if min(rooms, views) < 1 or rooms * views > MOST_PHOTOS:
        raise UsageError(f"rooms and views must each be at least 1, and make at most {MOST_PHOTOS:,} photos")
    if shape not in (None, *get_args(RoomShape)):
        raise UsageError(f"there is no shape {shape!r}: choose from {', '.join(get_args(RoomShape))}")

    def render(index: int) -> Path:
        room, view = divmod(index, views)
        return _write(
            render_view(seed, room, view, width, shape, device), Path(out), f"s{seed}_room{room:05d}_{view:03d}"
        )

    photos, pool = [], ThreadPoolExecutor(os.cpu_count())
    try:
        for photo in pool.map(render, range(rooms * views)):
            photos.append(photo)
            progress(len(photos), rooms * views)
    finally:
        pool.shutdown(cancel_futures=True)
    return photos


def _write(view: View, out: Path, name: str) -> Path:
    """The photo comes last, so that none is ever without its labels."""
    photo, label, layout = out / "img" / f"{name}.jpg", out / "rooms" / f"{name}.json", view.layout
    room = MeasuredRoom(layout, exact_ranges(layout), view.seen, "camera_height", photo, view.photo_to_room)
    write_whole(label, encode_room(room, label))
    write_whole(out / "label_cor" / f"{name}.txt", encode_label_cor(Corners.of(layout, view.photo_to_room)))

    heading = math.atan2(view.photo_to_room[1, 0], view.photo_to_room[0, 0])
    boundary, arrays, jpeg = layout.turned(-heading).boundary(view.pixels.shape[1]), io.BytesIO(), io.BytesIO()
    np.savez(
        arrays,
        ceiling_latitude=boundary.ceiling_latitude,
        floor_latitude=boundary.floor_latitude,
        position=view.position,
        photo_to_room=view.photo_to_room,
    )
    write_whole(out / "views" / f"{name}.npz", arrays.getvalue())
    Image.fromarray(view.pixels).save(jpeg, "JPEG", quality=95)
    return write_whole(photo, jpeg.getvalue())
