"""The default objective: improve a model's lines, and leave all else that it knows where it was.

A teacher that only follows its student has nothing to return to, so any bias between their two views of a photo adds
up for as long as training lasts. Here the student is also pulled towards anchors that never move.
"""

from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn import functional as F

from panoplan.geometry.surfaces import Surface
from panoplan.networks.network import Network, Prediction
from panoplan.training.data.warp import warp_latitudes, warp_photos
from panoplan.training.loop import Batch, Losses, Pair
from panoplan.training.objectives.consistency import Consistency, Method, teacher_lines
from panoplan.training.objectives.losses import WEIGHTS, label_losses, line_distance, weighted_mean


@dataclass(frozen=True)
class Anchored:
    start: Network = field(repr=False)  # frozen
    method: Method
    consistency: Consistency
    anchor_weight: float

    def __call__(self, pair: Pair, batch: Batch, done: float) -> Losses:
        losses: Losses = {}
        for name, part in batch.items():
            photo = warp_photos(part["photo"], part["warp"], part["gamma"])
            pred = pair.student(photo)
            with torch.no_grad():
                start_pred = self.start(photo)
            own = label_losses(pred, part) if name == "labelled" else self._unlabelled(pair, pred, part, done)
            losses |= {
                f"{name}/{kind}": loss
                for kind, loss in (own | distillation_losses(pred.given(), start_pred.given(), part)).items()
            }
        return losses

    def _unlabelled(self, pair: Pair, pred: Prediction, part: Batch, done: float) -> Losses:
        losses = {}
        if self.anchor_weight:
            anchor = warp_latitudes(part["anchor"], part["warp"])
            losses["anchor"] = self.anchor_weight * line_distance(pred.latitudes, anchor)
        if self.consistency.weight:
            other = teacher_lines(pair, part, self.method, part["second_warp"], part["second_gamma"])
            losses["consistency"] = self.consistency.weight_at(done) * line_distance(pred.latitudes, other)
        return losses


def distillation_losses(pred: dict[str, Tensor], start_pred: dict[str, Tensor], part: Batch) -> Losses:
    """Ties each output that the photos have no label for to what the starting model says of the same picture."""
    losses = {}
    if "corner" in pred and "to_corner" not in part:
        corners = F.mse_loss(pred["corner"].sigmoid(), start_pred["corner"].sigmoid())
        losses["distilled corner"] = WEIGHTS.distilled_corner * corners
    if "surfaces" not in pred:
        return losses
    now, before = (_openings(outputs["surfaces"]) for outputs in (pred, start_pred))
    surfaces = F.kl_div(now, before, reduction="none", log_target=True).sum(-1)
    (height, spread), (old_height, old_spread) = (outputs["camera_height"].unbind(1) for outputs in (pred, start_pred))
    heights = WEIGHTS.distilled_height * (height - old_height).abs()
    heights = heights + WEIGHTS.distilled_height_spread * (spread / old_spread).log().abs()
    rise, room = (F.mse_loss(pred[name], start_pred[name]) for name in ("rise", "room"))
    return losses | {
        "distilled surfaces": WEIGHTS.distilled_surfaces * weighted_mean(surfaces, 1 - part.get("knows_openings", 0)),
        "distilled height": weighted_mean(heights, 1 - part.get("knows_height", 0)),
        "distilled sigma": WEIGHTS.distilled_sigma * F.l1_loss(pred["doubts"].log(), start_pred["doubts"].log()),
        "distilled up": WEIGHTS.distilled_rise * rise + WEIGHTS.distilled_room * room,
    }


def _openings(surfaces: Tensor) -> Tensor:
    """Log probabilities, with floor, ceiling and wall as one, so that the lines between those are free to move."""
    plain, pierced = surfaces.float()[..., : Surface.DOOR], surfaces.float()[..., Surface.DOOR :]
    return torch.cat([plain.logsumexp(-1, keepdim=True), pierced], -1).log_softmax(-1)
