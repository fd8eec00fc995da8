"""A room or a plan, each seen as the other."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np
import shapely

from panoplan.geometry.plan import Camera, FloorPlan
from panoplan.geometry.room import MeasuredRoom

Subject: TypeAlias = MeasuredRoom | FloorPlan  # what can be drawn or exported


def as_plan(subject: Subject) -> FloorPlan:
    """A room is a plan of one room, with one camera if it has a photo."""
    if isinstance(subject, FloorPlan):
        return subject
    lens, digest = np.array([0, 0, subject.camera_height]), subject.made_by and subject.made_by.photo_sha256
    cameras = (Camera(subject.photo, lens, subject.photo_to_room, 0, digest or None),) if subject.photo else ()
    return FloorPlan((subject,), cameras, (), subject.scale_from)


def room_around(plan: FloorPlan, camera: Camera) -> MeasuredRoom | None:
    """The camera's room, with its origin below the camera. None for a camera that does not stand inside it."""
    room, (x, y, height) = plan.rooms[camera.room], camera.position.tolist()
    if not (shapely.contains_xy(shapely.Polygon(room.floor), x, y) and 0 < height < room.ceiling_height):
        return None
    layout = replace(room.layout, floor=room.floor - (x, y), camera_height=height)
    return replace(room, layout=layout, photo=camera.photo, photo_to_room=camera.photo_to_plan)
