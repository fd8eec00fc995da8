"""`panoplan study`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Argument, Context, Option

import panoplan
from panoplan.cli.messages import progress, say
from panoplan.cli.options import Batch, Network, Out, Recipe, Start, Steps, Subset, TrainingDevice, Width

Item = TypeVar("Item")
LIST = "A,B,..."


def study(
    command: Context,
    dataset: Annotated[Path, Argument(metavar="DATASET", show_default=False)],
    out: Out,
    labels: Annotated[str, Option(metavar=LIST, help="Label counts.")] = "20,100",
    methods: Annotated[
        str,
        Option(metavar=LIST, help="Of supervised, consistency (on the labelled photos alone), mean-teacher and pi."),
    ] = "supervised,mean-teacher",
    seeds: Annotated[int, Option(help="How many times to repeat each run.")] = 2,
    test: Annotated[int, Option(min=0, help="Labelled photos to set aside, if the dataset has no test split.")] = 0,
    weights: Annotated[str, Option(metavar=LIST, help="Also try these consistency weights.")] = "",
    ramp_ups: Annotated[str, Option(metavar=LIST, help="Also try these ramp-ups, as shares of the run.")] = "",
    decays: Annotated[str, Option(metavar=LIST, help="Also try these decays of the teacher.")] = "",
    anchor_weights: Annotated[str, Option(metavar=LIST, help="Also try these weights of the anchors.")] = "",
    unlabelled: Annotated[Path | None, Option(metavar="DIR", help="More photos for the pool.")] = None,
    subset: Subset = None,
    model: Start = None,
    recipe: Recipe = None,
    network: Network = None,
    width: Width = None,
    steps: Steps = None,
    batch: Batch = None,
    device: TrainingDevice = None,
) -> None:
    """Compare ways of training over label counts and seeds.

    Writes OUT/study.html, with a plot and pictures. Run the same command again to resume.
    """
    from panoplan.cli.tables import print_table

    lists: dict = {"labels": _listed(labels, int), "methods": _listed(methods, str.lower)}
    lists |= {
        name: _listed(command.params[name], float) for name in ("weights", "ramp_ups", "decays", "anchor_weights")
    }
    with progress() as show:
        results = panoplan.study(**command.params | lists, progress=show)
    if results:
        print_table(results.table)
        say(f"3D IoU on {results.tested} test photos, ± half the seeds' range. Wrote {results.report}")


def _listed(text: str, kind: Callable[[str], Item]) -> list[Item]:
    try:
        return [kind(item) for item in text.replace(",", " ").split()]
    except ValueError:
        raise panoplan.UsageError(f"{text!r} is not a list of numbers, such as 20,100") from None
