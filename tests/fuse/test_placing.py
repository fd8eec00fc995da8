from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import estimate_of

from panoplan.fusion.home import plan_of
from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.rotation import about, about_z, angle_between
from panoplan.inference.model import load_model
from panoplan.inference.upright import LevelView
from panoplan.photo.panorama import Panorama
from panoplan.registration import reading
from panoplan.registration.agreement import relative_pose
from panoplan.registration.epipolar import RayPairs, likely_directions, refined
from panoplan.registration.groups import Groups
from panoplan.registration.matching import match_features
from panoplan.registration.place import place
from panoplan.registration.pose_edges import PoseEdge
from panoplan.registration.products import dot_products
from panoplan.registration.reading import read_views, wrongly_turned
from panoplan.registration.register import register
from panoplan.registration.view import view_of


def relevelled(view, turn, from_lines=True, layout=None, name="relevelled"):
    """A view whose level frame is the room's, turned."""
    level = LevelView(
        turn @ view.photo_to_room, estimate_of(layout or view.layout.turned(heading_of(turn))), from_lines
    )
    return view_of(Path(name), Panorama(view.pixels, np.ones(view.pixels.shape[:2], bool)), level)


def errors(views, true):
    """Of each photo against the first: metres and degrees."""
    found = [Pose(view.pose.position, view.pose.photo_to_world @ view.photo_to_level) for view in views]
    offsets = [(relative_pose(found[0], a), relative_pose(true[0], b)) for a, b in zip(found, true, strict=True)]
    metres = [true[0].position[2] * np.linalg.norm(a.position - b.position) for a, b in offsets]
    return max(metres), max(abs(np.degrees(heading_of(a.rotation.T @ b.rotation))) for a, b in offsets)


@given(st.integers(0, 10**6))
def test_the_direction_to_a_camera_is_found_among_false_matches(seed):
    rng = np.random.default_rng(seed)
    points, camera = rng.uniform(-4, 4, (60, 3)) * (1, 1, 0.4), np.r_[about_z(rng.uniform(0, 7))[0, :2], 0.1]
    seen = np.where(rng.random((60, 1)) < 0.5, rng.normal(size=(60, 3)), points - camera)
    ours, theirs = np.linalg.norm([points, seen], axis=2, keepdims=True)
    pairs = RayPairs(points / ours, seen / theirs @ about_z(0.005), (theirs / ours)[:, 0])
    _, rough = next(likely_directions(pairs, np.ones(60), 1))
    assert angle_between(refined(pairs, rough, 0.01)[0], camera) < np.radians(1)


@pytest.mark.parametrize("count", [0, 1, 70])
def test_byte_descriptors_multiply_exactly(count):
    rows, columns = np.split(np.random.default_rng(0).integers(200, 256, (count + 33, 128), np.uint8), [count])
    assert (dot_products(rows, columns) == rows.astype(int) @ columns.T).all()


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_keypoints_on_every_face_match_themselves_after_quarter_turns(room, quarters):
    turn = about_z(-quarters * np.pi / 2)
    ours, theirs = room.views[0].features, relevelled(room.renders[0], turn).features
    matches = match_features(ours, theirs)[quarters]
    assert set(ours.faces[matches.first]) == set(range(6))
    assert np.mean((ours.rays[matches.first] * (theirs.rays[matches.second] @ turn)).sum(1) > 0.9999) > 0.95


def test_photos_are_placed_however_they_were_levelled_and_another_room_is_kept_apart(room, other_room):
    odd = relevelled(room.renders[1], about_z(np.pi / 2)), relevelled(room.renders[2], about_z(0.6), from_lines=False)
    main, other = place([room.views[0], *odd, room.views[3], *other_room.views])
    assert [view.placement for view in (*main.views, *other.views)] == ["matched"] * 4 + ["loose"] * 2
    metres, degrees = errors(main.views, room.poses)
    assert metres < 0.05
    assert degrees < 0.5
    assert other.loose


def test_a_stranger_is_not_placed_though_its_room_has_the_same_shape(room, other_room):
    stranger = relevelled(other_room.renders[0], np.eye(3), layout=room.renders[1].layout)
    main, loose = place([*room.views[:3], stranger])
    assert (len(main.views), loose.views[0].photo) == (3, stranger.photo)


@pytest.mark.parametrize(("bare", "count"), [(False, 1), (True, 2)])
def test_one_edge_does_not_put_a_photo_in_a_room_whose_photos_it_fails_to_match(room, bare, count):
    pixels = [np.full_like(each.pixels, 200) if bare else each.pixels for each in room.renders]
    views = [room.view(room.renders[n], str(n), pixels[n]) for n in range(4)]
    poses = [
        Pose(pose.position, pose.photo_to_world @ view.photo_to_level.T)
        for pose, view in zip(room.poses, views, strict=True)
    ]
    groups = Groups(views, dict(enumerate(poses[:3])))
    groups.join({(0, 3): [PoseEdge(relative_pose(poses[0], poses[3]), None, 10.0)]}, 8.0)
    assert len(groups.poses) == count


def test_a_repeated_photo_stands_where_its_twin_does(room):
    (group,) = place([*room.views[:2], room.views[0]])
    assert group.views[2].pose.position == pytest.approx(group.views[0].pose.position, abs=0.005)


def test_photos_with_no_keypoints_give_a_plan_of_the_first_alone(room):
    blank = [room.view(each, str(n), np.full_like(each.pixels, 200)) for n, each in enumerate(room.renders[:2])]
    plan = plan_of(register(blank))
    assert (len(plan.cameras), len(plan.unplaced), len(plan.warnings)) == (2, 1, 1)


def test_a_photo_that_the_network_turned_over_is_told_from_one_taken_upside_down(room):
    over = relevelled(room.renders[0], about((1, 0, 0), np.pi), layout=room.renders[0].layout)
    assert wrongly_turned([over, *room.views[1:]]) == [True, False, False, False]
    taken_over = replace(room.views[0], photo_to_level=np.diag([1.0, -1, -1]))
    assert not any(wrongly_turned([taken_over, *room.views[1:]]))


def test_a_wrongly_turned_photo_is_read_again_as_it_was_taken(room, tmp_path, monkeypatch):
    room.save(tmp_path, 1)
    model = load_model()
    upside_down = replace(model, run=lambda photo: {**model.run(photo), "up": next(ups)})
    ups = iter(np.array([[[0.0, 0, -1]], [[0, 0, 1]], [[0, 0, -1]]]))
    monkeypatch.setattr(reading, "wrongly_turned", lambda views: [view.photo_to_level[2, 2] < 0 for view in views])
    (view,), _ = read_views([tmp_path / "0.jpg"], upside_down)
    assert (view.photo_to_level[2, 2] > 0.9, list(ups)) == (True, [])
