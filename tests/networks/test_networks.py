import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from torch.nn import functional as F

import panoplan
from panoplan.inference.estimate import FIXED_SIGMA
from panoplan.inference.model import boundaries_of, load_model, model_of
from panoplan.networks.averaged import Averaged
from panoplan.networks.catalogue import new_network
from panoplan.networks.network import Network, Prediction
from panoplan.networks.ring import RingPad
from panoplan.photo.open import open_panorama


class Fixed(Network):
    name, width, columns, backbone = "fixed", 256, 2, None

    def __init__(self, latitude, corner):
        super().__init__()
        self.said = Prediction(torch.full((1, 2, 2), latitude), torch.full((1, 2), corner))

    def forward(self, photo, tokens=None):
        return self.said


@pytest.mark.parametrize("name", ["horizonnet-resnet18", "lgt-net"])
def test_a_new_network_starts_near_a_room_and_every_weight_learns(name):
    network = new_network(name, 256, pretrained=False)
    said = network(torch.randint(256, (2, 128, 256, 3), dtype=torch.uint8))
    assert (network.name, said.latitudes.shape) == (name, (2, 2, network.columns))
    assert tuple(said.given()) == network.outputs
    assert (said.latitudes[:, 0] > 0).all() and (said.latitudes[:, 1] < 0).all()
    sum(output.square().mean() for output in said.given().values()).backward()
    assert all(weight.grad.isfinite().all() for weight in network.parameters())
    assert 0 < len(list(network.backbone.parameters())) < len(list(network.parameters()))


def test_a_width_that_is_no_power_of_two_works_and_latitudes_stay_precise_under_autocast():
    with torch.autocast("cpu"):
        said = new_network("horizonnet-resnet18", 384, pretrained=False).predict(np.zeros((1, 192, 384, 3), np.uint8))
    assert (said.latitudes.shape, said.latitudes.dtype) == ((1, 2, 384), torch.float32)


@pytest.mark.parametrize(
    ("name", "width", "cause"),
    [("vgg", None, "one of default"), ("lgt-net", 300, "multiple of 128"), ("default", 256, "only the width 672")],
)
def test_an_unknown_name_or_an_unfit_width_is_refused(name, width, cause):
    with pytest.raises(panoplan.UsageError, match=cause):
        new_network(name, width, pretrained=False)


def test_the_backbone_starts_from_weights_under_torchvisions_names(tmp_path, monkeypatch):
    source = new_network("horizonnet-resnet18", 256, pretrained=False).backbone.encoder.state_dict()
    plain = {name.replace("conv1.1.", "conv1.").replace("conv2.1.", "conv2."): value for name, value in source.items()}
    plain["fc.bias"] = torch.zeros(1000)
    save_file({name: value.contiguous() for name, value in plain.items()}, tmp_path / "published")
    monkeypatch.setattr("panoplan.networks.resnet.hf_hub_download", lambda *_: tmp_path / "published")
    torch.testing.assert_close(new_network("horizonnet-resnet18", 256).backbone.encoder.state_dict(), source)


def test_the_ring_pad_is_a_circular_pad_with_the_same_gradient():
    x = torch.randn(1, 2, 2, 5, dtype=torch.float64, requires_grad=True)
    assert torch.equal(RingPad(3)(x), F.pad(x, (3, 3, 0, 0), "circular"))
    assert torch.autograd.gradcheck(RingPad(3), x)


def test_the_average_is_of_radians_and_of_corner_chances():
    said = Averaged(Fixed(0.2, 0.0), Fixed(0.6, 30.0))(None)
    torch.testing.assert_close(said.latitudes, torch.full((1, 2, 2), 0.4))
    torch.testing.assert_close(said.corner.sigmoid(), torch.full((1, 2), 0.75))
    with pytest.raises(panoplan.UsageError, match="cannot average"):
        Averaged(Fixed(0.2, 0.0), new_network("default", pretrained=False))


def test_boundaries_keep_to_their_side_of_the_horizon():
    (boundary,) = boundaries_of(Prediction(torch.tensor([[[0.5, -0.1, 2.0], [-0.4, 0.1, -2.0]]], requires_grad=True)))
    assert (boundary.ceiling_latitude[0], boundary.floor_latitude[0]) == pytest.approx((0.5, -0.4))
    angles = np.array([boundary.ceiling_latitude, -boundary.floor_latitude])
    assert ((angles > 0) & (angles < np.pi / 2)).all()
    assert (boundary.floor_sigma == FIXED_SIGMA).all() and not boundary.corner.any()


def test_a_live_network_gives_the_boundary_and_the_default_model_gives_the_rest():
    network = new_network("horizonnet-resnet18", 256, pretrained=False)
    network.backbone.eval()
    model, photo = model_of(network), open_panorama(panoplan.DEMO_PHOTO, 672).pixels
    before, default = model.estimate(photo), load_model().estimate(photo)
    assert (before.camera_height, before.room) == (default.camera_height, default.room)
    assert network.training and not network.backbone.training
    network.linear.bias.data[8:] += 0.1
    np.testing.assert_allclose(
        model.estimate(photo).boundary.floor_latitude, before.boundary.floor_latitude - 0.1, 1e-5
    )
