"""One training run: photos in, a model and its report out."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from panoplan.errors import UsageError
from panoplan.labelling.scoring import VisibleScores
from panoplan.runtime.progress import Progress
from panoplan.training.acceptance import acceptance_of
from panoplan.training.config import TrainConfig
from panoplan.training.context import WORK, RunContext, hand_over
from panoplan.training.data.splits import DataSplits
from panoplan.training.distributed import init_distributed
from panoplan.training.fit import fit
from panoplan.training.report import headline, recipe_as_json, write_report
from panoplan.training.validation import read_boundaries, scores_of, visible_scores


@dataclass(frozen=True)
class Trained:
    model: Path
    report: Path
    accepted: bool  # False where the model is the one that the run started from
    summary: str
    dropped: dict[str, str]  # each photo or pose that could not be used, and the cause
    bad_labels: int
    remarks: dict[str, str]  # of photos whose pseudo-labels are uncertain
    tested: dict[str, VisibleScores]  # "before" and "after", where a multi-view dataset has labelled test rooms


def train(out: Path, splits: DataSplits, config: TrainConfig, progress: Progress) -> Trained | None:
    """Under `torchrun`, every process but the first returns None."""
    if not (splits.labelled or splits.scenes) and (config.method == "supervised" or config.recipe_name != "default"):
        raise UsageError("with no labels to train on, only the default recipe's Mean Teacher can learn")
    with init_distributed(config.device) as dist:
        context, start = RunContext(out, out / WORK, dist, progress, config.time_budget), config.start()
        fitted = fit(start, splits, config, context)
    if not dist.is_main:
        return None

    acceptance, data = acceptance_of(fitted), fitted.data
    chosen = fitted.trained if acceptance.accepted else fitted.start
    test = scores_of(read_boundaries(chosen, data.test), data.test, fitted.recipe.tested_on) if data.test else None
    tested = {
        when: s for when, network in fitted.networks.items() if (s := visible_scores(network, splits.test_scenes))
    }
    report = write_report(out, fitted, acceptance, test, tested, splits.notes)
    model = hand_over(chosen, start, out, json.dumps({"accepted": acceptance.accepted} | recipe_as_json(fitted.recipe)))
    shutil.rmtree(context.cache, ignore_errors=True)
    summary = headline(fitted, acceptance)
    return Trained(model, report, acceptance.accepted, summary, data.dropped, splits.bad_labels, data.remarks, tested)
