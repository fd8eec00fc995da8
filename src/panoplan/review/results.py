"""A folder of results that several windows, and several servers, may be changing at once."""

import hashlib
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock

from panoplan.errors import FormatError, PanoplanError
from panoplan.formats.reading import read_record, read_text
from panoplan.formats.room_json import decode_room, encode_room
from panoplan.plan.room import Room
from panoplan.results.result import Result
from panoplan.review.listing import Listing, list_rooms
from panoplan.review.sketch import Sketch, edited, sketch_of
from panoplan.runtime.atomic import write_atomic

OWN_FOLDER = ".review"  # holds the lock, work that was set aside, and which exports are behind their rooms
_LONGEST_WAIT = 20  # seconds, for another server's lock


class UnknownRoomError(PanoplanError):
    """An id that is of no room in the folder."""


class ConflictError(PanoplanError):
    """A change to a version of a room that is no longer the one on disk."""


@dataclass(frozen=True, eq=False)
class Stored:
    room: Room
    text: str

    @classmethod
    def parse(cls, text: str, file: Path) -> "Stored":
        try:
            return cls(decode_room(json.loads(text), file), text)
        except (ValueError, RecursionError) as error:
            raise FormatError(f"not valid JSON: {error}") from None

    @property
    def version(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:20]


class Results:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.listing = list_rooms(self.root)
        self._own = self.root / OWN_FOLDER
        self._among_threads = threading.Lock()
        # For each room that was changed here: its last version, and what it was before the first of those changes.
        self._starts: dict[str, tuple[str, Stored]] = {}

    def list_again(self) -> Listing:
        self.listing = list_rooms(self.root, self.listing)
        return self.listing

    def file_of(self, id: str) -> Path:
        found = self.listing.files.get(id)
        if found is None or not Path(found).is_file() or Path(found).resolve() != Path(found):
            raise UnknownRoomError("that room is not in the folder any more")
        return Path(found)

    def read(self, id: str) -> Stored:
        file = self.file_of(id)
        return Stored.parse(read_text(file), file)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock of a server that dies."""
        if self._own.is_symlink():
            raise FormatError(f"{self._own} is a link: remove it")
        self._own.mkdir(exist_ok=True)
        with self._among_threads, FileLock(self._own / "lock", timeout=_LONGEST_WAIT):
            yield

    def save(self, id: str, version: str, sketch: Sketch) -> Stored:
        """A sketch of any version but the one on disk is set aside, unless it is what the disk holds already."""
        file = self.file_of(id)
        with self.locked():
            now = self.read(id)
            last, start = self._starts.get(id, ("", now))
            start = start if last == now.version else now
            room = edited(start.room, sketch)
            saved = start if room is start.room else Stored.parse(encode_room(room, file), file)
            if sketch_of(saved.room) == sketch_of(now.room):
                return now
            if version != now.version:
                content = msgspec.json.encode(sketch)
                write_atomic(self._own / f"{id}.{hashlib.sha256(content).hexdigest()[:12]}.aside", content)
                raise ConflictError("the room was changed elsewhere, so this version was set aside")
            if not self.exported_file(id).exists():
                (result := Result.at(file)).adopt()
                result.write_record()
                write_atomic(self.exported_file(id), "")
            write_atomic(file, saved.text)
            self._starts[id] = saved.version, start
            return saved

    def exported_file(self, id: str) -> Path:
        """While a room's exports are behind it, this file is there."""
        return self._own / f"{id}.exported"

    def with_exports_behind(self) -> list[str]:
        return [file.stem for file in self._own.glob("*.exported") if file.stem in self.listing.files]

    def set_aside(self, id: str) -> dict[str, Sketch]:
        return {key: read_record(file, Sketch, "a sketch") for key, file in self._aside_files(id).items()}

    def rooms_set_aside(self) -> set[str]:
        return {file.name.partition(".")[0] for file in self._own.glob("*.aside")}

    def discard(self, id: str, key: str) -> None:
        if file := self._aside_files(id).get(key):
            file.unlink(missing_ok=True)

    def _aside_files(self, id: str) -> dict[str, Path]:
        files = (file for file in sorted(self._own.glob("*.aside")) if file.name.startswith(f"{id}."))
        return {file.name.split(".")[1]: file for file in files if not file.is_symlink()}
