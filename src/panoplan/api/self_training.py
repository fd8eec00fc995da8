"""Self-train on several photos of each room. These calls need the `train` extra."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from panoplan.api.training import check_run_folder, optional_path, train
from panoplan.errors import UsageError, needs_train_extra
from panoplan.formats.datasets.posed import read_scenes
from panoplan.formats.model import FILE_NAME, find_model
from panoplan.runtime.atomic import PathLike, write_atomic
from panoplan.runtime.progress import Progress

if TYPE_CHECKING:
    from panoplan.multiview.labelling.methods import RecipeName
    from panoplan.training.distributed import Distributed
    from panoplan.training.multiview.improve import SelfTrained
    from panoplan.training.multiview.study import Comparisons
    from panoplan.training.objectives.pseudolabelled import Weighting


BENCHMARK_SEEDS = {"partitioned": 41, "winged": 42}
BENCHMARK_WIDTH, START_SEED = 672, 43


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
    progress: Progress = lambda doing, done, total: None,
) -> "SelfTrained | None":
    """Estimate, label and fine-tune, and write `out/model.onnx` and `out/report.html`. Called again, it resumes.

    `dataset` is as for `pseudolabel`. Its test rooms are never learnt from, and no true label chooses anything. Under
    `torchrun`, every process but the first returns None.
    """
    with needs_train_extra("training"):
        from panoplan.networks.device import best_device
        from panoplan.training.config import TrainConfig
        from panoplan.training.multiview.improve import self_improve
        from panoplan.training.multiview.recipes import SelfTraining

    check_run_folder(Path(out), "report")
    settings = TrainConfig(
        model=optional_path(model), steps=steps, batch=batch, seed=seed, device=device or best_device()
    )
    asked = SelfTraining(settings, recipe, loss, kappa, d_min)
    return self_improve(Path(out), read_scenes(Path(dataset), optional_path(poses)), asked, minutes, progress)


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
    progress: Progress = lambda doing, done, total: None,
) -> "Comparisons | None":
    """Compare the ways to label and to self-train, and write `out/study.html`. Called again, it resumes.

    With no `dataset` it renders the benchmark: `rooms` rooms of each of two shapes, a quarter of them for testing. Each
    of `starts` is "default", a model's path, or the name of a network, which first learns from `start_photos` renders.
    """
    with needs_train_extra("a study"):
        from panoplan.networks.catalogue import NETWORKS
        from panoplan.networks.device import best_device
        from panoplan.training.config import TrainConfig
        from panoplan.training.distributed import init_distributed
        from panoplan.training.multiview.study import check_arms, compare

    check_arms(arms)
    check_run_folder(out := Path(out), "study")
    if not starts or rooms < 4 or views < 2:
        raise UsageError("a study needs a model to start from, and at least 4 rooms of 2 views")
    device, models = device or best_device(), dict[str, Path | None]()
    with init_distributed(device) as dist:
        render = partial(_rendered, dist, progress, device=device)
        found = read_scenes(Path(dataset) if dataset else _benchmark(out, rooms, views, render))
        for start in map(str, starts):
            if start == "default" or start not in NETWORKS:
                models[start] = None if start == "default" else Path(start)
                continue
            models[start] = folder = out / "starts" / f"{start}-{width}-{start_photos}-{start_steps}"
            if not dist.broadcast((folder / FILE_NAME).exists()):
                photos = render(out / f"start-photos-{start_photos}", rooms=start_photos, seed=START_SEED)
                learning = partial(train, folder, labelled=photos, network=start, width=width, method="supervised")
                learning(steps=start_steps, batch=4 if device == "cpu" else None, device=device, progress=progress)
                dist.broadcast(None)
        settings = {name: TrainConfig(model=model, steps=steps, device=device) for name, model in models.items()}
        for each in settings.values():
            find_model(each.model)
        return compare(out, found, settings, arms, progress)


def _benchmark(out: Path, rooms: int, views: int, render: Callable[..., Path]) -> Path:
    folder = out / f"benchmark-{rooms}x{views}"
    for shape, seed in BENCHMARK_SEEDS.items():
        render(folder, seed=seed, rooms=rooms, views=views, test_rooms=rooms // 4, shape=shape, style="workshop")
    return folder


def _rendered(dist: "Distributed", progress: Progress, folder: Path, *, seed: int, **what: object) -> Path:
    """By the leader alone, since each seed adds to the same scene lists."""
    from panoplan.api.rendering import render_rooms

    if dist.is_main and not (done := folder / f".seed-{seed}").exists():
        shown = partial(progress, f"Rendering seed {seed}")
        render_rooms(folder, seed=seed, width=BENCHMARK_WIDTH, progress=shown, **what)  # type: ignore[arg-type]
        write_atomic(done, "")
    dist.broadcast(None)
    return folder
