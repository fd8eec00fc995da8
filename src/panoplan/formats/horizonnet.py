"""HorizonNet's result files: `label_cor` points over the picture's size, with no half pixel, and two heights."""

import json
from typing import Any

import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.label_cor import WIDTH, from_pixels, to_pixels
from panoplan.formats.reading import convert
from panoplan.geometry.corners import Corners

CEILING = 50.0  # its height above the camera, in HorizonNet's unit
_SIZE = WIDTH, WIDTH // 2


def encode_horizonnet(corners: Corners) -> str:
    floor = -CEILING / (corners.layout(1.0, np.eye(3)).ceiling_height - 1)
    return json.dumps({"z0": CEILING, "z1": floor, "uv": (to_pixels(corners) / _SIZE).tolist()}) + "\n"


def decode_horizonnet(content: Any) -> Corners:
    if not isinstance(content, dict) or "uv" not in content:
        raise FormatError('neither a panoplan room nor a HorizonNet result: it has no "format" and no "uv"')
    try:
        points = convert(content["uv"], list[tuple[float, float]], "a list of points")
    except FormatError as error:
        raise FormatError(f'"uv" is {error}') from None
    if not np.isfinite(points).all():
        raise FormatError('"uv" holds something that is not a finite number')
    return from_pixels(np.reshape(points, (-1, 2)) * _SIZE, WIDTH)
