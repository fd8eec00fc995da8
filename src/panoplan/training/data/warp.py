"""Stretch, turn and mirror a room, in its photo and its boundaries alike, for a whole batch on its device.

A warp is a 2 x 2 matrix that takes a point of the floor plan to its new place. Heights stay as they are.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import bearing_of, column_longitudes, row_latitudes


@dataclass(frozen=True)
class Augmentation:
    stretch: tuple[float, float] = (0.8, 1.25)  # along each of the photo's axes
    gamma: tuple[float, float] = (0.75, 1.33)
    square_on: float = 0.5  # the share of turns that are whole quarters, as those between levelled photos are
    views: int | None = None  # of each photo, where they are encoded once and kept; None for a new one every time

    def draw(self, rng: np.random.Generator, mirrored: bool) -> tuple[Floats, float]:
        """A warp and a gamma."""
        quarters = rng.integers(4) if rng.random() < self.square_on else rng.uniform(0, 4)
        stretch = np.diag(rng.uniform(*self.stretch, 2) * (-1 if mirrored else 1, 1))
        return about_z(quarters * np.pi / 2)[:2, :2] @ stretch, float(np.exp(rng.uniform(*np.log(self.gamma))))


def warp_layout(layout: Layout, warp: Floats) -> Layout:
    moved, count = replace(layout, floor=layout.floor @ warp.T), len(layout.floor)
    lengths, openings = moved.wall_lengths, []
    mirrored = np.linalg.det(warp) < 0
    for opening in layout.openings:
        wall = opening.wall
        start, end = (at * lengths[wall] / layout.wall_lengths[wall] for at in (opening.start, opening.end))
        if mirrored:
            wall, start, end = (count - 2 - wall) % count, lengths[wall] - end, lengths[wall] - start
        openings.append(replace(opening, wall=wall, start=start, end=end))
    return replace(moved, floor=moved.floor[::-1] if mirrored else moved.floor, openings=tuple(openings))


@torch.autocast("cuda", enabled=False)
@torch.autocast("cpu", enabled=False)
def warp_photos(photo: Tensor, warp: Tensor, gamma: Tensor | None = None) -> Tensor:
    """Bytes (batch, height, width, 3) in and out."""
    _, height, width, _ = photo.shape
    longitude, zoom = _sources(warp, width)
    slope = torch.tensor(np.tan(row_latitudes(height)), dtype=warp.dtype, device=warp.device)
    latitude = (slope[:, None] / zoom[:, None]).atan()
    warped = _sample(photo.permute(0, 3, 1, 2).float(), longitude[:, None], -latitude / (math.pi / 2))
    if gamma is not None:
        warped = 255 * (warped / 255) ** gamma[:, None, None, None]
    return warped.round().to(torch.uint8).permute(0, 2, 3, 1)


@torch.autocast("cuda", enabled=False)
@torch.autocast("cpu", enabled=False)
def warp_columns(values: Tensor, warp: Tensor) -> Tensor:
    """Carry (batch, kinds, columns) along with their columns."""
    longitude, _ = _sources(warp, values.shape[-1])
    return _sample(values.float()[:, :, None], longitude[:, None], longitude.new_zeros(()))[:, :, 0]


@torch.autocast("cuda", enabled=False)
@torch.autocast("cpu", enabled=False)
def warp_latitudes(latitudes: Tensor, warp: Tensor) -> Tensor:
    """(batch, 2, columns) in and out."""
    return (warp_columns(latitudes, warp).tan() * _sources(warp, latitudes.shape[-1])[1][:, None]).atan()


def inverse(warp: Tensor) -> Tensor:
    """The inverse, written out: torch's waits for the GPU, and its first call is not safe from several threads."""
    a, b, c, d = warp.flatten(1).unbind(1)
    return (torch.stack([d, -b, -c, a], 1) / (a * d - b * c)[:, None]).reshape(warp.shape)


def _sources(warp: Tensor, columns: int) -> tuple[Tensor, Tensor]:
    """The longitude that each new column shows, and how many times nearer all that it shows has come."""
    bearings = torch.tensor(bearing_of(column_longitudes(columns)), dtype=warp.dtype, device=warp.device)
    # A matrix product rounds differently in batches of different sizes, and a kept view is known by its exact pixels.
    x, y = (inverse(warp)[:, :, None] * bearings).sum(-1).unbind(1)
    return torch.atan2(x, y), torch.hypot(x, y)


def _sample(maps: Tensor, longitude: Tensor, down: Tensor) -> Tensor:
    """Bilinearly, across the seam. `down` runs from -1 at the top of the maps to 1 at the bottom."""
    width = maps.shape[-1]
    ring = torch.cat([maps[..., -1:], maps, maps[..., :1]], -1)
    grid = torch.stack(torch.broadcast_tensors(longitude / math.pi * width / (width + 2), down), -1)
    return F.grid_sample(ring, grid, padding_mode="border", align_corners=False)
