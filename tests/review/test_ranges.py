"""Ranges after an edit."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from made_up import layout_of, layouts, room_of
from review.painted import add_room

import panoplan
from panoplan.geometry.lengths import KnownLength
from panoplan.review.ranges import ranges_after_edit


def widths(ranges):
    least, most = np.array(
        [ranges.area, ranges.perimeter, ranges.ceiling_height, ranges.camera_height, *ranges.walls]
    ).T
    return most / least


@pytest.fixture
def estimated(tmp_path):
    return panoplan.load(add_room(tmp_path / "out", "hall"))


def test_an_edit_that_moves_nothing_narrows_nothing_and_keeps_the_scales_doubt(estimated):
    after = ranges_after_edit(estimated, None, estimated, None)
    assert (widths(after) >= widths(estimated.ranges) - 1e-6).all()
    assert after.camera_height == pytest.approx(estimated.ranges.camera_height)


def test_a_doubtful_ceiling_stays_so_when_a_wall_moves_and_taints_a_scale_taken_from_it(estimated):
    unsure = replace(estimated, ranges=replace(estimated.ranges, ceiling_height=(1.4, 5.6)))
    moved = replace(unsure, layout=layout_of([(-2, -1.5), (3.2, -1.5), (3.2, 2.5), (-2, 2.5)]))
    assert widths(ranges_after_edit(unsure, None, moved, None))[2] == pytest.approx(4, rel=0.05)
    assert widths(ranges_after_edit(unsure, None, unsure, KnownLength("ceiling_height", 2.8)))[0] > 4


def test_a_typed_length_is_exact_and_narrows_the_rest(estimated):
    after = widths(ranges_after_edit(estimated, None, estimated, KnownLength("wall", 4, 1)))
    assert (after[5], 1.05 < after[0] < widths(estimated.ranges)[0]) == (1, True)


@given(layouts())
def test_placed_corners_are_never_exact_and_editing_again_does_not_widen_them(layout):
    known, room = KnownLength("camera_height", layout.camera_height), room_of(layout)
    once = ranges_after_edit(room, known, room, known)
    assert (np.delete(widths(once), 3) > 1.02).all()
    assert once.area[0] < layout.area < once.area[1]
    assert widths(ranges_after_edit(replace(room, ranges=once), known, room, known)) == pytest.approx(widths(once))
