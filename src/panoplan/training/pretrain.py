"""Train the default model from DINOv2-small, on rendered rooms alone."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import torch
from torch.utils.data import default_collate

from panoplan.errors import UsageError
from panoplan.formats.model import FILE_NAME, find_model
from panoplan.networks.default import RoomNet
from panoplan.networks.dinov2 import load_encoder
from panoplan.networks.storage import load_network
from panoplan.runtime.progress import Progress, quietly
from panoplan.training.cached import digest, digest_of
from panoplan.training.context import hand_over
from panoplan.training.data.loading import loader
from panoplan.training.data.order import draws_of
from panoplan.training.distributed import Distributed, init_distributed
from panoplan.training.encoded import encode_samples, read_encoded
from panoplan.training.loop import Batch, History, LoopConfig, train_loop
from panoplan.training.rendered import learn_rendered
from panoplan.training.samples import draw_sample
from panoplan.training.schedule import Schedule


@dataclass(frozen=True)
class Pretraining:
    schedule: Schedule
    samples: int  # different renders; with a frozen encoder each takes 2.1 MB of disk


def fine_tuned() -> Pretraining:
    """For a GPU: the whole network learns, and no render is seen twice."""
    return Pretraining(Schedule(steps=4000, batch=32, head_lr=8e-4, backbone_lr=4e-5, ema_decay=0.995), 128_000)


def frozen() -> Pretraining:
    """For a CPU: each render is encoded once, and only the head learns."""
    return Pretraining(Schedule(steps=2500, batch=8, head_lr=1.5e-3, ema_decay=0.993), 3600)


def continued() -> Pretraining:
    """For a CPU, and a head that has learnt already."""
    return Pretraining(Schedule(steps=4400, batch=8, head_lr=1e-3, warmup_steps=60, ema_decay=0.997), 3700)


def pretrain(
    out: Path,
    recipe: Pretraining,
    *,
    encoder: Path | None = None,
    model: Path | None = None,
    device: str = "cpu",
    progress: Progress = quietly,
) -> Path:
    """Write `out/model.onnx`. Called again with the same arguments, it resumes from its checkpoint in `out/work`.

    It starts from a whole `model`, or else from an `encoder` or DINOv2's own under a new head.
    """
    schedule = recipe.schedule
    torch.manual_seed(schedule.seed)
    network = _starting_network(encoder, model, out)
    start = {"encoder": digest_of(network.encoder)} | ({"head": digest_of(network.head)} if model else {})
    settings, folder = json.dumps(start | asdict(recipe)), out / "work" / f"encoded-{start['encoder']}"
    # Named after the head, so that one that carries on is not shown the rooms that it knows.
    names = [f"{start.get('head', 'train')}-{index}" for index in range(recipe.samples)]

    def on_step(history: History, figures: dict[str, float]) -> None:
        progress("Training", history.step, schedule.steps)

    with init_distributed(device) as dist:
        dist.check_shared(out)
        if not schedule.backbone_lr:
            encode_samples(
                network.encoder, names[dist.rank :: dist.world_size], folder, partial(progress, "Encoding renders")
            )
            dist.broadcast(None)
        load = partial(_load, None if schedule.backbone_lr else folder, device)
        if model is None:
            with torch.no_grad():
                few = default_collate([load(name) for name in names[:32]])
                network.head.standardise(few["tokens"] if "tokens" in few else network.encoder(few["photo"]))
        batches = loader(partial(_batch, load, names, schedule, dist), schedule.steps, dist)
        checkpoint = out / "work" / f"checkpoint-{digest(settings)}.pt"
        pair, _ = train_loop(network, LoopConfig(learn_rendered, batches, schedule, checkpoint, on_step=on_step), dist)
        if dist.is_main:
            hand_over(pair.teacher, network, out, settings)
    return out / FILE_NAME


def _starting_network(encoder: Path | None, model: Path | None, out: Path) -> RoomNet:
    if model is None:
        fresh = RoomNet()
        load_encoder(fresh.encoder, encoder)
        return fresh
    if encoder:
        raise UsageError("give an encoder or a whole model to start from, not both")
    if find_model(model).resolve() == (out / FILE_NAME).resolve():
        raise UsageError(f"the result would replace {model}, which it starts from: choose another folder")
    network = load_network(model)
    if type(network) is not RoomNet:
        raise UsageError(f"{model} is a {network.name} model: pretraining carries on only from one that it wrote")
    return network


def _load(encoded: Path | None, device: str, name: str) -> Batch:
    return read_encoded(encoded / name) if encoded else draw_sample(name, device)


def _batch(load: Callable[[str], Batch], names: list[str], schedule: Schedule, dist: Distributed, step: int) -> Batch:
    draws = draws_of(step, schedule.batch, len(names), schedule.seed, dist)
    return default_collate([load(names[index]) for _, index in draws])
