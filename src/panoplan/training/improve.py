"""Folders of photos in, a model and its report out."""

import json
import math
import shutil
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from panoplan.errors import UsageError
from panoplan.formats.model import FILE_NAME
from panoplan.formats.whole import write_whole
from panoplan.networks.default import RoomNet
from panoplan.networks.network import Network
from panoplan.networks.storage import save_network
from panoplan.training.cached import CachedEncoder
from panoplan.training.judging import read_boundaries, summary_of
from panoplan.training.learning import WORK, Workshop, learn
from panoplan.training.material import Material
from panoplan.training.progress import Progress
from panoplan.training.report import headline, write_report
from panoplan.training.settings import Settings
from panoplan.training.team import join_team
from panoplan.training.verdict import verdict_on

CPU_MINUTES = 60  # the default recipe's time budget on a CPU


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
    if minutes is None:
        minutes = CPU_MINUTES if settings.device == "cpu" and settings.recipe_name == "default" else math.inf
    if not minutes > 0:
        raise UsageError("the time budget must be more than 0 minutes")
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
    if isinstance(chosen, RoomNet) and isinstance(start, RoomNet) and isinstance(chosen.encoder, CachedEncoder):
        chosen.encoder = start.encoder
    model = _hand_over(chosen, out, json.dumps({"accepted": verdict.accepted, **asdict(learnt.recipe)}))
    shutil.rmtree(workshop.cache, ignore_errors=True)
    summary, offered = headline(learnt, verdict), len(material.pool(learnt.recipe.guarded))
    if 0 < learnt.unlabelled < offered - len(learnt.preparer.dropped):
        summary += f" Time, steps or disk allowed for only some of the {offered} unlabelled photos."
    return Trained(model, report, verdict.accepted, summary, learnt.preparer.dropped, material.bad_labels)


def _hand_over(network: Network, out: Path, recipe: str) -> Path:
    """A different model that was in `out` is kept beside the new one, under the next free number."""
    model, new = out / FILE_NAME, save_network(network, out / WORK / FILE_NAME, recipe)
    if model.exists() and (earlier := model.read_bytes()) != new.read_bytes():
        write_whole(next(path for n in count(1) if not (path := out / f"earlier-{n}.onnx").exists()), earlier)
    return new.replace(model)
