"""Rendered photos with what a network should say of each. A sample depends on nothing but its name."""

import math
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
import torch

from panoplan.geometry.arrays import Floats, Ints, Pixels
from panoplan.geometry.layout import Layout
from panoplan.geometry.rotation import about, about_z
from panoplan.geometry.surfaces import surface_map
from panoplan.networks.encoder import WIDTH
from panoplan.networks.head import BOUNDARY_COLUMNS, MAP_COLUMNS
from panoplan.render.develop import develop
from panoplan.render.elsewhere import abstract_radiance, stage_outdoors
from panoplan.render.rooms import stage_room
from panoplan.render.tracer.trace import trace

ELSEWHERE, UPSIDE_DOWN, SIDEWAYS = 0.03, 0.05, 0.11  # shares of the samples
SQUARE_ON = 0.65  # share that faces a wall, as a levelled photo does
UNUSED = Layout(np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]]), 1.5, 2.5)


class Target(NamedTuple):
    is_room: Floats  # 0 or 1; `up` holds only in a room
    up: Floats  # (3,), in the photo frame
    is_level: Floats  # 0 or 1; the rest holds only for a level photo of a room
    latitudes: Floats  # (2, BOUNDARY_COLUMNS): ceiling, floor
    corner: Floats  # (BOUNDARY_COLUMNS,)
    surfaces: Ints  # (MAP_ROWS, MAP_COLUMNS)
    camera_height: Floats


def draw_sample(name: str, device: str = "cpu") -> tuple[Pixels, Target]:
    rng = Random(name)
    roll = rng.random()
    heading = (
        rng.randrange(4) * math.pi / 2 + rng.gauss(0, 0.01) if rng.random() < SQUARE_ON else rng.uniform(0, math.tau)
    )
    photo_to_scene, layout = about_z(heading), None
    if roll < ELSEWHERE / 4:
        radiance = abstract_radiance(rng, WIDTH)
    elif roll < ELSEWHERE:
        radiance = trace(stage_outdoors(rng), (0, 0, rng.uniform(1, 2)), photo_to_scene, WIDTH, device)
    else:
        room = stage_room(rng)
        eye = room.draw_eye(rng)
        if roll < ELSEWHERE + SIDEWAYS:
            tilt = math.pi / 2 if rng.random() < 0.75 else rng.uniform(0.2, math.pi)
            photo_to_scene = photo_to_scene @ about((1, 0, 0), tilt) @ about_z(rng.randrange(4) * math.pi / 2)
        radiance, layout = trace(room.scene, eye, photo_to_scene, WIDTH, device), room.layout_from(eye).turned(-heading)
    pixels, up = develop(radiance, rng), photo_to_scene[2]
    if roll > 1 - UPSIDE_DOWN:
        pixels, up = np.ascontiguousarray(pixels[::-1, ::-1]), -up
    if rng.random() < 0.4:
        encoded = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, rng.randrange(65, 98)])[1]
        pixels = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB), np.uint8)
    return pixels, _target(layout, up)


def sample_as_batch(name: str, device: str = "cpu") -> dict[str, torch.Tensor]:
    """The `photo` and the fields of its Target, ready to be stacked with others."""
    photo, target = draw_sample(name, device)
    return {field: torch.from_numpy(value) for field, value in {"photo": photo, **target._asdict()}.items()}


def _target(layout: Layout | None, up: Floats) -> Target:
    boundary = (layout or UNUSED).boundary(BOUNDARY_COLUMNS)
    return Target(
        is_room=np.array(layout is not None, np.float32),
        up=up.astype(np.float32),
        is_level=np.array(layout is not None and up[2] > 0.9999, np.float32),
        latitudes=np.array([boundary.ceiling_latitude, boundary.floor_latitude], np.float32),
        corner=boundary.corner.astype(np.float32),
        surfaces=surface_map(layout or UNUSED, MAP_COLUMNS),
        camera_height=np.array((layout or UNUSED).camera_height, np.float32),
    )
