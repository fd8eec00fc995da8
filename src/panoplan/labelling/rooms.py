"""Estimate a scene's frames, register them, and sort them into rooms."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.datasets.examples import Problem
from panoplan.formats.datasets.scenes import Frame, Scene
from panoplan.formats.mvl import COLUMNS
from panoplan.formats.poses import PoseRow, Poses
from panoplan.geometry.similarity import Similarity
from panoplan.labelling.estimating import Estimator
from panoplan.labelling.planned import Planned, planned_labels
from panoplan.multiview.grouping import group_views
from panoplan.multiview.views import Views
from panoplan.registration.reconstruction import Component
from panoplan.registration.register import register
from panoplan.registration.storeys import storeys_by_folder
from panoplan.registration.view import View

ODD_HEIGHT = 20  # times the others', or as many times lower: it is in another unit


@dataclass(frozen=True, eq=False)
class RoomOfViews:
    name: str
    frames: tuple[Frame, ...]
    seen: tuple[View, ...]  # one a frame
    views: Views  # the same, as arrays
    remarks: Mapping[int, str] = field(default_factory=dict)  # why a view is in a room by itself
    labels_in_plan: Callable[[], Mapping[Path, Planned]] = dict  # by photo, which fuses the home at the first call

    @property
    def planned(self) -> dict[int, Planned]:
        """By view."""
        return {
            index: label for index, view in enumerate(self.seen) if (label := self.labels_in_plan().get(view.photo))
        }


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
    storeys = None if scene.published else storeys_by_folder(list(frames), only_if_named=True)
    try:
        found = register(views, _poses_of(scene, estimator.truthful), storeys)
    except FormatError as error:
        cause = f"left out with all {len(views)} photos of {scene.name}: {error}"
        return [], [*problems, Problem(views[0].photo, cause)]
    planned = cache(lambda: {} if scene.published or estimator.estimates else dict(planned_labels(found)))
    rooms = [room for component in found.components for room in _rooms(component, frames, scene)]
    names = [scene.name] if len(rooms) == 1 else [f"{scene.name}-{number}" for number in range(len(rooms))]
    return [replace(room, name=name, labels_in_plan=planned) for room, name in zip(rooms, names, strict=True)], problems


def _odd_heights(frames: Sequence[Frame]) -> dict[Path, str]:
    heights = {frame.photo: frame.camera_height for frame in frames if frame.camera_height}
    usual = float(np.quantile(list(heights.values()) or [1], 0.5, method="lower"))
    return {
        photo: f"its camera height is {height:g}, and the others' are {usual:g}"
        for photo, height in heights.items()
        if not 1 / ODD_HEIGHT < height / usual < ODD_HEIGHT
    }


def _poses_of(scene: Scene, trusted: bool) -> Poses | None:
    rows = {frame.photo: PoseRow.of(frame.pose, frame.camera_height) for frame in scene.frames if frame.pose}
    if scene.poses or not rows:
        return scene.poses
    # 360-MLC's datasets give every camera the height 1, and leave the scale of their odometry to be found.
    scaled = scene.published and (scene.ceiling_height or any(row.camera_height != 1 for row in rows.values()))
    return Poses((rows,), "heights" if scaled else "unstated", published=scene.published, trusted=trusted)


def _rooms(component: Component, frames: Mapping[Path, Frame], scene: Scene) -> Iterator[RoomOfViews]:
    """By the rooms that the poses name, or else by the floor that the views share."""
    x, y = np.median([view.place for view in component.views], 0).round(-3).tolist()
    seen = component.moved(Similarity(shift=(-x, -y))).views  # near the origin, which single precision needs
    views = Views.of(seen, COLUMNS, component.heights_known)
    views = replace(
        views, ceiling_height=scene.ceiling_height and scene.ceiling_height * float(np.median(views.heights))
    )
    named = defaultdict(list)
    for index, view in enumerate(seen):
        named[scene.name if scene.published else frames[view.photo].room.casefold()].append(index)
    groups: list[Sequence[int]] = list(named.values())
    if "" in named and not scene.published and len(seen) > 1:
        groups = [room.views for room in group_views(views) if room.views]
    remarks = (
        {0: f"{component.reason}, so its label rests on its own estimate"} if component.loose and len(seen) == 1 else {}
    )
    for group in groups:
        members = tuple(seen[index] for index in group)
        yield RoomOfViews("", tuple(frames[view.photo] for view in members), members, views[np.array(group)], remarks)
