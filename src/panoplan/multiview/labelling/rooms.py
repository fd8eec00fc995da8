"""Estimate a scene's frames, register them, and sort them into rooms."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from panoplan.formats.datasets.examples import Problem
from panoplan.formats.datasets.scenes import Frame, Scene
from panoplan.formats.mvl import COLUMNS, PHOTO_TO_OPTICAL
from panoplan.multiview.grouping import group_views
from panoplan.multiview.labelling.estimating import Estimator
from panoplan.multiview.views import Views
from panoplan.registration.conventions import ONE_PLACE, misreading_of, wrongly_in_one_place
from panoplan.registration.reconstruction import Component
from panoplan.registration.register import register
from panoplan.registration.view import View
from panoplan.registration.world import level_world, place_by_walls

STOREY = 2.8  # metres from one floor to the next
ODD_HEIGHT = 20  # times the others', or as many times lower: it is in another unit


@dataclass(frozen=True, eq=False)
class RoomOfViews:
    name: str
    frames: tuple[Frame, ...]
    seen: tuple[View, ...]  # one a frame
    views: Views  # the same as arrays, moved by whole kilometres to lie near the origin, which single precision needs
    remarks: Mapping[int, str] = field(default_factory=dict)  # why a view is in a room by itself


def rooms_of(
    scene: Scene, estimator: Estimator, done: Callable[[], None] = lambda: None
) -> tuple[list[RoomOfViews], list[Problem]]:
    """And the frames that could not be estimated. `done` is called after each frame."""
    odd = _odd_heights(scene.frames)
    frames = {frame.photo: frame for frame in scene.frames if frame.photo not in odd}
    views, refused = estimator.views_of(replace(scene, frames=tuple(frames.values())), done)
    problems = [Problem(frame.photo, why) for frame in scene.frames if (why := (odd | refused).get(frame.photo))]
    if not views:
        return [], problems
    poses = [pose for view in views if (pose := frames[view.photo].pose)]
    checked = poses and not estimator.truthful
    if checked and (cause := misreading_of(views, poses, PHOTO_TO_OPTICAL.T if scene.published else np.eye(3))):
        return [], [*problems, _left_out(views, scene, cause)]
    components = _posed(views, frames, scene) if poses else ((each, True) for each in register(views).components)
    rooms = [room for component, known in components for room in _rooms(component, known, frames, scene)]
    if checked and any(wrongly_in_one_place(room.seen) for room in rooms):
        return [], [*problems, _left_out(views, scene, ONE_PLACE)]
    names = [scene.name] if len(rooms) == 1 else [f"{scene.name}-{number}" for number in range(len(rooms))]
    return [replace(room, name=name) for room, name in zip(rooms, names, strict=True)], problems


def _odd_heights(frames: Sequence[Frame]) -> dict[Path, str]:
    heights = {frame.photo: frame.camera_height for frame in frames if frame.camera_height}
    usual = float(np.quantile(list(heights.values()) or [1], 0.5, method="lower"))
    return {
        photo: f"its camera height is {height:g}, and the others' are {usual:g}"
        for photo, height in heights.items()
        if not 1 / ODD_HEIGHT < height / usual < ODD_HEIGHT
    }


def _left_out(views: Sequence[View], scene: Scene, cause: str) -> Problem:
    return Problem(views[0].photo, f"left out with all {len(views)} photos of {scene.name}: {cause}")


def _posed(views: Sequence[View], frames: Mapping[Path, Frame], scene: Scene) -> Iterator[tuple[Component, bool]]:
    """Each storey, and whether its heights were given in the poses' unit."""

    def placed(some: Sequence[View]) -> tuple[list[View], bool, np.ndarray]:
        world = level_world(some, [pose for view in some if (pose := frames[view.photo].pose)])
        heights = [frames[view.photo].camera_height for view in some]
        # 360-MLC's datasets give every camera the height 1, and leave the scale of their odometry to be found.
        one_unit = scene.published and (set(heights) != {1} or bool(scene.ceiling_height))
        posed, scale, known = place_by_walls(some, world, heights, one_unit)
        return posed, known, scale * world.positions[:, 2]

    *whole, elevations = placed(views)
    storeys = np.rint((elevations - np.quantile(elevations, 0.5, method="lower")) / STOREY) * (not scene.published)
    for storey in np.unique(storeys):
        some = [views[index] for index in np.flatnonzero(storeys == storey).tolist()]
        posed, known = whole if len(some) == len(views) else placed(some)[:2]
        yield Component(tuple(posed)), known  # type: ignore[arg-type, misc]


def _rooms(
    component: Component, heights_known: bool, frames: Mapping[Path, Frame], scene: Scene
) -> Iterator[RoomOfViews]:
    """By the rooms that the poses name, or else by the floor that the views share."""
    seen, views = component.views, Views.of(component.views, COLUMNS, heights_known)
    ceiling = scene.ceiling_height and scene.ceiling_height * float(np.median(views.heights))
    views = replace(views, positions=views.positions - np.median(views.positions, 0).round(-3), ceiling_height=ceiling)
    named = defaultdict(list)
    for index, view in enumerate(seen):
        named[scene.name if scene.published else frames[view.photo].room.casefold()].append(index)
    groups: list[Sequence[int]] = list(named.values())
    if "" in named and not scene.published and len(seen) > 1:
        groups = [room.views for room in group_views(views) if room.views]
    remarks = {0: f"{component.reason}, so its label is its own estimate"} if component.loose and len(seen) == 1 else {}
    for group in groups:
        members = tuple(seen[index] for index in group)
        yield RoomOfViews("", tuple(frames[view.photo] for view in members), members, views[np.array(group)], remarks)
