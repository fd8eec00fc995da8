"""A plan into its folder, with what people have added to earlier results there."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from panoplan.drawing.options import Options
from panoplan.plan.plan import Plan
from panoplan.results.naming import result_for

NAME = Path("plan")


@dataclass(frozen=True)
class SavedPlan:
    plan: Plan
    files: tuple[Path, ...]  # the JSON first
    notes: tuple[str, ...] = ()  # on what was kept of earlier work
    problems: tuple[str, ...] = ()  # with exports


def write_plan(
    plan: Plan, out: Path, formats: Sequence[str] = ("svg",), options: Options | None = None, inputs: str = ""
) -> SavedPlan:
    """As `out/plan.json`, or `plan-2` where that holds what the new one lacks. An export that fails spoils no other.

    `inputs` is a digest of all that it was made from.
    """
    formats, notes = list(dict.fromkeys(["json", *formats])), []
    result, taped = result_for(plan, out, NAME, formats)
    if taped is not plan:
        notes.append(f"It keeps the known lengths of the earlier plan. To drop them, delete {result.json_file}.")
    if result.name != NAME:
        notes.append(f"{NAME}.json and its exports were kept: they were edited, or hold other photos or lengths.")
    result.record.inputs = inputs
    done = result.save(taped, formats, options or Options(), strict=False).apply()
    return SavedPlan(taped, tuple(done.files), tuple(notes), tuple(done.problems))
