"""Which photos make up each step, as a function of the step alone."""

from functools import lru_cache

import numpy as np

from panoplan.geometry.arrays import Ints
from panoplan.training.distributed import Distributed


def draws_of(step: int, batch: int, count: int, seed: int, dist: Distributed) -> list[tuple[int, int]]:
    """This process's share of a step's draws: each draw's number in the run, and which of `count` photos it is.

    Every photo comes once, in a new order, and round again. A batch is rounded up to share out evenly.
    """
    batch = -(-batch // dist.world_size) * dist.world_size
    draws = range(step * batch + dist.rank, (step + 1) * batch, dist.world_size)
    return [(draw, int(_shuffled(count, seed, draw // count)[draw % count])) for draw in draws]


@lru_cache(maxsize=4)
def _shuffled(count: int, seed: int, epoch: int) -> Ints:
    return np.random.default_rng([seed, epoch, count]).permutation(count)
