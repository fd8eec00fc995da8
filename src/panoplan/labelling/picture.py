"""The bird's-eye picture of one room: its estimates, and every method's labels."""

from dataclasses import replace

import numpy as np
from PIL import Image

from panoplan.drawing.birds_eye import Panel, draw_birds_eye
from panoplan.labelling.methods import METHODS, labels_of
from panoplan.labelling.rooms import RoomOfViews
from panoplan.labelling.scoring import Truth, VisibleScores, score_views
from panoplan.multiview.views import Labels, Views


def picture_of(room: RoomOfViews, truths: dict[int, Truth], made: dict[str, Labels]) -> Image.Image:
    """`made` holds the labels of any methods that have run already."""

    def titled(name: str, views: Views) -> str:
        return f"{name}: 2D IoU {VisibleScores.of(score_views(views, truths)).iou_2d:.1%}" if truths else name

    views, indices = room.views, np.arange(len(room.views))
    panels = {titled("estimates", views): Panel(views.points(), views.positions, indices < 0)}
    for name, method in METHODS.items():
        labels = made.get(name) or labels_of(room, method)
        sigmas, ranges, heights = labels.sigma[:, 1], labels.views.ranges, views.heights[:, None]
        if name == "360-mlc":  # whose uncertainty is an angle
            sigmas = sigmas * np.pi / 2 * (heights + ranges**2 / heights)
        suspects = np.isin(indices, list(labels.remarks))
        panels[titled(name, labels.views)] = Panel(labels.views.points(), labels.views.positions, suspects, sigmas)
    if not truths:
        return draw_birds_eye(room.name, panels, None)
    true = replace(views[np.array(list(truths))], latitudes=np.array([truth.latitudes for truth in truths.values()]))
    return draw_birds_eye(room.name, panels, true.points())
