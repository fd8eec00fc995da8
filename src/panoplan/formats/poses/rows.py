"""What every file of poses is read as."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self, TypeAlias

import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.mvl import PHOTO_TO_OPTICAL
from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import from_quaternion, quaternion_of

# A position and a quaternion (x, y, z, w) from a camera to the world: one with x right, y down and z forward, or with
# x forward and z up. The first of those from the world to the camera, or as a 3 x 4 matrix. A frame with no pose.
Convention: TypeAlias = Literal["optical", "body", "inverse", "matrix", "lost"]
Unit: TypeAlias = Literal["metres", "arbitrary", "unstated", "heights"]  # the last is that of the cameras' heights

PHOTO_TO_BODY = np.array([[0.0, 1, 0], [-1, 0, 0], [0, 0, 1]])
MAX_NUMBER = 1e9


@dataclass(eq=False)
class PoseRow:
    """A trajectory has many thousands, so a pose is only worked out when it is asked for."""

    line: int
    name: str  # of its photo, or its time stamp
    numbers: tuple[float, ...]
    convention: Convention = "optical"
    unit: Unit = "unstated"
    camera_height: float | None = None  # metres, unless `unit` is "heights"
    room: str = ""

    def __post_init__(self) -> None:
        if self.convention == "lost":
            return
        if not math.hypot(*self.numbers) <= MAX_NUMBER:
            raise FormatError("its pose must be numbers, of at most a thousand million")
        if self.convention == "matrix":
            if any(abs(math.hypot(*self.numbers[start : start + 3]) - 1) > 0.05 for start in (0, 4, 8)):
                raise FormatError("twelve values must be a 3 x 4 matrix, row by row: a rotation beside a position")
        elif abs((length := math.hypot(*self.numbers[3:])) - 1) > 0.05:
            raise FormatError(f"its quaternion has length {length:.3g}, and a rotation's has length 1")

    @classmethod
    def of(cls, pose: Pose, camera_height: float | None = None) -> Self:
        numbers = *pose.position, *quaternion_of(pose.photo_to_world @ PHOTO_TO_OPTICAL.T)
        return cls(0, "", numbers, camera_height=camera_height)

    @cached_property
    def pose(self) -> Pose:
        numbers = np.array(self.numbers, float)
        if self.convention == "matrix":
            numbers = np.r_[numbers[3::4], quaternion_of(numbers.reshape(3, 4)[:, :3])]
        position, rotation = numbers[:3], from_quaternion(numbers[3:])
        if self.convention == "inverse":
            position, rotation = -rotation.T @ position, rotation.T
        return Pose(position, rotation @ (PHOTO_TO_BODY if self.convention == "body" else PHOTO_TO_OPTICAL))


Pairing: TypeAlias = Mapping[Path, PoseRow]  # the row of each photo that has one


@dataclass(frozen=True, eq=False)
class Poses:
    """Time stamps can often be paired with photos in several ways, and only the pictures can tell which is right."""

    pairings: tuple[Pairing, ...]  # the likeliest first
    unit: Unit = "unstated"
    guessed: bool = False  # even the first pairing rests on no name, number or count
    published: bool = False  # they are of one room of a dataset, whose world was turned from y down to z up
    trusted: bool = False  # they need no check

    @property
    def rows(self) -> Pairing:
        return self.pairings[0]
