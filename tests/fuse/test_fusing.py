from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import BOX, OPENINGS, estimate_of, layout_of

from panoplan.errors import UsageError
from panoplan.fusion import home
from panoplan.fusion.neighbours import parted
from panoplan.fusion.polygons import corners_of
from panoplan.fusion.storey import fuse_storey
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.rotation import about_z
from panoplan.geometry.similarity import Similarity
from panoplan.inference.walls import fit_walls
from panoplan.multiview.grouping import group_views
from panoplan.multiview.views import Views
from panoplan.plan.fabric import fabric_of
from panoplan.registration.reconstruction import Candidate, Component, Guess, Reconstruction
from panoplan.registration.view import View, upright_at
from panoplan.render.views import survey_home

U_ROOM = [(0, 0), (7, 0), (7, 6), (4.5, 6), (4.5, 2), (2.5, 2), (2.5, 6), (0, 6)]
IN_THE_U = [(1.2, 4.5), (1.4, 1.0), (3.5, 0.9), (5.8, 1.2), (5.7, 4.8)]
CUT_CORNER = [(-2, -1.5), (3, -1.5), (3, 1), (1.2, 2.5), (-2, 2.5)]
IN_THE_BOX = [(0, 0), (1.5, 0.8), (-1, 1.4), (1.8, -0.6)]


def station(layout, place, heading=0.0, height=1.5):
    """What a network that is right, but not sure of it, makes of a room on the plan."""
    seen = replace(layout, floor=layout.floor - place, camera_height=height).turned(-heading)
    sigma = np.full(384, np.radians(0.5))
    boundary = replace(seen.boundary(384), ceiling_sigma=sigma, floor_sigma=sigma)
    estimate, pose = estimate_of(seen, boundary=boundary), upright_at(*place, height, heading)
    return View(
        np.eye(3),
        estimate,
        False,
        photo=Path(f"{place}.jpg"),
        pose=pose,
        placement="matched",
        fitted=fit_walls(boundary),
    )


def stations(layout, places):
    return [station(layout, place, heading=1.3 * index) for index, place in enumerate(places)]


def iou(floor, other):
    one, two = shapely.Polygon(floor), shapely.Polygon(other)
    return (one & two).area / (one | two).area


def plan_of(storey, known=None, own=None):
    """`own` holds a known length for some views, by their index."""
    views = tuple(replace(view, photo=Path(f"{index}.jpg")) for index, view in enumerate(storey.views))
    by_photo = {views[index].photo: [length] for index, length in (own or {}).items()}
    return home.plan_of(Reconstruction((Component(views),), given=True), "auto", [known] if known else [], by_photo)


def rooms_of(storey, known=None, own=None):
    return plan_of(storey, known, own).rooms


@pytest.fixture(scope="module")
def box():
    return fuse_storey(stations(layout_of(BOX, openings=OPENINGS), IN_THE_BOX))


def test_views_that_each_see_part_of_a_room_give_all_of_it():
    seen = stations(layout_of(U_ROOM), IN_THE_U)
    (room,) = fuse_storey(seen).rooms
    assert iou(seen[0].floor, U_ROOM) < 0.7
    assert room.layout.floor == pytest.approx(np.array(U_ROOM), abs=0.04)
    assert room.layout.ceiling_height == pytest.approx(2.8, abs=0.01)
    assert room.seen.all()


def test_one_view_that_sees_a_room_in_a_mirror_is_outvoted():
    doubled = layout_of([(-2, -1.5), (3, -1.5), (3, 0), (6, 0), (6, 2.5), (-2, 2.5)])
    (room,) = fuse_storey([*stations(layout_of(BOX), IN_THE_BOX), station(doubled, (0.5, 1.2))]).rooms
    assert iou(room.layout.floor, BOX) > 0.98


