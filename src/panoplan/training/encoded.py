"""Rendered samples that have been through a frozen encoder, kept on disk so that each is made once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from safetensors.numpy import load_file, save

from panoplan.networks.encoder import Encoder
from panoplan.runtime.atomic import write_atomic
from panoplan.training.cached import QuantisedEncoder, tokens_of
from panoplan.training.loop import Batch
from panoplan.training.samples import draw_sample


def encode_samples(encoder: Encoder, names: Sequence[str], folder: Path, progress: Callable[[int, int], None]) -> None:
    """Fill `folder` with those of the samples that it lacks."""
    missing, encode = [name for name in names if not (folder / name).exists()], QuantisedEncoder(encoder)

    def make(name: str) -> None:
        sample = draw_sample(name)
        write_atomic(folder / name, save(sample | encode(sample["photo"])))

    pool = ThreadPoolExecutor(torch.get_num_threads())
    try:
        for done, _ in enumerate(pool.map(make, missing), len(names) - len(missing) + 1):
            progress(done, len(names))
    finally:
        pool.shutdown(cancel_futures=True)


def read_encoded(path: Path) -> Batch:
    """A sample, with its `tokens`."""
    stored = load_file(path)
    sample = {name: torch.from_numpy(value) for name, value in stored.items() if name not in ("codes", "scale")}
    return sample | {"tokens": tokens_of(stored)}
