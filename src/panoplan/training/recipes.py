"""Named settings: panoplan's own, and those of SSLayout360 (Tran, 2021), ray-casting and 360-MLC."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from panoplan.errors import UsageError
from panoplan.formats.datasets import PaperDataset
from panoplan.networks.averaged import Averaged
from panoplan.networks.default import RoomNet
from panoplan.networks.network import Network
from panoplan.training.config import TrainConfig, either
from panoplan.training.data.splits import Pool
from panoplan.training.data.warp import Augmentation
from panoplan.training.loop import Objective, Pair
from panoplan.training.objectives.anchored import Anchored
from panoplan.training.objectives.consistency import Consistency, Method
from panoplan.training.objectives.mixing import Mixing
from panoplan.training.objectives.pseudolabelled import PseudoLabelled, Weighting
from panoplan.training.objectives.sslayout import SSLayout
from panoplan.training.schedule import Schedule
from panoplan.training.validation import ByLabels, ByPseudoLabels, Walls


@dataclass(frozen=True)
class Recipe:
    objective: Objective
    validator: ByLabels | ByPseudoLabels
    schedule: Schedule
    unlabelled_batch: int
    augmentation: Augmentation
    targets: str | None = None  # of unlabelled photos: "anchors", or the name of a way to pseudo-label
    pool: Pool = "spare"
    result: Literal["student", "teacher", "average"] = "teacher"
    guarded: bool = False  # whether a model is refused if what no label vouches for has shifted
    dataset: PaperDataset | None = None  # whose published split is used, with its photos as they are
    tested_on: Walls = "raw"

    def result_of(self, pair: Pair) -> Network:
        return Averaged(pair.student, pair.teacher) if self.result == "average" else getattr(pair, self.result)


@dataclass(frozen=True)
class _Job:
    """What a recipe's settings depend on."""

    config: TrainConfig
    start: Network
    method: Method
    labelled: int
    unlabelled: int

    @property
    def frozen(self) -> bool:
        """On a CPU, fine-tuning the default network leaves its encoder as it is, and encodes each picture once."""
        return isinstance(self.start, RoomNet) and self.config.device == "cpu"

    def consistency(self, usual: Consistency) -> Consistency:
        weight, ramp_up = self.config.consistency_weight, self.config.ramp_up
        return Consistency(either(weight, usual.weight), either(ramp_up, usual.ramp_up), usual.delay)

    def fine_tuning(self, steps: float, max_steps: int, batch: int, head_lr: float, backbone_lr: float) -> Schedule:
        usual = Schedule(100, batch, head_lr, backbone_lr, warmup_steps=8, weight_decay=0, ema_decay=0.9, validations=5)
        return usual.lasting(min(max(round(steps), 100), max_steps))


def recipe_for(config: TrainConfig, start: Network, labelled: int, unlabelled: int) -> Recipe:
    """For so many photos, with what `config` changes. Its objective may consult `start`, which must stay as it is."""
    check_recipe(config)
    learns_unlabelled = unlabelled and config.recipe != "structured3d"  # which only pre-trains
    method = (config.method or "mean-teacher") if learns_unlabelled else "supervised"
    build = _self_training if config.multiview else _RECIPES[config.recipe_name]
    recipe = build(_Job(config, start, method, labelled, unlabelled))
    schedule = recipe.schedule.lasting(config.steps) if config.steps else recipe.schedule
    batch, ema_decay = config.batch or schedule.batch, either(config.ema_decay, schedule.ema_decay)
    return replace(
        recipe,
        schedule=replace(schedule, batch=batch, ema_decay=ema_decay, seed=config.seed),
        unlabelled_batch=config.batch or recipe.unlabelled_batch,
        pool="none" if method == "supervised" else recipe.pool,
    )


