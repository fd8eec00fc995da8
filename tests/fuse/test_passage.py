from pathlib import Path

import numpy as np
import pytest
from made_up import estimate_of

from panoplan.geometry.layout import Layout, Opening
from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import about_z
from panoplan.inference.upright import LevelView
from panoplan.photo.panorama import Panorama
from panoplan.registration.passage import DOOR_GAIN, passage_evidence
from panoplan.registration.view import view_of


@pytest.fixture(scope="module")
def view():
    """From the middle of a room 4 m square, with a door whose middle is at (0, -2)."""
    floor = np.array([(-2.0, -2), (2, -2), (2, 2), (-2, 2)])
    layout = Layout(floor, 1.5, 2.6, (Opening("door", 0, 1.55, 2.45, 0, 2.05),))
    blank = Panorama(np.full((128, 256, 3), 200, np.uint8), np.ones((128, 256), bool))
    return view_of(Path(), blank, LevelView(np.eye(3), estimate_of(layout), from_lines=True))


def at(x, y, heading=0.0):
    return Pose(np.array([x, y, 1.5]), about_z(heading))


def test_a_door_is_found_where_it_stands(view):
    assert 1.5 * view.doors == pytest.approx(np.array([[0, -2]]), abs=0.1)


@pytest.mark.parametrize(
    ("other", "gains"),
    [
        ([at(0, -4.1, np.pi)], 1),
        ([at(0, -4.1, np.pi), at(0, -2.05)], 2),
        ([at(1, -4.1, np.pi)], 0),
        ([at(0.1, 0)], 0),
    ],
    ids=["door on door", "and a camera in it", "door on wall", "room on room"],
)
def test_groups_gain_by_a_shared_door_only_if_their_rooms_lie_side_by_side(view, other, gains):
    assert passage_evidence([view] * 3, {0: at(0, 0)}, dict(enumerate(other, 1))) == gains * DOOR_GAIN
