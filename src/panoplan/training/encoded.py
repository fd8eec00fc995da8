"""Rendered samples that have been through a frozen encoder, kept on disk so that each is made once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import torch
from safetensors.numpy import load_file, save

from panoplan.networks.encoder import Encoder
from panoplan.runtime.atomic import write_atomic
from panoplan.training.cached import QuantisedEncoder, tokens_of
from panoplan.training.loop import Batch
from panoplan.training.samples import Key, Sample


def encode_samples(
    encoder: Encoder,
    draw: Callable[[Key], Sample],
    keys: Sequence[Key],
    folder: Path,
    progress: Callable[[int, int], None],
) -> None:
    """Fill `folder` with those of the samples that it lacks. Those of one render are made together."""
    missing, encode = [key for key in keys if not (folder / key.name).exists()], QuantisedEncoder(encoder)
    done = len(keys) - len(missing)

    def make(of_one_render: list[Key]) -> int:
        for key in of_one_render:
            sample = draw(key)
            photo = sample.pop("photo") if "things" in sample else sample["photo"]  # the recogniser's head needs none
            write_atomic(folder / key.name, save(sample | encode(photo)))
        return len(of_one_render)

    pool = ThreadPoolExecutor(torch.get_num_threads())
    try:
        for count in pool.map(make, [list(group) for _, group in groupby(missing, lambda key: key.render)]):
            progress(done := done + count, len(keys))
    finally:
        pool.shutdown(cancel_futures=True)


def read_encoded(folder: Path, key: Key) -> Batch:
    """A sample, with its `tokens`."""
    stored = load_file(folder / key.name)
    sample = {name: torch.from_numpy(value) for name, value in stored.items() if name not in ("codes", "scale")}
    return sample | {"tokens": tokens_of(stored)}
