"""LGT-Net (Jiang et al., CVPR 2022), under the names that its checkpoints give their weights."""

import math
from collections import OrderedDict

import torch
from torch import Tensor, nn

from panoplan.networks.columns import PUBLISHED_WIDTH, STEP, HeightReduction, under
from panoplan.networks.network import Network, Prediction
from panoplan.networks.resnet import ResNet

DEPTH, SHALLOW_DEPTH, HEADS, WINDOW = 8, 6, 8, 16
USUAL_RANGE, USUAL_RATIO = 1.5, 0.8  # in camera heights: to a wall, and from the camera up to the ceiling


class RelativeAttention(nn.Module):
    """`offsets` (tokens, tokens) gives each query and key their row in a table of learnt biases."""

    def __init__(self, channels: int, offsets: Tensor, rows: int) -> None:
        super().__init__()
        self.to_qkv = nn.Linear(channels, 3 * channels, bias=False)
        self.to_out = nn.Sequential(nn.Linear(channels, channels))
        self.relative_pos_embed = nn.ParameterDict({"rpe_table": nn.init.xavier_uniform_(torch.empty(rows, HEADS))})
        self.offsets = nn.Buffer(offsets, persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        """(batch, tokens, channels) in and out. The published weights need the bias added after the softmax."""
        query, key, value = self.to_qkv(x).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4).unbind()
        bias = self.relative_pos_embed["rpe_table"][self.offsets].permute(2, 0, 1)
        attention = (query @ key.mT / math.sqrt(key.shape[-1])).softmax(-1) + bias
        return self.to_out((attention @ value).transpose(1, 2).flatten(2))


def _steps_to_key(tokens: int) -> Tensor:
    return torch.arange(tokens) - torch.arange(tokens)[:, None]


def _ring_attention(channels: int, tokens: int) -> nn.Module:
    apart = _steps_to_key(tokens).abs()
    return RelativeAttention(channels, torch.minimum(apart, tokens - apart), tokens // 2 + 1)


class WindowAttention(nn.Module):
    def __init__(self, channels: int, shift: int) -> None:
        super().__init__()
        self.shift = shift
        self.attend = RelativeAttention(channels, _steps_to_key(WINDOW) + WINDOW - 1, 2 * WINDOW - 1)

    def forward(self, x: Tensor) -> Tensor:
        """(batch, tokens, channels) in and out."""
        windows = x.roll(self.shift, 1).reshape(-1, WINDOW, x.shape[-1])
        return self.attend(windows).reshape(x.shape).roll(-self.shift, 1)


class Residual(nn.Module):
    def __init__(self, channels: int, branch: nn.Module) -> None:
        super().__init__()
        self.norm, self.fn = nn.LayerNorm(channels), branch

    def forward(self, x: Tensor) -> Tensor:
        return x + self.fn(self.norm(x))


def _layer(index: int, channels: int, tokens: int) -> nn.Module:
    shift = WINDOW // 2 if index % 3 else 0
    attention = _ring_attention(channels, tokens) if index % 2 else WindowAttention(channels, shift)
    mix = nn.Sequential(nn.Linear(channels, 2 * channels), nn.GELU(), nn.Identity(), nn.Linear(2 * channels, channels))
    return nn.Sequential(Residual(channels, attention), Residual(channels, under("net", mix)))


def _starting_near(value: float, inputs: int) -> nn.Linear:
    """Ranges that start on both sides of zero would have to cross the kink of their absolute value."""
    linear = nn.Linear(inputs, 1)
    nn.init.normal_(linear.weight, std=0.05 / math.sqrt(inputs))
    nn.init.constant_(linear.bias, value)
    return linear


class LGTNet(Network):
    def __init__(self, width: int = PUBLISHED_WIDTH, depth: int = DEPTH) -> None:
        super().__init__()
        self.name, self.width, self.columns = "lgt-net" if depth == DEPTH else f"lgt-net-{depth}", width, width // STEP
        resnet = ResNet("resnet50")
        reduction = HeightReduction(resnet, width)
        self.feature_extractor = nn.Sequential(
            OrderedDict(feature_extractor=under("encoder", resnet), reduce_height_module=reduction)
        )
        channels = reduction.features
        self.transformer = under("layers", nn.Sequential(*(_layer(i, channels, self.columns) for i in range(depth))))
        self.linear_depth_output = _starting_near(USUAL_RANGE, channels)
        self.linear_ratio, self.linear_ratio_output = nn.Linear(channels, 1), _starting_near(USUAL_RATIO, self.columns)

    @property
    def backbone(self) -> nn.Module:
        return self.feature_extractor[0]

    def ranges_and_ratio(self, photo: Tensor) -> tuple[Tensor, Tensor]:
        """In camera heights: the signed range to the wall, (batch, columns), and the ceiling's rise, (batch, 1)."""
        x = self.transformer(self.feature_extractor(photo)).float()
        with torch.autocast(photo.device.type, enabled=False):
            return self.linear_depth_output(x)[..., 0], self.linear_ratio_output(self.linear_ratio(x)[..., 0])

    def forward(self, photo: Tensor, tokens: Tensor | None = None) -> Prediction:
        ranges, ratio = self.ranges_and_ratio(photo)
        inverse_range = 1 / ranges.abs().clamp(min=1e-4)
        return Prediction(latitudes=torch.stack([ratio * inverse_range, -inverse_range], 1).atan())
