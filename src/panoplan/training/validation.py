"""What a network makes of level photos, and how good that is."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean, median
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
import torch

from panoplan.errors import PanoplanError
from panoplan.formats.datasets.scenes import Scene
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.corners import Corners
from panoplan.geometry.layout import Layout
from panoplan.geometry.lines import resampled
from panoplan.inference.horizonnet_walls import horizonnet_walls
from panoplan.inference.measuring import measure_view
from panoplan.inference.model import boundaries_of, model_of
from panoplan.inference.upright import LevelView
from panoplan.inference.walls import fit_walls
from panoplan.labelling.estimating import Estimator
from panoplan.labelling.rooms import rooms_of
from panoplan.labelling.scoring import VisibleScores, score_views, truths_of
from panoplan.metrics import Scores, outline, score, summarise
from panoplan.metrics.visible import visible_overlap
from panoplan.multiview.entropy import mlc_entropy
from panoplan.multiview.views import Views
from panoplan.networks.network import Network
from panoplan.plan.room import Room
from panoplan.training.data.levelled import Levelled
from panoplan.training.data.prepared import Prepared

Walls: TypeAlias = Literal["auto", "box", "raw", "horizonnet", "horizonnet-cuboid"]
Metrics: TypeAlias = dict[str, Any]  # by metric, as a report's JSON has them

BATCH = 4


@dataclass(frozen=True)
class ByLabels:
    """A validator: it scores a network's boundaries of the validation photos, and ranks such scores."""

    walls: Walls
    name: ClassVar = "validation"

    def __call__(self, boundaries: Sequence[Boundary], data: Prepared) -> Metrics:
        return scores_of(boundaries, data.valid, self.walls)

    def rank(self, metrics: Metrics) -> float:
        return metrics["iou_3d"]

    def describe(self, before: Metrics, after: Metrics, data: Prepared) -> str:
        change = f"from {before['iou_3d']:.1%} to {after['iou_3d']:.1%}"
        return f"3D IoU on {len(data.valid)} validation photos went {change}."


@dataclass(frozen=True)
class ByPseudoLabels:
    """They stay as the start made them, so shrinking rooms gains no IoU. It does lower 360-MLC's entropy."""

    by_entropy: bool
    walls: ClassVar[Walls] = "raw"
    name: ClassVar = "held_out"

    def __call__(self, boundaries: Sequence[Boundary], data: Prepared) -> Metrics:
        targets = [data.target("pseudolabel", photo)[:2] for photo in data.valid]
        preds = [resampled(boundary.latitudes, targets[0].shape[1]) for boundary in boundaries]
        in_turn, poses = iter(preds), (room.poses for room in data.valid_rooms)
        rooms = (Views(at[:, :2], at[:, 2], at[:, 3], np.array(list(islice(in_turn, len(at))))) for at in poses)
        return {
            "iou_3d": fmean(visible_overlap(*pair).iou_3d for pair in zip(preds, targets, strict=True)),
            "entropy": fmean(map(mlc_entropy, rooms)),
        }

    def rank(self, metrics: Metrics) -> float:
        return -metrics["entropy"] if self.by_entropy else metrics["iou_3d"]

    def describe(self, before: Metrics, after: Metrics, data: Prepared) -> str:
        return (
            f"On {len(data.valid)} photos that were held out, 3D IoU with their pseudo-labels went from "
            f"{before['iou_3d']:.1%} to {after['iou_3d']:.1%}, and the rooms' entropy from {before['entropy']:.2f} to "
            f"{after['entropy']:.2f} bits."
        )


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


def scores_of(boundaries: Sequence[Boundary], photos: Sequence[Levelled], walls: Walls) -> Metrics:
    return summarise(_score(*pair, walls) for pair in zip(boundaries, photos, strict=True)).as_json()


def visible_scores(network: Network, scenes: Sequence[Scene]) -> VisibleScores | None:
    """Of each photo by itself, against its true label. None where there is none."""
    rooms = (room for scene in scenes for room in rooms_of(scene, Estimator(model_of(network.eval())))[0])
    scores = [score for room in rooms for score in score_views(room.views, truths_of(room)[0])]
    return VisibleScores.of(scores) if scores else None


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
