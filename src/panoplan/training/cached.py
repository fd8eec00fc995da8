"""A frozen encoder that remembers, on disk, what it made of each picture."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Self

import numpy as np
import onnxruntime
import torch
from safetensors.numpy import load_file, save
from torch import Tensor, nn

from panoplan.geometry.arrays import Pixels
from panoplan.networks.encoder import Encoder
from panoplan.networks.export import encoder_to_onnx
from panoplan.runtime.atomic import write_atomic

Stored = dict[str, np.ndarray]


def digest(*parts: bytes | str) -> str:
    """A short name that follows from the content."""
    summary = hashlib.sha256()
    for part in parts:
        summary.update(part.encode(errors="surrogatepass") if isinstance(part, str) else part)
    return summary.hexdigest()[:20]


def digest_of(network: nn.Module) -> str:
    return digest(*(weight.cpu().numpy().tobytes() for weight in network.state_dict().values()))


class QuantisedEncoder:
    """Runs an encoder as measuring will, one thread a call. Its tokens are a byte each: 1.4 MB a picture."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._lock = encoder, Lock()

    @cached_property
    def _runtime(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(encoder_to_onnx(self._encoder).SerializeToString(), options)

    def __call__(self, photo: Pixels) -> Stored:
        with self._lock:
            runtime = self._runtime
        tokens = runtime.run(None, {"photo": photo[None]})[0][0]
        scale = np.abs(tokens).max(0) / 127 + 1e-12
        return {"codes": np.rint(tokens / scale).astype(np.int8), "scale": scale}


def tokens_of(stored: Stored) -> Tensor:
    return torch.from_numpy(stored["codes"]).float().mul_(torch.from_numpy(stored["scale"]))


class CachedEncoder(nn.Module):
    """Stands in for a network's encoder, so that a picture that comes round again costs a read of a file."""

    def __init__(self, encoder: Encoder, folder: Path) -> None:
        super().__init__()
        self._encode, self._folder = QuantisedEncoder(encoder), folder / digest_of(encoder)

    def forward(self, photo: Tensor) -> Tensor:
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            return torch.stack(list(pool.map(self._tokens, photo.to(torch.uint8).contiguous().numpy())))

    def _tokens(self, photo: Pixels) -> Tensor:
        path = self._folder / digest(photo.tobytes())
        if not path.exists():
            write_atomic(path, save(self._encode(photo)))
        return tokens_of(load_file(path))

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self
