"""The before-and-after report of a run."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from PIL import Image

from panoplan.drawing.comparison import TRUTH, draw_comparison
from panoplan.formats.report import Table, encode_report
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.layout import Layout
from panoplan.labelling.scoring import VisibleScores, table_of
from panoplan.runtime.atomic import write_atomic
from panoplan.training.acceptance import Acceptance
from panoplan.training.data.levelled import Levelled
from panoplan.training.fit import Fit
from panoplan.training.recipes import Recipe
from panoplan.training.validation import Metrics, Shift, layout_from

PICTURES, PICTURE_WIDTH = 8, 1024
METRICS = {  # each one's name in a table, and its format there
    "iou_3d": ("3D IoU", ".1%"),
    "iou_2d": ("2D IoU", ".1%"),
    "corner_error": ("Corner error", ".2%"),
    "pixel_error": ("Pixel error", ".2%"),
    "rmse": ("Depth RMSE (m)", ".3f"),
    "delta_1": ("δ1", ".3f"),
    "area_error": ("Area error", ".1%"),
    "entropy": ("Entropy (bits)", ".2f"),
}


def headline(fit: Fit, acceptance: Acceptance) -> str:
    data, kept = fit.data, "That is no improvement, so the starting model is kept."
    done = f"{fit.history.step} steps on {len(data.labelled)} labelled and {len(data.unlabelled)} unlabelled photos."
    outcome = "The trained model is handed over." if acceptance.accepted else kept
    return f"{done} {acceptance.reason} {outcome} {data.shortfall}".strip()


def recipe_as_json(recipe: Recipe) -> Metrics:
    named = {"objective": repr(recipe.objective), "validator": repr(recipe.validator)}
    return vars(recipe) | named | {"schedule": asdict(recipe.schedule), "augmentation": asdict(recipe.augmentation)}


def write_report(
    out: Path,
    fit: Fit,
    acceptance: Acceptance,
    test: Metrics | None,
    visible: Mapping[str, VisibleScores],
    notes: Sequence[str],
) -> Path:
    """`report.html`, and its figures in `report.json`. `test` is of the model that is handed over."""
    data, name, summary = fit.data, fit.recipe.validator.name, headline(fit, acceptance)
    metrics = {
        "accepted": acceptance.accepted,
        "reason": acceptance.reason,
        "summary": summary,
        "photos": {"labelled": len(data.labelled), "unlabelled": len(data.unlabelled), "validation": len(data.valid)},
        "steps": fit.history.step,
        name: acceptance.scores,
        f"{name}_by_step": fit.history.scores,
        "test": {when: asdict(scores) for when, scores in visible.items()} if data.valid_rooms else test,
        "shift": asdict(acceptance.shift) if acceptance.shift else None,
        "dropped": data.dropped,
        "remarks": data.remarks,
        "notes": notes,
        "recipe": recipe_as_json(fit.recipe),
    }
    write_atomic(out / "report.json", json.dumps(metrics, indent=2) + "\n")

    tables = [_scores_table("Validation", acceptance.scores)] if acceptance.scores else []
    tables += [_scores_table("Test", {"handed over": test})] if test else []
    tables += [table_of(visible)] if visible else []
    tables += [_shift_table(acceptance.shift)] if acceptance.shift else []
    notes = [*notes, *(f"Dropped {photo}: {cause}" for photo, cause in data.dropped.items())]
    notes += [f"{photo}: {remark}" for photo, remark in data.remarks.items()]
    page = encode_report("Training report", [summary], tables, dict(_pictures(fit, acceptance)), notes)
    return write_atomic(out / "report.html", page)


def _pictures(fit: Fit, acceptance: Acceptance) -> Iterator[tuple[str, Image.Image]]:
    data, walls = fit.data, fit.recipe.validator.walls
    for index, photo in list(enumerate(data.valid))[:: -(-len(data.valid) // PICTURES)]:
        lines = {when: found[index] for when, found in acceptance.boundaries.items()}
        lines |= {"pseudo-label": Boundary.exact(data.target("pseudolabel", photo)[:2])} if data.valid_rooms else {}
        yield photo.example.id, picture_of(photo, {name: layout_from(each, walls) for name, each in lines.items()})


def picture_of(photo: Levelled, layouts: Mapping[str, Layout]) -> Image.Image:
    truth = {TRUTH: photo.layout} if photo.example.label else {}
    return draw_comparison(photo.pixels(PICTURE_WIDTH).numpy(), {**truth, **layouts})


def _scores_table(title: str, summaries: Mapping[str, Metrics]) -> Table:
    rows = [[title, *summaries]]
    for metric, (name, style) in METRICS.items():
        values = [summary.get(metric) for summary in summaries.values()]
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
