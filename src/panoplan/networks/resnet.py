"""ResNet-18, 34 and 50 for panoramas, under HorizonNet's names for their weights."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from panoplan.networks.encoder import MEAN, SPREAD
from panoplan.networks.ring import ring_convolution

BLOCKS = {"resnet18": (2, 2, 2, 2), "resnet34": (3, 4, 6, 3), "resnet50": (3, 4, 6, 3)}  # in each stage
STRIDES = 4, 8, 16, 32  # of each stage's map, in pixels of the photo
PUBLISHED = "timm/{}.tv_in1k"  # torchvision's first ImageNet weights, BSD-3-Clause


def _shortcut(before: int, after: int, stride: int) -> nn.Module:
    if before == after and stride == 1:
        return nn.Identity()
    return nn.Sequential(nn.Conv2d(before, after, 1, stride, bias=False), nn.BatchNorm2d(after))


class BasicBlock(nn.Module):
    def __init__(self, before: int, after: int, stride: int) -> None:
        super().__init__()
        self.conv1, self.bn1 = ring_convolution(before, after, stride=stride), nn.BatchNorm2d(after)
        self.conv2, self.bn2 = ring_convolution(after, after), nn.BatchNorm2d(after)
        self.downsample = _shortcut(before, after, stride)

    def forward(self, x: Tensor) -> Tensor:
        inner = self.bn1(self.conv1(x)).relu_()
        return self.bn2(self.conv2(inner)).add_(self.downsample(x)).relu_()


class Bottleneck(nn.Module):
    def __init__(self, before: int, after: int, stride: int) -> None:
        super().__init__()
        narrow = after // 4
        self.conv1, self.bn1 = nn.Conv2d(before, narrow, 1, bias=False), nn.BatchNorm2d(narrow)
        self.conv2, self.bn2 = ring_convolution(narrow, narrow, stride=stride), nn.BatchNorm2d(narrow)
        self.conv3, self.bn3 = nn.Conv2d(narrow, after, 1, bias=False), nn.BatchNorm2d(after)
        self.downsample = _shortcut(before, after, stride)

    def forward(self, x: Tensor) -> Tensor:
        inner = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_())).relu_()
        return self.bn3(self.conv3(inner)).add_(self.downsample(x)).relu_()


class ResNet(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        block, first = (Bottleneck, 256) if name == "resnet50" else (BasicBlock, 64)
        self.name, self.channels = name, [first * 2**stage for stage in range(4)]
        self.conv1, self.bn1 = ring_convolution(3, 64, 7, 2), nn.BatchNorm2d(64)
        self.layer1, self.layer2, self.layer3, self.layer4 = (
            nn.Sequential(block(before, after, stride), *(block(after, after, 1) for _ in range(count - 1)))
            for before, after, stride, count in zip(
                [64, *self.channels[:-1]], self.channels, (1, 2, 2, 2), BLOCKS[name], strict=True
            )
        )
        self.mean = nn.Buffer(torch.tensor(MEAN), persistent=False)
        self.spread = nn.Buffer(torch.tensor(SPREAD), persistent=False)

    def forward(self, photo: Tensor) -> list[Tensor]:
        """Bytes (batch, rows, columns, 3) to each stage's map, (batch, channels, rows / stride, columns / stride)."""
        x = ((photo.float().contiguous() - self.mean) / self.spread).permute(0, 3, 1, 2)
        x = F.max_pool2d(self.bn1(self.conv1(x)).relu_(), 3, 2, 1)  # the published networks do not wrap here
        maps = []
        for stage in self.layer1, self.layer2, self.layer3, self.layer4:
            x = stage(x)
            maps.append(x)
        return maps

    def start_from_imagenet(self) -> None:
        published = load_file(hf_hub_download(PUBLISHED.format(self.name), "model.safetensors"))
        wrapping = {
            name for name, module in self.named_modules() if isinstance(module, nn.Conv2d) and module.padding[0]
        }
        renamed = {f"{name.removesuffix('.1')}.weight": f"{name}.weight" for name in wrapping}
        self.load_state_dict(
            {renamed.get(name, name): value for name, value in published.items() if not name.startswith("fc.")}
        )
