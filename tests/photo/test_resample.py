import numpy as np
import pytest
from photo.drawn_rooms import shaded_room

from panoplan.geometry.rotation import about, about_z
from panoplan.geometry.sphere import column_longitudes, direction_of, row_latitudes
from panoplan.photo.resample import rotate_panorama


def directions(width):
    return direction_of(column_longitudes(width), row_latitudes(width // 2)[:, None])


def colour_of(direction):
    return np.rint(127.5 + 127.5 * direction).astype(np.uint8)


def test_no_turn_changes_nothing():
    assert np.array_equal(rotate_panorama(shaded_room(), np.eye(3), 512), shaded_room())


def test_a_turn_about_the_vertical_rolls_the_picture():
    assert np.array_equal(rotate_panorama(shaded_room(), about_z(np.pi / 2), 512), np.roll(shaded_room(), -128, 1))


@pytest.mark.parametrize(("before", "after"), [(64, 512), (256, 170), (1024, 128)])
@pytest.mark.parametrize("turn", [np.eye(3), about((1, 0, 0), np.pi / 2), about((1, 2, 3), 2.5)])
def test_every_pixel_shows_its_direction_at_the_seam_and_poles_too(before, after, turn):
    turned = rotate_panorama(colour_of(directions(before)), turn, after)
    assert turned.shape == (after // 2, after, 3)
    assert np.abs(turned.astype(int) - colour_of(directions(after) @ turn)).max() <= 2


@pytest.mark.parametrize("width", [672, 300])
def test_fine_stripes_fade_when_shrinking(width):
    stripes = np.zeros((512, 1024, 3), np.uint8)
    stripes[:, ::2] = 255
    assert rotate_panorama(stripes, np.eye(3), width).std() < 32
