from dataclasses import replace
from itertools import pairwise
from time import monotonic, sleep

import numpy as np
import pytest
import torch
from torch import nn

from panoplan import ModelError
from panoplan.training import loop
from panoplan.training.data.order import draws_of
from panoplan.training.distributed import Distributed
from panoplan.training.loop import LoopConfig, train_loop
from panoplan.training.schedule import Schedule

ALONE = Distributed(torch.device("cpu"))
SCHEDULE = Schedule(steps=80, batch=8, head_lr=0.1, warmup_steps=5, weight_decay=0, ema_decay=0.75)
POINTS = torch.randn(50, 3, generator=torch.Generator().manual_seed(0))


class Stop(Exception):
    pass


class Line(nn.Module):
    def __init__(self):
        super().__init__()
        self.backbone, self.head = nn.Linear(3, 3), nn.Sequential(nn.Dropout(0.01), nn.Linear(3, 1))


def sum_of_three(pair, batch, done):
    return {"line": (pair.student.head(batch["x"])[:, 0] - batch["x"].sum(1)).square().mean()}


def fit(checkpoint, schedule=SCHEDULE, objective=sum_of_three, **config):
    def batches_from(first):
        steps = (draws_of(step, schedule.batch, len(POINTS), 0, ALONE) for step in range(first, schedule.steps))
        return ({"x": POINTS[[index for _, index in draws]]} for draws in steps)

    torch.manual_seed(0)
    return train_loop(Line(), LoopConfig(objective, batches_from, schedule, checkpoint, **config), ALONE)


def weights(network):
    return network.head[1].weight.detach()


def test_a_run_that_is_stopped_and_resumed_ends_as_one_that_was_not(tmp_path, monkeypatch):
    def stop(history, figures):
        if history.step == 30:
            raise Stop

    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    straight, ran = fit(tmp_path / "straight.pt")[0], []
    with pytest.raises(Stop):
        fit(tmp_path / "stopped.pt", on_step=stop)
    resumed, _ = fit(tmp_path / "stopped.pt", on_step=lambda history, _: ran.append(history.step))
    assert ran == list(range(31, 81))
    assert torch.equal(weights(resumed.teacher), weights(straight.teacher))
    assert weights(straight.teacher).numpy() == pytest.approx(np.ones((1, 3)), abs=0.1)


def test_the_teacher_is_the_papers_moving_average_and_the_rate_its_polynomial(tmp_path):
    seen = []

    def recording(pair, batch, done):
        seen.append((weights(pair.student).clone(), weights(pair.teacher).clone()))
        return sum_of_three(pair, batch, done)

    schedule = replace(SCHEDULE, steps=4, ema_decay=0.9, ema_warmup=False, warmup_steps=1, lr_power=0.5)
    fit(tmp_path / "c.pt", schedule=schedule, objective=recording)
    assert torch.equal(*seen[0])
    for (_, before), (student, after) in pairwise(seen):
        torch.testing.assert_close(after, 0.9 * before + 0.1 * student)
    assert [schedule.lr_factor(step) for step in (0, 3)] == [1, 0.5]


@pytest.mark.parametrize(("training", "mean"), [(True, 1), (False, 2.5)])
def test_a_teacher_keeps_its_own_batch_norm_statistics_only_if_it_measures_them(tmp_path, training, mean):
    def objective(pair, batch, done):
        pair.teacher.train(training).head(torch.full((2, 1), 1.0))
        return {"any": pair.student.head(torch.full((2, 1), 5.0)).sum()}

    network = nn.ModuleDict({"backbone": nn.Identity(), "head": nn.BatchNorm1d(1, momentum=1)})
    schedule = replace(SCHEDULE, steps=1, ema_decay=0.5, ema_warmup=False)
    pair, _ = train_loop(network, LoopConfig(objective, lambda _: [{}], schedule, tmp_path / "c.pt"), ALONE)
    assert pair.teacher.head.running_mean.item() == mean


def test_no_two_seeds_or_steps_share_their_dropout(tmp_path):
    def drawing(*given):
        draws.add(torch.rand((), dtype=torch.float64).item())
        return sum_of_three(*given)

    draws = set()
    for seed in range(3):
        fit(tmp_path / f"{seed}.pt", replace(SCHEDULE, steps=4, seed=seed), drawing)
    assert len(draws) == 12


def test_the_best_checkpoint_by_validation_is_the_one_returned(tmp_path):
    scores, judged = iter([0.2, 0.9, 0.5, 0.1]), []

    def validate(pair):
        judged.append(weights(pair.teacher).clone())
        return next(scores)

    for _ in range(2):  # the second time, from its checkpoint
        pair, history = fit(tmp_path / "c.pt", schedule=replace(SCHEDULE, validations=4), validate=validate)
        assert history.scores == [(20, 0.2), (40, 0.9), (60, 0.5), (80, 0.1)]
        assert torch.equal(weights(pair.teacher), judged[1])


def test_a_deadline_hurries_the_schedule_to_its_end(tmp_path):
    def slow(*arguments):
        sleep(0.02)
        return sum_of_three(*arguments)

    _, history = fit(
        tmp_path / "c.pt", schedule=replace(SCHEDULE, steps=5000), objective=slow, deadline=monotonic() + 1
    )
    assert history.position == 5000
    assert history.step <= 52


def test_a_run_that_diverges_stops_and_says_so(tmp_path):
    with pytest.raises(ModelError, match="diverged"):
        fit(tmp_path / "c.pt", objective=lambda *given: {"line": sum_of_three(*given)["line"] * np.nan})
    assert not (tmp_path / "c.pt").exists()


def test_processes_share_each_epoch_without_overlap_and_epochs_differ():
    ranks = [replace(ALONE, rank=rank, world_size=2) for rank in range(2)]
    order = [
        index for _, index in sorted(d for step in range(6) for dist in ranks for d in draws_of(step, 4, 12, 0, dist))
    ]
    assert sorted(order[:12]) == sorted(order[12:]) == list(range(12))
    assert order[:12] != order[12:]
