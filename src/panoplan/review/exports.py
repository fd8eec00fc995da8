"""Keep the files that were exported beside a room as new as the room."""

import os
import threading
from collections.abc import Iterator
from pathlib import Path

from panoplan.api.naming import files_of
from panoplan.drawing.words import printable
from panoplan.errors import PanoplanError, PhotoError
from panoplan.formats.exporting import contents_of
from panoplan.formats.reading import read_text
from panoplan.formats.registry import FORMATS, Export
from panoplan.geometry.lengths import Units
from panoplan.plan.room import Room
from panoplan.review.photos import Photos
from panoplan.review.results import Results, Stored
from panoplan.runtime.atomic import write_atomic

OUTDATED = ".outdated"  # ends the name of an export that could not be made again


class Exports:
    """They follow each save, so as not to delay it. What a crash leaves undone is on record, for the next run."""

    def __init__(self, results: Results, photos: Photos, units: Units) -> None:
        self.units = units
        self._results, self._photos = results, photos
        self._one_at_a_time = threading.Lock()
        self._problems: dict[str, list[str]] = {}

    def renew(self, id: str) -> None:
        with self._one_at_a_time:
            try:
                while self._results.exported_file(id).exists():
                    self._catch_up(id)
            except (PanoplanError, OSError) as error:
                self._problems.setdefault(id, []).append(f"The exports of a changed room are out of date: {error}.")

    def problems_of(self, id: str) -> list[str]:
        """Which of a room's exports could not be made again, and why. Each is told once."""
        self.renew(id)
        return [printable(problem) for problem in dict.fromkeys(self._problems.pop(id, ()))]

    def _catch_up(self, id: str) -> None:
        """Writes nothing if the room changes again meanwhile."""
        results = self._results
        file, record, now = results.file_of(id), results.exported_file(id), results.read(id)
        contents, failures = dict[Path, bytes](), dict[Path, str]()
        room, no_photo = self._with_photo(now.room)
        for path, format in _exports_of(Stored.parse(read_text(record), file).room, file):
            export = Export(room, path, units=self.units)
            try:
                contents |= contents_of(export, format)
            except PanoplanError as error:
                cause = no_photo if no_photo and isinstance(error, PhotoError) else str(error)
                failures |= {own: cause for own in (path, *FORMATS[format].companions(export)) if own.exists()}
        with results.locked():
            if results.read(id).version != now.version:
                return
            for path, content in contents.items():
                write_atomic(path, content)
            for path, cause in failures.items():
                path.replace(f"{path}{OUTDATED}")
                problem = f"{path.name} could not be made again, and is now {path.name}{OUTDATED}: {cause}."
                self._problems.setdefault(id, []).append(problem)
            record.unlink(missing_ok=True)

    def _with_photo(self, room: Room) -> tuple[Room, str | None]:
        """The room, and why its photo may not be used. It then names no real file, so formats that need one fail."""
        try:
            return room.with_photo(self._photos.path_of(room)), None
        except PanoplanError as error:
            return room.with_photo(room.photo and Path(os.devnull, room.photo.name)), str(error)


def _exports_of(room: Room, file: Path) -> Iterator[tuple[Path, str]]:
    """HorizonNet's formats lie in folders of the one that `measure` wrote to, which may be any above the room."""
    found: dict[Path, str] = {}
    for out in file.parents:
        name = file.with_name(file.name[: -len(".json")]).relative_to(out)
        found |= {path: f for path, f in files_of(room, out, name).items() if path == FORMATS[f].path_in(out, name)}
    return ((path, format) for path, format in found.items() if format != "json")
