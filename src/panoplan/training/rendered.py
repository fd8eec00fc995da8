"""The objective for rendered samples, whose labels are exact and complete."""

import torch
from torch import Tensor
from torch.nn import functional as F

from panoplan.geometry.surfaces import Surface
from panoplan.networks.head import ROW_ANGLE, patch_rays
from panoplan.training.loop import Batch, Losses, Pair
from panoplan.training.objectives.losses import MIN_ROWS, label_losses, weighted_mean


def learn_rendered(pair: Pair, batch: Batch, done: float) -> Losses:
    pred, level, room = pair.student(batch["photo"], batch.get("tokens")), batch["is_level"], batch["is_room"]
    rise = torch.einsum("rck,bk->brc", patch_rays().to(level.device), batch["up"])
    return label_losses(pred, batch, level) | {
        "openings": 0.15 * _missed_overlap(pred.surfaces, batch["surfaces"], level),
        "rows": 0.1 * weighted_mean(_row_cross_entropy(pred.rows, batch["latitudes"]), level),
        "up": 0.3 * weighted_mean((pred.rise - rise).square(), room * (3 - 2.5 * level)),
        "room": 0.05 * F.binary_cross_entropy_with_logits(pred.room, 0.998 * room + 0.001),
    }


def _missed_overlap(logits: Tensor, surfaces: Tensor, weight: Tensor) -> Tensor:
    """One less the Dice overlap of the columns that each kind of opening fills.

    Each column counts alike, so a far door matters more here than it does in a loss over cells.
    """
    kinds = slice(Surface.DOOR, None)
    pred, true = logits.float().softmax(-1)[..., kinds], F.one_hot(surfaces.long(), len(Surface))[..., kinds].float()
    pred, true = (cells.topk(MIN_ROWS, 1).values.mean(1) * weight[:, None, None] for cells in (pred, true))
    return 1 - (2 * (pred * true).sum() + 1) / (pred.square().sum() + true.square().sum() + 1)


def _row_cross_entropy(rows: Tensor, latitudes: Tensor) -> Tensor:
    """Against the two rows on either side of the true line, in the shares that put their mean on it."""
    position = (latitudes.abs() / ROW_ANGLE - 0.5).clamp(0, rows.shape[2] - 1.001)[:, :, None]
    below = position.long()
    return -torch.lerp(rows.gather(2, below), rows.gather(2, below + 1), position - below)
