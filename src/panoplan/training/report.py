"""The before-and-after report of a run."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from PIL import Image

from panoplan.drawing.comparison import TRUTH, draw_comparison
from panoplan.formats.report import Table, encode_report
from panoplan.geometry.layout import Layout
from panoplan.metrics import Summary
from panoplan.runtime.atomic import write_atomic
from panoplan.training.acceptance import Acceptance
from panoplan.training.data.levelled import Levelled
from panoplan.training.learning import Learnt
from panoplan.training.validation import Shift, layout_from

PICTURES, PICTURE_WIDTH = 8, 1024
METRICS = {  # each one's name in a table, and its format there
    "iou_3d": ("3D IoU", ".1%"),
    "iou_2d": ("2D IoU", ".1%"),
    "corner_error": ("Corner error", ".2%"),
    "pixel_error": ("Pixel error", ".2%"),
    "rmse": ("Depth RMSE (m)", ".3f"),
    "delta_1": ("δ1", ".3f"),
    "area_error": ("Area error", ".1%"),
}


def headline(learnt: Learnt, acceptance: Acceptance) -> str:
    done = f"{learnt.history.step} steps on {learnt.labelled} labelled and {learnt.unlabelled} unlabelled photos."
    return f"{done} {acceptance.reason} {outcome(acceptance.accepted)}"


def outcome(accepted: bool) -> str:
    return "The trained model is handed over." if accepted else "That is no improvement, so the starting model is kept."


def write_report(out: Path, learnt: Learnt, acceptance: Acceptance, test: Summary | None, notes: Sequence[str]) -> Path:
    """`report.html`, and its figures in `report.json`. `test` is of the model that is handed over."""
    figures = {
        "accepted": acceptance.accepted,
        "reason": acceptance.reason,
        "photos": {"labelled": learnt.labelled, "unlabelled": learnt.unlabelled, "validation": len(learnt.valid)},
        "steps": learnt.history.step,
        "validation": {when: summary.as_json() for when, summary in acceptance.scores.items()},
        "validation_by_step": learnt.history.scores,
        "test": test.as_json() if test else None,
        "shift": asdict(acceptance.shift) if acceptance.shift else None,
        "dropped": learnt.preparer.dropped,
        "notes": notes,
        "recipe": asdict(learnt.recipe),
    }
    write_atomic(out / "report.json", json.dumps(figures, indent=2) + "\n")

    tables = [_scores_table("Validation", acceptance.scores)] if acceptance.scores else []
    tables += [_scores_table("Test", {"handed over": test})] if test else []
    tables += [_shift_table(acceptance.shift)] if acceptance.shift else []
    pictures = {}
    for index in range(0, len(learnt.valid), -(-len(learnt.valid) // PICTURES)):
        layouts = {
            when: layout_from(found[index], learnt.recipe.validated_on) for when, found in acceptance.boundaries.items()
        }
        pictures[learnt.valid[index].example.id] = picture_of(learnt.valid[index], layouts)
    dropped = [f"Dropped {photo}: {cause}" for photo, cause in learnt.preparer.dropped.items()]
    page = encode_report("Training report", [headline(learnt, acceptance)], tables, pictures, [*notes, *dropped])
    return write_atomic(out / "report.html", page)


def picture_of(photo: Levelled, layouts: Mapping[str, Layout]) -> Image.Image:
    truth = {TRUTH: photo.layout} if photo.example.label else {}
    return draw_comparison(photo.pixels(PICTURE_WIDTH).numpy(), {**truth, **layouts})


def _scores_table(title: str, summaries: Mapping[str, Summary]) -> Table:
    rows = [[title, *summaries]]
    for metric, (name, style) in METRICS.items():
        values = [getattr(summary.overall, metric) for summary in summaries.values()]
        if None not in values:
            rows.append([name, *(format(value, style) for value in values)])
    return rows


def _shift_table(shift: Shift) -> Table:
    return [
        ["From the start to the trained model", "typical change"],
        ["Area", f"{shift.area:+.1%}"],
        ["Estimated camera height", f"{shift.camera_height:+.1%}"],
        ["Width of the area's range", f"{shift.range_width:+.1%}"],
        ["Doors, windows and openings a room", f"{shift.openings:+.2f}"],
    ]
