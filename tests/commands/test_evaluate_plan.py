import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import layout_of, room_of
from made_up_plans import flat

import panoplan
from panoplan.geometry.similarity import Similarity
from panoplan.plan.camera import Camera
from panoplan.plan.plan import Storey


def photographed():
    """With a photo in each room."""
    plan = flat()
    places = (np.array([*room.floor.mean(0), 1.4]) for room in plan.rooms)
    return plan.with_cameras(Camera(Path(f"{n}.jpg"), at, np.eye(3), room=n) for n, at in enumerate(places))


def with_room(plan, index, room):
    return replace(plan, rooms=(*plan.rooms[:index], room, *plan.rooms[index + 1 :]))


def placed(room, placement):
    return replace(room, placement=placement, cameras=tuple(replace(c, placement=placement) for c in room.cameras))


@given(st.floats(-3, 3), st.floats(0.93, 1.07), st.booleans())
def test_a_plan_in_another_frame_and_scale_is_wrong_in_its_scale_alone(turn, scale, with_photos):
    truth = photographed() if with_photos else flat()
    scores = panoplan.evaluate_plan(truth.moved(Similarity(turn, (7, -2), scale)), truth)
    assert (scores.iou_2d, scores.room_iou_2d, scores.openings_f1) == pytest.approx((1, 1, 1))
    assert (scores.rooms_found, scores.placed_rightly) == (5, 5 * with_photos)
    errors = scores.size_error, scores.scale_error or 0, scores.total_area_error
    assert errors == pytest.approx((0, abs(scale - 1), scale**2 - 1), abs=1e-6)


@pytest.mark.parametrize(("placement", "wrong"), [("matched", (1, 0)), ("guessed", (0, 1)), ("loose", (0, 0))])
def test_a_room_in_the_wrong_place_counts_by_how_sure_the_plan_was(placement, wrong):
    truth = photographed()
    astray = placed(truth.rooms[4].moved(Similarity(shift=(30, 0))), placement)
    scores = panoplan.evaluate_plan(with_room(truth, 4, astray), truth)
    assert (scores.placed_rightly, scores.sure_but_wrong, scores.guessed_wrongly) == (4, *wrong)
    assert [room.name for room in scores.rooms if not room.found_as] == [truth.names[4]]
    union = truth.area + astray.area * (placement != "loose")
    assert scores.iou_2d == pytest.approx((truth.area - astray.area) / union)


def test_each_storey_is_laid_on_its_own_and_photos_of_one_name_are_told_apart_by_their_folders():
    def storey(number, by):
        for room in photographed().moved(by).rooms:
            cameras = tuple(replace(each, photo=f"floor-{number}" / each.photo) for each in room.cameras)
            yield replace(room, storey=number, cameras=cameras, layout=replace(room.layout, openings=()))

    def house(by):
        return panoplan.Plan((*storey(0, Similarity()), *storey(1, by)), storeys=(Storey(), Storey(elevation=2.8)))

    scores = panoplan.evaluate_plan(house(Similarity(1, (4, 4))), house(Similarity()))
    assert (scores.placed_rightly, scores.iou_2d, scores.openings_f1) == (10, pytest.approx(1), None)


def test_the_command_takes_a_plan_or_its_folder_and_names_what_is_missing(run):
    truth = photographed()
    truth.export("truth.json")
    replace(truth, rooms=truth.rooms[:4]).export("out/plan.json")
    status, table, _ = run("evaluate", "out", "truth.json")
    assert (status, "4 of 5" in table, f"Not found: {truth.names[4]}" in table) == (0, True, True)
    assert json.loads(run("evaluate", "out/plan.json", "truth.json", "--json")[1])["rooms_found"] == 4
    room_of(layout_of(), None).export("room.json")
    status, _, message = run("evaluate", "room.json", "truth.json")
    assert (status, "is one room" in message) == (2, True)
