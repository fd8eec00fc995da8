"""From the placed photos of one storey to its rooms, before they are scaled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.fusion.neighbours import parted
from panoplan.fusion.openings import fuse_openings
from panoplan.fusion.outline import main_axis
from panoplan.fusion.room import Draft, draft_room
from panoplan.fusion.walls import read_walls
from panoplan.geometry.arrays import Floats
from panoplan.inference.measuring import UNEVEN_CEILING
from panoplan.inference.uncertainty import calibrated
from panoplan.inference.walls import Shape, WallFit
from panoplan.multiview.grouping import MARGIN, RoomViews, group_rooms
from panoplan.multiview.views import Views
from panoplan.plan.camera import Camera
from panoplan.plan.room import Room
from panoplan.registration.view import View
from panoplan.runtime.cache import cached

MIN_FLOOR = 0.9  # square metres; less is the inside of a door frame, as a camera in it may see it


@dataclass(frozen=True, eq=False)
class Storey:
    rooms: tuple[WallFit, ...]  # on the plan and in its unit, the largest first
    views: tuple[View, ...]  # with their poses refined
    room_of: tuple[int, ...]  # one a view


@cached
@np.errstate(divide="ignore", invalid="ignore")  # raised inside GEOS by mitres that it then leaves out
def fuse_storey(views: Sequence[View], shape: Shape = "auto") -> Storey:
    groups = group_rooms(Views.of(views), [view.fit for view in views])
    groups = groups[:1] + [group for group in groups[1:] if group.floor.area > MIN_FLOOR]
    refined, drafts, axis = list(views), [], main_axis(views)
    for group in groups:
        chosen = group.whole or group.glimpses
        space = _space_for(group, groups)
        draft = draft_room([views[index] for index in chosen], shape, axis, space, agree=bool(group.whole))
        drafts.append(draft)
        for index, view in zip(group.whole, draft.views, strict=False):
            refined[index] = view

    floors = parted([draft.layout.floor for draft in drafts], [draft.wall_sigmas for draft in drafts])
    fits = [_finished(floor, draft) for floor, draft in zip(floors, drafts, strict=True) if floor is not None]
    fits.sort(key=lambda fit: -fit.layout.area)
    cameras = shapely.points(np.array([view.place for view in refined])[:, None])
    room_of = shapely.distance(cameras, [shapely.Polygon(fit.layout.floor) for fit in fits]).argmin(1)
    return Storey(tuple(fits), tuple(refined), tuple(room_of.tolist()))


def rooms_of(storey: Storey) -> Iterator[Room]:
    """At the scale of its poses, and with no ranges yet."""
    for index, fit in enumerate(storey.rooms):
        inside = [view for view, room in zip(storey.views, storey.room_of, strict=True) if room == index]
        estimates = [view.estimate for view in inside or storey.views]
        estimates.sort(key=lambda each: float(np.median(each.boundary.floor_sigma)))
        cameras = (
            Camera(view.photo, view.pose.position, view.pose.photo_to_world @ view.photo_to_level, None, view.placement)
            for view in inside
        )
        yield Room.exact(
            fit.layout,
            seen=tuple(fit.seen.tolist()),
            cameras=tuple(cameras),
            uncertainty=calibrated(fit, estimates[(len(estimates) - 1) // 2]),
            flat_ceiling=fit.flat_ceiling,
            warnings=() if fit.flat_ceiling else (UNEVEN_CEILING,),
        )


def _space_for(group: RoomViews, groups: Sequence[RoomViews]) -> BaseGeometry:
    """Anywhere but in the other rooms. A room that was only glimpsed keeps to what was seen of it."""
    others = shapely.union_all([other.floor for other in groups if other is not group])
    space = group.floor.buffer(20 if group.whole else MARGIN, join_style="mitre")
    return space - others.buffer(-MARGIN if group.whole else 0, join_style="mitre")


def _finished(floor: Floats, draft: Draft) -> WallFit:
    floor = np.roll(floor, -int(floor.sum(1).argmin()), 0)
    readings, views = read_walls(floor, draft.witnesses), draft.views
    layout = replace(draft.layout, floor=floor)
    return WallFit(
        layout=replace(layout, openings=fuse_openings(layout, views)),
        heading=0.0,
        seen=readings.seen,
        wall_sigma=readings.sigmas,
        ceiling_sigma=draft.ceiling_sigma,
        flat_ceiling=bool(np.mean([view.fit.flat_ceiling for view in views]) >= 0.5),
    )
