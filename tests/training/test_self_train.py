"""Self-training's losses, and its commands for a few steps on a few rendered rooms."""

import json
import math
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import Image
from torch import nn

import panoplan
from benchmarks.labels import BOX, Case
from panoplan.multiview.consensus import consensus
from panoplan.networks.catalogue import new_network
from panoplan.networks.network import Network, Prediction
from panoplan.training import config
from panoplan.training.data.pseudolabels import LabelledRoom
from panoplan.training.distributed import init_distributed
from panoplan.training.loop import Pair
from panoplan.training.multiview import improve, learning
from panoplan.training.multiview.recipes import SelfTraining
from panoplan.training.objectives.pseudolabelled import PseudoLabel, PseudoLabelled, bounded_weights
from panoplan.training.schedule import Schedule


class Constant(Network):
    name, width, columns = "constant", 64, 32

    def __init__(self, ceiling=0.5, floor=-0.6):
        super().__init__()
        self.lines, self.unused = nn.Parameter(torch.tensor([[ceiling], [floor]]).repeat(1, 32)), nn.Identity()

    backbone = property(lambda self: self.unused)

    def forward(self, photo, tokens=None):
        return Prediction(self.lines.expand(len(photo), -1, -1))


def loss_of(weighting, name="constant", sigma=0.1):
    network = Constant()
    network.name = name
    anchor = torch.tensor([0.4, -0.7, sigma, sigma, 5, 1.5])[None, :, None].repeat(1, 1, 1024)
    part = {"photo": torch.zeros(1, 32, 64, 3), "warp": torch.eye(2)[None], "gamma": torch.ones(1), "anchor": anchor}
    return sum(PseudoLabelled(network, weighting)(Pair(network, network), {"unlabelled": part}, 0).values()).item()


def test_the_published_losses_follow_their_formulas():
    weights = [math.exp(-1.1 * (2 * phi / math.pi - 1)) / ((0.1 * math.sin(phi)) ** 2 + 1e-6) for phi in (0.4, 0.7)]
    assert loss_of("none") == pytest.approx(0.1, rel=1e-4)
    assert loss_of("distance") == pytest.approx(0.1 * np.mean(weights), rel=1e-4)
    assert loss_of("inverse-sigma") == pytest.approx(np.mean(1 / np.sin([0.4, 0.7])), rel=1e-3)
    assert loss_of("360-mlc") == pytest.approx(0.1 / 0.101**2, rel=1e-4)
    depth, true = 1 / math.tan(0.6), 1 / math.tan(0.7)
    expected = math.exp(0.5 * (true - 3)) / 0.010001 * (depth - true) + depth * math.tan(0.5) - true * math.tan(0.4)
    assert loss_of("distance", "lgt-net") == pytest.approx(expected, rel=1e-4)


def test_a_ray_with_no_spread_cannot_take_over_the_default_loss():
    assert loss_of("distance", sigma=0) > 1000 * loss_of("distance", sigma=0.1)
    assert loss_of("bounded", sigma=0) < 2 * loss_of("bounded", sigma=0.1)
    packed = torch.tensor([0.4, -0.7, 0, 0, 1, 1.5])[None, :, None].repeat(2, 1, 8)
    packed[1, 4] = 3
    lone, shared = bounded_weights(packed[:, :2], PseudoLabel.of(packed, torch.eye(2).repeat(2, 1, 1), 8)).mean((1, 2))
    assert lone < shared / 5


def test_shrinking_rooms_fools_the_entropy_but_not_the_default_choice(monkeypatch):
    views, _ = Case(BOX, 0.02, count=6).draw(0)
    labels, room = (
        consensus(views),
        LabelledRoom(list(range(6)), np.column_stack([views.positions, views.headings, views.heights])),
    )
    monkeypatch.setattr(
        learning, "read_boundaries", lambda said, _: [SimpleNamespace(latitudes=x) for x in said.latitudes]
    )
    kept = SimpleNamespace(packed=lambda view: PseudoLabel.packed(labels, view))
    plain, shrunk = (learning.agreement_of(v, [room], kept) for v in (views, views.seeing(views.ranges / 20, 2.7)))
    assert shrunk.entropy < plain.entropy
    assert shrunk.iou_3d < 0.1 < 0.8 < plain.iou_3d


def test_the_released_recipe_has_the_authors_schedule():
    schedule = SelfTraining(config.TrainConfig(), "released-code").schedule(Constant(), 400)
    assert (schedule.steps, schedule.batch, schedule.head_lr, schedule.grad_norm_type) == (2000, 4, 5e-5, math.inf)
    assert [schedule.lr_factor(step) for step in (0, 99, 100, 250)] == pytest.approx([1, 1, 0.9, 0.81])


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rooms")
    panoplan.render_rooms(folder, rooms=3, views=3, seed=3, width=256, shape="L", test_rooms=1)
    return folder


