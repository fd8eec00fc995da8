"""What panoplan has written under one name, so that it can tell its own files from those that a person has edited."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, Self, TypeAlias
from urllib.parse import quote, unquote

import msgspec
from msgspec import Struct

from panoplan.drawing.options import Options
from panoplan.errors import FormatError
from panoplan.formats.reading import read_record, sha256_of
from panoplan.runtime.atomic import write_atomic

FOLDER = ".panoplan"

# Own files are as panoplan wrote them, edited ones were its own once, and foreign ones never were.
Owner: TypeAlias = Literal["absent", "own", "edited", "foreign"]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Written(Struct):
    """The files of one format. A stamp is a digest of all that a file was made from."""

    options: Options = Options()
    files: dict[str, dict[str, str]] = {}  # by name: the stamp of each content, by its digest

    @property
    def names(self) -> list[str]:
        return [Path(unquote(name, errors="surrogateescape")).name for name in self.files]

    def stamps(self, path: Path) -> dict[str, str]:
        return self.files.get(_key(path), {})

    def stamp_of(self, path: Path) -> str | None:
        """None unless the file is there as it was written."""
        return self.stamps(path).get(sha256_of(path)) if self.stamps(path) and path.is_file() else None

    def owner_of(self, path: Path) -> Owner:
        if not os.path.lexists(path):
            return "absent"
        return "own" if self.stamp_of(path) else "edited" if self.stamps(path) else "foreign"

    def then(self, options: Options, contents: Mapping[Path, bytes], stamp: str, old: Iterable[Path] = ()) -> Self:
        """With new contents. It still knows the `old` files, in case the new ones never get there."""
        files = {_key(path): {sha256_of(path): was} for path in old if (was := self.stamp_of(path))}
        for path, content in contents.items():
            files.setdefault(_key(path), {})[digest(content)] = stamp
        return type(self)(options, files)


class Record(Struct):
    """It is saved before the files that it tells of, so a crash between them confuses nothing."""

    depth: int = 0  # how many folders its JSON lies below the one that the command wrote to
    source: str = ""  # the JSON file that was exported, where that lies elsewhere
    inputs: str = ""  # a digest of all that a plan was made from
    formats: dict[str, Written] = {}

    @classmethod
    def read(cls, json_file: Path) -> Self:
        """Without a record, every file counts as a person's."""
        try:
            return read_record(_path_for(json_file), cls, "a record")
        except FormatError:
            return cls()

    def write(self, json_file: Path) -> None:
        write_atomic(_path_for(json_file), msgspec.json.encode(self))

    def of(self, format: str) -> Written:
        return self.formats.get(format) or Written()


def _key(path: Path) -> str:
    return quote(os.fsencode(path.name))


def _path_for(json_file: Path) -> Path:
    return json_file.parent / FOLDER / json_file.with_suffix(".rec").name
