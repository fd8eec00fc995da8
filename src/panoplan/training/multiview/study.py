"""The comparisons of the ray-casting paper's supplement, on any dataset with labelled test rooms."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from PIL import Image

from panoplan.errors import UsageError
from panoplan.formats.datasets.scenes import Scene, Scenes
from panoplan.formats.report import Table, encode_report
from panoplan.inference.model import model_of
from panoplan.multiview.labelling.estimating import Estimator
from panoplan.multiview.labelling.methods import METHODS, Method, RecipeName
from panoplan.multiview.labelling.picture import picture_of
from panoplan.multiview.labelling.rooms import RoomOfViews, rooms_of
from panoplan.multiview.labelling.scoring import VisibleScores, score_views, table_of, truths_of
from panoplan.multiview.raycasting import RayCasting
from panoplan.runtime.atomic import write_atomic
from panoplan.runtime.progress import Progress
from panoplan.training.cached import digest, digest_of
from panoplan.training.config import TrainConfig
from panoplan.training.context import WORK, RunContext
from panoplan.training.data.pseudolabels import scene_key
from panoplan.training.distributed import Distributed, init_distributed
from panoplan.training.multiview.improve import split_scenes
from panoplan.training.multiview.learning import self_learn, tested_on
from panoplan.training.multiview.recipes import SelfTraining
from panoplan.training.objectives.pseudolabelled import Weighting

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


@dataclass(frozen=True)
class Comparisons:
    labels: dict[str, dict[str, VisibleScores]]  # by start, then method: the labels of the test rooms
    models: dict[str, dict[str, VisibleScores]]  # by start, then arm: each test photo by itself, after self-training
    report: Path

    @property
    def tables(self) -> list[Table]:
        kinds = {"labels": self.labels, "models": self.models}
        return [table_of(kinds[kind][start], f"{start}: {kind}") for start in self.models for kind in kinds]


def compare(
    out: Path, found: Scenes, starts: Mapping[str, TrainConfig], arms: Sequence[str], progress: Progress
) -> Comparisons | None:
    """Under `torchrun`, every process but the first returns None. A finished run is not run again."""
    scenes, test = split_scenes(found)
    test = [scene for scene in test if any(frame.truth for frame in scene.frames)]
    if not test:
        raise UsageError("a study needs test rooms with true labels, such as those of scene_list__testing_set.json")
    results, pictures = Comparisons({}, {}, out / "study.html"), dict[str, Image.Image]()
    with init_distributed(next(iter(starts.values())).device) as dist:
        for name, settings in starts.items():
            context = RunContext(out, out / WORK, dist, progress)
            trained = {arm: _trained(arm, settings, scenes, test, context) for arm in arms}
            if dist.is_main:
                start, alone = (
                    settings.start(),
                    replace(context, dist=Distributed(dist.device)),
                )  # the others have gone on
                estimator = Estimator(model_of(alone.copy_of(start, SelfTraining(settings).encodes_once(start))))
                rooms = [room for scene in test for room in rooms_of(scene, estimator)[0]]
                results.labels[name] = dict(_labelled(rooms, progress))
                results.models[name] = {"start": results.labels[name]["estimates"]} | {
                    k: v for k, v in trained.items() if v
                }
                shown = rooms[:: len(rooms) // PICTURED + 1]
                pictures |= {f"{name}: {room.name}": picture_of(room, truths_of(room)[0], {}) for room in shown}
    if not dist.is_main:
        return None
    write_atomic(out / "study.json", json.dumps(asdict(results), indent=2, default=str) + "\n")
    about = "Visible IoU on the test rooms, in percent: of each method's labels, and of each self-trained model."
    write_atomic(results.report, encode_report("Multi-view study", [about], results.tables, pictures, []))
    return results


def check_arms(arms: Sequence[str]) -> None:
    if unknown := set(arms) - ARMS.keys():
        raise UsageError(f"there is no arm {min(unknown)!r}: choose from {', '.join(ARMS)}")


def _trained(
    arm: str, settings: TrainConfig, scenes: Sequence[Scene], test: Sequence[Scene], context: RunContext
) -> VisibleScores | None:
    asked, start, dist = SelfTraining(settings, *ARMS[arm]), settings.start(), context.dist
    schedule = asked.schedule(start, sum(len(scene.frames) for scene in scenes))
    name = digest(digest_of(start), repr(schedule), *map(scene_key, (*scenes, *test)))[:8]
    folder = context.out / "runs" / f"{arm}-{name}"
    if not dist.broadcast((folder / "run.json").exists()):

        def progress(doing: str, done: int, total: int) -> None:
            context.progress(f"{start.name}, {arm}: {doing}", done, total)

        taught = self_learn(start, scenes, asked, replace(context, out=folder, progress=progress))
        if dist.is_main and (scores := tested_on(taught.trained, test)):
            write_atomic(folder / "run.json", json.dumps(asdict(scores)))
            shutil.rmtree(folder / WORK)
    return VisibleScores(**json.loads((folder / "run.json").read_text())) if dist.is_main else None


def _labelled(rooms: Sequence[RoomOfViews], progress: Progress) -> Iterator[tuple[str, VisibleScores]]:
    known = [(room.views, truths_of(room)[0]) for room in rooms]
    yield "estimates", VisibleScores.of([score for views, truths in known for score in score_views(views, truths)])
    for done, (name, method) in enumerate(LABELLINGS.items(), 1):
        yield name, VisibleScores.of([s for views, truths in known for s in score_views(method(views).views, truths)])
        progress("Labelling the test rooms", done, len(LABELLINGS))
