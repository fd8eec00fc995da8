"""Two photos of different parts of a home, and what each would see of the other's room."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.registration import sightlines
from panoplan.registration.guided import Glimpses, match_glimpses
from panoplan.registration.parts import Witness
from panoplan.registration.planar import Motions, compose, invert
from panoplan.registration.sightlines import Landing, Patch

LOOK_TERMS = (*sightlines.TERMS, "keypoints", "bias")
# Whether a doorway shows another room at all. It may be shut, or seen edge on, or be a leaf against a wall.
CLEAR_TERMS = "probability", "size", "contrast", "detail", "keypoints", "openness", "leaf", "bias"


@dataclass(frozen=True, eq=False)
class Looks:
    """Each is one patch of one photo, compared with another photo under one of many motions."""

    motions: Ints
    sides: Ints  # 0 from a doorway of the first part, 1 from one of the second, and 2 for walls that both would show
    terms: Floats  # (n, LOOK_TERMS)
    clear: Floats  # (n, CLEAR_TERMS)


class Meeting:
    """Motions are from the second part's frame to the first's. A `side` is the index of the photo that looks."""

    def __init__(self, first: Witness, second: Witness) -> None:
        self.ends = first, second

    @cached_property
    def glimpses(self) -> tuple[Glimpses, Glimpses]:
        first, second = (each.keypoints for each in self.ends)
        return match_glimpses(first, second), match_glimpses(second, first)

    def between_photos(self, motions: Motions) -> tuple[Motions, Motions]:
        """From each photo's frame to the other's."""
        back = compose(invert(self.ends[0].motion), compose(motions, self.ends[1].motion))
        return invert(back), back

    def between_parts(self, side: int, ways: Motions) -> Motions:
        """The reverse, for motions from one photo's frame."""
        motions = compose(self.ends[1 - side].motion, compose(ways, invert(self.ends[side].motion)))
        return motions if side else invert(motions)

    def looks(self, motions: Motions) -> Iterator[Looks]:
        for side, ways in enumerate(self.between_photos(motions)):
            viewer = self.ends[side]
            for landing in sightlines.landings(viewer.room, viewer.patches, self.ends[1 - side].room, ways):
                sides = np.full(len(landing.which), side if landing.patch.doorway >= 0 else 2)
                clear = np.tile(clear_terms(viewer, landing.patch), (len(sides), 1))
                yield Looks(landing.which, sides, self.look_terms(side, landing, ways), clear)

    def look_terms(self, side: int, landing: Landing, ways: Motions) -> Floats:
        support = self.glimpses[side].support(ways[landing.which], landing.patch.doorway)
        terms = sightlines.compare(landing, self.ends[1 - side].room)
        return np.column_stack([terms, np.log1p(support), np.ones(len(terms))])


def looks_of(meetings: Sequence[Meeting], motions: Motions) -> Looks:
    found = [Looks(np.zeros(0, int), np.zeros(0, int), np.zeros((0, len(LOOK_TERMS))), np.zeros((0, len(CLEAR_TERMS))))]
    found += [each for meeting in meetings if len(motions) for each in meeting.looks(motions)]
    return Looks(*(np.concatenate([getattr(each, name) for each in found]) for name in vars(found[0])))


def clear_terms(viewer: Witness, patch: Patch) -> Floats:
    if patch.doorway < 0:
        return np.eye(len(CLEAR_TERMS))[-1]
    doorway, keypoints = viewer.room.doorways[patch.doorway], (viewer.keypoints.doorways == patch.doorway).sum()
    size, contrast = np.log([len(doorway.columns) / 24, 10 * patch.colours[0].var() + 0.02])
    recognised = doorway.openness, doorway.leaf
    return np.array([doorway.probability, size, contrast, patch.detail, np.log1p(keypoints), *recognised, 1])
