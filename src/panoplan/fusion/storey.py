"""From views that lie together to their rooms, before those are scaled and fitted into a building."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.fusion.adjustment import adjusted
from panoplan.fusion.beyond import halls_beyond, seen_beyond
from panoplan.fusion.heights import UsualHeights, ceiling_of, on_tripod, under_one_ceiling
from panoplan.fusion.openings import fuse_openings
from panoplan.fusion.outline import main_axis
from panoplan.fusion.polygons import grown, valid, without_slivers
from panoplan.fusion.room import Draft, draft_room
from panoplan.fusion.walls import read_walls
from panoplan.geometry.layout import Layout
from panoplan.geometry.similarity import outline_of
from panoplan.inference.measuring import TWO_ENDS, UNEVEN_CEILING
from panoplan.inference.walls import Shape
from panoplan.multiview.grouping import MARGIN, RoomViews, floor_in_view, group_rooms
from panoplan.multiview.views import Views
from panoplan.plan.camera import Camera
from panoplan.plan.notice import Notice
from panoplan.plan.room import Room
from panoplan.plan.uncertainty import Uncertainty
from panoplan.registration.view import View
from panoplan.runtime.cache import cached

MIN_FLOOR = 0.9  # square metres; less is the inside of a door frame, as a camera in it may see it
WALL_SIGMA_GAIN = 0.7  # a reading's sigma holds part of the error in size, which is counted apart
HEAVY_TAILED, MAX_SIZE_SIGMA = 0.035, 0.2  # a size's sigma past the first understates its error, and is raised

FROM_OUTSIDE = Notice(
    "The room was only seen through its door, so its size is rough: take a photo in it.", "seen_from_outside"
)


@cached
def fuse_rooms(views: Sequence[View], usual: UsualHeights, shape: Shape = "auto") -> list[Room]:
    """At the scale of the poses, with no ranges yet. They may overlap a little. Each view's camera is in one."""
    groups = group_rooms(Views.of(views), [view.fit for view in views])
    groups = groups[:1] + [group for group in groups[1:] if group.floor.area > MIN_FLOOR]
    axis, size_sigma, drafts = main_axis(views), usual.size_sigma, []
    for group in groups:
        members = [views[index] for index in group.whole or group.glimpses]
        drafts.append(draft_room(*under_one_ceiling(members, usual), shape, axis, _space_for(group, groups, members)))
    if shape != "raw":
        drafts, size_sigma = adjusted(drafts, size_sigma)
    refined = {v.photo: v for group, draft in zip(groups, drafts, strict=True) if group.whole for v in draft.views}
    views = [refined.get(view.photo) or on_tripod([view], usual.tripod)[0] for view in views]

    rooms = [_room(draft, size_sigma) for draft in drafts]
    beyond = [draft_room(seeing, size_sigma, shape, axis, floor) for seeing, floor in seen_beyond(rooms, views)]
    rooms += [_room(draft, size_sigma) for draft in beyond]
    halls = [_room(Draft(floor, (view,), size_sigma), size_sigma) for view, floor in halls_beyond(rooms, views)]
    places = shapely.MultiPoint([view.place for view in views])
    kept = [
        room for room in rooms + halls if room.area > MIN_FLOOR / 2 or places.intersects(shapely.Polygon(room.floor))
    ]
    return _with_cameras(kept or rooms, views)


def _space_for(group: RoomViews, groups: Sequence[RoomViews], views: Sequence[View]) -> BaseGeometry:
    """Not in other rooms, nor past a wall that most views insist on. A room that was only glimpsed keeps to that."""
    others = shapely.union_all([valid(other.floor) for other in groups if other is not group])
    if not group.whole:
        return grown(group.floor, MARGIN) - others
    claimed = shapely.union_all([floor_in_view(view.floor, view.place) for view in views])
    outvoted = without_slivers(claimed - grown(group.floor, MARGIN / 2), 2 * MARGIN)
    return grown(group.floor, 20) - grown(others, -MARGIN) - grown(outvoted, MARGIN / 2)


def _room(draft: Draft, size_sigma: float) -> Room:
    views, readings = draft.views, read_walls(draft.floor, draft.views)
    height, ceilings = float(np.median([view.height for view in views])), np.array([ceiling_of(view) for view in views])
    layout = Layout(draft.floor, height, max(float(np.median(ceilings)), 1.05 * height))
    flat = bool(np.mean([view.fit.flat_ceiling for view in views]) >= 0.5)
    ceiling_sigma = np.hypot(np.median([view.height * view.fit.ceiling_sigma for view in views]), ceilings.std())
    walls = tuple((WALL_SIGMA_GAIN * readings.wall_sigmas()).tolist())
    warnings = {
        UNEVEN_CEILING: not flat,
        TWO_ENDS: draft.alternative is not None,
        FROM_OUTSIDE: not readings.seen.any(),
    }
    own_size = draft.size_sigma * max(draft.size_sigma / HEAVY_TAILED, 1)
    return Room.exact(
        replace(layout, openings=fuse_openings(layout, views)),
        seen=tuple(readings.seen.tolist()),
        uncertainty=Uncertainty(
            walls, float(ceiling_sigma), size_sigma, scale=0.0, own_size=min(own_size, MAX_SIZE_SIGMA)
        ),
        flat_ceiling=flat,
        alternative=None if draft.alternative is None else outline_of(draft.alternative),
        warnings=tuple(warning for warning, holds in warnings.items() if holds),
    )


def _with_cameras(rooms: Sequence[Room], views: Sequence[View]) -> list[Room]:
    """Each goes to the room that it is nearest to or, if it is in several, to the smallest, which keeps that floor."""
    places = shapely.points(np.array([view.place for view in views])[:, None])
    floors = [shapely.Polygon(room.floor) for room in rooms]
    room_of = (shapely.distance(places, floors) + 1e-9 * shapely.area(floors)).argmin(1)

    def camera(view: View) -> Camera:
        turn = view.pose.photo_to_world @ view.photo_to_level
        return Camera(view.photo, view.pose.position, turn, placement=view.placement)

    return [
        replace(room, cameras=tuple(camera(views[each]) for each in np.flatnonzero(room_of == index).tolist()))
        for index, room in enumerate(rooms)
    ]
