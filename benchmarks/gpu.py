"""Run each path that has a GPU, check it against the CPU, and print its rate.

    python benchmarks/gpu.py [--cases 'train-*' render]
    python benchmarks/gpu.py --device cpu --quick

It needs no download: the photos are rendered, and HorizonNet and LGT-Net start from random weights. A training case
runs its recipe as `train` does, loader included, and counts the photos that the student sees after the first steps.
It then works out one batch's loss and gradient in bfloat16 on the device and in float32 on the CPU. The exit status is
1 if a case fails or disagrees with the CPU. A rate under its target is shown, and is no failure.
"""

import argparse
import copy
import json
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from fnmatch import fnmatch
from functools import cached_property, partial
from pathlib import Path
from time import perf_counter

import numpy as np
import torch
from PIL import Image
from torch import nn
from torch.utils.data import default_collate

import panoplan
from panoplan.formats.datasets.posed import read_scenes
from panoplan.formats.model import DEFAULT_MODEL
from panoplan.inference.model import model_of
from panoplan.inference.runners import GPU_BATCH
from panoplan.networks.catalogue import new_network
from panoplan.networks.network import Network
from panoplan.networks.storage import load_network
from panoplan.photo.open import open_panorama
from panoplan.runtime.atomic import write_atomic
from panoplan.runtime.threads import rank_and_size
from panoplan.training import pretrain as pretraining
from panoplan.training.config import TrainConfig
from panoplan.training.context import RunContext
from panoplan.training.data.batches import BatchSource
from panoplan.training.data.splits import gather, split_scenes
from panoplan.training.distributed import Distributed, init_distributed
from panoplan.training.fit import fit
from panoplan.training.loop import Batch, Objective, Pair, to_device
from panoplan.training.rendered import learn_rendered
from panoplan.training.samples import Key, layout_sample

DONE = 0.3  # of a run: the paper's ramp has ended, and `mixing` does not yet draw its device's own random numbers


@dataclass(frozen=True)
class Bench:
    device: str
    quick: bool
    folder: Path

    @property
    def steps(self) -> int:
        return 2 if self.quick else 39  # too few to validate before the last, so every process keeps that one

    def render(self, name: str, device: str, rooms: int, views: int = 1) -> list[Path]:
        width = 256 if self.quick else 1024
        return panoplan.render_rooms(self.folder / name, rooms=rooms, views=views, seed=3, width=width, device=device)

    @cached_property
    def photos(self) -> list[Path]:
        """In `rooms`, which is a dataset of both kinds: labelled, and posed."""
        found = sorted(self.folder.glob("rooms/img/*"))
        return found or self.render("rooms", self.device, *((3, 2) if self.quick else (12, 4)))


@dataclass(frozen=True)
class Result:
    rate: float  # photos a second
    differences: dict[str, tuple[float, float]]  # from the CPU: each one, and its limit

    @property
    def agrees(self) -> bool:
        return all(difference <= limit for difference, limit in self.differences.values())


class Finished(Exception):
    """The last step is done."""


