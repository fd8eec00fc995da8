"""`panoplan evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

import panoplan
from panoplan.cli.messages import complain, say


def evaluate(
    predictions: Annotated[Path, Argument(metavar="PREDICTIONS", show_default=False)],
    truth: Annotated[Path, Argument(metavar="TRUTH", show_default=False)],
    as_json: Annotated[bool, Option("--json", help="Print JSON, with each label's score.")] = False,
    label_width: Annotated[int, Option(min=2, help="Of the pictures that TRUTH's label_cor text refers to.")] = 1024,
) -> None:
    """Score predictions against labels by 2D and 3D IoU.

    Each is a file or a folder of room JSON, HorizonNet JSON or label_cor text. A missing prediction scores zero.
    """
    result = panoplan.evaluate(predictions, truth, label_width=label_width)
    for problem in result.bad_labels:
        complain(f"{problem.file}: {problem.cause} (left out)")
    for problem in result.failed:
        complain(f"{problem.file}: {problem.cause} (scores zero)")
    for problem in result.flagged:
        say(f"warning: {problem.file}: {problem.cause}")
    if as_json:
        means = {"count": result.count, "iou_2d": result.iou_2d, "iou_3d": result.iou_3d}
        echo(json.dumps(means | asdict(result), indent=2, default=str))
    else:
        rows = {"Labels scored": result.count, "2D IoU": f"{result.iou_2d:.2%}", "3D IoU": f"{result.iou_3d:.2%}"}
        problems = {"Scored zero": result.failed, "Bad labels": result.bad_labels, "Flagged": result.flagged}
        for name, value in (rows | {name: len(found) for name, found in problems.items() if found}).items():
            echo(f"{name:<14}{value:>8}")
    raise Exit(1 if result.failed or result.bad_labels else 0)
