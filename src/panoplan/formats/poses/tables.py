"""Poses as lines of text: TUM's, KITTI's, a CSV under headings, and NavVis's CSV.

Each is from the camera to the world. The camera has x right, y down and z towards the middle of the photo, but for
NavVis's, which has x that way and z up.
"""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from panoplan.errors import FormatError, UsageError
from panoplan.formats.poses.rows import MAX_NUMBER, Convention, PoseRow, Unit
from panoplan.formats.poses.sfm import COLMAP_START, colmap_rows
from panoplan.formats.reading import check_table
from panoplan.formats.table import CAMERA_HEIGHT_HEADINGS, MAX_TITLE_LINES, Row, read_table, unit_of_title
from panoplan.geometry.lengths import METRES, KnownLength
from panoplan.geometry.pose import Pose

NUMBERS = "x", "y", "z", "qx", "qy", "qz", "qw"

_HEADINGS = {
    **dict.fromkeys(["photo", "file", "filename", "panofilename", "path", "name", "image"], "photo"),
    **dict.fromkeys(["frame", "stamp", "timestamp", "timestamps", "time", "times", "t"], "stamp"),
    **{name: name for name in (*NUMBERS, "room")},
    **{f"{prefix}{axis}": axis for axis in "xyz" for prefix in ("t", "p", "pos", "position", "panopos")},
    **{f"panoori{axis}": f"q{axis}" for axis in "xyzw"},
    **{f"footprint{part}{axis}": "other" for part in ("pos", "ori") for axis in "xyzw"},
    **dict.fromkeys(CAMERA_HEIGHT_HEADINGS, "camera_height"),
}
_LOST = re.compile(r"(?i)-?nan(\(ind\))?|-?0(\.0*)?|-?inf|lost|none|null|n/?a|-|")


def decode_poses(text: str) -> list[PoseRow]:
    """Lost frames are among them, since they count when rows are taken in order."""
    check_table(text)
    lines = text.splitlines()
    head = "\n".join(lines[: MAX_TITLE_LINES + 1])
    if COLMAP_START.search(head.encode(errors="replace")):
        rows = list(colmap_rows(line.encode(errors="replace") for line in lines))
    elif _table(head) is not None:
        navvis = bool(re.search(r"(?i)pano.?ori", head))
        rows = [_csv_row(row, navvis) for row in _table(text) or ()]
    else:
        rows = list(_plain_rows(lines))
    if all(row.convention == "lost" for row in rows):
        raise FormatError(f"it holds no poses: give TUM lines, or a CSV with the headings photo,{','.join(NUMBERS)}")
    return rows


def encode_poses(poses: Mapping[str, tuple[Pose, float]]) -> str:
    """A CSV, from each photo's name to its pose and its camera's height."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["photo", *NUMBERS, "camera_height"])
    for name, (pose, height) in poses.items():
        writer.writerow([name, *(f"{number:.8f}" for number in (*PoseRow.of(pose).numbers, height))])
    return text.getvalue()


def number_of(text: str) -> float:
    """NaN for anything else."""
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def _table(text: str) -> list[Row[str]] | None:
    return read_table(text, _HEADINGS, lambda found: set(NUMBERS) <= found and bool(found & {"photo", "stamp"}))


def _csv_row(row: Row[str], navvis: bool) -> PoseRow:
    cells = {cell.kind: cell for cell in reversed(row.cells)}  # the first of two alike wins
    name, units = cells.get("photo") or cells["stamp"], {cells[axis].unit for axis in "xyz"} - {None}
    try:
        if len(units) > 1 or "" in units:
            raise FormatError("x, y and z must be in one unit")
        unit = units.pop() if units else "m" if navvis else None
        found = _row(row.line, name.text, [cells[kind].text for kind in NUMBERS], "body" if navvis else "optical", unit)
        if (height := cells.get("camera_height")) and height.text:
            bare = "m" if height.unit is None else height.unit
            found.camera_height = KnownLength.parse("camera_height", height.text, bare).metres
    except (FormatError, UsageError) as error:
        raise FormatError(f"line {row.line}: {error}") from None
    found.room = unicodedata.normalize("NFC", cells["room"].text) if "room" in cells else ""
    return found


def _plain_rows(lines: Sequence[str]) -> Iterator[PoseRow]:
    """`stamp tx ty tz qx qy qz qw`, or a 3 x 4 matrix. A title above them may reorder the seven, or name the unit."""
    first = next((index for index, line in enumerate(lines) if _is_pose(line)), len(lines))
    order, unit = list(range(7)), unit_of_title([(0, list(lines[:first]))])
    for title in lines[:first]:
        named = [kind for word in re.findall("[a-z]+", title.lower()) if (kind := _HEADINGS.get(word)) in NUMBERS]
        order = list(map(named.index, NUMBERS)) if len(named) == len(set(named)) == len(NUMBERS) else order
    matrices = first < len(lines) and [math.isnan(number_of(field)) for field in lines[first].split()] == [False] * 12
    poses = ((n, text) for n, line in enumerate(lines[first:], first + 1) if (text := line.strip(" \t,;")))
    for count, (number, text) in enumerate(pose for pose in poses if not pose[1].startswith("#")):
        try:
            if not matrices:
                stamp, *cells = _fields(text)
                yield _row(number, stamp, [cells[place] for place in order], "optical", unit)
            elif len(numbers := tuple(map(number_of, text.split()))) == 12:
                yield PoseRow(number, str(count), numbers, "matrix")
            else:
                raise FormatError("it must have twelve values, as the first pose has")
        except FormatError as error:
            raise FormatError(f"line {number}: {error}") from None


def _is_pose(line: str) -> bool:
    numbers = sum(
        bool(re.fullmatch(r"(?i)[-+]?[.,]?\d[-+.,\de]*|-?nan", field)) for field in re.split(r"[\s,;]+", line)
    )
    return numbers >= 4 and not line.strip(" \t,;").startswith("#")


def _fields(text: str) -> list[str]:
    if len(fields := text.split()) == 8 and "," not in text and ";" not in text:
        return fields
    fields = text.rsplit(None, 7) if len(fields) > 7 else text.split(";" if ";" in text else ",")
    if len(fields) != 8 or re.fullmatch(r"[-+.,\deE]+\s[-+.,\deE\s]+", fields[0]):
        raise FormatError("a pose is eight values, stamp tx ty tz qx qy qz qw, or else needs a row of headings")
    return [field.strip(" ,;") for field in fields]


def _row(line: int, name: str, cells: Sequence[str], convention: Convention, unit: str | None) -> PoseRow:
    """A frame is lost where its whole quaternion is blank, zero or no number."""
    stated: Unit = "metres" if unit else "unstated"
    numbers = list(map(number_of, cells))
    if not math.hypot(*numbers[3:]) > 0 and all(map(_LOST.fullmatch, cells[3:])):
        return PoseRow(line, name, (), "lost", stated)
    if not math.hypot(*numbers) <= MAX_NUMBER:
        for heading, cell, number in zip(NUMBERS, cells, numbers, strict=True):
            if not abs(number) <= MAX_NUMBER:
                raise FormatError(f"its {heading} is {cell!r}, and must be a number")
    if unit:
        numbers[:3] = (METRES[unit] * number for number in numbers[:3])
    return PoseRow(line, name, tuple(numbers), convention, stated)
