"""Self-training's losses, and its commands for a few steps on a few rendered rooms."""

import json
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from painted import paint_rooms, use_reader
from PIL import Image
from torch import nn

import panoplan
from benchmarks.labels import BOX, Case
from panoplan.geometry.surfaces import Surface
from panoplan.labelling.methods import METHODS
from panoplan.labelling.planned import Planned
from panoplan.multiview.consensus import consensus
from panoplan.networks.network import Network, Prediction
from panoplan.networks.storage import load_network
from panoplan.training import context
from panoplan.training.cached import digest_of
from panoplan.training.data.prepared import LabelledRoom
from panoplan.training.data.pseudolabels import _hold_out
from panoplan.training.distributed import init_distributed
from panoplan.training.loop import Pair
from panoplan.training.objectives.losses import line_distance
from panoplan.training.objectives.pseudolabelled import (
    PseudoLabel,
    PseudoLabelled,
    bounded_weights,
    openings_loss,
    packed_openings,
)
from panoplan.training.validation import ByPseudoLabels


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
    label = torch.tensor([0.4, -0.7, sigma, sigma, 5, 1.5])[None, :, None].repeat(1, 1, 1024)
    part = {"photo": torch.zeros(1, 32, 64, 3), "warp": torch.eye(2)[None], "gamma": torch.ones(1)}
    part["pseudolabel"] = label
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


@pytest.mark.parametrize(("alone", "taught"), [((1.0, 1), 1), ((1.0, 0), 0.5), (None, 0)])
def test_mean_teacher_covers_just_the_photos_that_are_alone(alone, taught):
    label = torch.tensor([0.4, -0.7, 0.1, 0.1, 1, 1.5])[None, :, None].repeat(2, 1, 1024)
    view = {"warp": torch.eye(2).repeat(2, 1, 1), "gamma": torch.ones(2)}
    part = (
        {"photo": torch.zeros(2, 32, 64, 3), "pseudolabel": label} | view | {f"second_{k}": v for k, v in view.items()}
    )
    part |= {"alone": torch.tensor(alone)} if alone else {}
    pair = Pair(Constant(), Constant(0.55, -0.65))
    losses = PseudoLabelled(pair.student, "bounded")(pair, {"unlabelled": part}, 1)
    whole = line_distance(pair.student.lines[None], pair.teacher.lines[None]).item()
    assert losses.get("consistency", torch.zeros(())).item() == pytest.approx(taught * whole, rel=1e-4)


def test_a_plans_door_is_learnt_only_where_other_photos_had_a_say():
    surfaces, doors = torch.zeros(1, 96, 192, len(Surface)), np.zeros((2, 1024))
    surfaces[..., Surface.WALL], surfaces[:, 40:70, :48, Surface.DOOR], doors[0, :256] = 10, 20, 1

    def loss(openings, votes):
        packed = torch.tensor(packed_openings(Planned(None, None, votes, openings)))[None]
        return openings_loss(surfaces, {"openings": packed, "warp": torch.eye(2)[None]}).item()

    assert (loss(doors, 2), loss(doors[::-1], 2), loss(doors[::-1], 1)) == pytest.approx((0, 0.25, 0), abs=0.003)


@pytest.mark.parametrize("sizes", [[1, 1, 1, 40], [40, 1, 1, 1], [1, 1], [2], [1] * 30, [12] * 24])
def test_most_photos_are_learnt_from_and_enough_are_held_out_however_rooms_differ(sizes):
    rooms = [LabelledRoom([(room, n) for n in range(size)], np.zeros((size, 4))) for room, size in enumerate(sizes)]
    learnt, held = _hold_out(rooms)
    held = [photo for room in held for photo in room.photos]
    assert not set(learnt) & set(held)
    assert len(learnt) >= sum(sizes) / 2
    assert len(held) >= sum(sizes) / 10


def test_shrinking_rooms_fools_the_entropy_but_not_the_default_choice():
    views, _ = Case(BOX, 0.02, count=6).draw(0)
    labels, poses = consensus(views), np.column_stack([views.positions, views.headings, views.heights])
    room = LabelledRoom(list(range(6)), poses)
    data = SimpleNamespace(valid=room.photos, valid_rooms=[room], target=lambda _, i: PseudoLabel.packed(labels, i))
    default, mlc = ByPseudoLabels(by_entropy=False), ByPseudoLabels(by_entropy=True)
    plain, shrunk = (
        default([SimpleNamespace(latitudes=lines) for lines in pred.latitudes], data)
        for pred in (views, views.seeing(views.ranges / 20, 2.7))
    )
    assert mlc.rank(shrunk) > mlc.rank(plain)
    assert default.rank(shrunk) < 0.1 < 0.8 < default.rank(plain)


@pytest.fixture(scope="module")
def painted(tmp_path_factory):
    return paint_rooms(tmp_path_factory.mktemp("painted"), seed=4, rooms=3, views=4, shape="box", test_rooms=1)


def train_reader(painted, out, progress=lambda *_: None):
    """From one that reads rooms a tenth short. Run as a script, this is one process of several."""
    with pytest.MonkeyPatch.context() as patch:
        use_reader(patch, scale=0.9, gain=1000)
        patch.setattr("panoplan.training.loop.SECONDS_BETWEEN_CHECKPOINTS", 0)
        return panoplan.self_train(painted, out, steps=40, batch=2, progress=progress)


def scores_in(out):
    return [scores["iou_3d"] for scores in json.loads((out / "report.json").read_text())["test"].values()]


@pytest.fixture(scope="module")
def trained(painted, tmp_path_factory):
    return train_reader(painted, tmp_path_factory.mktemp("trained"))


