"""One Room, alone or in a plan."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import BOX, OPENINGS, layout_of, room_of
from made_up_plans import SAMPLE_PLAN, painted_plan

import panoplan
from panoplan.geometry.similarity import Similarity
from panoplan.plan.ceiling import Facet
from panoplan.plan.contents import Fixture, Use
from panoplan.plan.plan import Group, Plan, Storey, Suggestion
from panoplan.plan.quantities import quantities_of

SLOPE = Facet(((-2, -1.5), (0, -1.5), (0, 2.5), (-2, 2.5)), 2.8, (1.0, 0.0))  # down to 0.8 m at the west wall
FURNISHED = {
    "kind": "kitchen",
    "uses": (Use("dining", (1, 1)),),
    "fixtures": (Fixture("stairs", ((2, 0), (3, 0), (3, 2), (2, 2)), 1.5, "up"),),
    "facets": (SLOPE,),
    "alternative": tuple(BOX),
}
moves = st.builds(Similarity, st.floats(-3, 3), st.tuples(st.floats(-9, 9), st.floats(-9, 9)), st.floats(0.5, 2))


def test_a_room_of_a_plan_is_a_room_that_exports_with_all_its_cameras(tmp_path):
    (room,) = painted_plan(layout_of(openings=OPENINGS), [(1, 1), (-1, 0)], tmp_path).rooms
    again = panoplan.load(room.export(tmp_path / "room.json"))
    assert (type(room), again.photo.name, again.layout.openings) == (panoplan.Room, "view0.png", OPENINGS)
    assert again.floor == pytest.approx(room.floor - (1, 1))
    assert again.cameras[1].position == pytest.approx([-2, -1, 1.6])
    assert sorted(path.name for path in room.export(tmp_path / "corners.txt").iterdir()) == ["view0.txt", "view1.txt"]


def test_ids_are_unique_and_survive_a_change_of_the_plan_and_its_file(tmp_path):
    plan = panoplan.load(SAMPLE_PLAN)
    changed = replace(plan, rooms=(room_of(layout_of(openings=OPENINGS), None), *plan.rooms[1:]))
    again = panoplan.load(changed.export(tmp_path / "plan.json"))
    assert [room.id for room in again.rooms[1:]] == [room.id for room in plan.rooms[1:]]
    ids = [part.id for room in again.rooms for part in (room, *room.layout.openings)]
    assert (len(set(ids)), all(ids)) == (len(ids), True)


def test_rooms_are_named_by_kind_unless_a_person_named_them():
    kinds = [("bedroom", ""), ("bedroom", "Bedroom 1"), ("bedroom", ""), ("living", ""), ("other", "")]
    plan = Plan(tuple(room_of(layout_of(), None, kind=kind, name=name) for kind, name in kinds))
    assert plan.names == ("Bedroom 2", "Bedroom 1", "Bedroom 3", "Living room", "Room 4")


def test_storeys_loose_rooms_and_slopes_are_saved_whole_in_version_2(tmp_path):
    box = layout_of(openings=(replace(OPENINGS[0], mechanism="hinged", hinge="end", swing="in"),))
    rooms = room_of(box, None, **FURNISHED), room_of(box, None, id="x", placement="loose", storey=1)
    storeys, group = (Storey("Ground"), Storey("Attic", 2.9)), Group(("x",), 0, (Suggestion(Similarity(1), 0.5, 1),))
    file = Plan((*rooms, room_of(box, None, kind="outdoors")), (), (), storeys, (group,)).export(tmp_path / "p.json")
    plan = panoplan.load(file)
    assert json.loads(file.read_text())["format"] == "panoplan.plan/2"
    assert (plan.storeys, plan.groups, plan.area, plan.loose_area) == (storeys, (group,), 20, 20)
    assert {name: getattr(plan.rooms[0], name) for name in FURNISHED} == FURNISHED
    assert plan.rooms[0].layout.openings == box.openings


@given(moves)
def test_a_sloped_ceiling_gives_the_same_quantities_wherever_the_room_is_moved(move):
    room = room_of(layout_of(), **FURNISHED).moved(move)
    found = {name: each.value / move.scale**each.power for name, each in quantities_of(room).items()}
    assert (found["volume"], found["ceiling_area"]) == pytest.approx((56 - 8, 12 + 8 * np.sqrt(2)))
    assert found["wall_area_gross"] == pytest.approx(18 * 2.8 - 2 * 2 - 4 * 2, rel=1e-3)
    assert room.ceiling.lower_than(1.5 * move.scale).area == pytest.approx(0.7 * 4 * move.scale**2)


@given(moves, moves)
def test_moves_compose_and_can_be_undone(first, second):
    assert (second @ first)(BOX) == pytest.approx(second(first(BOX)))
    assert first.inverse()(first(BOX)) == pytest.approx(np.array(BOX))
