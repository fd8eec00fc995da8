"""Any JPEG, PNG, TIFF or WebP file as a small 8-bit RGB picture."""

import os
import re
import struct
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from threading import Semaphore
from typing import Any, BinaryIO

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, JpegImagePlugin, PngImagePlugin, TiffImagePlugin, WebPImagePlugin

from panoplan.errors import PhotoError
from panoplan.geometry.arrays import Pixels
from panoplan.photo import suffixes
from panoplan.photo.quiet import without_pillow_warnings

MAX_JPEG_PIXELS = 300_000_000  # a JPEG is shrunk as it is decoded
MAX_PIXELS = 175_000_000  # the others are decoded whole; this is just under Pillow's own limit
MAX_BYTES = 3 * 10**9  # which holds that many pixels, uncompressed, at 32 bits a sample
MAX_COMPRESSED_BYTES = 10**9  # for JPEG and WebP

_LARGE_PIXELS = 40_000_000
_LARGE_AT_ONCE = Semaphore(2)  # decoded whole, however many cores there are
_BAND_ROWS = 64  # rows converted at a time, so that a large picture is never copied whole
_WHITES = (2**8 - 1, 2**12 - 1, 2**16 - 1, 2**31 - 1, 2**32 - 1)
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, LookupError, TypeError, OverflowError, struct.error, cv2.error)
_TURN_OF_ORIENTATION = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = (5, 6, 7, 8)


@dataclass(frozen=True, eq=False)
class Picture:
    """A decoded file, shrunk but not yet turned by its EXIF orientation."""

    shrunk: Image.Image  # RGB
    factor: int | None  # if shrunk by a whole factor, which may leave the last row and column partial
    stored_size: tuple[int, int]  # width and height in the file
    orientation: int
    xmp: bytes

    @property
    def size(self) -> tuple[int, int]:
        """Width and height at full resolution, as a viewer shows it."""
        return self._swapped(*self.stored_size)

    def resized(self, width: int, height: int, how: Image.Resampling = Image.Resampling.LANCZOS) -> Pixels:
        """The picture as a viewer shows it."""
        box = (0, 0, self.stored_size[0] / self.factor, self.stored_size[1] / self.factor) if self.factor else None
        image = self.shrunk.resize(self._swapped(width, height), how, box)
        turn = _TURN_OF_ORIENTATION.get(self.orientation)
        return np.array(image if turn is None else image.transpose(turn))

    def _swapped(self, width: int, height: int) -> tuple[int, int]:
        return (height, width) if self.orientation in _SIDEWAYS else (width, height)


