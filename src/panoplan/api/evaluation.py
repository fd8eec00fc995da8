"""Score predictions against labels, taped lengths or a true plan."""

from pathlib import Path

from panoplan.errors import UsageError
from panoplan.formats.label_cor import WIDTH
from panoplan.formats.labels import holds_plan
from panoplan.formats.saved import load
from panoplan.formats.taped import is_taped
from panoplan.metrics.labels import Evaluation, score_labels
from panoplan.metrics.plans import PlanScores, score_plan
from panoplan.metrics.taped import TapedEvaluation, score_taped
from panoplan.plan.plan import Plan
from panoplan.runtime.atomic import PathLike


def evaluate(predictions: PathLike, truth: PathLike, *, label_width: int = WIDTH, cuboid: bool = False) -> Evaluation:
    """Each argument is a file or a folder of room JSON, HorizonNet JSON or `label_cor` text.

    `label_width` is the width in pixels of the pictures that the truth's `label_cor` text refers to. With `cuboid`,
    the 3D IoU of two four-cornered rooms is that of the cuboid benchmarks: each ceiling corner keeps its own height.
    """
    predictions, truth = Path(predictions), Path(truth)
    _check_exists(predictions, truth)
    if is_taped(truth):
        raise UsageError(f"{truth} is a spreadsheet, not a label: evaluate_taped takes taped lengths")
    if holds_plan(truth):
        raise UsageError(f"{truth} is a plan, not a label: evaluate_plan takes plans")
    return score_labels(predictions, truth, label_width, cuboid)


def evaluate_taped(predictions: PathLike, taped: PathLike) -> TapedEvaluation:
    """`predictions` is a room file or a folder of them, and `taped` a CSV file of lengths and areas by photo."""
    _check_exists(Path(predictions), Path(taped))
    return score_taped(Path(predictions), Path(taped))


def evaluate_plan(plan: Plan | PathLike, truth: Plan | PathLike) -> PlanScores:
    """Score a plan against a true one. Each is a `Plan`, its JSON file, or the folder that holds its `plan.json`."""
    found, true = _plan_at(plan), _plan_at(truth)
    if not true.area:
        raise UsageError("the true plan has no placed room indoors")
    return score_plan(found, true)


def _plan_at(source: Plan | PathLike) -> Plan:
    if isinstance(source, Plan):
        return source
    file = Path(source, "plan.json") if Path(source).is_dir() else Path(source)
    _check_exists(file)
    if not isinstance(opened := load(file), Plan):
        raise UsageError(f"{file} is one room, and a true plan is compared with a plan: make one with fuse")
    return opened


def _check_exists(*paths: Path) -> None:
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path}: no such file or folder")
