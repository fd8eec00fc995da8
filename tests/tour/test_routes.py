"""Where the marks lead."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import WING, layout_of, layouts
from made_up_plans import as_room
from tour.houses import ATTIC, BATH, BED, DECK, DESK, HALL, SOFA, TABLE, house

from panoplan.plan.camera import Camera
from panoplan.plan.plan import Plan
from panoplan.solids.building import levels_of
from panoplan.tour.routes import marks_of


def steps(plan):
    return {camera: {mark.to: mark.kind for mark in marks} for camera, marks in marks_of(levels_of(plan)).items()}


def shot(layout, places):
    return Plan((as_room(layout),)).with_cameras(
        Camera(Path("a.jpg"), np.array([*at, 1.5]), np.eye(3)) for at in places
    )


def test_marks_lead_through_doors_and_up_stairs_but_never_through_a_wall():
    assert steps(house()) == {
        SOFA: {TABLE: "floor", HALL: "door"},
        TABLE: {SOFA: "floor", HALL: "door"},
        HALL: {TABLE: "door", BED: "door", DESK: "door", ATTIC: "up"},
        BED: {HALL: "door", DECK: "door"},
        DESK: {HALL: "door"},
        BATH: {},
        DECK: {BED: "door"},
        ATTIC: {HALL: "down"},
    }


def test_a_photo_in_a_doorway_looks_into_both_rooms():
    plan = house()
    cameras = list(plan.cameras)
    cameras[TABLE] = replace(cameras[TABLE], position=np.array([5.04, 2, 1.5]))
    found = steps(plan.with_cameras(cameras))
    assert (found[TABLE][HALL], found[HALL][TABLE], found[SOFA][TABLE]) == ("floor", "door", "floor")


def test_a_door_far_along_a_corridor_has_its_mark():
    plan = house()
    cameras = list(plan.cameras)
    cameras[HALL] = replace(cameras[HALL], position=np.array([6.4, 6.5, 1.5]))
    found = steps(plan.with_cameras(cameras))
    assert (found[HALL][DESK], found[DESK][HALL]) == ("door", "door")


def test_stairs_that_were_found_on_one_storey_lead_both_ways():
    plan = house()
    found = steps(replace(plan, rooms=(*plan.rooms[:-1], replace(plan.rooms[-1], fixtures=()))))
    assert found[ATTIC] == {HALL: "down"}


def test_a_photo_round_a_corner_has_its_mark_at_the_corner():
    (mark,) = marks_of(levels_of(shot(layout_of(WING), [(-1, 1.5), (4, 3.5)])))[0]
    assert (mark.kind, len(mark.via)) == ("corner", 1)
    assert shapely.distance(shapely.MultiPoint(WING), shapely.Point(mark.at)) == pytest.approx(0.3)


@settings(max_examples=20)
@given(layouts(), st.integers(0, 99))
def test_every_photo_of_a_room_can_be_walked_to_and_no_mark_is_behind_a_wall(layout, seed):
    floor = shapely.Polygon(layout.floor)
    places = np.random.default_rng(seed).uniform(layout.floor.min(0), layout.floor.max(0), (30, 2))
    places = [(0, 0), *places[shapely.contains_xy(floor.buffer(-0.1), *places.T)][:12]]
    marks, reached = marks_of(levels_of(shot(layout, places))), [0]
    for camera in reached:
        reached += {mark.to for mark in marks[camera]} - set(reached)
        assert all(floor.buffer(0.1).covers(shapely.LineString([places[camera], mark.at])) for mark in marks[camera])
    assert len(reached) == len(places)
