"""Whether one could walk from one group of photos to another, were they joined in a given way."""

from collections.abc import Mapping, Sequence

import numpy as np

from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.pose import Pose
from panoplan.registration.agreement import nearest_pairs, standing, walls_against
from panoplan.registration.view import View

SAME_DOOR = 0.35  # metres between two readings of a door's middle, or from it to a camera that stands there
MAX_PAIRS = 24  # of photos, one from each group, whose rooms must keep clear of each other
CLASH = 0.05  # the share of two photos' walls that the other sees through
DOOR_GAIN = 1.5  # nats, for a door on a door, and again for a camera in one
MAX_GAIN = 2 * DOOR_GAIN


def passage_evidence(views: Sequence[View], one: Mapping[int, Pose], other: Mapping[int, Pose]) -> float:
    """In nats. The groups are in one frame, in estimated metres.

    Chance seldom lays a door on a door, or a camera in one, and leaves the rooms side by side. Rooms that lie on each
    other gain nothing by their doors, since two rooms of one design would too.
    """
    doors = [_doors(views, group) for group in (one, other)]
    places = [np.array([pose.position[:2] for pose in group.values()]) for group in (one, other)]
    door_on_door = _near(*doors).any()
    camera_in_door = _near(places[0], doors[1]).any() or _near(places[1], doors[0]).any()
    if not (door_on_door or camera_in_door):
        return 0.0

    # From a doorway, a photo takes the leaf for a wall or two rooms for one.
    in_rooms = (
        {
            name: pose
            for (name, pose), in_door in zip(group.items(), _near(at, np.vstack(doors)), strict=True)
            if not in_door
        }
        for group, at in zip((one, other), places, strict=True)
    )
    for a, b, relative in nearest_pairs(next(in_rooms), next(in_rooms), MAX_PAIRS):
        through = (
            walls_against(views[a], views[b], relative)[1] + walls_against(views[b], views[a], relative.reversed)[1]
        )
        if through / 2 > CLASH or all(standing(views[a], views[b], relative)):
            return 0.0
    return DOOR_GAIN * (int(door_on_door) + int(camera_in_door))


def _doors(views: Sequence[View], group: Mapping[int, Pose]) -> Floats:
    return np.vstack(
        [
            pose.position[:2] + pose.position[2] * views[name].doors @ pose.photo_to_world[:2, :2].T
            for name, pose in group.items()
        ]
    )


def _near(places: Floats, doors: Floats) -> Flags:
    """For each place, whether it is at one of the doors."""
    return (np.linalg.norm(places[:, None] - doors, axis=2) < SAME_DOOR).any(1)
