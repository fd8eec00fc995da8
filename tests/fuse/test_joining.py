from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import estimate_of, layouts

from panoplan.formats.recogniser import DESTINATIONS, Thing
from panoplan.geometry.layout import Layout, Opening
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import column_longitudes, direction_of, row_latitudes
from panoplan.inference.recognition import Recognition
from panoplan.inference.upright import LevelView
from panoplan.photo.panorama import Panorama
from panoplan.plan.contents import ROOM_KINDS
from panoplan.registration import footprint, matched
from panoplan.registration.agreement import RelativePose
from panoplan.registration.dense import CELL, describe, match_cells
from panoplan.registration.descriptors import Descriptors
from panoplan.registration.habits import Habits
from panoplan.registration.meeting import Meeting
from panoplan.registration.parts import Part
from panoplan.registration.place import place
from panoplan.registration.planar import STILL, apply, as_similarity, compose, invert, of_pose
from panoplan.registration.pose_edges import PoseEdge
from panoplan.registration.proposals import Frontier, edges_between
from panoplan.registration.register import register
from panoplan.registration.tripod import common_scales
from panoplan.registration.verification import PROMISING, proposals_of, verify
from panoplan.registration.view import View, upright_at, view_of

EYE, CEILING, LINTEL, DOOR = 1.4, 2.6, 2.05, 0.85
# Left, bottom, right and top; the camera; the x of the door to the hall. Two rooms are of one shape.
ROOMS = {
    "hall": ((0, 0, 6.14, 1.5), (3.2, 0.7), None),
    "study": ((0, 1.64, 3, 5), (1.7, 3.0), 1.5),
    "bedroom": ((3.14, 1.64, 6.14, 5), (4.5, 3.2), 4.64),
    "lounge": ((0, -4, 6.14, -0.14), (3.0, -1.7), 3.6),
}


def traced(name, origins, rays, shut, paint):
    """The colour that each ray meets, in a home whose every surface has a pattern of its own."""
    left, bottom, right, top = ROOMS[name][0]
    reach = (np.where(rays > 0, (right, top, CEILING), (left, bottom, 0)) - origins) / rays
    points = origins + rays * reach.min(1, keepdims=True)
    noise = np.random.default_rng([paint, list(ROOMS).index(name)]).integers(30, 250, (32, 32, 32, 3), np.uint8)
    colours = noise[tuple(np.floor(points / 0.37 + 0.01).astype(int).T % 32)]
    for other in ROOMS if name == "hall" else ["hall"]:
        room = other if name == "hall" else name
        if x := ROOMS[room][2]:
            onwards = (rays[:, 1] > 0) == (ROOMS[other][1][1] > ROOMS[name][1][1])
            door = (reach.argmin(1) == 1) & onwards & (abs(points[:, 0] - x) < DOOR / 2) & (points[:, 2] < LINTEL)
            if door.any():
                colours[door] = 235 if room in shut else traced(other, points[door], rays[door], shut, paint)
    return colours


@cache
def photo_of(name, shut=(), paint=0, doors=True, at=None):
    """With what a perfect network would say, or one that finds no doors. Each faces another way."""
    (left, bottom, right, top), eye = ROOMS[name][0], at or ROOMS[name][1]
    heading = list(ROOMS).index(name) * np.pi / 2
    rays = direction_of(column_longitudes(512), row_latitudes(256)[:, None]).reshape(-1, 3) @ about_z(heading).T
    pixels = cv2.blur(traced(name, np.array([*eye, EYE]), rays, shut, paint).reshape(256, 512, 3), (2, 2))
    openings = []
    for room, (_, (_, y), x) in ROOMS.items():
        if x and doors and name in ("hall", room):
            wall, middle = (2, right - x) if (y > 0) == (name == "hall") else (0, x - left)
            openings.append(Opening("door", wall, middle - DOOR / 2, middle + DOOR / 2, 0, LINTEL))
    floor = np.array([(left, bottom), (right, bottom), (right, top), (left, top)]) - eye
    layout = Layout(floor, EYE, CEILING, tuple(openings)).turned(-heading)
    level = LevelView(np.eye(3), estimate_of(layout), from_lines=True)
    return view_of(Path(name + "'" * paint), Panorama(pixels, np.ones((256, 512), bool)), level)


def true_pose(name):
    return upright_at(*ROOMS[name][1], EYE, list(ROOMS).index(name) * np.pi / 2)


