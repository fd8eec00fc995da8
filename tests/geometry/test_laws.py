from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import BOX, WING, layout_of, layouts

from panoplan.geometry import sphere
from panoplan.geometry.corners import Corners
from panoplan.geometry.rotation import about, upright
from panoplan.metrics.iou import overlap

directions = st.tuples(st.floats(-3.14, 3.14), st.floats(-np.pi / 2, np.pi / 2)).map(lambda a: sphere.direction_of(*a))


@given(st.floats(0, 1023), st.floats(0, 511))
def test_pixel_to_ray_and_back(x, y):
    longitude, latitude = sphere.angles_of(
        sphere.direction_of(sphere.longitude_of(x, 1024), sphere.latitude_of(y, 512))
    )
    assert (sphere.column_of(longitude, 1024), sphere.row_of(latitude, 512)) == pytest.approx((x, y), abs=1e-6)


def test_the_photo_frame_has_y_at_the_centre_x_to_the_right_and_z_up():
    rays = sphere.direction_of(
        sphere.longitude_of([767.5, 511.5, 0], 1024), sphere.latitude_of([255.5, 255.5, -0.5], 512)
    )
    assert rays == pytest.approx(np.eye(3), abs=1e-9)


@given(directions)
def test_upright_is_a_rotation_that_takes_up_to_z(up):
    assert upright(up) @ up == pytest.approx([0, 0, 1], abs=1e-9)
    assert np.linalg.det(upright(up)) == pytest.approx(1)


@given(layouts(), st.integers(0, 255))
def test_turning_a_room_rolls_its_boundary(layout, columns):
    turned = layout.turned(-2 * np.pi * columns / 256).boundary(256)
    assert turned.floor_latitude == pytest.approx(np.roll(layout.boundary(256).floor_latitude, columns))


@given(layouts())
def test_mirroring_a_room_mirrors_its_boundary(layout):
    mirrored = replace(layout, floor=layout.floor[::-1] * (-1, 1)).boundary(256)
    assert mirrored.ceiling_latitude == pytest.approx(layout.boundary(256).ceiling_latitude[::-1])


def test_a_boundary_shows_the_nearest_wall_and_marks_only_corners_in_view():
    boundary = layout_of(WING).boundary(1024)
    towards_hidden, towards_near = (round(float(sphere.column_of(np.arctan2(*WING[i]), 1024))) for i in (3, 4))
    assert boundary.wall_range(1.6)[towards_hidden] == pytest.approx(1.25, abs=0.01)
    assert boundary.corner[towards_hidden] < 0.01 < 0.99 < boundary.corner[towards_near]


@given(layouts(), directions, st.floats(0, 3))
def test_corners_seen_by_any_camera_give_the_room_back(layout, axis, angle):
    again = Corners.of(layout, about(axis, angle)).layout(layout.camera_height, about(axis, angle))
    assert again.floor == pytest.approx(layout.floor, abs=1e-9)
    assert again.ceiling_height == pytest.approx(layout.ceiling_height)


@given(layouts(), layouts())
def test_iou_is_symmetric_and_one_against_itself(a, b):
    assert overlap(a, b).iou_3d == pytest.approx(overlap(b, a).iou_3d)
    assert 0 < overlap(a, b).iou_3d <= 1
    assert overlap(a, a.turned(1e-15)).iou_3d == pytest.approx(1)


def test_3d_iou_of_a_taller_room_inside_a_wider_one():
    inner = layout_of([(-2, -1.5), (2, -1.5), (2, 2.5), (-2, 2.5)], ceiling_height=3)
    both = overlap(inner, layout_of(BOX, ceiling_height=2.5))
    assert (both.iou_2d, both.iou_3d) == pytest.approx((16 / 20, 40 / 58))
