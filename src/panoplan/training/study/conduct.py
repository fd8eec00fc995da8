"""A whole study, from its photos to its results."""

from collections.abc import Sequence
from pathlib import Path

from panoplan.errors import UsageError
from panoplan.runtime.progress import Progress
from panoplan.training.config import Settings
from panoplan.training.context import WORK
from panoplan.training.data.splits import Material
from panoplan.training.distributed import Team, join_team
from panoplan.training.learning import preparer_for
from panoplan.training.study.results import Results, write_results
from panoplan.training.study.running import PICTURED, Study
from panoplan.training.study.trials import Trial


def conduct(
    out: Path,
    material: Material,
    settings: Settings,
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
    with join_team(settings.device) as team:
        runs = list(Study(material, settings, subset, out, team, progress).runs(trials, seeds))
    if not team.leads:
        return None
    preparer = preparer_for(settings, out / WORK, Team(team.device), progress)
    photos, _ = preparer.prepare("Drawing", material.test[: 2 * PICTURED])
    return write_results(out, runs, photos[:PICTURED], material.notes)
