"""What the page is told of a room or plan: the sketch that it edits, and what only the server can work out."""

from typing import Any

from panoplan.drawing.words import printable, scale_note
from panoplan.errors import FormatError
from panoplan.formats.exporting import check_formats
from panoplan.formats.registry import FORMATS
from panoplan.plan.contents import FIXTURE_KINDS, ROOM_KINDS, label_of
from panoplan.review.folder import Stored
from panoplan.review.sketch import photo_id, plan_of, sketch_of


def facts_of(stored: Stored) -> dict[str, Any]:
    plan = plan_of(stored.subject)
    drawn = {camera.photo for camera in plan.cameras}
    return {
        "version": stored.version,
        "sketch": sketch_of(stored.subject),
        "ranges": {room.id: room.ranges for room in plan.rooms},
        "scale_from": plan.scale_from,
        "scale": scale_note(plan),
        "photos": {photo_id(camera): printable(camera.photo.name) for camera in plan.cameras},
        "refused": [printable(f"{u.photo.name}: {u.reason}") for u in plan.unplaced if u.photo not in drawn],
        "unsurveyed": [storey.unsurveyed for storey in plan.storeys],
    }


def vocabulary() -> dict[str, Any]:
    """The kinds and formats that the page offers."""
    formats = [
        {"id": name, "ending": how.ending, "about": how.about, "lacking": _lacking(name)}
        for name, how in FORMATS.items()
    ]
    return {"rooms": {kind: label_of(kind) for kind in ROOM_KINDS}, "fixtures": FIXTURE_KINDS, "formats": formats}


def _lacking(format: str) -> str | None:
    try:
        check_formats([format])
    except FormatError as error:
        return str(error)
    return None
