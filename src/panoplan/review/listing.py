"""The rooms in a folder of results, the most doubtful first."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from panoplan.drawing.words import printable
from panoplan.errors import FormatError
from panoplan.formats.reading import read_text
from panoplan.plan.uncertainty import Range

Status: TypeAlias = Literal["measured", "draft", "accepted"]


class _Glance(Struct):
    """As little of a file as the list needs, since there may be thousands."""

    format: str = ""
    name: str = ""
    photo: str | None = None
    area_range: Range | None = None
    doubt: float | None = None
    corrected: bool = False
    draft: bool = False


class Entry(Struct):
    id: str
    file: str  # within the folder, without its suffix
    name: str
    doubt: float
    status: Status


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    files: dict[str, str]  # by id
    photos: list[str]  # where the rooms say that they are
    notes: list[str]  # on the files that were passed over
    glances: dict[tuple[str, int, int, int], _Glance]  # by path, inode, time and size


def status_of(corrected: bool, draft: bool) -> Status:
    return "draft" if draft else "accepted" if corrected else "measured"


def id_of(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:20]


def list_rooms(root: Path, earlier: Listing | None = None) -> Listing:
    """Accepted rooms come last. A file that has not changed since the `earlier` listing is not read again."""
    listing, decoder = Listing([], {}, [], [], {}), msgspec.json.Decoder(_Glance)
    known = earlier.glances if earlier else {}
    for folder, found in _json_files(str(root)):
        within, text = found.path[len(str(root)) :].lstrip(os.sep).replace(os.sep, "/"), ""
        try:
            if not found.is_file(follow_symlinks=False):
                raise FormatError("it is a link, or not an ordinary file")
            state = found.stat()
            key = found.path, found.inode(), state.st_mtime_ns, state.st_size
            if (glance := known.get(key)) is None:
                text = read_text(Path(found.path))
                glance = decoder.decode(text)
            listing.glances[key] = glance
        except (FormatError, OSError, msgspec.DecodeError, RecursionError) as error:
            if not text or '"panoplan.' in text:
                listing.notes.append(printable(f"{within} was passed over: {error}"))
            continue
        if glance.format.startswith("panoplan.plan/"):
            cure = "correct each photo's room here, and see the plan with panoplan export --format html"
            listing.notes.append(printable(f"{within} was passed over, as it is a plan: {cure}"))
        elif glance.format.startswith("panoplan.room/"):
            status = status_of(glance.corrected, glance.draft)
            entry = Entry(id_of(within), printable(within[: -len(".json")]), glance.name, _sigma(glance), status)
            listing.entries.append(entry)
            listing.files[entry.id] = found.path
            listing.photos.extend([f"{folder}{os.sep}{glance.photo}"] if glance.photo else [])
    listing.entries.sort(key=lambda entry: (entry.status == "accepted", -entry.doubt, entry.file))
    return listing


def _sigma(glance: _Glance) -> float:
    """A file that states none is judged by the width of its area's range."""
    if glance.doubt is not None:
        return glance.doubt
    least, most = glance.area_range or (0, 0)
    return (most - least) / (most + least) if 0 < least <= most else 0


def _json_files(folder: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Links to folders are not followed, since they lead out of the results."""
    try:
        with os.scandir(folder) as scan:
            entries = [entry for entry in scan if not entry.name.startswith(".")]
    except OSError:
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _json_files(entry.path)
        elif entry.name.lower().endswith(".json"):
            yield folder, entry
