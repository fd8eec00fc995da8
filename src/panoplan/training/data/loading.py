"""Turn a function of the step into a stream of batches."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import torch
from torch.utils.data import DataLoader, Dataset

from panoplan.training.distributed import Distributed
from panoplan.training.loop import Batch

MAX_WORKERS = 12


@dataclass(frozen=True)
class _Steps(Dataset[Batch]):
    batch_of: Callable[[int], Batch]

    def __getitem__(self, step: int) -> Batch:
        return self.batch_of(step)


def loader(batch_of: Callable[[int], Batch], steps: int, dist: Distributed) -> Callable[[int], Iterable[Batch]]:
    """A LoopConfig's `batches_from`. Worker processes keep ahead of a GPU; on a CPU they would only compete."""
    on_gpu = dist.device.type == "cuda"
    return lambda first: DataLoader(
        _Steps(batch_of),
        batch_size=None,
        sampler=range(first, steps),
        num_workers=min(max(torch.get_num_threads(), 4), MAX_WORKERS) if on_gpu else 0,
        multiprocessing_context="spawn" if on_gpu else None,
        pin_memory=on_gpu,
    )
