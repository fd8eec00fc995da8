"""A whole study, from its photos to its results."""

from collections.abc import Sequence
from pathlib import Path

from panoplan.errors import UsageError
from panoplan.runtime.progress import Progress
from panoplan.training.config import TrainConfig
from panoplan.training.context import WORK
from panoplan.training.data.splits import DataSplits
from panoplan.training.distributed import Distributed, init_distributed
from panoplan.training.learning import preparer_for
from panoplan.training.study.results import Results, write_results
from panoplan.training.study.running import PICTURED, Study
from panoplan.training.study.trials import Trial


def conduct(
    out: Path,
    splits: DataSplits,
    settings: TrainConfig,
    trials: Sequence[Trial],
    seeds: int,
    subset: Path | None,
    progress: Progress,
) -> Results | None:
    """Under `torchrun`, every process but the first returns None."""
    if not trials or seeds < 1:
        raise UsageError("there is nothing to run: a study needs a seed, and a method that suits its label counts")
    if settings.recipe_name != "default" and not all(trial.labels for trial in trials):
        raise UsageError("only the default recipe can learn with 0 labels")
    with init_distributed(settings.device) as dist:
        runs = list(Study(splits, settings, subset, out, dist, progress).runs(trials, seeds))
    if not dist.is_main:
        return None
    preparer = preparer_for(settings, out / WORK, Distributed(dist.device), progress)
    photos, _ = preparer.prepare("Drawing", splits.test[: 2 * PICTURED])
    return write_results(out, runs, photos[:PICTURED], splits.notes)
