"""Where a run takes place, how long it may take, and how its model is handed over."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Self, TypeVar

from panoplan.formats.model import FILE_NAME
from panoplan.networks.default import RoomNet
from panoplan.networks.network import Network
from panoplan.networks.storage import save_network
from panoplan.runtime.atomic import write_atomic
from panoplan.runtime.progress import Progress
from panoplan.training.cached import CachedEncoder
from panoplan.training.distributed import Distributed

WORK = ".panoplan-work"  # hidden, so that its level copies are never found as photos, even inside an input folder
PREPARING_SHARE, TRAINING_SHARE = 0.5, 0.93  # of a time budget, by when each is to end

Item = TypeVar("Item")
Result = TypeVar("Result")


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

    def alone(self) -> Self:
        """For what the main process does after the others have gone on."""
        return replace(self, dist=Distributed(self.dist.device))

    def copy_of(self, start: Network, frozen: bool) -> Network:
        """On this process's device. The default network's encoder, if it stays `frozen`, remembers each picture."""
        start = copy.deepcopy(start).to(self.dist.device).eval()
        if frozen and isinstance(start, RoomNet):
            start.encoder = CachedEncoder(start.encoder, self.cache / "tokens")  # type: ignore[assignment]
        return start

    def share_out(
        self, items: Sequence[Item], work: Callable[[Sequence[Item]], list[Result]], lot: int, name: str = ""
    ) -> Iterator[tuple[Item, Result]]:
        """Each process works on `lot` items at a time, and all of them are told every result, in order.

        Work with a `name` stops when the time for preparing is up, and a resumed run stops where the first did.
        """
        dist, size, record, done = self.dist, self.dist.world_size, self.out / WORK / f"reached-{name}.json", 0
        lot, deadline = dist.broadcast(lot * size), self.deadline(PREPARING_SHARE) if name else math.inf
        if dist.broadcast(record.exists()):
            items, deadline = items[: int(record.read_text())], math.inf
        while done < len(items) and dist.broadcast(done == 0 or monotonic() < deadline):
            some = items[done : done + lot]
            results = dist.all_gather(work(some[dist.rank :: size]))
            yield from ((item, results[index % size][index // size]) for index, item in enumerate(some))
            done += len(some)
        if name and dist.is_main:
            write_atomic(record, str(done))


def hand_over(network: Network, start: Network, out: Path, recipe: str) -> Path:
    """A different model that was in `out` is kept beside the new one, under the next free number."""
    if isinstance(network, RoomNet) and isinstance(start, RoomNet) and isinstance(network.encoder, CachedEncoder):
        network.encoder = start.encoder
    model, new = out / FILE_NAME, save_network(network, out / f".new-{FILE_NAME}", recipe)
    if model.exists() and (earlier := model.read_bytes()) != new.read_bytes():
        write_atomic(next(path for n in count(1) if not (path := out / f"earlier-{n}.onnx").exists()), earlier)
    return new.replace(model)
