"""The files of the MVL format (Solarte et al.): a frame's pose, and its boundaries as `phi_coords`.

Its cameras and its world have x to the right, y down and z forward, and its angles grow downwards. Its columns
start at −π, half a column to the left of a pixel's centre.
"""

import io
import json
import math
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from msgspec import Struct

from panoplan.errors import FormatError
from panoplan.formats.reading import convert
from panoplan.formats.records import Height
from panoplan.geometry.arrays import Floats
from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import about_z, from_quaternion, quaternion_of
from panoplan.geometry.similarity import Number

COLUMNS = 1024
MAX_BYTES = 2**20  # of one array of angles
PHOTO_TO_OPTICAL = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])

_CENTRED = "centred_phi_coords"  # panoplan adds the angles at pixels' centres, so that it reads back what it wrote
_RENDERED_LABEL = re.compile(r"labels/phi_coords/s-?\d+_(home|room)\d+_\w+\.npz$")
_JUMP = np.radians(1.5)  # from one column to the next, where one wall hides another
_DAMAGE = (
    ValueError,
    TypeError,
    EOFError,
    ArithmeticError,
    MemoryError,
    RuntimeError,
    SyntaxError,
    TokenError,
    zipfile.BadZipFile,
    zlib.error,
)


class _Geometry(Struct):
    translation: tuple[Number, Number, Number]
    quaternion: tuple[Number, Number, Number, Number]
    cam_h: Height | None = None


class _ZindGeometry(Struct):
    translation: tuple[Number, Number]
    rotation: Number  # degrees
    scale: Height
    camera_height: Height = 1.0
    ceiling_height: Height | None = None


@dataclass(frozen=True, eq=False)
class Geometry:
    """All lengths are in the unit of the pose."""

    pose: Pose
    camera_height: float | None = None
    ceiling_height: float | None = None  # from the floor


def decode_geometry(content: Any) -> Geometry:
    """A frame's `geometry_info`, or a ZInD panorama's place on its floor plan."""
    if isinstance(content, dict) and "quaternion" not in content and "rotation" in content:
        zind = convert(content, _ZindGeometry, "a ZInD pose")
        pose = zind_pose(zind.translation, zind.rotation)
        return Geometry(pose, zind.camera_height * zind.scale, zind.ceiling_height and zind.ceiling_height * zind.scale)
    record = convert(content, _Geometry, "an MVL pose")
    return Geometry(optical_pose(record.translation, record.quaternion).turned(PHOTO_TO_OPTICAL.T), record.cam_h)


def zind_pose(translation: tuple[float, float], degrees: float) -> Pose:
    """ZInD's plans are mirrored: their x points left."""
    return Pose(np.array([-translation[0], translation[1], 0.0]), about_z(-math.radians(degrees)))


def optical_pose(position: tuple[float, ...], quaternion: tuple[float, ...]) -> Pose:
    """Of a camera with x right, y down and z forward. The quaternion is x, y, z, w, from the camera to the world."""
    if abs(math.hypot(*quaternion) - 1) > 0.05:
        raise FormatError(f"its quaternion has length {math.hypot(*quaternion):.3g}, and a rotation's has length 1")
    return Pose(np.array(position, float), from_quaternion(np.array(quaternion, float)) @ PHOTO_TO_OPTICAL)


def encode_geometry(pose: Pose, camera_height: float) -> str:
    """`pose` is in a world with z up."""
    optical = pose.turned(PHOTO_TO_OPTICAL)
    quaternion = quaternion_of(optical.photo_to_world @ PHOTO_TO_OPTICAL.T)
    return json.dumps(
        {"translation": optical.position.tolist(), "quaternion": quaternion.tolist(), "cam_h": float(camera_height)}
    )


def encode_phi_coords(latitudes: Floats, **besides: np.ndarray) -> bytes:
    """An `.npz`, from the ceiling's and the floor's latitudes, (2, columns)."""
    content, angles = io.BytesIO(), -latitudes.astype(np.float32)
    arrays: dict[str, Any] = {"phi_coords": _half_a_column(angles, 1), _CENTRED: angles, **besides}
    np.savez(content, **arrays)
    return content.getvalue()


def read_phi_coords(path: Path) -> Floats:
    """The ceiling's and the floor's latitudes, (2, columns), from an `.npz` or `.npy`. Further rows are left out."""
    try:
        angles, at_centres = _angles_in(path)
    except OSError as error:
        raise FormatError(f"cannot be read: {error.strerror}") from None
    except KeyError:
        raise FormatError("it has no array named phi_coords") from None
    except _DAMAGE:
        raise FormatError(
            f"damaged, or not a NumPy file of numbers within the limit of {MAX_BYTES // 2**20} MB"
        ) from None
    if angles.ndim != 2 or not 2 <= len(angles) <= 4 or angles.shape[1] < 16 or angles.dtype.kind != "f":
        raise FormatError(f"phi_coords must be (2, columns) angles in radians, not {angles.shape} of {angles.dtype}")
    latitudes = -angles[:2].astype(float)
    sound = np.abs(latitudes) < np.pi / 2
    if (sound & (latitudes * [[1], [-1]] > 0)).mean(1).min() < 0.5:
        raise FormatError("phi_coords must hold radians: the ceiling's, below zero, and then the floor's, above it")
    columns = np.arange(latitudes.shape[1])
    latitudes = np.array(
        [np.interp(columns, columns[ok], row[ok], period=len(row)) for row, ok in zip(latitudes, sound, strict=True)]
    )
    return latitudes if at_centres else _half_a_column(latitudes, -1)


def _half_a_column(lines: Floats, way: int) -> Floats:
    """Halfway to each column's left neighbour if `way` is 1, or its right one if -1. A jump stays a jump."""
    beside = np.roll(lines, way, 1)
    return np.where(np.abs(beside - lines).max(0) > _JUMP, lines, (lines + beside) / 2)


def _angles_in(path: Path) -> tuple[np.ndarray, bool]:
    """And whether its columns are pixels' centres, as in all that panoplan 0.1.0 wrote."""
    if path.suffix.lower() == ".npy":
        with path.open("rb") as file:
            return _array_in(file), False
    with zipfile.ZipFile(path) as archive:
        angles, names = _member(archive, "phi_coords"), archive.namelist()
        if f"{_CENTRED}.npy" not in names:
            return angles, "recipe.npy" in names or bool(_RENDERED_LABEL.search(path.as_posix()))
        centred = _member(archive, _CENTRED)
        is_unedited = centred.ndim == 2 and np.array_equal(_half_a_column(centred, 1), angles)
        return (centred, True) if is_unedited else (angles, False)


def _member(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    if archive.getinfo(f"{name}.npy").compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("zipfile unpacks the other kinds with no limit, and NumPy never writes them")
    with archive.open(f"{name}.npy") as file:
        return _array_in(file)


def _array_in(file: IO[bytes]) -> np.ndarray:
    """Reading stops at the limit, so that a longer array fails as a cut-off one does."""
    return np.lib.format.read_array(io.BytesIO(file.read(MAX_BYTES)))
