"""`panoplan evaluate`."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, echo

import panoplan
from panoplan.cli.messages import complain, say, show
from panoplan.cli.pseudolabel import print_scores

if TYPE_CHECKING:
    from panoplan.api.visible import VisibleEvaluation
    from panoplan.metrics.taped import TapedEvaluation

ROWS = {  # each mean's heading and format
    "count": ("Labels scored", "d"),
    "iou_2d": ("2D IoU", ".2%"),
    "iou_3d": ("3D IoU", ".2%"),
    "visible_iou_2d": ("Visible 2D IoU", ".2%"),
    "visible_iou_3d": ("Visible 3D IoU", ".2%"),
    "corner_error": ("Corner error", ".2%"),
    "pixel_error": ("Pixel error", ".2%"),
    "rmse": ("Depth RMSE", ".3f"),
    "delta_1": ("Depth delta 1", ".2%"),
    "area_error": ("Area error", ".2%"),
    "area_error_m2": ("Area error, m²", ".2f"),
    "matched": ("Right corner count", "d"),
    "wall_length_error": ("Wall length error", ".2%"),
    "wall_length_error_m": ("Wall length error, m", ".3f"),
}
PLAN_ROWS = {
    "iou_2d": ("Plan IoU", ".1%"),
    "room_iou_2d": ("Room IoU", ".1%"),
    "size_error": ("Width and depth error", ".1%"),
    "scale_error": ("Scale error", ".1%"),
    "area_error": ("Room area error", ".1%"),
    "total_area_error": ("Total area error", "+.1%"),
    "coverage": ("Area ranges that hold", ".0%"),
    "range_width": ("Their width", ".0%"),
    "right_kinds": ("Kinds right", ".0%"),
    "openings_f1": ("Doors and windows, F1", ".2f"),
}


def evaluate(
    predictions: Annotated[Path, Argument(metavar="PREDICTIONS", show_default=False)],
    truth: Annotated[Path, Argument(metavar="TRUTH", show_default=False)],
    as_json: Annotated[bool, Option("--json", help="Print JSON, with each label's score.")] = False,
    label_width: Annotated[int, Option(min=2, help="Of the pictures that TRUTH's label_cor text refers to.")] = 1024,
    cuboid: Annotated[bool, Option("--cuboid", help="Take the 3D IoU of boxes as the cuboid benchmarks do.")] = False,
) -> None:
    """Score predictions against labels: IoU, and corner, pixel, depth, wall and area errors.

    Each is a file or a folder of room JSON, HorizonNet or MatterportLayout JSON, or label_cor text. A missing
    prediction scores zero.

    Where TRUTH is a plan's JSON file, score a plan against it: photos placed, rooms found, their sizes and ranges.

    Where TRUTH is a CSV file of taped lengths, report the rooms' bias and error, and how often their ranges hold. Where
    PREDICTIONS is a folder of <frame>.npz and TRUTH a multi-view dataset, report visible IoU and that under occlusion.
    """
    from panoplan.formats.labels import holds_plan
    from panoplan.formats.taped import is_taped

    if is_taped(truth):
        raise Exit(_evaluate_taped(predictions, truth, as_json))
    if holds_plan(truth):
        return _evaluate_plan(predictions, truth, as_json)
    if predictions.is_dir() and any(predictions.glob("*.np[yz]")):
        raise Exit(_evaluate_visible(predictions, truth, as_json))
    result = panoplan.evaluate(predictions, truth, label_width=label_width, cuboid=cuboid)
    _complain_of(result)
    for problem in result.flagged:
        say(f"warning: {problem.file}: {problem.cause}")
    if as_json:
        lists = {name: [vars(item) for item in items] for name, items in vars(result).items() if name != "summary"}
        echo(json.dumps(result.summary.as_json() | lists, indent=2, default=str))
    else:
        _print_table(result)
    raise Exit(1 if result.failed or result.bad_labels else 0)


def _complain_of(result: "panoplan.Evaluation | VisibleEvaluation") -> None:
    for problem in result.bad_labels:
        complain(f"{problem.file}: {problem.cause} (left out)")
    for problem in result.failed:
        complain(f"{problem.file}: {problem.cause} (scores zero)")


def _evaluate_plan(plan: Path, truth: Path, as_json: bool) -> None:
    scores = panoplan.evaluate_plan(plan, truth)
    if as_json:
        return echo(json.dumps(asdict(scores), indent=2))
    if scores.photos:
        _print_row("Photos placed rightly", [f"{scores.placed_rightly} of {scores.photos}"])
        _print_row("Sure but wrong", [str(scores.sure_but_wrong)])
        _print_row("Guessed wrongly", [str(scores.guessed_wrongly)])
    _print_row("Rooms found", [f"{scores.rooms_found} of {len(scores.rooms)}"])
    for name, (heading, form) in PLAN_ROWS.items():
        if (value := getattr(scores, name)) is not None:
            _print_row(heading, [format(value, form)])
    if missing := [room.name for room in scores.rooms if not room.found_as]:
        show(f"Not found: {', '.join(missing)}")
    return None


def _evaluate_visible(predictions: Path, dataset: Path, as_json: bool) -> int:
    result = panoplan.evaluate_visible(predictions, dataset)
    _complain_of(result)
    if as_json:
        figures = asdict(result)
        echo(json.dumps(figures.pop("scores") | figures, indent=2, default=str))
    else:
        print_scores({"predictions": result.scores})
    return 1 if result.failed or result.bad_labels else 0


def _evaluate_taped(predictions: Path, taped: Path, as_json: bool) -> int:
    from panoplan.api.evaluation import evaluate_taped

    result = evaluate_taped(predictions, taped)
    for problem in result.failed:
        complain(f"{problem.file}: {problem.cause} (left out)")
    if as_json:
        top = {"count": result.count, "iou_2d": None, "iou_3d": None}
        echo(json.dumps(top | asdict(result), indent=2, default=str))
    else:
        _print_taped(result)
    return 1 if result.failed else 0


def _print_taped(result: "TapedEvaluation") -> None:
    line = "{:<15} {:<15} {:>5} {:>7} {:>7} {:>10} {:>9} {:>12}".format
    show(line("Figure", "Scale from", "Count", "Bias", "Error", "", "In range", "Range width"))
    for row in result.summary:
        names = (name.replace("_", " ") for name in (row.of.capitalize(), row.scale_from))
        errors = f"{row.bias:+.1%}", f"{row.error:.1%}", f"{row.error_m:.2f} {'m²' if row.of == 'area' else 'm '}"
        ranges = ("-" if share is None else f"{share:.0%}" for share in (row.coverage, row.range_width))
        show(line(*names, row.count, *errors, *ranges))
    if result.given:
        show(f"Left out, as they set their room's scale: {len(result.given)}")


def _print_table(result: "panoplan.Evaluation") -> None:
    columns = {"All": result.summary.overall} | result.summary.by_corners
    _print_row("True corners", columns)
    for name, (heading, form) in ROWS.items():
        values = [getattr(means, name) for means in columns.values()]
        if values[0] is not None:
            _print_row(heading, ("-" if value is None else format(value, form) for value in values))
    problems = {"Scored zero": result.failed, "Bad labels": result.bad_labels, "Flagged": result.flagged}
    for heading, found in problems.items():
        if found:
            _print_row(heading, [str(len(found))])


def _print_row(heading: str, cells: Iterable[str]) -> None:
    show(f"{heading:<22}" + "".join(f" {cell:>8}" for cell in cells))
