"""What every network takes and yields, so that any of them works with any objective."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn

from panoplan.geometry.arrays import Pixels


class Prediction(NamedTuple):
    """Each with the batch first, and None where a network does not say. The ceiling's line comes before the floor's."""

    latitudes: Tensor  # (2, columns), at the columns' centres
    corner: Tensor | None = None  # (columns,) logits
    doubts: Tensor | None = None  # (2, columns): standard deviations of the latitudes
    surfaces: Tensor | None = None  # (96, 192, len(Surface)) logits, as if the room were empty
    camera_height: Tensor | None = None  # (2,): the log of metres, and the mean absolute error expected of that log
    up: Tensor | None = None  # (3,) in the photo frame; shorter than 1 where unsure
    room: Tensor | None = None  # the logit that the photo shows a room at all
    tokens: Tensor | None = None  # (896, 768): the encoder's blocks 3 and 6, by which two photos are compared
    rows: Tensor | None = None  # (2, 48, columns): the log probability that each line lies in each row from the horizon
    rise: Tensor | None = None  # (24, 48): the sine of the true latitude of each patch

    def given(self) -> dict[str, Tensor]:
        """Those that are not None, by name."""
        return {name: pred for name, pred in self._asdict().items() if pred is not None}


class Network(nn.Module, ABC):
    name: str  # such as "default" or "horizonnet-resnet18"
    width: int  # of the photos that it takes
    columns: int  # of the boundaries that it yields
    outputs: tuple[str, ...] = ("latitudes",)  # the fields of its predictions that its model file gives

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    @abstractmethod
    def backbone(self) -> nn.Module:
        """The pretrained part, which may learn more slowly than the rest, or not at all."""

    @abstractmethod
    def forward(self, photo: Tensor, tokens: Tensor | None = None) -> Prediction:
        """`photo` is (batch, width / 2, width, 3), from 0 to 255, as bytes or floats.

        `tokens` is what the default network's backbone made of it, which saves running a frozen one again.
        """

    @torch.no_grad()
    def predict(self, photos: Pixels) -> Prediction:
        """For bytes (batch, width / 2, width, 3), as in evaluation. Each layer is left in the mode that it was in."""
        modes = [(module, module.training) for module in self.modules()]
        try:
            return self.eval()(torch.from_numpy(photos.copy()).to(self.device))
        finally:
            for module, training in modes:
                module.training = training
