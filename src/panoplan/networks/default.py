"""The default network."""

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
