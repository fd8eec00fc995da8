"""A spreadsheet of known lengths: a row for each photo or subfolder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from panoplan.errors import FormatError, UsageError
from panoplan.formats.sheet import LENGTH_HEADINGS, Place, place_of, sheet_rows
from panoplan.geometry.lengths import KnownLength


@dataclass(frozen=True)
class Scales:
    lengths: dict[Place, KnownLength]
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


def decode_scales(text: str) -> Scales:
    lengths: dict[Place, KnownLength] = {}
    rows = list(sheet_rows(text, LENGTH_HEADINGS))
    for line, name, given, _ in rows:
        if not given:
            continue
        if len(given) > 1 or not (place := place_of(name)):
            raise FormatError(f"line {line} must name one photo or folder, and give one length for it")
        try:
            known = KnownLength.parse(*given[0])
        except UsageError as error:
            raise FormatError(f"line {line}: {error}") from None
        if lengths.setdefault(place, known) != known:
            raise FormatError(f"line {line} gives a second, different length for {name}")
    return Scales(lengths, all(row.is_folder for row in rows))
