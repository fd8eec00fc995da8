"""What the teacher adds to training."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import torch
from torch import Tensor

from panoplan.networks.network import Prediction
from panoplan.training.data.warp import inverse, warp_latitudes, warp_photos
from panoplan.training.loop import Batch, Pair

Method: TypeAlias = Literal["supervised", "mean-teacher", "pi"]


@dataclass(frozen=True)
class Consistency:
    weight: float = 1.0  # the paper's λ
    ramp_up: float = 0.3  # the share of the run over which it rises from nearly nothing
    delay: float = 0.0  # the share before that, in which the labels alone teach

    def weight_at(self, done: float) -> float:
        if (since := done - self.delay) < 0:
            return 0.0
        return self.weight * (math.exp(-5 * (1 - since / self.ramp_up) ** 2) if since < self.ramp_up else 1)


def teacher_prediction(pair: Pair, photo: Tensor, method: Method, *, dropout: bool) -> Prediction:
    """The teacher's, held fixed. In the Π-model it is the student's own, and has a gradient."""
    if method == "pi":
        return pair.student(photo)
    with torch.no_grad():
        return pair.teacher.train(dropout)(photo)


def teacher_lines(pair: Pair, part: Batch, method: Method, warp: Tensor, gamma: Tensor | None = None) -> Tensor:
    """The teacher's lines for another view of the photos, carried into the view that the student has."""
    lines = teacher_prediction(pair, warp_photos(part["photo"], warp, gamma), method, dropout=False).latitudes
    with torch.autocast(warp.device.type, enabled=False):
        return warp_latitudes(lines, part["warp"] @ inverse(warp))
