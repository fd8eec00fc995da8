"""From photos and a starting network to a trained one, under any recipe."""

import copy
from contextlib import nullcontext
from dataclasses import dataclass

from torch.utils.tensorboard import SummaryWriter

from panoplan.networks.default import RoomNet, TunedRoomNet
from panoplan.networks.export import round_as_saved
from panoplan.networks.network import Network
from panoplan.training.cached import digest, digest_of
from panoplan.training.config import TrainConfig
from panoplan.training.context import TRAINING_SHARE, WORK, RunContext
from panoplan.training.data.batches import BatchSource
from panoplan.training.data.loading import loader
from panoplan.training.data.prepared import Prepared
from panoplan.training.data.preparing import prepare_photos
from panoplan.training.data.pseudolabels import prepare_scenes
from panoplan.training.data.splits import DataSplits, label_digest
from panoplan.training.loop import History, LoopConfig, Pair, train_loop
from panoplan.training.recipes import Recipe, recipe_for
from panoplan.training.validation import read_boundaries


@dataclass(frozen=True)
class Fit:
    start: Network
    trained: Network  # as its file will hold it; it shares any CachedEncoder with `start`
    pair: Pair
    recipe: Recipe
    history: History
    data: Prepared

    @property
    def networks(self) -> dict[str, Network]:
        return {"before": self.start, "after": self.trained}


def fit(start: Network, splits: DataSplits, config: TrainConfig, context: RunContext) -> Fit:
    """`start` itself is left as it is. The same photos and settings resume from their checkpoint."""
    context.dist.check_shared(context.out)
    origin, planned = digest_of(start), recipe_for(config, start, *splits.counts)
    start = context.copy_of(start, frozen=not planned.schedule.backbone_lr)
    targets = context.cache / f"targets-{digest(origin, f'{planned.targets} {planned.augmentation}')}"
    data = (prepare_scenes if splits.scenes else prepare_photos)(splits, start, planned, targets, context)
    recipe = recipe_for(config, start, len(data.labelled), len(data.unlabelled))
    photos = (photo.key + label_digest(photo.example) for photo in (*data.valid, *data.labelled, *data.unlabelled))
    pair, history = _loop(digest(origin, repr(recipe), *photos), start, recipe, data, context)

    round_as_saved(trained := recipe.result_of(pair))
    if isinstance(trained, RoomNet) and isinstance(start, RoomNet):
        trained = TunedRoomNet.of(trained, start)
    return Fit(start, trained, pair, recipe, history, data)


def _loop(name: str, start: Network, recipe: Recipe, data: Prepared, context: RunContext) -> tuple[Pair, History]:
    schedule, dist, checkpoint = recipe.schedule, context.dist, context.out / WORK / f"checkpoint-{name}.pt"
    doing = "Training, resumed" if checkpoint.exists() else "Training"
    log = SummaryWriter(context.out / "tensorboard" / name[:8], flush_secs=10) if dist.is_main else None

    def validate(pair: Pair) -> float:
        return recipe.validator.rank(recipe.validator(read_boundaries(recipe.result_of(pair), data.valid), data))

    def on_step(history: History, metrics: dict[str, float]) -> None:
        if log:
            for metric, value in metrics.items():
                log.add_scalar(metric, value, history.step)
        context.progress(doing, int(history.position), schedule.steps)

    sizes = schedule.batch, recipe.unlabelled_batch
    source = BatchSource(data, sizes, start.width, start.columns, recipe.augmentation, schedule.seed, dist)
    batches, deadline = loader(source, schedule.steps, dist), context.deadline(TRAINING_SHARE)
    config = LoopConfig(
        recipe.objective,
        batches,
        schedule,
        checkpoint,
        validate if data.scorable else None,
        deadline,
        on_step,
        cpu_bf16=not isinstance(start, RoomNet),  # whose cached tokens and distilled outputs are compared exactly
    )
    with log or nullcontext():
        return train_loop(copy.deepcopy(start), config, dist)
