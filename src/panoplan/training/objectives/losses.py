"""Losses of a Prediction. Each `per_photo` weighs the photos of its batch."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from panoplan.geometry.layout import CORNER_WIDTH
from panoplan.networks.network import Prediction
from panoplan.training.loop import Batch, Losses

SURFACE_WEIGHTS = 0.5, 0.5, 1.0, 2.0, 2.0, 2.0  # in the order of Surface
MIN_ROWS = 6  # of the map, that an opening must fill for its column to count in full
MIN_LATITUDE, MAX_LATITUDE = 0.01, 1.55  # keep the logarithm of a wild line's range finite


@dataclass(frozen=True)
class LossWeights:
    angle: float = 4.0
    range: float = 1.0
    corner: float = 0.3
    surfaces: float = 0.6
    height: float = 0.02
    # Of outputs that have no label, against the starting model's.
    distilled_corner: float = 1.0
    distilled_surfaces: float = 2.0
    distilled_height: float = 0.25
    distilled_height_spread: float = 0.05
    distilled_sigma: float = 0.05
    distilled_rise: float = 1.0
    distilled_room: float = 0.002


WEIGHTS = LossWeights()


def weighted_mean(loss: Tensor, per_photo: Tensor | float) -> Tensor:
    return (loss.reshape(len(loss), -1).mean(1) * per_photo).mean()


def log_inverse_range(latitudes: Tensor) -> Tensor:
    """Of the wall, by each line, up to a constant for the line."""
    return latitudes.float().abs().clamp(MIN_LATITUDE, MAX_LATITUDE).tan().log()


def line_losses(
    pred: Tensor, target: Tensor, per_photo: Tensor | float = 1.0, per_column: Tensor | float = 1.0
) -> Losses:
    """In angle, which favours near walls, and in range, which favours far ones. `per_column` weighs the columns."""
    angles, ranges = (pred - target).abs(), (log_inverse_range(pred) - log_inverse_range(target)).abs()
    return {
        "angle": WEIGHTS.angle * weighted_mean(angles * per_column, per_photo),
        "range": WEIGHTS.range * weighted_mean(ranges * per_column, per_photo),
    }


def line_distance(pred: Tensor, target: Tensor, per_photo: Tensor | float = 1.0) -> Tensor:
    return torch.stack(list(line_losses(pred, target, per_photo).values())).sum()


def label_losses(pred: Prediction, target: Batch, per_photo: Tensor | float = 1.0) -> Losses:
    """For as much of a Target as the network predicts."""
    losses = line_losses(pred.latitudes, target["latitudes"], per_photo)
    if pred.corner is not None:
        peaks = torch.exp(-0.5 * (target["to_corner"] / CORNER_WIDTH) ** 2)
        losses["corner"] = WEIGHTS.corner * weighted_mean(
            F.binary_cross_entropy_with_logits(pred.corner, peaks, reduction="none"), per_photo
        )
    if pred.surfaces is not None:
        logits, weights = pred.surfaces.float().permute(0, 3, 1, 2), pred.latitudes.new_tensor(SURFACE_WEIGHTS).float()
        surfaces = F.cross_entropy(logits, target["surfaces"].long(), weights, reduction="none")
        losses["surfaces"] = WEIGHTS.surfaces * weighted_mean(surfaces, per_photo * target["knows_openings"])
    if pred.camera_height is not None:
        log_height, spread = pred.camera_height.unbind(1)
        surprise = (log_height - target["camera_height"].log()).abs() / spread + spread.log()
        losses["height"] = WEIGHTS.height * weighted_mean(surprise, per_photo * target["knows_height"])
    return losses
