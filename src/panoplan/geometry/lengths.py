"""Lengths as people type them, and the one known length that gives a room its scale."""

import re
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from panoplan.errors import UsageError

METRES = {
    **dict.fromkeys(["m", "metre", "metres", "meter", "meters"], 1.0),
    "cm": 0.01,
    "mm": 0.001,
    **dict.fromkeys(["ft", "foot", "feet", "'", "′", "’"], 0.3048),
    **dict.fromkeys(["in", "inch", "inches", '"', "''", "″", "”"], 0.0254),
}
_PART = r"((?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]\d\d?)?)\s*([a-z'\"′″’”]*)"
_LENGTH = re.compile(rf"\+?{_PART}(?:(?<=[t'′’])[\s-]*{_PART})?")

Measurable: TypeAlias = Literal["camera_height", "ceiling_height", "wall"]
LIMITS: dict[Measurable, tuple[float, float]] = {
    "camera_height": (0.1, 6),
    "ceiling_height": (1, 30),
    "wall": (0.1, 100),
}


def parse_length(text: str, unit: str = "m") -> float:
    """Metres, from `1.6`, `1,6`, `160cm`, `8ft` or `5'3"`. A bare number is in `unit`."""
    typed = text.strip().lower()
    match = _LENGTH.fullmatch(typed) if len(typed) < 50 else None
    if match is None:
        raise UsageError(f"{text!r} is not a length: write one such as 1.6, 160cm, 8ft or 5ft3in")
    if re.search(r"[1-9]\d*,\d{3}(?!\d)", typed):
        raise UsageError(f"the comma in {text!r} could mark decimals or thousands: use a point, or leave it out")
    parts = [(match[1], match[2] or unit)] + ([(match[3], match[4] or "in")] if match[3] else [])
    if unknown := [name for _, name in parts if name not in METRES]:
        raise UsageError(f"{text!r} has the unknown unit {unknown[0]!r}: use m, cm, mm, ft or in")
    return sum(float(number.replace(",", ".")) * METRES[name] for number, name in parts)


@dataclass(frozen=True)
class KnownLength:
    of: Measurable
    metres: float
    wall: int = 0  # which one, when `of` is "wall"

    def __post_init__(self) -> None:
        least, most = LIMITS[self.of]
        if not least <= self.metres <= most:
            raise UsageError(
                f"a {self.of.replace('_', ' ')} of {self.metres:g} m is outside {least:g} to {most:g} m: "
                "a length is in metres unless it carries a unit, as in 160cm or 8ft"
            )
        if self.wall < 0:
            raise UsageError(f"walls are numbered from 0, so there is no wall {self.wall}")

    @classmethod
    def parse(cls, of: Measurable, text: str, unit: str = "m") -> Self:
        """A wall is given as `INDEX=LENGTH`."""
        if of != "wall":
            return cls(of, parse_length(text, unit))
        match = re.fullmatch(r"\s*(\d{1,6})\s*=(.*)", text)
        if match is None:
            raise UsageError(f"{text!r} is not a wall's INDEX=LENGTH, such as 2=4.1")
        return cls(of, parse_length(match[2], unit), int(match[1]))

    def __str__(self) -> str:
        return f"{f'wall {self.wall}' if self.of == 'wall' else self.of}={self.metres:g}"
