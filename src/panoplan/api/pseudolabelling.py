"""Label each photo of a room from all the others."""

import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from typing import Literal

import numpy as np

from panoplan.errors import FormatError, UsageError
from panoplan.formats.datasets.examples import Problem
from panoplan.formats.datasets.posed import read_scenes
from panoplan.formats.datasets.scenes import Scenes
from panoplan.formats.mvl import encode_phi_coords
from panoplan.formats.reading import bears
from panoplan.geometry.lines import turned_columns
from panoplan.inference.model import load_model
from panoplan.multiview.entropy import mlc_entropy
from panoplan.multiview.labelling.estimating import Estimator, in_photo
from panoplan.multiview.labelling.methods import RecipeName, labels_of, method_named
from panoplan.multiview.labelling.rooms import RoomOfViews, rooms_of
from panoplan.multiview.labelling.scoring import Truth, ViewScore, VisibleScores, score_views, truths_of
from panoplan.multiview.views import Labels
from panoplan.photo.find import numbered
from panoplan.runtime.atomic import PathLike, check_writable, write_atomic
from panoplan.runtime.threads import rank_and_size

SUMMARY = "pseudolabels"


@dataclass
class Pseudolabels:
    files: list[Path] = field(default_factory=list)
    pictures: list[Path] = field(default_factory=list)
    entropy: dict[str, float] = field(default_factory=dict)  # 360-MLC's score of each room's estimates
    remarks: dict[str, str] = field(default_factory=dict)  # of frames that have a label, but a doubtful one
    problems: list[Problem] = field(default_factory=list)  # frames that have none, and true labels that are damaged
    scores: dict[str, VisibleScores] = field(default_factory=dict)  # of the estimates and the labels, given any truth
    passed_over: dict[str, int] = field(default_factory=dict)  # files that are no photos to label, by cause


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
    _check_free(out, (frame.name for scene in scenes for frame in scene.frames), summary_file)

    done, total = count(1), sum(len(scene.frames) for scene in scenes)
    scores: dict[str, list[ViewScore]] = {"estimates": [], "labels": []}
    for scene in scenes:
        rooms, problems = rooms_of(scene, estimator, lambda: progress("Labelling", next(done), total))
        result.problems += problems
        for room in rooms:
            labels, truths = labels_of(room, method), _truths(room, result)
            _write_labels(room, labels, recipe, out, result)
            scores["estimates"] += score_views(room.views, truths)
            scores["labels"] += score_views(labels.views, truths)
            if pictures:
                _write_picture(room, truths, {recipe: labels}, out, result)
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


def _check_free(out: Path, names: Iterator[str], summary: Path) -> None:
    """Only earlier pseudo-labels may be replaced: estimates and true labels have the same names."""
    check_writable(out)
    if summary.exists() and not bears(summary, b'{\n  "entropy": {'):
        raise UsageError(f"{summary} is not from an earlier run, and would be lost: write to another folder")
    for path in (out / f"{name}.npz" for name in names):
        if path.exists() and not bears(path, b"recipe.npy"):
            raise UsageError(f"{path} is not a pseudo-label, and would be lost: write to another folder")


def _truths(room: RoomOfViews, result: Pseudolabels) -> dict[int, Truth]:
    truths, problems = truths_of(room)
    result.problems += problems
    return truths


def _write_labels(room: RoomOfViews, labels: Labels, recipe: str, out: Path, result: Pseudolabels) -> None:
    result.entropy[room.name] = mlc_entropy(room.views)
    result.remarks |= {room.frames[view].name: remark for view, remark in labels.remarks.items()}
    each = zip(room.frames, room.seen, labels.views.latitudes, labels.sigma, labels.votes, strict=True)
    for frame, view, lines, sigma, votes in each:
        try:
            shown = in_photo(lines, view.photo_to_level)
        except FormatError as error:
            result.problems.append(Problem(frame.photo, str(error)))
            continue
        source = turned_columns(view.photo_to_level.T, len(votes))
        besides = {"sigma": sigma[:, source].astype(np.float32), "votes": votes[source].astype(np.uint16)}
        content = encode_phi_coords(shown, recipe=np.array(recipe), **besides)
        result.files.append(write_atomic(out / f"{frame.name}.npz", content))


def _write_picture(
    room: RoomOfViews, truths: dict[int, Truth], made: dict[str, Labels], out: Path, result: Pseudolabels
) -> None:
    """Under the room's name, with a number where that is another room's or a person's."""
    from PIL.PngImagePlugin import PngInfo

    from panoplan.multiview.labelling.picture import picture_of

    content, tags = io.BytesIO(), PngInfo()
    tags.add_text("Software", mark := f"panoplan, of {room.frames[0].name!a}.")
    picture_of(room, truths, made).save(content, "PNG", pnginfo=tags)
    stem = (
        re.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d|)$)|[^\w-]", "_", room.name)
        .encode()[:200]
        .decode(errors="ignore")
    )
    paths = (out / "pictures" / f"{name}.png" for name in numbered(stem))
    path = next(path for path in paths if not path.exists() or bears(path, mark.encode()))
    result.pictures.append(write_atomic(path, content.getvalue()))
