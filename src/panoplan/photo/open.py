"""From a file to a panorama, or to the reason why it is not one."""

import math
import stat
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from panoplan.errors import NoRoomError, PhotoError, UsageError
from panoplan.geometry.arrays import Flags, Pixels
from panoplan.geometry.sphere import row_latitudes
from panoplan.photo import coverage, cube, suffixes
from panoplan.photo.content import is_blank, is_dual_fisheye, is_noise
from panoplan.photo.coverage import GLANCE
from panoplan.photo.decode import Picture, decode
from panoplan.photo.faces import cube_files
from panoplan.photo.gpano import Crop, GPano, has_shape
from panoplan.photo.panorama import Panorama

MIN_SPHERE_WIDTH = 256  # pixels all round
MIN_DEGREES_ROUND = 330
MIN_DEGREES_FROM_HORIZON = 25  # both above and below
UNCOVERED_GREY = 128

_EXPORT = "export the whole stitched photo as equirectangular"
_SIDE_BY_SIDE = "a side-by-side stereo pair, as VR180 cameras take"


@dataclass(frozen=True)
class _Source:
    """What a file holds of the sphere."""

    across: int  # pixels, in the file
    resized: Callable[[int, int], Pixels]
    glance: Pixels  # the content is judged at one size, whatever size is asked for
    crop: Crop = Crop()  # noqa: RUF009


def open_panorama(path: Path, width: int = 1024, *, enlarge: bool = True, check: bool = True) -> Panorama:
    """Read a photo as the whole sphere, `width` by `width / 2` pixels. A `PhotoError` does not name the file.

    Without `enlarge`, a photo that has fewer pixels round keeps its own size. Without `check`, its content is not
    judged: that is for showing a photo that has been measured already.
    """
    if width < 2 or width % 2:
        raise UsageError(f"a panorama's width must be positive and even, not {width}")
    _check_file(path)
    try:
        picture = decode(path, max(2 * width, GLANCE[0]))
        tags = GPano.of(picture.xmp)
        source = _source_of(path, picture, tags, width)
        if check:
            _check(source)
        own = 2 * round(source.across / source.crop.width / 2)
        pixels, covered = _placed(source, width if enlarge else min(width, own))
    except MemoryError as error:
        raise PhotoError("too large for the memory that is free: save it smaller, or as a baseline JPEG") from error
    compass = picture.exif.compass if tags.compass is None else tags.compass
    return Panorama(pixels, covered, None if compass is None else math.radians(compass % 360), picture.exif.taken)


def _check_file(path: Path) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError as error:
        raise PhotoError("no such file or folder") from error
    except OSError as error:
        raise PhotoError(f"cannot be read: {error.strerror}") from error
    if stat.S_ISDIR(mode):
        raise PhotoError("a folder that cannot be read: check its permissions")
    if not stat.S_ISREG(mode):
        raise PhotoError("not an ordinary file")
    if path.suffix.lower() in suffixes.UNSTITCHED:
        raise PhotoError(suffixes.UNSTITCHED[path.suffix.lower()])