@pytest.mark.parametrize(
    ("shape", "square", "least"),
    [("auto", False, 0.98), ("raw", False, 0.98), ("manhattan", True, 0.9), ("box", True, 0.88)],
)
def test_the_shape_that_is_asked_for(shape, square, least):
    (room,) = fuse_storey(stations(layout_of(CUT_CORNER), IN_THE_BOX[:3]), shape).rooms
    edges = room.layout.edges
    assert np.allclose((edges * np.roll(edges, 1, 0)).sum(1), 0, atol=1e-6) == square
    assert iou(room.layout.floor, CUT_CORNER) > least
    assert len(edges) == {"auto": 5, "box": 4}.get(shape, len(edges))


@given(st.integers(0, 10**6))
def test_a_floor_that_is_pieced_together_has_only_corners_that_turn(seed):
    rng = np.random.default_rng(seed)
    x, y = np.cumsum(rng.uniform(0.001, 2, (2, 6)), 1)
    cells = [shapely.box(x[i], y[j], x[i + 1], y[j + 1]) for i in range(5) for j in range(rng.integers(1, 6))]
    whole = shapely.transform(shapely.union_all(cells), Similarity(rng.uniform(-1, 1), (3, 4)))
    corners = corners_of(whole)
    edges = np.roll(corners, -1, 0) - corners
    assert (edges * np.roll(edges, 1, 0)).sum(1) == pytest.approx(0, abs=1e-9)
    assert shapely.Polygon(corners).area == pytest.approx(whole.area)


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.sampled_from(["manhattan", "box"]))
def test_a_square_shape_has_only_right_angles_even_where_rooms_overlap(seed, shape):
    rng = np.random.default_rng(seed)
    beside = np.array(CUT_CORNER) * -1 + (shift := rng.uniform((5.3, -1), (6.2, 2)))
    seen = stations(layout_of(CUT_CORNER), IN_THE_BOX[:3] + rng.normal(0, 10 ** rng.uniform(-6, -1), (3, 2)))
    seen.append(station(layout_of(beside), shift))
    for room in home.plan_of(Reconstruction((Component(tuple(seen)),)), shape).rooms:
        edges = room.layout.edges
        assert (edges * np.roll(edges, 1, 0)).sum(1) == pytest.approx(0, abs=1e-6)


def test_loose_rooms_lie_beside_the_plan_with_their_places_and_a_guess_can_be_undone():
    def box_at(x, y, placement):
        return replace(station(layout_of(np.add(BOX, (x, y))), (x, y), 0.3), placement=placement)

    sure, guessed = box_at(0, 0, "matched"), box_at(5.12, 0, "guessed")
    likely, unknown = box_at(1, 1, "loose"), box_at(2, 2, "loose")
    places = Candidate(Similarity(shift=(-1, 3.12)), 0.6), Candidate(Similarity(np.pi, (1, -2.12)), 0.3)
    components = (
        Component((sure, guessed), guesses=(Guess((guessed.photo,), 0.9),)),
        Component((likely,), reason="it could be in two places", candidates=places),
        Component((unknown,), reason="it shares too little"),
    )
    plan = home.plan_of(Reconstruction(components))
    room_of = {room.photo: room for room in plan.rooms}
    assert [room.placement for room in plan.rooms[2:]] == ["loose"] * 2
    assert [each.photo for each in plan.unplaced] == [likely.photo, unknown.photo]
    assert (plan.area, plan.loose_area, len(plan.cameras)) == pytest.approx((40, 40, 4), rel=0.01)
    assert all(
        shapely.Polygon(a.floor).distance(shapely.Polygon(b.floor)) > 1
        for a, b in product(plan.rooms[:3], plan.rooms[3:])
    )
    guess, loose, lost = plan.groups
    assert (guess.rooms, guess.probability, lost.suggestions) == ((room_of[guessed.photo].id,), 0.9, ())
    assert room_of[guessed.photo].placement == "guessed"
    at = room_of[likely.photo].cameras[0].position[:2]
    assert np.array([each.move(at) for each in loose.suggestions]) == pytest.approx(
        np.array([(0, 4.12), (0, -3.12)]), abs=0.01
    )


def test_each_opening_is_reported_once(box):
    found = box.rooms[0].layout.openings
    assert [(each.kind, each.wall) for each in found] == [(each.kind, each.wall) for each in OPENINGS]
    for each, true in zip(found, OPENINGS, strict=True):
        assert (each.start, each.end, each.top) == pytest.approx((true.start, true.end, true.top), abs=0.12)


