"""The plans and rooms in a folder of results, the most doubtful first."""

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


class _Marks(Struct):
    corrected: bool = False
    draft: bool = False


class _Glance(_Marks):
    """As little of a file as the list needs, since there may be thousands."""

    format: str = ""
    name: str = ""
    photo: str | None = None
    area_range: Range | None = None
    doubt: float | None = None
    title: str = ""
    rooms: list[_Marks] = []


class Entry(Struct):
    id: str
    file: str  # within the folder, without its suffix
    name: str
    doubt: float
    status: Status
    rooms: int  # of a plan, and 0 for a lone room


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


def list_results(root: Path, earlier: Listing | None = None) -> Listing:
    """Plans come first, and what is accepted last. Only files that changed since the `earlier` listing are read."""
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
        if glance.format.startswith(("panoplan.plan/", "panoplan.room/")):
            entry = _entry(within, glance)
            listing.entries.append(entry)
            listing.files[entry.id] = found.path
            listing.photos.extend([f"{folder}{os.sep}{glance.photo}"] if glance.photo else [])
    listing.entries.sort(key=lambda entry: (entry.status == "accepted", not entry.rooms, -entry.doubt, entry.file))
    return listing


def entry_of(within: str, text: str) -> Entry:
    """`within` is the path of its file from the top of the results."""
    return _entry(within, msgspec.json.decode(text, type=_Glance))


def _entry(within: str, glance: _Glance) -> Entry:
    statuses = {status_of(each.corrected, each.draft) for each in glance.rooms or [glance]}
    status: Status = "draft" if len(statuses) > 1 else statuses.pop()
    file = printable(within[: -len(".json")])
    return Entry(id_of(within), file, glance.name or glance.title, _doubt(glance), status, len(glance.rooms))


def _doubt(glance: _Glance) -> float:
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
