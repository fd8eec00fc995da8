"""Train the default model from DINOv2-small, on rendered rooms alone."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import torch
from torch.utils.data import default_collate

from panoplan.formats.model import FILE_NAME
from panoplan.networks.default import RoomNet
from panoplan.networks.dinov2 import load_encoder
from panoplan.networks.storage import save_network
from panoplan.training.cached import digest, digest_of
from panoplan.training.encoded import encode_samples, read_encoded
from panoplan.training.loading import loader
from panoplan.training.loop import Batch, Course, History, train
from panoplan.training.order import draws_of
from panoplan.training.progress import Progress, quietly
from panoplan.training.rendered import learn_rendered
from panoplan.training.samples import draw_sample
from panoplan.training.schedule import Schedule
from panoplan.training.team import Team, join_team


@dataclass(frozen=True)
class Pretraining:
    schedule: Schedule
    samples: int  # different renders; with a frozen encoder each takes 2.1 MB of disk


def fine_tuned() -> Pretraining:
    """For a GPU: the whole network learns, and no render is seen twice."""
    return Pretraining(Schedule(steps=4000, batch=32, head_rate=8e-4, backbone_rate=4e-5, decay=0.995), 128_000)


def frozen() -> Pretraining:
    """For a CPU: each render is encoded once, and only the head learns."""
    return Pretraining(Schedule(steps=2500, batch=8, head_rate=1.5e-3, decay=0.993), 3600)


def pretrain(
    out: Path,
    recipe: Pretraining,
    *,
    encoder: Path | None = None,
    device: str = "cpu",
    progress: Progress = quietly,
) -> Path:
    """Write `out/model.onnx`. Called again with the same arguments, it resumes from its checkpoint in `out/work`."""
    schedule = recipe.schedule
    torch.manual_seed(schedule.seed)
    network = RoomNet()
    load_encoder(network.encoder, encoder)
    start = digest_of(network.encoder)
    settings = json.dumps({"encoder": start, **asdict(recipe)})
    names, folder = [f"train-{index}" for index in range(recipe.samples)], out / "work" / f"encoded-{start}"

    def watch(history: History, figures: dict[str, float]) -> None:
        progress("Training", history.step, schedule.steps)

    with join_team(device) as team:
        team.check_shared(out)
        if not schedule.backbone_rate:
            encode_samples(
                network.encoder, names[team.rank :: team.size], folder, partial(progress, "Encoding renders")
            )
            team.agree(None)
        load = partial(_load, None if schedule.backbone_rate else folder, device)
        with torch.no_grad():
            few = default_collate([load(name) for name in names[:32]])
            network.head.standardise(few["tokens"] if "tokens" in few else network.encoder(few["photo"]))
        batches = loader(partial(_batch, load, recipe, team), schedule.steps, team)
        checkpoint = out / "work" / f"checkpoint-{digest(settings)}.pt"
        pair, _ = train(network, Course(learn_rendered, batches, schedule, checkpoint, watch=watch), team)
        if team.leads:
            save_network(pair.teacher, out / FILE_NAME, settings)
    return out / FILE_NAME


def _load(encoded: Path | None, device: str, name: str) -> Batch:
    return read_encoded(encoded / name) if encoded else draw_sample(name, device)


def _batch(load: Callable[[str], Batch], recipe: Pretraining, team: Team, step: int) -> Batch:
    draws = draws_of(step, recipe.schedule.batch, recipe.samples, recipe.schedule.seed, team)
    return default_collate([load(f"train-{index}") for _, index in draws])
