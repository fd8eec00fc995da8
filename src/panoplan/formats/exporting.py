"""From a room or plan to its files."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from threading import Lock

from panoplan.drawing.options import Options
from panoplan.errors import FormatError, UsageError
from panoplan.formats.photos import Photos
from panoplan.formats.registry import FORMATS, PHOTO_WIDTH, Export
from panoplan.photo.find import numbered
from panoplan.plan.plan import Plan, Subject
from panoplan.runtime.atomic import write_atomic

_BY_SUFFIX = {".jpeg": "jpg", ".txt": "label_cor", ".htm": "html"}
_LOCK = Lock()  # one for all, since formats share libraries


def check_formats(names: str | Iterable[str]) -> list[str]:
    """Each once, from a list or from text with commas."""
    listed = names.split(",") if isinstance(names, str) else names
    formats = list(dict.fromkeys(name.strip().lower() for name in listed if name.strip()))
    if unknown := [name for name in formats if name not in FORMATS]:
        raise UsageError(f"there is no format {unknown[0]!r}: choose from {', '.join(FORMATS)}")
    for name in formats:
        if (extra := FORMATS[name].extra) and find_spec(extra[1]) is None:
            cure = f'run pip install ".[{extra[0]}]" in a clone of panoplan'
            raise FormatError(f"{name.upper()} needs the {extra[0]} extra, as {extra[1]} is not installed: {cure}")
    return formats


def export_to(subject: Subject, path: Path, format: str | None, options: Options) -> Path:
    """In the format that the suffix names unless `format` does. Gives the file, or the folder of a plan's files."""
    clean = f"{path.suffix[1:]}_clean" * path.name.lower().endswith((".clean.glb", ".clean.obj"))
    formats = check_formats([format or clean or _BY_SUFFIX.get(path.suffix.lower(), path.suffix[1:] or path.name)])
    if not formats:
        raise UsageError(f"{path} names no format: end it in one, as in plan.svg")
    contents = contents_of(Export(subject, path, options=options), formats[0])
    spare_photos(subject, contents)
    written = [write_atomic(*file) for file in contents.items()]
    return path if path in written else written[0].parent


def contents_of(export: Export, format: str) -> dict[Path, bytes]:
    contents, how = {}, FORMATS[format]
    if not (parts := parts_of(export, format)):
        raise FormatError(f"no camera stands inside its room, so the plan has no {format} files")
    for part in parts:
        with nullcontext() if how.threadsafe else _LOCK:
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
    folder = folder_of(export.path, format)
    parts: dict[str, Export] = {}
    for camera in plan.cameras:
        if (room := plan.rooms[camera.room]).holds(camera):
            stem = next(stem for stem in numbered(camera.photo.stem) if stem.casefold() not in parts)
            path = folder / f"{stem}{how.ending}"
            parts[stem.casefold()] = Export(room.seen_from(camera), path, Photos([camera], PHOTO_WIDTH), export.options)
    return list(parts.values())


def folder_of(path: Path, format: str) -> Path:
    """For the files of a plan's cameras."""
    name, ending = path.name, FORMATS[format].ending
    return path.with_name(name.removesuffix(ending) if name[1:].endswith(ending) else path.stem)


def paths_of(export: Export, format: str) -> list[Path]:
    return [path for part in parts_of(export, format) for path in (part.path, *FORMATS[format].companions(part))]


def spare_photos(subject: Subject, paths: Iterable[Path]) -> None:
    plan = Plan.of(subject)
    photos = [camera.photo for camera in (*plan.cameras, *plan.outside)] + [left.photo for left in plan.unplaced]
    for path in filter(Path.exists, paths):
        if any(path.samefile(photo) for photo in filter(os.path.exists, photos)):
            kind = "plan" if isinstance(subject, Plan) else "room"
            raise UsageError(f"{path} is the {kind}'s own photo, and would be lost: export to another name")
