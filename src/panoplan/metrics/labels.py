"""Score the files of predictions against those of labels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from panoplan.errors import FormatError, UsageError
from panoplan.formats.datasets.examples import Problem
from panoplan.formats.label_cor import WIDTH
from panoplan.formats.labels import Label, Pairing, find_labels, read_label
from panoplan.geometry.arrays import Floats
from panoplan.geometry.corners import Corners
from panoplan.metrics.scores import Scores, compare
from panoplan.metrics.solid import Solid
from panoplan.metrics.summary import Summary, summarise


@dataclass(frozen=True, kw_only=True)
class Score(Scores):
    label: Path


@dataclass(frozen=True)
class Evaluation:
    summary: Summary
    scores: tuple[Score, ...]  # one for each usable label
    failed: tuple[Problem, ...]  # predictions that are missing or unusable; each scores zero
    bad_labels: tuple[Problem, ...]  # left out of the means
    flagged: tuple[Problem, ...]  # scored, but suspect

    @property
    def count(self) -> int:
        return len(self.scores)

    @property
    def iou_2d(self) -> float:
        return self.summary.overall.iou_2d

    @property
    def iou_3d(self) -> float:
        return self.summary.overall.iou_3d


def score_labels(predictions: Path, truth: Path, label_width: int, cuboid: bool) -> Evaluation:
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
            true = Solid.of(_levelled(label, label.photo_to_level))
        except FormatError as error:
            bad_labels.append(Problem(path, str(error)))
            continue
        if true.floor_view is None:
            flagged.append(Problem(path, "the camera is outside this label's room"))
        at_fault = path
        try:
            at_fault = pairing.prediction_for(name)
            result = _score(read_label(at_fault, WIDTH), label, true, cuboid)
        except FormatError as error:
            failed.append(Problem(at_fault, str(error)))
            result = _failure(label)
        scores.append(Score(label=path, **vars(result)))
    return Evaluation(summarise(scores), tuple(scores), tuple(failed), tuple(bad_labels), tuple(flagged))


def _score(prediction: Label, truth: Label, true: Solid, cuboid: bool) -> Scores:
    scores = compare(Solid.of(_levelled(prediction, truth.photo_to_level)), true, cuboid=cuboid)
    if prediction.in_metres is None or truth.in_metres is None or not truth.true_scale:
        return scores
    turn = truth.photo_to_level @ prediction.photo_to_level.T
    heading = float(np.arctan2(turn[1, 0], turn[0, 0]))  # its tilt is left out, so that the lengths stay as written
    return scores.with_metres(prediction.in_metres.turned(heading), truth.in_metres)


def _failure(truth: Label) -> Scores:
    scores = Scores.failed(_levelled(truth, truth.photo_to_level))
    return scores.with_metres(None, truth.in_metres) if truth.in_metres and truth.true_scale else scores


def _levelled(label: Label, photo_to_level: Floats) -> Corners:
    return Corners(label.corners.ceiling @ photo_to_level.T, label.corners.floor @ photo_to_level.T)
