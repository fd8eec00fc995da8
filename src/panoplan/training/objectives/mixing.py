"""Mean Teacher for a network that starts from ImageNet, with a much harder picture for the student than the teacher.

In SSLayout360 the two see nearly the same picture, so in a short run consistency does little but hold the student back
with its teacher. Here the teacher sees each photo plainly. The student sees it stretched, recoloured and with a sector
of another room in it, and can agree only by reading each wall where it stands.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from panoplan.networks.network import Prediction
from panoplan.training.data.warp import warp_photos
from panoplan.training.loop import Batch, Losses, Pair
from panoplan.training.objectives.consistency import Consistency, Method, teacher_lines
from panoplan.training.objectives.losses import label_losses, line_distance

SECTOR = 1 / 8, 1 / 2  # the least and the most of a photo's columns that another's replace
SATURATION, CONTRAST, TINT = (0, 1.5), (0.6, 1.4), (0.8, 1.2)  # the ranges of each factor


@dataclass(frozen=True)
class Mixing:
    method: Method
    consistency: Consistency

    def __call__(self, pair: Pair, batch: Batch, done: float) -> Losses:
        labelled, weight = batch["labelled"], self.consistency.weight_at(done)
        photo = warp_photos(labelled["photo"], labelled["warp"], labelled["gamma"])
        if not (weight and "unlabelled" in batch):
            return label_losses(pair.student(photo), labelled)
        strong, target = self._strong_view(pair, batch["unlabelled"])
        pred = pair.student(torch.cat([photo, strong]))  # at once, so that both share batch norm's statistics
        first = Prediction(**{name: value[: len(photo)] for name, value in pred.given().items()})
        consistency = weight * line_distance(pred.latitudes[len(photo) :], target)
        return label_losses(first, labelled) | {"consistency": consistency}

    def _strong_view(self, pair: Pair, part: Batch) -> tuple[Tensor, Tensor]:
        """The student's pictures, and the lines that the teacher expects of them."""
        turn = F.normalize(part["second_warp"], dim=1)  # without its stretch
        lines = teacher_lines(pair, part, self.method, turn)
        return spliced(recoloured(warp_photos(part["photo"], part["warp"], part["gamma"])), lines)


def recoloured(photo: Tensor) -> Tensor:
    """Bytes (batch, height, width, 3) in and out, with other hues, saturation, contrast and tint."""

    def factor(limits: tuple[float, float], channels: int = 1) -> Tensor:
        return torch.empty(len(photo), 1, 1, channels, device=photo.device).uniform_(*limits)

    colours = photo.float()[..., torch.randperm(3, device=photo.device)]
    colours = torch.lerp(colours.mean(-1, keepdim=True), colours, factor(SATURATION))
    colours = torch.lerp(colours.mean((1, 2, 3), keepdim=True), colours, factor(CONTRAST))
    return (colours * factor(TINT, 3)).clamp(0, 255).to(torch.uint8)


def spliced(photo: Tensor, latitudes: Tensor) -> tuple[Tensor, Tensor]:
    """Each photo of a batch, and its lines, with a sector of the one before in place of its own."""
    width = photo.shape[2]
    common = math.gcd(width, latitudes.shape[-1])  # so that a sector ends between columns of both
    start, share = torch.rand(2, len(photo), 1, device=photo.device)
    around = (torch.arange(common, device=photo.device) / common + start) % 1
    taken = around < SECTOR[0] + share * (SECTOR[1] - SECTOR[0])
    in_photo, in_lines = (taken.repeat_interleave(size // common, 1) for size in (width, latitudes.shape[-1]))
    return (
        photo.roll(1, 0).where(in_photo[:, None, :, None], photo),
        latitudes.roll(1, 0).where(in_lines[:, None], latitudes),
    )
