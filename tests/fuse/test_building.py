from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from panoplan.fusion.building import as_building
from panoplan.fusion.faces import Faces
from panoplan.geometry.layout import Layout, Opening
from panoplan.geometry.similarity import Similarity, outline_of
from panoplan.plan.camera import Camera
from panoplan.plan.contents import Fixture
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room
from panoplan.plan.uncertainty import Uncertainty

SOUTH, EAST, NORTH, WEST = range(4)


def corners(left, bottom, right, top):
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], float)


def box(left, bottom, right, top, *openings, sigmas=(0.03,) * 4, **fields):
    """With a photo in its middle."""
    floor = corners(left, bottom, right, top)
    camera = Camera(Path(f"{left},{bottom}.jpg"), np.array([*floor.mean(0), 1.4]), np.eye(3))
    uncertainty = Uncertainty(sigmas, 0.03, 0.02, 0.06)
    return Room.exact(Layout(floor, 1.4, 2.5, openings), cameras=(camera,), uncertainty=uncertainty, **fields)


def door(wall, start, kind="door", **details):
    return Opening(kind, wall, start, start + 0.8, 0.9 * (kind == "window"), 2.0, **details)


def built(*rooms):
    return as_building(Plan(rooms))


def kinds(plan):
    return [[opening.kind for opening in room.layout.openings] for room in plan.rooms]


def test_outer_walls_are_straight_and_partitions_have_one_thickness():
    plan = built(box(0, 0, 4, 6), box(4.09, 0.05, 7, 3), box(4.15, 3.12, 7.06, 5.96))
    one, two, three = (np.reshape(shapely.Polygon(room.floor).bounds, (2, 2)) for room in plan.rooms)
    assert (one[0, 1], one[1, 1], two[1, 0]) == pytest.approx((two[0, 1], three[1, 1], three[1, 0]), abs=1e-3)
    assert Faces([room.floor for room in plan.rooms]).backing.gap == pytest.approx([0.12] * 3, abs=1e-3)


def test_a_real_step_and_a_thick_wall_stay():
    rooms = box(0, 0, 4, 3), box(4.12, 0.4, 7, 3), box(0, 3.35, 4, 6)
    for after, before in zip(built(*rooms).rooms, rooms, strict=True):
        assert after.floor == pytest.approx(before.floor, abs=1e-3)


def test_the_less_certain_wall_gives_way_and_one_that_a_person_drew_never_does():
    unsure = box(0, 0, 4.2, 3, sigmas=(0.02, 0.3, 0.02, 0.02))
    assert built(unsure, box(4, 0, 7, 3)).rooms[0].floor[1, 0] == pytest.approx(3.9, abs=0.01)
    drawn, other = built(replace(unsure, corrected=True), box(4, 0, 7, 3)).rooms
    assert np.array_equal(drawn.floor, unsure.floor)
    assert other.floor[0, 0] == pytest.approx(4.3, abs=1e-3)


def test_a_door_that_both_rooms_see_is_one_door_with_one_leaf():
    leaf = door(EAST, 1.0, mechanism="hinged", hinge="start", swing="in")
    plan = built(box(0, 0, 4, 3, leaf), box(4.12, 0, 7, 3, door(WEST, 1.1, "opening")))
    (here,), (there,) = (room.layout.openings for room in plan.rooms)
    assert (here.start, there.start) == pytest.approx((1.05, 1.15))
    assert (there.id, there.kind, there.hinge, there.swing) == (here.id, "door", "end", "out")


def test_a_door_that_the_next_room_plainly_lacks_stays_only_as_the_one_way_in():
    assert kinds(built(box(0, 0, 4, 3, door(EAST, 0.2)), box(4.12, 0, 7, 3))) == [["door"], ["door"]]
    plan = built(box(0, 0, 4, 3, door(EAST, 0.2), door(EAST, 2)), box(4.12, 0, 7, 3, door(WEST, 0.2)))
    assert [opening.start for opening in plan.rooms[0].layout.openings] == pytest.approx([2])


