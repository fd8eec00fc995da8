"""The light head that reads a room from the encoder's tokens. Maps are (batch, rows, columns, channels) throughout."""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from panoplan.formats.patches import LAYOUT_GRID, PatchGrid
from panoplan.geometry.sphere import column_longitudes, direction_of, row_latitudes
from panoplan.geometry.surfaces import Surface
from panoplan.networks.encoder import CHANNELS, COLUMNS, ROWS, TAPS, Block
from panoplan.networks.network import Prediction

ZOOM = 4  # from the grid of tokens to the fine map
MAP_ROWS, MAP_COLUMNS, BOUNDARY_COLUMNS = ZOOM * ROWS, ZOOM * COLUMNS, 2 * ZOOM * COLUMNS
ROW_ANGLE = math.pi / MAP_ROWS
COARSE, COLUMN, FINE = 128, 192, 16  # channels


class RingConv(nn.Conv2d):
    """A convolution of a channels-last map that wraps at the seam."""

    def __init__(self, before: int, after: int, size: int = 3, stride: int = 1) -> None:
        super().__init__(before, after, size, stride, padding=(1, 0))

    def forward(self, x: Tensor) -> Tensor:
        ring = torch.cat([x[:, :, -1:], x, x[:, :, :1]], 2)
        return super().forward(ring.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


def _neighbourhood() -> nn.Module:
    return nn.Sequential(nn.LayerNorm(COARSE), RingConv(COARSE, COARSE), nn.GELU(), nn.Linear(COARSE, COARSE))


def unfold(x: Tensor, rows: int, columns: int) -> Tensor:
    """Spread each cell's channels over `rows` by `columns` smaller cells."""
    return x.unflatten(-1, (rows, columns, -1)).transpose(2, 3).flatten(3, 4).flatten(1, 2)


class ColumnContext(nn.Module):
    """Lets every column of the grid see all the others."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Sequential(nn.LayerNorm(COARSE), nn.Linear(COARSE, 16))
        self.gather = nn.Linear(16 * ROWS, COLUMN)
        self.position = nn.Parameter(0.2 * torch.randn(COLUMNS, COLUMN))
        self.neighbours = nn.Conv1d(COLUMN, COLUMN, 7, padding=3, padding_mode="circular", groups=12)
        self.blocks = nn.Sequential(*(Block(COLUMN, 6, 2 * COLUMN) for _ in range(2)), nn.LayerNorm(COLUMN))
        self.scatter, self.widen = nn.Linear(COLUMN, 16 * ROWS), nn.Linear(16, COARSE)

    def forward(self, grid: Tensor) -> Tensor:
        x = self.gather(self.narrow(grid).transpose(1, 2).flatten(2))
        x = self.blocks(x + F.gelu(self.neighbours(x.mT).mT) + self.position)
        return self.widen(self.scatter(x).unflatten(-1, (ROWS, -1)).transpose(1, 2))


class HeightVotes(nn.Module):
    """Each patch votes for the camera's height from what it shows and how far up its wall it is."""

    def __init__(self) -> None:
        super().__init__()
        self.look, self.place = nn.Linear(COARSE, 48), nn.Linear(4, 48)
        self.vote = nn.Sequential(nn.GELU(), nn.Linear(48, 48), nn.GELU(), nn.Linear(48, 3))
        self.slope = nn.Buffer(
            torch.tensor(np.tan(row_latitudes(ROWS)), dtype=torch.float32)[:, None], persistent=False
        )

    def forward(self, grid: Tensor, latitudes: Tensor, sigmas: Tensor) -> Tensor:
        above, below = latitudes.abs().tan().unbind(1)
        precision = 1 / (sigmas.square().sum(1) + 1e-4)
        ceiling = ((1 + above / below).log() * precision).sum(1) / precision.sum(1)  # log camera heights
        below = below.unflatten(1, (1, COLUMNS, -1)).mean(-1)
        level = self.slope / below  # of the wall behind each patch: 0 at the camera's height, -1 at the floor
        cues = level.clamp(-1, 2), (1 / level.clamp(max=-1) + 1), below.log(), 4 * ceiling[:, None, None] - 2
        hidden = self.look(grid) + self.place(2 * torch.stack([cue.expand_as(level) for cue in cues], -1))
        vote, weight, spread = self.vote(hidden).flatten(1, 2).unbind(-1)
        weight = (3 * weight).softmax(1)
        usual = math.log(2.65) - ceiling
        return torch.stack([usual + 0.3 * (weight * vote).sum(1), 0.08 * (weight * spread).sum(1).exp()], 1)


class TokenReader(nn.Module):
    """The first layer of a head: it standardises and narrows the tokens, and lays them out on their grid."""

    def __init__(self, grid: PatchGrid, before: int, after: int) -> None:
        super().__init__()
        self.token_mean, self.token_gain = nn.Buffer(torch.zeros(before)), nn.Buffer(torch.ones(before))
        self.embed, self.grid = nn.Linear(before, after), grid
        self.nearest_token = nn.Buffer(torch.tensor(grid.nearest_token.ravel()), persistent=False)

    @torch.no_grad()
    def standardise(self, tokens: Tensor) -> None:
        """Set the scale of each input channel from a sample of tokens, before training from scratch."""
        self.token_mean.copy_(tokens.mean((0, 1)))
        self.token_gain.copy_(1 / (tokens.std((0, 1)) + 1e-6))

    def read(self, tokens: Tensor) -> Tensor:
        weight = self.embed.weight * F.dropout(self.token_gain, 0.1, self.training)
        narrowed = F.linear(tokens, weight, self.embed.bias - weight @ self.token_mean)
        return narrowed.index_select(1, self.nearest_token).unflatten(1, (self.grid.rows, self.grid.columns))


class Head(TokenReader):
    def __init__(self) -> None:
        super().__init__(LAYOUT_GRID, len(TAPS) * CHANNELS, COARSE)
        self.row = nn.Parameter(0.1 * torch.randn(ROWS, 1, COARSE))
        self.before, self.context, self.after = _neighbourhood(), ColumnContext(), _neighbourhood()
        self.norm = nn.LayerNorm(COARSE)
        self.enlarge, self.edges = nn.Linear(COARSE, ZOOM**2 * FINE), RingConv(3, FINE, 4, 2)
        self.refine = RingConv(FINE, FINE)
        self.lines, self.fine_surfaces = nn.Linear(FINE, 4), nn.Linear(FINE, len(Surface))
        self.surfaces = nn.Linear(COARSE, ZOOM**2 * len(Surface))
        self.corner = nn.Linear(COARSE, BOUNDARY_COLUMNS // COLUMNS)
        self.whole = nn.Sequential(nn.Linear(COARSE, 32), nn.GELU(), nn.Linear(32, 2))
        self.height = HeightVotes()
        self.rays = nn.Buffer(patch_rays(), persistent=False)

    def forward(self, photo: Tensor, tokens: Tensor) -> Prediction:
        """Bytes (batch, 336, 672, 3), and their tokens."""
        grid = self.read(tokens) + self.row
        grid = grid + self.before(grid)
        grid = grid + self.context(grid)
        grid = self.norm(grid + self.after(grid))

        small = F.interpolate(photo.permute(0, 3, 1, 2).float(), (2 * MAP_ROWS, 2 * MAP_COLUMNS), mode="bilinear")
        fine = F.gelu(unfold(self.enlarge(grid), ZOOM, ZOOM) + self.edges(small.permute(0, 2, 3, 1) / 64 - 2))
        fine = fine + F.gelu(self.refine(fine))
        lines, horizon = 4 * unfold(self.lines(fine), 1, 2).float(), MAP_ROWS // 2
        rows = torch.stack([lines[:, :horizon, :, 0].flip(1), lines[:, horizon:, :, 1]], 1).log_softmax(2)
        latitudes, sigmas = _mean_and_spread(rows)

        rise, room = self.whole(grid).float().unbind(-1)
        area = self.rays[..., :2].norm(dim=-1)
        return Prediction(
            latitudes=latitudes,
            doubts=sigmas,
            corner=3 * self.corner(grid.mean(1)).flatten(1),
            surfaces=unfold(self.surfaces(grid), ZOOM, ZOOM) + self.fine_surfaces(fine),
            camera_height=self.height(grid, latitudes.detach(), sigmas.detach()),
            up=3 * ((rise * area)[..., None] * self.rays).sum((1, 2)) / area.sum(),
            room=4 * room.mean((1, 2)),
            rows=rows,
            rise=rise,
            tokens=tokens[..., : 2 * CHANNELS],
        )


def patch_rays() -> Tensor:
    """The direction of each patch's centre in the photo frame, (24, 48, 3)."""
    return torch.tensor(direction_of(column_longitudes(COLUMNS), row_latitudes(ROWS)[:, None]), dtype=torch.float32)


def _mean_and_spread(rows: Tensor) -> tuple[Tensor, Tensor]:
    probability, index = rows.exp(), torch.arange(rows.shape[2], device=rows.device)[:, None]
    mean = (probability * index).sum(2)
    variance = (probability * (index - mean[:, :, None]).square()).sum(2)
    between = mean - mean.floor()  # a sure line between two rows still has this much variance
    spread = ((variance - between * (1 - between)).clamp(min=0) + 0.005).sqrt()
    return (mean + 0.5) * ROW_ANGLE * mean.new_tensor([[1], [-1]]), spread * ROW_ANGLE
