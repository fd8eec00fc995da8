"""The Room that users hold, and the files that it can become."""

import hashlib
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from panoplan.drawing.overlay import draw_overlay
from panoplan.drawing.plan import draw_plan
from panoplan.errors import FormatError, PhotoError, UsageError
from panoplan.formats.horizonnet import encode_horizonnet
from panoplan.formats.label_cor import encode_label_cor
from panoplan.formats.reading import read_json
from panoplan.formats.room_json import decode_room, encode_room
from panoplan.formats.svg import encode_svg
from panoplan.formats.whole import PathLike, write_whole
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.corners import Corners
from panoplan.geometry.room import MeasuredRoom
from panoplan.photo.find import find_photos
from panoplan.photo.open import open_panorama


@dataclass(frozen=True, eq=False)
class Room(MeasuredRoom):
    """A measured room, in metres."""

    def export(self, path: PathLike, format: str | None = None) -> Path:
        """Write one file, in the format that its suffix names unless `format` does."""
        path = Path(path)
        (name,) = check_formats([format or _BY_SUFFIX.get(path.suffix.lower(), path.suffix[1:] or path.name)])
        if self.photo and path.exists() and self.photo.exists() and path.samefile(self.photo):
            raise UsageError(f"{path} is the room's own photo, and would be lost: export to another name")
        return write_whole(path, Export(self, path).content(name))

    def __repr__(self) -> str:
        figures = f"area={self.area:.2f}, ceiling_height={self.ceiling_height:.2f}, walls={len(self.floor)}"
        return f"Room({figures}, scale_from={self.scale_from!r})"


def load(path: PathLike, photos: PathLike | None = None) -> Room:
    """Open a room's JSON. `photos` is a folder to search for its photo, if that has moved."""
    try:
        room = Room(**vars(decode_room(read_json(Path(path)), Path(path))))
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None
    if photos is None or room.photo is None:
        return room
    namesakes = (found.path for found in find_photos([Path(photos)]).photos if found.path.name == room.photo.name)
    return replace(room, photo=next((path for path in namesakes if _is_photo_of(room, path)), room.photo))


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_photo_of(room: MeasuredRoom, path: Path) -> bool:
    return path.is_file() and (room.made_by is None or room.made_by.photo_sha256 == sha256_of(path))


@dataclass(frozen=True, eq=False)
class Export:
    room: MeasuredRoom
    path: Path
    pixels: Pixels | None = field(default=None, repr=False)  # the room's photo, if it is open already

    @property
    def corners(self) -> Corners:
        """For HorizonNet's formats, which take the photo to be level."""
        if self.room.photo_to_room[2, 2] < 0.996:
            raise FormatError("the photo is tilted by over 5°, and HorizonNet's formats describe level photos only")
        return Corners.of(self.room.layout, self.room.photo_to_room)

    def content(self, format: str) -> bytes:
        encoded = FORMATS[format].encode(self)
        return encoded.encode() if isinstance(encoded, str) else encoded

    def overlay(self) -> bytes:
        pixels, photo = self.pixels, self.room.photo
        if pixels is None:
            if photo is None or not _is_photo_of(self.room, photo):
                raise PhotoError(
                    f"its photo {photo} has moved or changed: give the folder that holds it, with --photos"
                )
            pixels = open_panorama(photo).pixels
        content = io.BytesIO()
        draw_overlay(self.room, pixels).save(content, "JPEG", quality=90, subsampling=0)
        return content.getvalue()


@dataclass(frozen=True)
class Format:
    ending: str
    encode: Callable[[Export], bytes | str]
    folder: str = ""

    def path_in(self, out: Path, name: Path) -> Path:
        return out / self.folder / f"{name}{self.ending}"


FORMATS = {
    "json": Format(".json", lambda export: encode_room(export.room, export.path)),
    "svg": Format(".svg", lambda export: encode_svg(draw_plan(export.room))),
    "jpg": Format(".walls.jpg", Export.overlay),
    "horizonnet": Format(".json", lambda export: encode_horizonnet(export.corners), "horizonnet"),
    "label_cor": Format(".txt", lambda export: encode_label_cor(export.corners), "label_cor"),
}
_BY_SUFFIX = {".jpeg": "jpg", ".txt": "label_cor"}


def check_formats(names: str | Iterable[str]) -> list[str]:
    """Each once, from a list or from text with commas."""
    listed = names.split(",") if isinstance(names, str) else names
    formats = list(dict.fromkeys(name.strip().lower() for name in listed if name.strip()))
    if unknown := [name for name in formats if name not in FORMATS]:
        raise UsageError(f"there is no format {unknown[0]!r}: choose from {', '.join(FORMATS)}")
    return formats


def write_formats(
    room: MeasuredRoom, out: Path, name: Path, formats: Iterable[str], pixels: Pixels | None = None
) -> tuple[Path, ...]:
    """Nothing is written unless every format can be made."""
    exports = {format: Export(room, FORMATS[format].path_in(out, name), pixels) for format in formats}
    contents = {export.path: export.content(format) for format, export in exports.items()}
    return tuple(write_whole(path, content) for path, content in contents.items())
