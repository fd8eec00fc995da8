"""What a user asks of self-training, and the settings that follow: panoplan's own, or those of the authors' code."""

import math
from dataclasses import dataclass, replace
from typing import get_args

from panoplan.errors import UsageError
from panoplan.multiview.labelling.methods import RecipeName, method_named
from panoplan.networks.default import RoomNet
from panoplan.networks.network import Network
from panoplan.training.config import TrainConfig
from panoplan.training.data.warp import Augmentation
from panoplan.training.objectives.pseudolabelled import Weighting
from panoplan.training.schedule import Schedule

_WEIGHTINGS: dict[RecipeName, Weighting] = {"default": "bounded", "released-code": "distance", "360-mlc": "360-mlc"}


@dataclass(frozen=True)
class SelfTraining:
    settings: TrainConfig  # of which the model, the steps, the batch, the seed and the device apply
    recipe: RecipeName = "default"
    loss: Weighting | None = None
    kappa: float | None = None
    near: float | None = None

    def __post_init__(self) -> None:
        method_named(self.recipe)
        allowed = [name for name in get_args(Weighting) if (name == "360-mlc") == (self.recipe == "360-mlc")]
        if self.loss not in (None, "none", *allowed):
            raise UsageError(f"the recipe {self.recipe} has no loss {self.loss!r}: choose from {', '.join(allowed)}")
        if self.weighting != "distance" and (self.kappa, self.near) != (None, None):
            raise UsageError("kappa and d-min belong to the loss distance")
        if not (abs(self.kappa or 0) <= 20 and abs(self.near or 0) <= 20):
            raise UsageError("kappa and d-min must each be from -20 to 20")

    @property
    def weighting(self) -> Weighting:
        return self.loss or _WEIGHTINGS[self.recipe]

    def encodes_once(self, start: Network) -> bool:
        """The default network on a CPU keeps its backbone frozen, and then has panoplan's schedule in every recipe."""
        return isinstance(start, RoomNet) and self.settings.device == "cpu"

    def augmentation(self, start: Network) -> Augmentation:
        if self.recipe == "default" or self.encodes_once(start):
            return Augmentation(square_on=0.25, views=2 if self.encodes_once(start) else None)
        if self.recipe == "360-mlc":
            return Augmentation(views=1)
        return Augmentation(stretch=(1, 1), gamma=(0.5, 2), square_on=0)

    def schedule(self, start: Network, photos: int) -> Schedule:
        own = self.recipe == "default" or self.encodes_once(start)
        usual = self._own(start, photos) if own else self._published(photos)
        schedule = usual.lasting(self.settings.steps) if self.settings.steps else usual
        return replace(schedule, batch=self.settings.batch or schedule.batch, seed=self.settings.seed)

    def _own(self, start: Network, photos: int) -> Schedule:
        caution = min(photos / 100, 1)  # a few photos must not move a model far
        frozen, default = self.encodes_once(start), isinstance(start, RoomNet)
        head, backbone = (1e-3, 0) if frozen else (2e-4, 1e-5) if default else (1.5e-4, 1.5e-4)
        batch = self.settings.batch or (4 if self.settings.device == "cpu" else 8)
        schedule = Schedule(
            100, batch, caution * head, caution * backbone, 8, weight_decay=0, ema_decay=0.9, validations=5
        )
        return schedule.lasting(min(max(round(6 * photos / batch), 100), 20_000))

    def _published(self, photos: int) -> Schedule:
        batch, epochs = (5, 10) if self.recipe == "360-mlc" else (4, 20)
        batch = self.settings.batch or batch
        return Schedule(
            steps=epochs * max(photos // batch, 1),
            batch=batch,
            head_lr=5e-5,
            backbone_lr=5e-5,
            warmup_steps=1,
            lr_power=0,
            lr_drops=(epochs, 0.9),
            betas=(0.9, 0.999),
            weight_decay=0,
            max_grad_norm=3,
            grad_norm_type=math.inf,
            validations=epochs,
        )