def test_ranges_tighten_as_views_agree(box):
    known = KnownLength("wall", 5.0, 0)
    (alone,), (together,) = rooms_of(fuse_storey(box.views[:1]), known), rooms_of(box, known)
    assert together.area_range[0] < 20 < together.area_range[1]
    assert np.ptp(together.area_range) < 0.85 * np.ptp(alone.area_range)


@pytest.mark.parametrize(
    "known", [KnownLength("camera_height", 1.65), KnownLength("ceiling_height", 3.08), KnownLength("wall", 4.4, 1)]
)
def test_any_one_length_scales_the_plan(box, known):
    for (room,) in (rooms_of(box, known), rooms_of(box, own={0: known})):
        assert (room.area, room.scale_from) == (pytest.approx(20 * 1.1**2, rel=0.02), known.of)


def test_lengths_that_disagree_are_warned_of_and_a_wall_that_is_not_there_is_refused(box):
    heights = {index: KnownLength("camera_height", metres) for index, metres in enumerate([1.5, 1.5, 1.9])}
    plan = plan_of(box, None, heights)
    assert plan.rooms[0].camera_height == pytest.approx(1.5)
    assert "disagree about the scale: that of 2.jpg" in plan.warnings[0]
    with pytest.raises(UsageError, match="0 to 3"):
        rooms_of(box, KnownLength("wall", 4, 4))


def test_a_view_from_a_doorway_does_not_make_two_rooms_one():
    next_door, both = [(3.12, -1.5), (7, -1.5), (7, 2.5), (3.12, 2.5)], [(-2, -1.5), (7, -1.5), (7, 2.5), (-2, 2.5)]
    seen = stations(layout_of(BOX), IN_THE_BOX[:2]) + stations(layout_of(next_door), [(5, 0)])
    seen.append(station(layout_of(both), (2.95, 0.5)))
    groups = group_views(Views.of(seen))
    assert [(group.views, group.whole, group.glimpses) for group in groups] == [
        ((0, 1, 3), (0, 1), (3,)),
        ((2,), (2,), (3,)),
    ]
    first, second = fuse_storey(seen).rooms
    assert min(iou(first.layout.floor, BOX), iou(second.layout.floor, next_door)) > 0.98


def test_a_home_has_its_rooms_apart_and_each_door_once():
    survey = survey_home(1, 0, 2, rooms=5)
    truth = survey.plan(Path())
    seen = [station(truth.rooms[at.room].layout, at.eye[:2], at.heading, at.eye[2]) for at in survey.stations]
    storey = fuse_storey(seen)
    rooms = rooms_of(storey)
    assert len(rooms) == 5
    for at, index in zip(survey.stations, storey.room_of, strict=True):
        assert iou(rooms[index].floor, truth.rooms[at.room].floor) > 0.9
    assert not any(shapely.Polygon(a.floor).intersects(shapely.Polygon(b.floor)) for a, b in combinations(rooms, 2))
    ids = [opening.id for room in rooms for opening in room.layout.openings]
    assert len(set(ids)) == len(fabric_of(rooms).apertures)
    shared = [sum(len(hole.walls) == 2 for hole in fabric_of(each).apertures) for each in (rooms, truth.rooms)]
    assert shared[0] == shared[1] >= 4


@given(st.integers(0, 10**6))
def test_rooms_never_overlap_however_they_were_drawn(seed):
    rng = np.random.default_rng(seed)
    floors = [
        np.array(BOX) * rng.uniform(0.3, 1, 2) @ about_z(rng.choice([0, 0, 0.4]))[:2, :2] + rng.uniform(-3, 3, 2)
        for _ in range(4)
    ]
    floors.sort(key=lambda floor: -shapely.Polygon(floor).area)
    kept = [shapely.Polygon(floor) for floor in parted(floors, [np.full(4, 0.05)] * 4) if floor is not None]
    assert all(room.is_valid and room.exterior.is_ccw for room in kept)
    assert all((one & other).area < 1e-5 for one, other in combinations(kept, 2))
