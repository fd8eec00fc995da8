"""Convolutions that wrap at the panorama's seam. Maps are (batch, channels, rows, columns), best kept channels-last."""

from typing import Any

import torch
from torch import Tensor, nn


class _Wrap(torch.autograd.Function):
    """Copies the map once each way, where autograd would fill and add a whole map for each strip."""

    @staticmethod
    def forward(context: Any, x: Tensor, margin: int) -> Tensor:
        context.margin = margin
        return torch.cat([x[..., -margin:], x, x[..., :margin]], -1)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        margin = context.margin
        inner = gradient[..., margin:-margin].clone()
        inner[..., -margin:] += gradient[..., :margin]
        inner[..., :margin] += gradient[..., -margin:]
        return inner, None


class RingPad(nn.Module):
    """Adds `margin` columns to each side, taken from the other."""

    def __init__(self, margin: int) -> None:
        super().__init__()
        self.margin = margin

    def forward(self, x: Tensor) -> Tensor:
        return _Wrap.apply(x, self.margin)


def ring_convolution(
    before: int, after: int, size: int = 3, stride: int | tuple[int, int] = 1, bias: bool = False
) -> nn.Sequential:
    """Zeros pad the top and bottom. The convolution is item 1, as in HorizonNet's checkpoints."""
    convolution = nn.Conv2d(before, after, size, stride, (size // 2, 0), bias=bias)
    convolution.weight = nn.Parameter(convolution.weight.detach().contiguous(memory_format=torch.channels_last))
    return nn.Sequential(RingPad(size // 2), convolution)
