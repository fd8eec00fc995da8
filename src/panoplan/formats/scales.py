"""A spreadsheet of known lengths: any number for each photo or subfolder, in one row or several."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from panoplan.errors import FormatError, UsageError
from panoplan.formats.reading import read_text
from panoplan.formats.sheet import LENGTH_HEADINGS, Place, place_of, sheet_rows
from panoplan.geometry.lengths import BARE_UNIT, KnownLength, Units, distinct
from panoplan.runtime.atomic import PathLike

MAX_LENGTHS = 100  # for one photo


@dataclass(frozen=True)
class Scales:
    lengths: dict[Place, tuple[KnownLength, ...]]
    folders_only: bool = False  # the names stand under a heading such as `folder`

    def rows_for(self, photos: Sequence[Path]) -> list[Place | None]:
        """For each photo the row that names it, with or without its suffix, or else the nearest folder above it.

        A row gives the end of a path, and of two that fit the longer wins. One that fits a folder is never a stem.
        """
        paths = [place_of(photo.absolute().as_posix()) for photo in photos]
        above = {
            folder: [row for end in range(len(folder), 0, -1) for row in self._ending(folder[:end])]
            for folder in {path[:-1] for path in paths}
        }
        of_folders = {row for rows in above.values() for row in rows}

        def own(path: Place) -> list[Place]:
            stems = self._ending((*path[:-1], PurePosixPath(path[-1]).stem))
            return [] if self.folders_only else [*self._ending(path), *(row for row in stems if row not in of_folders)]

        return [next(iter([*own(path), *above[path[:-1]]]), None) for path in paths]

    def _ending(self, path: Place) -> list[Place]:
        return [path[start:] for start in range(len(path)) if path[start:] in self.lengths]


def decode_scales(text: str, unit: str = "m") -> Scales:
    """A bare length is in `unit`, unless the sheet says otherwise."""
    lengths: dict[Place, tuple[KnownLength, ...]] = {}
    rows = list(sheet_rows(text, LENGTH_HEADINGS, unit))
    for line, name, given, _ in rows:
        if not given:
            continue
        if not (place := place_of(name)):
            raise FormatError(f"line {line} must name a photo or folder")
        try:
            lengths[place] = distinct([*lengths.get(place, ()), *(KnownLength.parse(*one) for one in given)])
        except UsageError as error:
            raise FormatError(f"line {line}: {error}") from None
        if len(lengths[place]) > MAX_LENGTHS:
            raise FormatError(f"line {line}: {name} has more than the limit of {MAX_LENGTHS} lengths")
    return Scales(lengths, all(row.is_folder for row in rows))


def lengths_of(
    photos: Sequence[Path], scales: PathLike | None, units: Units
) -> tuple[dict[Path, tuple[KnownLength, ...]], list[str]]:
    """The lengths of each photo that a row fits, and the rows that fit none."""
    if not scales:
        return {}, []
    try:
        table = decode_scales(read_text(Path(scales)), BARE_UNIT[units])
    except FormatError as error:
        raise UsageError(f"{scales}: {error}") from None
    rows = {photo: row for photo, row in zip(photos, table.rows_for(photos), strict=True) if row}
    uses = Counter(rows.values())
    for row in uses:
        if uses[row] > 1 and any(length.of == "wall" for length in table.lengths[row]):
            raise UsageError(f"{scales}: the wall's length for {'/'.join(row)} fits several photos, and must name one")
    unused = sorted("/".join(row) for row in table.lengths.keys() - uses.keys())
    return {photo: table.lengths[row] for photo, row in rows.items()}, unused
