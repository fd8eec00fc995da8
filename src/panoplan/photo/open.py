"""From a file to a panorama, or to the reason why it is not one."""

import stat
from pathlib import Path

import numpy as np
from PIL import Image

from panoplan.errors import NoRoomError, PhotoError, UsageError
from panoplan.photo import suffixes
from panoplan.photo.content import is_blank, is_dual_fisheye, is_noise
from panoplan.photo.decode import Picture, decode
from panoplan.photo.gpano import Crop, crop_of
from panoplan.photo.panorama import Panorama

MIN_SPHERE_WIDTH = 256  # pixels all round
MIN_DEGREES_ROUND = 330
MIN_DEGREES_FROM_HORIZON = 25  # both above and below
UNCOVERED_GREY = 128

_GLANCE_WIDTH = 256  # the content is judged at one size, whatever size is asked for


def open_panorama(path: Path, width: int = 1024) -> Panorama:
    """Read a photo as the whole sphere, `width` by `width / 2` pixels. A `PhotoError` does not name the file."""
    if width < 2 or width % 2:
        raise UsageError(f"a panorama's width must be positive and even, not {width}")
    _check_file(path)
    picture = decode(path, 2 * max(width, _GLANCE_WIDTH))
    across, down = picture.size
    glance_across, glance_down = (max(round(side * _GLANCE_WIDTH / max(across, down)), 64) for side in (across, down))
    glance = picture.resized(glance_across, glance_down, Image.Resampling.BOX)
    if is_dual_fisheye(glance):
        raise PhotoError(f"an unstitched dual-fisheye picture: {suffixes.STITCHING_ADVICE}")
    crop = crop_of(picture.size, picture.xmp)
    _check_reach(crop)
    if across / crop.width < MIN_SPHERE_WIDTH:
        raise PhotoError(f"too small: it is {across} x {down} pixels, and needs at least {MIN_SPHERE_WIDTH} across")
    if is_blank(glance):
        raise NoRoomError("no room found: the picture is blank")
    if is_noise(glance):
        raise NoRoomError("no room found: the picture is only noise")
    return _placed(picture, crop, width)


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


def _check_reach(crop: Crop) -> None:
    around, above, below = 360 * crop.width, 90 - 180 * crop.top, 180 * (crop.top + crop.height) - 90
    if around < MIN_DEGREES_ROUND or min(above, below) < MIN_DEGREES_FROM_HORIZON:
        raise PhotoError(
            f"the crop covers too little to show a room all round: {around:.0f}° round, from {-below:+.0f}° to "
            f"{above:+.0f}° of the horizon; it needs {MIN_DEGREES_ROUND}° round and ±{MIN_DEGREES_FROM_HORIZON}°"
        )


def _placed(picture: Picture, crop: Crop, width: int) -> Panorama:
    height = width // 2
    if crop == Crop():
        return Panorama(picture.resized(width, height), np.ones((height, width), bool))
    top, bottom = round(crop.top * height), round((crop.top + crop.height) * height)
    columns = (round(crop.left * width) + np.arange(round(crop.width * width))) % width
    pixels = np.full((height, width, 3), UNCOVERED_GREY, np.uint8)
    covered = np.zeros((height, width), bool)
    pixels[top:bottom, columns] = picture.resized(len(columns), bottom - top)
    covered[top:bottom, columns] = True
    return Panorama(pixels, covered)
