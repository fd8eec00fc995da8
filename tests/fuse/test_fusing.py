from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import BOX, OPENINGS, estimate_of, layout_of

from panoplan.errors import UsageError
from panoplan.formats.recogniser import Thing
from panoplan.fusion import home
from panoplan.fusion.heights import on_tripod, usual_heights
from panoplan.fusion.polygons import corners_of
from panoplan.fusion.storey import fuse_rooms
from panoplan.geometry.layout import Opening
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.similarity import Similarity
from panoplan.geometry.sphere import column_longitudes, direction_of, row_latitudes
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


def plan_of(views, known=None, own=None, shape="auto"):
    """In the views' own frame. `own` holds a known length for some of them, by their index."""
    views = tuple(replace(view, photo=Path(f"{index}.jpg")) for index, view in enumerate(views))
    by_photo = {views[index].photo: [length] for index, length in (own or {}).items()}
    return home.plan_of(Reconstruction((Component(views),), given=True), shape, [known] if known else [], by_photo)


def rooms_of(views, known=None, own=None, shape="auto"):
    return plan_of(views, known, own, shape).rooms


@pytest.fixture(scope="module")
def box():
    return stations(layout_of(BOX, openings=OPENINGS), IN_THE_BOX)


def test_views_that_each_see_part_of_a_room_give_all_of_it():
    seen = stations(layout_of(U_ROOM), IN_THE_U)
    (room,) = rooms_of(seen)
    assert iou(seen[0].floor, U_ROOM) < 0.7
    assert room.layout.floor == pytest.approx(np.array(U_ROOM), abs=0.04)
    assert room.layout.ceiling_height == pytest.approx(2.8, abs=0.01)
    assert all(room.seen)


def test_one_view_that_sees_a_room_in_a_mirror_is_outvoted():
    doubled = layout_of([(-2, -1.5), (3, -1.5), (3, 0), (6, 0), (6, 2.5), (-2, 2.5)])
    (room,) = rooms_of([*stations(layout_of(BOX), IN_THE_BOX), station(doubled, (0.5, 1.2))])
    assert iou(room.layout.floor, BOX) > 0.98


@pytest.mark.parametrize(
    ("shape", "square", "least"),
    [("auto", False, 0.98), ("raw", False, 0.98), ("manhattan", True, 0.9), ("box", True, 0.88)],
)
def test_the_shape_that_is_asked_for(shape, square, least):
    (room,) = rooms_of(stations(layout_of(CUT_CORNER), IN_THE_BOX[:3]), shape=shape)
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
    found = rooms_of(box)[0].layout.openings
    assert [(each.kind, each.wall) for each in found] == [(each.kind, each.wall) for each in OPENINGS]
    for each, true in zip(found, OPENINGS, strict=True):
        assert (each.start, each.end, each.top) == pytest.approx((true.start, true.end, true.top), abs=0.12)


def test_ranges_tighten_as_views_agree(box):
    known = KnownLength("wall", 5.0, 0)
    (alone,), (together,) = rooms_of(box[:1], known), rooms_of(box, known)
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


@pytest.mark.parametrize(("of", "first", "second"), [("ceiling_height", 2.8, 2.85), ("wall", 5.0, 5.05)])
def test_neither_of_two_lengths_for_one_thing_is_dropped_without_a_word(box, of, first, second):
    plan = plan_of(box, KnownLength(of, second), {0: KnownLength(of, first)})
    assert f"both {first:g} m and {second:g} m" in plan.warnings[0]
    assert plan_of(box, KnownLength(of, first), {0: KnownLength(of, first)}).warnings == ()


def test_a_view_from_a_doorway_does_not_make_two_rooms_one():
    next_door, both = [(3.12, -1.5), (7, -1.5), (7, 2.5), (3.12, 2.5)], [(-2, -1.5), (7, -1.5), (7, 2.5), (-2, 2.5)]
    seen = stations(layout_of(BOX), IN_THE_BOX[:2]) + stations(layout_of(next_door), [(5, 0)])
    seen.append(station(layout_of(both), (2.95, 0.5)))
    groups = group_views(Views.of(seen))
    assert [(group.views, group.whole, group.glimpses) for group in groups] == [
        ((0, 1, 3), (0, 1), (3,)),
        ((2,), (2,), (3,)),
    ]
    first, second = rooms_of(seen)
    assert min(iou(first.layout.floor, BOX), iou(second.layout.floor, next_door)) > 0.98
    assert [each.id for each in first.layout.openings] == [each.id for each in second.layout.openings] != []


