"""`panoplan evaluate`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

import panoplan
from panoplan.cli.messages import complain, say
from panoplan.cli.tables import show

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


def evaluate(
    predictions: Annotated[Path, Argument(metavar="PREDICTIONS", show_default=False)],
    truth: Annotated[Path, Argument(metavar="TRUTH", show_default=False)],
    as_json: Annotated[bool, Option("--json", help="Print JSON, with each label's score.")] = False,
    label_width: Annotated[int, Option(min=2, help="Of the pictures that TRUTH's label_cor text refers to.")] = 1024,
    cuboid: Annotated[bool, Option("--cuboid", help="Take the 3D IoU of boxes as the cuboid benchmarks do.")] = False,
) -> None:
    """Score predictions against labels: IoU, and corner, pixel, depth, wall and area errors.

    Each is a file or a folder of room JSON, HorizonNet JSON or label_cor text. A missing prediction scores zero.
    """
    result = panoplan.evaluate(predictions, truth, label_width=label_width, cuboid=cuboid)
    for problem in result.bad_labels:
        complain(f"{problem.file}: {problem.cause} (left out)")
    for problem in result.failed:
        complain(f"{problem.file}: {problem.cause} (scores zero)")
    for problem in result.flagged:
        say(f"warning: {problem.file}: {problem.cause}")
    if as_json:
        lists = {name: [vars(item) for item in items] for name, items in vars(result).items() if name != "summary"}
        echo(json.dumps(result.summary.as_json() | lists, indent=2, default=str))
    else:
        _print_table(result)
    raise Exit(1 if result.failed or result.bad_labels else 0)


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
