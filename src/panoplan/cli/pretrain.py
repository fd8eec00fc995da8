"""`panoplan pretrain`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from panoplan.cli.messages import progress, say
from panoplan.cli.options import Device, Out
from panoplan.errors import needs_train_extra


def pretrain(
    out: Out,
    device: Device = "cpu",
    encoder: Annotated[Path | None, Option(metavar="FILE", help="Start from these weights, not DINOv2's own.")] = None,
    model: Annotated[Path | None, Option(metavar="PATH", help="Carry on from this model, on new renders.")] = None,
    samples: Annotated[int | None, Option(min=1, help="How many different renders to learn from.")] = None,
    steps: Annotated[int | None, Option(min=1, help="How many batches to learn from.")] = None,
) -> None:
    """Train the default model on rendered rooms alone.

    On a GPU the whole network learns, and on a CPU only its head. Run the same command again to resume.
    """
    from panoplan.runtime.atomic import check_writable

    check_writable(out)
    with needs_train_extra("training"):
        from panoplan.training import pretrain as training

    recipe = training.fine_tuned() if device == "cuda" else training.continued() if model else training.frozen()
    recipe = training.Pretraining(
        recipe.schedule.lasting(steps) if steps else recipe.schedule, samples or recipe.samples
    )
    with progress() as show:
        written = training.pretrain(out, recipe, encoder=encoder, model=model, device=device, progress=show)
    say(f"Wrote {written}")