def test_two_photos_in_doorways_do_not_outvote_the_wall_of_a_wide_arch():
    def seen(left, bottom, right, top, place):
        return station(layout_of([(left, bottom), (right, bottom), (right, top), (left, top)]), place)

    rooms = [seen(0, 2.65, 5, 6.8, (3.2, 4.7)), seen(5, 2.1, 7.3, 6.8, (6.4, 3.4))]
    rooms += [seen(1.2, -1.1, 4.7, 2.15, (2, 0.3)), seen(1.2, -1.2, 4.8, 2.95, (3.9, 0.2))]
    doorways = [seen(0, 2.25, 7.2, 6.8, (4.9, 3.4)), seen(1.2, -1, 4.7, 6.3, (2.9, 2.55))]
    assert [group.views for group in group_views(Views.of(rooms + doorways))] == [(0, 4, 5), (2, 3), (1,)]


def test_a_home_has_its_rooms_apart_and_each_door_once():
    survey = survey_home(1, 0, 2, rooms=5)
    truth = survey.plan(Path())
    seen = [station(truth.rooms[at.room].layout, at.eye[:2], at.heading, at.eye[2]) for at in survey.stations]
    plan = plan_of(seen)
    rooms = plan.rooms
    assert len(rooms) == 5
    for at, camera in zip(survey.stations, plan.cameras, strict=True):
        assert iou(rooms[camera.room].floor, truth.rooms[at.room].floor) > 0.9
    assert not any(shapely.Polygon(a.floor).intersects(shapely.Polygon(b.floor)) for a, b in combinations(rooms, 2))
    ids = [opening.id for room in rooms for opening in room.layout.openings]
    assert len(set(ids)) == len(fabric_of(rooms).apertures)
    shared = [sum(len(hole.walls) == 2 for hole in fabric_of(each).apertures) for each in (rooms, truth.rooms)]
    assert shared[0] == shared[1] >= 4


def too_far(view, size):
    """As where furniture hides the floor line."""
    boundary = view.estimate.boundary
    boundary = replace(boundary, floor_latitude=np.arctan(np.tan(boundary.floor_latitude) / size))
    boundary = replace(boundary, floor_sigma=4 * boundary.floor_sigma)
    return replace(view, estimate=replace(view.estimate, boundary=boundary), fitted=fit_walls(boundary))


@pytest.mark.parametrize(("ceiling", "size"), [(2.8, 1.08), (2.3, 1.0)])
def test_the_other_rooms_ceiling_mends_a_rooms_size_unless_its_own_is_plainly_another(ceiling, size):
    beside = [np.add(BOX, (5.12 * n, 0)) for n in range(4)]
    seen = [station(layout_of(floor), (5.12 * n, 0)) for n, floor in enumerate(beside[:3])]
    seen.append(too_far(station(replace(layout_of(beside[3]), ceiling_height=ceiling), (15.36, 0)), size))
    plan = plan_of(seen)
    room = plan.rooms[plan.cameras[3].room]
    assert shapely.Polygon(seen[3].floor).area == pytest.approx(20 * size**2, rel=0.01)
    assert (room.area, room.ceiling_height) == pytest.approx((20, ceiling), rel=0.015)


@pytest.mark.parametrize(
    ("heights", "expected"),
    [([1.49, 1.5, 1.5, 1.53, 1.2], [1.5, 1.5, 1.5, 1.5, 1.2]), ([1.4, 1.5, 1.55, 1.6, 1.68], None)],
)
def test_heights_that_nearly_agree_are_one_tripods(heights, expected):
    seen = [station(layout_of(BOX), (0, 0), height=height) for height in heights]
    assert [view.height for view in on_tripod(seen, usual_heights(seen).tripod)] == pytest.approx(expected or heights)


