"""The MVL format as its toolkit keeps it."""

import numpy as np
import pytest
from datasets.folders import write

from panoplan import FormatError
from panoplan.formats.datasets.posed import read_scenes
from panoplan.formats.mvl import encode_phi_coords, read_phi_coords
from panoplan.geometry.sphere import column_longitudes

FROM_THE_SEAM = 2 * np.pi * np.arange(1024) / 1024 - np.pi


def lines(longitudes):
    return np.array([0.5 + 0.2 * np.sin(longitudes), -0.6 + 0.2 * np.cos(longitudes)])


def test_columns_start_at_the_seam(tmp_path):
    theirs, ours, file = -lines(FROM_THE_SEAM), lines(column_longitudes(1024)), tmp_path / "a.npz"
    np.savez(file, phi_coords=theirs)
    assert read_phi_coords(file) == pytest.approx(ours, abs=1e-5)
    file.write_bytes(encode_phi_coords(ours))
    saved = dict(np.load(file))
    assert set(saved) == {"phi_coords", "centred_phi_coords"}
    assert saved["phi_coords"] == pytest.approx(theirs, abs=1e-5)
    assert read_phi_coords(file) == pytest.approx(ours, abs=1e-7)
    np.savez(file, **saved | {"phi_coords": theirs / 2})
    assert read_phi_coords(file) == pytest.approx(ours / 2, abs=1e-5)


def test_a_hidden_corner_stays_a_jump(tmp_path):
    np.save(tmp_path / "a.npy", np.repeat([[-0.3, -0.6], [0.4, 0.8]], 32, 1))
    assert set(read_phi_coords(tmp_path / "a.npy")[0]) == {0.3, 0.6}


@pytest.mark.parametrize(
    ("name", "besides"), [("a.npz", {"recipe": "paper"}), ("labels/phi_coords/s0_room00001_002.npz", {})]
)
def test_the_first_versions_files_keep_their_columns(tmp_path, name, besides):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    np.savez(tmp_path / name, phi_coords=-lines(column_longitudes(1024)), **besides)
    assert read_phi_coords(tmp_path / name) == pytest.approx(lines(column_longitudes(1024)), abs=1e-9)


@pytest.fixture
def data(tmp_path):
    data = tmp_path / "mvl_challenge/assets/data/mvl_data"
    for frame in "a_room0_1", "a_room0_2", "b_room0_1":
        write(data / f"geometry_info/{frame}.json", {"translation": [0, 0, 0], "quaternion": [0, 0, 0, 1]})
    return data


def splits(root):
    found = read_scenes(root)
    assert not found.problems
    return {scene.name: scene.split for scene in found.scenes}


def test_scene_lists_are_found_where_the_toolkit_keeps_them(tmp_path, data):
    lists, a, b = tmp_path / "mvl_challenge/data/scene_list", ["a_room0_1", "a_room0_2"], ["b_room0_1"]
    write(lists / "scene_list___merged_all_data.json", {"a_room0": a, "b_room0": b})
    write(lists / "scene_list__warm_up_training_set.json", {"a_room0": a, "not_downloaded": ["c_room0_1"]})
    pilot = write(lists / "scene_list__warm_up_pilot_set.json", {"b_room0": b})
    assert splits(data) == {"a_room0": "train", "b_room0": "test"}
    assert splits(pilot) == {"b_room0": "test"}
    with pytest.raises(FormatError, match="copy it into the folder that holds geometry_info"):
        read_scenes(pilot.rename(tmp_path / pilot.name))


def test_with_no_list_the_challenges_labelled_rooms_are_still_kept_for_testing(data):
    write(data / "labels/gt/b_room0_1.npz", "")
    assert splits(data) == {"a_room0": None, "b_room0": "test"}
