"""`panoplan pretrain`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from panoplan.cli.messages import progress, say
from panoplan.cli.options import Device, Out
from panoplan.errors import needs_train_extra


def pretrain(
    out: Out,
    device: Device = "cpu",
    recogniser: Annotated[bool, Option("--recogniser", help="Train it, and not the layout network.")] = False,
    furniture: Annotated[Path | None, Option(metavar="FOLDER", help="Sweet Home 3D's furniture libraries.")] = None,
    encoder: Annotated[Path | None, Option(metavar="FILE", help="Start from these weights, not DINOv2's own.")] = None,
    model: Annotated[Path | None, Option(metavar="PATH", help="Carry on from this model.")] = None,
    samples: Annotated[int | None, Option(min=1, help="How many different renders to learn from.")] = None,
    steps: Annotated[int | None, Option(min=1, help="How many batches to learn from.")] = None,
    seed: Annotated[int, Option(min=0, help="Draws other renders. The shipped model has seen those of 0.")] = 0,
) -> None:
    """Train the default model on rendered rooms alone.

    On a GPU the whole layout network learns, and on a CPU only its head. Run the same command again to resume.
    """
    from panoplan.runtime.atomic import check_writable

    check_writable(out)
    with needs_train_extra("training"):
        from panoplan.training import pretrain as training

    recipe = training.fine_tuned() if device == "cuda" else training.continued() if model else training.frozen()
    recipe = training.probing() if recogniser else recipe
    schedule = replace(recipe.schedule.lasting(steps) if steps else recipe.schedule, seed=seed)
    recipe = replace(recipe, schedule=schedule, renders=samples or recipe.renders)
    with progress() as show:
        written = training.pretrain(
            out, recipe, encoder=encoder, model=model, furniture=furniture, device=device, progress=show
        )
    say(f"Wrote {written}")
