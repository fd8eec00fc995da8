"""A spreadsheet with a row of quantities for each room."""

import csv
import io
import re

from panoplan.drawing.words import printable, room_names
from panoplan.geometry.layout import OPENING_KINDS
from panoplan.geometry.lengths import METRES, Units
from panoplan.plan.plan import Plan, Subject
from panoplan.plan.quantities import quantities_of


def encode_csv(subject: Subject, units: Units = "metres") -> str:
    plan, unit, rows = Plan.of(subject), "m" if units == "metres" else "ft", []
    for index, (name, room) in enumerate(zip(room_names(subject), plan.rooms, strict=True)):
        row: dict[str, str | float] = {"room": name}
        for heading, quantity in quantities_of(room).items():
            shown = unit + str(quantity.power) * (quantity.power > 1)
            for part, value in zip(("", "_least", "_most"), (quantity.value, *quantity.range), strict=True):
                row[f"{heading}{part}_{shown}"] = round(float(value) / METRES[unit] ** quantity.power, 3)
        row |= {f"{kind}s": sum(opening.kind == kind for opening in room.layout.openings) for kind in OPENING_KINDS}
        row |= {
            "unseen_walls": room.seen.count(False),
            "flat_ceiling": "yes" if room.flat_ceiling else "no",
            "scale_from": plan.scale_from,
            "corrected": "yes" if room.corrected else "no",
            "photos": ", ".join(camera.photo.name for camera in plan.cameras if camera.room == index),
            "warnings": " ".join(plan.warnings + room.warnings),
        }
        rows.append({heading: _as_text(cell) if isinstance(cell, str) else cell for heading, cell in row.items()})
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()  # without the mark, Excel misreads UTF-8


def _as_text(cell: str) -> str:
    """An apostrophe goes before what would start a formula, even after a `;`, where some spreadsheets part cells."""
    return re.sub(r"""(^|;)(?=[\s"]*[-+=@\uff0b\uff0d\uff1d\uff20])""", r"\1'", printable(cell))
