"""The default network."""

from torch import Tensor, nn

from panoplan.networks.encoder import Encoder
from panoplan.networks.head import Head, Prediction


class RoomNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.head = Encoder(), Head()

    def forward(self, photo: Tensor, tokens: Tensor | None = None) -> Prediction:
        """Bytes (batch, 336, 672, 3). `tokens` saves running a frozen encoder on a photo it has seen before."""
        return self.head(photo, self.encoder(photo) if tokens is None else tokens)
