"""`panoplan self-train` and `panoplan study-multiview`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option

import panoplan
from panoplan.cli.messages import progress, say, show
from panoplan.cli.options import Out, Poses, Start, Steps, TrainingDevice, Width
from panoplan.cli.pseudolabel import Dataset, MultiViewRecipe
from panoplan.cli.train import finish
from panoplan.runtime.progress import quietly
from panoplan.runtime.threads import rank_and_size


def self_train(
    command: Context,
    dataset: Dataset,
    out: Out,
    poses: Poses = None,
    minutes: Annotated[float | None, Option(help="A time budget. The default recipe's on a CPU is 60.")] = None,
    model: Start = None,
    device: TrainingDevice = None,
    recipe: MultiViewRecipe = "default",
    loss: Annotated[
        Literal["bounded", "none", "inverse-sigma", "distance", "360-mlc"] | None,
        Option(help="How columns are weighted, in place of the recipe's way."),
    ] = None,
    kappa: Annotated[float | None, Option(help="Of the loss distance.")] = None,
    d_min: Annotated[float | None, Option(help="Of the loss distance.")] = None,
    steps: Steps = None,
    batch: Annotated[int | None, Option(help="Photos a step, in place of the recipe's.")] = None,
    seed: int = 0,
) -> None:
    """Improve a model on whole homes, or on several photos of each room, with no labels.

    DATASET is in the MVL format, or ZInD, or a folder of photos with a subfolder for each home. Writes OUT/model.onnx,
    for measure --model OUT, and OUT/report.html. Run the same command again to resume.
    """
    with progress() as advance:
        trained = panoplan.self_train(**command.params, progress=advance if rank_and_size()[0] == 0 else quietly)
    finish(trained)


def study_multiview(
    command: Context,
    out: Out,
    dataset: Annotated[Path | None, Argument(metavar="[DATASET]", show_default=False)] = None,
    starts: Annotated[
        list[str] | None,
        Option(
            "--start", metavar="NAME_OR_PATH", help="default, a model, or a network to train first. May be repeated."
        ),
    ] = None,
    arms: Annotated[str, Option(metavar="A,B,...")] = "360-mlc,unweighted,inverse-sigma,released-code,default",
    rooms: Annotated[int, Option(help="Of each of the benchmark's two shapes.")] = 26,
    views: Annotated[int, Option(help="Of each of its rooms.")] = 12,
    width: Width = None,
    start_photos: Annotated[int, Option(help="Renders that a network is first trained on.")] = 2000,
    start_steps: Annotated[int | None, Option(help="Of that first training.")] = None,
    steps: Steps = None,
    device: TrainingDevice = None,
) -> None:
    """Compare 360-MLC, ray-casting and panoplan's own self-training.

    With no DATASET it renders a benchmark. Writes OUT/study.html. Run the same command again to resume.
    """
    from panoplan.cli.tables import print_table

    lists: dict = {"starts": starts or ["default"], "arms": arms.lower().replace(",", " ").split()}
    with progress() as advance:
        results = panoplan.study_multiview(**command.params | lists, progress=advance)
    if results:
        for table in results.tables:
            print_table(table)
            show()
        say(f"Wrote {results.report}")
