"""Photos of a seeded room from several cameras, each with its exact label."""

import math
from dataclasses import dataclass
from random import Random

import numpy as np

from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.layout import Layout
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import column_longitudes
from panoplan.render.develop import develop
from panoplan.render.rooms import stage_room
from panoplan.render.scene import Point
from panoplan.render.shapes import RoomShape
from panoplan.render.tracer.trace import trace


@dataclass(frozen=True, eq=False)
class View:
    pixels: Pixels
    layout: Layout  # in the room frame, whose axes all of a room's views share
    photo_to_room: Floats
    position: Point  # of the camera, from an origin that all of a room's views share

    @property
    def seen(self) -> tuple[bool, ...]:
        """Whether any part of each wall faces the camera with no other wall in between."""
        in_view = self.layout.cast(column_longitudes(2048))[1]
        return tuple(np.isin(np.arange(len(self.layout.floor)), in_view).tolist())


def render_view(seed: int, room: int, view: int, width: int, shape: RoomShape | None, device: str) -> View:
    """The same numbers give the same picture, however many other rooms and views are rendered."""
    staged, rng = stage_room(Random(f"room {seed} {room}"), shape), Random(f"view {seed} {room} {view}")
    eye, photo_to_room = staged.draw_eye(rng), about_z(rng.uniform(0, math.tau))
    pixels = develop(trace(staged.scene, eye, photo_to_room, width, device), rng)
    return View(pixels, staged.layout_from(eye), photo_to_room, eye)
