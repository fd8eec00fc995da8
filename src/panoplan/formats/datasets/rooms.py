"""panoplan's own files: the exact rooms that `render` writes, and the rooms and plans that a person has accepted."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from panoplan.errors import FormatError
from panoplan.formats.datasets.checks import check_plan
from panoplan.formats.datasets.examples import Annotation
from panoplan.formats.plan_json import decode_plan
from panoplan.formats.reading import read_json, read_text, sha256_of
from panoplan.formats.room_json import decode_room
from panoplan.photo.find import find_photos
from panoplan.plan.room import Room

RENDERED = "rooms"  # the folder beside `img/` in which `render` writes them


def read_room(file: Path) -> Room | None:
    """None for any other JSON. A room that was cut short is still known by its first line, and refused.

    A draft counts as uncorrected, since its correction is not finished.
    """
    try:
        is_room = '"panoplan.room/' in read_text(file)
    except FormatError:
        return None
    room = decode_room(read_json(file), file) if is_room else None
    return replace(room, corrected=False) if room and room.draft else room


def accepted_views(file: Path) -> list[Room]:
    """Of a plan: each accepted room as each photo that was taken inside it sees it. Of any other JSON, none."""
    try:
        is_plan = '"panoplan.plan/' in read_text(file)
    except FormatError:
        return []
    rooms = decode_plan(read_json(file), file).rooms if is_plan else ()
    accepted = (room for room in rooms if room.corrected and not room.draft)
    return [room.seen_from(camera) for room in accepted for camera in room.cameras if room.holds(camera)]


def label_of(room: Room) -> Annotation:
    if room.draft:
        raise FormatError("it is half edited: accept it in panoplan review")
    check_plan(room.floor / room.camera_height)
    known = None if room.scale_from == "estimated" else room.camera_height
    return Annotation.of(room.layout, room.photo_to_room, known)


def content_of(photo: Path) -> str | None:
    """None if it cannot be read."""
    try:
        return sha256_of(photo)
    except OSError:
        return None


class PhotoFinder:
    """Finds a room's photo where the room says it is, or else by name and content in the folder it was moved to."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._by_content: dict[str, dict[str | None, Path]] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        paths = defaultdict(list)
        for photo in find_photos([self._folder] if self._folder else []).photos:
            paths[photo.path.name].append(photo.path)
        return paths

    def photo_of(self, room: Room) -> Path:
        """Only the photo of a corrected room is hashed in place, since no other room's is trusted to match a label."""
        if room.photo is None:
            raise FormatError('it names no photo: give its path as "photo"')
        name, sha256 = room.photo.name, room.cameras[0].photo_sha256
        if room.photo.is_file() and not (room.corrected and sha256 and sha256 != content_of(room.photo)):
            return room.photo
        if name not in self._by_content:
            self._by_content[name] = {content_of(path): path for path in self._by_name.get(name, ())}
        namesakes = self._by_content[name]
        if sha256 and sha256 in namesakes:
            return namesakes[sha256]
        if not sha256 and len(namesakes) == 1:
            return next(iter(namesakes.values()))
        searched = f", and is not in {self._folder}" if self._folder else ""
        raise FormatError(
            f"its photo {room.photo} has moved or changed{searched}: give the folder that holds it, with --photos"
        )
