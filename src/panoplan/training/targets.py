"""What a network should say of a labelled photo."""

from typing import NamedTuple

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.geometry.layout import Layout
from panoplan.geometry.sphere import column_longitudes
from panoplan.geometry.surfaces import surface_map
from panoplan.networks.head import MAP_COLUMNS


class Target(NamedTuple):
    latitudes: Floats  # (2, columns): ceiling, floor
    to_corner: Floats  # (columns,): the angle to the nearest corner in view
    surfaces: Ints  # (MAP_ROWS, MAP_COLUMNS)
    knows_openings: Floats  # 0 where doors and windows are not labelled, and the surfaces are not to be learnt
    camera_height: Floats  # metres
    knows_height: Floats  # 0 where the label has no true scale


def target_of(layout: Layout, columns: int, *, knows_openings: bool, camera_height: float | None) -> Target:
    return Target(
        latitudes=layout.boundary(columns).latitudes.astype(np.float32),
        to_corner=layout.angle_to_corner(column_longitudes(columns)).astype(np.float32),
        surfaces=surface_map(layout, MAP_COLUMNS),
        knows_openings=np.array(knows_openings, np.float32),
        camera_height=np.array(camera_height or 1, np.float32),
        knows_height=np.array(camera_height is not None, np.float32),
    )
