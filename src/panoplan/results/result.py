"""One room's or plan's files in an output folder."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Self, get_args

import msgspec
from shapely.errors import GEOSException

from panoplan import __version__
from panoplan.drawing.options import Options
from panoplan.drawing.words import date_text
from panoplan.errors import FormatError, PanoplanError
from panoplan.formats.exporting import contents_of, folder_of, paths_of, spare_photos
from panoplan.formats.reading import read_text, sha256_of
from panoplan.formats.registry import FORMATS, Export
from panoplan.formats.saved import decode
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.lengths import Units
from panoplan.plan.plan import Plan, Subject
from panoplan.results.changes import OUTDATED, Changes
from panoplan.results.record import Owner, Record, Written, digest


@dataclass(frozen=True, eq=False)
class Result:
    """Its JSON and its record are read once. Make a new one to look again."""

    out: Path
    name: Path  # within `out`, with no suffix

    @classmethod
    def at(cls, json_file: Path) -> Self:
        """Corner files lie in folders of the one that was written to. With no record, they tell which that was."""
        file, record = json_file.absolute(), Record.read(json_file)
        choices = [cls(out, file.with_suffix("").relative_to(out)) for out in file.parents]
        if record.formats:
            return choices[min(max(record.depth, 0), len(choices) - 1)]
        apart = [how for how in FORMATS.values() if how.folder]
        return next((c for c in choices if any(how.path_in(c.out, c.name).exists() for how in apart)), choices[0])

    @property
    def json_file(self) -> Path:
        return FORMATS["json"].path_in(self.out, self.name)

    @property
    def exists(self) -> bool:
        return any(os.path.lexists(format.path_in(self.out, self.name)) for format in FORMATS.values())

    @cached_property
    def record(self) -> Record:
        return Record.read(self.json_file)

    @cached_property
    def _text(self) -> str:
        return read_text(self.json_file)

    @cached_property
    def saved(self) -> Subject | None:
        try:
            return decode(self._text, self.json_file)
        except FormatError:
            return None

    @property
    def untouched(self) -> bool:
        """Whether its JSON is as panoplan wrote it."""
        return self.record.of("json").owner_of(self.json_file) == "own"

    def owners(self, subject: Subject, format: str) -> set[Owner]:
        """Of the files that it has in that format, and of those that `subject` would have."""
        paths = {*paths_of(self._export(subject, format), format), *self._recorded(format)}
        return set(map(self.record.of(format).owner_of, paths))

    def adopt(self, subject: Subject | None = None) -> None:
        """Record each other export that is just what its room or plan gives, as one that `.export` wrote is.

        Only `record` changes, until that is written.
        """
        subject = subject or self.saved
        for format in FORMATS.keys() - self.record.formats.keys() - {"json"}:
            paths = paths_of(self._export(subject, format), format) if subject else []
            if not (subject and paths and all(map(Path.is_file, paths))):
                continue
            found, mask = {path: path.read_bytes() for path in paths}, re.compile(FORMATS[format].volatile or b"^$").sub
            day = date_text(None, date.fromtimestamp(paths[0].stat().st_mtime))
            for options in map(Options, get_args(Units)):
                with suppress(PanoplanError):
                    made = contents_of(self._export(subject, format, replace(options, date=day)), format)
                    if all(mask(b"", found[path]) == mask(b"", made[path]) for path in paths):
                        self.record.formats[format] = Written().then(options, found, "unknown")
                        break

    def left_behind(self) -> list[Path]:
        """Files that may be its exports, but that no record tells of, as in a folder of 0.1.0. Nothing renews them."""
        if self.saved is None or "json" in self.record.formats:
            return []
        photos = {os.path.realpath(camera.photo) for camera in Plan.of(self.saved).cameras}
        others = (format for format in FORMATS if format not in (*self.record.formats, "json"))
        paths = (path for format in others for path in paths_of(self._export(self.saved, format), format)[:1])
        return [path for path in paths if path.is_file() and os.path.realpath(path) not in photos]

    def write_record(self) -> None:
        """After `adopt`, and before a person's change to its JSON hides what its exports were made from."""
        self._record_now().write(self.json_file)

    def expect(self, text: str) -> None:
        """Before the review page writes `text` as its JSON. It then stays `untouched`, unless it was edited by hand."""
        if self.untouched:
            written = self.record.of("json")
            self.record.formats["json"] = written.then(
                Options(), {self.json_file: text.encode()}, "page", [self.json_file]
            )
            self.write_record()

    def save(
        self,
        subject: Subject,
        formats: Iterable[str],
        options: Options,
        photos: Sequence[Pixels] | None = None,
        strict: bool = True,
    ) -> Changes:
        """Write `formats`, and renew its other exports in the options that they had.

        A person's file is never replaced, unless it is the JSON and that is among `formats`. If one of those cannot be
        made, that is raised if `strict`, and is otherwise a problem. `photos` are its cameras', if they are open.
        """
        (text,) = contents_of(self._export(subject, "json"), "json").values()
        return self._changes(replace(self._export(subject, "json", options), photos=photos), text, formats, strict)

    def refresh(
        self,
        formats: Iterable[str] = (),
        options: Options | None = None,
        with_photos: Callable[[Subject], Subject] = lambda saved: saved,
        strict: bool = True,
    ) -> Changes:
        """As `save`, of what its JSON holds, which stays as it is. `with_photos` finds photos that have moved."""
        saved = self.saved or decode(self._text, self.json_file)  # which then raises the cause
        export = self._export(with_photos(saved), "json", options)
        changes = self._changes(export, self._text.encode(), [f for f in formats if f != "json"], strict)
        changes.files.insert(0, self.json_file)
        return changes

    def _changes(self, export: Export, json_text: bytes, formats: Iterable[str], strict: bool) -> Changes:
        record = self._record_now()
        changes, asked = Changes(self.json_file, record), list(formats)
        others = (format for format in FORMATS if format in self.record.formats and format not in (*asked, "json"))
        for format in *asked, *others:
            options = export.options if format in asked else record.of(format).options
            stamp = digest(json_text + msgspec.json.encode([options, __version__]))
            one = replace(export, path=FORMATS[format].path_in(self.out, self.name), options=options)
            try:
                self._renew(changes, one, format, stamp, format in asked)
            except (PanoplanError, GEOSException) as error:  # a shape that cannot be drawn must not cost the JSON
                if strict and format in asked:
                    raise
                old = [path for path in self._recorded(format) if path.exists()]
                changes.outdated += old
                aside = f" again, and is now {old[0].name}{OUTDATED}" if old else ""
                changes.problems.append(f"{(*old, one.path)[0].name} could not be made{aside}: {error}.")
        spare_photos(export.subject, changes.contents)
        return changes

    def _renew(self, changes: Changes, export: Export, format: str, stamp: str, asked: bool) -> None:
        written, paths, recorded = self.record.of(format), paths_of(export, format), self._recorded(format)
        old = [path for path in recorded if path.exists()]
        stamps = {Path(f"{path}{OUTDATED}"): written.stamps(path) for path in recorded}
        aside = [path for path in stamps if path.is_file() and sha256_of(path) in stamps[path]]
        if not (asked or old or aside):
            return
        theirs = [path for path in (*paths, *old) if written.owner_of(path) in ("edited", "foreign")]
        if theirs and format != "json":
            if stamp not in written.stamps(theirs[0]).values():
                changes.problems.append(f"{theirs[0].name} is not as panoplan wrote it, so it was left out of date.")
        elif not paths or any(written.stamp_of(path) != stamp for path in paths):
            made = contents_of(export, format)
            kept = list(filter(Path.exists, made))
            changes.record.formats[format] = written.then(export.options, made, stamp, old)
            changes.contents |= made
            changes.removed += [*aside, *(path for path in old if not any(map(path.samefile, kept)))]
            asked = True
        changes.files += paths if asked else ()

    def _record_now(self) -> Record:
        return msgspec.structs.replace(self.record, depth=len(self.name.parts) - 1, formats=dict(self.record.formats))

    def _export(self, subject: Subject, format: str, options: Options | None = None) -> Export:
        return Export(subject, FORMATS[format].path_in(self.out, self.name), options=options or Options())

    def _recorded(self, format: str) -> list[Path]:
        """A record is believed only about the folder that the format writes to."""
        path, names = FORMATS[format].path_in(self.out, self.name), self.record.of(format).names
        folder = folder_of(path, format)
        in_folder = FORMATS[format].of_one_photo and (names != [path.name] or (folder / path.name).exists())
        return [(folder if in_folder else path.parent) / name for name in names]