def test_a_partition_inside_an_open_plan_stays_though_its_faces_were_seen_to_cross():
    def with_partition(left, right):
        return [(0, 0), (left, 0), (left, 2.5), (right, 2.5), (right, 0), (8, 0), (8, 5), (0, 5)]

    seen = stations(layout_of(with_partition(4.02, 4.14)), [(2, 1), (3, 4)])
    seen += stations(layout_of(with_partition(3.86, 3.98)), [(6, 1), (5, 4)])
    (room,) = rooms_of(seen)
    assert iou(room.floor, with_partition(3.94, 4.06)) > 0.98
    assert shapely.LineString([(3, 1), (5, 1)]).difference(shapely.Polygon(room.floor)).length == pytest.approx(
        0.11, abs=0.03
    )


def test_a_hall_that_a_photo_sees_down_is_a_room_with_the_doorway_in_both():
    hall = [(3, 0), (8, 0), (8, 1.1), (3, 1.1)]
    seen = stations(layout_of(BOX, openings=(Opening("opening", 1, 1.5, 2.6, 0, 2.1),)), IN_THE_BOX)
    seen.append(station(layout_of([*BOX[:2], *hall, *BOX[2:]]), (2.4, 0.5)))
    room, beyond = rooms_of(seen)
    assert iou(room.floor, BOX) > 0.98
    assert iou(beyond.floor, hall) > 0.85
    assert [each.id for each in room.layout.openings] == [each.id for each in beyond.layout.openings] != []
    assert (beyond.cameras, beyond.placement, beyond.warnings[0].code) == ((), "matched", "seen_from_outside")


@pytest.mark.parametrize(("width", "count"), [(1.1, 2), (4.0, 1)])
def test_a_strip_of_floor_behind_a_doorway_is_a_hall_and_a_wide_floor_is_not_guessed_at(width, count):
    view = station(layout_of(BOX, openings=(Opening("opening", 1, 1.5, 2.6, 0, 2.1),)), (2.5, 0.5))
    rays = direction_of(column_longitudes(80), row_latitudes(40)[:, None])
    x, y = np.moveaxis(view.place + rays[..., :2] * 1.5 / np.maximum(-rays[..., 2:], 1e-3), 2, 0)
    things = np.zeros((40, 80, len(Thing)))
    things[..., Thing.FLOOR] = (x < 8) & (np.abs(y - 0.55) < width / 2)
    seen = replace(view, estimate=replace(view.estimate, recognition=SimpleNamespace(things=things)))
    rooms = fuse_rooms([seen], usual_heights([seen]))
    assert len(rooms) == count
    assert all(iou(hall.floor, [(3, 0), (8, 0), (8, 1.1), (3, 1.1)]) > 0.7 for hall in rooms[1:])


def test_two_views_that_end_a_room_in_two_places_give_both():
    longer = [(-2, -1.5), (5, -1.5), (5, 2.5), (-2, 2.5)]
    (room,) = rooms_of([station(layout_of(BOX), (0, 0)), station(layout_of(longer), (1, 1))])
    found = sorted([room.floor, room.alternative], key=lambda floor: shapely.Polygon(floor).area)
    assert min(iou(found[0], BOX), iou(found[1], longer)) > 0.95
    assert [warning.code for warning in room.warnings] == ["two_ends"]


@pytest.mark.parametrize(
    ("errors", "north"), [([0.1, -0.1, 0.2, -0.2], 1.0), ([0, 0.1, -0.1, 2], 1.0), ([0, 1.5, 3, 4.5], None)]
)
def test_north_is_where_the_compass_tags_agree(box, errors, north):
    tags = [1.0 - (np.pi / 2 + view.heading) + error for view, error in zip(box, errors, strict=True)]
    assert plan_of([replace(view, compass=tag) for view, tag in zip(box, tags, strict=True)]).north == pytest.approx(
        north
    )
    assert plan_of([replace(view, compass=0.0) for view in box]).north is None