def test_a_second_way_out_through_a_shower_is_the_showers_door():
    shower = Fixture("shower", outline_of(corners(0, 0, 1, 1)))
    plan = built(box(0, 0, 2, 3, door(SOUTH, 0.1), door(NORTH, 1), fixtures=(shower,)))
    assert [opening.wall for opening in plan.rooms[0].layout.openings] == [NORTH]


@pytest.mark.parametrize(
    ("behind", "expected"),
    [
        ({}, [[], []]),
        ({"kind": "outdoors"}, [["window"], []]),
        ({"placement": "guessed"}, [["window"], []]),
        ({"layout": Layout(corners(4.12, 0, 7, 3), 1.4, 2.5, (door(WEST, 1.2, "window"),))}, [["window"]] * 2),
    ],
)
def test_a_window_between_rooms_must_be_seen_from_both(behind, expected):
    assert kinds(built(box(0, 0, 4, 3, door(EAST, 1, "window")), replace(box(4.12, 0, 7, 3), **behind))) == expected


@pytest.mark.parametrize(
    ("width", "lit", "found"), [(0.7, False, 1), (0.7, True, 1), (2, False, 1), (2, True, 0), (4, False, 0)]
)
def test_a_notch_between_rooms_is_unsurveyed_unless_it_is_a_yard(width, lit, found):
    window = [door(EAST, 1, "window")] * lit
    plan = built(box(0, 0, 3, 3, *window), box(3.24 + width, 0, 9, 3), box(0, 3.12, 9, 5))
    spaces = [shapely.Polygon(outline).bounds for outline in plan.storeys[0].unsurveyed]
    assert spaces == [pytest.approx((3.12, 0, 3.12 + width, 3), abs=1e-3)] * found
    assert kinds(plan)[0] == ["window"] * (lit and not found)


@given(st.integers(0, 10**6))
def test_rooms_on_a_rough_grid_become_a_square_building_that_then_stays_as_it_is(seed):
    rng = np.random.default_rng(seed)
    x, y = np.cumsum(rng.uniform(2, 4, (2, 4)), 1)
    sides = np.array([(x[i], y[j], x[i + 1] - 0.12, y[j + 1] - 0.12) for i in range(3) for j in range(2)])
    sides += rng.normal(0, 0.02, sides.shape) + rng.choice([0, 0.6], sides.shape, p=[0.95, 0.05]) * (-1, -1, 1, 1)
    rooms = [box(*each, door(int(rng.integers(4)), 0.5)) for each in sides]
    plan = as_building(Plan(tuple(rooms)).moved(Similarity(rng.uniform(-3, 3))))
    floors = [shapely.Polygon(room.floor) for room in plan.rooms]
    assert all(floor.is_valid and floor.exterior.is_ccw for floor in floors)
    assert all(one.distance(other) > 0.01 or (one & other).area < 1e-6 for one, other in combinations(floors, 2))
    for room, again in zip(plan.rooms, as_building(plan).rooms, strict=True):
        assert (room.layout.edges * np.roll(room.layout.edges, 1, 0)).sum(1) == pytest.approx(0, abs=1e-6)
        assert again.floor == pytest.approx(room.floor, abs=1e-3)
        assert [each.id for each in again.layout.openings] == [each.id for each in room.layout.openings]


def test_a_square_room_stays_square_where_a_turned_one_cuts_into_it():
    large, small = built(box(0, 0, 6, 5), box(-1, -1, 1, 1).moved(Similarity(0.3, (6, 5)))).rooms
    assert (large.layout.edges * np.roll(large.layout.edges, 1, 0)).sum(1) == pytest.approx([0] * 6, abs=1e-6)
    assert shapely.Polygon(large.floor).distance(shapely.Polygon(small.floor)) > 0.05


def test_a_room_inside_another_is_cut_out_of_it():
    large, small = built(box(0, 0, 6, 5), box(1, 2, 2.5, 3)).rooms
    assert (small.area, large.area) == pytest.approx((1.5, 30 - 2.62 * 1.24))
