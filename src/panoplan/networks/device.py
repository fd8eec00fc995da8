"""Choose where torch runs."""

from typing import Literal

import torch

from panoplan.errors import ModelError


def torch_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise ModelError("torch finds no CUDA device here: use the device cpu")
    return torch.device(name)


def best_device() -> Literal["cpu", "cuda"]:
    return "cuda" if torch.cuda.is_available() else "cpu"
