"""What a user asks of a run."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, get_args

import torch

from panoplan.errors import UsageError
from panoplan.networks.averaged import Averaged
from panoplan.networks.catalogue import new_network
from panoplan.networks.network import Network
from panoplan.networks.storage import load_network
from panoplan.training.objectives.consistency import Method
from panoplan.training.objectives.pseudolabelled import Weighting

Value = TypeVar("Value")

CPU_MINUTES = 60  # the default recipe's time budget on a CPU
LIMITS = {
    "steps": (1, 1e8),
    "batch": (1, 4096),
    "consistency_weight": (0, 1e3),
    "anchor_weight": (0, 1e3),
    "ramp_up": (0, 1),
    "ema_decay": (0, 1),
    "kappa": (-20, 20),
    "d_min": (-20, 20),
    "seed": (0, 2**30),
}


@dataclass(frozen=True, kw_only=True)
class TrainConfig:
    """None leaves a setting to the recipe."""

    recipe: str | None = None  # "default", or "mixing" for a network that starts from ImageNet
    multiview: bool = False  # whether that is one of self-training's recipes
    model: Path | None = None  # to start from
    network: str | None = None  # to start afresh, in place of a model
    width: int | None = None  # of that network's photos
    method: Method | None = None  # Mean Teacher, where there are unlabelled photos
    steps: int | None = None
    batch: int | None = None  # of labelled photos, and of unlabelled ones
    consistency_weight: float | None = None
    ramp_up: float | None = None  # of that weight, as a share of the run
    ema_decay: float | None = None
    anchor_weight: float | None = None
    loss: Weighting | None = None  # of pseudo-labels
    kappa: float | None = None  # of the loss distance
    d_min: float | None = None
    minutes: float | None = None
    seed: int = 0
    device: str = "cpu"

    def __post_init__(self) -> None:
        if self.model and (self.network or self.width):
            raise UsageError("a model has its own network and width: give the model, or those, but not both")
        if self.recipe_name == "default" and self.network not in (None, "default"):
            raise UsageError("the default recipe improves a trained model: give one, or use mixing or paper")
        if self.method not in (None, *get_args(Method)):
            raise UsageError(f"there is no method {self.method!r}: choose from {', '.join(get_args(Method))}")
        for name, (least, most) in LIMITS.items():
            if not least <= either(getattr(self, name), least) <= most:
                raise UsageError(f"{name.replace('_', ' ')} must be from {least:g} to {most:g}")
        if not self.time_budget > 0:
            raise UsageError("the time budget must be more than 0 minutes")

    @property
    def recipe_name(self) -> str:
        return self.recipe or ("default" if self.network in (None, "default") else "mixing")

    @property
    def time_budget(self) -> float:
        """In minutes."""
        return either(self.minutes, CPU_MINUTES if (self.device, self.recipe_name) == ("cpu", "default") else math.inf)

    def start(self) -> Network:
        torch.manual_seed(self.seed)
        if self.model:
            network = load_network(self.model)
            return network.teacher if isinstance(network, Averaged) else network
        usual = "default" if self.multiview or self.recipe_name == "default" else "horizonnet-resnet50"
        return new_network(self.network or usual, self.width).eval()


def either(given: Value | None, usual: Value) -> Value:
    return usual if given is None else given
