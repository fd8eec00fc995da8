"""Folders of photos in, a model and its report out."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from panoplan.errors import UsageError
from panoplan.runtime.progress import Progress
from panoplan.training.acceptance import verdict_on
from panoplan.training.config import Settings
from panoplan.training.context import WORK, Workshop, budget, hand_over
from panoplan.training.data.splits import Material
from panoplan.training.distributed import join_team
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
    out: Path, material: Material, settings: Settings, minutes: float | None, progress: Progress
) -> Trained | None:
    """Under `torchrun`, every process but the first returns None."""
    minutes = budget(minutes, settings.device, settings.recipe_name)
    if not material.labelled and (settings.method == "supervised" or settings.recipe_name != "default"):
        raise UsageError("with no labels to train on, only the default recipe's Mean Teacher can learn")
    with join_team(settings.device) as team:
        workshop = Workshop(out, out / WORK, team, progress, minutes)
        start = settings.start()
        learnt = learn(start, material, settings, workshop)
        test, _ = learnt.preparer.prepare("Levelling test photos", material.test if learnt.recipe.dataset else ())
    if not team.leads:
        return None

    verdict = verdict_on(learnt)
    chosen = learnt.trained if verdict.accepted else learnt.start
    tested = summary_of(read_boundaries(chosen, test), test, learnt.recipe.tested_on) if test else None
    report = write_report(out, learnt, verdict, tested, material.notes)
    model = hand_over(chosen, start, out, json.dumps({"accepted": verdict.accepted, **asdict(learnt.recipe)}))
    shutil.rmtree(workshop.cache, ignore_errors=True)
    summary, offered = headline(learnt, verdict), len(material.pool(paper=learnt.recipe.objective == "paper"))
    if 0 < learnt.unlabelled < offered - len(learnt.preparer.dropped):
        summary += f" Time, steps or disk allowed for only some of the {offered} unlabelled photos."
    return Trained(model, report, verdict.accepted, summary, learnt.preparer.dropped, material.bad_labels)
