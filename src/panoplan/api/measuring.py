"""One photo to one room."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias

from panoplan.errors import PhotoError, UsageError
from panoplan.geometry.lengths import BARE_UNIT, KnownLength, Measurable, Units, distinct
from panoplan.inference.measurer import Measurer
from panoplan.inference.model import Device, load_model
from panoplan.inference.tta import check_effort
from panoplan.inference.walls import SHAPES, Shape
from panoplan.plan.room import Room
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
        return Measurer(load_model(Path(model) if model else None, device), shape, effort).measure(path, known)[0]
    except PhotoError as error:
        raise type(error)(f"{photo}: {error}") from None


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
