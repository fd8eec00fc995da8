"""Rendered samples that have been through a frozen encoder, kept on disk so that each is encoded once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from safetensors.numpy import load_file, save

from panoplan.formats.whole import write_whole
from panoplan.networks.encoder import Encoder
from panoplan.networks.export import to_onnx
from panoplan.training.loop import Batch
from panoplan.training.samples import draw_sample


def encode_samples(encoder: Encoder, names: Sequence[str], folder: Path, progress: Callable[[int, int], None]) -> None:
    """Fill `folder` with those of the samples that it lacks, encoded as they will be when measuring."""
    missing = [name for name in names if not (folder / name).exists()]
    if not missing:
        return
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(to_onnx(encoder, ["tokens"]).SerializeToString(), options)

    def encode(name: str) -> None:
        photo, target = draw_sample(name)
        tokens = session.run(None, {"photo": photo[None]})[0][0]
        scale = np.abs(tokens).max(0) / 127 + 1e-12
        codes = np.rint(tokens / scale).astype(np.int8)
        write_whole(folder / name, save({"photo": photo, "codes": codes, "scale": scale, **target._asdict()}))

    pool = ThreadPoolExecutor(torch.get_num_threads())
    try:
        for done, _ in enumerate(pool.map(encode, missing), len(names) - len(missing) + 1):
            progress(done, len(names))
    finally:
        pool.shutdown(cancel_futures=True)


def read_encoded(path: Path) -> Batch:
    """A sample's `photo`, its `tokens` and the fields of its Target."""
    sample = {name: torch.from_numpy(value) for name, value in load_file(path).items()}
    sample["tokens"] = sample.pop("codes").float().mul_(sample.pop("scale"))
    return sample
