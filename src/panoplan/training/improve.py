"""Folders of photos in, a model and its report out."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from panoplan.errors import UsageError
from panoplan.runtime.progress import Progress
from panoplan.training.acceptance import acceptance_of
from panoplan.training.config import TrainConfig
from panoplan.training.context import WORK, RunContext, budget, hand_over
from panoplan.training.data.splits import DataSplits
from panoplan.training.distributed import init_distributed
from panoplan.training.learning import learn
from panoplan.training.report import headline, write_report
from panoplan.training.validation import read_boundaries, summary_of


@dataclass(frozen=True)
class Trained:
    model: Path
    report: Path
    accepted: bool  # False where the model is the one that the run started from
    summary: str
    dropped: dict[str, str]  # each photo that is damaged or shows no room, and the cause
    bad_labels: int


def improve(
    out: Path, splits: DataSplits, settings: TrainConfig, minutes: float | None, progress: Progress
) -> Trained | None:
    """Under `torchrun`, every process but the first returns None."""
    minutes = budget(minutes, settings.device, settings.recipe_name)
    if not splits.labelled and (settings.method == "supervised" or settings.recipe_name != "default"):
        raise UsageError("with no labels to train on, only the default recipe's Mean Teacher can learn")
    with init_distributed(settings.device) as dist:
        context = RunContext(out, out / WORK, dist, progress, minutes)
        start = settings.start()
        learnt = learn(start, splits, settings, context)
        test, _ = learnt.preparer.prepare("Levelling test photos", splits.test if learnt.recipe.dataset else ())
    if not dist.is_main:
        return None

    acceptance = acceptance_of(learnt)
    chosen = learnt.trained if acceptance.accepted else learnt.start
    tested = summary_of(read_boundaries(chosen, test), test, learnt.recipe.tested_on) if test else None
    report = write_report(out, learnt, acceptance, tested, splits.notes)
    model = hand_over(chosen, start, out, json.dumps({"accepted": acceptance.accepted, **asdict(learnt.recipe)}))
    shutil.rmtree(context.cache, ignore_errors=True)
    summary, offered = headline(learnt, acceptance), len(splits.pool(paper=learnt.recipe.objective == "paper"))
    if 0 < learnt.unlabelled < offered - len(learnt.preparer.dropped):
        summary += f" Time, steps or disk allowed for only some of the {offered} unlabelled photos."
    return Trained(model, report, acceptance.accepted, summary, learnt.preparer.dropped, splits.bad_labels)
