"""Train on your own photos. These calls need the `train` extra."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from panoplan.errors import UsageError, needs_train_extra
from panoplan.formats.report import is_report
from panoplan.runtime.atomic import PathLike, check_writable
from panoplan.runtime.progress import Progress, quietly

if TYPE_CHECKING:
    from panoplan.training.run import Trained
    from panoplan.training.study.results import Results


def train(
    out: PathLike,
    *,
    labelled: PathLike | None = None,
    unlabelled: PathLike | None = None,
    minutes: float | None = None,
    model: PathLike | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    photos: PathLike | None = None,
    recipe: str | None = None,
    network: str | None = None,
    width: int | None = None,
    method: Literal["supervised", "mean-teacher", "pi"] | None = None,
    labels: int | None = None,
    subset: PathLike | None = None,
    steps: int | None = None,
    batch: int | None = None,
    seed: int = 0,
    progress: Progress = quietly,
    note: Callable[[str], None] = lambda message: None,
) -> "Trained | None":
    """Write `out/model.onnx` and `out/report.html`. Called again with the same arguments, it resumes.

    It starts from `model`, or else from the default model, on a GPU if there is one. `note` is told of each label
    that is left out, before the first step. Under `torchrun`, every process but the first returns None.
    """
    with needs_train_extra("training"):
        from panoplan.networks.device import best_device
        from panoplan.training import run
        from panoplan.training.config import TrainConfig
        from panoplan.training.data.splits import gather
        from panoplan.training.recipes import check_recipe, dataset_of

    check_run_folder(Path(out), "report")
    config = TrainConfig(
        recipe=recipe,
        model=optional_path(model),
        network=network,
        width=width,
        method=method,
        steps=steps,
        batch=batch,
        minutes=minutes,
        seed=seed,
        device=device or best_device(),
    )
    check_recipe(config)
    splits = gather(
        optional_path(labelled),
        optional_path(unlabelled),
        photos=optional_path(photos),
        paper=dataset_of(config),
        subset=optional_path(subset),
    )
    if labels is not None:
        splits = splits.with_count(labels, optional_path(subset), seed)
    for message in splits.notes:
        note(message)
    return run.train(Path(out), splits if dataset_of(config) else replace(splits, test=()), config, progress)


def study(
    dataset: PathLike,
    out: PathLike,
    *,
    labels: Sequence[int] = (20, 100),
    methods: Sequence[str] = ("supervised", "mean-teacher"),
    seeds: int = 2,
    test: int = 0,
    weights: Sequence[float] = (),
    ramp_ups: Sequence[float] = (),
    decays: Sequence[float] = (),
    anchor_weights: Sequence[float] = (),
    unlabelled: PathLike | None = None,
    subset: PathLike | None = None,
    model: PathLike | None = None,
    recipe: str | None = None,
    network: str | None = None,
    width: int | None = None,
    steps: int | None = None,
    batch: int | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    progress: Progress = quietly,
) -> "Results | None":
    """Train each method at each label count for each seed, and write `out/study.html`. Called again, it resumes.

    The methods are supervised, consistency (on the labelled photos alone), mean-teacher and pi. Each of `weights`,
    `ramp_ups`, `decays` and `anchor_weights` adds Mean Teacher runs with that one setting changed. `test` labelled
    photos are set aside where the dataset has no test split.
    """
    with needs_train_extra("a study"):
        from panoplan.networks.device import best_device
        from panoplan.training.config import TrainConfig
        from panoplan.training.data.splits import gather
        from panoplan.training.recipes import check_recipe, dataset_of
        from panoplan.training.study.labels import run_study, trials_of

    check_run_folder(Path(out), "study")
    config = TrainConfig(
        recipe=recipe,
        model=optional_path(model),
        network=network,
        width=width,
        steps=steps,
        batch=batch,
        device=device or best_device(),
    )
    check_recipe(config)
    trials = trials_of(
        labels, methods, {"weight": weights, "ramp_up": ramp_ups, "decay": decays, "anchor_weight": anchor_weights}
    )
    splits = gather(
        Path(dataset),
        optional_path(unlabelled),
        paper=dataset_of(config),
        subset=optional_path(subset),
        test=test,
    )
    return run_study(Path(out), splits, config, list(trials), seeds, optional_path(subset), progress)


def optional_path(given: PathLike | None) -> Path | None:
    return None if given is None else Path(given)


def check_run_folder(out: Path, report: str) -> None:
    """That it takes files, and that any with the stem `report` are an earlier run's, whole or cut short."""
    from panoplan.training.context import WORK

    check_writable(out)
    page = out / f"{report}.html"
    taken = [path for path in (page, page.with_suffix(".json"), out / "study.png") if path.stem == report]
    if not (is_report(page) if page.exists() else (out / WORK).exists()):
        for path in filter(Path.exists, taken):
            raise UsageError(f"{path} is not from an earlier run, and would be lost: write to another folder")
