"""Camera poses for a folder of photos, as TUM text or as CSV.

A pose is from the camera to the world. The camera has x right, y down and z towards the middle of the photo.
"""

import csv
import io
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from panoplan.errors import FormatError, UsageError
from panoplan.formats.mvl import PHOTO_TO_OPTICAL, optical_pose
from panoplan.formats.reading import csv_readings, read_text
from panoplan.formats.sheet import place_of
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import quaternion_of

FILE_NAMES = "poses.csv", "poses.txt", "poses.tum"
NUMBERS = "x", "y", "z", "qx", "qy", "qz", "qw"

_HEADINGS = {
    **dict.fromkeys(["photo", "file", "filename", "path", "name", "image", "frame", "stamp", "timestamp"], "photo"),
    **{name: name for name in (*NUMBERS, "room")},
    **{f"{prefix}{axis}{unit}": axis for axis in "xyz" for prefix in ("", "t", "p") for unit in ("", "m")},
    **dict.fromkeys(["cameraheight", "cameraheightm", "camh"], "camera_height"),
}


@dataclass(frozen=True, eq=False)
class PoseRow:
    line: int
    name: str  # of its photo, or its time stamp
    pose: Pose
    camera_height: float | None = None  # metres
    room: str = ""


def read_poses(path: Path, photos: Sequence[Path]) -> dict[Path, PoseRow]:
    """The row of each photo that has one. A row names a photo by the end of its path, its stem or its number.

    Time stamps that name no photo are taken in order, where there is one for each photo.
    """
    try:
        rows = decode_poses(read_text(path))
        found = _by_name(rows, photos) or _in_order(rows, photos)
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None
    return {photo: found[photo] for photo in photos if photo in found}


def decode_poses(text: str) -> list[PoseRow]:
    if re.search(r"(?m)^# +IMAGE_ID, QW, QX", text):
        raise FormatError(
            "it is COLMAP's, from the world to the camera: invert each pose, and write TUM lines or a CSV"
        )
    rows = _csv_rows(text) or list(_tum_rows(text))
    if not rows:
        raise FormatError(f"it holds no poses: give TUM lines, or a CSV with the headings photo,{','.join(NUMBERS)}")
    return rows


