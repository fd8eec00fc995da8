"""One run, from photos and a starting network to a trained one."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from panoplan.errors import FormatError
from panoplan.formats.datasets import Example
from panoplan.inference.model import load_model
from panoplan.networks.averaged import Averaged
from panoplan.networks.network import Network
from panoplan.runtime.atomic import write_atomic
from panoplan.runtime.progress import Progress
from panoplan.training.cached import digest, digest_of
from panoplan.training.config import TrainConfig
from panoplan.training.context import PREPARING_SHARE, WORK, RunContext, as_saved
from panoplan.training.data.anchors import Anchoring
from panoplan.training.data.batches import BatchSource
from panoplan.training.data.levelled import Levelled, Leveller
from panoplan.training.data.preparing import Preparer
from panoplan.training.data.splits import DataSplits, label_digest
from panoplan.training.distributed import Distributed
from panoplan.training.loop import History, Objective, Pair
from panoplan.training.objectives.anchored import Anchored
from panoplan.training.objectives.mixing import Mixing
from panoplan.training.objectives.sslayout import SSLayout
from panoplan.training.recipes import Recipe, dataset_of
from panoplan.training.validation import read_boundaries, summary_of

WATCHED = 24  # photos on which a trained model is compared with its start
MAX_ENCODED_PHOTOS = 1000  # unlabelled ones; the kept views of each take 5.6 MB of disk


@dataclass(frozen=True)
class Learnt:
    start: Network
    trained: Network  # it shares any CachedEncoder with `start`
    recipe: Recipe
    history: History
    labelled: int  # how many photos were learnt from
    unlabelled: int
    valid: list[Levelled]
    watched: list[Levelled]  # those, and others where they are few
    taught: frozenset[str]  # of "openings" and "camera_height", those that some label holds
    preparer: Preparer


def learn(start: Network, splits: DataSplits, settings: TrainConfig, context: RunContext) -> Learnt:
    """`start` itself is left as it is."""
    dist, origin = context.dist, digest_of(start)
    recipe = settings.recipe_with(start, len(splits.labelled), len(splits.pool(paper=True)))
    start = context.copy_of(start, encodes_once=bool(recipe.augmentation.views))
    preparer = preparer_for(settings, context.cache, dist, context.progress)
    anchors = context.cache / f"anchors-{digest(origin, repr(recipe.augmentation))}" if recipe.anchor_weight else None

    valid, _ = preparer.prepare("Levelling validation photos", splits.valid)
    labelled, _ = preparer.prepare("Levelling labelled photos", splits.labelled)
    pool = () if recipe.method == "supervised" else splits.pool(paper=recipe.objective == "paper")
    unlabelled = _prepare_pool(
        pool, Anchoring(start, recipe.augmentation, anchors) if anchors else None, recipe, preparer, context
    )
    can_learn = labelled or (unlabelled and recipe.anchored)
    if not (can_learn and valid):
        first = "".join(f"; {photo}: {cause}" for photo, cause in list(preparer.dropped.items())[:3])
        raise FormatError(f"too few usable photos are left to {'validate on' if can_learn else 'learn from'}{first}")

    recipe = settings.recipe_with(start, len(labelled), len(unlabelled))
    schedule, batches = recipe.schedule, (recipe.schedule.batch, recipe.unlabelled_batch)
    source = BatchSource(
        labelled, unlabelled, batches, start.width, start.columns, recipe.augmentation, anchors, settings.seed, dist
    )
    photos = (photo.key + label_digest(photo.example) for photo in (*valid, *labelled, *unlabelled))
    name = digest(origin, repr(recipe), *photos)

    def iou(pair: Pair) -> float:
        return summary_of(read_boundaries(_result(pair, recipe), valid), valid, recipe.validated_on).overall.iou_3d

    validate = iou if valid[0].example.label else None
    pair, history = context.run(name, start, _objective(start, recipe), source, schedule, validate)
    trained, watched = as_saved(_result(pair, recipe), start), [*valid, *unlabelled[:WATCHED], *labelled][:WATCHED]
    fields = "openings", "camera_height"
    taught = frozenset(name for name in fields if any(getattr(photo.label, name) is not None for photo in labelled))
    return Learnt(start, trained, recipe, history, len(labelled), len(unlabelled), valid, watched, taught, preparer)


def preparer_for(settings: TrainConfig, cache: Path, dist: Distributed, progress: Progress) -> Preparer:
    model = load_model(None, "cuda" if dist.device.type == "cuda" else "cpu")
    return Preparer(Leveller(cache / "level", model, dataset_of(settings.recipe_name) is not None), dist, progress)


def _prepare_pool(
    pool: Sequence[Example], anchoring: Anchoring | None, recipe: Recipe, preparer: Preparer, context: RunContext
) -> list[Levelled]:
    """A random part of the pool, where time, steps or disk are short. A resumed run takes the same part."""
    drawn = recipe.schedule.steps * recipe.unlabelled_batch if recipe.anchored else None
    pool = Random(0).sample(pool, len(pool))[: MAX_ENCODED_PHOTOS if recipe.augmentation.views else drawn]
    name = digest(*(str(example.photo.absolute()) for example in pool))
    record, deadline = context.out / WORK / f"pool-{name}.json", context.deadline(PREPARING_SHARE)
    if context.dist.broadcast(record.exists()):
        pool, deadline = pool[: json.loads(record.read_text())], math.inf
    ready, reached = preparer.prepare("Preparing unlabelled photos", pool, anchoring or (lambda photo: None), deadline)
    if context.dist.is_main:
        write_atomic(record, json.dumps(reached))
    return ready


def _objective(start: Network, recipe: Recipe) -> Objective:
    if recipe.anchored:
        return Anchored(start, recipe.method, recipe.consistency, recipe.anchor_weight)
    return (Mixing if recipe.objective == "mixing" else SSLayout)(recipe.method, recipe.consistency)


def _result(pair: Pair, recipe: Recipe) -> Network:
    """panoplan keeps the teacher. The paper averages its predictions with the student's, where there was one."""
    if recipe.objective != "paper":
        return pair.teacher
    return Averaged(pair.student, pair.teacher) if recipe.method == "mean-teacher" else pair.student
