"""Poses that are wrong, huge or written to another convention give right labels, or none and the cause."""

from pathlib import Path

import numpy as np
import pytest
from datasets.folders import photo, write
from multiview.test_pseudolabel import NAMES, SEEN, mean_iou, optical, save, write_mvl

import panoplan
from panoplan.formats.datasets.posed import read_scenes
from panoplan.formats.poses import decode_poses, read_poses
from panoplan.geometry.rotation import from_quaternion


def inverted(position, quaternion):
    return -from_quaternion(quaternion).T @ position, quaternion * (-1, -1, -1, 1)


def label(root, change, **options):
    lines = []
    for view, name in enumerate(NAMES):
        position, quaternion = change(*map(np.array, optical(view, np.eye(3))))
        photo(root / f"photos/{name}.png", 16)
        save(root / f"estimates/{name}.npz", SEEN.latitudes[view])
        lines.append(" ".join(map(str, [name, *position, *quaternion])))
    write(root / "photos/poses.txt", "\n".join(lines))
    return panoplan.pseudolabel(root / "photos", root / "out", estimates=root / "estimates", **options)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (inverted, "seem to run from the world to the camera, and"),
        (lambda at, turn: (at, np.roll(turn, 1)), "seem to have w first"),
        (lambda at, turn: (inverted(at, turn)[0], np.roll(inverted(at, turn)[1], 1)), "COLMAP"),
        (lambda at, turn: (at, turn[[3, 2, 1, 0]] * (1, 1, -1, -1)), "OpenGL"),
        (lambda at, turn: (0 * at, turn), "in one place"),
    ],
)
def test_poses_of_another_convention_give_no_labels(tmp_path, change, cause):
    result = label(tmp_path, change)
    assert (result.files, len(result.problems)) == ([], 1)
    assert cause in result.problems[0].cause


def test_map_coordinates_lose_no_precision(tmp_path):
    label(tmp_path / "near", lambda at, turn: (at, turn), recipe="360-mlc")
    label(tmp_path / "far", lambda at, turn: (np.add(at, (512_345, 0, 5_412_345)), turn), recipe="360-mlc")
    assert mean_iou(tmp_path / "far/out") == pytest.approx(mean_iou(tmp_path / "near/out"), abs=0.01)


def test_one_camera_height_in_centimetres_costs_only_its_frame(tmp_path):
    write_mvl(tmp_path / "data")
    file = tmp_path / f"data/geometry_info/{NAMES[0]}.json"
    file.write_text(file.read_text().replace('"cam_h": 1.5', '"cam_h": 150'))
    result = panoplan.pseudolabel(tmp_path / "data", tmp_path / "out", estimates=tmp_path / "estimates")
    assert (len(result.files), "height is 150" in result.problems[0].cause) == (7, True)


def test_a_title_that_names_the_columns_is_followed():
    (row,) = decode_poses("# stamp qw qx qy qz tx ty tz\n7 0.8 0 0.6 0 1 2 3")
    (usual,) = decode_poses("7 1 2 3 0 0.6 0 0.8")
    assert (row.pose.position.tolist(), (row.pose.photo_to_world == usual.pose.photo_to_world).all()) == ([1, 2, 3], 1)


def test_a_spreadsheets_spaces_and_exponents_are_read(tmp_path):
    text = "photo,x,y,z,qx,qy,qz,qw,camera_height\nmy\xa0hall.jpg,1,2,3,0,0,0,1,1.45E+00"
    (tmp_path / "poses.csv").write_text(text, "utf-8")
    assert [row.camera_height for row in read_poses(tmp_path / "poses.csv", [Path("my hall.jpg")]).rows.values()] == [
        1.45
    ]


@pytest.mark.parametrize(
    ("name", "split"), [("evaluation_test", "test"), ("pretrained_testSet", "test"), ("latest_train", "train")]
)
def test_a_list_of_test_rooms_is_known_by_its_words(tmp_path, name, split):
    write(tmp_path / "geometry_info/a.json", {"translation": [0, 0, 0], "quaternion": [0, 0, 0, 1]})
    write(tmp_path / f"scene_list__{name}.json", {"room": ["a"]})
    assert read_scenes(tmp_path).scenes[0].split == split


def test_a_subfolder_named_test_is_set_aside(tmp_path):
    for folder in ("flat", "test"):
        photo(tmp_path / folder / "a.png", 16)
    assert [scene.split for scene in read_scenes(tmp_path).scenes] == [None, "test"]