def encode_poses(poses: Mapping[str, tuple[Pose, float]]) -> str:
    """A CSV, from each photo's name to its pose and its camera's height."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["photo", *NUMBERS, "camera_height"])
    for name, (pose, height) in poses.items():
        numbers = *pose.position, *quaternion_of(pose.photo_to_world @ PHOTO_TO_OPTICAL.T), height
        writer.writerow([name, *(f"{number:.8f}" for number in numbers)])
    return text.getvalue()


def _csv_rows(text: str) -> list[PoseRow]:
    for rows in csv_readings(text):
        for index, (_, cells) in enumerate(rows[:50]):
            headings = [_heading(cell) for cell in cells]
            if {"photo", *NUMBERS} <= set(headings):
                body = [(line, row) for line, row in rows[index + 1 :] if row != cells and not _is_remark(row)]
                return [_csv_row(line, headings, row) for line, row in body]
    return []


def _heading(cell: str) -> str | None:
    return _HEADINGS.get(re.sub("[^a-z]", "", cell.lower()))


def _is_remark(cells: list[str]) -> bool:
    return not any(cells) or (cells[0].startswith("#") and not any(cells[1:]))


def _csv_row(line: int, headings: list[str | None], row: list[str]) -> PoseRow:
    with _on_line(line):
        if any(row[len(headings) :]):
            raise FormatError("it has more cells than the headings: quote a value that holds a comma")
        cells = defaultdict(str, reversed(list(zip(headings, row, strict=False))))  # the first of two alike wins
        height = cells["camera_height"]
        metres = KnownLength.parse("camera_height", height.replace(",", ".")).metres if height else None
        room = unicodedata.normalize("NFC", cells["room"])
        return PoseRow(line, cells["photo"], _pose([cells[name] for name in NUMBERS]), metres, room)


def _tum_rows(text: str) -> Iterator[PoseRow]:
    """`stamp tx ty tz qx qy qz qw`. Lines of words above the first pose are a title, which may reorder the seven."""
    begun, order = False, list(NUMBERS)
    for line, content in enumerate(text.splitlines(), 1):
        content = content.strip(" \t,;")
        fields = (
            content.rsplit(None, 7) if len(content.split()) > 7 else re.split(";" if ";" in content else ",", content)
        )
        numbers = sum(
            bool(re.fullmatch(r"\s*[-+]?[.,]?\d[-+.,\deE]*\s*", field)) for field in re.split(r"[\s,;]+", content)
        )
        if not content or content.startswith("#") or (not begun and numbers < 4):
            named = [name for name in map(_heading, re.split(r"[\s,;]+", content)) if name in NUMBERS]
            order = list(map(str, named)) if not begun and len(named) == len(set(named)) == len(NUMBERS) else order
            continue
        begun = True
        with _on_line(line):
            if len(fields) != 8 or re.fullmatch(r"[-+.,\deE]+\s[-+.,\deE\s]+", fields[0]):
                raise FormatError("a pose is eight values, stamp tx ty tz qx qy qz qw, or else needs a row of headings")
            stamp, *cells = (field.strip(" ,;") for field in fields)
            yield PoseRow(line, stamp, _pose([cells[order.index(name)] for name in NUMBERS]))


@contextmanager
def _on_line(line: int) -> Iterator[None]:
    try:
        yield
    except (FormatError, UsageError) as error:
        raise FormatError(f"line {line}: {error}") from None


def _pose(cells: Sequence[str]) -> Pose:
    numbers = [_number(cell) for cell in cells]
    for name, cell, number in zip(NUMBERS, cells, numbers, strict=True):
        if not abs(number) <= 1e9:
            raise FormatError(f"its {name} is {cell!r}, and must be a number")
    return optical_pose(tuple(numbers[:3]), tuple(numbers[3:]))


def _number(text: str) -> float:
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def _by_name(rows: Sequence[PoseRow], photos: Sequence[Path]) -> dict[Path, PoseRow]:
    named: defaultdict[tuple[str, ...], list[Path]] = defaultdict(list)
    numbered: defaultdict[float, list[Path]] = defaultdict(list)
    for photo in photos:
        for path in (place_of(photo.absolute().as_posix()), place_of(photo.absolute().with_suffix("").as_posix())):
            for start in range(len(path)):
                named[path[start:]].append(photo)
        if number := re.search(r"(\d+\.)?\d+$", photo.stem):
            numbered[float(number[0])].append(photo)

    def by_path(name: str) -> list[Path]:
        parts = place_of(name)
        return next((named[parts[start:]] for start in range(len(parts)) if parts[start:] in named), [])

    fits = [by_path(row.name) for row in rows]
    if not all(fits):
        by_number = [fit or numbered.get(_number(row.name), []) for row, fit in zip(rows, fits, strict=True)]
        # Stamps 0, 1, 2 beside photos 1, 2, 3 would each land one photo off.
        if len(rows) == len(photos) and any(by_number) and not all(by_number) and _are_stamps(rows):
            odd = next(row for row, fit in zip(rows, by_number, strict=True) if not fit)
            raise FormatError(f"line {odd.line}: no photo has the number {odd.name}: put each photo's name in its row")
        fits = by_number
    found: dict[Path, PoseRow] = {}
    for row, fit in zip(rows, fits, strict=True):
        if len(fit) > 1:
            raise FormatError(f"line {row.line}: {row.name} fits both {fit[0]} and {fit[1]}: give more of its path")
        if fit and (first := found.setdefault(fit[0], row)) is not row and not _same(first.pose, row.pose):
            raise FormatError(f"lines {first.line} and {row.line} give different poses for {fit[0].name}")
    return found


def _same(a: Pose, b: Pose) -> bool:
    return bool((a.position == b.position).all() and (a.photo_to_world == b.photo_to_world).all())


def _are_stamps(rows: Sequence[PoseRow]) -> bool:
    return all(math.isfinite(_number(row.name)) for row in rows)


def _in_order(rows: Sequence[PoseRow], photos: Sequence[Path]) -> dict[Path, PoseRow]:
    if len(rows) != len(photos) or not _are_stamps(rows):
        raise FormatError(
            f"none of its {len(rows)} poses names one of the {len(photos)} photos: start each row with its photo's name"
        )
    by_name = sorted(photos, key=lambda photo: re.sub(r"\d+", lambda digits: digits[0].zfill(20), photo.as_posix()))
    return dict(zip(by_name, sorted(rows, key=lambda row: _number(row.name)), strict=True))
