"""Level a run's photos and anchor the unlabelled ones, on every core of every process, as far as time allows."""

import math
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from time import monotonic

import torch

from panoplan.errors import PhotoError
from panoplan.formats.datasets import Example
from panoplan.runtime.progress import Progress
from panoplan.training.data.levelled import Levelled, Leveller
from panoplan.training.distributed import Distributed


@dataclass
class Preparer:
    leveller: Leveller
    dist: Distributed
    progress: Progress
    dropped: dict[str, str] = field(default_factory=dict)  # each photo that is damaged or shows no room, and the cause

    def prepare(
        self,
        doing: str,
        examples: Sequence[Example],
        then: Callable[[Levelled], None] = lambda photo: None,
        deadline: float = math.inf,
    ) -> tuple[list[Levelled], int]:
        """The usable photos, and how many of the examples were reached before the deadline."""

        def one(example: Example) -> str | None:
            try:
                then(self.leveller(example))
            except PhotoError as error:
                return str(error)
            return None

        dist, threads, ready, reached = self.dist, torch.get_num_threads(), [], 0
        lot = dist.broadcast(4 * threads * dist.world_size)
        # Opening a photo changes the warning filters for a moment, which threads would leave changed.
        with ThreadPoolExecutor(threads) as pool, warnings.catch_warnings():
            while reached < len(examples) and dist.broadcast(reached == 0 or monotonic() < deadline):
                some = examples[reached : reached + lot]
                causes = dist.all_gather(list(pool.map(one, some[dist.rank :: dist.world_size])))
                for index, example in enumerate(some):
                    if cause := causes[index % dist.world_size][index // dist.world_size]:
                        self.dropped[str(example.photo)] = cause
                    else:
                        ready.append(self.leveller.entry(example))
                reached += len(some)
                self.progress(doing, reached, len(examples))
        return ready, reached
