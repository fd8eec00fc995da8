"""Whether a trained network is handed over in place of its start."""

from dataclasses import dataclass

from panoplan.geometry.boundary import Boundary
from panoplan.metrics import Summary
from panoplan.training.judging import Shift, read_boundaries, shift_between, summary_of
from panoplan.training.learning import Learnt

MOST_SHIFT = 0.05  # of the typical area or camera height, for a run that has no labels to vouch for it
FEWEST_TO_JUDGE_SHIFT = 5  # photos


@dataclass(frozen=True)
class Verdict:
    accepted: bool
    reason: str
    boundaries: dict[str, list[Boundary]]  # "before" and "after", on the validation photos
    scores: dict[str, Summary]  # the same; empty with no labels
    shift: Shift | None  # for the default network


def verdict_on(learnt: Learnt) -> Verdict:
    valid, networks = learnt.valid, {"before": learnt.start, "after": learnt.trained}
    boundaries = {when: read_boundaries(network, valid) for when, network in networks.items()}
    shift = (
        shift_between(learnt.start, learnt.trained, valid[:24])
        if learnt.trained.name == "default" and learnt.recipe.guarded
        else None
    )
    if valid[0].example.label:
        scores = {when: summary_of(found, valid, learnt.recipe.validated_on) for when, found in boundaries.items()}
        before, after = (summary.overall.iou_3d for summary in scores.values())
        reason = f"3D IoU on {len(valid)} validation photos went from {before:.1%} to {after:.1%}."
        return Verdict(after > before, reason, boundaries, scores, shift)
    reason = "There are no labels to measure a gain on."
    if shift is None or len(valid) < FEWEST_TO_JUDGE_SHIFT:
        return Verdict(True, reason, boundaries, {}, shift)
    reason += f" On {len(valid)} photos set aside, the typical area moved by {shift.area:+.1%}"
    reason += f" and the estimated camera height by {shift.camera_height:+.1%}."
    return Verdict(max(abs(shift.area), abs(shift.camera_height)) <= MOST_SHIFT, reason, boundaries, {}, shift)