def test_the_default_model_learns_from_posed_photos_and_measures(run, rooms):
    one_room = dict([json.loads((rooms / "scene_list__training_set.json").read_text()).popitem()])
    (rooms / "one_room.json").write_text(json.dumps(one_room))
    status, summary, _ = run("self-train", rooms / "one_room.json", "-o", "mine", "--steps", 1, "--batch", 1)
    assert (status, "1 steps on 2 photos" in summary) == (0, True)
    assert "data:image/jpeg" in Path("mine/report.html").read_text()
    assert {path.name for path in Path("mine").iterdir()} == {"model.onnx", "report.html", "report.json", "tensorboard"}
    usual = panoplan.measure(panoplan.DEMO_PHOTO)
    assert panoplan.measure(panoplan.DEMO_PHOTO, model="mine").ceiling_height == pytest.approx(
        usual.ceiling_height, 0.03
    )


def train_constant(rooms, out, progress=lambda *_: None):
    """Run as a script, this is one process of several."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(config.TrainConfig, "start", lambda self: Constant())
        patch.setattr(SelfTraining, "schedule", lambda *_: Schedule(6, 2, 0.02, warmup_steps=1, validations=2))
        patch.setattr(improve, "hand_over", lambda *_: None)
        patch.setattr("panoplan.training.loop.SECONDS_BETWEEN_CHECKPOINTS", 0)
        panoplan.self_train(rooms, out, progress=progress)


def scores_in(out):
    return [scores["iou_3d"] for scores in json.loads((out / "report.json").read_text())["test"].values()]


def test_a_killed_run_resumes_and_two_processes_end_as_one(rooms, tmp_path):
    def kill(doing, done, total):
        if (doing, done) == ("Training", 3):
            raise KeyboardInterrupt

    train_constant(rooms, tmp_path / "whole")
    (before, after), stages = scores_in(tmp_path / "whole"), set()
    assert abs(after - before) > 1e-4
    with pytest.raises(KeyboardInterrupt):
        train_constant(rooms, tmp_path / "killed", kill)
    train_constant(rooms, tmp_path / "killed", lambda doing, *_: stages.add(doing))
    assert (stages, scores_in(tmp_path / "killed")) == ({"Training, resumed"}, [before, after])

    torchrun = (
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--standalone",
        "--local-addr=127.0.0.1",
    )
    here = Path(__file__)
    subprocess.run(
        [*torchrun, "-m", "tests.multiview.test_self_train", rooms, tmp_path / "two"], check=True, cwd=here.parents[2]
    )
    assert scores_in(tmp_path / "two") == pytest.approx([before, after], abs=1e-7)
    assert (tmp_path / "two-study/study.html").exists()


@pytest.mark.parametrize(
    ("name", "arms"), [("horizonnet-resnet18", ["360-mlc", "default"]), ("lgt-net", ["released-code"])]
)
def test_a_study_self_trains_the_published_networks(rooms, tmp_path, monkeypatch, name, arms):
    torch.manual_seed(0)
    network = new_network(name, 256, pretrained=False).eval()
    monkeypatch.setattr(config.TrainConfig, "start", lambda self: network)
    results = panoplan.study_multiview(rooms, tmp_path, arms=arms, steps=1)
    models, labels = results.models["default"], results.labels["default"]
    assert list(models) == ["start", *arms]
    assert all(models[arm].count == 3 and models[arm].iou_3d != models["start"].iou_3d for arm in arms)
    assert {"360-mlc", "released-code", "default", "mean, δr = 50"} < labels.keys()
    assert "data:image/jpeg" in results.report.read_text()


def test_a_dataset_with_one_view_a_room_is_refused(run, monkeypatch):
    panoplan.render_rooms("data", rooms=2, width=256)
    monkeypatch.setattr(config.TrainConfig, "start", lambda self: Constant())
    status, _, messages = run("self-train", "data", "-o", "mine")
    assert (status, "no room has two usable photos" in messages) == (1, True)


if __name__ == "__main__":
    with init_distributed("cpu"), pytest.MonkeyPatch.context() as patch:
        train_constant(*sys.argv[1:])
        patch.setattr(config.TrainConfig, "start", lambda self: Constant())
        patch.setattr("panoplan.training.multiview.study.LABELLINGS", {})
        patch.setattr("panoplan.training.multiview.study.picture_of", lambda *_: Image.new("RGB", (1, 1)))
        panoplan.study_multiview(sys.argv[1], f"{sys.argv[2]}-study", arms=["default"], steps=1, device="cpu")
