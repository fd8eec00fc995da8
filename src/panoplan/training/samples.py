"""Rendered photos with what a network should say of each. A sample depends on nothing but its name."""

import math
from random import Random

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.geometry.lines import turned_lines
from panoplan.geometry.rotation import about, about_z
from panoplan.networks.encoder import WIDTH
from panoplan.networks.head import BOUNDARY_COLUMNS
from panoplan.render.develop import develop
from panoplan.render.elsewhere import abstract_radiance, stage_outdoors
from panoplan.render.rooms import stage_room
from panoplan.render.tracer.trace import trace
from panoplan.training.targets import target_of

ELSEWHERE, UPSIDE_DOWN, SIDEWAYS = 0.03, 0.05, 0.11  # shares of the samples
SQUARE_ON = 0.65  # share that faces a wall, as a levelled photo does
ASKEW, SKEW = 0.3, math.radians(0.6)  # the share of level samples that levelling has missed, and by about how much
UNUSED = Layout(np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]]), 1.5, 2.5)


def draw_sample(name: str, device: str = "cpu") -> dict[str, np.ndarray]:
    """The `photo`; `is_room`; `up`, which holds only in a room; `is_level`; and a Target, which holds only then."""
    rng = Random(name)
    roll, square_on = rng.random(), rng.random() < SQUARE_ON
    heading = rng.randrange(4) * math.pi / 2 + rng.gauss(0, 0.01) if square_on else rng.uniform(0, math.tau)
    photo_to_level: Floats = np.eye(3)
    layout = UNUSED
    if roll < ELSEWHERE / 4:
        radiance = abstract_radiance(rng, WIDTH)
    elif roll < ELSEWHERE:
        radiance = trace(stage_outdoors(rng), (0, 0, rng.uniform(1, 2)), about_z(heading), WIDTH, device)
    else:
        room = stage_room(rng)
        eye = room.draw_eye(rng)
        if roll < ELSEWHERE + SIDEWAYS:
            tilt = math.pi / 2 if rng.random() < 0.75 else rng.uniform(0.2, math.pi)
            photo_to_level = about((1, 0, 0), tilt) @ about_z(rng.randrange(4) * math.pi / 2)
        elif rng.random() < ASKEW:
            photo_to_level = about((rng.gauss(0, 1), rng.gauss(0, 1), 0), rng.gauss(0, SKEW))
        radiance = trace(room.scene, eye, about_z(heading) @ photo_to_level, WIDTH, device)
        layout = room.layout_from(eye).turned(-heading)
    pixels, up = develop(radiance, rng), photo_to_level[2]
    if roll > 1 - UPSIDE_DOWN:
        pixels, up = np.ascontiguousarray(pixels[::-1, ::-1]), -up
    if rng.random() < 0.5:
        encoded = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, rng.randrange(55, 98)])[1]
        pixels = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB), np.uint8)
    is_level = layout is not UNUSED and up[2] > math.cos(5 * SKEW)
    target = target_of(layout, BOUNDARY_COLUMNS, knows_openings=True, camera_height=layout.camera_height)
    if is_level:  # it may be slightly askew; the surfaces move by less than a cell, so they are left
        as_seen = turned_lines(target.latitudes, photo_to_level.T, BOUNDARY_COLUMNS)
        target = target._replace(latitudes=as_seen.astype(np.float32))
    return {
        "photo": pixels,
        "is_room": np.array(layout is not UNUSED, np.float32),
        "up": up.astype(np.float32),
        "is_level": np.array(is_level, np.float32),
        **target._asdict(),
    }
