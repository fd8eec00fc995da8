"""Level a run's photos and anchor the unlabelled ones, on every core of every process, as far as time allows."""

import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import torch

from panoplan.errors import FormatError, PhotoError
from panoplan.formats.datasets import Example
from panoplan.inference.model import load_model
from panoplan.networks.network import Network
from panoplan.training.cached import digest
from panoplan.training.context import RunContext
from panoplan.training.data.anchors import Anchoring
from panoplan.training.data.levelled import Levelled, Leveller
from panoplan.training.data.prepared import Prepared, first_causes
from panoplan.training.data.splits import DataSplits
from panoplan.training.recipes import Recipe

MAX_ENCODED_PHOTOS = 1000  # unlabelled ones; the kept views of each take 5.6 MB of disk


def prepare_photos(splits: DataSplits, start: Network, recipe: Recipe, targets: Path, context: RunContext) -> Prepared:
    """It takes a random part of the pool where time, steps or disk are short."""
    preparer, pool = Preparer(context, follows_paper=recipe.dataset is not None), splits.pool(recipe.pool)
    valid = preparer.prepare("Levelling validation photos", splits.valid)
    labelled = preparer.prepare("Levelling labelled photos", splits.labelled)
    drawn = recipe.schedule.steps * recipe.unlabelled_batch if recipe.guarded else None
    chosen = Random(0).sample(pool, len(pool))[: MAX_ENCODED_PHOTOS if recipe.augmentation.views else drawn]
    name = digest(*(str(example.photo.absolute()) for example in chosen))
    anchoring = Anchoring(start, recipe.augmentation, targets) if recipe.targets else None
    unlabelled = preparer.prepare("Preparing unlabelled photos", chosen, anchoring, name)
    can_learn = labelled or (unlabelled and recipe.guarded)
    if not (can_learn and valid):
        task = "validate on" if can_learn else "learn from"
        raise FormatError(f"too few usable photos are left to {task}{first_causes(preparer.dropped)}")
    short = 0 < len(unlabelled) < len(pool) - len(preparer.dropped)
    return Prepared(
        labelled=labelled,
        unlabelled=unlabelled,
        valid=valid,
        test=preparer.prepare("Levelling test photos", splits.test),
        targets={"anchor": targets} if anchoring else {},
        dropped=preparer.dropped,
        shortfall=f"Time, steps or disk allowed for only some of the {len(pool)} unlabelled photos." if short else "",
    )


@dataclass
class Preparer:
    context: RunContext
    follows_paper: bool
    dropped: dict[str, str] = field(default_factory=dict)  # each photo that is damaged or shows no room, and the cause

    def prepare(
        self, doing: str, examples: Sequence[Example], then: Callable[[Levelled], None] | None = None, name: str = ""
    ) -> list[Levelled]:
        """The usable photos. `name` is as for `RunContext.share_out`."""
        context, threads, ready = self.context, torch.get_num_threads(), []
        model = load_model(None, "cuda" if context.dist.device.type == "cuda" else "cpu")
        leveller = Leveller(context.cache / "level", model.lines_only or model, self.follows_paper)

        def one(example: Example) -> str | None:
            try:
                photo = leveller(example)
                return then(photo) if then else None
            except PhotoError as error:
                return str(error)

        # Opening a photo changes the warning filters for a moment, which threads would leave changed.
        with ThreadPoolExecutor(threads) as pool, warnings.catch_warnings():
            causes = context.share_out(examples, lambda some: list(pool.map(one, some)), 4 * threads, name)
            for done, (example, cause) in enumerate(causes, 1):
                if cause:
                    self.dropped[str(example.photo)] = cause
                else:
                    ready.append(leveller.entry(example))
                context.progress(doing, done, len(examples))
        return ready
