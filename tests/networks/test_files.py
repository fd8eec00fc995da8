import json
import subprocess
import sys

import numpy as np
import onnx
import pytest
import torch

import panoplan
from panoplan.formats.model import DEFAULT_MODEL
from panoplan.inference.model import load_model, model_of
from panoplan.networks.averaged import Averaged
from panoplan.networks.catalogue import new_network
from panoplan.networks.lgt_net import LGTNet
from panoplan.networks.resnet import ResNet
from panoplan.networks.storage import load_network, save_network
from panoplan.photo.open import open_panorama


def with_statistics(network):
    network(torch.randint(256, (1, 128, 256, 3), dtype=torch.uint8))
    return network


def assert_round_trip(network, file):
    loaded = load_network(file)
    assert (type(loaded), loaded.name, loaded.width) == (type(network), network.name, network.width)
    assert loaded.state_dict().keys() == network.state_dict().keys()
    assert all(map(torch.equal, loaded.state_dict().values(), network.state_dict().values()))
    photo = open_panorama(panoplan.DEMO_PHOTO, 672).pixels
    by_onnx, by_torch = load_model(file).run(photo), model_of(network).run(photo)
    for name in network.outputs:
        np.testing.assert_allclose(by_onnx[name], by_torch[name], atol=1e-4)


@pytest.fixture(scope="module")
def averaged(tmp_path_factory):
    torch.manual_seed(0)
    network = Averaged(*(with_statistics(new_network("horizonnet-resnet18", 256, pretrained=False)) for _ in range(2)))
    return network, save_network(network, tmp_path_factory.mktemp("mine") / "model.onnx", "{}")


def test_an_average_of_horizonnets_loads_back_and_runs_the_same(averaged):
    assert_round_trip(*averaged)


def test_lgt_net_loads_back_and_runs_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr("panoplan.networks.lgt_net.ResNet", lambda name: ResNet("resnet18"))  # quicker to export
    network = with_statistics(LGTNet(256, depth=6))
    assert_round_trip(network, save_network(network, tmp_path / "model.onnx", "{}"))


def test_a_saved_horizonnet_measures_without_torch_and_at_an_estimated_scale(averaged, tmp_path):
    without_torch = "import sys; sys.modules['torch'] = None; from panoplan.cli import main; main()"
    arguments = "measure", panoplan.DEMO_PHOTO, "--model", averaged[1].parent, "--format", "json", "-o", tmp_path
    subprocess.run([sys.executable, "-c", without_torch, *arguments], check=True)
    room = json.loads((tmp_path / "hotel-room.json").read_text())
    assert room["scale_from"] == "estimated"
    assert room["camera_height"] == pytest.approx(panoplan.measure(panoplan.DEMO_PHOTO).camera_height, abs=0.01)


def test_a_model_of_an_unknown_network_stops_and_says_why(tmp_path):
    model = onnx.load(DEFAULT_MODEL)
    next(entry for entry in model.metadata_props if entry.key == "network").value = "newer"
    onnx.save(model, tmp_path / "model.onnx")
    with pytest.raises(panoplan.ModelError, match=r"does not have.*newer"):
        load_network(tmp_path)
