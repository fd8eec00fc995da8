"""Where a run takes place, and what every run that improves a model does before and after the loop."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from time import monotonic

from torch.utils.tensorboard import SummaryWriter

from panoplan.errors import UsageError
from panoplan.formats.model import FILE_NAME
from panoplan.networks.default import RoomNet, TunedRoomNet
from panoplan.networks.export import round_as_saved
from panoplan.networks.network import Network
from panoplan.networks.storage import save_network
from panoplan.runtime.atomic import write_atomic
from panoplan.runtime.progress import Progress
from panoplan.training.cached import CachedEncoder
from panoplan.training.data.batches import BatchSource
from panoplan.training.data.loading import loader
from panoplan.training.distributed import Distributed
from panoplan.training.loop import History, LoopConfig, Objective, Pair, train_loop
from panoplan.training.schedule import Schedule

WORK = ".panoplan-work"  # hidden, so that its level copies are never found as photos, even inside an input folder
CPU_MINUTES = 60  # the default recipe's time budget on a CPU
PREPARING_SHARE, TRAINING_SHARE = 0.5, 0.93  # of a time budget, by when each is to end


@dataclass(frozen=True)
class RunContext:
    out: Path  # for its checkpoint and TensorBoard log
    cache: Path  # for level photos, tokens and targets, which runs may share
    dist: Distributed
    progress: Progress
    minutes: float = math.inf
    began: float = field(default_factory=monotonic)

    def deadline(self, share: float) -> float:
        return self.began + 60 * self.minutes * share

    def copy_of(self, start: Network, encodes_once: bool) -> Network:
        """On this process's device. With `encodes_once`, the default network's encoder remembers each picture."""
        self.dist.check_shared(self.out)
        start = copy.deepcopy(start).to(self.dist.device).eval()
        if encodes_once and isinstance(start, RoomNet):
            start.encoder = CachedEncoder(start.encoder, self.cache / "tokens")  # type: ignore[assignment]
        return start

    def run(
        self,
        name: str,
        start: Network,
        objective: Objective,
        source: BatchSource,
        schedule: Schedule,
        validate: Callable[[Pair], float] | None,
    ) -> tuple[Pair, History]:
        """Train a copy of `start`, or resume the run of this `name`."""
        log = SummaryWriter(self.out / "tensorboard" / name[:8], flush_secs=10) if self.dist.is_main else None
        checkpoint = self.out / WORK / f"checkpoint-{name}.pt"
        doing = "Training, resumed" if checkpoint.exists() else "Training"

        def on_step(history: History, figures: dict[str, float]) -> None:
            for figure, value in figures.items() if log else ():
                log.add_scalar(figure, value, history.step)  # type: ignore[union-attr]
            self.progress(doing, int(history.position), schedule.steps)

        batches = loader(source, schedule.steps, self.dist)
        config = LoopConfig(objective, batches, schedule, checkpoint, validate, self.deadline(TRAINING_SHARE), on_step)
        try:
            return train_loop(copy.deepcopy(start), config, self.dist)
        finally:
            if log:
                log.close()


def budget(minutes: float | None, device: str, recipe: str) -> float:
    if minutes is None:
        return CPU_MINUTES if device == "cpu" and recipe == "default" else math.inf
    if not minutes > 0:
        raise UsageError("the time budget must be more than 0 minutes")
    return minutes


def as_saved(trained: Network, start: Network) -> Network:
    """As its file will hold it."""
    round_as_saved(trained)
    return TunedRoomNet.of(trained, start) if isinstance(trained, RoomNet) and isinstance(start, RoomNet) else trained


def hand_over(network: Network, start: Network, out: Path, recipe: str) -> Path:
    """A different model that was in `out` is kept beside the new one, under the next free number."""
    if isinstance(network, RoomNet) and isinstance(start, RoomNet) and isinstance(network.encoder, CachedEncoder):
        network.encoder = start.encoder
    model, new = out / FILE_NAME, save_network(network, out / f".new-{FILE_NAME}", recipe)
    if model.exists() and (earlier := model.read_bytes()) != new.read_bytes():
        write_atomic(next(path for n in count(1) if not (path := out / f"earlier-{n}.onnx").exists()), earlier)
    return new.replace(model)