def decode(path: Path, longer_side: int) -> Picture:
    """Read a file by its content, keeping at least `longer_side` pixels along its longer side if it has them."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise PhotoError(f"cannot be read: {error.strerror}") from error
    with file, without_pillow_warnings():
        try:
            return _decode(file, path.suffix.lower(), longer_side)
        except Image.DecompressionBombError as error:
            raise _too_large(MAX_PIXELS) from error
        except MemoryError as error:
            raise PhotoError("too large for the memory that is free: save it smaller, or as a JPEG") from error
        except _DAMAGE as error:
            raise PhotoError("the file is damaged or cut short: copy or export it again") from error


def _decode(file: BinaryIO, suffix: str, longer_side: int) -> Picture:
    # Each format's class is used directly because `Image.open` caps JPEGs too, at a limit that is global.
    start = file.read(16)
    file.seek(0)
    if not start:
        raise PhotoError("the file is empty")
    if start.startswith(b"\xff\xd8\xff"):
        _check_length(file, MAX_COMPRESSED_BYTES)
        return _from_jpeg(JpegImagePlugin.JpegImageFile(file), longer_side)
    if start.startswith(b"\x89PNG"):
        _check_length(file, MAX_BYTES)
        return _from_whole(PngImagePlugin.PngImageFile(file), longer_side)
    if re.match(rb"RIFF....WEBP", start, re.DOTALL):
        _check_length(file, MAX_COMPRESSED_BYTES)
        return _from_webp(file, longer_side)
    if start.startswith(tuple(TiffImagePlugin.PREFIXES)):
        _check_length(file, MAX_BYTES)
        return _from_tiff(file, longer_side)
    if suffix in suffixes.UNREADABLE:
        raise PhotoError(f"{suffix} pictures are not read: save it as JPEG, PNG, TIFF or WebP")
    raise PhotoError("not a JPEG, PNG, TIFF or WebP picture: it is damaged, or in another format")


def _from_jpeg(image: Image.Image, longer_side: int) -> Picture:
    size = image.size
    _check_size(size, MAX_JPEG_PIXELS)
    factor = _factor(size, longer_side)
    draft = image.draft(None, (max(size[0] // factor, 1), max(size[1] // factor, 1)))
    drafted = round(size[0] / draft[1][2]) if draft else 1
    factor = _factor(image.size, longer_side)
    with _turn_for(size) if image.info.get("progressive") else nullcontext():  # whose coefficients are all held
        shrunk = _shrunk(image, factor)
    return Picture(shrunk, drafted * factor, size, _orientation(image), _xmp(image.info.get("xmp")))


def _from_whole(image: Image.Image, longer_side: int) -> Picture:
    _check_size(image.size, MAX_PIXELS)
    with _turn_for(image.size):
        image.load()  # this turns a TIFF by its orientation, and finds the tags that follow a PNG's pixels
        factor = _factor(image.size, longer_side)
        deep = image.mode == "F" or image.mode.startswith("I")
        shrunk = _shrunk(_eight_bit(np.asarray(image)) if deep else image, factor)
    return Picture(shrunk, factor, image.size, _orientation(image), _xmp(image.info.get("xmp")))


def _from_webp(file: BinaryIO, longer_side: int) -> Picture:
    """Pillow reads the tags. OpenCV reads the pixels, of which Pillow would hold four copies."""
    header = WebPImagePlugin.WebPImageFile(file)
    _check_size(header.size, MAX_PIXELS)
    factor = _factor(header.size, longer_side)
    with _turn_for(header.size):
        samples = _opencv_samples(file, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
        shrunk = cv2.resize(samples, [max(side // factor, 1) for side in header.size], interpolation=cv2.INTER_AREA)
    return Picture(
        Image.fromarray(shrunk[..., ::-1]), None, header.size, _orientation(header), _xmp(header.info.get("xmp"))
    )


def _from_tiff(file: BinaryIO, longer_side: int) -> Picture:
    """Pillow reads up to 16 bits a sample. OpenCV reads deeper ones, and applies their orientation itself."""
    tag = ExifTags.Base
    is_bigtiff = b"+" in file.read(4)
    file.seek(0)
    directory = TiffImagePlugin.ImageFileDirectory_v2(file.read(16 if is_bigtiff else 8))
    file.seek(directory.next)
    directory.load(file)
    file.seek(0)
    if tag.DNGVersion in directory:
        raise PhotoError(suffixes.UNSTITCHED[".dng"])
    if max(directory.get(tag.BitsPerSample, (1,))) <= 16:
        return _from_whole(TiffImagePlugin.TiffImageFile(file), longer_side)
    size = directory[tag.ImageWidth], directory[tag.ImageLength]
    _check_size(size, MAX_PIXELS)
    with _turn_for(size):
        samples = _opencv_samples(file, cv2.IMREAD_UNCHANGED)
        image = _eight_bit(samples if samples.ndim == 2 else samples[..., 2::-1])
    factor = _factor(image.size, longer_side)
    return Picture(_shrunk(image, factor), factor, image.size, 1, _xmp(directory.get(TiffImagePlugin.XMP)))


def _opencv_samples(file: BinaryIO, flags: int) -> NDArray[Any]:
    """Grey, or blue first."""
    samples = cv2.imdecode(np.memmap(file, np.uint8, "r"), flags)
    if samples is None:
        raise OSError("OpenCV could not decode the file")
    return samples


def _turn_for(size: tuple[int, int]) -> AbstractContextManager[object]:
    return _LARGE_AT_ONCE if size[0] * size[1] > _LARGE_PIXELS else nullcontext()


def _check_length(file: BinaryIO, limit: int) -> None:
    if os.fstat(file.fileno()).st_size > limit:
        raise PhotoError(f"too large: the limit for this format is {limit // 10**9} GB; save a smaller copy")


def _check_size(size: tuple[int, int], limit: int) -> None:
    if size[0] * size[1] > limit:
        raise _too_large(limit)


def _too_large(limit: int) -> PhotoError:
    return PhotoError(f"too large: the limit for this format is {limit // 10**6} megapixels; save a smaller copy")


def _factor(size: tuple[int, int], longer_side: int) -> int:
    return max(max(size) // longer_side, 1)


def _shrunk(image: Image.Image, factor: int) -> Image.Image:
    """RGB, with each square of `factor` pixels averaged. Alpha is dropped."""
    shrunk = Image.new("RGB", (-(-image.width // factor), -(-image.height // factor)))
    for row in range(0, shrunk.height, _BAND_ROWS):
        band = image.crop((0, row * factor, image.width, min((row + _BAND_ROWS) * factor, image.height)))
        shrunk.paste(band.convert("RGB").reduce(factor), (0, row))
    return shrunk


def _eight_bit(samples: NDArray[Any]) -> Image.Image:
    """Deep samples seldom fill their type's range, so white is the first usual value that holds most of them."""
    bright = np.percentile(np.nan_to_num(samples[::8, ::8]), 90)
    if samples.dtype.kind == "f" and bright <= 4:
        white = 1
    else:
        white = next((white for white in _WHITES if bright <= white), _WHITES[-1])
    pixels = np.empty(samples.shape, np.uint8)
    for row in range(0, len(samples), _BAND_ROWS):
        band = np.nan_to_num(samples[row : row + _BAND_ROWS].astype(np.float32))
        pixels[row : row + _BAND_ROWS] = np.rint(band.clip(0, white) * (255 / white))
    return Image.fromarray(pixels)


def _orientation(image: Image.Image) -> int:
    """Damaged EXIF data does not spoil the pixels."""
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except _DAMAGE:
        return 1


def _xmp(packet: bytes | str | tuple[bytes, ...] | None) -> bytes:
    """A TIFF's packet has whichever type its writer declared."""
    if isinstance(packet, tuple):
        return b"".join(packet)
    return packet.encode() if isinstance(packet, str) else packet or b""
