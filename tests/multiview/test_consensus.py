"""The default labels, and registration, on made-up rooms."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.labels import BOX, CASES, L_ROOM, Case, iou
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import about, about_z
from panoplan.labelling.scoring import Truth, occluded_columns, score_view
from panoplan.multiview.consensus import ALONE, WRONG_ESTIMATE, WRONG_POSE, consensus
from panoplan.multiview.edges import own_labels
from panoplan.multiview.views import Views
from panoplan.registration.view import View
from panoplan.registration.world import level_world, place_by_walls

LEAST = [0.99, 0.98, 0.958, 0.968, 0.924, 0.965, 0.977, 0.9, 0.978, 0.99, 0.975]


@pytest.mark.parametrize(("name", "least"), list(zip(CASES, LEAST, strict=True)))
def test_one_setting_suits_every_kind_of_error(name, least):
    seen, truth = CASES[name].draw(0)
    labels = own_labels(seen)
    assert iou(labels.views, truth) > least
    assert np.median(labels.views.heights[:, None] + labels.views.rises) == pytest.approx(2.7, rel=0.035)
    assert (labels.sigma > 0.001).all()
    assert list(labels.remarks) == [0] * ("half size" in name)


def test_good_poses_are_left_as_they_were_given():
    seen, _ = CASES["L, 0.025"].draw(1)
    assert (consensus(seen).views.positions == seen.positions).all()


@pytest.mark.parametrize(("shift", "turn"), [((0, 0), 1.4), ((2, -1.5), 0.5), ((40, 0), 0)])
def test_a_wrong_pose_is_reported_and_harms_no_label(shift, turn):
    seen, truth = Case(L_ROOM, 0.008, count=10).draw(2)
    wrong = replace(seen, positions=seen.positions.copy(), headings=seen.headings.copy())
    wrong.positions[3] += shift
    wrong.headings[3] += turn
    labels, rest = consensus(wrong), np.arange(10) != 3
    assert labels.remarks in ({3: WRONG_POSE}, {3: ALONE})
    assert (labels.views.latitudes[3] == seen.latitudes[3]).all()
    assert (labels.votes[3] == 1).all()
    assert iou(labels.views[rest], truth[rest]) > 0.97


def test_a_badly_wrong_estimate_is_reported_and_labelled_by_the_others():
    seen, truth = Case(L_ROOM, 0.008, count=10).draw(2)
    ranges = seen.ranges
    ranges[3] = 2.5 + 2 * np.sin(np.linspace(0, 6 * np.pi, 1024))
    labels = consensus(seen.seeing(ranges, 2.7))
    assert labels.remarks == {3: WRONG_ESTIMATE}
    assert iou(labels.views[np.array([3])], truth[np.array([3])]) > 0.95


def test_one_view_keeps_its_estimate():
    seen, _ = Case(BOX, 0.01, count=1).draw(0)
    labels = consensus(seen)
    assert (labels.remarks, (labels.views.latitudes == seen.latitudes).all()) == ({0: ALONE}, True)


def test_a_crowd_at_one_spot_has_one_vote():
    seen, truth = Case(BOX, 0.004, count=6).draw(0)
    ranges = seen.ranges
    ranges[0, 100:300] *= 0.8
    crowded = np.r_[np.zeros(20, int), 1:6]
    assert iou(consensus(seen.seeing(ranges, 2.7)[crowded]).views, truth[crowded]) > 0.97


@settings(max_examples=6)
@given(st.floats(-3, 3), st.floats(-50, 50))
def test_labels_do_not_depend_on_the_plans_frame(turn, shift):
    seen, _ = Case(L_ROOM, 0.01, count=5).draw(3)
    moved = replace(seen, positions=seen.positions @ about_z(turn)[:2, :2].T + shift, headings=seen.headings + turn)
    assert iou(consensus(moved).views, consensus(seen).views) > 0.995


@settings(max_examples=8)
@given(st.floats(0.01, 200), st.floats(0, 3), st.booleans())
def test_registration_finds_up_and_the_scale_of_any_world(unit, lean, heights_given):
    seen, truth = Case(L_ROOM, 0.008, count=8).draw(4)
    world, tilt = about((1, 2, 0.5), lean), about((1, -1, 0), 0.3)
    poses = [
        Pose(np.array([*at, 0]) * unit, about_z(heading) @ tilt).turned(world)
        for at, heading in zip(seen.positions, seen.headings, strict=True)
    ]
    height = 1.5 * unit if heights_given else None
    lined = [View.of_lines(Path(), tilt, Boundary.exact(lines)) for lines in seen.latitudes]
    placed, _, known = place_by_walls(lined, level_world(lined, poses), [height] * len(lined))
    views = Views.of(placed, heights_known=known)
    spacing = np.linalg.norm(views.positions - views.positions[0], axis=1) / views.heights
    assert spacing == pytest.approx(np.linalg.norm(seen.positions - seen.positions[0], axis=1) / 1.5, rel=0.03)
    assert views.heights_known == heights_given
    assert iou(consensus(views).views, truth) > 0.965


def test_only_a_wall_with_the_room_behind_it_is_occluding():
    assert not occluded_columns(Case(BOX, 0).draw(0)[1]).any()
    _, truth = CASES["10 cm partition, exact"].draw(0)
    occluded, points = occluded_columns(truth), truth.points()
    on_partition = (np.abs(points[..., 0] - 4) < 0.06) & (points[..., 1] > 1.9)
    assert (occluded == on_partition).mean() > 0.97

    view = occluded.mean(1).argmax()
    through = truth.seeing(np.where(occluded, 2, 1) * truth.ranges, 2.7)
    score = score_view(through.latitudes[view], Truth(truth.latitudes[view], occluded[view]))
    assert score.occluded.iou_2d == pytest.approx(0.25)
    assert 0.25 < score.whole.iou_2d < 1


def test_a_view_keeps_the_end_of_a_wall_that_the_others_cut_short():
    _, truth = CASES["10 cm partition, exact"].draw(0)
    shorter = tuple((x, 2.3 if y == 2 else y) for x, y in CASES["10 cm partition, exact"].floor)
    cut = replace(CASES["10 cm partition, exact"], floor=shorter).ranges_from(truth.positions, truth.headings)
    view = np.linalg.norm(truth.positions - (4, 2), axis=1).argmax()
    cut[view] = truth.ranges[view]
    seen = truth.seeing(cut, 2.7)
    leaks = [(method(seen).views.ranges[view] > 1.3 * truth.ranges[view]).sum() for method in (consensus, own_labels)]
    assert leaks[0] > 3
    assert leaks[1] <= 1
