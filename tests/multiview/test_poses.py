"""Pose files as people save them, and the MVL format's own files."""

import contextlib
import json
import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from panoplan import FormatError
from panoplan.formats.mvl import decode_geometry, encode_geometry, encode_phi_coords, read_phi_coords
from panoplan.formats.poses import decode_poses, encode_poses, read_poses
from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import about

TUM = "7 1.2 0.05 -0.4 0 0.70711 0 0.70711\n"
CSV = "photo,x,y,z,qx,qy,qz,qw\n7,1.2,0.05,-0.4,0,0.70711,0,0.70711\n"
rotations = st.builds(about, st.tuples(*[st.floats(-1, 1)] * 2, st.floats(0.1, 1)), st.floats(-np.pi, np.pi))


@pytest.mark.parametrize(
    "text",
    [
        TUM,
        CSV,
        f"# stamp tx ty tz qx qy qz qw\r\n\r\n{TUM}",
        f"Ground floor\n{TUM}".replace(" ", "\t"),
        TUM.replace(" ", ","),
        TUM.replace(" ", ", "),
        TUM.replace(" ", ";").replace(".", ","),
        f"Survey of May 3\n\n{CSV.upper()},,,\n".replace(",", ";").replace(".", ","),
        "qw,qx,qy,qz,Time stamp,tx (m),ty (m),tz (m),note\n0.70711,0,0.70711,0,7,1.2,0.05,-0.4,hall",
        "time,x (mm),y (mm),z (mm),qx,qy,qz,qw,file\n1.5,1200,50,-400,0,0.70711,0,0.70711,7",
    ],
)
def test_a_pose_reads_the_same_however_it_is_saved(text):
    (row,) = decode_poses(text)
    assert (row.name, *row.pose.position) == ("7", 1.2, 0.05, -0.4)
    assert row.pose.photo_to_world @ (0, 1, 0) == pytest.approx((1, 0, 0))  # it looks along the world's x
    assert row.pose.photo_to_world @ (0, 0, 1) == pytest.approx((0, -1, 0))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no poses"),
        (TUM + "8 1 2 3 0 0 1\n", "line 2: a pose is eight values"),
        ("8 9 1 2 3 0 0 0 1\n", "eight values"),
        (TUM.replace("1.2", "nan"), "its x is 'nan'"),
        ("1 0 0 0 0 0 0 2", "length 2"),
        (CSV.replace("1.2", "1,2"), "more cells"),
    ],
)
def test_a_bad_pose_names_its_line_and_cause(text, cause):
    with pytest.raises(FormatError, match=cause):
        decode_poses(text)


@given(st.lists(st.sampled_from([*CSV.replace("\n", ",\n,").split(","), " ", ",", ";", '"', "#", "1e999", "\0"])))
def test_any_text_is_read_or_refused(parts):
    for joint in ("", ",", " "):
        with contextlib.suppress(FormatError):
            assert all(
                np.isfinite(row.pose.photo_to_world).all() for row in decode_poses(joint.join(parts)) if row.numbers
            )


@pytest.mark.parametrize(
    ("names", "photos", "order"),
    [
        (["B.JPG", "a"], ["a.jpg", "b.jpg"], [1, 0]),
        (["C:\\shots\\my hall.jpg", "x/a.jpg"], ["x/a.jpg", "y/a.jpg", "my hall.jpg"], [1, None, 0]),
        (["12.000", "7"], ["frame_0007.jpg", "frame_0012.jpg"], [1, 0]),
        (["1700.5", "1600.5"], ["p10.jpg", "p9.jpg"], [0, 1]),
        (["0", "1"], ["1.jpg", "2.jpg"], [0, 1]),
        (["a.jpg"], ["x/a.jpg", "y/a.jpg"], "fits both"),
        (["a", "a.jpg"], ["a.jpg"], "different poses"),
        (["c"], ["a.jpg"], "none of its 1 poses"),
    ],
)
def test_rows_find_their_photos(tmp_path, names, photos, order):
    file, photos = tmp_path / "poses.txt", [Path(photo) for photo in photos]
    file.write_text("".join(f"{name} {x} 0 0 0 0 0 1\n" for x, name in enumerate(names)))
    if isinstance(order, str):
        with pytest.raises(FormatError, match=order):
            read_poses(file, photos)
    else:
        rows = read_poses(file, photos).rows
        assert [rows[photo].pose.position[0] if photo in rows else None for photo in photos] == order


