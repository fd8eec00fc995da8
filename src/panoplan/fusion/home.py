"""From a home's photos, with or without poses, to its plan."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from panoplan.errors import FormatError
from panoplan.fusion.outline import main_axis
from panoplan.fusion.scaling import MAX_DISCORD, choose_scale, scaled_rooms
from panoplan.fusion.station import Station
from panoplan.fusion.storey import fuse_storey
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.plan import Camera, FloorPlan, Unplaced
from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import about_z
from panoplan.inference.walls import Shape
from panoplan.registration.given import place_given
from panoplan.registration.groups import Group
from panoplan.registration.landmarks import Landmarks
from panoplan.registration.place import place
from panoplan.registration.shot import Shot

NO_POSE = "the file of poses has no row for it"


@dataclass(frozen=True, eq=False)
class Placed:
    """The photos that the plan is made from, by index."""

    poses: Group
    reasons: Mapping[int, str]
    landmarks: Mapping[int, Landmarks]
    metric: bool = False
    warnings: tuple[str, ...] = ()


def placed_freely(shots: Sequence[Shot], show: Callable[[str, int, int], None] | None = None) -> Placed:
    """The largest group, with its main walls along the axes and the origin below its first photo."""
    placement = place(shots, show)
    alone = {0: Pose(np.array([0, 0, shots[0].view.estimate.camera_height]), np.eye(3))}
    poses, *others = placement.groups or (alone,)
    reasons = {name: why for name, why in placement.reasons.items() if name not in poses}
    for group in others:
        why = f"it is one of {len(group)} photos that fit together but not with the plan: add a photo in the doorway"
        reasons |= dict.fromkeys(group, f"{why} between them, or fuse them apart")
    turn, origin = about_z(-main_axis(_stations(shots, poses, {}))), next(iter(poses.values())).position * (1, 1, 0)
    poses = {name: replace(pose, position=pose.position - origin).turned(turn) for name, pose in poses.items()}
    lonely = len(shots) > 1 and not placement.groups
    return Placed(
        poses,
        reasons,
        placement.landmarks,
        warnings=("No two photos fit together, so the plan is of the first alone.",) * lonely,
    )


def placed_as_given(shots: Sequence[Shot], poses: Mapping[int, Pose]) -> Placed:
    names = sorted(poses)
    if not names:
        raise FormatError("none of the photos that show a room has a pose")
    given = place_given([shots[name] for name in names], [poses[name] for name in names])
    reasons = {name: NO_POSE for name in range(len(shots)) if name not in poses}
    reasons |= {names[index]: why for index, why in given.reasons.items()}
    warnings = []
    if given.unit is None and len(names) > 1:
        warnings.append("No two photos share enough from different places to confirm the unit of the poses.")
    elif given.unit and not given.metric:
        warnings.append(f"The poses are not in metres: by the pictures, their unit is about {given.unit:.3g} m.")
    elif given.unit and abs(np.log(given.unit)) > np.log(MAX_DISCORD):
        warnings.append(f"The poses were taken to be in metres, but the pictures suggest a unit of {given.unit:.2f} m.")
    landmarks = {names[index]: marks for index, marks in given.landmarks.items()}
    placed = {names[index]: pose for index, pose in given.poses.items()}
    return Placed(placed, reasons, landmarks, given.metric, tuple(warnings))


def plan_of(
    photos: Sequence[Path],
    shots: Sequence[Shot],
    placed: Placed,
    shape: Shape = "auto",
    known: KnownLength | None = None,
    own: Mapping[int, KnownLength] | None = None,
) -> FloorPlan:
    """`own` holds known lengths by photo, and `known` is for the others."""
    names, own = list(placed.poses), own or {}
    storey = fuse_storey(_stations(shots, placed.poses, placed.landmarks), shape)
    by_station = {index: own[name] for index, name in enumerate(names) if name in own}
    scale, warnings = choose_scale(storey, known, by_station, placed.metric, shape)
    if own and not by_station and not known:
        warnings.append("None of the photos that have a known length is in the plan.")
    cameras = (
        Camera(photos[name], at.pose.position * scale.factor, at.pose.photo_to_world @ at.view.photo_to_level, room)
        for name, at, room in zip(names, storey.stations, storey.room_of, strict=True)
    )
    unplaced = (Unplaced(photos[name], why) for name, why in sorted(placed.reasons.items()))
    rooms = tuple(scaled_rooms(storey, scale))
    return FloorPlan(rooms, tuple(cameras), tuple(unplaced), scale.source, (*placed.warnings, *warnings))


def _stations(shots: Sequence[Shot], poses: Group, landmarks: Mapping[int, Landmarks]) -> list[Station]:
    return [
        Station(shots[name].view, shots[name].fit, pose, landmarks.get(name, Landmarks()))
        for name, pose in poses.items()
    ]
