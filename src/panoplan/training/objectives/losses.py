"""Losses of a Prediction. Each `weight` has a value for each photo."""

import torch
from torch import Tensor
from torch.nn import functional as F

from panoplan.geometry.layout import CORNER_WIDTH
from panoplan.networks.network import Prediction
from panoplan.training.loop import Batch, Losses

SURFACE_WEIGHTS = 0.5, 0.5, 1.0, 2.0, 2.0, 2.0  # in the order of Surface
MIN_LATITUDE, MAX_LATITUDE = 0.01, 1.55  # keep the logarithm of a wild line's range finite


def weighted_mean(loss: Tensor, weight: Tensor | float) -> Tensor:
    return (loss.reshape(len(loss), -1).mean(1) * weight).mean()


def log_inverse_range(latitudes: Tensor) -> Tensor:
    """Of the wall, by each line, up to a constant for the line."""
    return latitudes.float().abs().clamp(MIN_LATITUDE, MAX_LATITUDE).tan().log()


def line_losses(pred: Tensor, target: Tensor, weight: Tensor | float = 1.0, columns: Tensor | float = 1.0) -> Losses:
    """In angle, which favours near walls, and in range, which favours far ones. `columns` weighs each of those."""
    return {
        "angle": 4 * weighted_mean((pred - target).abs() * columns, weight),
        "range": weighted_mean((log_inverse_range(pred) - log_inverse_range(target)).abs() * columns, weight),
    }


def lines_apart(pred: Tensor, target: Tensor) -> Tensor:
    return torch.stack(list(line_losses(pred, target).values())).sum()


def label_losses(pred: Prediction, target: Batch, weight: Tensor | float = 1.0) -> Losses:
    """For as much of a Target as the network predicts."""
    losses = line_losses(pred.latitudes, target["latitudes"], weight)
    if pred.corner is not None:
        peaks = torch.exp(-0.5 * (target["to_corner"] / CORNER_WIDTH) ** 2)
        losses["corner"] = 0.3 * weighted_mean(
            F.binary_cross_entropy_with_logits(pred.corner, peaks, reduction="none"), weight
        )
    if pred.surfaces is not None:
        logits, weights = pred.surfaces.float().permute(0, 3, 1, 2), pred.latitudes.new_tensor(SURFACE_WEIGHTS).float()
        surfaces = F.cross_entropy(logits, target["surfaces"].long(), weights, reduction="none")
        losses["surfaces"] = 0.6 * weighted_mean(surfaces, weight * target["knows_openings"])
    if pred.camera_height is not None:
        log_height, spread = pred.camera_height.unbind(1)
        surprise = (log_height - target["camera_height"].log()).abs() / spread + spread.log()
        losses["height"] = 0.02 * weighted_mean(surprise, weight * target["knows_height"])
    return losses
