"""How figures and names are worded, wherever they are shown."""

import datetime
import re
from typing import Protocol, get_args

from panoplan.errors import UsageError
from panoplan.geometry.lengths import METRES, Units
from panoplan.plan.plan import Plan
from panoplan.plan.quantities import size_of
from panoplan.plan.room import Room, ScaleSource
from panoplan.plan.totals import area_margin
from panoplan.plan.uncertainty import Range

_SCALE_NOTES = {
    "estimated": "Scale estimated from the picture, not measured: give one known length to fix it.",
    "camera_height": "Scale from the given camera height.",
    "ceiling_height": "Scale from the given ceiling height.",
    "wall": "Scale from the given wall lengths.",
    "poses": "Scale from the camera poses.",
}


class Scaled(Protocol):
    """A room or a plan."""

    @property
    def scale_from(self) -> ScaleSource: ...


def check_units(units: Units) -> Units:
    if units not in get_args(Units):
        raise UsageError(f"there are no units {units!r}: choose from {', '.join(get_args(Units))}")
    return units


def scale_note(of: Scaled) -> str:
    return _SCALE_NOTES[of.scale_from]


def title_of(plan: Plan) -> str:
    return plan.title or "Floor plan"


def date_text(given: str | None, made: datetime.date | None = None) -> str:
    """As it was given, or else the day on which the file is made."""
    made = made or datetime.date.today()
    return f"{made.day} {made:%B %Y}" if given is None else given


def storey_names(plan: Plan) -> list[str]:
    """A lone storey with no name needs none. A folder's name such as `ground_floor` is tidied."""
    given = [" ".join(re.sub(r"_|(?<=[a-z])-", " ", storey.name).split()) for storey in plan.storeys]
    named = [name.capitalize() if name.islower() else f"Floor {name}" if name.isdigit() else name for name in given]
    return [name or f"Floor {number}" * (len(named) > 1) for number, name in enumerate(named, 1)]


def size_text(plan: Plan, room: Room, units: Units = "metres") -> str:
    return dimensions_text(plan, *size_of(room), units)


def dimensions_text(of: Scaled, first: float, second: float, units: Units = "metres") -> str:
    return f"{figure(of, first, 'm', units).removesuffix(' m')} × {figure(of, second, 'm', units).lstrip('~')}"


def accuracy_note(plan: Plan) -> str:
    """One line for a client."""
    scale = ", at a scale that is estimated (~) and not measured" * (plan.scale_from == "estimated")
    margin = round(100 * area_margin(plan))
    accuracy = f"The {'total ' * (len(plan.rooms) > 1)}area is likely to be right within {margin}%." if margin else ""
    drawn = {camera.photo for camera in plan.cameras}
    missing = "Some rooms may be missing." * any(left.photo not in drawn for left in plan.unplaced)
    return " ".join(filter(None, [f"Approximate: drawn from 360° photos{scale}.", accuracy, missing]))


def figure(of: Scaled, value: float, unit: str = "m", units: Units = "metres") -> str:
    """`value` is in `unit`, metres or square metres. It has a `~` in front when the scale is an estimate."""
    shown = unit if units == "metres" else "" if unit == "m" else "sq ft"
    return f"{'~' * (of.scale_from == 'estimated')}{_number(value, unit, units)} {shown}".rstrip()


def span(limits: Range, unit: str = "m", units: Units = "metres") -> str:
    """Empty for a figure that is exact."""
    least, most = (_number(limit, unit, units) for limit in limits)
    return "" if least == most else f"{least} to {most}"


def figure_with_span(of: Scaled, value: float, limits: Range, unit: str = "m", units: Units = "metres") -> str:
    return f"{figure(of, value, unit, units)} ({span(limits, unit, units)})".removesuffix(" ()")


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
