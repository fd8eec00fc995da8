import json
from dataclasses import replace

import pytest
from made_up import WING, layout_of

from panoplan.metrics import Scores, outline, score, summarise

PERFECT = score(layout_of(), layout_of())


def test_means_are_grouped_by_the_true_corner_count():
    ious = {12: 0.2, 4: 0.9, 10: 0.4, 11: 0.1, 3: 0.3, 8: 0.5}
    summary = summarise(replace(PERFECT, corners=corners, iou_3d=iou) for corners, iou in ious.items())
    saved = json.loads(json.dumps(summary.as_json()))
    assert (saved["count"], saved["iou_3d"]) == (6, pytest.approx(0.4))
    assert list(saved["by_corners"]) == ["4", "8", "10+", "odd"]
    assert [means["iou_3d"] for means in saved["by_corners"].values()] == pytest.approx([0.9, 0.5, 0.3, 0.2])


def test_a_failure_counts_in_each_mean_and_a_metric_that_does_not_apply_is_left_out():
    means = summarise([PERFECT, Scores.failed(layout_of()), score(layout_of(WING), layout_of())]).overall
    assert (means.count, means.matched, means.wall_length_error, means.area_error_m2) == (3, 1, 0.5, None)


def test_a_failure_among_raw_outlines_makes_no_corner_error():
    summary = summarise([score(outline(layout_of().boundary(512)), layout_of()), Scores.failed(layout_of(WING))])
    assert summary.overall.iou_2d == pytest.approx(0.5, abs=1e-3)
    assert (summary.overall.corner_error, summary.by_corners["6"].corner_error) == (None, None)


def test_nothing_has_no_score():
    summary = summarise([])
    assert (summary.overall.count, summary.overall.iou_3d, summary.overall.rmse, summary.by_corners) == (0, 0, None, {})
