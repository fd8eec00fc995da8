"""Where every photo of a home was taken."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import about_z
from panoplan.geometry.similarity import Similarity
from panoplan.registration.view import View


def moved_pose(pose: Pose, by: Similarity) -> Pose:
    """Of a camera over a floor at z = 0."""
    return Pose(np.array([*by(pose.position[:2]), by.scale * pose.position[2]]), about_z(by.turn) @ pose.photo_to_world)


@dataclass(frozen=True, eq=False)
class Candidate:
    """A place where a loose component may belong, or another place for a guess."""

    motion: Similarity  # from the frame that its views are in to that of their storey's main component
    probability: float


@dataclass(frozen=True, eq=False)
class Guess:
    """Views of a main component that fit each other, and whose place in it is only likely."""

    photos: tuple[Path, ...]
    probability: float
    candidates: tuple[Candidate, ...] = ()  # the likeliest first


@dataclass(frozen=True, eq=False)
class Component:
    """Views whose poses are in one frame, over one floor. A storey has one main component, and the rest are loose."""

    views: tuple[View, ...]
    storey: int = 0
    reason: str = ""  # why it is loose
    candidates: tuple[Candidate, ...] = ()  # the likeliest first
    heights_known: bool = True  # False where only the walls told how high the cameras are, in the positions' unit
    guesses: tuple[Guess, ...] = ()  # which hold all its guessed views

    @property
    def loose(self) -> bool:
        return bool(self.reason)

    def moved(self, motion: Similarity) -> Self:
        """For a main component: its loose ones' candidates must follow it, as in `Reconstruction.moved`."""
        back = motion.inverse()
        return replace(
            self,
            views=tuple(replace(view, pose=moved_pose(view.pose, motion)) for view in self.views),
            candidates=tuple(replace(each, motion=each.motion @ back) for each in self.candidates),
            guesses=tuple(
                replace(guess, candidates=tuple(replace(c, motion=motion @ c.motion @ back) for c in guess.candidates))
                for guess in self.guesses
            ),
        )


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """Every view is in exactly one component."""

    components: tuple[Component, ...]  # by storey from the lowest: its main one, and then the loose, the largest first
    elevations: tuple[float, ...] = (0.0,)  # of each storey's floor over the lowest; all 0 where no poses tell
    names: Mapping[int, str] = field(default_factory=dict)  # of those storeys that have one
    given: bool = False  # the main components are in the frame of a file of poses, which the plan keeps
    metric: bool = False  # their unit is the metre of that file, and no estimate
    scale_sigma: float = 0.0  # of the logarithm of that unit, where it is only taken for a metre
    warnings: tuple[str, ...] = ()

    @property
    def views(self) -> Iterator[View]:
        return (view for component in self.components for view in component.views)

    def main(self, storey: int = 0) -> Component:
        return next(each for each in self.components if each.storey == storey and not each.loose)

    def moved(self, motion: Similarity, storey: int = 0) -> Self:
        """With one storey's main component in another frame."""

        def follow(component: Component) -> Component:
            if not component.loose:
                return component.moved(motion)
            return replace(
                component, candidates=tuple(replace(c, motion=motion @ c.motion) for c in component.candidates)
            )

        return replace(self, components=tuple(follow(c) if c.storey == storey else c for c in self.components))