@pytest.mark.parametrize(
    ("stamps", "numbers", "wanted"),
    [
        (np.arange(3, 300) / 30, [0, 60, 120, 180], [None, 2, 4, 6]),
        (np.arange(3, 120) / 30, [1, 2, 3, 4], [0.5, 1.5, 2.5, 3.5]),
        (np.array([2, 3, 6, 8]) / 2, range(1, 10), [None, None, 1, 1.5, None, None, 3, None, 4]),
        (1.7e9 + np.arange(50) / 10, [1700000001001, 1700000002999], [1.7e9 + 1, 1.7e9 + 3]),
    ],
    ids=["by frame number", "a frame a second", "keyframes", "named in milliseconds"],
)
def test_one_pairing_of_a_trajectory_is_the_true_one(tmp_path, stamps, numbers, wanted):
    (tmp_path / "poses.txt").write_text("".join(f"{stamp:.6f} 0 0 0 0 0 0 1\n" for stamp in stamps))
    photos = [Path(f"frame{number}.jpg") for number in numbers]
    pairings = read_poses(tmp_path / "poses.txt", photos).pairings
    assert wanted in [[float(each[photo].name) if photo in each else None for photo in photos] for each in pairings]


@pytest.mark.parametrize("lost", ["nan " * 7, "0 " * 7, "1 2 3 0 0 0 0"])
def test_a_lost_frame_keeps_its_place_in_the_order(tmp_path, lost):
    (tmp_path / "poses.txt").write_text(f"0.3 {lost}\n{TUM}")
    assert list(read_poses(tmp_path / "poses.txt", [Path("a.jpg"), Path("b.jpg")]).rows) == [Path("b.jpg")]


SHOT = {"rotation": [1.2092, -1.2092, 1.2092], "translation": [2, 3, -1], "camera": "v2 ricoh"}
OTHERS = {
    "images.txt": "# Image list\n9 0.5 0.5 -0.5 0.5 2 3 -1 1 day 1/a.JPG\n" + "1.5 2.5 -1 " * 20_000,
    "images.bin": struct.pack("<QI7dI", 1, 9, 0.5, 0.5, -0.5, 0.5, 2, 3, -1, 1)
    + b"a.jpg\0"
    + struct.pack("<Q2dq", 1, 1, 2, -1),
    "reconstruction.json": json.dumps(
        [{"shots": {}}, {"points": {"1": {"color": [1, 2, 3]}}, "shots": {"a.jpg": SHOT}}]
    ),
    "pano-poses.csv": "# pano poses v1.0: ID; filename; timestamp; pano_pos_x; pano_pos_y; pano_pos_z; pano_ori_w; "
    "pano_ori_x; pano_ori_y; pano_ori_z\n0; a.jpg; 1600000000.5; 1; 2; 3; 1; 0; 0; 0",
    "kitti.txt": "0 0 1 1 -1 0 0 2 0 -1 0 3",
}


@pytest.mark.parametrize("name", OTHERS)
def test_other_programs_files_give_a_level_camera_that_looks_along_x(tmp_path, name):
    content = OTHERS[name] if isinstance(OTHERS[name], bytes) else OTHERS[name].encode()
    (tmp_path / name).write_bytes(content)
    poses = read_poses(tmp_path if name.startswith("images") else tmp_path / name, [Path("a.jpg")])
    (row,) = poses.rows.values()
    assert poses.unit == {"pano-poses.csv": "metres", "kitti.txt": "unstated"}.get(name, "arbitrary")
    assert row.pose.position == pytest.approx([1, 2, 3], abs=1e-4)
    assert row.pose.photo_to_world == pytest.approx(np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]), abs=1e-4)
    for end in range(0, min(len(content), 200), 7):
        (tmp_path / name).write_bytes(content[:end])
        with contextlib.suppress(FormatError):
            read_poses(tmp_path / name, [Path("a.jpg")])


@pytest.mark.parametrize(
    ("heading", "cell"), [("Camera height (cm)", "145"), ("cam_h", "1.45"), ("camera_height", "145cm")]
)
def test_a_cameras_height_is_read_in_its_unit(heading, cell):
    head, row = CSV.split()
    assert decode_poses(f"{head},{heading}\n{row},{cell}")[0].camera_height == pytest.approx(1.45)


@given(rotations)
def test_writing_then_reading_gives_the_same_pose(rotation):
    pose = Pose(np.array([1.0, -2, 3]), rotation)
    for again in (
        decode_poses(encode_poses({"a,b": (pose, 1.4)}))[0],
        decode_geometry(json.loads(encode_geometry(pose, 1.4))),
    ):
        assert np.allclose(again.pose.photo_to_world, rotation, atol=1e-6)
        assert (*again.pose.position, again.camera_height) == pytest.approx((1, -2, 3, 1.4))


def test_phi_coords_grow_downwards_and_bad_ones_are_refused(tmp_path):
    lines, file = np.repeat([[0.5], [-0.6]], 64, 1), tmp_path / "a.npz"
    file.write_bytes(encode_phi_coords(lines))
    assert np.load(file)["phi_coords"][:, 0] == pytest.approx([-0.5, 0.6])
    np.save(tmp_path / "a.npy", np.vstack([np.where(np.arange(64) == 5, np.nan, -lines), np.zeros(64)]))
    assert read_phi_coords(tmp_path / "a.npy") == pytest.approx(lines)
    for array in (lines, np.degrees(-lines), -lines.T, np.array([None]), np.zeros((2, 10**6))):
        np.savez_compressed(file, phi_coords=array)
        with pytest.raises(FormatError):
            read_phi_coords(file)
