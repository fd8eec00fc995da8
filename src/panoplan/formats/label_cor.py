"""HorizonNet's corner labels: for each corner in order, a line `x y` for its top and one for its foot."""

import re

import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.reading import check_table
from panoplan.geometry.arrays import Floats
from panoplan.geometry.corners import MAX_CORNERS, Corners
from panoplan.geometry.sphere import angles_of, column_of, direction_of, latitude_of, longitude_of, row_of

WIDTH = 1024
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?")


def encode_label_cor(corners: Corners) -> str:
    return "".join(f"{x:.4f} {y:.4f}\n" for x, y in to_pixels(corners))


def decode_label_cor(text: str, width: int = WIDTH) -> Corners:
    """`width` is that of the picture that was labelled."""
    check_table(text)
    points: list[list[float]] = []
    for number, line in enumerate(text.splitlines(), 1):
        fields = _fields(line.partition("#")[0])[:2]
        if len(fields) == 2 and all(len(field) < 50 and _NUMBER.fullmatch(field) for field in fields):
            points.append([float(field) for field in fields])
        elif fields and (points or fields[0][0].isdigit()):  # words before the first corner are a title
            raise FormatError(f"line {number} is not two numbers, x and y: {line[:40]!r}")
        if len(points) > 2 * MAX_CORNERS:
            break
    return from_pixels(np.array(points), width)


def _fields(line: str) -> list[str]:
    """A comma marks decimals where something else parts the numbers."""
    fields = re.split(r"[\s;]+|,\s+", line.replace('"', "").strip(" \t,;\xa0"))
    return [field.replace(",", ".") for field in fields] if len(fields) > 1 else [f for f in fields[0].split(",") if f]


def to_pixels(corners: Corners) -> Floats:
    """(2 * corners, 2) at 1024 x 512, rightwards from the leftmost corner. Both ends of a corner share a column."""
    (_, top), (longitude, foot) = angles_of(corners.ceiling[::-1]), angles_of(corners.floor[::-1])
    x = column_of(longitude, WIDTH)
    pairs = np.stack([x, row_of(top, WIDTH // 2), x, row_of(foot, WIDTH // 2)], 1)
    return np.roll(pairs, -x.argmin(), 0).reshape(-1, 2)


def from_pixels(points: Floats, width: int) -> Corners:
    """Keeps the order, since columns step backwards at a hidden corner."""
    if len(points) > 2 * MAX_CORNERS:
        raise FormatError(f"it has more than the limit of {MAX_CORNERS} corners")
    if len(points) < 6 or len(points) % 2:
        raise FormatError(f"it has {len(points)} points, and needs a ceiling and a floor point for 3 corners or more")
    height, (top, foot) = width // 2, (points[::2], points[1::2])
    in_place = (top[:, 1] > -0.5) & (top[:, 1] < height / 2 - 0.5) & (foot[:, 1] > height / 2 - 0.5)
    in_place &= (foot[:, 1] <= height) & (np.abs(foot[:, 0] - width / 2) < 0.51 * width)
    if not in_place.all():
        raise FormatError(
            f"corner {in_place.argmin() + 1} does not run from above the horizon to below it in a {width} x {height} "
            "picture: put each ceiling point before its floor point, or give the picture's width as the label width"
        )
    aside = np.abs((top[:, 0] - foot[:, 0] + width / 2) % width - width / 2)
    if aside.max() > width / 100:
        raise FormatError(
            f"corner {aside.argmax() + 1} has its floor point {aside.max():.0f} px beside its ceiling point: "
            "level the photo, and put both in one column"
        )
    ceiling, floor = (direction_of(longitude_of(p[:, 0], width), latitude_of(p[:, 1], height)) for p in (top, foot))
    return Corners(ceiling, floor)
