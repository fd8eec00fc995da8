"""A group of photos that keypoints have joined, as one rigid part of a home that is yet to be put together."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from panoplan.geometry.pose import Pose
from panoplan.registration.footprint import BEHIND, Footprint
from panoplan.registration.guided import Keypoints
from panoplan.registration.interior import Doorway, Interior
from panoplan.registration.planar import Motions, apply, invert, of_pose
from panoplan.registration.sightlines import Patch, patches_of
from panoplan.registration.sweep import Elevation
from panoplan.registration.view import View

SPACING, FEW = 0.8, 6  # metres within which one photo stands in for another, in a part with more than a few
SAME_DOOR, READINGS = 0.5, 2  # metres between two readings of a door, and how many of those are tried


class Witness:
    """One of the photos that speak for a part."""

    def __init__(self, name: int, view: View, pose: Pose) -> None:
        self.name, self.room = name, Interior(view)
        self.motion: Motions = of_pose(pose)  # to the part's frame
        self.height = float(pose.position[2])
        self.exits: list[Doorway] = []  # its doorways that lead to no room of the part

    @cached_property
    def patches(self) -> list[Patch]:
        return patches_of(self.room)

    @cached_property
    def keypoints(self) -> Keypoints:
        return Keypoints(self.room)

    @cached_property
    def elevation(self) -> Elevation:
        return Elevation.of_walls(self.room)

    @cached_property
    def beyond(self) -> dict[Doorway, Elevation]:
        """What shows through each of its exits."""
        return {doorway: found for doorway in self.exits if (found := Elevation.through(self.room, doorway))}

    def holds(self, points: np.ndarray) -> np.ndarray:
        return self.room.holds(apply(invert(self.motion), points))


class Part:
    def __init__(self, views: Sequence[View], poses: Mapping[int, Pose]) -> None:
        """The poses are in metres, over a floor at z = 0."""
        self.views, self.poses = views, poses
        self.witnesses: list[Witness] = []
        for name, pose in poses.items():
            place = np.array([complex(*pose.position[:2])])
            if len(poses) <= FEW or not any(
                abs(each.motion[1] - place[0]) < SPACING and each.holds(place)[0] for each in self.witnesses
            ):
                self.witnesses.append(Witness(name, views[name], pose))
        self.footprint = Footprint([each.room for each in self.witnesses], np.array([e.motion for e in self.witnesses]))
        self._find_exits()

    def _find_exits(self) -> None:
        """A photo that takes the next room for part of its own does not use up the door between them."""
        found = [(each, doorway) for each in self.witnesses for doorway in each.room.doorways]
        found.sort(key=lambda each: -len(each[1].columns) / each[1].width * each[1].probability)
        centres, normals, cameras = np.reshape(
            [
                (apply(w.motion, np.array([d.centre]))[0], w.motion[0] / w.height * d.normal, w.motion[1])
                for w, d in found
            ],
            (-1, 3),
        ).T
        used = np.any([each.holds(centres + BEHIND * normals) & ~each.holds(cameras) for each in self.witnesses], 0)
        same = (np.abs(centres[:, None] - centres) < SAME_DOOR) & (np.abs(normals[:, None] - normals) < 0.5)
        for index in np.flatnonzero(~used & (np.tril(same, -1).sum(1) < READINGS)):
            found[index][0].exits.append(found[index][1])
