"""SSLayout360's objective (Tran, 2021), and HorizonNet's own for the supervised baseline."""

import math
from dataclasses import dataclass

from torch import Tensor
from torch.nn import functional as F

from panoplan.networks.network import Prediction
from panoplan.training.data.warp import warp_photos
from panoplan.training.loop import Batch, Losses, Pair
from panoplan.training.objectives.consistency import Consistency, Method, teacher_prediction

CORNER_DECAY, CORNER_COLUMN = 0.96, math.tau / 1024  # the corner signal falls by this factor over this angle


@dataclass(frozen=True)
class SSLayout:
    method: Method
    consistency: Consistency

    def __call__(self, pair: Pair, batch: Batch, done: float) -> Losses:
        losses = {}
        if part := batch.get("labelled"):
            pred = pair.student(warp_photos(part["photo"], part["warp"], part["gamma"]))
            corner = CORNER_DECAY ** (part["to_corner"] / CORNER_COLUMN)
            losses["labelled"] = (_baseline if self.method == "supervised" else _distance)(
                pred, part["latitudes"], corner
            )
        if part := batch.get("unlabelled"):
            pred = pair.student(warp_photos(part["photo"], part["warp"]))
            other = teacher_prediction(
                pair, warp_photos(part["photo"], part["warp"], part["gamma"]), self.method, dropout=True
            )
            corners = None if other.corner is None else other.corner.sigmoid()
            losses["consistency"] = self.consistency.weight_at(done) * _distance(pred, other.latitudes, corners)
        return losses


def _baseline(pred: Prediction, latitudes: Tensor, corner: Tensor) -> Tensor:
    """L1 over both lines together, and cross-entropy on the corners."""
    lines = (pred.latitudes - latitudes).abs().mean()
    return lines if pred.corner is None else lines + F.binary_cross_entropy_with_logits(pred.corner, corner)


def _distance(pred: Prediction, latitudes: Tensor, corner: Tensor | None) -> Tensor:
    """The paper's equations 3 and 4: L1 on each line, and the Brier score on the corners."""
    lines = (pred.latitudes - latitudes).abs().mean((0, 2)).sum()
    return lines if pred.corner is None or corner is None else lines + (pred.corner.sigmoid() - corner).square().mean()
