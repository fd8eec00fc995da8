"""What a network makes of level photos, and how good that is."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

import numpy as np
import torch

from panoplan.errors import PanoplanError
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.corners import Corners
from panoplan.geometry.layout import Layout
from panoplan.inference.horizonnet_walls import horizonnet_walls
from panoplan.inference.measuring import measure_view
from panoplan.inference.model import boundaries_of, model_of
from panoplan.inference.upright import LevelView
from panoplan.inference.walls import fit_walls
from panoplan.metrics import Scores, Summary, outline, score, summarise
from panoplan.networks.network import Network
from panoplan.plan.room import Room
from panoplan.training.data.levelled import Levelled
from panoplan.training.recipes import Walls

BATCH = 4


@torch.no_grad()
def read_boundaries(network: Network, photos: Sequence[Levelled]) -> list[Boundary]:
    device, boundaries = next(network.parameters()).device, []
    for first in range(0, len(photos), BATCH):
        pixels = torch.stack([photo.pixels(network.width) for photo in photos[first : first + BATCH]])
        boundaries += boundaries_of(network.eval()(pixels.to(device)))
    return boundaries


def layout_from(boundary: Boundary, walls: Walls) -> Layout:
    if walls == "raw":
        return outline(boundary)
    if walls == "auto" or walls == "box":
        return fit_walls(boundary, walls).layout
    return horizonnet_walls(boundary, cuboid=walls == "horizonnet-cuboid")


def summary_of(boundaries: Sequence[Boundary], photos: Sequence[Levelled], walls: Walls) -> Summary:
    return summarise(_score(boundary, photo, walls) for boundary, photo in zip(boundaries, photos, strict=True))


def _score(boundary: Boundary, photo: Levelled, walls: Walls) -> Scores:
    """In the label's own level frame, as `evaluate` scores."""
    label, photo_to_level = photo.label, photo.photo_to_level
    frame = photo_to_level if label.photo_to_level is None else label.photo_to_level
    truth = Corners(label.corners.ceiling @ frame.T, label.corners.floor @ frame.T)
    cuboid = walls == "horizonnet-cuboid"
    try:
        return score(Corners.of(layout_from(boundary, walls), photo_to_level @ frame.T), truth, cuboid=cuboid)
    except PanoplanError:
        return Scores.failed(truth)


@dataclass(frozen=True)
class Shift:
    """How one network's rooms differ from another's on the same photos. It needs no labels."""

    area: float  # the median ratio, less 1, at one camera height
    camera_height: float  # the same, of the estimate
    range_width: float  # the same, of the logarithmic width of the area's range
    openings: float  # the mean change in how many doors, windows and openings a room has


def shift_between(before: Network, after: Network, photos: Sequence[Levelled]) -> Shift:
    pairs = list(zip(_rooms(before, photos), _rooms(after, photos), strict=True))
    ratios = [_figures(new) / _figures(old) - 1 for old, new in pairs]
    area, camera_height, range_width = (float(median(column)) for column in zip(*ratios, strict=True))
    return Shift(
        area, camera_height, range_width, fmean(len(b.layout.openings) - len(a.layout.openings) for a, b in pairs)
    )


def _rooms(network: Network, photos: Sequence[Levelled]) -> list[Room]:
    model = model_of(network.eval())
    estimates = (model.estimate(photo.pixels(model.width).numpy()) for photo in photos)
    return [measure_view(LevelView(np.eye(3), estimate, from_lines=True), "auto") for estimate in estimates]


def _figures(room: Room) -> np.ndarray:
    return np.array(
        [room.area / room.camera_height**2, room.camera_height, np.log(room.area_range[1] / room.area_range[0])]
    )
