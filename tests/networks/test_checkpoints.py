import argparse
import json
import os
import pickle
import sys

import numpy as np
import pytest
import torch

import panoplan
from panoplan.inference.model import load_model
from panoplan.networks.architectures import untrained
from panoplan.networks.checkpoints import read_checkpoint
from panoplan.networks.storage import load_network

ZERO = torch.zeros(1)


class MakesAFolder:
    def __init__(self, folder):
        self.folder = folder

    def __reduce__(self):
        return os.mkdir, (str(self.folder),)


def layers(depth):
    return {f"transformer.layers.{index}.0.norm.bias": ZERO for index in range(depth)}


@pytest.fixture(scope="module")
def weights():
    torch.manual_seed(0)
    return untrained("horizonnet-resnet18-no-lstm").state_dict()


@pytest.mark.parametrize(
    ("name", "count", "key", "shape"),
    [
        ("horizonnet-resnet50", 448, "reduce_height_module.ghc_lst.3.layer.0.layers.0.1.weight", (1024, 2048, 3, 3)),
        ("lgt-net", 532, "transformer.layers.6.0.fn.attend.relative_pos_embed.rpe_table", (31, 8)),
        ("lgt-net-6", 508, "transformer.layers.5.0.fn.relative_pos_embed.rpe_table", (129, 8)),
    ],
)
def test_the_weights_are_the_published_ones(name, count, key, shape):
    with torch.device("meta"):
        state = untrained(name).state_dict()
    assert (len(state), state[key].shape) == (count, shape)


@pytest.mark.parametrize("zipped", [True, False])
def test_a_training_checkpoint_loads_with_its_prefix_scores_and_settings(tmp_path, weights, zipped):
    content = {
        "state_dict": {f"module.{name}": value for name, value in weights.items()},
        "best_valid_score": np.float64(0.8),
        "args": argparse.Namespace(scores=np.ones(3)),
    }
    torch.save(content, tmp_path / "best.pth.tar", _use_new_zipfile_serialization=zipped)
    torch.testing.assert_close(load_network(tmp_path / "best.pth.tar").state_dict(), weights)


def test_a_checkpoint_measures(run, tmp_path, weights):
    torch.save({"kwargs": {"backbone": "resnet18", "use_rnn": False}, "state_dict": weights}, tmp_path / "mine.pth")
    assert run("measure", panoplan.DEMO_PHOTO, "--model", "mine.pth", "--format", "json", "-o", "out")[0] == 0
    assert json.loads((tmp_path / "out" / "hotel-room.json").read_text())["scale_from"] == "estimated"


@pytest.mark.parametrize(("content", "name"), [(layers(8), "lgt-net"), ({"net": layers(6)}, "lgt-net-6")])
def test_the_weights_tell_lgt_nets_depth(tmp_path, content, name):
    torch.save(content, tmp_path / "best.pkl")
    assert read_checkpoint(tmp_path / "best.pkl")[0] == name


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (layers(7), "LGT-Net of depth 7"),
        ({"backbone": "densenet121", "state_dict": {"reduce_height_module.x": ZERO}}, "on densenet121"),
        ({"backbone": "resnet18", "state_dict": {"reduce_height_module.x": ZERO}}, "weights do not fit"),
        ({"fc.bias": ZERO}, "neither"),
        ({"state_dict": {"reduce_height_module.x": np.zeros(1)}}, "no weights"),
        ([ZERO], "no weights"),
    ],
)
def test_another_network_stops_and_says_why(tmp_path, content, cause):
    torch.save(content, tmp_path / "other.pkl")
    with pytest.raises(panoplan.ModelError, match=cause):
        load_network(tmp_path / "other.pkl")


@pytest.mark.parametrize("load", [load_model, load_network])
def test_a_missing_damaged_or_hostile_checkpoint_stops_and_runs_nothing(tmp_path, load):
    file, hostile = tmp_path / "best.pkl", {"args": MakesAFolder(tmp_path / "made")}
    with pytest.raises(panoplan.ModelError, match="no model at"):
        load(file)
    torch.save(hostile, file)
    zipped = file.read_bytes()
    for content, cause in [
        (zipped, "pickled code.*mkdir"),
        (pickle.dumps(hostile, 2), "pickled code.*mkdir"),
        (pickle.dumps(hostile, 5), "not written by torch"),
        (zipped[:200], "damaged"),
        (b"", "damaged"),
    ]:
        file.write_bytes(content)
        with pytest.raises(panoplan.ModelError, match=cause):
            load(file)
    assert not (tmp_path / "made").exists()


def test_a_checkpoint_without_torch_asks_for_the_train_extra(tmp_path, monkeypatch):
    (tmp_path / "mine.pth").touch()
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "panoplan.networks.device", raising=False)
    with pytest.raises(panoplan.ModelError, match=r"mine\.pth needs the train extra"):
        load_model(tmp_path / "mine.pth")
