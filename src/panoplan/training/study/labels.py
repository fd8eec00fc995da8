"""SSLayout360's comparisons of methods over label counts and seeds, on any dataset."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from panoplan.errors import UsageError
from panoplan.networks.network import Network
from panoplan.runtime.progress import Progress
from panoplan.training.acceptance import acceptance_of
from panoplan.training.config import TrainConfig
from panoplan.training.context import WORK, RunContext
from panoplan.training.data.levelled import Levelled
from panoplan.training.data.preparing import Preparer
from panoplan.training.data.splits import DataSplits
from panoplan.training.distributed import init_distributed
from panoplan.training.fit import Fit
from panoplan.training.objectives.anchored import Anchored
from panoplan.training.recipes import dataset_of, recipe_for
from panoplan.training.study.results import Results, Run, Tested, write_results
from panoplan.training.study.trial import run_trial
from panoplan.training.validation import Walls, layout_from, read_boundaries, scores_of

Arm: TypeAlias = Literal["supervised", "consistency", "mean-teacher", "pi"]  # consistency: on the labelled photos alone
Varied: TypeAlias = Literal["weight", "ramp_up", "decay", "anchor_weight"]
FIELDS = {"weight": "consistency_weight", "decay": "ema_decay"}  # their names in a TrainConfig
PICTURED = 6  # the first so many test photos


@dataclass(frozen=True)
class Trial:
    """One row of a study, which is run once for each seed."""

    labels: int
    arm: Arm
    varied: tuple[Varied, float] | None = None  # the one setting that differs from the recipe's

    @property
    def method(self) -> str:
        return f"{self.arm}, {self.varied[0].replace('_', ' ')} {self.varied[1]:g}" if self.varied else self.arm

    def config(self, usual: TrainConfig, seed: int) -> TrainConfig:
        changes: dict = {FIELDS.get(self.varied[0], self.varied[0]): self.varied[1]} if self.varied else {}
        return replace(usual, method="mean-teacher" if self.arm == "consistency" else self.arm, seed=seed, **changes)


def trials_of(labels: Sequence[int], arms: Sequence[str], ablations: dict[Varied, Sequence[float]]) -> Iterator[Trial]:
    """Each ablation varies one setting of Mean Teacher and keeps the others, as the paper's do."""
    if unknown := set(arms) - set(get_args(Arm)):
        raise UsageError(f"there is no method {min(unknown)!r}: choose from {', '.join(get_args(Arm))}")
    for count in dict.fromkeys(labels):
        yield from (Trial(count, arm) for arm in get_args(Arm) if arm in arms and (count or arm == "mean-teacher"))
        yield from (Trial(count, "mean-teacher", (name, v)) for name, values in ablations.items() for v in values)


def run_study(
    out: Path,
    splits: DataSplits,
    usual: TrainConfig,
    trials: Sequence[Trial],
    seeds: int,
    subset: Path | None,
    progress: Progress,
) -> Results | None:
    """Under `torchrun`, every process but the first returns None."""
    if not trials or seeds < 1:
        raise UsageError("there is nothing to run: a study needs a seed, and a method that suits its label counts")
    if usual.recipe_name != "default" and not all(trial.labels for trial in trials):
        raise UsageError("only the default recipe can learn with 0 labels")
    if not splits.test:
        raise UsageError("the dataset has no test split: say how many labelled photos to set aside for testing")
    jobs = [(t, t.config(usual, s), splits.with_count(t.labels, subset, s)) for s in range(seeds) for t in trials]
    with init_distributed(usual.device) as dist:
        context, runs = RunContext(out, out / WORK, dist, progress), []
        for number, (trial, config, chosen) in enumerate(jobs, 1):
            if not (config.steps or dataset_of(config)):
                config = replace(config, steps=_equal_steps(usual, splits.with_count(trial.labels, subset, 0)))
            chosen = chosen.without_unlabelled() if trial.arm == "consistency" else chosen
            name = f"{trial.labels} {trial.method} {config.seed}".replace(",", "").replace(" ", "-")
            title = f"Run {number} of {len(jobs)}"
            runs.append(run_trial(name, title, chosen, config, context, partial(_scored, trial, config), Run))
    if not dist.is_main:
        return None
    photos = Preparer(context.alone(), dataset_of(usual) is not None).prepare("Drawing", splits.test[: 2 * PICTURED])
    return write_results(out, [run for run in runs if run], photos[:PICTURED], splits.notes)


def _equal_steps(usual: TrainConfig, splits: DataSplits) -> int:
    """Mean Teacher's, for every method. Only a published dataset's recipe gives each method its own."""
    recipe = partial(recipe_for, usual, usual.start(), len(splits.labelled))
    return recipe(len(splits.pool(recipe(1).pool))).schedule.steps


def _scored(trial: Trial, config: TrainConfig, fit: Fit) -> Run:
    recipe, objective, photos = fit.recipe, fit.recipe.objective, fit.data.test
    kinds: list[Walls] = list(dict.fromkeys([recipe.tested_on, "raw", "box"]))
    anchors_alone = isinstance(objective, Anchored) and objective.anchor_weight and not objective.consistency.weight
    return Run(
        trial.labels,
        trial.method.replace(trial.arm, "anchors") if anchors_alone and fit.data.unlabelled else trial.method,
        config.seed,
        fit.history.step,
        len(fit.data.unlabelled),
        recipe.schedule.ema_decay,
        acceptance_of(fit).accepted,
        start=_tested(fit.start, photos, kinds) if recipe.guarded or config.model else None,
        trained=_tested(fit.trained, photos, kinds),
        student=scores_of(read_boundaries(fit.pair.student, photos), photos, kinds[0])["iou_3d"],
        teacher=scores_of(read_boundaries(fit.pair.teacher, photos), photos, kinds[0])["iou_3d"],
    )


def _tested(network: Network, photos: Sequence[Levelled], kinds: Sequence[Walls]) -> Tested:
    boundaries = read_boundaries(network, photos)
    layouts = (layout_from(boundary, "auto" if "auto" in kinds else "raw") for boundary in boundaries[:PICTURED])
    scores: dict = {walls: scores_of(boundaries, photos, walls) for walls in kinds}
    return Tested(scores, [(layout.floor.round(4).tolist(), layout.ceiling_height) for layout in layouts])
