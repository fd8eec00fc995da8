"""Whether a trained network is handed over in place of its start."""

from collections.abc import Iterator
from dataclasses import dataclass

from panoplan.geometry.boundary import Boundary
from panoplan.training.data.prepared import Prepared
from panoplan.training.fit import Fit
from panoplan.training.validation import Metrics, Shift, read_boundaries, shift_between

# How far a run may move what none of its labels vouches for.
MAX_AREA_SHIFT = MAX_HEIGHT_SHIFT = 0.05
MAX_RANGE_SHIFT = 0.3
MAX_OPENINGS_SHIFT = 0.5  # a room


@dataclass(frozen=True)
class Acceptance:
    accepted: bool
    reason: str
    boundaries: dict[str, list[Boundary]]  # "before" and "after", on the validation photos
    scores: dict[str, Metrics]  # the same; empty with no labels
    shift: Shift | None  # None under the papers' recipes


def acceptance_of(fit: Fit) -> Acceptance:
    data, validator = fit.data, fit.recipe.validator
    boundaries = {when: read_boundaries(network, data.valid) for when, network in fit.networks.items()}
    gained, reason, scores = True, "There are no labels to measure a gain on.", {}
    if data.scorable:
        scores = {when: validator(found, data) for when, found in boundaries.items()}
        before, after = scores.values()
        gained, reason = validator.rank(after) > validator.rank(before), validator.describe(before, after, data)
    shift = shift_between(fit.start, fit.trained, data.watched) if fit.recipe.guarded else None
    faults = list(_faults(shift, data)) if shift else []
    return Acceptance(gained and not faults, " ".join([reason, *faults]), boundaries, scores, shift)


def _faults(shift: Shift, data: Prepared) -> Iterator[str]:
    labels = [photo.label for photo in data.labelled]
    if not data.scorable and abs(shift.area) > MAX_AREA_SHIFT:
        yield f"The typical area moved by {shift.area:+.1%}."
    if all(label.camera_height is None for label in labels) and abs(shift.camera_height) > MAX_HEIGHT_SHIFT:
        yield f"The estimated camera height moved by {shift.camera_height:+.1%}."
    if all(label.openings is None for label in labels) and abs(shift.openings) > MAX_OPENINGS_SHIFT:
        yield f"The number of doors and windows in a room moved by {shift.openings:+.1f}."
    if abs(shift.range_width) > MAX_RANGE_SHIFT:
        yield f"The width of the ranges moved by {shift.range_width:+.0%}."
