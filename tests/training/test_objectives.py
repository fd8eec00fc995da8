"""The objectives, on a network so small that their values and their long-run effects can be worked out."""

import copy
import math

import pytest
import torch
from torch import nn

from panoplan.networks.network import Prediction
from panoplan.training.distributed import Distributed
from panoplan.training.loop import LoopConfig, Pair, train_loop
from panoplan.training.objectives.anchored import Anchored
from panoplan.training.objectives.consistency import Consistency
from panoplan.training.objectives.mixing import Mixing, spliced
from panoplan.training.objectives.sslayout import SSLayout
from panoplan.training.schedule import Schedule

COLUMNS = 16


class Round(nn.Module):
    """Sees a round room in every photo, and puts its floor line lower in a darker one."""

    def __init__(self, floor=-0.6, shift=0.0):
        super().__init__()
        self.backbone, self.shift, self.saw = nn.Identity(), shift, []
        self.lines = nn.Parameter(torch.tensor([[0.5], [floor]]))

    def forward(self, photo):
        self.saw.append((photo, self.training))
        darkness = 1 - photo.float().mean((1, 2, 3))[:, None, None] / 128
        latitudes = self.lines - self.shift * darkness * torch.tensor([[0.0], [1]])
        return Prediction(latitudes.expand(-1, -1, COLUMNS), corner=torch.zeros(len(photo), COLUMNS))


def part(gamma=1.0, **more):
    same = torch.eye(2)[None]
    views = {"warp": same, "gamma": torch.tensor([gamma]), "second_warp": same, "second_gamma": torch.ones(1)}
    return {"photo": torch.full((1, 8, 16, 3), 128, dtype=torch.uint8), **views, **more}


def lines(floor):
    return torch.tensor([[[0.5], [floor]]]).expand(-1, -1, COLUMNS)


def test_the_ramp_is_the_papers():
    ramp = Consistency(weight=2, ramp_up=0.3)
    assert [ramp.weight_at(done) for done in (0, 0.15, 0.3, 1)] == pytest.approx(
        [2 / math.e**5, 2 / math.e**1.25, 2, 2]
    )
    assert Consistency(ramp_up=0).weight_at(0) == 1
    assert [Consistency(ramp_up=0.2, delay=0.5).weight_at(done) for done in (0.4, 0.5, 0.8)] == [0, math.exp(-5), 1]


@pytest.mark.parametrize(("method", "expected"), [("supervised", 0.05 + math.log(2)), ("mean-teacher", 0.1 + 0.25)])
def test_the_baseline_has_cross_entropy_on_corners_and_the_paper_the_brier_score(method, expected):
    batch = {"labelled": part(latitudes=lines(-0.7), to_corner=torch.zeros(1, COLUMNS))}
    assert SSLayout(method, Consistency())(Pair(Round(), Round()), batch, 0)["labelled"].item() == pytest.approx(
        expected
    )


def test_only_the_teacher_sees_gamma_and_it_has_dropout_on_and_no_gradient():
    pair = Pair(Round(), Round(floor=-0.8).eval())
    loss = SSLayout("mean-teacher", Consistency())(pair, {"unlabelled": part(gamma=2.0)}, 0.5)["consistency"]
    loss.backward()
    assert loss.item() == pytest.approx(0.2)
    assert [(int(photo.max()), training) for photo, training in (*pair.student.saw, *pair.teacher.saw)] == [
        (128, True),
        (64, True),
    ]
    assert pair.teacher.lines.grad is None


def test_the_pi_model_asks_the_student_twice():
    pair = Pair(Round(shift=0.2), Round())
    loss = SSLayout("pi", Consistency())(pair, {"unlabelled": part(gamma=2.0)}, 0.5)["consistency"]
    assert (loss.item(), len(pair.student.saw), pair.teacher.saw) == (pytest.approx(0.1), 2, [])


def test_mixing_shows_the_teacher_a_plain_photo_and_asks_the_student_for_its_lines_stretched():
    pair, twice = Pair(Round(floor=-math.atan(0.5)), Round(floor=-math.pi / 4)), 2 * torch.eye(2)[None]
    pair.student.lines.data[0] = math.atan(math.tan(0.5) / 2)
    labelled = part(latitudes=lines(-0.7), to_corner=torch.zeros(1, COLUMNS))
    batch = {"labelled": labelled, "unlabelled": part(gamma=2.0, warp=twice, second_warp=0.7 * twice)}
    objective = Mixing("mean-teacher", Consistency(ramp_up=0, delay=0.3))
    assert ("consistency" in objective(pair, batch, 0.2), pair.teacher.saw) == (False, [])
    assert objective(pair, batch, 0.3)["consistency"].item() == pytest.approx(0, abs=1e-5)
    [(plain, training)] = pair.teacher.saw
    assert (plain.unique().tolist(), training, len(pair.student.saw[-1][0])) == ([128], False, 2)


@pytest.mark.parametrize("columns", [64, 16])
def test_a_spliced_photo_has_each_columns_own_lines(columns):
    torch.manual_seed(0)
    numbers = torch.arange(50)[:, None, None]
    photo, latitudes = spliced(numbers[..., None].expand(-1, 32, 64, 3), numbers.expand(-1, 2, columns))
    assert (photo[:, 0, :, 0] == latitudes[:, 0].repeat_interleave(64 // columns, 1)).all()
    shares = (latitudes != numbers).float().mean((1, 2))
    assert 1 / 8 <= shares.min() < shares.max() <= 1 / 2


@pytest.mark.parametrize(("anchor_weight", "drifts"), [(0, True), (1, False)])
def test_a_bias_between_two_views_adds_up_without_anchors_and_not_with_them(tmp_path, anchor_weight, drifts):
    start = Round(shift=0.02)
    objective = Anchored(start, "mean-teacher", Consistency(weight=0.5, ramp_up=0), anchor_weight)
    batches = [{"unlabelled": part(gamma=0.7, anchor=lines(-0.6))}] * 300
    schedule = Schedule(steps=300, batch=1, head_lr=2e-3, warmup_steps=1, weight_decay=0, ema_decay=0.9)
    config = LoopConfig(objective, lambda _: batches, schedule, tmp_path / "c.pt")
    pair, _ = train_loop(copy.deepcopy(start), config, Distributed(torch.device("cpu")))
    moved = abs(pair.teacher.lines[1].item() + 0.6)
    assert moved > 0.05 if drifts else moved < 0.01
