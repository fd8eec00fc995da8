"""Estimate a scene's frames, place them, and sort them into registered rooms."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from panoplan.errors import FormatError, PhotoError
from panoplan.formats.datasets.examples import Problem
from panoplan.formats.datasets.scenes import Frame, Scene
from panoplan.formats.mvl import PHOTO_TO_OPTICAL
from panoplan.geometry.pose import Pose
from panoplan.multiview.labelling.conventions import ONE_PLACE, misreading_of, wrongly_in_one_place
from panoplan.multiview.labelling.estimating import Estimator, Seen, up_of
from panoplan.multiview.registration import USUAL_HEIGHT, Sighting, register
from panoplan.multiview.views import Views
from panoplan.runtime.threads import map_on_cores

STOREY = 2.8  # metres from one floor to the next
ODD_HEIGHT = 20  # times the others', or as many times lower: it is in another unit


@dataclass(frozen=True, eq=False)
class RoomOfViews:
    name: str
    seen: tuple[Seen, ...]
    views: Views
    remarks: Mapping[int, str] = field(default_factory=dict)  # why a view is in a room by itself


def rooms_of(
    scene: Scene, estimator: Estimator, done: Callable[[], None] = lambda: None
) -> tuple[list[RoomOfViews], list[Problem]]:
    """And the frames that could not be estimated. `done` is called after each frame."""
    up, seen, problems = up_of(scene), [], []
    usual = float(np.median([frame.camera_height for frame in scene.frames if frame.camera_height] or [1]))

    def estimate(frame: Frame) -> Seen | Problem:
        if frame.camera_height and not 1 / ODD_HEIGHT < frame.camera_height / usual < ODD_HEIGHT:
            return Problem(frame.photo, f"its camera height is {frame.camera_height:g}, and the others' are {usual:g}")
        try:
            return estimator(frame, scene, up)
        except (PhotoError, FormatError) as error:
            return Problem(frame.photo, str(error))

    for result in map_on_cores(estimate, scene.frames):
        seen += [result] if isinstance(result, Seen) else []
        problems += [result] if isinstance(result, Problem) else []
        done()
    if not seen:
        return [], problems
    seen = estimator.with_one_way_up(seen)
    checked = seen[0].frame.pose is not None and not estimator.truthful
    file_to_world = PHOTO_TO_OPTICAL.T if scene.published else np.eye(3)
    if checked and (cause := misreading_of([_sighting(each) for each in seen], file_to_world)):
        return [], [*problems, _left_out(seen, scene, cause)]
    rooms = list(_published(seen, scene) if scene.published else _posed(seen) if seen[0].frame.pose else _placed(seen))
    if checked and any(wrongly_in_one_place(room.views) for room in rooms):
        return [], [*problems, _left_out(seen, scene, ONE_PLACE)]
    names = [scene.name] if len(rooms) == 1 else [f"{scene.name}-{number}" for number in range(len(rooms))]
    return [replace(room, name=name) for room, name in zip(rooms, names, strict=True)], problems


def _left_out(seen: Sequence[Seen], scene: Scene, cause: str) -> Problem:
    return Problem(seen[0].frame.photo, f"left out with all {len(seen)} photos of {scene.name}: {cause}")


def _sighting(seen: Seen, pose: Pose | None = None, height: float | None = None) -> Sighting:
    pose = pose or seen.frame.pose
    assert pose is not None
    return Sighting(pose, seen.photo_to_level, seen.latitudes, seen.sigmas, height or seen.frame.camera_height)


def _published(seen: Sequence[Seen], scene: Scene) -> Iterator[RoomOfViews]:
    """360-MLC's datasets give every camera the height 1, and leave the scale of their odometry to be found."""
    unscaled = all(each.frame.camera_height == 1 for each in seen) and not scene.ceiling_height
    views = register([_sighting(each) for each in seen], one_unit=not unscaled).views
    ceiling = scene.ceiling_height and scene.ceiling_height * float(np.median(views.heights))
    yield RoomOfViews("", tuple(seen), replace(views, ceiling_height=ceiling))


def _posed(seen: Sequence[Seen]) -> Iterator[RoomOfViews]:
    sightings = [_sighting(each) for each in seen]
    whole = register(sightings)
    elevations = np.array([each.pose.position for each in sightings]) @ whole.world_to_plan[2] * whole.scale
    storeys = np.rint((elevations - np.quantile(elevations, 0.5, method="lower")) / STOREY)
    for storey in np.unique(storeys):
        which = np.flatnonzero(storeys == storey).tolist()
        views = whole.views if len(which) == len(seen) else register([sightings[index] for index in which]).views
        yield from _sorted([seen[index] for index in which], views)


def _placed(seen: Sequence[Seen]) -> Iterator[RoomOfViews]:
    from panoplan.registration.place import place

    placement = place([each.shot for each in seen if each.shot])
    seen = [replace(each, shot=None) for each in seen]
    for group in placement.groups:
        poses = {i: Pose(pose.position, pose.photo_to_world @ seen[i].photo_to_level) for i, pose in group.items()}
        sightings = [_sighting(seen[index], pose, float(pose.position[2])) for index, pose in poses.items()]
        yield from _sorted([seen[index] for index in group], register(sightings, one_unit=True).views)
    for index, reason in placement.reasons.items():
        alone = _sighting(seen[index], Pose(np.zeros(3), seen[index].photo_to_level), USUAL_HEIGHT)
        yield RoomOfViews(
            "", (seen[index],), register([alone]).views, {0: f"{reason}, so its label is its own estimate"}
        )


def _sorted(seen: Sequence[Seen], views: Views) -> Iterator[RoomOfViews]:
    """By the rooms that the poses name, or else by the floor that the views share."""
    named = defaultdict(list)
    for index, each in enumerate(seen):
        named[each.frame.room.casefold()].append(index)
    groups: list[Sequence[int]] = list(named.values())
    if "" in named:
        from panoplan.fusion.grouping import group_views

        groups = [room.views for room in group_views(views) if room.views]
    for group in groups:
        yield RoomOfViews("", tuple(seen[index] for index in group), views[np.array(group)])
