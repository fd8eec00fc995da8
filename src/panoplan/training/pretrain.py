"""Train the default model from DINOv2-small, on rendered rooms alone."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset, default_collate

from panoplan.formats.model import FILE_NAME
from panoplan.networks.default import RoomNet
from panoplan.networks.device import torch_device
from panoplan.networks.dinov2 import load_encoder
from panoplan.networks.storage import save_network
from panoplan.training.encoded import encode_samples, read_encoded
from panoplan.training.loop import Batch, Schedule, train
from panoplan.training.samples import sample_as_batch
from panoplan.training.supervised import supervised

Progress = Callable[[str, int, int], None]  # what is being done, how much of it is done, and of how many


@dataclass(frozen=True)
class Recipe:
    schedule: Schedule
    samples: int  # different renders; with a frozen encoder each takes 2.1 MB of disk


def fine_tuned() -> Recipe:
    """For a GPU: the whole network learns, and no render is seen twice."""
    return Recipe(Schedule(steps=4000, batch=32, head_rate=8e-4, encoder_rate=4e-5), samples=128_000)


def frozen() -> Recipe:
    """For a CPU: each render is encoded once, and only the head learns."""
    return Recipe(Schedule(steps=3000, batch=8, head_rate=1.5e-3), samples=4000)


def pretrain(
    out: Path,
    recipe: Recipe,
    *,
    encoder: Path | None = None,
    device: str = "cpu",
    progress: Progress = lambda *_: None,
) -> Path:
    """Write `out/model.onnx`. Called again with the same arguments, it resumes from its checkpoint in `out/work`."""
    schedule, on = recipe.schedule, torch_device(device)
    torch.manual_seed(schedule.seed)
    network = RoomNet()
    load_encoder(network.encoder, encoder)
    start = _digest(b"".join(weight.numpy().tobytes() for weight in network.encoder.state_dict().values()))
    settings = json.dumps({"encoder": start, **asdict(recipe)})
    names = [f"train-{index}" for index in range(recipe.samples)]

    if schedule.encoder_rate:
        samples = _Samples(partial(sample_as_batch, device=device))
    else:
        folder = out / "work" / f"encoded-{start}"
        encode_samples(network.encoder, names, folder, partial(progress, "Rendering and encoding"))
        samples = _Samples(lambda name: read_encoded(folder / name))
    with torch.no_grad():
        few = default_collate([samples[name] for name in names[:32]])
        network.head.standardise(few["tokens"] if "tokens" in few else network.encoder(few["photo"]))

    def batches_from(step: int) -> Iterable[Batch]:
        workers = torch.get_num_threads() if on.type == "cuda" and schedule.encoder_rate else 0
        order = ([names[index] for index in batch] for batch in _shuffled(recipe, step))
        return DataLoader(
            samples,
            batch_sampler=order,
            num_workers=workers,
            multiprocessing_context="spawn" if workers else None,
            pin_memory=on.type == "cuda",
        )

    def report(step: int, losses: dict[str, float]) -> None:
        progress("Training", step, schedule.steps)

    checkpoint = out / "work" / f"checkpoint-{_digest(settings.encode())}.pt"
    return save_network(
        train(network, supervised, batches_from, schedule, checkpoint, on, report), out / FILE_NAME, settings
    )


@dataclass(frozen=True)
class _Samples(Dataset[Batch]):
    load: Callable[[str], Batch]

    def __getitem__(self, name: str) -> Batch:
        return self.load(name)


def _shuffled(recipe: Recipe, first_step: int) -> Iterator[list[int]]:
    """The samples of each step from `first_step` on: every one once, in a new order, and round again."""
    schedule, rng = recipe.schedule, np.random.default_rng(recipe.schedule.seed)
    wanted = schedule.steps * schedule.batch
    order = np.concatenate([rng.permutation(recipe.samples) for _ in range(wanted // recipe.samples + 1)])
    return iter(order[:wanted].reshape(schedule.steps, -1)[first_step:].tolist())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
