from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from made_up import BOX, WING, layout_of, layouts

from panoplan.errors import NoRoomError
from panoplan.inference.horizonnet_walls import horizonnet_walls
from panoplan.metrics import score

ELL = [(-2, -1.5), (4, -1.5), (4, 1), (1.5, 1), (1.5, 3), (-2, 3)]
CUT = [(-2, -1.5), (3, -1.5), (3, 0.5), (1, 2.5), (-2, 2.5)]


@pytest.mark.parametrize("columns", [256, 384, 1024, 2048])
@pytest.mark.parametrize(("floor", "cuboid"), [(BOX, True), (BOX, False), (ELL, False)])
def test_a_room_in_full_view_comes_back_in_camera_heights(floor, cuboid, columns):
    room = layout_of(floor).turned(0.001)  # so that no peak is tied over two columns
    fitted = horizonnet_walls(room.boundary(columns), cuboid)
    assert (len(fitted.floor), fitted.camera_height, fitted.ceiling_height) == (len(floor), 1, pytest.approx(1.75))
    assert fitted.area == pytest.approx(room.area / 1.6**2, rel=0.005)
    assert score(fitted, room).iou_3d > 0.995


@pytest.mark.parametrize(
    ("floor", "degrees", "corners", "iou"),
    [(BOX, 10, 4, 0.86), (BOX, 30, 4, 0.67), (CUT, 0, 6, 0.89), (WING, 0, 4, 0.745)],
)
def test_it_has_the_originals_weaknesses(floor, degrees, corners, iou):
    room = layout_of(floor).turned(np.radians(degrees))
    fitted = horizonnet_walls(room.boundary(1024), cuboid=False)
    assert (len(fitted.floor), score(fitted, room).iou_2d) == (corners, pytest.approx(iou, abs=0.006))


def test_the_floor_line_gives_only_the_height_and_its_outliers_are_dropped():
    exact = layout_of().boundary(1024)
    hidden = replace(exact, floor_latitude=exact.floor_latitude - 0.3 * (np.arange(1024) < 200))
    assert score(horizonnet_walls(hidden, cuboid=True), layout_of()).iou_3d > 0.999


def test_a_box_takes_the_four_highest_peaks_however_low():
    exact = layout_of().boundary(1024)
    faint = replace(exact, corner=0.01 * exact.corner + 0.005 * (np.arange(1024) == 512))
    assert score(horizonnet_walls(faint, cuboid=True), layout_of()).iou_3d > 0.999


@pytest.mark.parametrize(("peaks", "cuboid"), [(0, False), (1, False), (2, False), (0, True), (3, True)])
def test_too_few_peaks_are_refused(peaks, cuboid):
    corner = np.isin(np.arange(1024), [100, 400, 700][:peaks]).astype(float)
    with pytest.raises(NoRoomError, match=f"found {peaks}"):
        horizonnet_walls(replace(layout_of().boundary(1024), corner=corner), cuboid)


def test_a_line_that_is_not_a_number_is_refused():
    with pytest.raises(NoRoomError, match="finite"):
        horizonnet_walls(replace(layout_of().boundary(64), floor_latitude=np.full(64, np.nan)), cuboid=True)


@given(layouts(), st.booleans(), st.integers(0, 10**6))
def test_any_room_gives_a_simple_counter_clockwise_plan_of_right_angles(room, cuboid, seed):
    exact, noise = room.boundary(512), np.random.default_rng(seed).random((2, 512))
    noisy = replace(
        exact, ceiling_latitude=exact.ceiling_latitude + noise[0] / 100, corner=exact.corner + noise[1] / 19
    )
    fitted = horizonnet_walls(noisy, cuboid)
    assert shapely.Polygon(fitted.floor).is_valid and fitted.area > 0
    assert not np.abs(fitted.edges).min(1).any()
    assert len(fitted.floor) == 4 or not cuboid