def check_recipe(config: TrainConfig) -> None:
    name, names = config.recipe_name, _WEIGHTINGS if config.multiview else _RECIPES
    if name not in names:
        raise UsageError(f"there is no recipe {name!r}: choose from {', '.join(names)}")
    if name == "structured3d-fine-tune" and not config.model:
        raise UsageError("fine-tuning starts from a model: give the one that the recipe structured3d trained")
    losses = [loss for loss in get_args(Weighting) if (loss == "360-mlc") == (name == "360-mlc")]
    if config.loss not in (None, "none", *losses):
        raise UsageError(f"the recipe {name} has no loss {config.loss!r}: choose from {', '.join(losses)}")
    if (config.loss or _WEIGHTINGS.get(name)) != "distance" and (config.kappa, config.d_min) != (None, None):
        raise UsageError("kappa and d-min belong to the loss distance")


def dataset_of(config: TrainConfig) -> PaperDataset | None:
    return _PUBLISHED[config.recipe].dataset if config.recipe in _PUBLISHED else None


def _default(job: _Job) -> Recipe:
    caution = min((job.unlabelled + 10 * job.labelled) / 200, 1)  # a few photos must not move a model far
    batch, passes = 4 if job.frozen else 8, 4 if job.labelled else 16
    head_lr, backbone_lr = (5e-4 if job.labelled else 1e-3, 0) if job.frozen else (2e-4, 1e-5)
    steps = passes * max(job.labelled, job.unlabelled) / batch
    anchor_weight = either(job.config.anchor_weight, 0.3 if job.labelled else 1)
    consistency = job.consistency(Consistency(weight=0.5 if job.labelled else 0 if anchor_weight else 1))
    return Recipe(
        Anchored(job.start, job.method, consistency, anchor_weight),
        ByLabels("auto"),
        job.fine_tuning(steps, 5000, batch, caution * head_lr, caution * backbone_lr),
        batch,
        Augmentation(views=4 if job.frozen else None),
        targets="anchors" if anchor_weight else None,
        guarded=True,
        tested_on="auto",
    )


def _mixing(job: _Job) -> Recipe:
    batch, lr = 8, 5e-4
    steps = min(max(round(50 * max(job.labelled, job.unlabelled) / batch), 1000), 20_000)
    schedule = Schedule(350, batch, lr, lr, warmup_steps=15, lr_power=0.5, weight_decay=0, ema_decay=0.97)
    objective = Mixing(job.method, job.consistency(Consistency(ramp_up=0, delay=0.35)))
    return Recipe(objective, ByLabels("raw"), schedule.lasting(steps), batch, _SSLAYOUT_AUGMENTATION)


