"""Corrections outlast fusing again, and an accepted plan is a label for each of its photos."""

from dataclasses import replace

import numpy as np
import pytest
from review.homes import ASIDE, EAST, NORTH, WEST, add_plan, box, by_id, changed, door, home, room

import panoplan
from panoplan.formats.datasets.read import read_dataset
from panoplan.fusion.corrections import with_corrections
from panoplan.fusion.settling import loosened, placed
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.similarity import Similarity, outline_of
from panoplan.plan.plan import Group, Plan, Removed
from panoplan.plan.reshaping import with_floor
from panoplan.plan.room import ASPECTS
from panoplan.plan.scaling import settled


def fused_again(plan=None, scale=1.0):
    """In another frame, and with other ids."""
    plan = (plan or home()).moved(Similarity(np.pi / 2, (3, -2), scale))
    ids = {each.id: f"r{index}" for index, each in enumerate(plan.rooms)}
    rooms = (replace(r, id=ids[r.id], uncertainty=replace(r.uncertainty, rescaled_by=1)) for r in plan.rooms)
    groups = (replace(group, rooms=tuple(map(ids.get, group.rooms))) for group in plan.groups)
    return replace(plan, rooms=tuple(rooms), groups=tuple(groups))


def with_room(plan, new):
    return replace(plan, rooms=(*(each for each in plan.rooms if each.id != new.id), new))


def sides(plan, id):
    """Left, bottom, right and top, from the living room's first photo at (2, 2)."""
    floor = by_id(plan)[id].floor - next(c for c in plan.cameras if c.photo_sha256 == "sofa").position[:2] + 2
    return pytest.approx([*floor.min(0), *floor.max(0)], abs=0.011)


def test_a_named_room_keeps_its_name_kind_and_doors_but_takes_the_new_walls():
    saved = home()
    layout = replace(by_id(saved)["bed"].layout, openings=(door(NORTH, 1, hinge="end", swing="out"),))
    saved = changed(saved, "bed", "name", "kind", "openings", name="Nursery", kind="office", layout=layout)
    saved = changed(saved, "bath", "fixtures", fixtures=())
    fresh = with_room(home(), room("bed", "bedroom", (-1, 4.12, 5, 7.2), [], {"bed": (2.5, 5.5), "cot": (0, 6)}))
    plan = with_corrections(fused_again(fresh), replace(saved, title="Elm Road"))
    bed = by_id(plan)["bed"]
    assert (bed.name, bed.kind, len(bed.cameras), plan.title) == ("Nursery", "office", 2, "Elm Road")
    assert sides(plan, "bed") == [-1, 4.12, 5, 7.2]
    assert [(o.start, o.hinge, o.swing) for o in bed.walls[NORTH].openings] == [(pytest.approx(1), "end", "out")]
    assert (by_id(plan)["bath"].fixtures, by_id(plan)["hall"].corrected) == ((), False)


def test_moved_walls_and_drawn_rooms_stay_and_the_rest_gives_way():
    saved = home()
    saved = changed(with_room(saved, with_floor(by_id(saved)["living"], box(0, 0, 5, 4.4))), "living", "walls")
    saved = changed(with_room(saved, room("store", "storage", (0, -2, 2, -0.12))), "store", "walls")
    fresh = home()
    living = room("living", "living", (0, 0, 5, 4), [], {"sofa": (2, 2), "table": (4, 1), "lamp": (1, 3)})
    plan = with_corrections(fused_again(with_room(fresh, living)), saved)
    assert (sides(plan, "living"), sides(plan, "store")) == ([0, 0, 5, 4.4], [0, -2, 2, -0.12])
    assert (len(by_id(plan)["living"].cameras), len(plan.rooms)) == (3, 6)
    assert by_id(plan)["bed"].floor[:, 1].min() > by_id(plan)["living"].floor[:, 1].max()


def test_a_placed_room_stays_placed_and_takes_a_new_neighbour_with_it():
    saved = home()
    saved = with_room(saved, placed(by_id(saved)["bath"].moved(ASIDE.inverse()), "corrected"))
    saved = changed(replace(saved, groups=saved.groups[:1], unplaced=()), "bath", "place")
    fresh = with_room(home(), room("wc", "bathroom", (9.12, 0, 10, 2), [], {"wc": (9.5, 1)}, "loose").moved(ASIDE))
    plan = with_corrections(fused_again(replace(fresh, groups=(fresh.groups[0], Group(("bath", "wc"))))), saved)
    assert (sides(plan, "bath"), sides(plan, plan.rooms[-1].id)) == ([6.62, 0, 9, 2.5], [9.12, 0, 10, 2])
    assert (by_id(plan)["bath"].cameras[0].placement, plan.unplaced, len(plan.groups)) == ("corrected", (), 1)
    (shared,) = by_id(plan)["bath"].walls[WEST].openings
    assert shared.id in [opening.id for opening in by_id(plan)["hall"].walls[EAST].openings]


