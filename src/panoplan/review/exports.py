"""Keep the files that were exported beside a room or plan as new as it is, and make any other on request."""

import io
import threading
import zipfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from panoplan.drawing.words import printable
from panoplan.errors import PanoplanError
from panoplan.formats.exporting import check_formats, contents_of
from panoplan.formats.registry import FORMATS, Export, Options
from panoplan.geometry.lengths import Units
from panoplan.results.result import Result
from panoplan.review.folder import Folder, Stored
from panoplan.review.photos import Photos

QUIET = 1.5  # seconds without a change, after which exports are made again


class Exports:
    """They follow each save, so as not to delay it. What a crash leaves undone is on record, for the next run."""

    def __init__(self, folder: Folder, photos: Photos) -> None:
        self._folder, self._photos = folder, photos
        self._one_at_a_time, self._guard = threading.Lock(), threading.Lock()
        self._told: set[Path] = set()
        self._timers: dict[str, threading.Timer] = {}
        self._problems: dict[str, list[str]] = defaultdict(list)

    def renew_soon(self, id: str) -> None:
        with self._guard:
            if id in self._timers:
                self._timers[id].cancel()
            self._timers[id] = threading.Timer(QUIET, self._renew, [id])
            self._timers[id].start()

    def finish(self) -> list[str]:
        """Renews all that is waiting or behind, now. Gives the problems that have not been told."""
        with self._guard:
            timers, self._timers = self._timers, {}
        waiting = [id for id, timer in timers.items() if not timer.finished.is_set()]
        for timer in timers.values():
            timer.cancel()
        for id in dict.fromkeys([*waiting, *self._folder.with_exports_behind()]):
            self._renew(id)
        return self.problems()

    def problems(self) -> list[str]:
        """Which exports could not be made again, and why. Each is told once."""
        found, self._problems = self._problems, defaultdict(list)
        return [printable(problem) for problems in found.values() for problem in dict.fromkeys(problems)]

    def download(self, stored: Stored, format: str, units: Units) -> tuple[str, bytes]:
        """The name and content of its one file, or of an archive of its several."""
        (format,) = check_formats([format])
        path = stored.file.with_name(f"{stored.file.stem}{FORMATS[format].ending}")
        if format == "json":
            return path.name, stored.text.encode()
        options = replace(options_of(stored, format), units=units)
        contents = contents_of(Export(self._photos.vetted(stored.subject), path, options=options), format)
        if list(contents) == [path]:
            return path.name, contents[path]
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
            for file, content in contents.items():
                zipped.writestr(printable(file.relative_to(path.parent).as_posix()), content)
        return f"{stored.file.stem}-{format}.zip", archive.getvalue()

    def _renew(self, id: str) -> None:
        """Writes nothing if the file changes again meanwhile, as that change renews them too."""
        folder = self._folder
        with self._one_at_a_time:
            try:
                version, behind = folder.read(id).version, folder.behind_file(id).exists()
                result = Result.at(folder.file_of(id))
                changes = result.refresh(with_photos=self._photos.vetted)
                changes.problems += self._left_behind(result) if behind else ()
                if behind or changes.contents:
                    with folder.locked():
                        if folder.read(id).version == version:
                            self._problems[id] += changes.apply().problems
                            folder.behind_file(id).unlink(missing_ok=True)
            except (PanoplanError, OSError) as error:
                if folder.behind_file(id).exists():
                    self._problems[id].append(f"The exports of a changed file are out of date: {error}.")

    def _left_behind(self, result: Result) -> list[str]:
        """Each is told once in a run."""
        paths = [path for path in result.left_behind() if path not in self._told]
        self._told.update(paths)
        cure = "may have been edited, so it was left out of date: download it anew"
        return [f"{path.name} {cure}." for path in paths]


def options_of(stored: Stored, format: str = "") -> Options:
    """Those that it was last exported with: in that format, or else in any."""
    formats = Result.at(stored.file).record.formats
    chosen = next((name for name in (format, *FORMATS) if name in formats and name != "json"), "json")
    return formats[chosen].options if chosen in formats else Options()
