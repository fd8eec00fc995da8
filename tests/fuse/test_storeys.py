from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import layout_of

import panoplan
from panoplan.errors import NoRoomError
from panoplan.fusion.stacking import stacked
from panoplan.geometry.layout import Opening
from panoplan.geometry.similarity import Similarity, outline_of
from panoplan.plan.camera import Camera
from panoplan.plan.contents import Fixture
from panoplan.plan.plan import Plan, Storey
from panoplan.plan.room import Room
from panoplan.registration import reading
from panoplan.registration.storeys import storeys_by_folder, storeys_by_height


@pytest.mark.parametrize(
    "names",
    [
        "Basement, ground, floor-1, floor-2, floor-10, attic",
        "B2, B1, Ground Floor, 1st floor, 2nd floor",
        "level -2, level_-1, level 0, level 1",
        "cellar, lower, main, upper, loft",
        "ground floor, first floor, second floor, third floor",
        "downstairs, upstairs",
        "UG, EG, 1. OG, 2. OG, DG",
        "1 cellar, 2 ground, 3 top",
    ],
)
def test_folders_are_sorted_from_the_lowest(names):
    names = names.split(", ")
    assert list(storeys_by_folder([Path("/home", name, "hall/1.jpg") for name in sorted(names)])) == names


def test_photos_of_the_garden_and_beside_the_folders_go_with_the_ground_floor():
    photos = [Path("/home", name) for name in ("basement/a.jpg", "main/b.jpg", "Garden/c.jpg", "d.jpg")]
    assert storeys_by_folder(photos) == {"basement": photos[:1], "main": photos[1:]}


@pytest.mark.parametrize(
    ("names", "count"),
    [("floor-1 floor-2 garden", 2), ("room1 room2", 0), ("upstairs-bath upstairs-bed", 0), ("hall basement", 0)],
)
def test_unasked_folders_are_storeys_only_if_their_names_plainly_say_so(names, count):
    assert len(storeys_by_folder([Path("/home", name, "a.jpg") for name in names.split()], only_if_named=True)) == count


def test_a_stair_is_no_storey_but_a_split_level_is():
    floors = np.r_[np.zeros(6), 0.9, 1.4, 1.9, np.full(5, 2.8), np.full(4, 4.1)]
    places = np.column_stack([np.arange(18.0), np.zeros(18)])
    assert storeys_by_height(floors, places, np.ones(18, bool))[0] == pytest.approx([0, 2.8, 4.1], abs=0.01)


def box(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def room_on(storey, floor, stairs=None, window=None):
    layout = layout_of(floor, 1.5, 2.5, (Opening("window", window, 1, 2.5, 0.9, 2.1),) * (window is not None))
    camera = Camera(Path("a.jpg"), np.r_[np.mean(floor, 0), 1.5], np.eye(3))
    fixtures = (Fixture("stairs", outline_of(stairs), leads=("up", "down")[storey]),) if stairs else ()
    return Room.exact(layout, storey=storey, fixtures=fixtures, cameras=(camera,))


HOMES = {
    "a box, told by its stairs": (
        [room_on(0, box(0, 0, 4, 7), box(0, 1, 1, 4)), room_on(0, box(4.1, 0, 10, 7))],
        [room_on(1, box(0, 0, 5, 7), box(0, 2, 1, 4)), room_on(1, box(5.1, 0, 10, 7))],
    ),
    "a wing, told by its outline": (
        [room_on(0, box(0, 0, 6, 8), window=3), room_on(0, box(6.1, 0, 11, 3.5)), room_on(0, box(0, 8.1, 3, 11))],
        [room_on(1, box(0, 0, 6, 8), window=3), room_on(1, box(6.1, 0, 11, 3.5))],
    ),
}


@pytest.mark.parametrize("name", HOMES)
@settings(max_examples=5)
@given(st.integers(0, 3), st.floats(-30, 30), st.floats(0.96, 1.04))
def test_a_storey_is_laid_back_where_it_belongs_in_one_scale(name, quarters, shift, scale):
    lower, upper = HOMES[name]
    away = Similarity(quarters * np.pi / 2, (shift, 3.33), scale)
    plan = stacked(Plan((*lower, *(room.moved(away) for room in upper)), storeys=(Storey(), Storey())))
    size = plan.rooms[0].camera_height / 1.5
    for room, true in zip(plan.rooms, (*lower, *upper), strict=True):
        assert room.floor / size == pytest.approx(true.floor, abs=0.02)
    assert (plan.storeys[1].elevation, plan.warnings) == (pytest.approx(2.5 * size + 0.3), ())


def test_storeys_that_fit_in_two_ways_are_warned_of():
    plan = Plan((room_on(0, box(0, 0, 9, 6)), room_on(1, box(0, 0, 9, 6))), storeys=(Storey("a"), Storey("b")))
    assert "b could lie over a in more than one way" in stacked(plan).warnings[0]


def test_subfolders_become_storeys_and_a_photo_with_no_room_fails_nothing(run, room, other_room, monkeypatch):
    room.save(Path("home/upstairs"), 2)
    other_room.save(Path("home/ground"))
    Path("home/front.jpg").write_bytes(panoplan.DEMO_PHOTO.read_bytes())
    garden, view_level = reading.open_panorama(Path("home/front.jpg")), reading.view_level

    def seeing_no_room_in_the_garden(panorama, *arguments, **options):
        if np.array_equal(panorama.pixels, garden.pixels):
            raise NoRoomError
        return view_level(panorama, *arguments, **options)

    monkeypatch.setattr(reading, "view_level", seeing_no_room_in_the_garden)
    status, _, messages = run("fuse", "home", "--storeys", "-o", "out", "--format", "json")
    plan = panoplan.load("out/plan.json")
    assert (status, "outdoors, and were not placed: front.jpg" in messages) == (0, True)
    assert [each.photo.name for each in plan.outside] == ["front.jpg"]
    assert {c.photo.parent.name for c in plan.cameras if plan.rooms[c.room].storey} == {"upstairs"}
    assert [(each.name, each.elevation > 2) for each in plan.storeys] == [("ground", False), ("upstairs", True)]

    monkeypatch.setattr(reading, "open_panorama", None)  # each photo is in the cache
    again = panoplan.fuse("home", storeys=True, cache="out")
    assert again.area == pytest.approx(plan.area)
