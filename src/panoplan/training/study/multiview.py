"""The comparisons of the ray-casting paper's supplement, on any dataset with labelled test rooms."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from PIL import Image

from panoplan.errors import UsageError
from panoplan.formats.datasets.posed import read_scenes
from panoplan.formats.model import FILE_NAME, find_model
from panoplan.formats.report import Table, encode_report
from panoplan.inference.model import model_of
from panoplan.labelling.estimating import Estimator
from panoplan.labelling.methods import METHODS, Method, RecipeName
from panoplan.labelling.picture import picture_of
from panoplan.labelling.rooms import RoomOfViews, rooms_of
from panoplan.labelling.scoring import VisibleScores, score_views, table_of, truths_of
from panoplan.multiview.raycasting import RayCasting
from panoplan.networks.catalogue import NETWORKS
from panoplan.runtime.atomic import write_atomic
from panoplan.runtime.progress import Progress
from panoplan.training.config import TrainConfig
from panoplan.training.context import WORK, RunContext
from panoplan.training.data.splits import DataSplits, gather, split_scenes
from panoplan.training.distributed import init_distributed
from panoplan.training.fit import Fit
from panoplan.training.objectives.pseudolabelled import Weighting
from panoplan.training.recipes import recipe_for
from panoplan.training.run import train
from panoplan.training.study.trial import run_trial
from panoplan.training.validation import visible_scores

ARMS: dict[str, tuple[RecipeName, Weighting]] = {
    "360-mlc": ("360-mlc", "360-mlc"),
    "unweighted": ("released-code", "none"),
    "inverse-sigma": ("released-code", "inverse-sigma"),
    "released-code": ("released-code", "distance"),
    "default": ("default", "bounded"),
}
LABELLINGS: dict[str, Method] = METHODS | {
    f"{sampler}, δr = {reach}": RayCasting(sampler=sampler, farthest=reach)
    for sampler in ("median", "mean")
    for reach in (10, 20, 30, 50)
}
PICTURED = 4
BENCHMARK_SEEDS = {"partitioned": 41, "winged": 42}
BENCHMARK_WIDTH, START_SEED = 672, 43


@dataclass(frozen=True)
class Comparisons:
    labels: dict[str, dict[str, VisibleScores]]  # by start, then method: the labels of the test rooms
    models: dict[str, dict[str, VisibleScores]]  # by start, then arm: each test photo by itself, after self-training
    report: Path

    @property
    def tables(self) -> list[Table]:
        kinds = {"labels": self.labels, "models": self.models}
        return [table_of(kinds[kind][start], f"{start}: {kind}") for start in self.models for kind in kinds]


@dataclass(frozen=True)
class Benchmark:
    """What a study renders and trains for itself, where it is given no dataset, or a network with no weights."""

    render_rooms: Callable[..., object]
    rooms: int  # of each shape
    views: int
    width: int | None  # of such a network
    start_photos: int
    start_steps: int | None

    def dataset(self, context: RunContext) -> Path:
        folder = context.out / f"benchmark-{self.rooms}x{self.views}"
        size = {"rooms": self.rooms, "views": self.views, "test_rooms": self.rooms // 4}
        for shape, seed in BENCHMARK_SEEDS.items():
            self._render(folder, seed, context, shape=shape, style="workshop", **size)
        return folder

    def model(self, start: str, context: RunContext) -> Path | None:
        """`start` is "default", a model's path, or the name of a network."""
        if start == "default" or start not in NETWORKS:
            return None if start == "default" else Path(start)
        folder = context.out / "starts" / f"{start}-{self.width}-{self.start_photos}-{self.start_steps}"
        if not context.dist.broadcast((folder / FILE_NAME).exists()):
            photos, device = context.out / f"start-photos-{self.start_photos}", context.dist.device.type
            self._render(photos, START_SEED, context, rooms=self.start_photos)
            config = TrainConfig(network=start, width=self.width, method="supervised", steps=self.start_steps)
            config = replace(config, batch=4 if device == "cpu" else None, device=device)
            train(folder, gather(photos, None), config, context.progress)
            context.dist.broadcast(None)
        return folder

    def _render(self, folder: Path, seed: int, context: RunContext, **what: object) -> None:
        """By the main process alone, since each seed adds to the same scene lists."""
        if context.dist.is_main and not (done := folder / f".seed-{seed}").exists():
            shown = partial(context.progress, f"Rendering seed {seed}")
            self.render_rooms(folder, seed=seed, width=BENCHMARK_WIDTH, progress=shown, **what)
            write_atomic(done, "")
        context.dist.broadcast(None)


def run_study(
    out: Path,
    dataset: Path | None,
    benchmark: Benchmark,
    starts: Sequence[str],
    arms: Sequence[str],
    usual: TrainConfig,
    progress: Progress,
) -> Comparisons | None:
    """Under `torchrun`, every process but the first returns None."""
    results, pictures = Comparisons({}, {}, out / "study.html"), dict[str, Image.Image]()
    with init_distributed(usual.device) as dist:
        context = RunContext(out, out / WORK, dist, progress)
        splits = split_scenes(read_scenes(dataset or benchmark.dataset(context)))
        if not splits.test_scenes:
            raise UsageError("a study needs test rooms with true labels, such as those of scene_list__testing_set.json")
        configs = {name: replace(usual, model=benchmark.model(name, context)) for name in starts}
        for config in configs.values():
            find_model(config.model)
        for name, config in configs.items():
            trained = {arm: _trained(name, arm, splits, config, context) for arm in arms}
            if dist.is_main:
                start = config.start()
                start = context.copy_of(start, not recipe_for(config, start, *splits.counts).schedule.backbone_lr)
                rooms = [r for scene in splits.test_scenes for r in rooms_of(scene, Estimator(model_of(start)))[0]]
                results.labels[name] = labels = dict(_labelled(rooms, progress))
                results.models[name] = {"start": labels["estimates"]} | {arm: s for arm, s in trained.items() if s}
                shown = rooms[:: len(rooms) // PICTURED + 1]
                pictures |= {f"{name}: {room.name}": picture_of(room, truths_of(room)[0], {}) for room in shown}
    if not dist.is_main:
        return None
    write_atomic(out / "study.json", json.dumps(asdict(results), indent=2, default=str) + "\n")
    about = "Visible IoU on the test rooms, in percent: of each method's labels, and of each self-trained model."
    write_atomic(results.report, encode_report("Multi-view study", [about], results.tables, pictures, []))
    return results


def _trained(start: str, arm: str, splits: DataSplits, usual: TrainConfig, context: RunContext) -> VisibleScores | None:
    def score(fit: Fit) -> VisibleScores:
        return visible_scores(fit.trained, splits.test_scenes) or VisibleScores.of([])

    config = replace(usual, recipe=ARMS[arm][0], loss=ARMS[arm][1])
    return run_trial(arm, f"{start}, {arm}", splits, config, context, score, VisibleScores)


def _labelled(rooms: Sequence[RoomOfViews], progress: Progress) -> Iterator[tuple[str, VisibleScores]]:
    known = [(room.views, truths_of(room)[0]) for room in rooms]
    yield "estimates", VisibleScores.of([score for views, truths in known for score in score_views(views, truths)])
    for done, (name, method) in enumerate(LABELLINGS.items(), 1):
        yield name, VisibleScores.of([s for views, truths in known for s in score_views(method(views).views, truths)])
        progress("Labelling the test rooms", done, len(LABELLINGS))
