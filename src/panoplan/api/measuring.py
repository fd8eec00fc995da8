"""One photo to one room."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias

from panoplan import __version__
from panoplan.errors import PhotoError, UsageError
from panoplan.formats.reading import sha256_of
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.lengths import BARE_UNIT, KnownLength, Measurable, Units, distinct
from panoplan.inference.measuring import measure_view
from panoplan.inference.model import Device, Model, load_model
from panoplan.inference.naming import named_by_files
from panoplan.inference.tta import check_effort
from panoplan.inference.upright import view_level
from panoplan.inference.walls import SHAPES, Shape
from panoplan.photo.open import open_panorama
from panoplan.plan.room import Provenance, Room
from panoplan.runtime.atomic import PathLike

Length: TypeAlias = float | str  # metres, or text with a unit such as "160cm"
WallLength: TypeAlias = tuple[int, Length] | str  # a wall's index and length, or "INDEX=LENGTH"
WallLengths: TypeAlias = WallLength | Sequence[WallLength] | Mapping[int, Length]

DEMO_PHOTO = Path(__file__).parents[1] / "assets" / "hotel-room.jpg"


def measure(
    photo: PathLike,
    *,
    camera_height: Length | None = None,
    ceiling_height: Length | None = None,
    wall: WallLengths | None = None,
    shape: Shape = "auto",
    effort: int = 1,
    model: PathLike | None = None,
    device: Device = "cpu",
) -> Room:
    """Measure the room in a 360° photo.

    Every known length counts, and `wall` may hold several. With none, the scale is estimated from the picture,
    and `scale_from` says so. `effort` is how many turned and mirrored views of the photo are averaged.
    Raises PhotoError for a file that is damaged, is not a panorama or shows no room.
    """
    path, known = Path(photo), known_lengths(camera_height, ceiling_height, wall)
    check_shape(shape)
    check_effort(effort)
    if path.is_dir():
        raise UsageError(f"{photo} is a folder: measure takes one photo, and measure_all takes folders")
    try:
        return measure_photo(path, load_model(Path(model) if model else None, device), shape, known, effort)[0]
    except PhotoError as error:
        raise type(error)(f"{photo}: {error}") from None


def measure_photo(
    path: Path, model: Model, shape: Shape, known: Sequence[KnownLength], effort: int = 1
) -> tuple[Room, Pixels]:
    """The room, and the photo as it was opened."""
    panorama = open_panorama(path)
    room = measure_view(view_level(panorama, model, effort), shape, known)
    made_by = provenance_of(sha256_of(path), model, shape, known, effort)
    return named_by_files([replace(room, made_by=made_by).with_photo(path.absolute())])[0], panorama.pixels


def provenance_of(
    photo_sha256: str, model: Model, shape: Shape, known: Sequence[KnownLength], effort: int
) -> Provenance:
    return Provenance(__version__, photo_sha256, model.sha256, shape, ", ".join(map(str, known)) or None, effort)


def known_lengths(
    camera_height: Length | None, ceiling_height: Length | None, wall: WallLengths | None, units: Units = "metres"
) -> tuple[KnownLength, ...]:
    """A number is in metres, and text that has no unit is in `units`."""

    def known(of: Measurable, length: Length, index: int | None = None) -> KnownLength:
        if not isinstance(length, str):
            return KnownLength(of, float(length), index or 0)
        return KnownLength.parse(of, length if index is None else f"{index}={length}", BARE_UNIT[units])

    heights: dict[Measurable, Length | None] = {"camera_height": camera_height, "ceiling_height": ceiling_height}
    walls: Any = [] if wall is None else list(wall.items()) if isinstance(wall, Mapping) else wall
    if isinstance(walls, str) or (len(walls) == 2 and isinstance(walls[0], Integral)):
        walls = [walls]
    return distinct(
        [known(of, length) for of, length in heights.items() if length is not None]
        + [known("wall", each) if isinstance(each, str) else known("wall", each[1], each[0]) for each in walls]
    )


def check_shape(shape: Shape) -> None:
    if shape not in SHAPES:
        raise UsageError(f"there is no shape {shape!r}: choose from {', '.join(SHAPES)}")
