"""One photo to one room."""

from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from panoplan import __version__
from panoplan.api.room import Room
from panoplan.errors import PhotoError, UsageError
from panoplan.formats.reading import sha256_of
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.lengths import KnownLength, Measurable, parse_length
from panoplan.geometry.room import Provenance
from panoplan.inference.measuring import measure_view
from panoplan.inference.model import Device, Model, load_model
from panoplan.inference.tta import check_effort
from panoplan.inference.upright import view_level
from panoplan.inference.walls import SHAPES, Shape
from panoplan.photo.open import open_panorama
from panoplan.runtime.atomic import PathLike

Length: TypeAlias = float | str  # metres, or text with a unit such as "160cm"
WallLength: TypeAlias = tuple[int, Length] | str  # a wall's index and length, or "INDEX=LENGTH"

DEMO_PHOTO = Path(__file__).parents[1] / "assets" / "hotel-room.jpg"


def measure(
    photo: PathLike,
    *,
    camera_height: Length | None = None,
    ceiling_height: Length | None = None,
    wall: WallLength | None = None,
    shape: Shape = "auto",
    effort: int = 1,
    model: PathLike | None = None,
    device: Device = "cpu",
) -> Room:
    """Measure the room in a 360° photo.

    Give at most one known length. With none, the scale is estimated from the picture, and `scale_from` says so.
    `effort` is how many turned and mirrored views of the photo are averaged.
    Raises PhotoError for a file that is damaged, is not a panorama or shows no room.
    """
    path, known = Path(photo), known_length(camera_height, ceiling_height, wall)
    check_shape(shape)
    check_effort(effort)
    if path.is_dir():
        raise UsageError(f"{photo} is a folder: measure takes one photo, and measure_all takes folders")
    try:
        return measure_photo(path, load_model(Path(model) if model else None, device), shape, known, effort)[0]
    except PhotoError as error:
        raise type(error)(f"{photo}: {error}") from None


def measure_photo(
    path: Path, model: Model, shape: Shape, known: KnownLength | None, effort: int = 1
) -> tuple[Room, Pixels]:
    """The room, and the photo as it was opened."""
    panorama = open_panorama(path)
    room = Room(**vars(measure_view(view_level(panorama, model, effort), shape, known)))
    origin = provenance_of(sha256_of(path), model, shape, known, effort)
    return replace(room, photo=path.absolute(), made_by=origin), panorama.pixels


def provenance_of(photo_sha256: str, model: Model, shape: Shape, known: KnownLength | None, effort: int) -> Provenance:
    return Provenance(__version__, photo_sha256, model.sha256, shape, str(known) if known else None, effort)


def known_length(
    camera_height: Length | None, ceiling_height: Length | None, wall: WallLength | None
) -> KnownLength | None:
    if sum(length is not None for length in (camera_height, ceiling_height, wall)) > 1:
        raise UsageError("give at most one of the camera's height, the ceiling's height and a wall's length")
    if wall is not None:
        return (
            KnownLength.parse("wall", wall) if isinstance(wall, str) else KnownLength("wall", _metres(wall[1]), wall[0])
        )
    heights: dict[Measurable, Length | None] = {"camera_height": camera_height, "ceiling_height": ceiling_height}
    return next((KnownLength(of, _metres(length)) for of, length in heights.items() if length is not None), None)


def _metres(length: Length) -> float:
    return parse_length(length) if isinstance(length, str) else float(length)


def check_shape(shape: Shape) -> None:
    if shape not in SHAPES:
        raise UsageError(f"there is no shape {shape!r}: choose from {', '.join(SHAPES)}")
