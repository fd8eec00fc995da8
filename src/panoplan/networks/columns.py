"""HorizonNet's feature extractor, which LGT-Net shares: a photo becomes one vector for every four columns."""

import math
from collections import OrderedDict
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from panoplan.errors import UsageError
from panoplan.networks.resnet import STRIDES, ResNet
from panoplan.networks.ring import RingPad, ring_convolution

PUBLISHED_WIDTH = 1024
STEP = STRIDES[0]  # columns of the photo to each vector


def under(name: str, module: nn.Module) -> nn.Module:
    """The module, with `name` before the names of its weights, as the published checkpoints have it."""
    return nn.Sequential(OrderedDict({name: module}))


def _halve_rows(before: int, after: int) -> nn.Module:
    convolution = ring_convolution(before, after, stride=(2, 1), bias=True)
    return under("layers", nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True)))


class StageReduction(nn.Module):
    """Squeezes one stage's map to a sixteenth of its rows and an eighth of its channels."""

    def __init__(self, channels: int, stride: int) -> None:
        super().__init__()
        sizes = [channels // share for share in (1, 2, 2, 4, 8)]
        self.layer = nn.Sequential(*(_halve_rows(before, after) for before, after in pairwise(sizes)))
        self.pad, self.zoom = RingPad(1), stride // STEP

    def forward(self, x: Tensor) -> Tensor:
        """(batch, channels, rows, columns) to (batch, features, columns * zoom)."""
        x = self.layer(x)
        if self.zoom > 1:
            x = F.interpolate(self.pad(x), scale_factor=(1, self.zoom), mode="bilinear")[..., self.zoom : -self.zoom]
        return x.flatten(1, 2)


class HeightReduction(nn.Module):
    """The number of features follows the photo's height, so weights fit only the width that they were made for."""

    def __init__(self, resnet: ResNet, width: int) -> None:
        super().__init__()
        if width < 256 or width % 128:
            raise UsageError(f"the width must be a multiple of 128 and at least 256, not {width}")
        stages = list(zip(resnet.channels, STRIDES, strict=True))
        self.ghc_lst = nn.ModuleList(StageReduction(channels, stride) for channels, stride in stages)
        self.features = sum(channels // 8 * math.ceil(width / 2 / stride / 16) for channels, stride in stages)

    def forward(self, maps: list[Tensor]) -> Tensor:
        """A ResNet's four maps to (batch, width / 4, features)."""
        return torch.cat([reduce(x).mT for reduce, x in zip(self.ghc_lst, maps, strict=True)], -1)
