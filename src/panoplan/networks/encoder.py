"""DINOv2-small for one picture size, under timm's names for its weights."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from panoplan.formats.patches import LAYOUT_GRID, PATCH, PatchGrid

CHANNELS, HEADS, DEPTH = 384, 6, 12
WIDTH, ROWS, COLUMNS = LAYOUT_GRID.width, LAYOUT_GRID.rows, LAYOUT_GRID.columns
TAPS = 2, 5, 8, 11  # the blocks whose outputs the head reads
MEAN, SPREAD = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)


class Attention(nn.Module):
    def __init__(self, channels: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = nn.Linear(channels, 3 * channels)
        self.proj = nn.Linear(channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        """(batch, tokens, channels) in and out."""
        joined, channels = self.qkv(x), x.shape[-1]
        parts = [joined[..., i * channels : (i + 1) * channels] for i in range(3)]
        if torch.onnx.is_in_onnx_export():  # ONNX Runtime's own operator never holds the whole attention matrix
            return self.proj(
                torch.onnx.ops.symbolic(
                    "com.microsoft::MultiHeadAttention", parts, {"num_heads": self.heads}, dtype=x.dtype, shape=x.shape
                )
            )
        query, key, value = (part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in parts)
        return self.proj(F.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2))


class Block(nn.Module):
    """A pre-norm transformer block with a learnt gain on each branch."""

    def __init__(self, channels: int, heads: int, hidden: int) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(channels, eps=1e-6), nn.LayerNorm(channels, eps=1e-6)
        self.attn = Attention(channels, heads)
        self.mlp = nn.ModuleDict({"fc1": nn.Linear(channels, hidden), "fc2": nn.Linear(hidden, channels)})
        self.gelu = nn.GELU()
        self.ls1, self.ls2 = (nn.ParameterDict({"gamma": torch.full((channels,), 0.3)}) for _ in range(2))

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.ls1["gamma"] * self.attn(self.norm1(x))
        return x + self.ls2["gamma"] * self.mlp["fc2"](self.gelu(self.mlp["fc1"](self.norm2(x))))


class Encoder(nn.Module):
    def __init__(self, grid: PatchGrid = LAYOUT_GRID, taps: tuple[int, ...] = TAPS) -> None:
        super().__init__()
        self.grid, self.taps = grid, taps
        self.patch_embed = nn.ModuleDict({"proj": nn.Conv2d(3, CHANNELS, PATCH, PATCH)})
        self.cls_token = nn.Parameter(0.02 * torch.randn(1, 1, CHANNELS))
        self.pos_embed = nn.Parameter(0.02 * torch.randn(1, 1 + grid.rows * grid.columns, CHANNELS))
        self.blocks = nn.ModuleList(Block(CHANNELS, HEADS, 4 * CHANNELS) for _ in range(DEPTH))
        self.norm = nn.LayerNorm(CHANNELS, eps=1e-6)
        self.kept = nn.Buffer(torch.tensor([0, *(1 + grid.kept)]), persistent=False)

    def forward(self, photo: Tensor) -> Tensor:
        """Bytes (batch, 336, 672, 3) to tokens (batch, kept patches, taps * 384)."""
        x = photo.permute(0, 3, 1, 2).float()  # first, as ONNX Runtime is slow to broadcast along a short last axis
        if self.grid.width != WIDTH:
            x = F.interpolate(x, (self.grid.width // 2, self.grid.width), mode="bilinear")
        x = (x - x.new_tensor(MEAN)[:, None, None]) / x.new_tensor(SPREAD)[:, None, None]
        x = self.patch_embed["proj"](x).flatten(2).transpose(1, 2)
        x = (torch.cat([self.cls_token.expand(len(x), -1, -1), x], 1) + self.pos_embed).index_select(1, self.kept)
        taps = []
        for index, block in enumerate(self.blocks):
            x = block(x)
            if index in self.taps:
                taps.append(self.norm(x[:, 1:]))
        return torch.cat(taps, -1)