def miss(view, anchor, motion=None):
    """Metres from its true place against the anchor, or infinity if it faces the wrong way."""
    own = of_pose(view.pose)
    if motion:
        own = compose(np.array([motion.scale * np.exp(1j * motion.turn), complex(*motion.shift)]), own)
    found = compose(of_pose(true_pose(anchor.photo.name)), compose(invert(of_pose(anchor.pose)), own))
    true = of_pose(true_pose(view.photo.name))
    return abs(found[1] - true[1]) if abs(np.angle(found[0] / true[0])) < 0.02 else np.inf


@pytest.fixture(autouse=True)
def with_no_pose_edges(monkeypatch):
    monkeypatch.setattr(matched, "ROUNDS", ())


def test_rooms_of_one_shape_are_each_put_behind_the_door_that_shows_them():
    (main,) = place([photo_of(name) for name in ROOMS])
    assert {view.placement for view in main.views} == {"matched"}
    assert max(miss(view, main.views[0]) for view in main.views) < 0.15


def test_a_room_is_joined_though_it_shows_no_door():
    (main,) = place([photo_of("hall"), photo_of("study"), photo_of("lounge", doors=False)])
    assert miss(main.views[2], main.views[0]) < 0.3


def test_rooms_are_joined_across_a_hall_that_has_no_photo():
    (main,) = place([photo_of("lounge"), photo_of("bedroom")])
    assert miss(main.views[1], main.views[0]) < 0.3


@pytest.mark.parametrize(("paint", "components"), [(0, 1), (1, 2)])
def test_photos_at_two_ends_of_a_room_are_joined_by_its_walls_and_not_by_its_shape(paint, components):
    places = (1.0, -3.0), (5.0, -1.4)
    found = place([photo_of("lounge", paint=paint * n, doors=False, at=at) for n, at in enumerate(places)])
    assert len(found) == components
    for first, second in (each.views for each in found if len(each.views) > 1):
        assert abs(first.heading - second.heading) < 0.02
        assert np.linalg.norm(second.place - first.place) == pytest.approx(np.hypot(4, 1.6), abs=0.15)


@pytest.mark.parametrize("error", [0.6, -0.5j, -0.4 + 0.4j])
def test_a_proposal_that_is_out_is_moved_to_where_the_doorway_shows_the_room(error):
    views = [photo_of("hall"), photo_of("lounge")]
    parts = [Part(views, {n: true_pose(name)}) for n, name in enumerate(["hall", "lounge"])]
    frontier = Frontier(*parts, [Meeting(parts[0].witnesses[0], parts[1].witnesses[0])], [])
    found = proposals_of(frontier, verify(frontier, [np.array([1, error]), STILL, np.array([-1, 9j])], swept=True))
    (motion,) = found.motions
    assert abs(motion[1]) < 0.1
    assert found.supports.min() > 3 * PROMISING


@given(st.integers(0, 99), st.integers(-2, 2), st.integers(-4, 4), st.floats(0.5, 1))
def test_cells_match_under_a_small_shift_and_another_exposure_but_not_by_chance(seed, down, across, gain):
    noise = np.random.default_rng(seed).integers(0, 255, (2, 24, 16), np.uint8)
    one, other = (cv2.resize(each, (80, 150), interpolation=cv2.INTER_CUBIC).clip(2) for each in noise)
    moved = (gain * np.roll(one, (CELL * down, CELL * across), (0, 1))).astype(np.uint8)
    same, unlike = (match_cells(describe(one), describe(each), np.ones((30, 16))).support for each in (moved, other))
    assert same > 10 * max(unlike, PROMISING)


