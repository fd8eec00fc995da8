"""Where a picture lies on the sphere, by its GPano tags (developers.google.com/streetview/spherical-metadata).

The pose tags are never read: cameras write them whether or not they have levelled the pixels.
"""

import math
from dataclasses import dataclass
from xml.etree.ElementTree import ParseError

from defusedxml import ElementTree

from panoplan.errors import PhotoError

SHAPE_TOLERANCE = 0.01  # how far two aspect ratios may differ and still be the same shape

_NAMESPACE = "{http://ns.google.com/photos/1.0/panorama/}"
_SIZE_TAGS = (
    "CroppedAreaImageWidthPixels",
    "CroppedAreaImageHeightPixels",
    "FullPanoWidthPixels",
    "FullPanoHeightPixels",
)
_OFFSET_TAGS = ("CroppedAreaLeftPixels", "CroppedAreaTopPixels")


@dataclass(frozen=True)
class Crop:
    """The part of the whole sphere's picture that a photo holds, in fractions of that picture's width and height."""

    left: float = 0.0  # the crop may run on across the seam
    top: float = 0.0
    width: float = 1.0
    height: float = 1.0


def crop_of(size: tuple[int, int], xmp: bytes) -> Crop:
    """Tags count only if they describe a picture of this shape, at any scale. Otherwise it must be 2:1."""
    tags, aspect = _read_tags(xmp), size[0] / size[1]
    crop = _tagged_crop(tags, aspect)
    projection = tags.get("ProjectionType", "equirectangular").lower()
    if crop and projection == "equirectangular":
        return crop
    if math.isclose(aspect, 2, rel_tol=SHAPE_TOLERANCE):
        return Crop()
    if projection == "cylindrical":
        cause = "its GPano tags say that it is cylindrical"
    elif any(name in tags for name in _SIZE_TAGS):
        cause = "its GPano crop tags do not fit it"
    else:
        cause = "it has no GPano crop tags to place it on the sphere"
    raise PhotoError(
        f"not a 360° panorama: it is {size[0]} x {size[1]} pixels, not twice as wide as high, and {cause}; "
        "export the whole stitched photo as equirectangular"
    )


def _tagged_crop(tags: dict[str, str], aspect: float) -> Crop | None:
    try:
        width, height, full_width, full_height = sizes = [float(tags[name]) for name in _SIZE_TAGS]
        left, top = (float(tags[name]) for name in _OFFSET_TAGS)
    except (KeyError, ValueError):
        return None
    slack = 1 + SHAPE_TOLERANCE
    fits = (
        all(1 <= size < math.inf for size in sizes)
        and math.isclose(width / height, aspect, rel_tol=SHAPE_TOLERANCE)
        and max(width, abs(left)) <= slack * full_width
        and 0 <= top <= slack * full_height - height
    )
    if not fits:
        return None
    top_share = top / full_height
    return Crop(left / full_width, top_share, min(width / full_width, 1), min(height / full_height, 1 - top_share))


def _read_tags(xmp: bytes) -> dict[str, str]:
    """XMP writes a property as an attribute or as an element. A broken packet has no tags."""
    try:
        root = ElementTree.fromstring(xmp.strip(b"\0 \t\r\n"))
    except (ParseError, ValueError, LookupError):
        return {}
    pairs = (pair for element in root.iter() for pair in [(element.tag, element.text or ""), *element.attrib.items()])
    return {name.removeprefix(_NAMESPACE): value.strip() for name, value in pairs if name.startswith(_NAMESPACE)}
