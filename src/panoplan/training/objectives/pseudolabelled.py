"""The losses against pseudo-labels: panoplan's own, ray-casting's three weightings and 360-MLC's."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from panoplan.formats.mvl import COLUMNS
from panoplan.geometry.arrays import Floats
from panoplan.geometry.surfaces import Surface
from panoplan.labelling.planned import Planned
from panoplan.multiview.views import Labels
from panoplan.networks.network import Network
from panoplan.training.data.warp import warp_columns, warp_latitudes, warp_photos
from panoplan.training.loop import Batch, Losses, Pair
from panoplan.training.objectives.anchored import distillation_losses
from panoplan.training.objectives.consistency import Consistency, teacher_lines
from panoplan.training.objectives.losses import (
    MAX_LATITUDE,
    MIN_LATITUDE,
    MIN_ROWS,
    line_distance,
    line_losses,
    weighted_mean,
)

Weighting: TypeAlias = Literal["bounded", "none", "inverse-sigma", "distance", "360-mlc"]

EPSILON = 1e-6
FAIR_SIGMA = 0.08  # of a range: a label this uncertain has half the weight of a sure one
LONE_WEIGHT = 0.1  # of a label that rests on one view
OPENINGS_WEIGHT = 0.5
FAR_WEIGHTS = 0.7, 3.0  # the least and the most, which between them follow the range in camera heights


class PseudoLabel(NamedTuple):
    """A view's label, as one array holds it. Each has the batch first and the columns last."""

    latitudes: Tensor  # (2, columns)
    sigma: Tensor  # (2, columns)
    votes: Tensor  # (1, columns)
    height: Tensor  # (1, columns): the camera's, in the unit of ray-casting's sigma

    @staticmethod
    def packed(labels: Labels, view: int) -> Floats:
        height = np.full(labels.views.columns, labels.views.heights[view])
        return np.vstack(
            [labels.views.latitudes[view], labels.sigma[view], labels.votes[view], height], dtype=np.float32
        )

    @classmethod
    def of(cls, packed: Tensor, warp: Tensor, columns: int) -> Self:
        warped = torch.cat([warp_latitudes(packed[:, :2], warp), warp_columns(packed[:, 2:], warp)], 1)
        return cls(*F.interpolate(warped, columns, mode="linear").split([2, 2, 1, 1], 1))


def packed_openings(label: Planned | None) -> Floats:
    """(3, COLUMNS): the ways through, the windows, and 1 if other photos had a say in those."""
    return np.vstack([label.openings, np.full(COLUMNS, label.votes > 1)]) if label else np.zeros((3, COLUMNS))


@dataclass(frozen=True)
class PseudoLabelled:
    start: Network = field(repr=False)  # frozen
    weighting: Weighting
    kappa: float | None = None  # of the weighted distance loss; None for the authors' value on HM3D-MVL
    d_min: float | None = None
    consistency: Consistency = field(default_factory=Consistency)  # Mean Teacher, for photos that are alone

    def __call__(self, pair: Pair, batch: Batch, done: float) -> Losses:
        part = batch["unlabelled"]
        photo = warp_photos(part["photo"], part["warp"], part["gamma"])
        pred, label = pair.student(photo), PseudoLabel.of(part["pseudolabel"], part["warp"], pair.student.columns)
        if self.weighting != "bounded":
            in_depth = self.start.name.startswith("lgt-net") and self.weighting != "360-mlc"
            return (self._in_depth if in_depth else self._in_angle)(pred.latitudes.float(), label)
        losses = line_losses(pred.latitudes, label.latitudes, per_column=bounded_weights(pred.latitudes, label))
        if "alone" in part:
            lines = teacher_lines(pair, part, "mean-teacher", part["second_warp"], part["second_gamma"])
            losses["consistency"] = self.consistency.weight_at(done) * line_distance(
                pred.latitudes, lines, part["alone"]
            )
        if pred.surfaces is not None:
            losses["openings"] = OPENINGS_WEIGHT * openings_loss(pred.surfaces, part)
        if len(pred.given()) == 1:
            return losses
        with torch.no_grad():
            start_pred = self.start(photo).given()
        return losses | distillation_losses(pred.given(), start_pred, part)

    def _in_angle(self, pred: Tensor, label: PseudoLabel) -> Losses:
        angles = label.latitudes.abs()
        if self.weighting == "360-mlc":
            weights = (label.sigma + 0.001) ** -2
        else:
            exponent = -self._exponent(2 * angles / math.pi, kappa=1.1, d_min=1.0)
            weights = self._weights(label.sigma * angles.sin(), exponent)
        return {"angle": (weights * (pred - label.latitudes).abs()).mean()}

    def _in_depth(self, pred: Tensor, label: PseudoLabel) -> Losses:
        """LGT-Net's own outputs: the range in camera heights, and the ceiling's rise."""
        (depth, rise), (true_depth, true_rise) = _depth_and_rise(pred), _depth_and_rise(label.latitudes)
        weights = self._weights(label.sigma[:, 1], self._exponent(true_depth, kappa=0.5, d_min=3.0))
        return {"depth": (weights * (depth - true_depth).abs()).mean(), "rise": (rise - true_rise).abs().mean()}

    def _exponent(self, distance: Tensor, kappa: float, d_min: float) -> Tensor:
        return (kappa if self.kappa is None else self.kappa) * (
            distance - (d_min if self.d_min is None else self.d_min)
        )

    def _weights(self, sigma: Tensor, exponent: Tensor) -> Tensor:
        if self.weighting == "none":
            return torch.ones_like(sigma)
        variance = sigma**2 + EPSILON
        return variance.rsqrt() if self.weighting == "inverse-sigma" else exponent.clamp(max=30).exp() / variance


def bounded_weights(pred: Tensor, label: PseudoLabel) -> Tensor:
    """Far walls count for more and uncertain ones for less, but no column can take over: (batch, 1, columns).

    As in IoU, a column is as far as the farther of its two readings, so seeing through a near wall is costly too.
    """
    depth, pred_depth = (_depth_and_rise(lines.detach().float())[0][:, None] for lines in (label.latitudes, pred))
    precision = 1 / (1 + (label.sigma[:, 1:] / (depth * label.height) / FAIR_SIGMA) ** 2)
    return precision * (label.votes - 1).clamp(LONE_WEIGHT, 1) * depth.maximum(pred_depth).clamp(*FAR_WEIGHTS) / 1.5


def openings_loss(surfaces: Tensor, part: Batch) -> Tensor:
    """By column, since a plan knows where each opening is along its wall better than how high."""
    kinds, known = warp_columns(part["openings"], part["warp"]).split([2, 1], 1)
    cells = surfaces.float().softmax(-1)
    found = torch.stack([cells[..., Surface.DOOR] + cells[..., Surface.OPENING], cells[..., Surface.WINDOW]], 1)
    filled = found.topk(MIN_ROWS, 2).values.mean(2)
    return weighted_mean((filled - F.adaptive_avg_pool1d(kinds, filled.shape[-1])).square(), known.mean((1, 2)))


def _depth_and_rise(latitudes: Tensor) -> tuple[Tensor, Tensor]:
    above, below = latitudes.abs().clamp(MIN_LATITUDE, MAX_LATITUDE).tan().unbind(1)
    return 1 / below, (above / below).mean(1)
