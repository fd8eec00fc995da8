import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from torch import nn
from torch.utils.data import default_collate

from panoplan.inference.model import load_model
from panoplan.networks.storage import load_network
from panoplan.training import loop
from panoplan.training.loop import Schedule, train
from panoplan.training.pretrain import Recipe, pretrain
from panoplan.training.samples import draw_sample, sample_as_batch
from panoplan.training.supervised import supervised

CPU = torch.device("cpu")


class Stop(Exception):
    pass


def fit_line(checkpoint, stop_at=None):
    """The weights that a small network ends with, and the steps that this call ran."""
    torch.manual_seed(0)
    network, ran = nn.Sequential(nn.Dropout(0.01), nn.Linear(3, 1)), []

    def batches_from(first):
        return ({"x": torch.randn(8, 3, generator=torch.Generator().manual_seed(step))} for step in range(first, 99))

    def objective(network, batch):
        return {"line": (network(batch["x"])[:, 0] - batch["x"].sum(1)).square().mean()}

    def progress(step, losses):
        ran.append(step)
        if step == stop_at:
            raise Stop

    schedule = Schedule(steps=80, batch=8, head_rate=0.1, warm_up=5, weight_decay=0)
    return train(network, objective, batches_from, schedule, checkpoint, CPU, progress)[1].weight.detach(), ran


def test_a_run_that_is_stopped_and_resumed_ends_as_one_that_was_not(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    straight, _ = fit_line(tmp_path / "straight.pt")
    with pytest.raises(Stop):
        fit_line(tmp_path / "stopped.pt", stop_at=30)
    resumed, ran = fit_line(tmp_path / "stopped.pt")
    assert ran == list(range(31, 81))
    assert torch.equal(resumed, straight)
    assert straight.numpy() == pytest.approx(np.ones((1, 3)), abs=0.1)


def test_samples_differ_by_name_and_repeat_from_it():
    first, again, other = (draw_sample(name)[0] for name in ("a", "a", "b"))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_shipped_model_can_be_fine_tuned_throughout(tmp_path):
    network, batch, losses = load_network(), default_collate([sample_as_batch("a")]), []
    before = network.encoder.blocks[0].attn.qkv.weight.detach().clone()
    schedule = Schedule(steps=2, batch=1, head_rate=2e-5, encoder_rate=2e-6, warm_up=1)
    tuned = train(
        network, supervised, lambda _: [batch] * 2, schedule, tmp_path / "c.pt", CPU, lambda _, of: losses.append(of)
    )
    assert losses[1]["surfaces"] < losses[0]["surfaces"]
    assert not torch.equal(tuned.encoder.blocks[0].attn.qkv.weight, before)


def test_pretraining_resumes_and_writes_a_model_that_runs(tmp_path):
    save_file({name: value.contiguous() for name, value in load_network().encoder.state_dict().items()}, tmp_path / "e")
    recipe, stages = Recipe(Schedule(steps=2, batch=2, head_rate=1e-3), samples=2), []

    def stop_at_training(stage, done, total):
        if stage == "Training":
            raise Stop

    with pytest.raises(Stop):
        pretrain(tmp_path / "mine", recipe, encoder=tmp_path / "e", progress=stop_at_training)
    pretrain(tmp_path / "mine", recipe, encoder=tmp_path / "e", progress=lambda stage, *_: stages.append(stage))
    assert stages == ["Training", "Training"]
    said = load_model(tmp_path / "mine").estimate(draw_sample("a")[0])
    assert (said.boundary.floor_latitude < 0).all()
    assert load_model(tmp_path / "mine").sha256 != load_model().sha256
