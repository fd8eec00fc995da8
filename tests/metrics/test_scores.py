from dataclasses import asdict, replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from made_up import BOX, WING, layout_of, layouts

from panoplan.errors import FormatError
from panoplan.geometry.corners import Corners
from panoplan.geometry.sphere import bearing_of, column_longitudes, row_latitudes
from panoplan.metrics import Scores, outline, score
from panoplan.metrics.iou import overlap

OUTSIDE = [(1, 1), (4, 1), (4, 3), (1, 3)]
CROSSED = [BOX[i] for i in (0, 2, 1, 3)]
HOOK = [(-1, -1), (5, -1), (5, 5), (-3, 5), (-3, 3), (3, 3), (3, 1), (-1, 1)]
ERRORS = ("corner_error", "pixel_error", "rmse", "wall_length_error", "area_error")

hiding = st.builds(lambda floor, turn: layout_of(floor).turned(turn), st.sampled_from([WING, HOOK]), st.floats(0, 6.28))
rooms = layouts() | hiding


def at_standard_height(layout):
    return layout.scaled(1.6 / layout.camera_height)


def depths_and_classes(layout):
    layout, latitudes = at_standard_height(layout), row_latitudes(512)[:, None]
    distance, rise = layout.cast(column_longitudes(1024))[0], layout.ceiling_height - 1.6
    depths = np.minimum(distance / np.cos(latitudes), np.where(latitudes > 0, rise, -1.6) / np.sin(latitudes))
    height_at_foot_of_row = distance * np.tan(latitudes - np.pi / 1024 + 1e-12)
    return depths, (height_at_foot_of_row < rise).astype(int) + (height_at_foot_of_row < -1.6)


@given(rooms, st.floats(0.5, 2), st.integers(0, 9), st.sampled_from([1, -1]))
def test_a_room_is_perfect_against_itself_at_any_scale_start_and_winding(room, factor, start, way):
    scores = asdict(score(replace(room, floor=np.roll(room.floor, start, 0)[::way]).scaled(factor), room))
    assert [scores[name] for name in ERRORS] == pytest.approx([0] * 5, abs=1e-5)
    assert [value for name, value in scores.items() if "iou" in name or name == "delta_1"] == pytest.approx([1] * 5)
    assert scores["corners"] == len(room.floor)


@given(rooms, rooms)
def test_all_but_the_length_errors_are_symmetric(a, b):
    relative = {"wall_length_error": None, "area_error": 0, "corners": 0}
    assert asdict(score(a, b)) | relative == pytest.approx(asdict(score(b, a)) | relative, abs=1e-6)


@given(rooms, rooms)
def test_iou_is_that_of_the_polygons_and_visible_iou_that_of_what_rays_reach(a, b):
    scores, a, b = score(a, b), at_standard_height(a), at_standard_height(b)
    assert (scores.iou_2d, scores.iou_3d) == pytest.approx((overlap(a, b).iou_2d, overlap(a, b).iou_3d), abs=1e-7)
    squares = np.array([room.cast(column_longitudes(8192))[0] for room in (a, b)]) ** 2
    assert scores.visible_iou_2d == pytest.approx(squares.min(0).sum() / squares.max(0).sum(), abs=2e-3)


@given(rooms, rooms)
def test_the_sums_by_column_equal_those_over_every_pixel(a, b):
    (a_depths, a_classes), (b_depths, b_classes), scores = depths_and_classes(a), depths_and_classes(b), score(a, b)
    assert scores.rmse == pytest.approx(np.sqrt(np.mean((a_depths - b_depths) ** 2)), abs=1e-6)
    assert scores.pixel_error == pytest.approx(np.mean(a_classes != b_classes), abs=1e-5)
    ratios = np.maximum(a_depths / b_depths, b_depths / a_depths)
    assert np.mean(ratios < 1.25 - 1e-9) <= scores.delta_1 <= np.mean(ratios < 1.25 + 1e-9)


def test_a_smaller_taller_room_inside_another():
    scores = score(layout_of([(-2, -1.5), (2, -1.5), (2, 2.5), (-2, 2.5)], 1.6, 3), layout_of(ceiling_height=2.5))
    assert (scores.iou_2d, scores.iou_3d, scores.visible_iou_3d) == pytest.approx((0.8, 40 / 58, 40 / 58))
    assert (scores.area_error, scores.wall_length_error) == pytest.approx((4 / 20, 2 / 18))


def test_a_hidden_wing_costs_the_whole_iou_but_not_the_visible():
    scores = score(layout_of([(-2, -1.5), (5, -1.5), (5, 5 / 3), (3, 1), (-2, 1)]), layout_of(WING))
    assert (scores.iou_2d, scores.visible_iou_2d) == pytest.approx(((17.5 + 2 / 3) / 23.5, 1))
    assert (scores.rmse, scores.wall_length_error) == (pytest.approx(0, abs=1e-6), None)