def test_a_guess_that_was_undone_stays_loose_and_a_loose_room_that_was_only_edited_gets_placed():
    saved = home()
    saved = changed(changed(loosened(saved, saved.groups[:1]), "study", "place"), "bath", "walls")
    plan = with_corrections(fused_again(home(loose=False)), saved)
    assert (by_id(plan)["study"].placement, [left.photo.stem for left in plan.unplaced]) == ("loose", ["desk"])
    assert (by_id(plan)["bath"].placement, sides(plan, "bath")) == ("matched", [6.62, 0, 9, 2.5])


def test_a_deleted_room_stays_deleted_until_it_has_a_new_photo(tmp_path):
    saved = home()
    bed = by_id(saved)["bed"]
    removed = Removed("bed", outline_of(bed.floor), 0, bed.cameras)
    saved = replace(saved, rooms=tuple(each for each in saved.rooms if each is not bed), removed=(removed,))
    saved = panoplan.load(saved.export(tmp_path / "plan.json"))
    once = with_corrections(fused_again(), saved)
    assert [len(plan.rooms) for plan in (once, with_corrections(fused_again(), once))] == [4, 4]
    fresh = with_room(home(), room("bed", "bedroom", (0, 4.12, 5, 7), [], {"bed": (2.5, 5.5), "cot": (1, 6)}))
    assert len(with_corrections(fused_again(fresh), saved).rooms) == 5


def test_taped_lengths_hold_whatever_the_new_scale():
    saved = changed(home(), "living", "lengths", known_lengths=(KnownLength("wall", 5.3, 0),))
    saved = settled(changed(saved, "hall", "lengths", "walls", known_lengths=(KnownLength("wall", 7.35, EAST),)))
    plan = with_corrections(fused_again(scale=0.95), saved)
    lengths = by_id(plan)["living"].walls[0].length, by_id(plan)["hall"].walls[EAST].length
    assert (plan.scale_from, lengths) == ("wall", pytest.approx((5.3, 7.35)))


def test_two_named_rooms_are_not_merged_and_a_split_room_is_not_joined():
    saved = with_room(home(), room("living", "living", (0, 0, 2.88, 4), [], {"sofa": (2, 2)}))
    saved = with_room(saved, room("dining", "dining", (3, 0, 5, 4), [], {"table": (4, 1)}))
    plan = with_corrections(fused_again(), changed(changed(saved, "living", "kind"), "dining", "kind"))
    assert (sides(plan, "living"), sides(plan, "dining"), len(plan.rooms)) == ([0, 0, 2.88, 4], [3, 0, 5, 4], 6)


def test_a_photo_that_was_taken_out_of_a_room_stays_out():
    saved = with_room(home(), room("living", "living", (0, 0, 5, 4), [], {"sofa": (2, 2)}))
    saved = with_room(saved, room("den", "living", (-5.12, 0, -0.12, 4), [], {"table": (-1.12, 1)}, "corrected"))
    plan = with_corrections(fused_again(), changed(changed(saved, "living", "walls"), "den", "walls", "place"))
    assert (sides(plan, "living"), sides(plan, "den"), len(plan.rooms)) == ([0, 0, 5, 4], [-5.12, 0, -0.12, 4], 6)
    assert all(each.holds(camera) for each in plan.rooms for camera in each.cameras)


def test_a_lone_rooms_corrections_are_borrowed():
    bed = by_id(home())["bed"]
    alone = with_floor(bed, box(0.5, 4.12, 5, 7)).seen_from(bed.cameras[0]).moved(Similarity(np.pi, scale=1.1))
    plan = with_corrections(home(), replace(alone, id="", name="Guest room", corrected=True))
    assert (sides(plan, plan.rooms[2].id), plan.rooms[2].name) == ([0.5, 4.12, 5, 7], "Guest room")
    assert not any(each.corrected for each in plan.rooms)
    assert with_corrections(plan, Plan((room("x", "other", (0, 0, 1, 1), [], {"other": (0.5, 0.5)}),))) is plan


def test_an_accepted_plan_labels_each_photo_and_a_draft_room_does_not(tmp_path):
    plan = home(loose=False)
    for each in plan.rooms:
        plan = changed(plan, each.id, *ASPECTS, draft=each.id == "study")
    add_plan(tmp_path / "out", plan)
    labels = {example.id: example.label for example in read_dataset(tmp_path / "out").labelled}
    assert sorted(labels) == ["bath", "bed", "hall", "sofa", "table"]
    layout = labels["table"].layout(labels["table"].photo_to_level)
    assert (layout.floor * 1.5, len(layout.openings)) == (pytest.approx(box(-4, -1, 1, 3)), 2)
