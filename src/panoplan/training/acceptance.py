"""Whether a trained network is handed over in place of its start."""

from collections.abc import Iterator
from dataclasses import dataclass

from panoplan.geometry.boundary import Boundary
from panoplan.metrics import Summary
from panoplan.training.learning import Learnt
from panoplan.training.validation import Shift, read_boundaries, shift_between, summary_of

# How far a run may move what none of its labels vouches for.
MAX_AREA_SHIFT = MAX_HEIGHT_SHIFT = 0.05
MAX_RANGE_SHIFT = 0.3
MAX_OPENINGS_SHIFT = 0.5  # a room


@dataclass(frozen=True)
class Acceptance:
    accepted: bool
    reason: str
    boundaries: dict[str, list[Boundary]]  # "before" and "after", on the validation photos
    scores: dict[str, Summary]  # the same; empty with no labels
    shift: Shift | None  # None under the paper's recipes


def acceptance_of(learnt: Learnt) -> Acceptance:
    valid, networks = learnt.valid, {"before": learnt.start, "after": learnt.trained}
    boundaries = {when: read_boundaries(network, valid) for when, network in networks.items()}
    gained, reason, scores = True, "There are no labels to measure a gain on.", {}
    if valid[0].example.label:
        scores = {when: summary_of(found, valid, learnt.recipe.validated_on) for when, found in boundaries.items()}
        before, after = (summary.overall.iou_3d for summary in scores.values())
        gained, reason = (
            after > before,
            f"3D IoU on {len(valid)} validation photos went from {before:.1%} to {after:.1%}.",
        )
    shift = shift_between(learnt.start, learnt.trained, learnt.watched) if learnt.recipe.anchored else None
    faults = list(faults_of(shift, learnt.taught | ({"area"} if scores else set()))) if shift else []
    return Acceptance(gained and not faults, " ".join([reason, *faults]), boundaries, scores, shift)


def faults_of(shift: Shift, labelled: frozenset[str]) -> Iterator[str]:
    if "area" not in labelled and abs(shift.area) > MAX_AREA_SHIFT:
        yield f"The typical area moved by {shift.area:+.1%}."
    if "camera_height" not in labelled and abs(shift.camera_height) > MAX_HEIGHT_SHIFT:
        yield f"The estimated camera height moved by {shift.camera_height:+.1%}."
    if "openings" not in labelled and abs(shift.openings) > MAX_OPENINGS_SHIFT:
        yield f"The number of doors and windows in a room moved by {shift.openings:+.1f}."
    if abs(shift.range_width) > MAX_RANGE_SHIFT:
        yield f"The width of the ranges moved by {shift.range_width:+.0%}."
