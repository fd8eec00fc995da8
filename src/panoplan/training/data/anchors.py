"""Targets for unlabelled photos that cannot drift: the walls that the starting model's views of a photo agree on."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from panoplan.geometry.boundary import Boundary
from panoplan.inference.walls import fit_walls
from panoplan.networks.network import Network
from panoplan.training.data.batches import fixed_view
from panoplan.training.data.levelled import Levelled
from panoplan.training.data.prepared import keep_target
from panoplan.training.data.warp import Augmentation, inverse, warp_columns, warp_latitudes, warp_photos

VIEWS = 4
DEFAULT_SIGMA = np.radians(1)  # for a network that does not state its own


@dataclass(frozen=True)
class Anchoring:
    start: Network
    augmentation: Augmentation
    folder: Path

    def __call__(self, photo: Levelled) -> None:
        """Keep the photo's anchor: ceiling and floor latitudes, (2, columns)."""
        if not (self.folder / f"{photo.key}.npy").exists():
            keep_target(fitted_lines(self.consensus(photo)), self.folder, photo.key)

    @torch.no_grad()
    def consensus(self, photo: Levelled) -> Boundary:
        """The mean of the views' lines by their uncertainty, with an uncertainty that takes in their disagreement."""
        device = next(self.start.parameters()).device
        views = [fixed_view(photo, view, self.augmentation) for view in range(self.augmentation.views or VIEWS)]
        warp, gamma = (torch.tensor(np.array(part, np.float32), device=device) for part in zip(*views, strict=True))
        pixels = photo.pixels(self.start.width).to(device).expand(len(views), -1, -1, -1)
        pred = self.start(warp_photos(pixels, warp, gamma))
        lines = warp_latitudes(pred.latitudes, inverse(warp)).cpu().numpy()
        predicted = torch.full_like(pred.latitudes, DEFAULT_SIGMA) if pred.doubts is None else pred.doubts
        sigmas = warp_columns(predicted, inverse(warp)).cpu().numpy()
        ceiling, floor = np.average(lines, 0, weights=1 / sigmas)
        ceiling_sigma, floor_sigma = np.hypot(sigmas.mean(0), lines.std(0))
        return Boundary(ceiling, floor, ceiling_sigma, floor_sigma, np.zeros(len(floor)))


def fitted_lines(boundary: Boundary) -> np.ndarray:
    """Those of the fitted walls, but the ceiling's own where it is not flat."""
    fit = fit_walls(boundary)
    walls = fit.layout.boundary(len(boundary.corner))
    return np.array([(walls if fit.flat_ceiling else boundary).ceiling_latitude, walls.floor_latitude])
