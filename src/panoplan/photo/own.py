"""PNG files that panoplan writes, which a search for photos must pass over."""

import io
from contextlib import suppress
from pathlib import Path
from typing import Any

from PIL import Image, PngImagePlugin


def own_png(picture: Image.Image, **settings: Any) -> bytes:
    tags, content = PngImagePlugin.PngInfo(), io.BytesIO()
    tags.add_text("Software", "panoplan")
    picture.save(content, "PNG", pnginfo=tags, **settings)
    return content.getvalue()


def is_own_png(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():  # opening a pipe would wait for ever
            with path.open("rb") as file:
                return b"tEXtSoftware\0panoplan" in file.read(128)
    return False
