"""Self-train on homes, or on several photos of each room. These calls need the `train` extra."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from panoplan.api.training import check_run_folder, optional_path
from panoplan.errors import UsageError, needs_train_extra
from panoplan.formats.datasets.posed import read_scenes
from panoplan.runtime.atomic import PathLike
from panoplan.runtime.progress import Progress, quietly

if TYPE_CHECKING:
    from panoplan.labelling.methods import RecipeName
    from panoplan.training.objectives.pseudolabelled import Weighting
    from panoplan.training.run import Trained
    from panoplan.training.study.multiview import Comparisons


def self_train(
    dataset: PathLike,
    out: PathLike,
    *,
    poses: PathLike | None = None,
    minutes: float | None = None,
    model: PathLike | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    recipe: "RecipeName" = "default",
    loss: "Weighting | None" = None,
    kappa: float | None = None,
    d_min: float | None = None,
    steps: int | None = None,
    batch: int | None = None,
    seed: int = 0,
    progress: Progress = quietly,
) -> "Trained | None":
    """Estimate, label and fine-tune, and write `out/model.onnx` and `out/report.html`. Called again, it resumes.

    `dataset` is as for `pseudolabel`. Its test rooms are never learnt from, and no true label chooses anything. Under
    `torchrun`, every process but the first returns None.
    """
    with needs_train_extra("training"):
        from panoplan.networks.device import best_device
        from panoplan.training.config import TrainConfig
        from panoplan.training.data.splits import split_scenes
        from panoplan.training.recipes import check_recipe
        from panoplan.training.run import train

    check_run_folder(Path(out), "report")
    config = TrainConfig(
        recipe=recipe,
        multiview=True,
        model=optional_path(model),
        steps=steps,
        batch=batch,
        loss=loss,
        kappa=kappa,
        d_min=d_min,
        minutes=minutes,
        seed=seed,
        device=device or best_device(),
    )
    check_recipe(config)
    return train(Path(out), split_scenes(read_scenes(Path(dataset), optional_path(poses))), config, progress)


def study_multiview(
    dataset: PathLike | None,
    out: PathLike,
    *,
    starts: Sequence[PathLike] = ("default",),
    arms: Sequence[str] = ("360-mlc", "unweighted", "inverse-sigma", "released-code", "default"),
    rooms: int = 26,
    views: int = 12,
    width: int | None = None,
    start_photos: int = 2000,
    start_steps: int | None = None,
    steps: int | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    progress: Progress = quietly,
) -> "Comparisons | None":
    """Compare the ways to label and to self-train, and write `out/study.html`. Called again, it resumes.

    With no `dataset` it renders the benchmark: `rooms` rooms of each of two shapes, a quarter of them for testing. Each
    of `starts` is "default", a model's path, or the name of a network, which first learns from `start_photos` renders.
    """
    with needs_train_extra("a study"):
        from panoplan.api.rendering import render_rooms
        from panoplan.networks.device import best_device
        from panoplan.training.config import TrainConfig
        from panoplan.training.study.multiview import ARMS, Benchmark, run_study

    if unknown := set(arms) - ARMS.keys():
        raise UsageError(f"there is no arm {min(unknown)!r}: choose from {', '.join(ARMS)}")
    check_run_folder(Path(out), "study")
    if not starts or rooms < 4 or views < 2:
        raise UsageError("a study needs a model to start from, and at least 4 rooms of 2 views")
    config = TrainConfig(multiview=True, steps=steps, device=device or best_device())
    benchmark = Benchmark(render_rooms, rooms, views, width, start_photos, start_steps)
    return run_study(Path(out), optional_path(dataset), benchmark, list(map(str, starts)), arms, config, progress)
