"""How figures are worded, wherever they are shown."""

from panoplan.geometry.room import MeasuredRoom, Range

_SCALE_NOTES = {
    "estimated": "Scale estimated from the picture, not measured: give one known length to fix it.",
    "camera_height": "Scale from the given camera height.",
    "ceiling_height": "Scale from the given ceiling height.",
    "wall": "Scale from the given length of one wall.",
    "poses": "Scale from the camera poses.",
}


def scale_note(room: MeasuredRoom) -> str:
    return _SCALE_NOTES[room.scale_from]


def figure(room: MeasuredRoom, value: float, unit: str = "m") -> str:
    """With a `~` in front when the room's scale is an estimate."""
    return f"{'~' * (room.scale_from == 'estimated')}{value:.{_decimals(unit)}f} {unit}"


def span(limits: Range, unit: str = "m") -> str:
    """Empty for a figure that is exact."""
    least, most = (f"{limit:.{_decimals(unit)}f}" for limit in limits)
    return "" if least == most else f"{least} to {most}"


def figure_with_span(room: MeasuredRoom, value: float, limits: Range, unit: str = "m") -> str:
    return f"{figure(room, value, unit)} ({span(limits, unit)})".removesuffix(" ()")


def printable(text: str) -> str:
    """Without the control characters and stray bytes that a file's name may hold, but a page or terminal must not."""
    return "".join(character if character.isprintable() else " " if character.isspace() else "?" for character in text)


def _decimals(unit: str) -> int:
    return 2 if unit == "m" else 1
