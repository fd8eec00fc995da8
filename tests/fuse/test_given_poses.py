"""Poses are kept where the photos bear them out, and mended or refused where they do not."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from panoplan.errors import FormatError
from panoplan.formats.mvl import PHOTO_TO_OPTICAL
from panoplan.formats.poses import PoseRow, Poses, read_poses
from panoplan.formats.poses.rows import PHOTO_TO_BODY
from panoplan.fusion.home import plan_of
from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import about, about_z
from panoplan.registration.register import register
from panoplan.runtime.cache import caching


@pytest.fixture(autouse=True)
def matching_each_pair_once():
    with caching(None):
        yield


def registered(views, poses, unit="unstated", heights=None, **options):
    rows = {v.photo: PoseRow.of(p, heights and heights * p.position[2]) for v, p in zip(views, poses, strict=False)}
    return register(views, Poses((rows,), unit), **options)


def moved(poses, by=(0, 0, 0), times=1):
    return [replace(pose, position=pose.position * times + by) for pose in poses]


def positions(found):
    return np.array([view.pose.position for view in found.main().views])


def true(room):
    return np.array([pose.position for pose in room.poses])


def test_metric_poses_are_kept_and_give_the_scale_wherever_the_floor_is(room):
    plan = plan_of(registered(room.views, moved(room.poses, (5, -3, 40))))
    assert (plan.scale_from, plan.warnings) == ("poses", ())
    assert plan.area == pytest.approx(room.truth.area, rel=0.03)
    assert [camera.position for camera in plan.cameras] == pytest.approx(true(room) + np.array([5, -3, 0]), abs=0.04)


@pytest.mark.parametrize(
    ("times", "unit"), [(100, "unstated"), (1.16, "unstated"), (0.87, "unstated"), (1.04, "arbitrary")]
)
def test_poses_in_another_unit_and_on_their_side_are_not_taken_for_metres(room, times, unit):
    found = registered(
        room.views, [p.turned(about((1, 0, 0), np.pi / 2)) for p in moved(room.poses, times=times)], unit
    )
    assert (found.metric, len(found.warnings)) == (False, unit == "unstated")
    assert np.linalg.norm(positions(found), axis=1) == pytest.approx(np.linalg.norm(true(room), axis=1), rel=0.02)


@pytest.mark.parametrize("word", [{"unit": "metres"}, {"heights": 1}])
def test_poses_that_are_said_to_be_metres_outweigh_the_pictures(room, word):
    found = registered(room.views, moved(room.poses, times=1.2), **word)
    assert (found.metric, found.warnings) == (True, ())
    assert positions(found) == pytest.approx(1.2 * true(room), abs=0.04)


def test_camera_heights_that_are_too_high_move_no_metric_pose(room):
    found = registered(room.views, room.poses, heights=1.08)
    assert positions(found) == pytest.approx(true(room), abs=0.03)
    assert (found.metric, "were not used" in found.warnings[0]) == (True, True)


def test_a_wrong_pose_is_left_out_and_a_missing_one_is_found(room, other_room):
    wrong = replace(room.poses[2], photo_to_world=about_z(2) @ room.poses[2].photo_to_world)
    found = registered([*room.views, other_room.views[0]], [*room.poses[:2], wrong])
    assert [(view.photo.name, view.placement) for view in found.main().views] == [
        ("0", "given"),
        ("1", "given"),
        ("3", "matched"),
    ]
    assert positions(found) == pytest.approx(true(room)[[0, 1, 3]], abs=0.06)
    assert [each.reason[:21] for each in found.components[1:]] == ["the file of poses has", "its pose does not fit"]


def test_heights_tell_the_storeys_and_folders_name_them(room, other_room):
    views, names = (
        [*other_room.views, *room.views],
        {"a": [v.photo for v in other_room.views], "b": [v.photo for v in room.views]},
    )
    plan = plan_of(registered(views, [*moved(other_room.poses, (0, 0, 2.8)), *room.poses], storeys=names))
    assert [(each.name, each.elevation) for each in plan.storeys] == [("b", 0), ("a", pytest.approx(2.8, abs=0.05))]
    assert {c.photo.name: plan.rooms[c.room].storey for c in plan.cameras} == {
        v.photo.name: v in other_room.views for v in views
    }
    assert plan.area == pytest.approx(room.truth.area + other_room.truth.area, rel=0.04)


def test_poses_from_the_world_to_the_camera_are_refused_by_name(room):
    optical = [(pose.position, pose.photo_to_world @ PHOTO_TO_OPTICAL.T) for pose in room.poses]
    with pytest.raises(FormatError, match="seem to run from the world to the camera, and"):
        registered(room.views, [Pose(-turn.T @ at, turn.T @ PHOTO_TO_OPTICAL) for at, turn in optical])
    with pytest.raises(FormatError, match="x forward and z up"):
        registered(
            room.views, [Pose(p.position, p.photo_to_world @ PHOTO_TO_BODY.T @ PHOTO_TO_OPTICAL) for p in room.poses]
        )
    with pytest.raises(FormatError, match="do not fit the photos"):
        registered(room.views, room.poses[1:] + room.poses[:1])


@pytest.mark.parametrize("stamps", [[1, 2, 3], [0.5, 1, 1.5], [1700000000.21, 1700000003.5, 1700000004.9]])
def test_time_stamps_find_their_photos_when_the_first_frame_is_lost(room, tmp_path, stamps):
    views = [replace(view, photo=Path(f"frame_{number}.jpg")) for number, view in enumerate(room.views, 1)]
    lines = (
        " ".join(map(str, [stamp, *PoseRow.of(p).numbers])) for stamp, p in zip(stamps, room.poses[1:], strict=True)
    )
    (tmp_path / "poses.txt").write_text("\n".join(lines))
    found = register(views, read_poses(tmp_path / "poses.txt", [view.photo for view in views]))
    assert [view.placement for view in found.views] == ["matched", "given", "given", "given"]
    assert positions(found) == pytest.approx(true(room), abs=0.06)
