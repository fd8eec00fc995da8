"""Pose files as people save them, and the MVL format's own files."""

import contextlib
import json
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
            assert all(np.isfinite(row.pose.photo_to_world).all() for row in decode_poses(joint.join(parts)))


@pytest.mark.parametrize(
    ("names", "photos", "order"),
    [
        (["B.JPG", "a"], ["a.jpg", "b.jpg"], [1, 0]),
        (["C:\\shots\\my hall.jpg", "x/a.jpg"], ["x/a.jpg", "y/a.jpg", "my hall.jpg"], [1, None, 0]),
        (["12.000", "7"], ["frame_0007.jpg", "frame_0012.jpg"], [1, 0]),
        (["1700.5", "1600.5"], ["p10.jpg", "p9.jpg"], [0, 1]),
        (["0", "1"], ["1.jpg", "2.jpg"], "no photo has the number 0"),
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
        rows = read_poses(file, photos)
        assert [rows[photo].pose.position[0] if photo in rows else None for photo in photos] == order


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
