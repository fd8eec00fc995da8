"""The Room that users hold, and how a saved room or plan is opened."""

from dataclasses import dataclass
from pathlib import Path

from panoplan.api.exporting import export_to
from panoplan.api.photos import with_photos_from
from panoplan.api.plan import Plan
from panoplan.drawing.words import Units
from panoplan.errors import FormatError
from panoplan.formats.plan_json import decode_plan, is_plan
from panoplan.formats.reading import read_json
from panoplan.formats.room_json import decode_room
from panoplan.geometry.room import MeasuredRoom
from panoplan.runtime.atomic import PathLike


@dataclass(frozen=True, eq=False)
class Room(MeasuredRoom):
    """A measured room, in metres."""

    def export(self, path: PathLike, format: str | None = None, *, units: Units = "metres") -> Path:
        """Write one file, in the format that its suffix names unless `format` does."""
        return export_to(self, Path(path), format, units)

    def __repr__(self) -> str:
        figures = f"area={self.area:.2f}, ceiling_height={self.ceiling_height:.2f}, walls={len(self.floor)}"
        return f"Room({figures}, scale_from={self.scale_from!r})"


def load(path: PathLike, photos: PathLike | None = None) -> Room | Plan:
    """Open the JSON of a room or a plan. `photos` is a folder to search for its photos, if they have moved."""
    file = Path(path)
    try:
        content = read_json(file)
        opened = (
            Plan(**vars(decode_plan(content, file))) if is_plan(content) else Room(**vars(decode_room(content, file)))
        )
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None
    return opened if photos is None else with_photos_from(opened, Path(photos))


def load_room(path: PathLike, photos: PathLike | None = None) -> Room:
    """As `load`, where a plan will not do."""
    if isinstance(opened := load(path, photos), Plan):
        raise FormatError(f"{path}: a plan, where one photo's room is needed")
    return opened
