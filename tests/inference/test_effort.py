"""Averaging turned and mirrored views, with a stand-in network that reads its answer off the picture."""

import numpy as np
import pytest

from panoplan import UsageError
from panoplan.inference.model import Model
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
    line = view_level(panorama, reader(0.08)[0], 8).estimate.boundary
    assert np.abs(line.floor_latitude - true.floor_latitude).max() == pytest.approx(0.01)
    assert line.floor_sigma[0] > 2 * line.floor_sigma[3]


@pytest.mark.parametrize("effort", [0, 9, 1.5])
def test_an_effort_out_of_range_is_refused(panorama, effort):
    with pytest.raises(UsageError, match="from 1 to 8"):
        view_level(panorama, reader()[0], effort)
