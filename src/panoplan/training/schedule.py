"""How long and how fast to learn."""

from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import nn

from panoplan.networks.network import Network

MAX_VALIDATIONS = 20  # of a run whose length is given, so that every method has as many checkpoints to choose from


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int  # labelled photos a step, over all processes
    head_lr: float
    backbone_lr: float = 0.0  # zero freezes it
    warmup_steps: int = 100  # steps
    lr_power: float = 1.0  # the rates fall as (1 - t / steps) to this power
    lr_drops: tuple[int, float] = (1, 1.0)  # and by this factor after each of so many equal parts of the run
    betas: tuple[float, float] = (0.9, 0.98)
    weight_decay: float = 0.05
    max_grad_norm: float | None = 1.0
    grad_norm_type: float = 2.0  # by which that is measured
    ema_decay: float = 0.99  # of the teacher, which is a moving average of the student
    ema_warmup: bool = True  # whether it follows the student more closely at first
    validations: int = 1  # how often a run is validated
    seed: int = 0

    def lasting(self, steps: int) -> Self:
        """With the warm-up and the teacher's memory kept as shares of the run."""
        ratio = steps / self.steps
        warmup_steps, ema_decay = max(1, round(self.warmup_steps * ratio)), max(0.0, 1 - (1 - self.ema_decay) / ratio)
        return replace(
            self,
            steps=steps,
            warmup_steps=warmup_steps,
            ema_decay=ema_decay,
            validations=min(self.validations, max(steps // 20, 1), MAX_VALIDATIONS),
        )

    def lr_factor(self, position: float) -> float:
        (parts, drop), done = self.lr_drops, position / self.steps
        return min((position + 1) / self.warmup_steps, 1) * (1 - done) ** self.lr_power * drop ** int(done * parts)

    def ema_rate(self, step: int) -> float:
        """How far the teacher moves towards the student after this step."""
        return max(1 - self.ema_decay, 4 / (step + 4) * self.ema_warmup)

    def optimiser(self, network: Network) -> torch.optim.Optimizer:
        """Also freezes whatever has no rate."""
        backbone = set(network.backbone.parameters())
        groups: dict[tuple[float, float], list[nn.Parameter]] = {}
        for name, parameter in network.named_parameters():
            lr = self.backbone_lr if parameter in backbone else self.head_lr
            weight_decay = self.weight_decay if name.endswith("weight") and parameter.ndim > 1 else 0.0
            parameter.requires_grad_(lr > 0)
            if lr > 0:
                groups.setdefault((lr, weight_decay), []).append(parameter)
        settings = [
            {"params": group, "initial_lr": lr, "weight_decay": weight_decay}
            for (lr, weight_decay), group in groups.items()
        ]
        return torch.optim.AdamW(settings, betas=self.betas, fused=True)
