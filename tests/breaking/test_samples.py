"""Files that an earlier panoplan wrote still open. The room and the plan are tested beside their formats."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from made_up import layout_of

from panoplan.formats.mvl import read_phi_coords
from panoplan.formats.poses import read_poses
from panoplan.inference.estimate import boundary_from
from panoplan.inference.model import load_model
from panoplan.labelling.writing import check_free

SAMPLES = Path(__file__).parents[1] / "samples"


def test_a_pseudo_label_opens_and_is_known_for_one(tmp_path):
    file = shutil.copy(SAMPLES / "pseudo-label-1.npz", tmp_path)
    assert read_phi_coords(Path(file))[:, 0] == pytest.approx([0.8220, -0.9312], abs=1e-4)
    check_free(tmp_path, iter(["pseudo-label-1"]), tmp_path / "pseudolabels.json")


def test_poses_open():
    hall, cafe = read_poses(SAMPLES / "poses-1.csv", [Path("hall.jpg"), Path("upstairs/café, west.jpg")]).rows.values()
    assert (*hall.pose.position, hall.camera_height, *cafe.pose.position) == (1, 2, 1.45, 1.45, -3, 0.5, 4.3)
    assert hall.pose.photo_to_world == pytest.approx(np.eye(3), abs=1e-6)
    assert cafe.pose.photo_to_world @ (0, 1, 0) == pytest.approx((-1, 0, 0), abs=1e-6)


def test_a_model_runs():
    """It has the format's marks, input and output, and sees one box in every photo."""
    model = load_model(SAMPLES / "model-1.onnx").lines_only
    said = boundary_from(model.run(np.zeros((model.width // 2, model.width, 3), np.uint8)), 0)
    assert said.latitudes == pytest.approx(layout_of().boundary(256).latitudes, abs=1e-6)
