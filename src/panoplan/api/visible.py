"""Score per-view boundaries, such as pseudo-labels, against a multi-view dataset's true ones."""

from dataclasses import dataclass, replace
from pathlib import Path

from panoplan.errors import UsageError
from panoplan.formats.datasets.examples import Findings, Problem
from panoplan.formats.datasets.posed import read_scenes
from panoplan.labelling.estimating import Estimator
from panoplan.labelling.rooms import rooms_of
from panoplan.labelling.scoring import VisibleScores, score_view, truths_of
from panoplan.runtime.atomic import PathLike


@dataclass(frozen=True)
class VisibleEvaluation:
    scores: VisibleScores
    failed: tuple[Problem, ...]  # predictions that are missing or unusable; each scores zero
    bad_labels: tuple[Problem, ...]  # left out of the means


def evaluate_visible(predictions: PathLike, dataset: PathLike) -> VisibleEvaluation:
    """`predictions` holds a `<frame>.npz` for each frame of `dataset` that has a true label."""
    found, estimator = read_scenes(Path(dataset)), Estimator(None, Path(predictions))
    scores, failed, bad_labels = [], Findings(), list(found.problems)
    for scene in found.scenes:
        if not (labelled := tuple(frame for frame in scene.frames if frame.truth)):
            continue
        rooms, problems = rooms_of(replace(scene, frames=labelled), Estimator(None, truthful=True))
        bad_labels += problems
        for room in rooms:
            for view, truth in truths_of(room)[0].items():
                lines, frame = None, room.frames[view]
                with failed.reading(frame.photo):
                    lines = estimator.from_file(frame, room.seen[view].photo_to_level)
                scores.append(score_view(lines, truth))
    if not scores:
        raise UsageError(f"{dataset} has no true labels of the MVL format or of ZInD, which .npz predictions need")
    return VisibleEvaluation(VisibleScores.of(scores), tuple(failed.problems), tuple(bad_labels))
