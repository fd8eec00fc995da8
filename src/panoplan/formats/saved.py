"""Open a saved room or plan."""

from pathlib import Path

from panoplan.errors import FormatError
from panoplan.formats.photos import with_photos_from
from panoplan.formats.plan_json import decode_plan, is_plan
from panoplan.formats.reading import read_json
from panoplan.formats.room_json import decode_room
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room
from panoplan.runtime.atomic import PathLike


def load(path: PathLike, photos: PathLike | None = None) -> Room | Plan:
    """Open the JSON of a room or a plan. `photos` is a folder to search for its photos, if they have moved."""
    file = Path(path)
    try:
        content = read_json(file)
        opened: Room | Plan = decode_plan(content, file) if is_plan(content) else decode_room(content, file)
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None
    return opened if photos is None else with_photos_from(opened, Path(photos))


def load_room(path: PathLike, photos: PathLike | None = None) -> Room:
    """As `load`, where a plan will not do."""
    if isinstance(opened := load(path, photos), Plan):
        raise FormatError(f"{path}: a plan, where one photo's room is needed")
    return opened
