"""Many photos to a folder of results."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Self, TypeAlias

from panoplan.api.finished import Finished, find_finished, note_units
from panoplan.api.measuring import Length, WallLengths, check_shape, known_lengths, measure_photo, provenance_of
from panoplan.api.naming import name_for_measured
from panoplan.api.scales import lengths_of
from panoplan.drawing.words import check_units
from panoplan.errors import PanoplanError, UsageError
from panoplan.formats.exporting import check_formats, contents_of
from panoplan.formats.registry import FORMATS, Export
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.lengths import KnownLength, Units
from panoplan.inference.model import Device, Model, load_model
from panoplan.inference.tta import check_effort
from panoplan.inference.walls import Shape
from panoplan.photo.find import Photo, find_photos
from panoplan.plan.room import Room
from panoplan.runtime.atomic import PathLike, check_writable, write_atomic
from panoplan.runtime.threads import map_on_cores

Job: TypeAlias = tuple[Photo, tuple[KnownLength, ...]]

_NO_SPACE = errno.ENOSPC, errno.EDQUOT, errno.EROFS  # which would befall every later photo too
_NOT_THREAD_SAFE = dict.fromkeys(("pdf", "dxf", "ifc"), Lock())  # their libraries keep global state


@dataclass(frozen=True)
class Outcome:
    """Either a room and its files, the JSON first, or why there are none."""

    photo: Path
    room: Room | None = None
    files: tuple[Path, ...] = ()
    refusal: str | None = None
    skipped: bool = False  # the room is an earlier run's, and may have been corrected since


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
    shape: Shape
    model: Model
    effort: int = 1
    units: Units = "metres"

    def __len__(self) -> int:
        return len(self.jobs)

    def share(self, rank: int, size: int) -> Self:
        """The part of it that is for one of `size` processes."""
        return replace(self, jobs=self.jobs[rank::size])

    def __iter__(self) -> Iterator[Outcome]:
        if self.jobs:
            note_units(self.out, self.units)
        with closing(map_on_cores(self._prepare, self.jobs)) as prepared:
            for (photo, _), write in zip(self.jobs, prepared, strict=True):
                try:
                    outcome = write()
                except (PanoplanError, OSError) as error:
                    if isinstance(error, OSError) and error.errno in _NO_SPACE:
                        raise
                    outcome = self._refused(photo, error)
                yield outcome

    def _prepare(self, job: Job) -> Callable[[], Outcome]:
        """All the slow work, which changes no file. What it gives does the writing, in the photo's turn."""
        photo, known = job
        try:
            origin_for = partial(provenance_of, model=self.model, shape=self.shape, known=known, effort=self.effort)
            for finished in find_finished(photo, self.out, self.names, origin_for):
                if write := self._prepare_finished(photo, finished):
                    return write
            return self._prepare_measured(photo, *measure_photo(photo.path, self.model, self.shape, known, self.effort))
        except (PanoplanError, OSError) as error:
            refused = self._refused(photo, error)
            return lambda: refused

    def _prepare_measured(self, photo: Photo, room: Room, pixels: Pixels) -> Callable[[], Outcome]:
        choose = partial(name_for_measured, room, self.out, photo.name, self.formats, self.names)
        expected = choose()
        contents = self._contents(room, *expected, [pixels])

        def write() -> Outcome:
            chosen = choose()  # an earlier photo, or a person's correction, may have taken the name meanwhile
            final = contents if chosen == expected else self._contents(room, *chosen, [pixels])
            return Outcome(photo.path, room, tuple(write_atomic(*file) for file in final.items()))

        return write

    def _prepare_finished(self, photo: Photo, finished: Finished) -> Callable[[], Outcome] | None:
        """Files that it lacks are made from the saved room. None where someone else's file is in the way."""
        room, name, others = finished.room, finished.name, [format for format in self.formats if format != "json"]
        if others and not room.corrected and name_for_measured(room, self.out, name, others, ())[0] != name:
            return None
        contents = self._contents(room, name, finished.lacking(others))

        def write() -> Outcome:
            for file in contents.items():
                write_atomic(*file)
            files = (path for format in self.formats for path in finished.files(format))
            return Outcome(photo.path, room, tuple(files), skipped=True)

        return write

    def _contents(
        self, room: Room, name: Path, formats: Iterable[str], photos: list[Pixels] | None = None
    ) -> dict[Path, bytes]:
        contents: dict[Path, bytes] = {}
        for format in formats:
            export = Export(room, FORMATS[format].path_in(self.out, name), photos, self.units)
            with _NOT_THREAD_SAFE.get(format, nullcontext()):
                contents |= contents_of(export, format)
        return contents

    def _refused(self, photo: Photo, error: PanoplanError | OSError) -> Outcome:
        if isinstance(error, PanoplanError):
            return Outcome(photo.path, refusal=str(error))
        if error.filename == str(photo.path):
            return Outcome(photo.path, refusal=f"cannot be read: {error.strerror}")
        return Outcome(photo.path, refusal=f"its results cannot be written to {self.out}: {error.strerror}")


def measure_all(
    inputs: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    camera_height: Length | None = None,
    ceiling_height: Length | None = None,
    wall: WallLengths | None = None,
    scales: PathLike | None = None,
    shape: Shape = "auto",
    effort: int = 1,
    formats: str | Iterable[str] = ("svg", "jpg"),
    units: Units = "metres",
    model: PathLike | None = None,
    device: Device = "cpu",
) -> Batch:
    """Check the arguments and find the photos in some files and folders. Iterate over the result to measure them.

    `formats` are written besides the JSON. `scales` is a CSV of known lengths; a photo that it does not name takes the
    lengths given here, if any. Text with no unit is in `units`. A photo is skipped if its room in `out` is corrected,
    or was made from the same photo, model and settings.
    """
    known, chosen = known_lengths(camera_height, ceiling_height, wall, check_units(units)), check_formats(formats)
    check_shape(shape)
    check_effort(effort)
    check_writable(Path(out))
    found = find_photos([Path(path) for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)])
    own, unused = lengths_of([photo.path for photo in found.photos], scales, units)
    if any(length.of == "wall" for length in known) and len(found.photos) > 1:
        raise UsageError("a wall's length suits one photo only: for several, give a file of scales")
    return Batch(
        jobs=tuple((photo, own.get(photo.path, known)) for photo in found.photos),
        passed_over=found.passed_over,
        unused_scales=tuple(unused),
        names=frozenset(str(photo.name).casefold() for photo in found.photos),
        out=Path(out),
        formats=tuple(dict.fromkeys(["json", *chosen])),
        shape=shape,
        model=load_model(Path(model) if model else None, device, len(found.photos)),
        effort=effort,
        units=units,
    )
