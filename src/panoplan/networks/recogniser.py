"""The network that says what things are: DINOv2-small as published, frozen, under light probes.

Renders teach it little that does not hold in real photos, since most of what it knows is in the encoder.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from panoplan.formats.patches import RECOGNISER_GRID as GRID
from panoplan.formats.recogniser import DESTINATIONS, MECHANISMS, RECOGNISER_OUTPUTS, CeilingForm, Shell, Thing
from panoplan.geometry.sphere import row_latitudes
from panoplan.networks.encoder import CHANNELS, WIDTH, Encoder
from panoplan.networks.head import RingConv, TokenReader, unfold
from panoplan.networks.network import Network
from panoplan.plan.contents import ROOM_KINDS

TAPS = 5, 8, 11
ROWS, COLUMNS = 2 * GRID.rows, 2 * GRID.columns  # of its maps
PROBE, CONTEXT = 192, 96  # channels


class Recognised(NamedTuple):
    """Each with the batch first. All but `uphill` are logits."""

    things: Tensor  # (40, 80, len(Thing))
    beyond: Tensor  # (40, 80): that the thing is in another room, or outside
    shell: Tensor  # (40, 160, len(Shell))
    mechanism: Tensor  # (40, 80, len(MECHANISMS)), of a door
    leads_to: Tensor  # (40, 80, len(DESTINATIONS)), of a door or an opening
    uphill: Tensor  # (40, 80, 2): the gradient of a ceiling or of stairs, away from the camera and to the right
    kind: Tensor  # (len(ROOM_KINDS),)
    ceiling: Tensor  # (len(CeilingForm),)


class Mixer(nn.Module):
    """Lets each patch see its neighbours, its whole column and the whole photo."""

    def __init__(self) -> None:
        super().__init__()
        self.norm, self.near = nn.LayerNorm(CONTEXT), RingConv(CONTEXT, CONTEXT)
        self.column, self.whole, self.out = (nn.Linear(CONTEXT, CONTEXT) for _ in range(3))

    def forward(self, grid: Tensor) -> Tensor:
        x = self.norm(grid)
        column = x.mean(1, keepdim=True)
        return grid + self.out(F.gelu(self.near(x) + self.column(column) + self.whole(column.mean(2, keepdim=True))))


class Probes(TokenReader):
    """Maps are (batch, rows, columns, channels)."""

    def __init__(self) -> None:
        super().__init__(GRID, len(TAPS) * CHANNELS, PROBE + CONTEXT)
        self.row = nn.Parameter(0.1 * torch.randn(GRID.rows, 1, CONTEXT))
        self.mixers = nn.Sequential(Mixer(), Mixer(), Mixer(), nn.LayerNorm(CONTEXT))
        self.things = nn.Linear(PROBE + CONTEXT, 4 * len(Thing))
        self.shell = nn.Linear(CONTEXT, 8 * len(Shell))
        self.details = nn.Linear(CONTEXT, 4 * (1 + len(MECHANISMS) + len(DESTINATIONS) + 2))
        self.kind_by_look, self.kind_by_things = (nn.Linear(n, len(ROOM_KINDS)) for n in (PROBE + CONTEXT, len(Thing)))
        self.ceiling = nn.Linear(CONTEXT, len(CeilingForm))
        area = np.cos(row_latitudes(GRID.rows))[:, None, None]
        self.area = nn.Buffer(torch.tensor(area / area.sum() / GRID.columns, dtype=torch.float32), persistent=False)

    def forward(self, tokens: Tensor) -> Recognised:
        alone, context = self.read(tokens).split([PROBE, CONTEXT], -1)
        context = self.mixers(context + self.row)
        # Context is often withheld, so that each patch learns to tell what it shows by itself.
        both = torch.cat(
            [F.gelu(alone), context * F.dropout(torch.ones_like(context[:, :1, :1, :1]), 0.5, self.training)], -1
        )
        things, details = (unfold(x, 2, 2).float() for x in (self.things(both), self.details(context)))
        beyond, mechanism, leads_to, uphill = details.split([1, len(MECHANISMS), len(DESTINATIONS), 2], -1)

        here = _by_patch((-beyond).sigmoid().detach()) * self.area
        shares = (_by_patch(things.detach().softmax(-1)) * here).sum((1, 2))
        look = (both * here).sum((1, 2)) / here.sum((1, 2))
        return Recognised(
            things=things,
            beyond=beyond[..., 0],
            shell=unfold(self.shell(context), 2, 4).float(),
            mechanism=mechanism,
            leads_to=leads_to,
            uphill=0.3 * uphill,
            kind=(
                2 * self.kind_by_look(F.dropout(look, 0.2, self.training))
                + self.kind_by_things((1 + shares / 0.002).log())
            ).float(),
            ceiling=2 * self.ceiling(context[:, : GRID.rows * 2 // 5].mean((1, 2))).float(),
        )


def _by_patch(cells: Tensor) -> Tensor:
    return cells.unflatten(2, (-1, 2)).unflatten(1, (-1, 2)).mean((2, 4))


class Recogniser(Network):
    name, width, columns, outputs = "recogniser", WIDTH, COLUMNS, RECOGNISER_OUTPUTS

    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.head = Encoder(GRID, TAPS), Probes()

    @property
    def backbone(self) -> nn.Module:
        return self.encoder

    def forward(self, photo: Tensor, tokens: Tensor | None = None) -> Recognised:  # type: ignore[override]
        return self.head(self.encoder(photo) if tokens is None else tokens)
