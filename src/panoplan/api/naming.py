"""Choose the name of a room's or plan's files, so that nothing is replaced but its own earlier results."""

import os
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.exporting import check_formats, contents_of, parts_of, write_formats
from panoplan.formats.label_cor import WIDTH, to_pixels
from panoplan.formats.labels import read_label
from panoplan.formats.reading import bears
from panoplan.formats.registry import FORMATS, Export
from panoplan.formats.saved import load
from panoplan.geometry.corners import Corners
from panoplan.geometry.lengths import Units
from panoplan.photo.find import numbered
from panoplan.plan.plan import Plan, Subject
from panoplan.plan.room import Room


def name_for_measured(
    room: Subject, out: Path, name: Path, formats: Sequence[str], reserved: Container[str]
) -> tuple[Path, list[str]]:
    """The name, and the formats to write: those asked for, and any of its earlier files that would go out of date.

    `reserved` holds, in lower case, the names that other photos of the batch will want.
    """

    def formats_under(choice: Path) -> list[str] | None:
        if choice != name and str(choice).casefold() in reserved:
            return None
        earlier = _saved_under(out, choice)
        if earlier and not _is_replaced_by(earlier, room):
            return None
        own = files_of(earlier, out, choice) if earlier else {}
        written = list(dict.fromkeys([*formats, *own.values()]))
        paths = (path for format in written for path in _paths(room, out, choice, format))
        return None if any(os.path.lexists(path) and path not in own for path in paths) else written

    return next(
        (choice, written) for choice in map(Path, numbered(name)) if (written := formats_under(choice)) is not None
    )


def write_plan(
    plan: Plan, out: Path, formats: str | Iterable[str] = ("svg",), units: Units = "metres"
) -> tuple[Path, ...]:
    """`out/plan.json` first, then the other formats. They become `plan-2` where something else has their name."""
    name, chosen = name_for_measured(plan, out, Path("plan"), check_formats(["json", *check_formats(formats)]), ())
    earlier = _saved_under(out, name)
    before = files_of(earlier, out, name) if earlier else {}
    written = write_formats(plan, out, name, chosen, units=units)
    for path in before.keys() - set(written):  # of a camera that the plan no longer has
        if not any(path.samefile(new) for new in written):
            path.unlink()
    return written


def name_for_export(subject: Subject, source: Path, out: Path, formats: Sequence[str], units: Units = "metres") -> Path:
    """The stem of its JSON file, if what is there under that name is its own or is what would be written."""

    def is_free(choice: Path) -> bool:
        json = FORMATS["json"].path_in(out, choice)
        beside = json.exists() and json.samefile(source)
        own = files_of(subject, out, choice) if beside else {}
        other = None if beside else _saved_under(out, choice)
        if other and _as_saved(other, json) != _as_saved(subject, json):
            return False  # measuring that one again would take these files for its own
        for format in formats:
            there = [path for path in _paths(subject, out, choice, format) if path.exists() and path not in own]
            export = Export(subject, FORMATS[format].path_in(out, choice), units=units)
            contents = contents_of(export, format) if there else {}
            if not all(_is_same(path, contents[path], format) for path in there):
                return False
        return True

    return next(filter(is_free, map(Path, numbered(source.stem))))


def _is_same(path: Path, content: bytes, format: str) -> bool:
    volatile = FORMATS[format].volatile or b"^$"
    return path.is_file() and re.sub(volatile, b"", path.read_bytes()) == re.sub(volatile, b"", content)


def _as_saved(subject: Subject, path: Path) -> object:
    return FORMATS["json"].encode(Export(subject, path))


def _saved_under(out: Path, name: Path) -> Subject | None:
    try:
        return load(FORMATS["json"].path_in(out, name))
    except FormatError:
        return None


def _is_replaced_by(earlier: Subject, new: Subject) -> bool:
    """Whether it is an uncorrected result for a photo at the same path, or for one that has moved there."""
    before, now = Plan.of(earlier), Plan.of(new)
    if isinstance(earlier, Plan) != isinstance(new, Plan) or any(room.corrected for room in before.rooms):
        return False
    if isinstance(earlier, Room) and not earlier.made_by:
        return False
    places = {os.path.realpath(photo) for photo in [c.photo for c in now.cameras] + [u.photo for u in now.unplaced]}
    digests = {camera.photo_sha256 for camera in now.cameras} - {None}
    return any(
        os.path.realpath(camera.photo) in places or (camera.photo_sha256 in digests and not camera.photo.exists())
        for camera in before.cameras
    )


def _parts(subject: Subject, out: Path, name: Path, format: str) -> list[Export]:
    return parts_of(Export(subject, FORMATS[format].path_in(out, name)), format)


def _paths(subject: Subject, out: Path, name: Path, format: str) -> Iterator[Path]:
    for part in _parts(subject, out, name, format):
        yield from (part.path, *FORMATS[format].companions(part))


def files_of(subject: Subject, out: Path, name: Path) -> dict[Path, str]:
    """What panoplan has written of it, with each file's format. Corner files may be labels, so they must match it."""
    return {
        path: format
        for format, how in FORMATS.items()
        for part in _parts(subject, out, name, format)
        if part.path.is_file() and (_holds(part.path, part.room) if how.folder else bears(part.path, how.signature))
        for path in (part.path, *how.companions(part))
    }


def _holds(path: Path, room: Room) -> bool:
    try:
        found = to_pixels(read_label(path, WIDTH).corners)
    except FormatError:
        return False
    own = to_pixels(Corners.of(room.layout, room.photo_to_room))
    return found.shape == own.shape and np.allclose(np.sort(found, 0), np.sort(own, 0), atol=0.01)
