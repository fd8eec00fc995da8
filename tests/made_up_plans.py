"""Plans with known answers, and photos of them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from made_up import room_of
from PIL import Image

import panoplan
from panoplan.formats.reading import sha256_of
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import column_longitudes, row_latitudes
from panoplan.plan.camera import Camera
from panoplan.plan.plan import Plan

SAMPLE_PLAN = Path(__file__).parent / "samples" / "plan-1.json"
WALL_COLOURS = np.array([(0, 200, 0), (200, 0, 0), (0, 0, 200), (200, 200, 0), (0, 200, 200), (200, 0, 200)], np.uint8)


def flat(*names):
    """Five rooms, with five doors, three windows and an opening. It has no cameras."""
    plan = panoplan.load(SAMPLE_PLAN)
    named = [replace(room, name=name) for room, name in zip(plan.rooms, names, strict=False)]
    return replace(plan, rooms=tuple(replace(room, cameras=()) for room in (*named, *plan.rooms[len(named) :])))


def as_room(layout, photo=None, **fields):
    return room_of(layout, photo, **fields)


def painted_plan(layout, places, folder):
    """One room, whose wall i has colour i in a photo from each place. Floor and ceiling are black."""
    cameras = []
    for number, place in enumerate(places):
        heading, photo = 0.9 * number + 0.4, folder / f"view{number}.png"
        distance, wall = replace(layout, floor=layout.floor - place).turned(-heading).cast(column_longitudes(512))
        height = layout.camera_height + np.tan(row_latitudes(256))[:, None] * distance
        Image.fromarray(WALL_COLOURS[wall] * ((height > 0) & (height < layout.ceiling_height))[..., None]).save(photo)
        cameras.append(Camera(photo, np.array([*place, layout.camera_height]), about_z(heading), sha256_of(photo)))
    return Plan((replace(room_of(layout, None), cameras=tuple(cameras)),))
