"""The unit of poses whose photos share no keypoints."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from made_up import estimate_of, layout_of

from panoplan.registration.view import View, upright_at
from panoplan.registration.world import World, unit_by_walls

ROOMS = {(2, 2): (0, 0, 5, 4), (7, 1.5): (5.12, 0, 9, 4), (1.5, 6): (0, 4.12, 3, 7.5), (6, 5.5): (3.12, 4.12, 9, 7.5)}
ONE_ROOM = dict.fromkeys([(1, 1), (3.5, 2.5), (1.5, 3)], (0, 0, 5, 4))


@pytest.mark.parametrize("rooms", [ROOMS, ONE_ROOM])
@pytest.mark.parametrize("unit", [1, 0.3048, 7])
def test_rooms_lie_side_by_side_and_views_of_one_room_on_each_other(rooms, unit):
    views = []
    for place, (left, bottom, right, top) in rooms.items():
        floor = np.array([(left, bottom), (right, bottom), (right, top), (left, top)]) - place
        estimate = estimate_of(replace(layout_of(floor), camera_height=1.5))
        views.append(View(np.eye(3), estimate, False, photo=Path(), pose=upright_at(0, 0, 1.5)))
    world = World(np.array([(*place, 1.5) for place in rooms]) / unit, np.zeros(len(rooms)), np.eye(3), np.zeros(1))
    assert unit_by_walls(views, world, np.full(len(rooms), 1.5), True) == pytest.approx(unit, rel=0.05)
