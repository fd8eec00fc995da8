"""`panoplan train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Context, Exit, Option

import panoplan
from panoplan.cli.messages import counted, progress, say, show
from panoplan.cli.options import Batch, Network, Out, Recipe, Start, Steps, Subset, TrainingDevice, Width
from panoplan.cli.pseudolabel import list_remarks, print_scores
from panoplan.runtime.threads import rank_and_size

if TYPE_CHECKING:
    from panoplan.training.run import Trained

MAX_DROPPED_LISTED = 20


def train(
    command: Context,
    out: Out,
    labelled: Annotated[Path | None, Option(metavar="DIR", help="A dataset, or a folder of corrected rooms.")] = None,
    unlabelled: Annotated[Path | None, Option(metavar="DIR", help="A folder of photos.")] = None,
    minutes: Annotated[float | None, Option(help="A time budget. The default recipe's on a CPU is 60.")] = None,
    model: Start = None,
    device: TrainingDevice = None,
    photos: Annotated[
        Path | None, Option(metavar="DIR", help="Where the rooms' photos are now, if they moved.")
    ] = None,
    recipe: Recipe = None,
    network: Network = None,
    width: Width = None,
    method: Annotated[Literal["supervised", "mean-teacher", "pi"] | None, Option(help="Not Mean Teacher.")] = None,
    labels: Annotated[int | None, Option(help="Use only so many labels, and the other photos without theirs.")] = None,
    subset: Subset = None,
    steps: Steps = None,
    batch: Batch = None,
    seed: int = 0,
) -> None:
    """Improve a model on your own photos, with few labels or none.

    Writes OUT/model.onnx, for measure --model OUT, and OUT/report.html. Run the same command again to resume.
    """
    is_main = rank_and_size()[0] == 0
    with progress() as advance:
        shown: dict = {"progress": advance, "note": say} if is_main else {}
        trained = panoplan.train(**command.params, **shown)
    finish(trained)


def finish(trained: "Trained | None") -> None:
    if trained is None:
        return
    for photo, cause in list(trained.dropped.items())[:MAX_DROPPED_LISTED]:
        say(f"Dropped {photo}: {cause}")
    if trained.dropped:
        say(f"Dropped {counted(len(trained.dropped), 'photo')} in all; the report lists them.")
    list_remarks(trained.remarks)
    show(trained.summary)
    print_scores(trained.tested)
    say(f"Wrote {trained.model}, {trained.report}")
    raise Exit(1 if trained.dropped or trained.bad_labels else 0)
