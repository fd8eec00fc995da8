"""Each objective on a stand-in for a GPU, whose tensors are empty. A stray CPU tensor or a wait for a value fails."""

from contextlib import nullcontext

import numpy as np
import pytest
import torch
from torch.utils.data import default_collate

from panoplan.geometry.layout import Layout
from panoplan.networks.architectures import untrained
from panoplan.training.loop import Pair
from panoplan.training.objectives.anchored import Anchored
from panoplan.training.objectives.consistency import Consistency
from panoplan.training.objectives.mixing import Mixing
from panoplan.training.objectives.pseudolabelled import PseudoLabelled
from panoplan.training.objectives.sslayout import SSLayout
from panoplan.training.rendered import learn_rendered
from panoplan.training.targets import target_of

BOX = Layout(np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]]), 1, 1.7)


def on_gpu(**sample):
    return {name: torch.empty_like(value, device="meta") for name, value in default_collate([sample] * 2).items()}


@pytest.mark.parametrize(("name", "width"), [("default", None), ("horizonnet-resnet18-no-lstm", 256), ("lgt-net", 256)])
def test_every_loss_is_worked_out_on_the_gpu_alone(name, width, monkeypatch):
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # which knows no such device
    network = untrained(name, width).to("meta")
    one, columns = torch.ones(()), network.columns
    view = {"photo": torch.zeros(network.width // 2, network.width, 3, dtype=torch.uint8)}
    view |= {"warp": torch.eye(2), "second_warp": torch.eye(2), "gamma": one, "second_gamma": one}
    view_and_target = view | target_of(BOX, columns, knows_openings=True, camera_height=1.5)._asdict()
    both = {"labelled": on_gpu(**view_and_target), "unlabelled": on_gpu(**view, anchor=torch.ones(2, columns))}
    labels = {"unlabelled": on_gpu(**view, pseudolabel=torch.ones(6, 1024))}
    cases = [
        (SSLayout("mean-teacher", Consistency()), both),
        (Mixing("mean-teacher", Consistency()), both),
        (Anchored(network, "mean-teacher", Consistency(), 1), both),
        (PseudoLabelled(network, "bounded"), labels),
        (PseudoLabelled(network, "distance"), labels),
    ]
    if name == "default":
        cases += [(learn_rendered, on_gpu(**view_and_target, is_level=one, is_room=one, up=torch.ones(3)))]
    for objective, batch in cases:
        losses = objective(Pair(network, network), batch, 0.5)
        assert {(loss.device.type, loss.shape) for loss in losses.values()} == {("meta", ())}
