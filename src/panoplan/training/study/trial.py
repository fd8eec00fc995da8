"""One run of a study, of either kind. A finished run is not run again."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import msgspec

from panoplan.runtime.atomic import write_atomic
from panoplan.training.cached import digest, digest_of
from panoplan.training.config import TrainConfig
from panoplan.training.context import WORK, RunContext
from panoplan.training.data.splits import DataSplits
from panoplan.training.fit import Fit, fit
from panoplan.training.recipes import recipe_for

Score = TypeVar("Score")


def run_trial(
    name: str,
    title: str,
    splits: DataSplits,
    config: TrainConfig,
    study: RunContext,
    score: Callable[[Fit], Score],
    kind: type[Score],
) -> Score | None:
    """Only its `score` is kept, and only the main process returns that. Progress is shown under `title`."""
    start = config.start()
    key = digest(digest_of(start), repr(recipe_for(config, start, *splits.counts)), splits.key)
    folder = study.out / "runs" / f"{name}-{key[:8]}"
    if not study.dist.broadcast((folder / "run.json").exists()):
        context = replace(study, out=folder, progress=lambda doing, *count: study.progress(f"{title}: {doing}", *count))
        fitted = fit(start, splits, config, context)
        if study.dist.is_main:
            write_atomic(folder / "run.json", msgspec.json.encode(score(fitted)))
            shutil.rmtree(folder / WORK)
    return msgspec.json.decode((folder / "run.json").read_bytes(), type=kind) if study.dist.is_main else None