class Clock:
    """A Progress that times a run's steps, after the first third."""

    def __init__(self, stop: bool = False) -> None:
        self.times: list[float] = []
        self.stop = stop

    def __call__(self, doing: str, done: int, total: int) -> None:
        if doing.startswith("Training"):
            self.times.append(perf_counter())
            if self.stop and done == total:
                raise Finished

    def rate(self, photos_a_step: int) -> float:
        """The last step validates and writes a checkpoint, so it counts only where it is the only one."""
        times = self.times[len(self.times) // 3 : -1] if len(self.times) > 3 else self.times
        return photos_a_step * (len(times) - 1) / (times[-1] - times[0])


def rate_of(count: int, work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return count / (perf_counter() - began)


def render(bench: Bench) -> Result:
    ours, cpu = (
        np.asarray(Image.open(bench.render(name, device, 1)[0]), float)
        for name, device in (("one", bench.device), ("reference", "cpu"))
    )
    count = 2 if bench.quick else 64
    rate = rate_of(count, lambda: bench.render("timed", bench.device, count))
    return Result(rate, {"mean grey levels": (np.abs(ours - cpu).mean(), 2)})


def network(bench: Bench) -> Result:
    """The default network alone, in torch on both devices."""
    model = model_of(load_network().to(bench.device))
    photo, count = open_panorama(panoplan.DEMO_PHOTO, model.width).pixels, 1 if bench.quick else 20 * GPU_BATCH
    ours, cpu = (each.estimate(photo).boundary.latitudes for each in (model, model_of(load_network())))
    with ThreadPoolExecutor(2 * GPU_BATCH) as pool:
        rate = rate_of(count, lambda: list(pool.map(model.run, [photo] * count)))
    return Result(rate, {"mean degrees": (np.degrees(np.abs(ours - cpu).mean()), 0.05)})


def measure(bench: Bench) -> Result:
    """The CPU runs the encoder in 8 bits, which alone moves an area by up to about 1%."""
    ours, cpu = (panoplan.measure(panoplan.DEMO_PHOTO, device=device).area for device in (bench.device, "cpu"))
    batch = panoplan.measure_all(bench.photos, bench.folder / "measured", formats=(), device=bench.device)
    return Result(rate_of(len(bench.photos), lambda: list(batch)), {"area": (abs(ours / cpu - 1), 0.02)})


def train(bench: Bench, name: str, recipe: str, multiview: bool = False) -> Result:
    torch.manual_seed(0)
    if name == "default":
        start = load_network()
    else:
        name, width = (name.replace("resnet50", "resnet18"), 256) if bench.quick else (name, None)
        start = new_network(name, width, pretrained=False).eval()
    rooms, clock = bench.photos[0].parents[1], Clock()
    splits = split_scenes(read_scenes(rooms, None)) if multiview else gather(rooms, None)
    splits = splits if multiview else splits.with_count(len(splits.labelled) // 2, None, 0)
    config = TrainConfig(recipe=recipe, multiview=multiview, steps=bench.steps, device=bench.device)
    with init_distributed(bench.device) as dist:
        config = replace(config, batch=dist.world_size * (1 if bench.quick else 8))
        out = bench.folder / f"{name}-{recipe}-{multiview}-{dist.world_size}"
        fitted = fit(start, splits, config, RunContext(out, bench.folder / "cache", dist, clock))
        ends = dist.all_gather(sum(weight.double().sum().item() for weight in fitted.pair.student.parameters()))

    data, alone = fitted.data, Distributed(dist.device)
    batch = BatchSource(data, (2, 2), start.width, start.columns, fitted.recipe.augmentation, 0, alone)(0)
    differences = against_cpu(fitted.recipe.objective, fitted.pair, batch, dist.device)
    differences |= {"weights between processes": (np.ptp(ends), 1e-6)} if len(ends) > 1 else {}
    return Result(clock.rate(config.batch * len(batch)), differences)


def pretrain(bench: Bench) -> Result:
    """With the rendering that feeds it."""
    recipe, clock = pretraining.fine_tuned(), Clock(stop=True)
    schedule = recipe.schedule.lasting(bench.steps if bench.quick else 400)  # by a third of which its pool is full
    schedule = replace(schedule, batch=1) if bench.quick else schedule
    with suppress(Finished):  # before its model is written
        recipe, out = replace(recipe, schedule=schedule), bench.folder / "pretrained"
        pretraining.pretrain(out, recipe, model=DEFAULT_MODEL, device=bench.device, progress=clock)
    student, batch = load_network(), default_collate([layout_sample(Key(0, 0, "level"))])
    differences = against_cpu(learn_rendered, Pair(student, student), batch, torch.device(bench.device))
    return Result(clock.rate(schedule.batch), differences)


def several_processes(bench: Bench) -> Result | None:
    """The case train-paper under `torchrun`, with a process a GPU."""
    count = torch.cuda.device_count() if bench.device == "cuda" else 2
    if count < 2:
        return None
    launch = sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"
    own = "--device", bench.device, "--worker", bench.photos[0].parents[2], *["--quick"] * bench.quick
    subprocess.run([*launch, f"--nproc-per-node={count}", __file__, *own], check=True, timeout=300)
    return Result(*json.loads((bench.folder / "worker.json").read_text()))


def against_cpu(objective: Objective, pair: Pair, batch: Batch, device: torch.device) -> dict[str, tuple[float, float]]:
    (loss, gradient), (cpu_loss, cpu_gradient) = (
        loss_and_gradient(objective, pair, batch, on, bf16)
        for on, bf16 in ((device, True), (torch.device("cpu"), False))
    )
    # The median tensor's, since the last layer's gradient would swamp a fault in the backbone's.
    cosine = np.median(
        [torch.cosine_similarity(*both, 0, eps=0).nan_to_num(1) for both in zip(gradient, cpu_gradient, strict=True)]
    )
    return {"loss": (abs(loss - cpu_loss), 0.01 + 0.05 * abs(cpu_loss)), "1 - cosine of gradients": (1 - cosine, 0.2)}


def loss_and_gradient(
    objective: Objective, pair: Pair, batch: Batch, device: torch.device, bf16: bool
) -> tuple[float, list[torch.Tensor]]:
    pair = Pair(without_dropout(pair.student, device), without_dropout(pair.teacher, device))
    if hasattr(objective, "start"):
        objective = replace(objective, start=without_dropout(objective.start, device))
    pair.student.zero_grad()
    with torch.autocast(device.type, torch.bfloat16, enabled=bf16):
        loss = sum(objective(pair, to_device(batch, device), DONE).values())
    loss.backward()
    return loss.item(), [p.grad.flatten().cpu().double() for p in pair.student.parameters() if p.grad is not None]


def without_dropout(network: Network, device: torch.device) -> Network:
    """A copy, in evaluation mode but for any LSTM: cuDNN's has no gradient there."""
    network = copy.deepcopy(network).to(device).eval()
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0
        elif isinstance(module, nn.LSTM):
            module.train().dropout = 0
    return network


CASES: dict[str, Callable[[Bench], Result | None]] = {
    "render": render,
    "network": network,
    "measure": measure,
    "train-default": partial(train, name="default", recipe="default"),
    "train-paper": partial(train, name="horizonnet-resnet50", recipe="paper"),
    "train-mixing": partial(train, name="horizonnet-resnet50", recipe="mixing"),
    "self-train-default": partial(train, name="default", recipe="default", multiview=True),
    "self-train-lgt-net": partial(train, name="lgt-net", recipe="released-code", multiview=True),
    "pretrain": pretrain,
    "several-processes": several_processes,
}
TARGETS = {"train-paper": 250, "pretrain": 900}  # photos a second, on one GPU


def run_case(name: str, bench: Bench) -> bool:
    """Whether it passed. One that raises does not stop the others."""
    began, passed, cells = perf_counter(), True, ["", "", "skipped: it needs two GPUs"]
    try:
        if result := CASES[name](bench):
            passed = result.agrees
            apart = "; ".join(
                f"{what} {by:.2g} (at most {most:.2g})" for what, (by, most) in result.differences.items()
            )
            cells = [f"{result.rate:.3g}", apart, "agrees" if passed else "DISAGREES"]
    except Exception as error:
        traceback.print_exc()
        passed, cells = False, ["", "", f"FAILED: {type(error).__name__}"]
    write_row(name, TARGETS.get(name, ""), *cells, f"{perf_counter() - began:.0f}")
    return passed


def write_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main(given: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    parser.add_argument("--cases", nargs="+", metavar="PATTERN", default=["*"], help=", ".join(CASES))
    parser.add_argument("--quick", action="store_true", help="small networks and two steps: the rates mean nothing")
    parser.add_argument("--worker", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args(given)
    if unknown := [pattern for pattern in arguments.cases if not any(fnmatch(name, pattern) for name in CASES)]:
        parser.error(f"there is no case {unknown[0]}")
    if arguments.device == "cuda" and not torch.cuda.is_available():
        parser.error("torch finds no CUDA device here: try --device cpu --quick")
    if arguments.worker:
        result = CASES["train-paper"](Bench(arguments.device, arguments.quick, arguments.worker))
        if rank_and_size()[0] == 0:
            write_atomic(arguments.worker / "worker.json", json.dumps(astuple(result)))
        return 0

    print(
        torch.cuda.get_device_name() if arguments.device == "cuda" else "The CPU", f"with torch {torch.__version__}\n"
    )
    write_row("Case", "Target", "Photos a second", "Difference from the CPU", "Outcome", "Seconds")
    write_row(*["---"] * 6)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.device, arguments.quick, Path(folder))
        chosen = [name for name in CASES if any(fnmatch(name, pattern) for pattern in arguments.cases)]
        failed = [name for name in chosen if not run_case(name, bench)]
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
