"""Hold a rendered view's labels against what its rays met."""

import numpy as np
import pytest
import shapely

from panoplan.geometry.sphere import column_longitudes, direction_of, row_latitudes
from panoplan.render.scene import Category

FIXED = "toilet", "basin", "bath", "shower", "kitchen_units", "sink", "cooker", "fridge", "wardrobe", "fireplace"


def assert_labelled_exactly(view):
    room, (category, depth, in_room) = view.room, view.maps
    rays = direction_of(column_longitudes(depth.shape[1]), row_latitudes(len(depth))[:, None]) @ view.photo_to_room.T
    points = rays * depth[..., None] + (0, 0, room.camera_height)

    def on(kind):
        return points[in_room & (category == kind)]

    assert depth.max() < 200  # no ray leaks out
    assert np.median(on(Category.FLOOR)[:, 2]) == pytest.approx(0, abs=0.015)
    if room.kind != "outdoors":
        to_walls = shapely.distance(shapely.LinearRing(room.floor), shapely.points(on(Category.WALL)[:, :2]))
        assert np.median(to_walls) < 0.021  # tiles are that thick
        ceiling = on(Category.CEILING)
        assert np.mean(np.abs(room.ceiling.height_at(ceiling[:, :2]) - ceiling[:, 2]) < 1e-3) > 0.9
    for kind in FIXED:
        if len(seen := on(Category[kind.upper()])):
            outlines = shapely.union_all([shapely.Polygon(each.outline) for each in room.fixtures if each.kind == kind])
            assert shapely.distance(outlines, shapely.points(seen[:, :2])).max() < 0.36  # a hearth reaches so far
