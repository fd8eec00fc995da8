"""`panoplan pseudolabel`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

import panoplan
from panoplan.cli.messages import complain, counted, progress, say, say_passed_over
from panoplan.cli.options import Device, Model, Out, Poses

if TYPE_CHECKING:
    from panoplan.labelling.scoring import VisibleScores

MAX_LISTED = 20

Dataset = Annotated[Path, Argument(metavar="DATASET", show_default=False)]
MultiViewRecipe = Annotated[
    Literal["default", "released-code", "360-mlc"],
    Option(case_sensitive=False, help="panoplan's own, ray-casting as its authors released it, or 360-MLC."),
]


def pseudolabel(
    dataset: Dataset,
    out: Out,
    estimates: Annotated[Path | None, Option(metavar="DIR", help="Of <frame>.npz, in place of a model.")] = None,
    poses: Poses = None,
    recipe: MultiViewRecipe = "default",
    pictures: Annotated[bool, Option("--pictures", help="Draw each room from above, by every recipe.")] = False,
    model: Model = None,
    device: Device = "cpu",
    cycles: Annotated[int | None, Option(help="For released-code: 15.")] = None,
    sampler: Annotated[Literal["median", "mean"] | None, Option(help="For released-code: median.")] = None,
    start: Annotated[Literal["360-mlc", "estimates"] | None, Option(help="For released-code: 360-mlc.")] = None,
    farthest: Annotated[float | None, Option(help="For released-code: a ray's reach, 20 m.")] = None,
    half_width: Annotated[float | None, Option(help="For released-code: of a ray, 0.01 m.")] = None,
) -> None:
    """Label each photo of a room from all the others.

    DATASET is in the MVL format, or ZInD, or a folder of photos with a subfolder for each home. Writes OUT/<frame>.npz.
    """
    with progress() as show:
        result = panoplan.pseudolabel(
            dataset,
            out,
            estimates=estimates,
            poses=poses,
            recipe=recipe,
            pictures=pictures,
            model=model,
            device=device,
            cycles=cycles,
            sampler=sampler,
            start=start,
            farthest=farthest,
            half_width=half_width,
            progress=show,
        )
    say_passed_over(result.passed_over)
    for problem in result.problems:
        complain(str(problem))
    list_remarks(result.remarks)
    print_scores(result.scores)
    say(f"Wrote {counted(len(result.files), 'label')} of {counted(len(result.entropy), 'room')} to {out}")
    raise Exit(1 if result.problems else 0)


def list_remarks(remarks: Mapping[str, str]) -> None:
    for frame, remark in list(remarks.items())[:MAX_LISTED]:
        say(f"warning: {frame}: {remark}")
    if len(remarks) > MAX_LISTED:
        say(f"warning: {counted(len(remarks) - MAX_LISTED, 'more photo')} of this kind: the JSON file lists them all")


def print_scores(scores: Mapping[str, "VisibleScores"]) -> None:
    from panoplan.cli.tables import print_table
    from panoplan.labelling.scoring import table_of

    if scores:
        print_table(table_of(scores))
