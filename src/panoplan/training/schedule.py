"""How long and how fast to learn."""

from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import nn

from panoplan.networks.network import Network


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int  # labelled photos a step, over all processes
    head_rate: float
    backbone_rate: float = 0.0  # zero freezes it
    warm_up: int = 100  # steps
    rate_power: float = 1.0  # the rates fall as (1 - t / steps) to this power
    rate_drops: tuple[int, float] = (1, 1.0)  # and by this factor after each of so many equal parts of the run
    betas: tuple[float, float] = (0.9, 0.98)
    weight_decay: float = 0.05
    largest_gradient: float | None = 1.0
    gradient_norm: float = 2.0  # by which that is measured
    decay: float = 0.99  # of the teacher, which is a moving average of the student
    young_teacher: bool = True  # whether it follows the student more closely at first
    checks: int = 1  # how often a run is validated
    seed: int = 0

    def lasting(self, steps: int) -> Self:
        """With the warm-up and the teacher's memory kept as shares of the run."""
        ratio = steps / self.steps
        warm_up, decay = max(1, round(self.warm_up * ratio)), max(0.0, 1 - (1 - self.decay) / ratio)
        return replace(self, steps=steps, warm_up=warm_up, decay=decay, checks=min(self.checks, max(steps // 20, 1)))

    def share_of_rate(self, position: float) -> float:
        (parts, drop), done = self.rate_drops, position / self.steps
        return min((position + 1) / self.warm_up, 1) * (1 - done) ** self.rate_power * drop ** int(done * parts)

    def teacher_pace(self, step: int) -> float:
        """How far the teacher moves towards the student after this step."""
        return max(1 - self.decay, 4 / (step + 4) * self.young_teacher)

    def optimiser(self, network: Network) -> torch.optim.Optimizer:
        """Also freezes whatever has no rate."""
        backbone = set(network.backbone.parameters())
        groups: dict[tuple[float, float], list[nn.Parameter]] = {}
        for name, parameter in network.named_parameters():
            rate = self.backbone_rate if parameter in backbone else self.head_rate
            decay = self.weight_decay if name.endswith("weight") and parameter.ndim > 1 else 0.0
            parameter.requires_grad_(rate > 0)
            if rate > 0:
                groups.setdefault((rate, decay), []).append(parameter)
        settings = [
            {"params": group, "full_rate": rate, "weight_decay": decay} for (rate, decay), group in groups.items()
        ]
        return torch.optim.AdamW(settings, betas=self.betas, fused=True)
