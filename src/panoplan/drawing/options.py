"""How exports are to look."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, TypeAlias, get_args

from PIL import Image, ImageOps

from panoplan.drawing.words import check_units
from panoplan.errors import UsageError
from panoplan.geometry.lengths import Units
from panoplan.photo.own import own_png
from panoplan.photo.pillow import pillow_settings
from panoplan.runtime.atomic import PathLike

Style: TypeAlias = Literal["listing", "survey"]

MAX_TITLE, MAX_DATE = 200, 40  # characters
MAX_LOGO_PIXELS = 50_000_000
LOGO_SIZE = 720, 288  # pixels, at most: enough to print it 5 cm wide


@dataclass(frozen=True)
class Options:
    """A folder of results remembers them, to make an export again in the same way."""

    units: Units = "metres"
    title: str = ""  # in place of the plan's own
    logo: bytes = b""  # a PNG, so that it outlives the file that it was read from
    style: Style | None = None  # by default, the one that suits the format and the number of rooms
    date: str | None = None  # by default, the day of drawing

    @classmethod
    def of(
        cls,
        units: Units = "metres",
        title: str = "",
        logo: PathLike | None = None,
        style: Style | None = None,
        date: str | None = None,
    ) -> Self:
        """From a caller's arguments, which it checks."""
        if style not in (None, *get_args(Style)):
            raise UsageError(f"there is no style {style!r}: choose from {', '.join(get_args(Style))}")
        title, date = " ".join(title.split()), None if date is None else " ".join(str(date).split())
        for name, text, most in ("title", title, MAX_TITLE), ("date", date or "", MAX_DATE):
            if len(text) > most or text.encode(errors="ignore").decode() != text:
                raise UsageError(f"the {name} must be text of at most {most} characters")
        return cls(check_units(units), title, _read_logo(Path(logo)) if logo else b"", style, date)


def _read_logo(path: Path) -> bytes:
    """Upright, small and without its tags."""
    try:
        with pillow_settings(), Image.open(path, formats=("PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP")) as image:
            if image.width * image.height > MAX_LOGO_PIXELS:
                raise ValueError
            upright = ImageOps.exif_transpose(image)
            deep = upright.mode.startswith("I;16")  # which converting would clip to white
            logo = (upright.point(lambda level: level / 257) if deep else upright).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or "give a PNG, JPEG or WebP picture of at most 50 million pixels"
        raise UsageError(f"the logo {path} cannot be read: {cause}") from None
    logo = logo.crop(logo.getbbox())
    logo.thumbnail(LOGO_SIZE, Image.Resampling.LANCZOS)
    logo.info.clear()
    return own_png(logo)
