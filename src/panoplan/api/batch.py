"""Many photos to a folder of results."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from panoplan.api.measuring import Length, WallLength, check_shape, known_length, measure_photo
from panoplan.api.naming import name_for_measured
from panoplan.api.room import Room, check_formats, write_formats
from panoplan.errors import FormatError, PanoplanError, UsageError
from panoplan.formats.reading import read_text
from panoplan.formats.scales import Scales, decode_scales
from panoplan.formats.whole import PathLike
from panoplan.geometry.lengths import KnownLength
from panoplan.inference.model import Device, Model, load_model
from panoplan.inference.walls import Shape
from panoplan.photo.find import Photo, find_photos


@dataclass(frozen=True)
class Outcome:
    """Either a room and its files, the JSON first, or why there are none."""

    photo: Path
    room: Room | None = None
    files: tuple[Path, ...] = ()
    refusal: str | None = None


@dataclass(frozen=True)
class Batch:
    """Iterating measures each photo in turn, writes its files and yields its Outcome."""

    jobs: tuple[tuple[Photo, KnownLength | None], ...]
    passed_over: Mapping[str, int]  # files that are not photos to measure, by cause
    unused_scales: tuple[str, ...]  # rows of the scales file that name none of the photos
    names: frozenset[str]  # of every photo that was found, in lower case
    out: Path
    formats: tuple[str, ...]
    shape: Shape
    model: Model

    def __len__(self) -> int:
        return len(self.jobs)

    def share(self, rank: int, size: int) -> Self:
        """The part of it that is for one of `size` processes."""
        return replace(self, jobs=self.jobs[rank::size])

    def __iter__(self) -> Iterator[Outcome]:
        for photo, known in self.jobs:
            try:
                room, pixels = measure_photo(photo.path, self.model, self.shape, known)
                name, formats = name_for_measured(room, self.out, photo.name, self.formats, self.names)
                outcome = Outcome(photo.path, room, write_formats(room, self.out, name, formats, pixels))
            except PanoplanError as error:
                outcome = Outcome(photo.path, refusal=str(error))
            except OSError as error:
                outcome = Outcome(photo.path, refusal=f"its results cannot be written to {self.out}: {error.strerror}")
            yield outcome


def measure_all(
    inputs: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    camera_height: Length | None = None,
    ceiling_height: Length | None = None,
    wall: WallLength | None = None,
    scales: PathLike | None = None,
    shape: Shape = "auto",
    formats: str | Iterable[str] = ("svg", "jpg"),
    model: PathLike | None = None,
    device: Device = "cpu",
) -> Batch:
    """Check the arguments and find the photos in some files and folders. Iterate over the result to measure them.

    `formats` are written besides the JSON. `scales` is a CSV of known lengths; a photo that it does not name takes the
    length given here, if any.
    """
    known, chosen = known_length(camera_height, ceiling_height, wall), check_formats(formats)
    check_shape(shape)
    if Path(out).exists() and not Path(out).is_dir():
        raise UsageError(f"{out} is a file, and the results need a folder")
    found = find_photos([Path(path) for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)])
    table = _read_scales(Path(scales)) if scales else Scales({})
    rows = table.rows_for([photo.path for photo in found.photos])
    if wall is not None and len(found.photos) > 1:
        raise UsageError("a wall's length suits one photo only: for several, give a file of scales")
    if shared := next(
        (row for row, n in Counter(rows).items() if row and n > 1 and table.lengths[row].of == "wall"), None
    ):
        raise UsageError(f"{scales}: the wall's length for {'/'.join(shared)} fits several photos, and must name one")
    return Batch(
        jobs=tuple(
            (photo, table.lengths[row] if row else known) for photo, row in zip(found.photos, rows, strict=True)
        ),
        passed_over=found.passed_over,
        unused_scales=tuple(sorted("/".join(row) for row in table.lengths.keys() - set(rows))),
        names=frozenset(str(photo.name).casefold() for photo in found.photos),
        out=Path(out),
        formats=tuple(dict.fromkeys(["json", *chosen])),
        shape=shape,
        model=load_model(Path(model) if model else None, device),
    )


def _read_scales(path: Path) -> Scales:
    try:
        return decode_scales(read_text(path))
    except FormatError as error:
        raise UsageError(f"{path}: {error}") from None
