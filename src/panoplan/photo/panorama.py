"""A photo as the whole sphere."""

from dataclasses import dataclass

from panoplan.geometry.arrays import Flags, Pixels


@dataclass(frozen=True, eq=False)
class Panorama:
    """An equirectangular picture of the whole sphere, in the photo frame."""

    pixels: Pixels  # (width / 2, width, 3)
    covered: Flags  # (width / 2, width): false where a cropped photo has no pixels