def test_a_corner_that_crosses_the_seam_costs_only_the_turn():
    diamond = layout_of([(0, -2), (2, 0), (0, 2), (-2, 0)])
    scores = score(diamond.turned(np.radians(0.1)), diamond.turned(np.radians(-0.1)))
    assert scores.corner_error == pytest.approx(0.2 / np.hypot(360, 180))


def test_with_unequal_counts_each_corner_is_measured_to_the_nearest():
    square = layout_of(2 * bearing_of(np.radians([270, 180, 90, 0])))
    five = layout_of(2 * bearing_of(np.radians([270, 180, 90, 30, 0])))
    assert score(five, square).corner_error == pytest.approx((30 / 5 + 0) / 2 / np.hypot(360, 180))


@pytest.mark.parametrize(
    "broken", [layout_of(CROSSED), layout_of(BOX[:2]), layout_of([*BOX, (np.nan, 0)]), layout_of(ceiling_height=1)]
)
def test_what_is_no_room_fails_as_a_prediction_and_is_refused_as_a_label(broken):
    failed = score(broken, layout_of())
    assert failed == Scores.failed(layout_of())
    assert (failed.iou_3d, failed.delta_1, failed.pixel_error, failed.area_error, failed.usable) == (0, 0, 1, 1, False)
    assert failed.rmse == pytest.approx(np.sqrt(np.mean(depths_and_classes(layout_of())[0] ** 2)))
    with pytest.raises(FormatError):
        score(layout_of(), broken)


def test_a_camera_outside_its_room_sees_nothing():
    guess, label = score(layout_of(OUTSIDE), layout_of()), score(layout_of(), layout_of(OUTSIDE))
    assert guess.iou_2d == label.iou_2d == pytest.approx(3 / 23)
    assert (guess.visible_iou_2d, guess.pixel_error, guess.delta_1) == (0, 1, 0)
    assert (label.visible_iou_2d, label.pixel_error, label.rmse) == (None, None, None)


def test_errors_in_metres_include_the_scale():
    guess, truth = layout_of(BOX[1:] + BOX[:1]).scaled(1.1), layout_of()
    scores = score(guess, truth).with_metres(guess, truth)
    assert (scores.area_error, scores.area_error_m2, scores.wall_length_error_m) == pytest.approx((0, 4.2, 0.45))


def marked(floor, rises):
    return Corners(np.column_stack([floor, rises]), np.column_stack([floor, np.full(len(floor), -1.6)]))


def test_ceiling_corners_count_where_they_were_marked():
    square = [(-2, -2), (2, -2), (2, 2), (-2, 2)]
    sloped, flat = marked(square, [1, 1, 1.8, 1.8]), layout_of(square, ceiling_height=3)
    assert score(flat, sloped).iou_3d == pytest.approx(1)
    assert score(flat, sloped, cuboid=True).iou_3d == pytest.approx(2.9 / 3.1)
    angles = np.arctan(np.array([1, 1.8]) / np.sqrt(8))
    assert score(flat, sloped).corner_error == pytest.approx(np.ptp(angles) / 4 / np.hypot(2 * np.pi, np.pi))
    twisted = marked(square, [1.4, 2, 1.4, 2])  # under the planes through its low corners: 1.4 - 0.6 / 3 on average
    assert score(flat, twisted, cuboid=True).iou_3d == pytest.approx(2.8 / 3)


@given(rooms, rooms)
def test_the_cuboid_option_changes_nothing_under_flat_ceilings(a, b):
    assert score(a, b, cuboid=True).iou_3d == pytest.approx(score(a, b).iou_3d, abs=1e-7)


def test_the_outline_of_exact_lines_is_the_visible_room():
    raw = outline(layout_of(WING).boundary(1024))
    scores = score(raw, layout_of(WING))
    assert (len(raw.floor), raw.camera_height, raw.ceiling_height) == (1024, 1, pytest.approx(1.75))
    assert (scores.iou_3d, scores.visible_iou_3d) == pytest.approx((0.772, 1), abs=2e-3)
    assert (scores.pixel_error, scores.corner_error, scores.wall_length_error) == (0, None, None)


@given(st.integers(0, 10**6), st.sampled_from([0, 0.1, 1]), st.sampled_from([np.nan, np.inf, 0]))
def test_any_lines_give_an_outline_that_can_be_scored(seed, share, junk):
    random = np.random.default_rng(seed)
    ceiling, floor = np.where(random.random((2, 128)) < share, junk, random.normal(0, 1, (2, 128))).astype(np.float32)
    raw = outline(replace(layout_of().boundary(128), ceiling_latitude=ceiling, floor_latitude=floor))
    scores = score(raw, layout_of())
    assert shapely.Polygon(raw.floor).is_valid and raw.area > 0 and scores.usable
    assert scores.iou_2d == pytest.approx(overlap(at_standard_height(raw), layout_of()).iou_2d, abs=1e-7)
    assert np.isfinite(scores.rmse)
