"""The processes that train together, as `torchrun` starts them. Without it there is one."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from typing import TypeVar

import torch
from torch import distributed

from panoplan.errors import UsageError
from panoplan.networks.device import torch_device
from panoplan.runtime.atomic import write_atomic
from panoplan.runtime.threads import rank_and_size

Value = TypeVar("Value")

TIMEOUT = timedelta(hours=2)  # the others wait while the leader validates


@dataclass(frozen=True)
class Distributed:
    device: torch.device
    rank: int = 0
    world_size: int = 1

    @property
    def is_main(self) -> bool:
        """Only the leader validates and writes results."""
        return self.rank == 0

    def broadcast(self, value: Value) -> Value:
        """The leader's value, once every process has come this far."""
        return self.all_gather(value)[0]

    def check_shared(self, folder: Path) -> None:
        """The processes read each other's level photos, and the leader's checkpoint."""
        if self.world_size == 1:
            return
        mark = folder / self.broadcast(f".{secrets.token_hex(8)}")
        if self.is_main:
            write_atomic(mark, "")
        self.broadcast(None)
        seen = self.all_gather(mark.exists())
        if self.is_main:
            mark.unlink()
        if not all(seen):
            raise UsageError(f"process {seen.index(False)} does not see {folder}: put it on a shared file system")

    def all_gather(self, value: Value) -> list[Value]:
        """Every process's value, by rank."""
        values = [value] * self.world_size
        if self.world_size > 1:
            distributed.all_gather_object(values, value)
        return values


@contextmanager
def init_distributed(device: str) -> Iterator[Distributed]:
    """An inner call shares the outer one's process group: a second would find the stale addresses of the first."""
    on, size = torch_device(device), rank_and_size()[1]
    if size == 1:
        yield Distributed(on)
        return
    if on.type == "cuda":
        on = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(on)
    if outermost := not distributed.is_initialized():
        # Imported later, as an optimiser does, it would hold the group for good, whose threads can then abort the exit.
        import_module("torch.distributed.nn")
        distributed.init_process_group("nccl" if on.type == "cuda" else "gloo", timeout=TIMEOUT)
    try:
        yield Distributed(on, distributed.get_rank(), size)
    finally:
        if outermost:
            distributed.destroy_process_group()
