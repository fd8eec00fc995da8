"""Any JPEG, PNG, TIFF, WebP or AVIF file as a small 8-bit RGB picture."""

import math
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from threading import Semaphore
from typing import Any, BinaryIO

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import AvifImagePlugin, ExifTags, Image, JpegImagePlugin, PngImagePlugin, TiffImagePlugin, WebPImagePlugin

from panoplan.errors import PhotoError
from panoplan.geometry.arrays import Pixels
from panoplan.photo import suffixes
from panoplan.photo.pillow import MAX_JPEG_PIXELS, pillow_settings
from panoplan.photo.samples import BAND_ROWS, eight_bit

MAX_PIXELS = 175_000_000  # all but JPEG are decoded whole
MAX_BYTES = 3 * 10**9  # which holds that many pixels, uncompressed, at 32 bits a sample
MAX_COMPRESSED_BYTES = 10**9  # for JPEG, WebP and AVIF

_LARGE_PIXELS = 40_000_000
_LARGE_AT_ONCE = Semaphore(2)  # decoded whole, however many cores there are
_DECODER_BYTES = 12  # a pixel: about the most that a decoder asks for
_JPEG = b"\xff\xd8\xff"
_FLOAT_SAMPLES = 3  # TIFF's SampleFormat
_DAMAGE = (
    *(OSError, SyntaxError, ValueError, EOFError, LookupError, TypeError, OverflowError, RuntimeError),
    *(ZeroDivisionError, struct.error, cv2.error),
)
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


@dataclass(frozen=True)
class Exif:
    orientation: int = 1
    compass: float | None = None  # degrees
    taken: datetime | None = None


@dataclass(frozen=True, eq=False)
class Picture:
    """A decoded file, shrunk but not yet turned by its EXIF orientation."""

    shrunk: Image.Image  # RGB
    factor: int | None  # if shrunk by a whole factor, which may leave the last row and column partial
    stored_size: tuple[int, int]  # width and height in the file
    exif: Exif
    xmp: bytes

    @property
    def size(self) -> tuple[int, int]:
        """Width and height at full resolution, as a viewer shows it."""
        return self._swapped(*self.stored_size)

    def resized(self, width: int, height: int, how: Image.Resampling = Image.Resampling.LANCZOS) -> Pixels:
        """The picture as a viewer shows it."""
        box = (0, 0, self.stored_size[0] / self.factor, self.stored_size[1] / self.factor) if self.factor else None
        image = self.shrunk.resize(self._swapped(width, height), how, box)
        turn = _TURN_OF_ORIENTATION.get(self.exif.orientation)
        return np.array(image if turn is None else image.transpose(turn))

    def _swapped(self, width: int, height: int) -> tuple[int, int]:
        return (height, width) if self.exif.orientation in _SIDEWAYS else (width, height)


def decode(path: Path, longer_side: int) -> Picture:
    """Read a file by its content, keeping at least `longer_side` pixels along its longer side if it has them.

    Raises MemoryError where that is why a decoder failed.
    """
    try:
        file = path.open("rb")
    except OSError as error:
        raise PhotoError(f"cannot be read: {error.strerror}") from error
    with file, pillow_settings():
        try:
            return _decode(file, path.suffix.lower(), longer_side)
        except Image.DecompressionBombError as error:
            file.seek(0)
            raise _too_large(MAX_JPEG_PIXELS if file.read(3) == _JPEG else MAX_PIXELS) from error
        except _DAMAGE as error:
            raise PhotoError("the file is damaged or cut short: copy or export it again") from error


def _decode(file: BinaryIO, suffix: str, longer_side: int) -> Picture:
    start = file.read(64)
    file.seek(0)
    if not start:
        raise PhotoError("the file is empty")
    if start.startswith(_JPEG):
        _check_length(file, MAX_COMPRESSED_BYTES)
        return _from_jpeg(JpegImagePlugin.JpegImageFile(file), longer_side)
    if start.startswith(b"\x89PNG"):
        _check_length(file, MAX_BYTES)
        return _from_whole(PngImagePlugin.PngImageFile(file), longer_side)
    if re.match(rb"RIFF....WEBP", start, re.DOTALL):
        _check_length(file, MAX_COMPRESSED_BYTES)
        return _from_webp(file, longer_side)
    if re.match(rb"....ftyp(....)*avi[fs]", start, re.DOTALL):
        _check_length(file, MAX_COMPRESSED_BYTES)
        return _from_whole(AvifImagePlugin.AvifImageFile(file), longer_side)
    if start.startswith(tuple(TiffImagePlugin.PREFIXES)):
        _check_length(file, MAX_BYTES)
        return _from_tiff(file, longer_side)
    if suffix in suffixes.UNREADABLE:
        raise PhotoError(f"{suffix} pictures are not read: save it as JPEG, PNG or TIFF")
    raise PhotoError("not a JPEG, PNG, TIFF, WebP or AVIF picture: it is damaged, or in another format")


