"""Label each photo of a room from all the others."""

import json
from collections.abc import Callable
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Literal

from panoplan.errors import UsageError
from panoplan.formats.datasets.posed import read_scenes
from panoplan.formats.datasets.scenes import Scenes
from panoplan.inference.model import load_model
from panoplan.labelling.estimating import Estimator
from panoplan.labelling.methods import RecipeName, labels_of, method_named
from panoplan.labelling.rooms import RoomOfViews, rooms_of
from panoplan.labelling.scoring import Truth, ViewScore, VisibleScores, score_views, truths_of
from panoplan.labelling.writing import Pseudolabels, check_free, write_labels, write_picture
from panoplan.runtime.atomic import PathLike, write_atomic
from panoplan.runtime.threads import rank_and_size

SUMMARY = "pseudolabels"


def pseudolabel(
    dataset: PathLike,
    out: PathLike,
    *,
    estimates: PathLike | None = None,
    poses: PathLike | None = None,
    recipe: RecipeName = "default",
    pictures: bool = False,
    model: PathLike | None = None,
    device: Literal["cpu", "cuda"] = "cpu",
    cycles: int | None = None,
    sampler: Literal["median", "mean"] | None = None,
    start: Literal["360-mlc", "estimates"] | None = None,
    farthest: float | None = None,
    half_width: float | None = None,
    progress: Callable[[str, int, int], None] = lambda doing, done, total: None,
) -> Pseudolabels:
    """Write `out/<frame>.npz` for an MVL dataset, ZInD, or a folder of photos with or without poses.

    The estimates come from `model`, or from a folder of `<frame>.npz`. `cycles` and the settings after it change the
    recipe `released-code`. Processes that `RANK` and `WORLD_SIZE` tell apart each take a share of the scenes.
    """
    method = method_named(recipe, cycles=cycles, sampler=sampler, start=start, farthest=farthest, half_width=half_width)
    found, out = read_scenes(Path(dataset), Path(poses) if poses else None), Path(out)
    estimator = _estimator(found, Path(estimates) if estimates else None, Path(model) if model else None, device)
    rank, size = rank_and_size()
    scenes, result = found.scenes[rank::size], Pseudolabels(problems=list(found.problems[rank::size]))
    result.passed_over, summary_file = dict(found.passed_over), out / f"{SUMMARY}{f'-{rank}' * (size > 1)}.json"
    check_free(out, (frame.name for scene in scenes for frame in scene.frames), summary_file)

    done, total = count(1), sum(len(scene.frames) for scene in scenes)
    scores: dict[str, list[ViewScore]] = {"estimates": [], "labels": []}
    for scene in scenes:
        rooms, problems = rooms_of(scene, estimator, lambda: progress("Labelling", next(done), total))
        result.problems += problems
        for room in rooms:
            labels, truths = labels_of(room, method), _truths(room, result)
            write_labels(room, labels, recipe, out, result)
            scores["estimates"] += score_views(room.views, truths)
            scores["labels"] += score_views(labels.views, truths)
            if pictures:
                write_picture(room, truths, {recipe: labels}, out, result)
    result.scores = {name: VisibleScores.of(some) for name, some in scores.items() if some}
    summary = {name: value for name, value in asdict(result).items() if name not in ("files", "pictures")}
    write_atomic(summary_file, json.dumps(summary, indent=2, default=str) + "\n")
    return result


def _estimator(found: Scenes, estimates: Path | None, model: Path | None, device: Literal["cpu", "cuda"]) -> Estimator:
    if estimates and model:
        raise UsageError("give a folder of estimates or a model, but not both")
    if estimates and not estimates.is_dir():
        raise UsageError(f"{estimates}: no such folder")
    if estimates and all(any(frame.pose for frame in scene.frames) for scene in found.scenes):
        return Estimator(None, estimates)
    return Estimator(load_model(model, device, photos=max(len(scene.frames) for scene in found.scenes)), estimates)


def _truths(room: RoomOfViews, result: Pseudolabels) -> dict[int, Truth]:
    truths, problems = truths_of(room)
    result.problems += problems
    return truths
