"""A folder of results that several windows, and several servers, may be changing at once."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
from filelock import FileLock

from panoplan.errors import FormatError, PanoplanError
from panoplan.formats.reading import read_record, read_text
from panoplan.formats.registry import FORMATS, Export
from panoplan.formats.saved import decode
from panoplan.plan.plan import Subject
from panoplan.results.result import Result
from panoplan.review.changes import Change, ConflictError, merged
from panoplan.review.listing import Entry, Listing, entry_of, list_results
from panoplan.runtime.atomic import write_atomic

OWN_FOLDER = ".review"  # holds the lock, the last port, work that was set aside, and which exports are behind
LONGEST_WAIT = 20  # seconds, for another server's lock
MAX_STEPS = 500  # that can be undone to the letter


class UnknownError(PanoplanError):
    """An id that is of nothing in the folder."""


@dataclass(frozen=True, eq=False)
class Stored:
    text: str
    file: Path

    @classmethod
    def of(cls, subject: Subject, file: Path) -> "Stored":
        return cls(str(FORMATS["json"].encode(Export(subject, file))), file)

    @cached_property
    def subject(self) -> Subject:
        return decode(self.text, self.file)

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:20]


class Aside(msgspec.Struct):
    """A change that clashed with another."""

    change: Change
    differences: list[str]


@dataclass(frozen=True)
class _Step:
    before: str  # the file's text
    after: str  # its version
    in_step: bool  # its maker had seen all that came before it


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.listing = list_results(self.root)
        self.own = self.root / OWN_FOLDER
        self.news: list[Entry] = []  # of each save, so that other tabs can follow
        self._among_threads = threading.Lock()
        self._steps: dict[tuple[str, str], _Step] = {}  # by the ids of the file and of the change
        self._last: Stored | None = None

    def list_again(self) -> Listing:
        self.listing = list_results(self.root, self.listing)
        return self.listing

    def file_of(self, id: str) -> Path:
        found = self.listing.files.get(id)
        if found is None or not Path(found).is_file() or Path(found).resolve() != Path(found):
            raise UnknownError("that file is not in the folder any more")
        return Path(found)

    def read(self, id: str) -> Stored:
        file, last = self.file_of(id), self._last
        text = read_text(file)
        return last if last and (last.file, last.text) == (file, text) else Stored(text, file)

    def cache_for(self, id: str | None) -> Path:
        """The folder that holds the work behind a plan, if that lies within the results."""
        out = Result.at(self.file_of(id)).out if id else self.root
        return out if out.is_relative_to(self.root) else self.root

    def own_file(self, name: str) -> Path:
        if self.own.is_symlink():
            raise FormatError(f"{self.own} is a link: remove it")
        return self.own / name

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock of a server that dies."""
        lock = self.own_file("lock")
        self.own.mkdir(exist_ok=True)
        with self._among_threads, FileLock(lock, timeout=LONGEST_WAIT):
            yield

    def apply(self, id: str, change: Change) -> Stored:
        """Once, however often it arrives. Undoing the latest change brings back the very text that it replaced."""
        with self.locked():
            now = self.read(id)
            if (id, change.id) in self._steps:
                return now
            undone, last = self._steps.get((id, change.undoes or "")), self._steps.get((id, change.base))
            in_step = change.base == now.version or bool(last and last.in_step and last.after == now.version)
            if undone and undone.after == now.version:
                return self._save(id, change.id, now, Stored(undone.before, now.file), in_step)
            try:
                after = merged(now.subject, change, in_step)
            except ConflictError as conflict:
                if not change.undoes:
                    aside = msgspec.json.encode(Aside(change, conflict.differences))
                    write_atomic(self.own / f"{id}.{change.id}.clash", aside)
                raise
            return self._save(id, change.id, now, now if after is now.subject else Stored.of(after, now.file), in_step)

    def replace(self, id: str, step: str, remake: Callable[[Subject], Subject]) -> None:
        """As a step with that id, which can be undone like a change."""
        with self.locked():
            now = self.read(id)
            self._save(id, step, now, Stored.of(remake(now.subject), now.file), in_step=False)

    def _save(self, id: str, step: str, now: Stored, new: Stored, in_step: bool) -> Stored:
        if new.text != now.text and new.subject:  # what cannot be read back is refused
            if not self.behind_file(id).exists():
                result = Result.at(now.file)
                result.adopt()
                result.write_record()
                write_atomic(self.behind_file(id), "")
            Result.at(now.file).expect(new.text)
            write_atomic(now.file, new.text)
            self.news.append(entry_of(str(now.file.relative_to(self.root)), new.text))
        self._steps[id, step], self._last = _Step(now.text, new.version, in_step), new
        if len(self._steps) > MAX_STEPS:
            del self._steps[next(iter(self._steps))]
        return new

    def behind_file(self, id: str) -> Path:
        """It is there while a file's exports are behind it."""
        return self.own / f"{id}.exported"

    def with_exports_behind(self) -> list[str]:
        return [file.stem for file in self.own.glob("*.exported") if file.stem in self.listing.files]

    def set_aside(self, id: str) -> list[Aside]:
        """The oldest first."""
        files = sorted(self._aside_files(id), key=lambda file: file.stat().st_mtime_ns)
        return [read_record(file, Aside, "a change") for file in files]

    def with_work_set_aside(self) -> set[str]:
        return {file.name.partition(".")[0] for file in self.own.glob("*.clash")}

    def discard(self, id: str, change: str) -> None:
        for file in self._aside_files(id):
            if file.name == f"{id}.{change}.clash":
                file.unlink(missing_ok=True)

    def _aside_files(self, id: str) -> list[Path]:
        return [file for file in self.own.glob("*.clash") if file.name.startswith(f"{id}.") and not file.is_symlink()]
