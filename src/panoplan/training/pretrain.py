"""Train the default model's two networks from DINOv2-small, on rendered rooms alone."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import torch
from torch.utils.data import default_collate

from panoplan.errors import UsageError
from panoplan.formats.model import FILE_NAME, find_model
from panoplan.formats.recogniser import RECOGNISER
from panoplan.networks.default import RoomNet
from panoplan.networks.dinov2 import load_encoder
from panoplan.networks.recogniser import Recogniser
from panoplan.networks.storage import load_network, save_network
from panoplan.runtime.progress import Progress, quietly
from panoplan.training.cached import digest, digest_of
from panoplan.training.context import hand_over
from panoplan.training.data.loading import loader
from panoplan.training.data.order import draws_of
from panoplan.training.distributed import Distributed, init_distributed
from panoplan.training.encoded import encode_samples, read_encoded
from panoplan.training.loop import Batch, History, LoopConfig, train_loop
from panoplan.training.pool import RenderPool
from panoplan.training.recognising import learn_recognition
from panoplan.training.rendered import learn_rendered
from panoplan.training.samples import Key, layout_keys, layout_sample, recogniser_keys, recogniser_sample
from panoplan.training.schedule import Schedule


@dataclass(frozen=True)
class Pretraining:
    schedule: Schedule
    renders: int  # with a frozen encoder each takes about 2 MB of disk
    recogniser: bool = False  # in place of the layout network
    kept: float = 0.0  # the share of the head that it carries on from, in the one that is written


def fine_tuned() -> Pretraining:
    """For a GPU: the whole layout network learns, and sees each render in four ways."""
    return Pretraining(Schedule(steps=12_000, batch=32, head_lr=8e-4, backbone_lr=4e-5, ema_decay=0.998), 84_000)


def frozen() -> Pretraining:
    """For a CPU: each render is encoded once, and only the head learns."""
    return Pretraining(Schedule(steps=2500, batch=8, head_lr=1.5e-3, ema_decay=0.993), 3000)


def continued() -> Pretraining:
    """For a CPU, and a head that has learnt already."""
    return Pretraining(Schedule(steps=900, batch=8, head_lr=4e-4, warmup_steps=27, ema_decay=0.9889), 1200, kept=0.25)


def probing() -> Pretraining:
    """The recogniser, whose encoder is never changed."""
    schedule = Schedule(steps=2400, batch=8, head_lr=2e-3, warmup_steps=80, weight_decay=0.1, ema_decay=0.99375)
    return Pretraining(schedule, 1600, recogniser=True)


def pretrain(
    out: Path,
    recipe: Pretraining,
    *,
    encoder: Path | None = None,
    model: Path | None = None,
    furniture: Path | None = None,
    device: str = "cpu",
    progress: Progress = quietly,
) -> Path:
    """Write `out/model.onnx` or `out/recogniser.onnx`. Called again, it resumes from its checkpoint in `out/work`.

    It starts from a whole `model`, or else from an `encoder` or DINOv2's own under a new head.
    """
    schedule = recipe.schedule
    torch.manual_seed(schedule.seed)
    network = _starting_network(recipe, encoder, model, out)
    start = {"encoder": digest_of(network.encoder), "furniture": furniture is not None}
    folder = out / "work" / f"encoded-{digest(json.dumps(start))}"
    settings = json.dumps(start | ({"head": digest_of(network.head)} if model else {}) | asdict(recipe))
    pool = out / "work" / f"pool-{digest(settings)}"
    head = {name: value.clone() for name, value in network.head.state_dict().items()}
    keys = (recogniser_keys if recipe.recogniser else layout_keys)(recipe.renders, schedule.seed)
    draw = partial(recogniser_sample if recipe.recogniser else layout_sample, furniture=furniture, device=device)

    def on_step(history: History, figures: dict[str, float]) -> None:
        progress("Training", history.step, schedule.steps)

    load: Callable[[Key], Batch]
    with init_distributed(device) as dist:
        dist.check_shared(out)
        if schedule.backbone_lr:
            load, batch_of = draw, partial(_pooled_batch, RenderPool(draw, keys, pool), schedule, dist)
        else:
            share = [key for key in keys if key.number % dist.world_size == dist.rank]
            encode_samples(network.encoder, draw, share, folder, partial(progress, "Encoding renders"))
            dist.broadcast(None)
            load = partial(read_encoded, folder)
            batch_of = partial(_batch, load, keys, schedule, dist)
        if model is None:
            with torch.no_grad():
                few = default_collate([load(key) for key in keys[:64]])
                network.head.standardise(few["tokens"] if "tokens" in few else network.encoder(few["photo"]))
        config = LoopConfig(
            learn_recognition if recipe.recogniser else learn_rendered,
            loader(batch_of, schedule.steps, dist),
            schedule,
            out / "work" / f"checkpoint-{digest(settings)}.pt",
            on_step=on_step,
            cpu_bf16=True,
        )
        trained = train_loop(network, config, dist)[0].teacher.cpu()
        shutil.rmtree(pool, ignore_errors=True)
        for name, value in head.items():
            trained.state_dict()[f"head.{name}"].lerp_(value, recipe.kept)
        if dist.is_main and recipe.recogniser:
            save_network(trained, out / RECOGNISER.name, settings)
        elif dist.is_main:
            hand_over(trained, network, out, settings)
    return out / (RECOGNISER.name if recipe.recogniser else FILE_NAME)


def _starting_network(recipe: Pretraining, encoder: Path | None, model: Path | None, out: Path) -> RoomNet | Recogniser:
    if recipe.recogniser and model:
        raise UsageError("the recogniser starts from an encoder alone, and not from a model")
    if model is None:
        fresh = Recogniser() if recipe.recogniser else RoomNet()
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


def _batch(
    load: Callable[[Key], Batch], keys: Sequence[Key], schedule: Schedule, dist: Distributed, step: int
) -> Batch:
    draws = draws_of(step, schedule.batch, len(keys), schedule.seed, dist)
    return default_collate([load(keys[index]) for _, index in draws])


def _pooled_batch(pool: RenderPool, schedule: Schedule, dist: Distributed, step: int) -> Batch:
    return default_collate([pool(number) for number, _ in draws_of(step, schedule.batch, 1, schedule.seed, dist)])
