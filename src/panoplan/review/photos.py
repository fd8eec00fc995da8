"""Each room's photo, level, and no other file."""

from dataclasses import replace
from pathlib import Path

from panoplan.errors import FormatError, PhotoError
from panoplan.formats.datasets.rooms import PhotoFinder
from panoplan.formats.html import level_jpeg
from panoplan.photo.open import open_panorama
from panoplan.plan.room import Room

WIDTH = 2048


class Photos:
    def __init__(self, results: Path, moved_to: Path | None) -> None:
        self._finder = PhotoFinder(moved_to)
        self._folders = [folder.resolve() for folder in (results, moved_to) if folder]

    def path_of(self, room: Room) -> Path:
        """A room can name any file. It is believed if it knows the file's hash, or if the user gave that folder."""
        photo = self._finder.photo_of(replace(room, corrected=True))
        is_hashed = room.made_by and room.made_by.photo_sha256
        if not is_hashed and not any(photo.resolve().is_relative_to(folder) for folder in self._folders):
            raise FormatError(f"its photo {room.photo} lies outside the results: give its folder, with --photos")
        return photo

    def jpeg_of(self, room: Room) -> bytes:
        """Its centre looks along the room's +y. Only pixels are sent: none of the file's tags."""
        photo = self.path_of(room)
        try:
            return level_jpeg(open_panorama(photo, WIDTH, check=False).pixels, room.photo_to_room)
        except PhotoError as error:
            raise PhotoError(f"its photo {photo}: {error}") from None
