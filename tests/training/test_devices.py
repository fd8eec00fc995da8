"""The GPU's paths without one: on a stand-in whose tensors are empty, and through the benchmark on the CPU."""

from contextlib import nullcontext

import numpy as np
import pytest
import torch
from painted import Reader
from torch.utils.data import default_collate

from benchmarks import gpu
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
    """A stray CPU tensor or a wait for a value fails."""
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # which knows no such device
    network = untrained(name, width).to("meta")
    one, columns = torch.ones(()), network.columns
    view = {"photo": torch.zeros(network.width // 2, network.width, 3, dtype=torch.uint8)}
    view |= {"warp": torch.eye(2), "second_warp": torch.eye(2), "gamma": one, "second_gamma": one}
    view_and_target = view | target_of(BOX, columns, knows_openings=True, camera_height=1.5)._asdict()
    both = {"labelled": on_gpu(**view_and_target), "unlabelled": on_gpu(**view, anchor=torch.ones(2, columns))}
    labels = {"unlabelled": on_gpu(**view, pseudolabel=torch.ones(6, 1024), openings=torch.ones(3, 1024), alone=one)}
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
        sum(losses.values()).backward()
    assert all(weight.grad is not None for weight in network.backbone.parameters())


def test_the_gpu_benchmark_runs_on_the_cpu(capsys):
    cases = "render", "network", "train-paper", "pretrain"
    status = gpu.main(["--device", "cpu", "--quick", "--cases", *cases])
    rows = [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()[4:]]
    assert (status, [(row[0], row[4]) for row in rows]) == (0, [(case, "agrees") for case in cases])


def test_the_gpu_benchmark_fails_a_device_that_gives_other_gradients_and_carries_on(monkeypatch, capsys):
    def faulty(pair, batch, done):
        error = pair.student.error * (-1 if torch.is_autocast_enabled("cpu") else 1)
        return {"same loss": error - error.detach()}

    def case(bench):
        return gpu.Result(1, gpu.against_cpu(faulty, Pair(Reader(), Reader()), {}, torch.device("cpu")))

    monkeypatch.setattr(gpu, "CASES", {"raises": lambda _: 1 / 0, "faulty": case})
    assert gpu.main(["--device", "cpu"]) == 1
    raised, disagreed = capsys.readouterr().out.splitlines()[-2:]
    assert ("FAILED: ZeroDivisionError" in raised, "DISAGREES" in disagreed) == (True, True)
