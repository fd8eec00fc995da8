import numpy as np
import onnx
import pytest
import torch
from safetensors.torch import save_file

import panoplan
from panoplan.formats.model import DEFAULT_MODEL
from panoplan.inference.model import load_model, model_of
from panoplan.networks.dinov2 import load_encoder
from panoplan.networks.encoder import Encoder
from panoplan.networks.storage import load_network, save_network
from panoplan.photo.open import open_panorama


def test_the_shipped_file_loads_into_torch_and_saves_again_unchanged(tmp_path):
    network, photo = load_network(), open_panorama(panoplan.DEMO_PHOTO, 672).pixels
    saved = save_network(network, tmp_path / "model.onnx", recipe="{}")
    torch.testing.assert_close(load_network(tmp_path).state_dict(), network.state_dict())
    assert b".py" not in onnx.load(saved).graph.node[0].SerializeToString()

    assert load_model().width == network.width
    shipped = load_model().estimate(photo)
    for other, degrees in (load_model(tmp_path), 0.3), (model_of(network), 0.6):  # torch does not round the activations
        pred = other.estimate(photo)
        apart = np.abs(pred.boundary.floor_latitude - shipped.boundary.floor_latitude)
        assert np.degrees(np.median(apart)) < degrees
        assert pred.camera_height == pytest.approx(shipped.camera_height, rel=0.03)
        assert np.corrcoef(pred.tokens.ravel(), shipped.tokens.ravel())[0, 1] > 0.98
    assert shipped.tokens.shape == (24, 48, 768)


def test_a_model_of_another_depth_stops_and_says_why(tmp_path):
    model = onnx.load(DEFAULT_MODEL)
    for weight in [weight for weight in model.graph.initializer if weight.name.startswith("encoder.blocks.11.")]:
        model.graph.initializer.remove(weight)
    onnx.save(model, tmp_path / "shallow.onnx")
    with pytest.raises(panoplan.ModelError, match=r"another network.*blocks\.11"):
        load_network(tmp_path / "shallow.onnx")
    with pytest.raises(panoplan.ModelError, match="damaged"):
        load_model(tmp_path / "shallow.onnx")


def test_an_encoder_of_another_depth_or_a_missing_one_stops_and_says_why(tmp_path):
    encoder = Encoder()
    save_file({name: value for name, value in encoder.state_dict().items() if "blocks.11." not in name}, tmp_path / "e")
    with pytest.raises(panoplan.ModelError, match=r"blocks\.11"):
        load_encoder(encoder, tmp_path / "e")
    with pytest.raises(panoplan.ModelError, match="cannot read"):
        load_encoder(encoder, tmp_path / "missing")


@pytest.mark.parametrize("load", [load_model, load_network])
def test_a_missing_damaged_or_foreign_model_stops_and_says_why(tmp_path, load):
    with pytest.raises(panoplan.ModelError, match="no model at"):
        load(tmp_path)
    (tmp_path / "model.onnx").write_bytes(DEFAULT_MODEL.read_bytes()[:5000])
    with pytest.raises(panoplan.ModelError, match="damaged"):
        load(tmp_path)
    model = onnx.load(DEFAULT_MODEL)
    model.ClearField("metadata_props")
    onnx.save(model, tmp_path / "foreign.onnx")
    with pytest.raises(panoplan.ModelError, match="not a panoplan model"):
        load(tmp_path / "foreign.onnx")
