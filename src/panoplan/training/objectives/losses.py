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


def log_nearness(latitudes: Tensor) -> Tensor:
    """Of the wall, by each line, up to a constant for the line."""
    return latitudes.float().abs().clamp(MIN_LATITUDE, MAX_LATITUDE).tan().log()


def line_losses(said: Tensor, wanted: Tensor, weight: Tensor | float = 1.0, columns: Tensor | float = 1.0) -> Losses:
    """In angle, which favours near walls, and in range, which favours far ones. `columns` weighs each of those."""
    return {
        "angle": 4 * weighted_mean((said - wanted).abs() * columns, weight),
        "range": weighted_mean((log_nearness(said) - log_nearness(wanted)).abs() * columns, weight),
    }


def lines_apart(said: Tensor, wanted: Tensor) -> Tensor:
    return torch.stack(list(line_losses(said, wanted).values())).sum()


def label_losses(said: Prediction, target: Batch, weight: Tensor | float = 1.0) -> Losses:
    """For as much of a Target as the network predicts."""
    losses = line_losses(said.latitudes, target["latitudes"], weight)
    if said.corner is not None:
        peaks = torch.exp(-0.5 * (target["to_corner"] / CORNER_WIDTH) ** 2)
        losses["corner"] = 0.3 * weighted_mean(
            F.binary_cross_entropy_with_logits(said.corner, peaks, reduction="none"), weight
        )
    if said.surfaces is not None:
        logits, weights = said.surfaces.float().permute(0, 3, 1, 2), said.latitudes.new_tensor(SURFACE_WEIGHTS).float()
        surfaces = F.cross_entropy(logits, target["surfaces"].long(), weights, reduction="none")
        losses["surfaces"] = 0.6 * weighted_mean(surfaces, weight * target["knows_openings"])
    if said.camera_height is not None:
        log_height, spread = said.camera_height.unbind(1)
        surprise = (log_height - target["camera_height"].log()).abs() / spread + spread.log()
        losses["height"] = 0.02 * weighted_mean(surprise, weight * target["knows_height"])
    return losses
