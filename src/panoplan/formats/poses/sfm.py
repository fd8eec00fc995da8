"""The poses that COLMAP and OpenSfM write. Both are from the world to the camera, in no particular unit.

Their files are mostly keypoints, which are skipped unread.
"""

import math
import mmap
import os
import re
import struct
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import msgspec

from panoplan.errors import FormatError
from panoplan.formats.poses.rows import PoseRow
from panoplan.formats.reading import MAX_LINES

MAX_BYTES = 4 * 2**30
COLMAP_START = re.compile(rb"(?m)^#\s+IMAGE_ID, QW, QX|^\d+ (?:[-+.\deE]+ ){7}\d+ \S[^\n]{0,999}\.[A-Za-z]\w*\s*$")

_IMAGE = struct.Struct("<I7dI")  # its id, qw qx qy qz, tx ty tz, and its camera's id
_COUNT, _POINT_BYTES = struct.Struct("<Q"), 24


class _Shot(msgspec.Struct):
    rotation: tuple[float, float, float]  # an axis, as long as the angle
    translation: tuple[float, float, float]


class _Reconstruction(msgspec.Struct):
    shots: dict[str, _Shot]


def read_sfm(path: Path) -> list[PoseRow] | None:
    """None for a file of another kind. `path` may be the folder that holds theirs."""
    if os.path.isdir(path):  # noqa: PTH112 (`Path.is_dir` can raise)
        files = [path / name for name in ("images.bin", "images.txt", "reconstruction.json")]
        path = next(filter(os.path.isfile, files), path)
    if not os.path.isfile(path) or not (size := path.stat().st_size):  # noqa: PTH113
        return None
    if size > MAX_BYTES:
        raise FormatError(f"larger than the limit of {MAX_BYTES // 2**30} GB")
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            if path.suffix.lower() == ".bin":
                rows = _colmap_binary(content)
            elif start := re.match(rb"(?:\xef\xbb\xbf)?\s*(?=\[\s*[]{])", content[:4096]):
                rows = _opensfm(content, start.end())
            elif COLMAP_START.search(content[:4096]):
                rows = colmap_rows(iter(partial(file.readline, 2**24), b""))
            else:
                return None
            found = list(islice(rows, MAX_LINES + 1))
    except OSError as error:
        raise FormatError(f"cannot be read: {error.strerror}") from None
    if not 0 < len(found) <= MAX_LINES:
        raise FormatError(f"it must hold from 1 to {MAX_LINES:,} poses")
    return found


def colmap_rows(lines: Iterable[bytes]) -> Iterator[PoseRow]:
    """Of `images.txt`. An image's line ends in its file's name, and the line of its keypoints in a number."""
    for number, line in enumerate(lines, 1):
        if re.search(rb"\.(?:[A-Za-z]\w{2,3}|36[Pp])\s*$", line[-20:]) and not line.startswith(b"#"):
            try:
                _, *numbers, _, name = line.split(None, 9)
                w, x, y, z, tx, ty, tz = map(float, numbers)
                yield _row(number, os.fsdecode(name.strip()), tx, ty, tz, x, y, z, w)
            except ValueError:
                raise FormatError(f"line {number} is not IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME") from None


def _colmap_binary(content: mmap.mmap) -> Iterator[PoseRow]:
    try:
        at = _COUNT.size
        for number in range(_COUNT.unpack_from(content)[0]):
            _, w, x, y, z, *position, _ = _IMAGE.unpack_from(content, at)
            name, _ = content[at + _IMAGE.size : at + _IMAGE.size + 4096].split(b"\0", 1)
            at += _IMAGE.size + len(name) + 1
            at += _COUNT.size + _POINT_BYTES * _COUNT.unpack_from(content, at)[0]
            yield _row(number + 1, os.fsdecode(name), *position, x, y, z, w)
    except (struct.error, ValueError, OverflowError):
        raise FormatError("damaged, or not COLMAP's images.bin") from None


def _opensfm(content: mmap.mmap, start: int) -> Iterator[PoseRow]:
    """Each of its reconstructions has a frame of its own, so only the largest is read."""
    try:
        with memoryview(content)[start:] as text:
            parts = msgspec.json.decode(text, type=list[_Reconstruction])
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise FormatError(f"not OpenSfM's reconstruction.json: {error}") from None
    for number, (name, shot) in enumerate(max((part.shots for part in parts), key=len, default={}).items(), 1):
        angle = min(math.hypot(*shot.rotation), 1e9)
        axis = (math.sin(angle / 2) * part / (angle or 1) for part in shot.rotation)
        yield _row(number, name, *shot.translation, *axis, math.cos(angle / 2))


def _row(number: int, name: str, *numbers: float) -> PoseRow:
    try:
        return PoseRow(number, name, numbers, "inverse", "arbitrary")
    except FormatError as error:
        raise FormatError(f"{name}: {error}") from None
