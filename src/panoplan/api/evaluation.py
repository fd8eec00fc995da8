"""Score predictions against labels."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import shapely

from panoplan.errors import FormatError, UsageError
from panoplan.formats.label_cor import WIDTH
from panoplan.formats.labels import Label, Pairing, find_labels, read_label
from panoplan.formats.whole import PathLike
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.metrics.iou import overlap

CAMERA_HEIGHT = 1.6  # labels have no scale, so the field compares both rooms as if seen from this height


@dataclass(frozen=True)
class Score:
    label: Path
    iou_2d: float
    iou_3d: float


@dataclass(frozen=True)
class Problem:
    file: Path
    cause: str


@dataclass(frozen=True)
class Evaluation:
    scores: tuple[Score, ...]  # one for each usable label
    failed: tuple[Problem, ...]  # predictions that are missing or unusable; each scores zero
    bad_labels: tuple[Problem, ...]  # left out of the means
    flagged: tuple[Problem, ...]  # scored, but suspect

    @property
    def count(self) -> int:
        return len(self.scores)

    @property
    def iou_2d(self) -> float:
        return fmean([score.iou_2d for score in self.scores] or [0])

    @property
    def iou_3d(self) -> float:
        return fmean([score.iou_3d for score in self.scores] or [0])


def evaluate(predictions: PathLike, truth: PathLike, *, label_width: int = WIDTH) -> Evaluation:
    """Each argument is a file or a folder of room JSON, HorizonNet JSON or `label_cor` text.

    `label_width` is the width in pixels of the pictures that the truth's `label_cor` text refers to.
    """
    predictions, truth = Path(predictions), Path(truth)
    for path in (predictions, truth):
        if not path.exists():
            raise UsageError(f"{path}: no such file or folder")
    guesses, labels = find_labels(predictions), find_labels(truth)
    if not labels:
        raise UsageError(f"{truth} holds no labels: they are .json or .txt files")
    if predictions.is_file() and truth.is_file():
        guesses = dict.fromkeys(labels, predictions)

    pairing, scores = Pairing(guesses, labels), []
    failed, bad_labels, flagged = [], [], []
    for name, path in labels.items():
        try:
            label = read_label(path, label_width)
            true = _simple_layout(label, label.photo_to_level)
        except FormatError as error:
            bad_labels.append(Problem(path, str(error)))
            continue
        if not shapely.contains_xy(shapely.Polygon(true.floor), 0, 0):
            flagged.append(Problem(path, "the camera is outside this label's room"))
        at_fault = path
        try:
            at_fault = pairing.prediction_for(name)
            both = overlap(_simple_layout(read_label(at_fault, WIDTH), label.photo_to_level), true)
            scores.append(Score(path, both.iou_2d, both.iou_3d))
        except FormatError as error:
            failed.append(Problem(at_fault, str(error)))
            scores.append(Score(path, 0.0, 0.0))
    return Evaluation(tuple(scores), tuple(failed), tuple(bad_labels), tuple(flagged))


def _simple_layout(label: Label, photo_to_level: Floats) -> Layout:
    layout = label.corners.layout(CAMERA_HEIGHT, photo_to_level)
    if not shapely.Polygon(layout.floor).is_valid:
        raise FormatError("its outline crosses itself: list the corners in order around the room")
    return layout
