"""What earlier runs have left in a folder of results, so that a batch need not do it again."""

import os
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from panoplan.errors import FormatError
from panoplan.formats.reading import sha256_of
from panoplan.formats.registry import FORMATS, Export
from panoplan.formats.saved import load_room
from panoplan.geometry.lengths import Units
from panoplan.photo.find import Photo, numbered
from panoplan.plan.room import Provenance, Room
from panoplan.runtime.atomic import write_atomic

UNITS_NOTE = ".panoplan-units"  # the JSON is in metres whatever its drawings show, so it cannot tell


@dataclass(frozen=True)
class Finished:
    """A saved room that needs no measuring."""

    room: Room
    out: Path
    name: Path

    def files(self, format: str) -> tuple[Path, ...]:
        path = FORMATS[format].path_in(self.out, self.name)
        return path, *FORMATS[format].companions(Export(self.room, path))

    def lacking(self, formats: Iterable[str]) -> list[str]:
        """Those that are missing or out of date. Nothing that lies beside a corrected room is ever replaced."""
        if self.room.corrected:
            return [format for format in formats if not any(map(os.path.lexists, self.files(format)))]
        # The JSON is written first, so an older file is left over from a run that was cut short.
        measured, noted = _written_at(self.files("json")[0]), _written_at(self.out / UNITS_NOTE)
        written = {format: min(map(_written_at, self.files(format))) for format in formats}
        return [format for format, time in written.items() if time < measured or time <= noted]


def find_finished(
    photo: Photo, out: Path, reserved: Container[str], origin_for: Callable[[str], Provenance]
) -> Iterator[Finished]:
    """The photo's rooms that a person has corrected, or that have the origin that measuring would give now.

    `origin_for` takes the photo's SHA-256. `reserved` holds, in lower case, the names of the batch's photos.
    """
    for name, room in _saved_rooms(out, photo.name, reserved):
        if room.photo is None or not os.path.isfile(photo.path):  # noqa: PTH113 (`Path.is_file` can raise)
            continue
        same_place = os.path.realpath(room.photo) == os.path.realpath(photo.path)
        if room.made_by is None:
            is_finished = room.corrected and same_place
        elif room.corrected:
            may_be_its = same_place or not os.path.exists(room.photo)  # noqa: PTH110
            is_finished = may_be_its and room.made_by.photo_sha256 == sha256_of(photo.path)
        else:
            is_finished = same_place and room.made_by == origin_for(sha256_of(photo.path))
        if is_finished:
            yield Finished(room.with_photo(photo.path.absolute()), out, name)


def note_units(out: Path, units: Units) -> None:
    """A change of units puts every earlier drawing in the folder out of date. With no note, they are in metres."""
    note = out / UNITS_NOTE
    if units.encode() != (note.read_bytes() if note.is_file() else b"metres"):
        write_atomic(note, units)


def _saved_rooms(out: Path, name: Path, reserved: Container[str]) -> Iterator[tuple[Path, Room]]:
    """Under the name and its numbered stand-ins, as far as the first that is free."""
    for choice in map(Path, numbered(name)):
        if choice != name and str(choice).casefold() in reserved:
            continue
        if not any(os.path.lexists(format.path_in(out, choice)) for format in FORMATS.values()):
            return
        try:
            yield choice, load_room(FORMATS["json"].path_in(out, choice))
        except FormatError:
            continue


def _written_at(path: Path) -> float:
    return path.stat().st_mtime if path.is_file() else float("-inf")