def _source_of(path: Path, picture: Picture, tags: GPano, width: int) -> _Source:
    across, down = size = picture.size
    if has_shape(size, 1) and (files := cube_files(path)):
        return _cube_of_files(files.faces, width)
    glance = picture.resized(*GLANCE, Image.Resampling.BOX)
    if is_dual_fisheye(glance if across >= down else glance.swapaxes(0, 1)):
        raise PhotoError(f"an unstitched dual-fisheye picture: {suffixes.STITCHING_ADVICE}")
    crop = tags.crop(across / down)
    if crop and crop.cylindrical and has_shape(size, 2) and coverage.pole_spread(glance) < coverage.PLAIN_POLE_SPREAD:
        crop = None  # it was made a sphere, and kept its tags
    if crop and crop != Crop():
        return _Source(across, picture.resized, glance, crop)
    for columns, rows in cube.GRIDS:
        if has_shape(size, columns / rows) and (side := max(picture.shrunk.size) // max(columns, rows)) >= 16:
            faces = cube.cut(picture.resized(columns * side, rows * side, Image.Resampling.BOX), columns, rows)
            if faces and (faces := cube.arranged(faces)):
                return _cube(faces, across // columns)
    if coverage.is_stereo(glance, 0) and (has_shape(size, 1) or has_shape(size, 2)):
        return _left_eye(picture, 1, 2)
    if has_shape(size, 4) and coverage.is_stereo(glance, 1):
        return _left_eye(picture, 2, 1)
    if has_shape(size, 2):
        return _Source(across, picture.resized, glance)
    raise PhotoError(
        f"not a 360° panorama: it is {across} x {down} pixels, not twice as wide as high, and {tags.why_no_crop}. "
        f"It looks like {_kind_of(size, glance)}; {_EXPORT}"
    )


def _kind_of(size: tuple[int, int], glance: Pixels) -> str:
    if coverage.is_stereo(glance, 0):
        return "an over-under stereo pair"
    if coverage.is_stereo(glance, 1):
        return _SIDE_BY_SIDE
    if has_shape(size, 6) or has_shape(size, 1 / 6):
        return "a strip, but not of six cube faces that fit together"
    if coverage.joins_up(glance):
        return "a sphere that was stretched" if coverage.reaches_a_pole(glance) else "a band or a cylinder"
    if has_shape(size, 1):
        return "a flat photo, half a sphere, or a cube face without the other five"
    return "a flat photo" if size[0] < 2 * size[1] else "part of a panorama"


def _left_eye(picture: Picture, columns: int, rows: int) -> _Source:
    def resized(width: int, height: int, how: Image.Resampling = Image.Resampling.LANCZOS) -> Pixels:
        return picture.resized(columns * width, rows * height, how)[:height, :width].copy()

    return _Source(picture.size[0] // columns, resized, resized(*GLANCE, Image.Resampling.BOX))


def _cube_of_files(files: tuple[Path, ...], width: int) -> _Source:
    pictures = []
    for file in files:
        try:
            pictures.append(decode(file, max(width, GLANCE[0]) // 2))
        except PhotoError as error:
            raise PhotoError(f"its cube face {file.name}: {error}") from None
    side = pictures[0].shrunk.width
    if not (faces := cube.arranged([picture.resized(side, side) for picture in pictures])):
        raise PhotoError(
            f"six square pictures that are named as a cube's faces, but whose edges do not meet: {_EXPORT}"
        )
    return _cube(faces, pictures[0].size[0])


def _cube(faces: list[Pixels], side: int) -> _Source:
    return _Source(4 * side, lambda width, _: cube.sphere_of(faces, width), cube.sphere_of(faces, GLANCE[0]))


def _check(source: _Source) -> None:
    crop, glance = source.crop, source.glance
    above, below = (math.degrees(latitude) for latitude in crop.latitudes)
    _check_reach("the crop", 360 * crop.width, above, below)
    if source.across / crop.width < MIN_SPHERE_WIDTH:
        raise PhotoError(f"too small: it is {source.across} pixels round, and needs at least {MIN_SPHERE_WIDTH}")
    if is_blank(glance):
        raise NoRoomError("no room found: the picture is blank")
    if is_noise(glance):
        raise NoRoomError("no room found: the picture is only noise")
    if coverage.is_stereo(glance, 1):
        raise PhotoError(f"not a 360° panorama but {_SIDE_BY_SIDE}: {_EXPORT}")
    top, bottom = coverage.blank_rows(glance)
    degrees_a_row, around = (above - below) / len(glance), 360 * crop.width * (1 - coverage.blank_columns(glance))
    padded = "it is padded with one colour, and the rest"
    _check_reach(padded, around, above - top * degrees_a_row, below + bottom * degrees_a_row)
    if crop.width == 1 and not coverage.joins_up(glance, coarse=source.across < GLANCE[0]):
        kind = "part of a panorama" if coverage.reaches_a_pole(glance) else "a flat photo, or part of a panorama"
        raise PhotoError(f"not a 360° panorama but {kind}: its left and right edges do not join; {_EXPORT}")
    if crop == Crop() and not coverage.reaches_a_pole(glance):
        raise PhotoError(
            "not a whole sphere but a band or a cylinder with no GPano tags that say so, or a flat photo: its top and "
            f"bottom rows are not single points; {_EXPORT}"
        )


def _check_reach(what: str, around: float, above: float, below: float) -> None:
    if around < MIN_DEGREES_ROUND or min(above, -below) < MIN_DEGREES_FROM_HORIZON:
        raise PhotoError(
            f"{what} covers too little to show a room all round: {around:.0f}° round, from {below:+.0f}° to "
            f"{above:+.0f}° of the horizon; it needs {MIN_DEGREES_ROUND}° round and ±{MIN_DEGREES_FROM_HORIZON}°"
        )


def _placed(source: _Source, width: int) -> tuple[Pixels, Flags]:
    crop, height = source.crop, width // 2
    if crop == Crop():
        return source.resized(width, height), np.ones((height, width), bool)
    top, bottom = round(crop.top * height), round((crop.top + crop.height) * height)
    columns = (round(crop.left * width) + np.arange(round(crop.width * width))) % width
    pixels = np.full((height, width, 3), UNCOVERED_GREY, np.uint8)
    covered = np.zeros((height, width), bool)
    if crop.cylindrical:
        above, below = np.tan(crop.latitudes)
        rows = math.ceil((above - below) * width / math.tau)
        at = (above - np.tan(row_latitudes(height)[top:bottom])) / (above - below) * rows - 0.5
        x, y = np.meshgrid(np.arange(len(columns), dtype=np.float32), at.astype(np.float32))
        band = cv2.remap(source.resized(len(columns), rows), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    else:
        band = source.resized(len(columns), bottom - top)
    pixels[top:bottom, columns], covered[top:bottom, columns] = band, True
    return pixels, covered