def test_poses_alone_mend_a_network_that_reads_rooms_short(trained):
    before, after = scores_in(trained.report.parent)
    assert (trained.accepted, before) == (True, pytest.approx(0.9**2, abs=0.02))
    assert after > 0.95
    assert float(trained.model.read_text()) == pytest.approx(1, abs=0.02)


def test_a_run_that_makes_a_network_worse_keeps_its_start(painted, tmp_path, monkeypatch):
    use_reader(monkeypatch, scale=1.0, gain=30_000)
    trained = panoplan.self_train(painted, tmp_path, steps=1, batch=1)
    assert trained.tested["after"].iou_3d < trained.tested["before"].iou_3d - 0.1
    assert (trained.accepted, trained.model.read_text()) == (False, "1.0000")


def test_a_killed_run_resumes_and_ends_as_one_that_was_not(painted, trained, tmp_path):
    def kill(doing, done, total):
        if (doing, done) == ("Training", 3):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_reader(painted, tmp_path, kill)
    stages = set()
    train_reader(painted, tmp_path, lambda doing, *_: stages.add(doing))
    assert (stages, scores_in(tmp_path)) == ({"Training, resumed"}, scores_in(trained.report.parent))


def test_two_processes_end_where_one_does(painted, trained, tmp_path):
    torchrun = sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"
    root = Path(__file__).parents[2]
    path = os.pathsep.join([str(root), str(root / "tests"), *os.environ.get("PYTHONPATH", "").split(os.pathsep)])
    command = [*torchrun, "--nproc-per-node=2", __file__, painted, tmp_path / "two"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": path}, timeout=300)
    assert scores_in(tmp_path / "two") == pytest.approx(scores_in(trained.report.parent), abs=1e-5)
    assert (tmp_path / "two-study/study.html").exists()


def test_a_study_scores_each_arms_labels_and_model(painted, tmp_path, monkeypatch):
    use_reader(monkeypatch, scale=0.9, gain=500)
    monkeypatch.setattr("panoplan.training.study.multiview.LABELLINGS", METHODS)
    results = panoplan.study_multiview(painted, tmp_path, arms=["360-mlc", "released-code", "default"], steps=40)
    models, labels = ({k: v.iou_3d for k, v in by["default"].items()} for by in (results.models, results.labels))
    assert models["start"] == labels["estimates"] == pytest.approx(0.9**2, abs=0.02)
    assert min(models["default"], labels["default"]) > 0.95
    assert len(set(models.values())) == 4
    assert "data:image/jpeg" in results.report.read_text()


def test_the_default_model_follows_its_pseudo_labels_and_leaves_its_encoder_and_scale(run, monkeypatch):
    packed, flatter, saved = PseudoLabel.packed, np.float32([0.8, 0.8, 1, 1, 1, 1])[:, None], []
    monkeypatch.setattr(PseudoLabel, "packed", lambda *view: flatter * packed(*view))  # so the rooms are to grow
    monkeypatch.setattr(context, "save_network", lambda network, file, _: saved.append(network) or file.touch() or file)
    panoplan.render_rooms("data", rooms=1, views=3, seed=3, width=512, shape="L")
    status, summary, _ = run("self-train", "data", "-o", "mine", "--steps", 6, "--batch", 2)
    assert (status, "6 steps on 0 labelled and 2 unlabelled photos" in summary) == (0, True)
    assert "data:image/jpeg" in Path("mine/report.html").read_text()
    assert {path.name for path in Path("mine").iterdir()} == {"model.onnx", "report.html", "report.json", "tensorboard"}
    [network], report = saved, json.loads(Path("mine/report.json").read_text())
    before, after = (scores["iou_3d"] for scores in report["held_out"].values())
    assert after > before + 0.002
    assert report["shift"]["area"] > 0.005 > abs(report["shift"]["camera_height"])
    assert digest_of(network.encoder) == digest_of(load_network().encoder)


def test_every_photo_of_a_home_is_used_and_one_that_is_alone_goes_to_mean_teacher(tmp_path, monkeypatch):
    def stop(name, start, recipe, data, context):
        raise KeyboardInterrupt(data)

    monkeypatch.setattr("panoplan.training.fit._loop", stop)
    (tmp_path / "homes/one").mkdir(parents=True)
    for photo in (*sorted(panoplan.DEMO_HOME.glob("*.webp"))[:6], panoplan.DEMO_PHOTO):
        shutil.copy(photo, tmp_path / "homes/one")
    with pytest.raises(KeyboardInterrupt) as stopped:
        panoplan.self_train(tmp_path / "homes", tmp_path / "mine")
    (data,) = stopped.value.args
    assert len(data.unlabelled) + len(data.valid) == 7
    assert "one/hotel-room" in [photo.example.id for photo in data.unlabelled if photo.key in data.alone]
    assert all(data.target("openings", photo)[2].all() for photo in data.valid)


def test_a_dataset_with_one_view_a_room_is_refused(run, monkeypatch):
    use_reader(monkeypatch)
    status, _, messages = run("self-train", paint_rooms(Path("data"), rooms=2), "-o", "mine")
    assert (status, "no room has two usable photos" in messages) == (1, True)


if __name__ == "__main__":
    with init_distributed("cpu"), pytest.MonkeyPatch.context() as patch:
        train_reader(*sys.argv[1:])
        use_reader(patch)
        patch.setattr("panoplan.training.study.multiview.LABELLINGS", {})
        patch.setattr("panoplan.training.study.multiview.picture_of", lambda *_: Image.new("RGB", (1, 1)))
        panoplan.study_multiview(sys.argv[1], f"{sys.argv[2]}-study", arms=["default"], steps=1, device="cpu")
