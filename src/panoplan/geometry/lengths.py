"""Lengths as people type them, and the one known length that gives a room its scale."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from panoplan.errors import UsageError

_METRE = "metre", "metres", "meter", "meters"
METRES = {
    **dict.fromkeys(["m", "mtr", "mtrs", *_METRE], 1.0),
    **dict.fromkeys(["cm", "cms", *(f"centi{name}" for name in _METRE)], 0.01),
    **dict.fromkeys(["mm", *(f"milli{name}" for name in _METRE)], 0.001),
    **dict.fromkeys(["ft", "foot", "feet", "'"], 0.3048),
    **dict.fromkeys(["in", "ins", "inch", "inches", '"'], 0.0254),
}
AREA_UNITS = {"sf": "ft", "sqft": "ft", "sqm": "m"}  # each with the unit of its side

_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("′’\u2018\u00b4`", "'")
    | dict.fromkeys("″”“", '"')
    | dict.fromkeys("–−", "-")
    | {fraction: f" {fraction}" for fraction in "¼½¾⅓⅔⅛⅜⅝⅞"}  # or 4½ would become 41/2
)
_DECIMAL = r"(?:\d{1,2} \d{3}|\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]\d\d?)?"
_PART = rf"((?:\d+[ -]+)?\d+/\d+|{_DECIMAL}) ?(?:([a-z]+)\.?|(['\"]))?"
_LENGTH = re.compile(rf"\+?{_PART}(?:(?<=[a-z.'])(?:[ -]*|, | and ){_PART})?")
_AREA = re.compile(rf"\+?({_DECIMAL}) ?(?:sq(?:uare)?\.? ?)?(?:([a-z]+)\.?(?:\^?2)?)?")
_THOUSANDS = re.compile(r"[1-9]\d?([.,])\d{3}")

Units: TypeAlias = Literal["metres", "feet"]
BARE_UNIT: dict[Units, str] = {"metres": "m", "feet": "ft"}  # of a length that is typed without one
Measurable: TypeAlias = Literal["camera_height", "ceiling_height", "wall"]
LIMITS: dict[Measurable, tuple[float, float]] = {
    "camera_height": (0.1, 6),
    "ceiling_height": (1, 30),
    "wall": (0.1, 100),
}
LOWEST_IN_BARE_FEET = {"camera_height": 0.7, "ceiling_height": 1.7}  # metres; a lower one was probably meant in metres


def plain(text: str) -> str:
    """In lower case, with single spaces, and with keyboard marks in place of typographic ones."""
    normal = unicodedata.normalize("NFKC", text.translate(_PLAIN_MARKS)).replace("\u2044", "/").replace("''", '"')
    return " ".join(normal.lower().split())


def parse_length(text: str, unit: str = "m") -> float:
    """Metres, from `1.6`, `1,6`, `160cm`, `1m60`, `8 ft.` or `5' 3 1/2"`. A bare number is in `unit`."""
    match = _LENGTH.fullmatch(plain(text)) if len(text) < 100 else None
    if match is None:
        raise UsageError(f"{text!r} is not a length: write one such as 1.6, 160cm, 8ft or 5ft3in")
    first, first_unit, second, second_unit = match[1], match[2] or match[3], match[4], match[5] or match[6]
    size = _metres_in(first_unit or unit, text)
    if not second:
        return _number(first, size, text) * size
    if first.isdigit() and first_unit:
        if size == METRES["m"] and not second_unit and second.isdigit() and len(second) in (2, 3):
            return float(f"{first}.{second}")
        small = _metres_in(second_unit or "in", text)
        fits = (size, small) in ((METRES["ft"], METRES["in"]), (1, METRES["cm"]), (1, METRES["mm"]))
        if fits and (rest := _number(second, small, text) * small) < size * 0.9999:
            return int(first) * size + rest
    raise UsageError(f"{text!r} is not plainly one length: write one such as 5.05, 5m05 or 16ft7in")


def parse_area(text: str, unit: str = "m") -> float:
    """Square metres, from `12,5`, `12.5 m²` or `135 sq. ft.`. A bare number is in the square of `unit`."""
    match = _AREA.fullmatch(plain(text)) if len(text) < 100 else None
    if match is None or (side := AREA_UNITS.get(match[2], match[2] or unit)) not in METRES:
        raise UsageError(f"{text!r} is not an area: write one such as 12.5, 12.5 m2 or 135 sq ft")
    return _number(match[1], None, text) * METRES[side] ** 2


def _metres_in(unit: str, text: str) -> float:
    if unit not in METRES:
        cause = f"has the unknown unit {unit!r}" if unit else "needs a unit"
        raise UsageError(f"{text!r} {cause}: use m, cm, mm, ft or in")
    return METRES[unit]


def _number(digits: str, unit_metres: float | None, text: str) -> float:
    """No room has a length of 2,450 metres or of 2.450 millimetres, so there the unit says what the mark means."""
    if "/" in digits:
        *whole, above, below = map(int, re.findall(r"\d+", digits))
        if below not in (2, 3, 4, 8, 16, 32, 64) or above >= below:
            raise UsageError(f"{text!r} has no fraction that a tape shows: write one such as 4 1/2 or 4.5")
        return sum(whole) + above / below
    if grouped := _THOUSANDS.fullmatch(digits):
        if unit_metres == METRES["mm"]:
            return float(digits.replace(grouped[1], ""))
        if grouped[1] == "," and unit_metres not in (METRES["m"], METRES["ft"]):
            raise UsageError(f"the comma in {text!r} could mark decimals or thousands: use a point, or leave it out")
    if " " in digits and unit_metres not in (METRES["mm"], None):
        raise UsageError(f"{text!r} is not plainly one length: leave out the space")
    return float(digits.replace(",", ".").replace(" ", ""))


@dataclass(frozen=True)
class KnownLength:
    of: Measurable
    metres: float
    wall: int = 0  # which one, when `of` is "wall"
    span: int = 1  # how many walls it runs along, in the first one's direction: more once a corner is added to it

    def __post_init__(self) -> None:
        least, most = LIMITS[self.of]
        if not least <= self.metres <= most:
            raise UsageError(
                f"a {self.of.replace('_', ' ')} of {self.metres:g} m is outside {least:g} to {most:g} m: "
                "give its unit, as in 160cm or 8ft"
            )
        if self.wall < 0:
            raise UsageError(f"walls are numbered from 0, so there is no wall {self.wall}")

    @classmethod
    def parse(cls, of: Measurable, text: str, unit: str = "m") -> Self:
        """A wall is given as `INDEX=LENGTH`."""
        if of != "wall":
            metres = parse_length(text, unit)
            if unit == "ft" and metres < LOWEST_IN_BARE_FEET[of] and parse_length(text) != metres:
                raise UsageError(f"{text!r} is very low for a {of.replace('_', ' ')} in feet: add its unit, m or ft")
            return cls(of, metres)
        match = re.fullmatch(r"\s*(\d{1,6})\s*=(.*)", text)
        if match is None:
            raise UsageError(f"{text!r} is not a wall's INDEX=LENGTH, such as 2=4.1")
        return cls(of, parse_length(match[2], unit), int(match[1]))

    def __str__(self) -> str:
        return f"{f'wall {self.wall}' if self.of == 'wall' else self.of}={self.metres:g}"


def distinct(lengths: Iterable[KnownLength]) -> tuple[KnownLength, ...]:
    """Each once. Two different lengths for one thing are refused."""
    first: dict[tuple[Measurable, int], KnownLength] = {}
    for length in lengths:
        if (other := first.setdefault((length.of, length.wall), length)) != length:
            raise UsageError(f"{other} and {length} cannot both be right: give one of them")
    return tuple(first.values())
