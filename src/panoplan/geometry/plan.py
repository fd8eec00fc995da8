"""Several rooms in one level frame, in metres, and the cameras that saw them."""

from dataclasses import dataclass
from pathlib import Path

from panoplan.geometry.arrays import Floats
from panoplan.geometry.room import MeasuredRoom, ScaleSource


@dataclass(frozen=True, eq=False)
class Camera:
    photo: Path
    position: Floats  # (3,) of the lens in the plan frame, whose floor is at z = 0
    photo_to_plan: Floats
    room: int  # an index into the plan's rooms
    photo_sha256: str | None = None


@dataclass(frozen=True)
class Unplaced:
    photo: Path
    reason: str


@dataclass(frozen=True, eq=False)
class FloorPlan:
    """A room of a plan has its floor in the plan frame, no photo of its own, and its cameras' median height.

    A door between two rooms is an opening in the wall of each, and the two face each other.
    """

    rooms: tuple[MeasuredRoom, ...]
    cameras: tuple[Camera, ...]
    unplaced: tuple[Unplaced, ...]
    scale_from: ScaleSource
    warnings: tuple[str, ...] = ()

    @property
    def area(self) -> float:
        return sum(room.area for room in self.rooms)
