"""Where a picture lies on the sphere, by its GPano tags (developers.google.com/streetview/spherical-metadata).

Pitch and roll are never read: cameras write them whether or not they have levelled the pixels.
"""

import math
from dataclasses import dataclass
from typing import Self
from xml.etree.ElementTree import ParseError

from defusedxml import ElementTree

SHAPE_TOLERANCE = 0.01  # how far two aspect ratios may differ and still be the same shape

_NAMESPACE = "{http://ns.google.com/photos/1.0/panorama/}"
_SIZE_TAGS = (
    "CroppedAreaImageWidthPixels",
    "CroppedAreaImageHeightPixels",
    "FullPanoWidthPixels",
    "FullPanoHeightPixels",
)
_OFFSET_TAGS = ("CroppedAreaLeftPixels", "CroppedAreaTopPixels")


def has_shape(size: tuple[float, float], aspect: float) -> bool:
    return math.isclose(size[0] / size[1], aspect, rel_tol=SHAPE_TOLERANCE)


@dataclass(frozen=True)
class Crop:
    """The part of the whole sphere's picture that a photo holds, in fractions of that picture's width and height."""

    left: float = 0.0  # the crop may run on across the seam
    top: float = 0.0
    width: float = 1.0
    height: float = 1.0
    cylindrical: bool = False  # its rows are spaced by the tangent of their latitude

    @property
    def latitudes(self) -> tuple[float, float]:
        """Of its top and its bottom."""
        return math.pi * (0.5 - self.top), math.pi * (0.5 - self.top - self.height)


@dataclass(frozen=True)
class GPano:
    tags: dict[str, str]

    @classmethod
    def of(cls, xmp: bytes) -> Self:
        return cls(_read_tags(xmp))

    @property
    def projection(self) -> str:
        return self.tags.get("ProjectionType", "equirectangular").lower()

    @property
    def compass(self) -> float | None:
        """Degrees."""
        heading = self._number("PoseHeadingDegrees")
        return heading if math.isfinite(heading) else None

    def crop(self, aspect: float) -> Crop | None:
        """Tags count only if they describe a picture of this shape, at any scale."""
        width, height, full_width, full_height = sizes = [self._number(name) for name in _SIZE_TAGS]
        left, top = map(self._number, _OFFSET_TAGS)
        slack = 1 + SHAPE_TOLERANCE
        if self.projection == "cylindrical" and aspect > 1 and not any(name in self.tags for name in _SIZE_TAGS):
            return _cylinder(0, 1, math.pi / aspect, math.pi / aspect)
        if not (all(1 <= size < math.inf for size in sizes) and max(abs(left), width) <= slack * full_width):
            return None
        fits, radius = has_shape((width, height), aspect), full_width / math.tau
        share = min(width / full_width, 1)
        if self.projection == "cylindrical" and aspect > 1 and math.isfinite(top):
            if fits:  # Google counts rows from the horizon, and others from the top of the full picture
                above = (-top if top < 0 else full_height / 2 - top) / radius
                return _cylinder(left / full_width, share, above, height / radius - above)
            # Facebook gives the rows that the cylinder would take in an equirectangular picture.
            above, below = (math.tan(math.pi / 2 - row / radius) for row in (top, full_width / 2 - top - height))
            if math.isclose((above + below) * radius * aspect, width, rel_tol=3 * SHAPE_TOLERANCE):
                return _cylinder(left / full_width, share, above, below)
        is_sphere = has_shape((full_width, full_height), 2)
        if self.projection == "equirectangular" and fits and is_sphere and 0 <= top <= slack * full_height - height:
            top /= full_height
            return Crop(left / full_width, top, share, min(height / full_height, 1 - top))
        return None

    @property
    def why_no_crop(self) -> str:
        if not any(name in self.tags for name in _SIZE_TAGS):
            return "it has no GPano crop tags to place it on the sphere"
        width, height = map(self._number, _SIZE_TAGS[2:])
        if self.projection == "equirectangular" and abs(width - 2 * height) > SHAPE_TOLERANCE * width:
            return f"its GPano tags give a whole sphere of {width:g} x {height:g}, which is not 2:1 either"
        return "its GPano crop tags do not fit it"

    def _number(self, name: str) -> float:
        try:
            return float(self.tags.get(name, "nan"))
        except ValueError:
            return math.nan


def _cylinder(left: float, width: float, above: float, below: float) -> Crop:
    """`above` and `below` are its reach from the horizon, in radii."""
    top, bottom = 0.5 - math.atan(above) / math.pi, 0.5 + math.atan(below) / math.pi
    return Crop(left, top, width, bottom - top, cylindrical=True)


def _read_tags(xmp: bytes) -> dict[str, str]:
    """XMP writes a property as an attribute or as an element. A broken packet has no tags."""
    try:
        root = ElementTree.fromstring(xmp.strip(b"\0 \t\r\n"))
    except (ParseError, ValueError, LookupError):
        return {}
    pairs = (pair for element in root.iter() for pair in [(element.tag, element.text or ""), *element.attrib.items()])
    return {name.removeprefix(_NAMESPACE): value.strip() for name, value in pairs if name.startswith(_NAMESPACE)}
