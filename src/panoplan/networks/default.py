"""The default network."""

from typing import Self

from torch import Tensor, nn

from panoplan.formats.model import OUTPUTS
from panoplan.networks.encoder import WIDTH, Encoder
from panoplan.networks.head import BOUNDARY_COLUMNS, Head
from panoplan.networks.network import Network, Prediction


class RoomNet(Network):
    name, width, columns, outputs = "default", WIDTH, BOUNDARY_COLUMNS, OUTPUTS

    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.head = Encoder(), Head()

    @property
    def backbone(self) -> nn.Module:
        return self.encoder

    def forward(self, photo: Tensor, tokens: Tensor | None = None) -> Prediction:
        return self.head(photo, self.encoder(photo) if tokens is None else tokens)


class TunedRoomNet(RoomNet):
    """A RoomNet that has learnt from upright rooms alone, which erodes its sense of up and of what is no room.

    It leaves those two outputs to `keeper`, the head that it had before.
    """

    name = "default-tuned"

    def __init__(self) -> None:
        super().__init__()
        self.keeper = Head()

    @classmethod
    def of(cls, trained: RoomNet, start: RoomNet) -> Self:
        """It holds their parts themselves, not copies."""
        tuned = cls()
        tuned.encoder, tuned.head = trained.encoder, trained.head
        tuned.keeper = start.keeper if isinstance(start, TunedRoomNet) else start.head
        return tuned.eval()

    def forward(self, photo: Tensor, tokens: Tensor | None = None) -> Prediction:
        tokens = self.encoder(photo) if tokens is None else tokens
        pred = self.head(photo, tokens)
        if self.training:
            return pred
        kept = self.keeper(photo, tokens)
        return pred._replace(up=kept.up, room=kept.room)
