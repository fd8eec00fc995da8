"""HorizonNet (Sun et al., CVPR 2019), under the names that its checkpoints give their weights."""

import torch
from torch import Tensor, nn

from panoplan.networks.columns import PUBLISHED_WIDTH, STEP, HeightReduction, under
from panoplan.networks.network import Network, Prediction
from panoplan.networks.resnet import ResNet

HIDDEN, DROPOUT = 512, 0.5
START = -1.0, -0.478, 0.425  # the corner's logit, then the angles down to the ceiling's line and the floor's


class HorizonNet(Network):
    outputs = "latitudes", "corner"

    def __init__(self, backbone: str, width: int = PUBLISHED_WIDTH, lstm: bool = True) -> None:
        super().__init__()
        self.name, self.width, self.columns = f"horizonnet-{backbone}{'' if lstm else '-no-lstm'}", width, width
        resnet = ResNet(backbone)
        self.feature_extractor = under("encoder", resnet)
        self.reduce_height_module = HeightReduction(resnet, width)
        features = self.reduce_height_module.features
        self.bi_rnn = nn.LSTM(features, HIDDEN, 2, dropout=DROPOUT, bidirectional=True) if lstm else None
        last = nn.Linear(2 * HIDDEN if lstm else HIDDEN, len(START) * STEP)
        last.bias = nn.Parameter(torch.tensor(START).repeat_interleave(STEP))
        self.dropout = nn.Dropout(DROPOUT)
        self.linear = last if lstm else nn.Sequential(nn.Linear(features, HIDDEN), nn.ReLU(), nn.Dropout(DROPOUT), last)

    @property
    def backbone(self) -> nn.Module:
        return self.feature_extractor

    def forward(self, photo: Tensor, tokens: Tensor | None = None) -> Prediction:
        x = self.reduce_height_module(self.feature_extractor(photo))
        # Autocast gives cuDNN's LSTM float16, whose gradients vanish, and bfloat16 rounds a latitude by half a pixel.
        with torch.autocast(photo.device.type, enabled=False):
            if self.bi_rnn is not None:
                x = self.dropout(self.bi_rnn(x.float().transpose(0, 1))[0]).transpose(0, 1)
            signals = self.linear(x.float()).unflatten(-1, (len(START), STEP)).transpose(1, 2).flatten(2)
        return Prediction(latitudes=-signals[:, 1:], corner=signals[:, 0])