def _from_jpeg(image: Image.Image, longer_side: int) -> Picture:
    size = image.size
    _check_size(size, MAX_JPEG_PIXELS)
    factor = _factor(size, longer_side)
    draft = image.draft(None, (max(size[0] // factor, 1), max(size[1] // factor, 1)))
    drafted = round(size[0] / draft[1][2]) if draft else 1
    factor = _factor(image.size, longer_side)
    with _holding(size if image.info.get("progressive") else image.size):  # all its coefficients, if progressive
        shrunk = _shrunk(image, factor)
    return Picture(shrunk, drafted * factor, size, _exif(image), _xmp(image.info.get("xmp")))


def _from_whole(image: Image.Image, longer_side: int) -> Picture:
    _check_size(image.size, MAX_PIXELS)
    with _holding(image.size):
        image.load()  # this turns a TIFF by its orientation, and finds the tags that follow a PNG's pixels
        factor = _factor(image.size, longer_side)
        deep = image.mode == "F" or image.mode.startswith("I")
        shrunk = _shrunk(Image.fromarray(eight_bit(np.asarray(image))) if deep else image, factor)
    return Picture(shrunk, factor, image.size, _exif(image), _xmp(image.info.get("xmp")))


def _from_webp(file: BinaryIO, longer_side: int) -> Picture:
    """Pillow reads the tags. OpenCV reads the pixels, of which Pillow would hold four copies."""
    with _blaming_memory(_webp_canvas(file)):  # Pillow sets the whole canvas aside as it reads the header
        header = WebPImagePlugin.WebPImageFile(file)
    factor = _factor(header.size, longer_side)
    with _holding(header.size):
        samples = _opencv_samples(file, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
        shrunk = cv2.resize(samples, [max(side // factor, 1) for side in header.size], interpolation=cv2.INTER_AREA)
    return Picture(Image.fromarray(shrunk[..., ::-1]), None, header.size, _exif(header), _xmp(header.info.get("xmp")))


def _from_tiff(file: BinaryIO, longer_side: int) -> Picture:
    """Pillow reads whole numbers of up to 16 bits. OpenCV reads the rest, and applies their orientation itself."""
    tag = ExifTags.Base
    is_bigtiff = b"+" in file.read(4)
    file.seek(0)
    directory = TiffImagePlugin.ImageFileDirectory_v2(file.read(16 if is_bigtiff else 8))
    file.seek(directory.next)
    directory.load(file)
    file.seek(0)
    if tag.DNGVersion in directory:
        raise PhotoError(suffixes.UNSTITCHED[".dng"])
    if max(directory.get(tag.BitsPerSample, (1,))) <= 16 and _FLOAT_SAMPLES not in directory.get(tag.SampleFormat, ()):
        return _from_whole(TiffImagePlugin.TiffImageFile(file), longer_side)
    size = directory[tag.ImageWidth], directory[tag.ImageLength]
    _check_size(size, MAX_PIXELS)
    with _holding(size):
        samples = _opencv_samples(file, cv2.IMREAD_UNCHANGED)
        image = Image.fromarray(eight_bit(samples if samples.ndim == 2 else samples[..., 2::-1]))
    factor = _factor(image.size, longer_side)
    return Picture(_shrunk(image, factor), factor, image.size, Exif(), _xmp(directory.get(TiffImagePlugin.XMP)))


def _opencv_samples(file: BinaryIO, flags: int) -> NDArray[Any]:
    """Grey, or blue first."""
    samples = cv2.imdecode(np.memmap(file, np.uint8, "r"), flags)
    if samples is None:
        raise OSError("OpenCV could not decode the file")
    return samples


def _webp_canvas(file: BinaryIO) -> tuple[int, int]:
    """Its width and height, from whichever of the three kinds of chunk comes first."""
    start = file.read(30)
    file.seek(0)
    at, bits, stride = {b"VP8X": (24, 24, 24), b"VP8L": (21, 14, 14)}.get(start[12:16], (26, 14, 16))
    packed = int.from_bytes(start[at:], "little")
    size = packed % 2**bits, (packed >> stride) % 2**bits
    _check_size(size, MAX_PIXELS)
    return size


@contextmanager
def _holding(size: tuple[int, int]) -> Iterator[None]:
    """Around a decoder that holds a picture of this size."""
    with _LARGE_AT_ONCE if size[0] * size[1] > _LARGE_PIXELS else nullcontext(), _blaming_memory(size):
        yield


@contextmanager
def _blaming_memory(size: tuple[int, int]) -> Iterator[None]:
    """Decoders that get no memory report a broken file. Asking for as much again, untouched, tells the two apart."""
    try:
        yield
    except _DAMAGE:
        np.empty((*size, _DECODER_BYTES), np.uint8)
        raise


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
    for row in range(0, shrunk.height, BAND_ROWS):
        band = image.crop((0, row * factor, image.width, min((row + BAND_ROWS) * factor, image.height)))
        shrunk.paste(band.convert("RGB").reduce(factor), (0, row))
    return shrunk


def _exif(image: Image.Image) -> Exif:
    """A damaged tag spoils neither the pixels nor the other tags."""
    orientation, compass, taken = 1, math.nan, None
    with suppress(*_DAMAGE):
        orientation = int(image.getexif().get(ExifTags.Base.Orientation, 1))
    with suppress(*_DAMAGE):
        compass = float(image.getexif().get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSImgDirection])
    with suppress(*_DAMAGE):
        stamp = image.getexif().get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal]
        taken = datetime.fromisoformat(str(stamp)[:19].replace(":", "-", 2))
    return Exif(orientation, compass if math.isfinite(compass) else None, taken)


def _xmp(packet: bytes | str | tuple[bytes, ...] | None) -> bytes:
    """A TIFF's packet has whichever type its writer declared."""
    if isinstance(packet, tuple):
        return b"".join(packet)
    return packet.encode() if isinstance(packet, str) else packet or b""
