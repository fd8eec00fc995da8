"""Work on one photo a core. Threads suffice, as decoding, resampling and the network all release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from math import ceil
from pathlib import Path
from typing import TypeVar

from panoplan.errors import UsageError

Item = TypeVar("Item")
Result = TypeVar("Result")

_QUOTA = Path("/sys/fs/cgroup/cpu.max")  # a container's limit, such as "200000 100000" for two cores
_AHEAD = 2  # items begun for each core, so that one slow item does not leave the others idle
_WAKE_SECONDS = 0.2  # on Windows, Ctrl-C does not end a wait that has no timeout


def core_count() -> int:
    """The cores that this process may use, shared evenly with the others that `torchrun` started on this machine."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        quota, period = map(int, _QUOTA.read_text().split())
    except (OSError, ValueError):  # there is no limit
        quota, period = cores, 1
    return ceil(min(cores, quota / period) / int(os.environ.get("LOCAL_WORLD_SIZE", 1)))


def rank_and_size() -> tuple[int, int]:
    """Which of how many processes this is, by the variables that `torchrun` sets."""
    rank, size = os.environ.get("RANK", "0"), os.environ.get("WORLD_SIZE", "1")
    if not (rank.isdecimal() and size.isdecimal() and int(rank) < int(size)):
        raise UsageError(f"RANK is {rank!r} and WORLD_SIZE is {size!r}: RANK must be from 0 to WORLD_SIZE - 1")
    return int(rank), int(size)


def map_on_cores(function: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result, None, None]:
    """As `map`, with one call a core at a time and only a few results held.

    An error is raised in its item's turn. Then, or on Ctrl-C, or once the iterator is closed or dropped, calls that
    have begun are finished and no others start.
    """
    cores, begun = core_count(), deque[Future[Result]]()
    pool = ThreadPoolExecutor(cores)
    try:
        for item in items:
            begun.append(pool.submit(copy_context().run, function, item))
            if len(begun) > _AHEAD * cores:
                yield _result_of(begun.popleft())
        while begun:
            yield _result_of(begun.popleft())
    finally:
        pool.shutdown(cancel_futures=True)


def _result_of(future: Future[Result]) -> Result:
    while not future.done():
        wait([future], _WAKE_SECONDS)
    return future.result()
