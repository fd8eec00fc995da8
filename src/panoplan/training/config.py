"""What a user asks of a run."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar, get_args

import torch

from panoplan.errors import UsageError
from panoplan.networks.averaged import Averaged
from panoplan.networks.catalogue import new_network
from panoplan.networks.default import RoomNet
from panoplan.networks.network import Network
from panoplan.networks.storage import load_network
from panoplan.training.objectives.consistency import Consistency, Method
from panoplan.training.recipes import Job, Recipe, dataset_of, recipe_for

Value = TypeVar("Value")


@dataclass(frozen=True, kw_only=True)
class TrainConfig:
    """None leaves a setting to the recipe."""

    recipe: str | None = None  # "default", or "mixing" for a network that starts from ImageNet
    model: Path | None = None  # to start from
    network: str | None = None  # to start afresh, in place of a model
    width: int | None = None  # of that network's photos
    method: Method | None = None  # Mean Teacher, where there are unlabelled photos
    steps: int | None = None
    batch: int | None = None  # of labelled photos, and of unlabelled ones
    consistency_weight: float | None = None
    ramp_up: float | None = None  # of that weight, as a share of the run
    ema_decay: float | None = None  # of the teacher
    anchor_weight: float | None = None
    seed: int = 0
    device: str = "cpu"

    def __post_init__(self) -> None:
        dataset_of(self.recipe_name)
        if self.model and (self.network or self.width):
            raise UsageError("a model has its own network and width: give the model, or those, but not both")
        if self.recipe_name == "default" and self.network not in (None, "default"):
            raise UsageError("the default recipe improves a trained model: give one, or use mixing or paper")
        if self.recipe == "structured3d-fine-tune" and not self.model:
            raise UsageError("fine-tuning starts from a model: give the one that the recipe structured3d trained")
        if self.method not in (None, *get_args(Method)):
            raise UsageError(f"there is no method {self.method!r}: choose from {', '.join(get_args(Method))}")
        limits = {"steps": (1, 1e8), "batch": (1, 4096), "consistency_weight": (0, 1e3), "anchor_weight": (0, 1e3)}
        for name, (least, most) in (limits | {"ramp_up": (0, 1), "ema_decay": (0, 1), "seed": (0, 2**30)}).items():
            if not least <= either(getattr(self, name), least) <= most:
                raise UsageError(f"{name.replace('_', ' ')} must be from {least:g} to {most:g}")

    @property
    def recipe_name(self) -> str:
        return self.recipe or ("default" if self.network in (None, "default") else "mixing")

    def start(self) -> Network:
        torch.manual_seed(self.seed)
        if self.model:
            network = load_network(self.model)
            return network.teacher if isinstance(network, Averaged) else network
        usual = "default" if self.recipe_name == "default" else "horizonnet-resnet50"
        return new_network(self.network or usual, self.width).eval()

    def recipe_with(self, start: Network, labelled: int, unlabelled: int) -> Recipe:
        learns_unlabelled = unlabelled and self.recipe_name != "structured3d"  # which only pre-trains
        method = either(self.method, "mean-teacher") if learns_unlabelled else "supervised"
        encodes_once = isinstance(start, RoomNet) and self.device == "cpu"
        recipe = recipe_for(self.recipe_name, Job(method, labelled, unlabelled, encodes_once))
        schedule = recipe.schedule.lasting(self.steps) if self.steps else recipe.schedule
        usual = Consistency() if self.anchor_weight == 0 and not labelled else recipe.consistency
        schedule = replace(
            schedule, batch=either(self.batch, schedule.batch), ema_decay=either(self.ema_decay, schedule.ema_decay)
        )
        return replace(
            recipe,
            schedule=replace(schedule, seed=self.seed),
            unlabelled_batch=either(self.batch, recipe.unlabelled_batch),
            consistency=Consistency(
                either(self.consistency_weight, usual.weight), either(self.ramp_up, usual.ramp_up), usual.delay
            ),
            anchor_weight=either(self.anchor_weight, recipe.anchor_weight),
        )


def either(given: Value | None, usual: Value) -> Value:
    return usual if given is None else given
