"""Named settings: panoplan's own, and those of SSLayout360 (Tran, 2021) for each of its datasets."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

from panoplan.errors import UsageError
from panoplan.formats.datasets import PaperDataset
from panoplan.training.data.warp import Augmentation
from panoplan.training.objectives.consistency import Consistency, Method
from panoplan.training.schedule import Schedule

Walls: TypeAlias = Literal["auto", "box", "raw", "horizonnet", "horizonnet-cuboid"]


@dataclass(frozen=True)
class Job:
    """What a recipe's settings depend on."""

    method: Method
    labelled: int
    unlabelled: int
    encodes_once: bool  # the default network on a CPU, whose backbone is then frozen


@dataclass(frozen=True)
class Recipe:
    objective: Literal["guarded", "mixing", "paper"]
    method: Method
    schedule: Schedule
    unlabelled_batch: int
    augmentation: Augmentation
    consistency: Consistency
    anchor_weight: float = 0.0
    dataset: PaperDataset | None = None  # whose published split is used, with its photos as they are
    validated_on: Walls = "auto"
    tested_on: Walls = "auto"

    @property
    def anchored(self) -> bool:
        return self.objective == "guarded"


@dataclass(frozen=True)
class _Published:
    dataset: PaperDataset | None
    batches: tuple[int, int]
    lr: float
    epochs: dict[float, tuple[int, int]]  # up to so many labels: supervised, and semi-supervised


_CUBOID_EPOCHS = {20: (200, 50), 200: (200, 100), math.inf: (300, 300)}
_PUBLISHED = {  # tables B2 and B3
    "paper": _Published(None, (8, 8), 3e-4, _CUBOID_EPOCHS),
    "panocontext": _Published("panocontext", (8, 8), 3e-4, _CUBOID_EPOCHS),
    "stanford2d3d": _Published("stanford2d3d", (8, 8), 3e-4, _CUBOID_EPOCHS),
    "matterportlayout": _Published(
        "matterportlayout", (4, 4), 1e-4, {50: (200, 50), 200: (200, 100), 400: (300, 100), math.inf: (300, 300)}
    ),
    "matterportlayout-extra": _Published(
        "matterportlayout", (4, 12), 1e-4, {200: (200, 100), 400: (300, 100), math.inf: (300, 300)}
    ),
    "structured3d": _Published("structured3d", (8, 8), 3e-4, {math.inf: (50, 50)}),
    "structured3d-fine-tune": _Published("matterportlayout", (4, 4), 1e-4, {math.inf: (100, 50)}),
}
RECIPES = "default", "mixing", *_PUBLISHED
_PAPERS_AUGMENTATION = Augmentation(stretch=(0.5, 1.5), gamma=(0.5, 2), square_on=0)


def recipe_for(name: str, job: Job) -> Recipe:
    if name not in RECIPES:
        raise UsageError(f"there is no recipe {name!r}: choose from {', '.join(RECIPES)}")
    if name in _PUBLISHED:
        return _published(_PUBLISHED[name], job)
    return _default(job) if name == "default" else _mixing(job)


def dataset_of(name: str) -> PaperDataset | None:
    return recipe_for(name, Job("supervised", 1, 0, False)).dataset


def _default(job: Job) -> Recipe:
    caution = min((job.unlabelled + 10 * job.labelled) / 200, 1)  # a few photos must not move a model far
    batch, passes = 4 if job.encodes_once else 8, 4 if job.labelled else 16
    steps = min(max(round(passes * max(job.labelled, job.unlabelled) / batch), 100), 5000)
    schedule = Schedule(
        steps=100,
        batch=batch,
        head_lr=caution * ((5e-4 if job.labelled else 1e-3) if job.encodes_once else 2e-4),
        backbone_lr=0 if job.encodes_once else caution * 1e-5,
        warmup_steps=8,
        weight_decay=0,
        ema_decay=0.9,
        validations=5,
    )
    return Recipe(
        objective="guarded",
        method=job.method,
        schedule=schedule.lasting(steps),
        unlabelled_batch=batch,
        augmentation=Augmentation(views=4 if job.encodes_once else None),
        consistency=Consistency(weight=0.5 if job.labelled else 0),
        anchor_weight=0.3 if job.labelled else 1,
    )


def _mixing(job: Job) -> Recipe:
    batch, lr = 8, 5e-4
    steps = min(max(round(50 * max(job.labelled, job.unlabelled) / batch), 1000), 20_000)
    schedule = Schedule(350, batch, lr, lr, warmup_steps=15, lr_power=0.5, weight_decay=0, ema_decay=0.97)
    return Recipe(
        objective="mixing",
        method=job.method,
        schedule=schedule.lasting(steps),
        unlabelled_batch=batch,
        augmentation=_PAPERS_AUGMENTATION,
        consistency=Consistency(ramp_up=0, delay=0.35),
        validated_on="raw",
        tested_on="raw",
    )


def _published(settings: _Published, job: Job) -> Recipe:
    supervised = job.method == "supervised"
    epochs = next(pair for most, pair in settings.epochs.items() if job.labelled <= most)[not supervised]
    if job.unlabelled > 4000 and settings.batches[1] == 12:
        epochs = 100  # with all of Matterport3D, however many labels there are
    an_epoch = job.labelled / settings.batches[0] if supervised else job.unlabelled / settings.batches[1]
    schedule = Schedule(
        steps=epochs * max(int(an_epoch), 1),
        batch=settings.batches[0],
        head_lr=settings.lr,
        backbone_lr=settings.lr,
        warmup_steps=1,
        lr_power=0.5,
        betas=(0.9, 0.999),
        weight_decay=0,
        max_grad_norm=None,
        ema_decay=0.999,
        ema_warmup=False,
        validations=epochs,
    )
    cuboid = settings.dataset in ("panocontext", "stanford2d3d")
    return Recipe(
        objective="paper",
        method=job.method,
        schedule=schedule,
        unlabelled_batch=settings.batches[1],
        augmentation=_PAPERS_AUGMENTATION,
        consistency=Consistency(),
        dataset=settings.dataset,
        validated_on="raw",
        tested_on="raw" if settings.dataset is None else "horizonnet-cuboid" if cuboid else "horizonnet",
    )
