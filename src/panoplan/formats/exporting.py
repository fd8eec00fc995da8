"""From a room or plan to its files."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from panoplan.drawing.words import check_units
from panoplan.errors import FormatError, UsageError
from panoplan.formats.photos import Photos
from panoplan.formats.registry import FORMATS, PHOTO_WIDTH, Export
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.lengths import Units
from panoplan.photo.find import numbered
from panoplan.plan.plan import Plan, Subject
from panoplan.runtime.atomic import write_atomic

_BY_SUFFIX = {".jpeg": "jpg", ".txt": "label_cor", ".htm": "html"}


def check_formats(names: str | Iterable[str]) -> list[str]:
    """Each once, from a list or from text with commas."""
    listed = names.split(",") if isinstance(names, str) else names
    formats = list(dict.fromkeys(name.strip().lower() for name in listed if name.strip()))
    if unknown := [name for name in formats if name not in FORMATS]:
        raise UsageError(f"there is no format {unknown[0]!r}: choose from {', '.join(FORMATS)}")
    return formats


def write_formats(
    room: Subject,
    out: Path,
    name: Path,
    formats: Iterable[str],
    pixels: Pixels | None = None,
    units: Units = "metres",
) -> tuple[Path, ...]:
    """Nothing is written unless every format can be made. `pixels` is a room's photo, if it is open already."""
    contents: dict[Path, bytes] = {}
    for format in formats:
        export = Export(room, FORMATS[format].path_in(out, name), None if pixels is None else [pixels], units)
        contents |= contents_of(export, format)
    return _write(room, contents)


def export_to(subject: Subject, path: Path, format: str | None, units: Units) -> Path:
    """In the format that the suffix names unless `format` does. Gives the file, or the folder of a plan's files."""
    formats = check_formats([format or _BY_SUFFIX.get(path.suffix.lower(), path.suffix[1:] or path.name)])
    if not formats:
        raise UsageError(f"{path} names no format: end it in one, as in plan.svg")
    written = _write(subject, contents_of(Export(subject, path, units=units), formats[0]))
    return path if path in written else written[0].parent


def contents_of(export: Export, format: str) -> dict[Path, bytes]:
    check_units(export.units)
    contents, how = {}, FORMATS[format]
    if not (parts := parts_of(export, format)):
        raise FormatError(f"no camera stands inside its room, so the plan has no {format} files")
    for part in parts:
        encoded = how.encode(part)
        pieces = encoded if isinstance(encoded, tuple) else (encoded,)
        for path, piece in zip((part.path, *how.companions(part)), pieces, strict=True):
            contents[path] = piece.encode() if isinstance(piece, str) else piece
    return contents


def parts_of(export: Export, format: str) -> list[Export]:
    """In a format that describes one photo, a plan is a folder with a file for each camera that is in its room.

    So is a room with several cameras.
    """
    subject, plan, how = export.subject, Plan.of(export.subject), FORMATS[format]
    if not how.of_one_photo:
        return [export]
    if not isinstance(subject, Plan) and len(subject.cameras) < 2:
        return [replace(export, subject=subject.seen_from(*subject.cameras)) if subject.cameras else export]
    name = export.path.name
    folder = export.path.with_name(name.removesuffix(how.ending) if name[1:].endswith(how.ending) else export.path.stem)
    parts: dict[str, Export] = {}
    for camera in plan.cameras:
        if (room := plan.rooms[camera.room]).holds(camera):
            stem = next(stem for stem in numbered(camera.photo.stem) if stem.casefold() not in parts)
            path = folder / f"{stem}{how.ending}"
            parts[stem.casefold()] = Export(room.seen_from(camera), path, Photos([camera], PHOTO_WIDTH), export.units)
    return list(parts.values())


def _write(subject: Subject, contents: dict[Path, bytes]) -> tuple[Path, ...]:
    plan = Plan.of(subject)
    photos = [camera.photo for camera in plan.cameras] + [left.photo for left in plan.unplaced]
    for path in filter(Path.exists, contents):
        if any(path.samefile(photo) for photo in filter(os.path.exists, photos)):
            kind = "plan" if isinstance(subject, Plan) else "room"
            raise UsageError(f"{path} is the {kind}'s own photo, and would be lost: export to another name")
    return tuple(write_atomic(path, content) for path, content in contents.items())
