"""Rooms with known answers."""

from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from panoplan.geometry.layout import Layout, Opening
from panoplan.geometry.surfaces import Surface, surface_map
from panoplan.inference.estimate import Estimate
from panoplan.plan.room import Room

BOX = [(-2, -1.5), (3, -1.5), (3, 2.5), (-2, 2.5)]
WING = [(-2, -1.5), (5, -1.5), (5, 4), (3, 4), (3, 1), (-2, 1)]
OPENINGS = (
    Opening("door", 0, 0.4, 1.3, 0.0, 2.03),
    Opening("window", 1, 1.0, 2.5, 0.9, 2.1),
    Opening("opening", 2, 2.0, 4.0, 0.0, 2.3),
)


def layout_of(floor=BOX, camera_height=1.6, ceiling_height=2.8, openings=()):
    return Layout(np.array(floor, float), camera_height, ceiling_height, openings)


def room_of(layout, photo=Path("kitchen.jpg"), photo_to_room=None, **fields):
    return Room.exact(layout, **fields).with_photo(photo, photo_to_room)


def estimate_of(layout, **fields):
    """What a perfect network would say."""
    surfaces = np.eye(len(Surface))[surface_map(layout, 192)]
    said = {"camera_height": layout.camera_height, "camera_height_sigma": 0.08, "up": np.array([0, 0, 1.0]), "room": 1}
    return Estimate(**({"boundary": layout.boundary(384), "surfaces": surfaces} | said | fields))


@st.composite
def layouts(draw):
    """Star-shaped rooms of 4 to 9 corners, at any heading."""
    reach = np.array(draw(st.lists(st.floats(1, 6), min_size=4, max_size=9)))
    turn = draw(st.floats(0, 6.28)) + np.arange(len(reach)) * 2 * np.pi / len(reach)
    floor = reach[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    return Layout(floor, draw(st.floats(0.9, 1.9)), draw(st.floats(2.2, 4)))