def test_the_edge_of_a_cropped_photo_matches_nothing():
    pictures = np.random.default_rng(0).integers(126, 129, (2, 150, 80), np.uint8)
    for column in range(80):
        pictures[:, 90 + column // 3 :, column] = 0
    assert match_cells(*map(describe, pictures), np.ones((30, 16))).support < PROMISING


@pytest.mark.parametrize("shut", [(), ("lounge",)], ids=["open", "shut"])
def test_a_room_of_another_home_stays_loose_though_it_fits_exactly(shut):
    views = [photo_of(name, shut) for name in ("hall", "study", "bedroom")]
    main, loose = place([*views, photo_of("lounge", shut, paint=1)])
    assert (len(main.views), loose.views[0].placement) == (3, "loose")
    assert all(each.probability < 0.8 for each in loose.candidates)


def test_a_room_behind_a_shut_door_is_loose_with_its_place_offered_first():
    main, loose = place([photo_of(name, ("lounge",)) for name in ROOMS])
    assert 0.5 < loose.candidates[0].probability < 0.8
    assert miss(loose.views[0], main.views[0], loose.candidates[0].motion) < 0.15
    assert "one of the plan's doors" in loose.reason


@pytest.mark.parametrize(("wait", "components"), [(90, 1), (0, 2), (86400, 2)])
def test_a_shut_door_is_enough_for_a_photo_that_was_taken_minutes_after_the_others(wait, components):
    found = place([replace(photo_of(name, ("lounge",)), taken=wait * n) for n, name in enumerate(ROOMS)])
    assert len(found) == components
    assert max(miss(view, found[0].views[0]) for view in found[0].views) < 0.15


@pytest.mark.parametrize(("finish", "placement"), [(0, "guessed"), (1, "loose")])
def test_a_shut_door_is_a_guess_for_a_room_with_the_same_ceiling_and_tripod(finish, placement):
    def finished(name):
        grid = np.zeros((24, 48, 2))
        grid[[0, -1], :, finish * (name == "lounge")] = 1
        return replace(photo_of(name, ("lounge",)), descriptors=Descriptors(grid))

    views = [view for each in place([finished(name) for name in ROOMS]) for view in each.views]
    assert [view.placement for view in views] == ["matched"] * 3 + [placement]
    assert placement == "loose" or miss(views[3], views[0]) < 0.15


def test_two_rooms_that_could_change_places_are_loose_and_are_offered_both():
    shut = ("study", "bedroom")
    main, *loose = place([replace(photo_of(name, shut), taken=60.0 * (n % 3)) for n, name in enumerate(ROOMS)])
    assert [view.photo.name for view in main.views] == ["hall", "lounge"]
    for each in loose:
        misses = sorted(miss(each.views[0], main.views[0], candidate.motion) for candidate in each.candidates[:2])
        assert misses == pytest.approx([0, 3.14], abs=0.15)
        assert "more than one place" in each.reason


def test_a_place_that_is_only_likely_is_a_guess_that_keeps_its_rivals(monkeypatch):
    monkeypatch.setattr("panoplan.registration.joins.CHANCE_SIGHT", np.inf)
    monkeypatch.setattr("panoplan.registration.joins.STRANGERS", 0.1)
    (main,) = place([photo_of("hall"), photo_of("lounge")])
    (guess,) = main.guesses
    assert (guess.photos, main.views[1].placement) == ((Path("lounge"),), "guessed")
    assert guess.probability == pytest.approx(0.9, abs=0.01)
    assert len(guess.candidates) == 3
    assert guess.candidates[0].motion((1, 2)) == pytest.approx((1, 2))


def test_fixed_photos_stay_where_a_person_put_them_and_the_rest_join_them():
    fixed = {Path("lounge"): upright_at(40, 7, 1.1 * EYE, 0.3)}
    main = register([photo_of(name) for name in ROOMS], fixed=fixed).main()
    assert [view.placement for view in main.views] == ["matched"] * 3 + ["corrected"]
    assert of_pose(main.views[3].pose) == pytest.approx(of_pose(fixed[Path("lounge")]))
    assert max(miss(view, main.views[3]) for view in main.views) < 0.15


@pytest.mark.parametrize(("errors", "trusted"), [((0.1, -0.2, 0.2), True), ((2, -1.5, 0.1), False)])
def test_compass_tags_count_only_if_the_matched_photos_bear_them_out(errors, trusted):
    views = [
        replace(photo_of(name), compass=error - n * np.pi / 2)
        for n, (name, error) in enumerate(zip(ROOMS, (*errors, 0), strict=True))
    ]
    poses = [true_pose(name) for name in ROOMS]
    habits = Habits(views, [Part(views, dict(enumerate(poses[:3]))), Part(views, {3: poses[3]})])
    right, turned = habits.nats(0, 1, np.array([STILL, (1j, 0)]))
    assert (right - turned > 2.5) == trusted


@pytest.mark.parametrize(("degrees", "kept"), [(86.9, 90), (45, 45)])
def test_a_weak_edge_that_is_nearly_square_is_made_square(degrees, kept):
    views = [photo_of("hall"), photo_of("study")]
    edge = PoseEdge(RelativePose(np.array([1.0, 1, 0]), about_z(np.radians(degrees))), None, 2.0)
    parts = [Part(views, {name: view.pose}) for name, view in enumerate(views)]
    ((motion, _),) = edges_between(parts, {(0, 1): [edge]})[0, 1]
    assert np.angle(motion[0], deg=True) == pytest.approx(kept)


def test_one_tripod_and_one_ceiling_correct_a_scale_that_was_estimated_badly():
    views = [photo_of(name) for name in ROOMS]
    scales = common_scales(views, [{n: upright_at(0, 0, height)} for n, height in enumerate([1.4, 1.4, 1.4, 1.25])])
    assert 1.25 * scales[3] == pytest.approx(1.4 * scales[0], rel=0.01)


def test_contact_tells_rooms_side_by_side_from_rooms_on_each_other():
    views = [photo_of(name) for name in ROOMS]
    hall, study = (Part(views, {n: true_pose(name)}).footprint for n, name in enumerate(["hall", "study"]))
    terms = hall.contact(study, np.array([STILL, (1, -1j), (1, 1.5)]))
    beside, over, aside = (dict(zip(footprint.TERMS, each, strict=True)) for each in terms)
    assert (beside["clash"], beside["overlap"], aside["door_on_door"]) == pytest.approx((0, 0, 0), abs=0.01)
    assert min(beside["door_on_door"], over["clash"], over["overlap"], aside["blind_door"]) > 0.5
    assert study.contact(hall, invert(np.array([STILL])))[0] == pytest.approx(terms[0], abs=0.01)


def recognised(name, kind, leads_to):
    view, blank = photo_of(name), np.zeros((40, 80, len(Thing)))
    leads = np.tile(np.eye(3)[DESTINATIONS.index(leads_to)], (40, 80, 1))
    seen = Recognition(blank, blank[..., 0], blank, blank, leads, blank, np.equal(ROOM_KINDS, kind) * 1.0, blank)
    return replace(view, estimate=replace(view.estimate, recognition=seen))


@pytest.mark.parametrize(
    ("kind", "leads_to", "against"),
    [
        ("hall", "room", []),
        ("bedroom", "room", ["odd_rooms"]),
        ("hall", "closet", ["closet_door"]),
        ("storage", "closet", []),
        ("hall", "outside", ["outer_door"]),
        ("outdoors", "outside", []),
    ],
)
def test_a_bedroom_door_objects_to_a_room_that_it_would_not_lead_to(kind, leads_to, against):
    views = [recognised("hall", kind, "room"), recognised("study", "bedroom", leads_to)]
    hall, study = (Part(views, {n: true_pose(name)}).footprint for n, name in enumerate(["hall", "study"]))
    terms = dict(zip(footprint.TERMS, hall.contact(study, np.array([STILL]))[0], strict=True))
    assert [name for name in ("closet_door", "outer_door", "odd_rooms") if terms[name] > 0.5] == against


@given(st.lists(st.complex_numbers(min_magnitude=0.2, max_magnitude=5), min_size=5, max_size=5))
def test_motions_compose_and_invert_as_similarities_do(numbers):
    one, other, point = np.array(numbers[:2]), np.array(numbers[2:4]), np.array(numbers[4:])
    x, y = (as_similarity(one) @ as_similarity(other).inverse())((point[0].real, point[0].imag))
    assert apply(compose(one, invert(other)), point)[0] == pytest.approx(complex(x, y), abs=1e-6)


@settings(max_examples=8)
@given(st.lists(layouts(), min_size=1, max_size=3), st.booleans())
def test_no_room_is_dropped_or_joined_on_its_shape_alone(rooms, pictured):
    views, blank = [], Panorama(np.full((64, 128, 3), 180, np.uint8), np.ones((64, 128), bool))
    for n, layout in enumerate(rooms):
        door = Opening("door", 0, 0, min(layout.wall_lengths[0], 0.9), 0, 2)
        level = LevelView(np.eye(3), estimate_of(replace(layout, openings=(door,))), from_lines=True)
        lines = View.of_lines(Path(str(n)), np.eye(3), level.estimate.boundary)
        views.append(view_of(Path(str(n)), blank, level) if pictured else lines)
    assert sorted([view.photo for view in each.views] for each in place(views)) == [[view.photo] for view in views]
