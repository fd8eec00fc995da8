"""Many photos to a folder of results."""

import errno
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Self, TypeAlias

from panoplan.drawing.options import Options
from panoplan.errors import PanoplanError
from panoplan.formats.reading import sha256_of
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.lengths import KnownLength
from panoplan.inference.measurer import Measurer
from panoplan.photo.find import Photo
from panoplan.plan.matching import with_earlier_lengths
from panoplan.plan.plan import Subject
from panoplan.plan.room import Room
from panoplan.results.changes import Changes
from panoplan.results.naming import result_for, results_under
from panoplan.results.result import Result
from panoplan.runtime.threads import map_on_cores

Job: TypeAlias = tuple[Photo, tuple[KnownLength, ...]]

NO_SPACE = errno.ENOSPC, errno.EDQUOT, errno.EROFS  # which would befall every later photo too


@dataclass(frozen=True)
class Outcome:
    """Either a room and its files, the JSON first, or why there are none."""

    photo: Path
    room: Room | None = None
    files: tuple[Path, ...] = ()
    refusal: str | None = None
    skipped: bool = False  # the room is an earlier run's, and may have been corrected since
    notes: tuple[str, ...] = ()  # on what was kept of earlier work, and on exports that are out of date


@dataclass(frozen=True)
class Batch:
    """Iterating measures one photo a core, and then writes each one's files and yields its Outcome, in order.

    A full disk ends it with an OSError.
    """

    jobs: tuple[Job, ...]
    passed_over: Mapping[str, int]  # files that are not photos to measure, by cause
    unused_scales: tuple[str, ...]  # rows of the scales file that name none of the photos
    names: frozenset[str]  # of every photo that was found, in lower case
    out: Path
    formats: tuple[str, ...]
    measurer: Measurer
    options: Options

    def __len__(self) -> int:
        return len(self.jobs)

    def share(self, rank: int, size: int) -> Self:
        """The part of it that is for one of `size` processes."""
        return replace(self, jobs=self.jobs[rank::size])

    def __iter__(self) -> Iterator[Outcome]:
        with closing(map_on_cores(self._prepare, self.jobs)) as prepared:
            for (photo, _), write in zip(self.jobs, prepared, strict=True):
                try:
                    outcome = write()
                except (PanoplanError, OSError) as error:
                    if isinstance(error, OSError) and error.errno in NO_SPACE:
                        raise
                    outcome = self._refused(photo, error)
                yield outcome

    def _prepare(self, job: Job) -> Callable[[], Outcome]:
        """All the slow work, which changes no file. What it gives does the writing, in the photo's turn."""
        photo, known = job
        try:
            for result in takewhile(lambda result: result.exists, results_under(self.out, photo.name, self.names)):
                if room := self._finished(result, photo, known):
                    return self._prepare_finished(photo, known, result, room)
            return self._prepare_measured(photo, known, *self.measurer.measure(photo.path, known))
        except (PanoplanError, OSError) as error:
            refused = self._refused(photo, error)
            return lambda: refused

    def _finished(self, result: Result, photo: Photo, known: tuple[KnownLength, ...]) -> Room | None:
        """Its room, if that is the photo's and is corrected, or is what measuring would give now."""
        room = result.saved
        if not (isinstance(room, Room) and room.photo and os.path.isfile(photo.path)):  # noqa: PTH113 (it never raises)
            return None
        same_place = os.path.realpath(room.photo) == os.path.realpath(photo.path)
        if room.made_by is None:
            finished = room.corrected and same_place
        elif room.corrected:
            may_be_its = same_place or not os.path.exists(room.photo)  # noqa: PTH110
            finished = may_be_its and room.made_by.photo_sha256 == sha256_of(photo.path)
        else:
            expected = self.measurer.provenance(photo.path, room.known_lengths)
            finished = same_place and room.made_by == expected and _has_just(room, known)
            finished = finished and _can_complete(result, room, self.formats)
        return room.with_photo(photo.path.absolute()) if finished else None

    def _prepare_finished(
        self, photo: Photo, known: tuple[KnownLength, ...], result: Result, room: Room
    ) -> Callable[[], Outcome]:
        changes = result.refresh(self.formats, self.options, lambda _: room)
        return lambda: _outcome(photo, room, known, changes.apply(), skipped=True)

    def _prepare_measured(
        self, photo: Photo, known: tuple[KnownLength, ...], measured: Room, pixels: Pixels
    ) -> Callable[[], Outcome]:
        def taped(earlier: Subject | None) -> Room | None:
            return with_earlier_lengths(measured, earlier) if earlier else measured

        choose = partial(result_for, measured, taped, self.out, photo.name, self.formats, self.names)
        expected, room = choose()
        changes = expected.save(room, self.formats, self.options, [pixels])

        def write() -> Outcome:
            result, now = choose()  # another photo, or a person, may have taken the name since
            same = (result.name, result.record) == (expected.name, expected.record)
            final = changes if same else result.save(now, self.formats, self.options, [pixels])
            outcome = _outcome(photo, now, known, final.apply())
            return replace(outcome, notes=(*_dropped(result.saved, now), *outcome.notes))

        return write

    def _refused(self, photo: Photo, error: PanoplanError | OSError) -> Outcome:
        if isinstance(error, PanoplanError):
            return Outcome(photo.path, refusal=str(error))
        if error.filename == str(photo.path):
            return Outcome(photo.path, refusal=f"cannot be read: {error.strerror}")
        return Outcome(photo.path, refusal=f"its results cannot be written to {self.out}: {error.strerror}")


def _has_just(room: Room, known: tuple[KnownLength, ...]) -> bool:
    """Whether its known lengths are these, besides any that measuring again would keep."""
    given = {length.of for length in known}
    replaced = [each for each in room.known_lengths if each.of in given or (given and each.of == "camera_height")]
    return set(map(str, replaced)) == set(map(str, known))


def _can_complete(result: Result, room: Room, formats: tuple[str, ...]) -> bool:
    """Whether no file of a person's has the name of one that it lacks."""
    result.adopt()
    return not any("foreign" in result.owners(room, format) for format in formats if format != "json")


def _dropped(earlier: Subject | None, room: Room) -> list[str]:
    kept = {(each.of, each.wall) for each in room.known_lengths}
    metres = {each.metres for each in room.known_lengths}  # a wall that is kept may have another number now
    lengths = earlier.known_lengths if isinstance(earlier, Room) else ()
    dropped = [str(each) for each in lengths if (each.of, each.wall) not in kept and each.metres not in metres]
    return [f"It no longer has the earlier {', '.join(dropped)}. To keep that, give it too."] * bool(dropped)


def _outcome(photo: Photo, room: Room, known: tuple[KnownLength, ...], done: Changes, skipped: bool = False) -> Outcome:
    earlier = [str(each) for each in room.known_lengths if str(each) not in map(str, known) and not room.corrected]
    notes = [f"It keeps the earlier {', '.join(earlier)}. To drop that, delete {done.json_file}."] * bool(earlier)
    return Outcome(photo.path, room, tuple(done.files), skipped=skipped, notes=(*notes, *done.problems))
