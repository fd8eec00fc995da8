"""Averaging turned and mirrored views, with a stand-in network that reads its answer off the picture."""

import numpy as np
import pytest

from panoplan import UsageError
from panoplan.geometry.sphere import direction_of, longitude_of
from panoplan.inference.model import Model
from panoplan.inference.tta import VIEWS, Symmetry, estimate_through
from panoplan.inference.upright import view_level
from panoplan.photo.panorama import Panorama

WIDTH = 64


def reader(seam_error=0.0):
    """Errs by `seam_error` in the first column of whatever it is shown."""
    shown = []

    def run(photo):
        shown.append(photo.tobytes())
        line = 0.3 + photo[WIDTH // 4, :, 0] / 400 + seam_error * (np.arange(WIDTH) == 0)
        outputs = {"latitudes": [line, -line], "corner": photo[WIDTH // 4, :, 1] / 50, "room": 9, "up": [0, 0, 1]}
        outputs |= {"surfaces": photo.repeat(2, -1) / 50, "camera_height": [0.4, 0.1]}
        return {name: np.array([value], float) for name, value in outputs.items()}

    return Model(run, WIDTH), shown


@pytest.fixture(scope="module")
def panorama():
    pixels = np.random.default_rng(0).integers(0, 256, (WIDTH // 2, WIDTH, 3), np.uint8)
    return Panorama(pixels, np.ones(pixels.shape[:2], bool))


@pytest.mark.parametrize("effort", [2, 3, 8])
def test_each_step_of_effort_is_a_new_view_that_is_put_back_in_place(panorama, effort):
    model, shown = reader()
    many = view_level(panorama, model, effort).estimate
    assert len(shown) == len(set(shown)) == effort
    one = view_level(panorama, model).estimate
    for name, line in vars(one.boundary).items():
        assert getattr(many.boundary, name) == pytest.approx(line)
    assert np.allclose(many.surfaces, one.surfaces)
    assert many.camera_height == pytest.approx(one.camera_height)


def test_an_error_of_one_view_shrinks_and_shows_as_doubt(panorama):
    true = view_level(panorama, reader()[0]).estimate.boundary
    line = view_level(panorama, reader(0.08)[0], 8, may_mirror=False).estimate.boundary
    assert np.abs(line.floor_latitude - true.floor_latitude).max() == pytest.approx(0.01)
    assert line.floor_sigma[0] > 2 * line.floor_sigma[3]


def test_the_network_sees_one_picture_however_the_photo_was_turned_or_mirrored(panorama):
    photos = [way.apply(panorama.pixels) for way in VIEWS]
    assert len({Symmetry.canonical(photo).apply(photo).tobytes() for photo in photos}) == 1


@pytest.mark.parametrize("way", VIEWS)
def test_up_is_put_back_in_the_photos_own_frame(way):
    def towards_the_mark(photo):
        longitude = longitude_of(photo[0, :, 0].argmax(), WIDTH)
        return {**reader()[0].run(photo), "up": direction_of(longitude, 0.5)[None]}

    photo = np.zeros((WIDTH // 2, WIDTH, 3), np.uint8)
    photo[:, 5] = 255
    up = estimate_through(photo, Model(towards_the_mark, WIDTH), way).up
    assert up == pytest.approx(direction_of(longitude_of(5, WIDTH), 0.5))


@pytest.mark.parametrize("effort", [0, 9, 1.5])
def test_an_effort_out_of_range_is_refused(panorama, effort):
    with pytest.raises(UsageError, match="from 1 to 8"):
        view_level(panorama, reader()[0], effort)
