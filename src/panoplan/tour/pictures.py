"""Photos, packed for a page. They are not levelled here, which would blur them: the page turns them as it draws."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import angles_of
from panoplan.photo.resample import sample

PAGE_BYTES, USUAL_PHOTOS = 14_900_000, 20  # for up to that many photos. Each further one adds its share
MAX_PAGE_BYTES = 60_000_000
MAX_PHOTO_BYTES, MIN_PHOTO_BYTES = 2_500_000, 20_000
WIDTHS = {1_100_000: 6144, 400_000: 4096, 220_000: 3072, 90_000: 2048, 0: 1024}  # by the bytes that a photo may take
THUMBNAIL = 288, 192
JPEG_BITS = 0.8  # a pixel: with less to spend, a JPEG seldom fits, and WebP is worth being five times slower to write


@dataclass(frozen=True)
class Picture:
    """It holds none of its photo's tags."""

    sphere: bytes  # JPEG or WebP
    thumbnail: bytes  # JPEG


def bytes_for(photos: int, taken: int) -> int:
    """What each may take with its thumbnail, before base64, on a page of which `taken` bytes are gone."""
    page = min(PAGE_BYTES * max(photos / USUAL_PHOTOS, 1), MAX_PAGE_BYTES)
    return int(np.clip((page - taken) / max(photos, 1) * 3 / 4 - 100, MIN_PHOTO_BYTES, MAX_PHOTO_BYTES))


def width_for(most_bytes: int) -> int:
    return next(width for least, width in WIDTHS.items() if most_bytes >= least)


def packed(photo: Pixels, photo_to_plan: Floats, heading: float, most_bytes: int) -> Picture:
    """The thumbnail looks along `heading`, which is a longitude in the plan."""
    image = Image.fromarray(photo)
    small = np.asarray(image.reduce(max(image.width // 1024, 1)))
    thumbnail = _encoded(Image.fromarray(_view(small, photo_to_plan, heading)), "JPEG", quality=72, optimize=True)
    return Picture(_fitted(image, most_bytes - len(thumbnail)), thumbnail)


def _fitted(image: Image.Image, most_bytes: int) -> bytes:
    bits = 8 * most_bytes / (image.width * image.height)
    if bits > JPEG_BITS and len(content := _encoded(image, "JPEG", quality=88, optimize=True)) <= most_bytes:
        return content
    quality = 82
    while len(content := _encoded(image, "WEBP", quality=quality, method=2)) > most_bytes and image.width > 64:
        excess = len(content) / most_bytes
        if quality == 82 and excess < 1.5:
            quality = 72 if excess < 1.2 else 55
        else:
            height = int(image.height * max(0.95 / excess**0.5, 0.7))
            image = image.resize((2 * height, height), Image.Resampling.HAMMING)
    return content


def _view(photo: Pixels, photo_to_plan: Floats, heading: float) -> Pixels:
    across, down = ((np.arange(side) + 0.5 - side / 2) / (0.48 * THUMBNAIL[0]) for side in THUMBNAIL)
    rays = np.stack(np.broadcast_arrays(across, 1.0, -down[:, None] - 0.15), -1)
    return sample(photo, *angles_of((rays @ (about_z(-heading).T @ photo_to_plan)).astype(np.float32)))


def _encoded(image: Image.Image, format: str, **settings: int) -> bytes:
    image.save(content := io.BytesIO(), format, **settings)
    return content.getvalue()
