"""Labels from a home's fused plan, for rooms with too few photos for ray-casting.

In the plan a room has been corrected by its neighbours: by the walls and doors that it shares with them, by what their
photos show through those doors, and by the one tripod and ceiling of the home.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely

from panoplan.formats.mvl import COLUMNS
from panoplan.fusion.home import plan_of
from panoplan.fusion.partitions import partitions_of
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.geometry.lines import resampled
from panoplan.geometry.pose import heading_of
from panoplan.geometry.sphere import column_longitudes
from panoplan.geometry.surfaces import Surface, surface_map
from panoplan.metrics.visible import visible_overlap
from panoplan.plan.camera import Camera
from panoplan.plan.ranges import uncertainty_of
from panoplan.plan.room import Room
from panoplan.registration.reconstruction import Reconstruction
from panoplan.registration.view import View

IN_DOORWAY = 0.12  # metres from a wall, within which a photo is as much of the next room
MIN_IOU = 0.4  # between a label and the photo's own walls. One that runs on into a room as large still has 0.5
RUNS_ON = 1.25  # times as far as a photo's own doorway, past which the plan has taken two rooms for one


@dataclass(frozen=True, eq=False)
class Planned:
    """One photo's label, in its level frame."""

    latitudes: Floats  # (2, COLUMNS)
    sigma: Floats  # (COLUMNS,), in camera heights
    votes: int  # the photos of its room, and one more for the rooms that share its walls
    openings: Floats  # (2, COLUMNS): 1 where there is a way through, and where there is a window


def planned_labels(reconstruction: Reconstruction) -> Iterator[tuple[Path, Planned]]:
    """A photo that is outdoors or in a doorway, or that shows quite another room, has its own walls and one vote."""
    plan, views = plan_of(reconstruction), {view.photo: view for view in reconstruction.views}
    for storey in range(len(plan.storeys)):
        rooms = [room for room in plan.rooms if room.storey == storey]
        pairs = (partition.rooms for partition in partitions_of(rooms)) if rooms else ()
        neighboured = {index for pair in pairs if all(rooms[end].cameras for end in pair) for index in pair}
        for index, room in enumerate(rooms):
            inside = shapely.Polygon(room.floor).buffer(-IN_DOORWAY)
            for camera, view in ((each, views[each.photo]) for each in room.cameras):
                label = own = _own_label(view)
                if room.kind != "outdoors" and shapely.contains_xy(inside, *camera.position[:2]):
                    label = _label(room, camera, view, own, len(room.cameras) + (index in neighboured))
                yield camera.photo, label if visible_overlap(label.latitudes, own.latitudes).iou_2d > MIN_IOU else own


def _own_label(view: View) -> Planned:
    ceiling, floor = view.fit.layout.boundary(COLUMNS).latitudes
    ceiling = ceiling if view.fit.flat_ceiling else resampled(view.estimate.boundary.latitudes, COLUMNS)[0]
    sigma = view.fit.wall_sigma[view.fit.layout.cast(column_longitudes(COLUMNS))[1]]
    return Planned(np.array([ceiling, floor]), sigma, 1, np.zeros((2, COLUMNS)))


def _label(room: Room, camera: Camera, view: View, own: Planned, votes: int) -> Planned:
    height, heading = float(camera.position[2]), heading_of(camera.photo_to_plan @ view.photo_to_level.T)
    around = replace(room.layout, floor=room.floor - camera.position[:2], camera_height=height)
    layout = around.turned(-heading).scaled(1 / height)
    ranges, walls = layout.cast(column_longitudes(COLUMNS))
    kept = view.doorways & (ranges > RUNS_ON * view.wall_ranges)
    ceiling, floor = np.arctan2(
        [[max(layout.ceiling_height - 1, 0.02)], [-1.0]], np.where(kept, view.wall_ranges, ranges)
    )
    if not (room.flat_ceiling and view.fit.flat_ceiling):
        ceiling = resampled(view.estimate.boundary.latitudes, COLUMNS)[0]
    sigma = np.where(kept, own.sigma, np.array(uncertainty_of(room).walls)[walls] / height)
    return Planned(np.array([ceiling, floor]), sigma, votes, np.where(kept, [[1], [0]], _openings(layout)))


def _openings(layout: Layout) -> Floats:
    surfaces = surface_map(layout, COLUMNS // 2)
    kinds = np.isin(surfaces, [Surface.DOOR, Surface.OPENING]), surfaces == Surface.WINDOW
    return np.repeat(np.any(kinds, 1), 2, 1).astype(float)
