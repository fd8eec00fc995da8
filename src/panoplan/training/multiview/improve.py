"""Scenes in, a self-trained model and its report out."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from PIL import Image

from panoplan.errors import FormatError
from panoplan.formats.datasets.scenes import Scene, Scenes
from panoplan.formats.report import encode_report
from panoplan.geometry.boundary import Boundary
from panoplan.metrics import outline
from panoplan.multiview.labelling.scoring import VisibleScores, table_of
from panoplan.networks.default import RoomNet
from panoplan.runtime.atomic import write_atomic
from panoplan.runtime.progress import Progress
from panoplan.training.acceptance import faults_of
from panoplan.training.context import WORK, RunContext, budget, hand_over
from panoplan.training.distributed import init_distributed
from panoplan.training.multiview.learning import Agreement, SelfTaught, agreement_of, self_learn, tested_on
from panoplan.training.multiview.recipes import SelfTraining
from panoplan.training.report import PICTURES, outcome, picture_of
from panoplan.training.validation import read_boundaries, shift_between

WATCHED = 24  # photos on which what the labels do not cover is compared with the start


@dataclass(frozen=True)
class SelfTrained:
    model: Path
    report: Path
    accepted: bool  # False where the model is the one that the run started from
    summary: str
    tested: dict[str, VisibleScores]  # "before" and "after", where the dataset has labelled test rooms
    remarks: dict[str, str]  # of frames whose labels are doubtful
    dropped: dict[str, str]  # each photo or pose that could not be used, and the cause


def split_scenes(found: Scenes) -> tuple[list[Scene], list[Scene]]:
    """Those to learn from, and those to test on."""
    learnt, tested = ([scene for scene in found.scenes if (scene.split == "test") == test] for test in (False, True))
    if not learnt:
        raise FormatError("the dataset has test rooms only, and those are never learnt from")
    return learnt, tested


def self_improve(
    out: Path, found: Scenes, asked: SelfTraining, minutes: float | None, progress: Progress
) -> SelfTrained | None:
    """Under `torchrun`, every process but the first returns None."""
    (scenes, test), minutes = split_scenes(found), budget(minutes, asked.settings.device, asked.recipe)
    with init_distributed(asked.settings.device) as dist:
        context, start = RunContext(out, out / WORK, dist, progress, minutes), asked.settings.start()
        taught = self_learn(start, scenes, asked, context)
    if not dist.is_main:
        return None

    networks, labels = {"before": taught.start, "after": taught.trained}, taught.labels
    agreement = {when: agreement_of(network, taught.held, labels) for when, network in networks.items()}
    accepted, summary = _verdict(taught, agreement, asked)
    tested = {when: scores for when, network in networks.items() if (scores := tested_on(network, test))}
    dropped = {str(problem.file): problem.cause for problem in found.problems} | labels.dropped
    recipe = {"accepted": accepted, "recipe": asked.recipe, "loss": asked.weighting, "schedule": repr(taught.schedule)}

    figures = {
        name: {when: asdict(v) for when, v in by.items()} for name, by in (("held_out", agreement), ("test", tested))
    }
    more = {"held_out_by_step": taught.history.scores, "remarks": labels.remarks, "dropped": dropped}
    write_atomic(out / "report.json", json.dumps(recipe | {"summary": summary} | figures | more, indent=2) + "\n")
    notes = [f"{name}: {why}" for name, why in (dropped | labels.remarks).items()]
    page = encode_report(
        "Self-training report", [summary], [table_of(tested)] * bool(tested), dict(_pictures(taught)), notes
    )
    report = write_atomic(out / "report.html", page)
    model = hand_over(networks["after" if accepted else "before"], start, out, json.dumps(recipe))
    shutil.rmtree(context.cache, ignore_errors=True)
    return SelfTrained(model, report, accepted, summary, tested, labels.remarks, dropped)


def _verdict(taught: SelfTaught, agreement: dict[str, Agreement], asked: SelfTraining) -> tuple[bool, str]:
    (before, after), held = agreement.values(), [photo for room in taught.held for photo in room.photos]
    faults: Sequence[str] = ()
    if asked.weighting == "bounded" and isinstance(taught.start, RoomNet):
        watched = held[:: len(held) // WATCHED + 1]
        faults = list(faults_of(shift_between(taught.start, taught.trained, watched), frozenset({"area"})))
    accepted = not faults and (
        after.entropy < before.entropy if asked.recipe == "360-mlc" else after.iou_3d > before.iou_3d
    )
    sentences = [
        f"{taught.history.step} steps on {taught.photos} photos.",
        f"On {len(held)} photos that were held out, 3D IoU with their pseudo-labels went from {before.iou_3d:.1%} to "
        f"{after.iou_3d:.1%}, and the rooms' entropy from {before.entropy:.2f} to {after.entropy:.2f} bits.",
        *faults,
        outcome(accepted),
    ]
    if taught.labels.unreached:
        sentences.append(f"Time or disk did not allow for {taught.labels.unreached} of the rooms or homes.")
    return accepted, " ".join(sentences)


def _pictures(taught: SelfTaught) -> Iterator[tuple[str, Image.Image]]:
    held = [photo for room in taught.held for photo in room.photos]
    for photo in held[:: len(held) // PICTURES + 1]:
        label = Boundary.exact(taught.labels.packed(photo)[:2])
        before, after = (read_boundaries(network, [photo])[0] for network in (taught.start, taught.trained))
        lines = {"before": before, "after": after, "pseudo-label": label}
        yield photo.example.id, picture_of(photo, {name: outline(boundary) for name, boundary in lines.items()})
