"""Pillow's global settings, changed only while some thread is reading a picture."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Lock

from PIL import Image

MAX_JPEG_PIXELS = 300_000_000  # a JPEG is shrunk as it is decoded

_lock, _restore, _inside = Lock(), ExitStack(), 0


@contextmanager
def pillow_settings() -> Iterator[None]:
    """No warnings about odd files, and room for the largest JPEG. The last thread out puts both back."""
    global _inside
    with _lock:
        if not _inside:
            _restore.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", module=r"PIL\.")
            _restore.callback(setattr, Image, "MAX_IMAGE_PIXELS", limit := Image.MAX_IMAGE_PIXELS)
            Image.MAX_IMAGE_PIXELS = limit and max(limit, MAX_JPEG_PIXELS // 2)  # Pillow refuses twice this
        _inside += 1
    try:
        yield
    finally:
        with _lock:
            _inside -= 1
            if not _inside:
                _restore.close()


def stored_size(path: Path) -> tuple[int, int] | None:
    """Width and height from the header alone, if Pillow can read it."""
    try:
        with pillow_settings(), Image.open(path) as image:
            return image.size
    except (OSError, ValueError, RuntimeError, Image.DecompressionBombError):
        return None
