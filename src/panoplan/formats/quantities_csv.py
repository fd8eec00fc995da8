"""The schedule as CSV, a file for each table."""

import csv
import io
import re
from pathlib import Path

from panoplan.drawing.words import printable
from panoplan.formats.schedule import OPENING_COLUMNS, Measure, Row, opening_rows, room_rows, total_rows, wall_rows
from panoplan.geometry.lengths import BARE_UNIT, Units
from panoplan.plan.plan import Plan


def other_tables(path: Path) -> tuple[Path, ...]:
    return tuple(path.with_name(f"{path.stem}.{table}.csv") for table in ("walls", "openings", "totals"))


def encode_csv(plan: Plan, units: Units = "metres") -> tuple[str, ...]:
    """The rooms, and then the other tables."""
    tables = room_rows(plan, units), wall_rows(plan), opening_rows(plan), total_rows(plan, units)
    return tuple(_encode(list(rows), units) for rows in tables)


def _encode(rows: list[Row], units: Units) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        f"{name}_{BARE_UNIT[units]}{cell.power if cell.power > 1 else ''}" if isinstance(cell, Measure) else name
        for name, cell in (rows[0] if rows else OPENING_COLUMNS).items()
    )
    for row in rows:
        writer.writerow(
            cell.shown(units) if isinstance(cell, Measure) else _as_text(str(cell)) for cell in row.values()
        )
    return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()  # without the mark, Excel misreads UTF-8


def _as_text(cell: str) -> str:
    """An apostrophe goes before what would start a formula, even after a `;`, where some spreadsheets part cells."""
    return re.sub(r"""(^|;)(?=[\s"]*[-+=@\uff0b\uff0d\uff1d\uff20])""", r"\1'", printable(cell))
