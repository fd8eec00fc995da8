"""Choose the name of a room's files, so that nothing is replaced but that room's own earlier results."""

import os
from collections.abc import Container, Iterator, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from panoplan.api.room import FORMATS, Export, Room, load
from panoplan.errors import FormatError
from panoplan.formats.label_cor import WIDTH, to_pixels
from panoplan.formats.labels import read_label
from panoplan.geometry.corners import Corners


def name_for_measured(
    room: Room, out: Path, name: Path, formats: Sequence[str], reserved: Container[str]
) -> tuple[Path, list[str]]:
    """The name, and the formats to write: those asked for, and any of its earlier files that would go out of date.

    `reserved` holds, in lower case, the names that other photos of the batch will want.
    """

    def formats_under(choice: Path) -> list[str] | None:
        if choice != name and str(choice).casefold() in reserved:
            return None
        earlier = _room_at(FORMATS["json"].path_in(out, choice))
        own = _files_of(earlier, out, choice) if earlier and _is_replaced_by(earlier, room) else []
        in_the_way = (FORMATS[format].path_in(out, choice).exists() for format in formats if format not in own)
        return None if any(in_the_way) else list(dict.fromkeys([*formats, *own]))

    return next((choice, written) for choice in _choices(name) if (written := formats_under(choice)))


def name_for_export(room: Room, source: Path, out: Path, formats: Sequence[str]) -> Path:
    """The stem of the room's file, if what is there under that name is its own or is what would be written."""

    def is_free(choice: Path) -> bool:
        json = FORMATS["json"].path_in(out, choice)
        own = _files_of(room, out, choice) if json.exists() and json.samefile(source) else []
        paths = {format: FORMATS[format].path_in(out, choice) for format in formats if format not in own}
        return all(
            not path.exists() or path.read_bytes() == Export(room, path).content(format)
            for format, path in paths.items()
        )

    return next(filter(is_free, _choices(Path(source.stem))))


def _choices(name: Path) -> Iterator[Path]:
    yield name
    yield from (Path(f"{name}-{number}") for number in count(2))


def _room_at(path: Path) -> Room | None:
    try:
        return load(path)
    except FormatError:
        return None


def _is_replaced_by(earlier: Room, room: Room) -> bool:
    """Whether it is an uncorrected result for the photo at this path, or for one that has moved there."""
    if earlier.corrected or not (earlier.made_by and earlier.photo and room.made_by and room.photo):
        return False
    same_place = os.path.realpath(earlier.photo) == os.path.realpath(room.photo)
    return same_place or (earlier.made_by.photo_sha256 == room.made_by.photo_sha256 and not earlier.photo.exists())


def _files_of(room: Room, out: Path, name: Path) -> list[str]:
    """The formats in which this room is there. Corner files may be a person's labels, so theirs must match it."""
    paths = {format: how.path_in(out, name) for format, how in FORMATS.items()}
    return [
        format for format, path in paths.items() if path.exists() and (not FORMATS[format].folder or _holds(path, room))
    ]


def _holds(path: Path, room: Room) -> bool:
    try:
        found = to_pixels(read_label(path, WIDTH).corners)
    except FormatError:
        return False
    own = to_pixels(Corners.of(room.layout, room.photo_to_room))
    return found.shape == own.shape and np.allclose(np.sort(found, 0), np.sort(own, 0), atol=0.01)
