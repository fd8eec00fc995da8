"""What each pixel of a level panorama would show if the room were empty."""

from enum import IntEnum

import numpy as np

from panoplan.geometry.arrays import Ints
from panoplan.geometry.layout import Layout
from panoplan.geometry.sphere import column_longitudes, row_latitudes


class Surface(IntEnum):
    FLOOR = 0
    CEILING = 1
    WALL = 2
    DOOR = 3
    WINDOW = 4
    OPENING = 5


def surface_map(layout: Layout, width: int) -> Ints:
    """A Surface for each pixel, (width / 2, width)."""
    longitudes = column_longitudes(width)
    (distance, _), (wall, along) = layout.cast(longitudes), layout.places(longitudes)
    height = layout.camera_height + np.tan(row_latitudes(width // 2))[:, None] * distance
    surfaces = np.select([height < 0, height > layout.ceiling_height], [Surface.FLOOR, Surface.CEILING], Surface.WALL)
    for opening in layout.openings:
        columns = (wall == opening.wall) & (opening.start < along) & (along < opening.end)
        surfaces[columns & (opening.bottom < height) & (height < opening.top)] = Surface[opening.kind.upper()]
    return surfaces.astype(np.uint8)
