"""How figures and names are worded, wherever they are shown."""

from typing import get_args

from panoplan.errors import UsageError
from panoplan.geometry.lengths import METRES, Units
from panoplan.plan.plan import Plan, Subject
from panoplan.plan.uncertainty import Range

_SCALE_NOTES = {
    "estimated": "Scale estimated from the picture, not measured: give one known length to fix it.",
    "camera_height": "Scale from the given camera height.",
    "ceiling_height": "Scale from the given ceiling height.",
    "wall": "Scale from the given wall lengths.",
    "poses": "Scale from the camera poses.",
}


def check_units(units: Units) -> Units:
    if units not in get_args(Units):
        raise UsageError(f"there are no units {units!r}: choose from {', '.join(get_args(Units))}")
    return units


def scale_note(subject: Subject) -> str:
    return _SCALE_NOTES[subject.scale_from]


def title_of(subject: Subject) -> str:
    return Plan.of(subject).title or "Floor plan"


def room_names(subject: Subject) -> list[str]:
    return list(Plan.of(subject).names)


def figure(subject: Subject, value: float, unit: str = "m", units: Units = "metres") -> str:
    """`value` is in `unit`, metres or square metres. It has a `~` in front when the scale is an estimate."""
    shown = unit if units == "metres" else "" if unit == "m" else "sq ft"
    return f"{'~' * (subject.scale_from == 'estimated')}{_number(value, unit, units)} {shown}".rstrip()


def span(limits: Range, unit: str = "m", units: Units = "metres") -> str:
    """Empty for a figure that is exact."""
    least, most = (_number(limit, unit, units) for limit in limits)
    return "" if least == most else f"{least} to {most}"


def figure_with_span(subject: Subject, value: float, limits: Range, unit: str = "m", units: Units = "metres") -> str:
    return f"{figure(subject, value, unit, units)} ({span(limits, unit, units)})".removesuffix(" ()")


def printable(text: str) -> str:
    """Without the control characters and stray bytes that a file's name may hold, but a page or terminal must not."""
    return "".join(character if character.isprintable() else " " if character.isspace() else "?" for character in text)


def _number(value: float, unit: str, units: Units) -> str:
    if units == "metres":
        return f"{value:.{2 if unit == 'm' else 1}f}"
    if unit != "m":
        return f"{value / METRES['ft'] ** 2:.0f}"
    feet, inches = divmod(round(value / METRES["in"]), 12)
    return f"{feet}' {inches}\""
