"""A photo as the whole sphere."""

from dataclasses import dataclass
from datetime import datetime

from panoplan.geometry.arrays import Flags, Pixels


@dataclass(frozen=True, eq=False)
class Panorama:
    """An equirectangular picture of the whole sphere, in the photo frame."""

    pixels: Pixels  # (width / 2, width, 3)
    covered: Flags  # (width / 2, width): false where a cropped photo has no pixels
    compass: float | None = None  # of the picture's centre by its tags, in radians clockwise from north; often wrong
    taken: datetime | None = None  # by the camera's clock
