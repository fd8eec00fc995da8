"""A photo in its place."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self, TypeAlias

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.rotation import about_z
from panoplan.geometry.similarity import Similarity

Placement: TypeAlias = Literal["matched", "given", "corrected", "guessed", "loose"]


@dataclass(frozen=True, eq=False)
class Camera:
    photo: Path
    position: Floats  # (3,) of the lens, in the frame of its room's floor, which is at z = 0
    photo_to_plan: Floats
    photo_sha256: str | None = None
    placement: Placement = "matched"
    order: int = 0  # among the plan's cameras, whichever rooms they are in
    room: int = 0  # an index into the plan's rooms, which the plan keeps up to date

    @classmethod
    def nowhere(cls, photo: Path, sha256: str) -> Self:
        return cls(photo, np.zeros(3), np.eye(3), sha256, "loose")

    def moved(self, by: Similarity) -> Self:
        position = np.r_[by(self.position[:2]), by.scale * self.position[2]]
        return replace(self, position=position, photo_to_plan=about_z(by.turn) @ self.photo_to_plan)
