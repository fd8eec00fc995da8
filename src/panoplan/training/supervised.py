"""The objective for photos whose labels are known."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from panoplan.networks.head import ROW_ANGLE, patch_rays
from panoplan.networks.network import Prediction
from panoplan.training.loop import Batch

SURFACE_WEIGHTS = 0.5, 0.5, 1.0, 2.0, 2.0, 2.0  # in the order of Surface


def supervised(network: nn.Module, batch: Batch) -> dict[str, Tensor]:
    """Weighted losses, by name."""
    said: Prediction = network(batch["photo"], batch.get("tokens"))
    level, truth = batch["is_level"], batch["latitudes"]
    rise = torch.einsum("rck,bk->brc", patch_rays().to(truth.device), batch["up"])
    surfaces = F.cross_entropy(
        said.surfaces.float().permute(0, 3, 1, 2),
        batch["surfaces"].long(),
        truth.new_tensor(SURFACE_WEIGHTS),
        reduction="none",
    )
    log_height, spread = said.camera_height.unbind(1)
    return {
        "rows": 0.1 * _mean(_row_cross_entropy(said.rows, truth), level),
        "angle": 4 * _mean((said.latitudes - truth).abs(), level),
        "range": _mean((said.latitudes.tan() / truth.tan()).log().abs(), level),
        "corner": 0.3
        * _mean(F.binary_cross_entropy_with_logits(said.corner, batch["corner"], reduction="none"), level),
        "surfaces": 0.6 * _mean(surfaces, level),
        "height": 0.02 * _mean((log_height - batch["camera_height"].log()).abs() / spread + spread.log(), level),
        "up": 0.3 * _mean((said.rise - rise).square(), batch["is_room"] * (3 - 2.5 * level)),
        "room": 0.05 * F.binary_cross_entropy_with_logits(said.room, 0.998 * batch["is_room"] + 0.001),
    }


def _mean(loss: Tensor, weight: Tensor) -> Tensor:
    """Over everything, with a weight for each photo."""
    return (loss.reshape(len(weight), -1).mean(1) * weight).mean()


def _row_cross_entropy(rows: Tensor, latitudes: Tensor) -> Tensor:
    """Against the two rows on either side of the true line, in the shares that put their mean on it."""
    position = (latitudes.abs() / ROW_ANGLE - 0.5).clamp(0, rows.shape[2] - 1.001)[:, :, None]
    below = position.long()
    return -torch.lerp(rows.gather(2, below), rows.gather(2, below + 1), position - below)
