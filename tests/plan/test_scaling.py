"""Every known length counts, and reads as it was typed."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from made_up import BOX, OPENINGS, WING, layout_of, layouts, room_of

import panoplan
from panoplan.api.measuring import known_lengths
from panoplan.geometry.lengths import KnownLength
from panoplan.plan.ceiling import Facet
from panoplan.plan.contents import Fixture
from panoplan.plan.plan import Plan
from panoplan.plan.scaling import rescaled, settled
from panoplan.plan.uncertainty import Uncertainty

NEXT_DOOR = [(3.12, -1.5), (7, -1.5), (7, 2.5), (3.12, 2.5)]


def estimated(layout, sigmas=0.08):
    walls = tuple(np.broadcast_to(sigmas, len(layout.floor)).tolist())
    return settled(room_of(layout, uncertainty=Uncertainty(walls, 0.05, 0.02, 0.06)))


def two_rooms(sigmas=0.08):
    return settled(Plan((estimated(layout_of(openings=OPENINGS), sigmas), estimated(layout_of(NEXT_DOOR)))))


def walls(**lengths):
    return [KnownLength("wall", metres, int(name[1:])) for name, metres in lengths.items()]


def lengths_in(plan):
    return [wall.length for room in plan.rooms for wall in room.walls]


@given(layouts(), st.floats(0.5, 2))
def test_one_good_length_only_resizes(layout, factor):
    room = rescaled(estimated(layout, 0.01), walls(w1=factor * layout.wall_lengths[1]))
    assert room.floor == pytest.approx(factor * layout.floor)
    assert (room.camera_height, room.scale_from) == (pytest.approx(factor * layout.camera_height), "wall")


def test_every_length_of_a_room_holds_and_its_corners_stay_square():
    heights = KnownLength("ceiling_height", 2.75), KnownLength("camera_height", 1.62)
    room = rescaled(estimated(layout_of(openings=OPENINGS)), [*walls(w0=5.2, w1=3.95), *heights])
    assert room.layout.wall_lengths == pytest.approx([5.2, 3.95, 5.2, 3.95], abs=1e-4)
    assert (room.ceiling_height, room.camera_height, room.warnings) == (pytest.approx(2.75), pytest.approx(1.62), ())
    assert room.walls[0].length_range == pytest.approx((5.2, 5.2))
    assert np.ptp(room.area_range) < 0.25 * np.ptp(estimated(layout_of()).area_range)


def test_fixtures_and_slopes_stay_against_the_walls_that_a_second_length_moves():
    bath = Fixture("bath", ((2.3, 0.8), (3, 0.8), (3, 2.5), (2.3, 2.5)))
    room = replace(estimated(layout_of()), fixtures=(bath,), facets=(Facet(tuple(BOX), 2.8, (0.1, 0)),))
    room = rescaled(room, walls(w0=5.2, w1=3.9))
    assert room.fixtures[0].outline[2] == pytest.approx(room.floor[2], abs=1e-4)
    assert np.array(room.facets[0].outline) == pytest.approx(room.floor, abs=1e-4)


def test_opposite_walls_may_differ_a_little():
    room = rescaled(estimated(layout_of()), walls(w0=5.0, w2=5.04))
    assert (room.walls[0].length, room.walls[2].length, room.warnings) == (pytest.approx(5), pytest.approx(5.04), ())


def test_a_length_that_ends_at_a_guessed_wall_moves_that_wall_and_not_the_scale():
    room = estimated(layout_of(WING), [0.03, 0.03, 1.2, 0.03, 0.03, 0.03])
    room = rescaled(replace(room, seen=(True, True, False, False, True, True)), walls(w1=7.0))
    assert (room.walls[1].length, room.walls[0].length) == (pytest.approx(7.0), pytest.approx(7.0, rel=0.03))


def test_a_length_may_run_along_several_walls():
    stepped = layout_of([(-2, -1.5), (0, -1.5), (0, -1), (3, -1), (3, 2.5), (-2, 2.5)])
    room = rescaled(estimated(stepped), [KnownLength("wall", 5.5, 0, span=3)])
    assert np.ptp(room.floor[:, 0]) == pytest.approx(5.5)


def test_in_a_plan_every_length_holds_and_a_partition_keeps_its_thickness():
    plan = rescaled(two_rooms(), walls(w0=5.2, w4=3.75, w5=4.05))
    assert [lengths_in(plan)[wall] for wall in (0, 4, 5)] == pytest.approx([5.2, 3.75, 4.05])
    assert shapely.distance(*(shapely.Polygon(room.floor) for room in plan.rooms)) == pytest.approx(0.12, abs=0.01)


@pytest.mark.parametrize("sigmas", [0.03, 0.6])
def test_a_known_wall_widens_no_range_of_another_room(sigmas):
    plan = two_rooms(sigmas)
    assert (rescaled(plan, walls(w0=5.0)).rooms[1].ranges.variances <= plan.rooms[1].ranges.variances + 1e-9).all()


def test_the_length_that_contradicts_the_rest_is_named_and_does_not_set_the_scale():
    plan = rescaled(two_rooms(), walls(w0=5.0, w1=4.0, w4=4.7))
    assert [lengths_in(plan)[wall] for wall in (0, 1, 4)] == pytest.approx([5.0, 4.0, 4.7])
    assert (len(plan.warnings), plan.rooms[0].camera_height) == (1, pytest.approx(1.6))
    assert plan.warnings[0].startswith("4.70 m for wall 4 contradicts")


@pytest.mark.parametrize(
    ("lengths", "cause"),
    [
        (walls(w0=5.0, w5=8.0), "8.00 m for wall 5 contradicts"),
        (walls(w0=10.0, w5=4.0), "10.00 m for wall 0 contradicts"),
        (walls(w0=5.0) + walls(w0=5.1), "cannot both be right"),
        (walls(w8=5.0), "0 to 7"),
    ],
)
def test_lengths_that_cannot_be_right_are_refused_by_name(lengths, cause):
    with pytest.raises(panoplan.UsageError, match=cause):
        rescaled(two_rooms(), lengths)


def test_a_saved_room_keeps_its_lengths_and_can_go_back_to_the_estimate(tmp_path):
    room = panoplan.load(rescaled(estimated(layout_of()), walls(w0=7.5)).export(tmp_path / "room.json"))
    assert "check the length" in room.warnings[0]
    assert rescaled(room, walls(w1=6.1)).walls[0].length == pytest.approx(7.5)
    back = settled(replace(room, known_lengths=()))
    assert (back.area, back.scale_from, back.warnings) == (pytest.approx(20), "estimated", ())


@pytest.mark.parametrize("wall", [["0=5", "6=4m"], [(0, 5), (6, "400cm")], {0: 5.0, 6: 4}, ("0=5", (6, 4))])
def test_walls_may_be_listed_in_any_way(wall):
    assert known_lengths(None, None, wall) == tuple(walls(w0=5, w6=4))


def test_text_with_no_unit_is_in_the_units_and_a_number_is_in_metres():
    lengths = known_lengths(1.5, "8", (2, "10"), "feet")
    assert [length.metres for length in lengths] == pytest.approx([1.5, 2.4384, 3.048])
    with pytest.raises(panoplan.UsageError, match="add its unit"):
        known_lengths("1.45", None, None, "feet")
