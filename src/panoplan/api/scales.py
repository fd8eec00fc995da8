"""Which known lengths a file of scales gives each photo."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from panoplan.errors import FormatError, UsageError
from panoplan.formats.reading import read_text
from panoplan.formats.scales import decode_scales
from panoplan.geometry.lengths import BARE_UNIT, KnownLength, Units
from panoplan.runtime.atomic import PathLike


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
