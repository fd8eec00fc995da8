"""Measured rooms from 360° indoor photos.

>>> room = panoplan.measure("kitchen.jpg", camera_height=1.45)
>>> room.area, room.ceiling_height, room.walls[0].length
>>> room.export("kitchen.svg")
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from panoplan.errors import FormatError, ModelError, NoRoomError, PanoplanError, PhotoError, UsageError

if TYPE_CHECKING:
    from panoplan.api.batch import measure_all
    from panoplan.api.evaluation import evaluate, evaluate_plan, evaluate_taped
    from panoplan.api.fusing import DEMO_HOME, fuse
    from panoplan.api.homes import fuse_all
    from panoplan.api.measuring import DEMO_PHOTO, measure
    from panoplan.api.pseudolabelling import Pseudolabels, pseudolabel
    from panoplan.api.rendering import render_homes, render_rooms
    from panoplan.api.rescaling import rescale
    from panoplan.api.self_training import self_train, study_multiview
    from panoplan.api.training import study, train
    from panoplan.api.visible import evaluate_visible
    from panoplan.formats.saved import load
    from panoplan.metrics.labels import Evaluation
    from panoplan.plan.plan import Plan
    from panoplan.plan.room import Room
    from panoplan.results.batch import Batch, Outcome
    from panoplan.results.homes import HomeOutcome, Homes
    from panoplan.review.server import Review

__version__ = "0.2.0"
__all__ = [
    "DEMO_HOME",
    "DEMO_PHOTO",
    "Batch",
    "Evaluation",
    "FormatError",
    "HomeOutcome",
    "Homes",
    "ModelError",
    "NoRoomError",
    "Outcome",
    "PanoplanError",
    "PhotoError",
    "Plan",
    "Pseudolabels",
    "Review",
    "Room",
    "UsageError",
    "evaluate",
    "evaluate_plan",
    "evaluate_taped",
    "evaluate_visible",
    "fuse",
    "fuse_all",
    "load",
    "measure",
    "measure_all",
    "pseudolabel",
    "render_homes",
    "render_rooms",
    "rescale",
    "self_train",
    "study",
    "study_multiview",
    "train",
]

# ONNX Runtime reports on its use over the network unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_HOMES = {  # each is imported on first use, so that a command loads only what it needs
    "api.batch": ("measure_all",),
    "api.evaluation": ("evaluate", "evaluate_plan", "evaluate_taped"),
    "api.fusing": ("DEMO_HOME", "fuse"),
    "api.homes": ("fuse_all",),
    "api.measuring": ("DEMO_PHOTO", "measure"),
    "api.pseudolabelling": ("Pseudolabels", "pseudolabel"),
    "api.rendering": ("render_homes", "render_rooms"),
    "api.rescaling": ("rescale",),
    "api.self_training": ("self_train", "study_multiview"),
    "api.training": ("study", "train"),
    "api.visible": ("evaluate_visible",),
    "formats.saved": ("load",),
    "metrics.labels": ("Evaluation",),
    "plan.plan": ("Plan",),
    "plan.room": ("Room",),
    "results.batch": ("Batch", "Outcome"),
    "results.homes": ("HomeOutcome", "Homes"),
    "review.server": ("Review",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"panoplan.{module}"), name)
        raise AttributeError(f"module 'panoplan' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
