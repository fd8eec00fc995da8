"""What a network says of one photo."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np

from panoplan.formats.patches import LAYOUT_GRID
from panoplan.geometry.arrays import Floats
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.surfaces import Surface
from panoplan.inference.recognition import Recognition, sigmoid, softmax

Outputs: TypeAlias = Mapping[str, Floats]  # a network's outputs by name, each with the batch first

FIXED_SIGMA = np.radians(0.5)  # for a network that states none: a pixel and a half of a photo 1024 wide
MIN_LATITUDE, MAX_LATITUDE = np.radians(0.25), np.radians(89.75)
RECOGNISER_WEIGHT = 0.5
SIDES = np.array([[1], [-1]])  # of the horizon: the ceiling's line, then the floor's


@dataclass(frozen=True, eq=False)
class Estimate:
    """All but `up` and `room` make sense only if the photo was level."""

    boundary: Boundary
    surfaces: Floats  # (rows, columns, len(Surface)): the probability of each, as if the room were empty
    camera_height: float  # metres
    camera_height_sigma: float  # standard deviation of its logarithm
    up: Floats  # in the photo's frame; near unit length where the network is sure
    room: float  # the probability that the photo shows a room
    tokens: Floats | None = None  # (24, 48, 768), float16: the encoder's blocks 3 and 6. None once they are dropped
    recognition: Recognition | None = None  # None where a network runs alone, as in training


def boundary_from(outputs: Outputs, index: int) -> Boundary:
    """Of photo `index` of the batch. Only the latitudes must be there, and each is kept to its side of the horizon."""
    latitudes = SIDES * (SIDES * outputs["latitudes"][index].astype(float)).clip(MIN_LATITUDE, MAX_LATITUDE)
    sigmas = outputs["doubts"][index].astype(float) if "doubts" in outputs else np.full_like(latitudes, FIXED_SIGMA)
    corner = sigmoid(outputs["corner"][index]) if "corner" in outputs else np.zeros_like(latitudes[0])
    return Boundary(latitudes[0], latitudes[1], sigmas[0], sigmas[1], corner)


def estimate_from(outputs: Outputs, index: int) -> Estimate:
    """Of photo `index` of the batch."""
    surfaces, height, up = (outputs[name][index].astype(float) for name in ("surfaces", "camera_height", "up"))
    surfaces, recognition = softmax(surfaces), Recognition.of(outputs, index) if "things" in outputs else None
    return Estimate(
        boundary=boundary_from(outputs, index),
        surfaces=_with_second_opinion(surfaces, recognition) if recognition else surfaces,
        camera_height=float(np.exp(height[0])),
        camera_height_sigma=float(np.sqrt(2) * height[1]),
        up=up,
        room=float(sigmoid(outputs["room"][index])),
        tokens=outputs["tokens"][index].astype(np.float16)[LAYOUT_GRID.nearest_token] if "tokens" in outputs else None,
        recognition=recognition,
    )


def _with_second_opinion(surfaces: Floats, recognition: Recognition) -> Floats:
    """The layout network draws the finer edges, and the recogniser is the better judge of what is a door."""
    shell = cv2.resize(recognition.shell[..., : len(Surface)].astype(np.float32), surfaces.shape[1::-1])
    shell[..., Surface.CEILING] += 1 - shell.sum(-1)
    return (1 - RECOGNISER_WEIGHT) * surfaces + RECOGNISER_WEIGHT * shell
