"""The objective for rendered samples, whose labels are exact and complete."""

import torch
from torch import Tensor
from torch.nn import functional as F

from panoplan.networks.head import ROW_ANGLE, patch_rays
from panoplan.training.loop import Batch, Losses, Pair
from panoplan.training.losses import label_losses, weighted_mean


def learn_rendered(pair: Pair, batch: Batch, done: float) -> Losses:
    said, level, room = pair.student(batch["photo"], batch.get("tokens")), batch["is_level"], batch["is_room"]
    rise = torch.einsum("rck,bk->brc", patch_rays().to(level.device), batch["up"])
    return label_losses(said, batch, level) | {
        "rows": 0.1 * weighted_mean(_row_cross_entropy(said.rows, batch["latitudes"]), level),
        "up": 0.3 * weighted_mean((said.rise - rise).square(), room * (3 - 2.5 * level)),
        "room": 0.05 * F.binary_cross_entropy_with_logits(said.room, 0.998 * room + 0.001),
    }


def _row_cross_entropy(rows: Tensor, latitudes: Tensor) -> Tensor:
    """Against the two rows on either side of the true line, in the shares that put their mean on it."""
    position = (latitudes.abs() / ROW_ANGLE - 0.5).clamp(0, rows.shape[2] - 1.001)[:, :, None]
    below = position.long()
    return -torch.lerp(rows.gather(2, below), rows.gather(2, below + 1), position - below)
