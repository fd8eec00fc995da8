"""Run each trial for each seed, and score it on the test photos. A finished run is not run again."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from panoplan.errors import UsageError
from panoplan.networks.network import Network
from panoplan.runtime.atomic import write_atomic
from panoplan.runtime.progress import Progress
from panoplan.training.acceptance import acceptance_of
from panoplan.training.cached import digest, digest_of
from panoplan.training.config import TrainConfig
from panoplan.training.context import WORK, RunContext
from panoplan.training.data.levelled import Levelled
from panoplan.training.data.splits import DataSplits, label_digest
from panoplan.training.distributed import Distributed
from panoplan.training.learning import learn
from panoplan.training.recipes import Walls, dataset_of
from panoplan.training.study.trials import Trial
from panoplan.training.validation import layout_from, read_boundaries, summary_of

PICTURED = 6  # the first so many test photos


@dataclass(frozen=True)
class Tested:
    scores: dict[str, dict[str, Any]]  # by the kind of walls: a Summary's JSON
    rooms: list[tuple[list[list[float]], float]]  # the floor and ceiling height of each pictured photo


@dataclass(frozen=True)
class Run:
    labels: int
    method: str
    seed: int
    steps: int
    pool: int  # unlabelled photos
    decay: float  # of the teacher
    accepted: bool  # whether `train` would have handed it over; it is scored either way
    start: Tested | None  # None where it began from ImageNet
    trained: Tested


@dataclass(frozen=True)
class Study:
    splits: DataSplits
    settings: TrainConfig
    subset: Path | None
    out: Path
    dist: Distributed
    progress: Progress

    def runs(self, trials: Sequence[Trial], seeds: int) -> Iterator[Run]:
        """Only the leader yields any."""
        if not self.splits.test:
            raise UsageError("the dataset has no test split: say how many labelled photos to set aside for testing")
        jobs = [(trial, trial.settings(self.settings, seed)) for seed in range(seeds) for trial in trials]
        chosen = [trial.splits(self.splits.with_count(trial.labels, self.subset, s.seed)) for trial, s in jobs]
        for number, ((trial, settings), splits) in enumerate(zip(jobs, chosen, strict=True), 1):
            if run := self._run(trial, settings, splits, f"Run {number} of {len(jobs)}"):
                yield run

    def _equal_steps(self, start: Network, trial: Trial) -> int:
        """Mean Teacher's, for every method. Only a published dataset's recipe gives each method its own."""
        paper = self.settings.recipe_with(start, trial.labels, 1).objective == "paper"
        pool = self.splits.with_count(trial.labels, self.subset, 0).pool(paper=paper)
        return self.settings.recipe_with(start, trial.labels, len(pool)).schedule.steps

    def _run(self, trial: Trial, settings: TrainConfig, splits: DataSplits, title: str) -> Run | None:
        start = settings.start()
        if not (settings.steps or dataset_of(settings.recipe_name)):
            settings = replace(settings, steps=self._equal_steps(start, trial))
        parts = splits.labelled, splits.spare, splits.valid, splits.test
        photos = (" ".join(f"{e.photo.absolute()} {label_digest(e)}" for e in part) for part in parts)
        planned = settings.recipe_with(start, trial.labels, len(splits.pool(paper=True)))
        name = digest(digest_of(start), repr(planned), repr(trial), *photos)[:8]
        folder = self.out / "runs" / f"{trial.labels}-{trial.arm}-{settings.seed}-{name}"
        if self.dist.broadcast((folder / "run.json").exists()):
            return msgspec.json.decode((folder / "run.json").read_bytes(), type=Run) if self.dist.is_main else None

        def progress(doing: str, done: int, total: int) -> None:
            self.progress(f"{title}: {doing}", done, total)

        learnt = learn(start, splits, settings, RunContext(folder, self.out / WORK, self.dist, progress))
        test, _ = learnt.preparer.prepare("Levelling test photos", splits.test)
        if not self.dist.is_main:
            return None
        recipe = learnt.recipe
        kinds: list[Walls] = list(dict.fromkeys([recipe.tested_on, "raw", "auto" if recipe.anchored else "raw", "box"]))
        begun = _test(learnt.start, test, kinds) if recipe.anchored or settings.model else None
        figures = learnt.history.step, learnt.unlabelled, recipe.schedule.ema_decay, acceptance_of(learnt).accepted
        anchors_alone = recipe.method != "supervised" and recipe.anchor_weight and not recipe.consistency.weight
        method = trial.method.replace(trial.arm, "anchors") if anchors_alone else trial.method
        run = Run(trial.labels, method, settings.seed, *figures, begun, _test(learnt.trained, test, kinds))
        write_atomic(folder / "run.json", json.dumps(msgspec.to_builtins(run)))
        shutil.rmtree(folder / WORK)
        return run


def _test(network: Network, photos: Sequence[Levelled], kinds: Sequence[Walls]) -> Tested:
    boundaries = read_boundaries(network, photos)
    layouts = (layout_from(boundary, "auto" if "auto" in kinds else "raw") for boundary in boundaries[:PICTURED])
    scores: dict[str, Any] = {walls: summary_of(boundaries, photos, walls).as_json() for walls in kinds}
    return Tested(scores, [(layout.floor.round(4).tolist(), layout.ceiling_height) for layout in layouts])
