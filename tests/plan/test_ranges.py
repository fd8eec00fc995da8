"""Ranges after an edit, on the page or in the file."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from made_up import layout_of, layouts, room_of
from review.painted import add_room, rewrite

import panoplan
from panoplan.geometry.lengths import KnownLength
from panoplan.plan.ranges import uncertainty_after_edit, with_ranges

WIDER = [(-2, -1.5), (3.2, -1.5), (3.2, 2.5), (-2, 2.5)]


def widths(room):
    least, most = room.ranges.limits.T
    return most / least


def edited(before, after, *known):
    return with_ranges([replace(after, uncertainty=uncertainty_after_edit(before, after), known_lengths=known)])[0]


@pytest.fixture
def file(tmp_path):
    return add_room(tmp_path / "out", "hall")


@pytest.fixture
def estimated(file):
    return panoplan.load(file)


def test_an_edit_that_moves_nothing_narrows_nothing_and_keeps_the_scales_uncertainty(estimated):
    after = edited(estimated, estimated)
    assert (widths(after) >= widths(estimated) - 1e-6).all()
    assert after.camera_height_range == pytest.approx(estimated.camera_height_range)


def test_an_uncertain_ceiling_stays_so_when_a_wall_moves(estimated):
    unsure = replace(estimated, ranges=replace(estimated.ranges, ceiling_height=(1.4, 5.6)))
    assert widths(edited(unsure, replace(unsure, layout=layout_of(WIDER))))[2] == pytest.approx(4, rel=0.05)


def test_a_typed_length_is_exact_and_narrows_the_rest(estimated):
    after = widths(edited(estimated, estimated, KnownLength("wall", 4, 1)))
    assert (after[5], 1.05 < after[0] < widths(estimated)[0]) == (1, True)


@given(layouts())
def test_placed_corners_are_never_exact_and_editing_again_does_not_widen_them(layout):
    known = KnownLength("camera_height", layout.camera_height)
    room = room_of(layout, known_lengths=(known,))
    once = edited(room, room, known)
    assert (np.delete(widths(once), 3) > 1.02).all()
    assert once.area_range[0] < layout.area < once.area_range[1]
    assert widths(edited(once, once, known)) == pytest.approx(widths(once))


@pytest.mark.parametrize("east", [3.2, 7])
def test_a_floor_that_was_edited_in_the_file_gets_ranges_around_its_new_figures(file, estimated, east):
    rewrite(file, floor=[(-2, -1.5), (east, -1.5), (east, 2.5), (-2, 2.5)])
    room = panoplan.load(file)
    assert np.sqrt(np.prod(room.area_range)) == pytest.approx(4 * (east + 2))
    assert np.log(widths(room)) == pytest.approx(np.log(widths(estimated)), rel=0.25)
