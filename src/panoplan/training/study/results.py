"""A study's table, plot and pictures."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from panoplan.formats.report import Table, encode_report
from panoplan.geometry.layout import Layout
from panoplan.runtime.atomic import write_atomic
from panoplan.training.data.levelled import Levelled
from panoplan.training.report import picture_of
from panoplan.training.validation import Metrics

START = "start"


@dataclass(frozen=True)
class Tested:
    scores: dict[str, Metrics]  # by the kind of walls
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
    student: float  # its 3D IoU by itself, with the first kind of walls
    teacher: float  # which is an average of the student's weights under every method


@dataclass(frozen=True)
class Row:
    labels: int
    method: str
    steps: int
    pool: int
    decay: float
    iou_3d: dict[str, list[float]]  # by the kind of walls, one for each seed
    accepted: list[bool]
    student: list[float]  # with the first of those kinds
    teacher: list[float]


@dataclass(frozen=True)
class Results:
    rows: list[Row]
    tested: int  # photos
    report: Path

    @property
    def table(self) -> Table:
        """3D IoU in percent: the mean over the seeds, and half their range."""
        kinds = list(self.rows[0].iou_3d)
        lines = [["Method", "Labels", "Steps", "Pool", "Decay", *kinds, "Student", "Teacher", "Accepted"]]
        for row in self.rows:
            columns = *(row.iou_3d[kind] for kind in kinds), row.student, row.teacher
            scores = (f"{100 * fmean(seeds):.2f} ± {50 * np.ptp(seeds):.2f}" if seeds else "" for seeds in columns)
            accepted = f"{sum(row.accepted)} of {len(row.accepted)}" if row.accepted else ""
            lines.append(
                [row.method, str(row.labels), str(row.steps), str(row.pool), f"{row.decay:.3f}", *scores, accepted]
            )
        return lines


def write_results(out: Path, runs: Sequence[Run], photos: Sequence[Levelled], notes: Sequence[str]) -> Results:
    """`study.html`, `study.json` and `study.png`. `photos` are the first of the test photos."""
    groups: dict[tuple[int, str], list[Run]] = {}
    for run in runs:
        groups.setdefault((run.labels, run.method), []).append(run)
    start = runs[0].start
    rows = [Row(0, START, 0, 0, 0, _by_kind([start]), [], [], [])] if start else []
    for key, seeds in groups.items():
        scores = _by_kind([run.trained for run in seeds])
        first, accepted = seeds[0], [run.accepted for run in seeds]
        student, teacher = [run.student for run in seeds], [run.teacher for run in seeds]
        rows.append(Row(*key, first.steps, first.pool, first.decay, scores, accepted, student, teacher))
    results = Results(rows, runs[0].trained.scores["raw"]["count"], out / "study.html")
    content = {"rows": [asdict(row) for row in rows], "runs": [asdict(run) for run in runs]}
    write_atomic(out / "study.json", json.dumps(content) + "\n")

    pictures: dict[str, Image.Image] = {
        "3D IoU on the test photos. A bar spans the seeds.": Image.open(write_atomic(out / "study.png", _plot(rows)))
    }
    most = max(run.labels for run in runs)
    shown = ({START: start} if start else {}) | {
        run.method: run.trained for run in runs if (run.labels, run.seed) == (most, 0)
    }
    for index, photo in enumerate(photos):
        layouts = {
            name: Layout(np.array(t.rooms[index][0]), 1.0, t.rooms[index][1]) for name, t in list(shown.items())[:6]
        }
        pictures[f"{photo.example.id}, with {most} labels"] = picture_of(photo, layouts)
    about = f"3D IoU in percent on {results.tested} test photos: the mean over the seeds ± half their range."
    about += f" Student and teacher are each scored by themselves, with {next(iter(rows[0].iou_3d))} walls."
    write_atomic(results.report, encode_report("Study", [about], [results.table], pictures, notes))
    return results


def _by_kind(seeds: Sequence[Tested]) -> dict[str, list[float]]:
    return {kind: [tested.scores[kind]["iou_3d"] for tested in seeds] for kind in seeds[0].scores}


def _plot(rows: Sequence[Row]) -> bytes:
    """A panel for each kind of walls, and a line for each method over the label counts."""
    kinds, counts = list(rows[0].iou_3d), sorted({row.labels for row in rows if row.method != START})
    figure = Figure((4 * len(kinds), 4), dpi=110, layout="constrained")
    for kind, axes in zip(kinds, figure.subplots(1, len(kinds), sharey=True, squeeze=False)[0], strict=True):
        for number, method in enumerate(dict.fromkeys(row.method for row in rows)):
            own = sorted((row for row in rows if row.method == method), key=lambda row: row.labels)
            scores = 100 * np.array([row.iou_3d[kind] for row in own])
            if method == START:
                axes.axhline(scores.mean(), color="grey", linestyle="--", label=method)
                continue
            places, means = [counts.index(row.labels) + 0.02 * number for row in own], scores.mean(1)
            axes.errorbar(
                places, means, np.abs([scores.min(1) - means, scores.max(1) - means]), fmt="o-", capsize=3, label=method
            )
        axes.set(title=kind, xlabel="labels", xticks=range(len(counts)), xticklabels=counts)
    figure.axes[0].set_ylabel("3D IoU (%)")
    figure.axes[0].legend(frameon=False)
    content = io.BytesIO()
    figure.savefig(content, format="png", metadata={"Software": "panoplan"})  # so that it is not taken for a photo
    return content.getvalue()
