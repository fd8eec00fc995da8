"""The one training loop. What is learnt is up to the objective that it is handed."""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import TypeAlias, TypeVar, cast

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel

from panoplan.formats.whole import write_whole

Batch: TypeAlias = dict[str, Tensor]
Objective: TypeAlias = Callable[[nn.Module, Batch], dict[str, Tensor]]
Network = TypeVar("Network", bound=nn.Module)

SECONDS_BETWEEN_CHECKPOINTS = 60


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    head_rate: float
    encoder_rate: float = 0.0  # zero freezes the encoder
    warm_up: int = 100  # steps; the rates then fall in a straight line to zero
    weight_decay: float = 0.05
    average_over: float = 0.05  # the share of the steps that the averaged weights remember
    seed: int = 0

    def share_of_rate(self, step: int) -> float:
        return min((step + 1) / self.warm_up, 1) * (1 - step / self.steps)


def train(
    network: Network,
    objective: Objective,
    batches_from: Callable[[int], Iterable[Batch]],
    schedule: Schedule,
    checkpoint: Path,
    device: torch.device,
    progress: Callable[[int, dict[str, float]], None],
) -> Network:
    """Run the steps that `checkpoint` has not, and return a network of the averaged weights.

    `batches_from(step)` yields the batch of that step and of each later one, so a run that is stopped and resumed ends
    as one that was not.
    """
    network.to(device).train()
    optimiser = torch.optim.AdamW(_groups(network, schedule), betas=(0.9, 0.98), fused=True)
    keep = max(0.0, 1 - 1 / (schedule.average_over * schedule.steps))
    average = AveragedModel(network, multi_avg_fn=_averaging([p.requires_grad for p in network.parameters()], keep))
    parts: dict[str, nn.Module | torch.optim.Optimizer] = {
        "network": network,
        "average": average,
        "optimiser": optimiser,
    }
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, device, weights_only=True).items():
            parts[name].load_state_dict(state)

    first, saved_at = int(average.n_averaged), monotonic()
    for step, batch in zip(range(first, schedule.steps), batches_from(first), strict=False):
        torch.manual_seed(schedule.seed * 2**32 + step)
        with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
            losses = objective(network, {name: value.to(device, non_blocking=True) for name, value in batch.items()})
        optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        for group in optimiser.param_groups:
            group["lr"] = group["full_rate"] * schedule.share_of_rate(step)
        optimiser.step()
        average.update_parameters(network)
        if step + 1 == schedule.steps or monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
            content = io.BytesIO()
            torch.save({name: part.state_dict() for name, part in parts.items()}, content)
            write_whole(checkpoint, content.getvalue())
            saved_at = monotonic()
        progress(step + 1, {name: loss.item() for name, loss in losses.items()})
    return cast(Network, average.module.eval())


def _groups(network: nn.Module, schedule: Schedule) -> list[dict[str, object]]:
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, parameter in network.named_parameters():
        rate = schedule.encoder_rate if name.startswith("encoder.") else schedule.head_rate
        decay = schedule.weight_decay if name.endswith("weight") and parameter.ndim > 1 else 0.0
        parameter.requires_grad_(rate > 0)
        if rate > 0:
            groups.setdefault((rate, decay), []).append(parameter)
    return [{"params": group, "full_rate": rate, "weight_decay": decay} for (rate, decay), group in groups.items()]


def _averaging(learning: list[bool], keep: float) -> Callable[..., None]:
    @torch.no_grad()
    def update(averages: list[Tensor], currents: list[Tensor], count: Tensor) -> None:
        for average, current, learns in zip(averages, currents, learning, strict=True):
            if learns:
                average.lerp_(current, max(1 - keep, 4 / (int(count) + 4)))

    return update
