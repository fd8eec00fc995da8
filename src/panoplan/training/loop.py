"""The one training loop. What is learnt is up to the objective that it is handed."""

import copy
import io
import math
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any, TypeAlias

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from panoplan.errors import ModelError
from panoplan.networks.network import Network
from panoplan.runtime.atomic import write_atomic
from panoplan.training.distributed import Distributed
from panoplan.training.schedule import Schedule

Batch: TypeAlias = dict[str, Any]  # tensors, or dictionaries of them
Losses: TypeAlias = dict[str, Tensor]

SECONDS_BETWEEN_CHECKPOINTS = 60
SEED_STRIDE = 2_654_435_761  # spreads seeds over the low 32 bits, which are all that torch reads on a CPU


@dataclass(frozen=True)
class Pair:
    student: Network
    teacher: Network  # a moving average of the student


Objective: TypeAlias = Callable[[Pair, Batch, float], Losses]  # the last is the share of the run that is done


@dataclass
class History:
    step: int = 0
    position: float = 0.0  # on the schedule; ahead of `step` where time is short
    scores: list[tuple[int, float]] = field(default_factory=list)  # by step


@dataclass(frozen=True)
class LoopConfig:
    """Everything that a run needs besides its network."""

    objective: Objective
    batches_from: Callable[[int], Iterable[Batch]]  # this process's share of that step's batch and each later one's
    schedule: Schedule
    checkpoint: Path
    validate: Callable[[Pair], float] | None = None  # scores on validation photos; the best pair is the one returned
    deadline: float = math.inf  # on the monotonic clock; the schedule is hurried so as to end by then
    on_step: Callable[[History, dict[str, float]], None] = lambda history, metrics: None
    cpu_bf16: bool = False  # autocast on a CPU too, if it has bfloat16 instructions


def train_loop(network: Network, config: LoopConfig, dist: Distributed) -> tuple[Pair, History]:
    """Run the steps that the checkpoint has not. A run that is stopped and resumed ends as one that was not."""
    schedule, state = config.schedule, _State(network.to(dist.device), config.schedule)
    if config.checkpoint.exists():
        state.load(config.checkpoint)
    pair, history, saved_at = state.pair, state.history, monotonic()
    losses_of: nn.Module = _Losses(pair, config.objective)
    if dist.world_size > 1:
        losses_of = DistributedDataParallel(losses_of, find_unused_parameters=True)

    autocast = dist.device.type == "cuda" or (config.cpu_bf16 and torch.cpu._is_avx512_bf16_supported())
    batches = iter(config.batches_from(history.step) if history.position < schedule.steps else ())
    while history.position < schedule.steps:
        began, batch = monotonic(), to_device(next(batches), dist.device)
        torch.manual_seed((schedule.seed * dist.world_size + dist.rank) * SEED_STRIDE + history.step)
        pair.student.train()
        with torch.autocast(dist.device.type, torch.bfloat16, enabled=autocast):
            losses = losses_of(batch, history.position / schedule.steps)
        state.step(losses)
        metrics = {name: loss.item() for name, loss in losses.items()}
        if not math.isfinite(sum(metrics.values())):
            raise ModelError(f"training diverged at step {history.step}: the last checkpoint is kept")

        validated = int(history.position * schedule.validations / schedule.steps)
        stride = (schedule.steps - history.position) * (monotonic() - began) / max(config.deadline - began, 1e-9)
        history.position = min(history.position + max(dist.broadcast(stride), 1), schedule.steps)
        history.step += 1
        validating = int(history.position * schedule.validations / schedule.steps) > validated
        if dist.is_main and validating and config.validate:
            metrics["validation"] = state.validate(config.validate)
        if dist.is_main and (validating or monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS):
            state.save(config.checkpoint)
            saved_at = monotonic()
        config.on_step(history, metrics)
    return state.best_pair(), history


class _Losses(nn.Module):
    """One forward call for all of an objective's passes, which is what DistributedDataParallel expects."""

    def __init__(self, pair: Pair, objective: Objective) -> None:
        super().__init__()
        self.student, self.pair, self.objective = pair.student, pair, objective

    def forward(self, batch: Batch, done: float) -> Losses:
        return self.objective(self.pair, batch, done)


def to_device(batch: Batch, device: torch.device) -> Batch:
    return {
        name: to_device(value, device) if isinstance(value, dict) else value.to(device, non_blocking=True)
        for name, value in batch.items()
    }


class _State:
    """All that changes during a run, and so all that a checkpoint holds."""

    def __init__(self, network: Network, schedule: Schedule) -> None:
        self.schedule, self.optimiser = schedule, schedule.optimiser(network)
        self.frozen = {name for name, parameter in network.named_parameters() if not parameter.requires_grad}
        self.pair = Pair(network, copy.deepcopy(network).requires_grad_(False).eval())
        self.history = History()
        self.best: list[dict[str, Tensor]] = []

    def step(self, losses: Losses) -> None:
        schedule = self.schedule
        self.optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        if schedule.max_grad_norm:
            nn.utils.clip_grad_norm_(
                self.pair.student.parameters(), schedule.max_grad_norm, schedule.grad_norm_type, foreach=True
            )
        for group in self.optimiser.param_groups:
            group["lr"] = group["initial_lr"] * schedule.lr_factor(self.history.position)
        self.optimiser.step()
        student, teacher = self._weights()
        # A teacher that runs in training mode has measured batch norm's statistics for its own weights.
        own = dict(self.pair.teacher.named_buffers()) if self.pair.teacher.training else {}
        names = [name for name, value in teacher.items() if value.is_floating_point() and name not in own]
        rate = schedule.ema_rate(self.history.step)
        torch._foreach_lerp_([teacher[name] for name in names], [student[name] for name in names], rate)

    def validate(self, validate: Callable[[Pair], float]) -> float:
        score = validate(self.pair)
        if all(score >= earlier for _, earlier in self.history.scores):
            self.best = copy.deepcopy(self._weights())
        self.history.scores.append((self.history.step, score))
        return score

    def best_pair(self) -> Pair:
        self._restore(self.best or self._weights())
        return Pair(self.pair.student.eval(), self.pair.teacher.eval())

    def save(self, path: Path) -> None:
        content, parts = io.BytesIO(), {"optimiser": self.optimiser.state_dict(), "history": asdict(self.history)}
        torch.save({"weights": self._weights(), "best": self.best, **parts}, content)
        write_atomic(path, content.getvalue())

    def load(self, path: Path) -> None:
        saved = torch.load(path, "cpu", weights_only=True)
        self._restore(saved["weights"])
        self.optimiser.load_state_dict(saved["optimiser"])
        self.history, self.best = History(**saved["history"]), saved["best"]

    def _weights(self) -> list[dict[str, Tensor]]:
        """The student's and the teacher's, less those that are frozen."""
        states = self.pair.student.state_dict(), self.pair.teacher.state_dict()
        return [{name: value for name, value in state.items() if name not in self.frozen} for state in states]

    def _restore(self, weights: list[dict[str, Tensor]]) -> None:
        for network, learnt in zip((self.pair.student, self.pair.teacher), weights, strict=True):
            network.load_state_dict(network.state_dict() | learnt)