def _sslayout(job: _Job) -> Recipe:
    paper, supervised = _PUBLISHED[job.config.recipe_name], job.method == "supervised"
    baseline, semi = next(pair for most, pair in paper.epochs.items() if job.labelled <= most)
    if job.unlabelled > 4000 and paper.batches[1] == 12:
        semi = 100  # with all of Matterport3D, however many labels there are
    an_epoch = job.labelled // paper.batches[0] if supervised else job.unlabelled // paper.batches[1]
    schedule = _adam(baseline if supervised else semi, an_epoch, paper.batches[0], paper.lr)
    # The paper's teacher remembers 1,000 steps, a small share of a run over its pool. A shorter run keeps that share:
    # with 0.999, its teacher would still be largely the untrained start when consistency reaches its full weight.
    published = replace(schedule, steps=semi * (paper.pool // paper.batches[1]), ema_decay=0.999)
    ema_decay = min(published.ema_decay, published.lasting(schedule.steps).ema_decay)
    cuboid = paper.dataset in ("panocontext", "stanford2d3d")
    return Recipe(
        SSLayout(job.method, job.consistency(Consistency())),
        ByLabels("raw"),
        replace(schedule, lr_power=0.5, max_grad_norm=None, ema_decay=ema_decay, ema_warmup=False),
        paper.batches[1],
        _SSLAYOUT_AUGMENTATION,
        pool="all",
        result="average" if job.method == "mean-teacher" else "student",
        dataset=paper.dataset,
        tested_on="raw" if paper.dataset is None else "horizonnet-cuboid" if cuboid else "horizonnet",
    )


def _self_training(job: _Job) -> Recipe:
    """With a frozen encoder, every recipe has panoplan's schedule and augmentation."""
    config, name, default_network = job.config, job.config.recipe_name, isinstance(job.start, RoomNet)
    if own := name == "default" or job.frozen:
        caution, batch = min(job.unlabelled / 100, 1), config.batch or (4 if config.device == "cpu" else 8)
        head_lr, backbone_lr = (1e-3, 0) if job.frozen else (2e-4, 1e-5) if default_network else (1.5e-4, 1.5e-4)
        schedule = job.fine_tuning(6 * job.unlabelled / batch, 20_000, batch, caution * head_lr, caution * backbone_lr)
        augmentation = Augmentation(square_on=0.25, views=2 if job.frozen else None)
    else:
        batch, epochs = (config.batch or 5, 10) if name == "360-mlc" else (config.batch or 4, 20)
        schedule = _adam(epochs, job.unlabelled // batch, batch, 5e-5)
        schedule = replace(schedule, lr_power=0, lr_drops=(epochs, 0.9), max_grad_norm=3, grad_norm_type=math.inf)
        augmentation = Augmentation(views=1) if name == "360-mlc" else Augmentation((1, 1), (0.5, 2), square_on=0)
    weighting = config.loss or _WEIGHTINGS[name]
    return Recipe(
        PseudoLabelled(job.start, weighting, config.kappa, config.d_min, job.consistency(Consistency(weight=0.5))),
        ByPseudoLabels(by_entropy=name == "360-mlc"),
        schedule,
        batch,
        augmentation,
        targets=name,
        result="teacher" if own else "student",
        guarded=weighting == "bounded" and default_network,
    )


def _adam(epochs: int, an_epoch: int, batch: int, lr: float) -> Schedule:
    """As the papers train: one rate, no warm-up or weight decay, and validation after each epoch."""
    steps = epochs * max(an_epoch, 1)
    return Schedule(steps, batch, lr, lr, warmup_steps=1, betas=(0.9, 0.999), weight_decay=0, validations=epochs)


@dataclass(frozen=True)
class _PaperSettings:
    dataset: PaperDataset | None
    pool: int  # unlabelled photos
    batches: tuple[int, int]
    lr: float
    epochs: dict[float, tuple[int, int]]  # up to so many labels: supervised, and semi-supervised


_CUBOID_EPOCHS = {20: (200, 50), 200: (200, 100), math.inf: (300, 300)}
_PUBLISHED = {  # SSLayout360's tables B2 and B3
    "paper": _PaperSettings(None, 1009, (8, 8), 3e-4, _CUBOID_EPOCHS),
    "panocontext": _PaperSettings("panocontext", 1009, (8, 8), 3e-4, _CUBOID_EPOCHS),
    "stanford2d3d": _PaperSettings("stanford2d3d", 949, (8, 8), 3e-4, _CUBOID_EPOCHS),
    "matterportlayout": _PaperSettings(
        "matterportlayout", 1837, (4, 4), 1e-4, {50: (200, 50), 200: (200, 100), 400: (300, 100), math.inf: (300, 300)}
    ),
    "matterportlayout-extra": _PaperSettings(
        "matterportlayout", 4000, (4, 12), 1e-4, {200: (200, 100), 400: (300, 100), math.inf: (300, 300)}
    ),
    "structured3d": _PaperSettings("structured3d", 18362, (8, 8), 3e-4, {math.inf: (50, 50)}),
    "structured3d-fine-tune": _PaperSettings("matterportlayout", 1837, (4, 4), 1e-4, {math.inf: (100, 50)}),
}
_SSLAYOUT_AUGMENTATION = Augmentation(stretch=(0.5, 1.5), gamma=(0.5, 2), square_on=0)
_RECIPES: dict[str, Callable[[_Job], Recipe]] = {"default": _default, "mixing": _mixing}
_RECIPES |= dict.fromkeys(_PUBLISHED, _sslayout)
_WEIGHTINGS: dict[str, Weighting] = {"default": "bounded", "released-code": "distance", "360-mlc": "360-mlc"}
