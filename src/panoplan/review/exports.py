"""Keep the files that were exported beside a room as new as the room."""

import os
import threading
from pathlib import Path

from panoplan.drawing.words import printable
from panoplan.errors import PanoplanError
from panoplan.geometry.lengths import Units
from panoplan.plan.plan import Subject
from panoplan.plan.room import Room
from panoplan.results.result import Result
from panoplan.review.photos import Photos
from panoplan.review.results import Results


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
        version = self._results.read(id).version
        changes = Result.at(self._results.file_of(id)).refresh(with_photos=self._with_photo)
        with self._results.locked():
            if self._results.read(id).version == version:
                self._problems.setdefault(id, []).extend(changes.apply().problems)
                self._results.exported_file(id).unlink(missing_ok=True)

    def _with_photo(self, room: Subject) -> Subject:
        """Where its photo may not be used it names no real file, so that formats that need one fail."""
        assert isinstance(room, Room)
        try:
            return room.with_photo(self._photos.path_of(room))
        except PanoplanError:
            return room.with_photo(room.photo and Path(os.devnull, room.photo.name))
