"""Open a saved room or plan."""

from pathlib import Path

from panoplan.errors import FormatError
from panoplan.formats.photos import with_photos_from
from panoplan.formats.plan_json import decode_plan, is_plan
from panoplan.formats.reading import parse_json, read_text
from panoplan.formats.room_json import decode_room
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room
from panoplan.runtime.atomic import PathLike


def load(path: PathLike, photos: PathLike | None = None) -> Room | Plan:
    """Open the JSON of a room or a plan. `photos` is a folder to search for its photos, if they have moved."""
    try:
        opened = decode(read_text(Path(path)), Path(path))
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None
    return opened if photos is None else with_photos_from(opened, Path(photos))


def decode(text: str, file: Path) -> Room | Plan:
    content = parse_json(text)
    return decode_plan(content, file) if is_plan(content) else decode_room(content, file)
