"""Where one photo may stand against another, and the evidence for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.pose import heading_of
from panoplan.geometry.rotation import about_z
from panoplan.multiview.placing.agreement import Likeness, Offset, likeness_of, walls_against
from panoplan.multiview.placing.epipolar import LEAST_MATCHES, SEEDS, TOLERANCE, RayPairs, likely_directions, refined
from panoplan.multiview.placing.matching import Matches, match_features
from panoplan.multiview.placing.shot import Shot, columns_of

TURN_DOUBT, LINELESS_TURN_DOUBT = np.radians(0.4), np.radians(4)
OFF_SQUARE = np.radians(np.arange(-45, 46, 3)).tolist()
READINGS = 3  # of a pair of photos, that are followed up
LEAST_SUPPORT = 2.0
BASELINES = np.r_[0, np.geomspace(0.04, 8, 110)]  # in camera heights
ON_SURFACE = 0.06  # how far off the empty room a corner on it may seem, as a share of its distance
RAY_DOUBT = np.radians(0.3)


SURE = 10.0


@dataclass(frozen=True, eq=False)
class Link:
    offset: Offset  # of the second photo from the first
    matches: Matches  # those that agree with it
    support: float
    places: int  # separate parts of the sphere that they lie in
    on_surface: float
    beyond: float
    on_walls: float
    through_walls: float
    likeness: Likeness
    height_gap: float

    @property
    def evidence(self) -> float:
        k = self.likeness
        return (
            min(self.support, 2 * self.places)
            + 25 * ((k.alike + 2) / (k.patterned + 10) - 0.3)
            - 30 * max(k.other_colour / (k.cells + 10) - 0.35, 0)
            - 60 * self.through_walls
            - 100 * self.height_gap**2
        )


class _Reading(NamedTuple):
    support: float
    matches: Matches
    turn: Floats  # from the second photo's level frame to the first's
    direction: Floats


def find_links(first: Shot, second: Shot) -> list[Link]:
    """None for most photos that share no view, and several where a pattern repeats."""
    ours, theirs = first.features, second.features
    turns = ours.heading - theirs.heading + np.arange(4) * np.pi / 2
    sets = list(zip(match_features(ours, theirs), turns.tolist(), strict=True))
    readings = [reading for matches, turn in sets for reading in _readings(first, second, matches, turn, 2)]

    # Where walls are not square, two photos may take their axes from different ones.
    matches, turn = max(sets, key=lambda each: each[0].weights[:SEEDS].sum())
    clearest = matches[: 2 * SEEDS]
    explained = max((reading.support for reading in readings), default=0) / max(matches.weights.sum(), 1)
    if (clearest.weights == 1).sum() > SEEDS / 2 and explained < 0.5:
        askew = (reading for off in OFF_SQUARE for reading in _readings(first, second, clearest, turn + off, 1))
        readings += _readings(first, second, matches, heading_of(max(askew, key=_support).turn), 1)

    readings = sorted(readings, key=_support, reverse=True)[:READINGS]
    likely = (reading for reading in readings if reading.support > max(LEAST_SUPPORT, readings[0].support / 2.5))
    return [link for reading in likely if (link := _link(first, second, reading))]


def _support(reading: _Reading) -> float:
    return reading.support


def _pairs(first: Shot, second: Shot, matches: Matches, turn: Floats) -> RayPairs:
    ours, theirs = first.features, second.features
    farther = ours.spans[matches.first] / theirs.spans[matches.second]
    return RayPairs(ours.rays[matches.first].astype(float), theirs.rays[matches.second] @ turn.T, farther)


def _readings(first: Shot, second: Shot, matches: Matches, heading: float, count: int) -> Iterator[_Reading]:
    turn = about_z(heading)
    for support, direction in likely_directions(_pairs(first, second, matches, turn), matches.weights, count):
        yield _Reading(support, matches, turn, direction)


def _link(first: Shot, second: Shot, reading: _Reading) -> Link | None:
    _, matches, turn, direction = reading
    pairs = _pairs(first, second, matches, turn)
    turn_doubt = TURN_DOUBT if first.view.from_lines and second.view.from_lines else LINELESS_TURN_DOUBT
    direction, nudge = refined(pairs, direction, turn_doubt)
    pairs, rotation = pairs.turned(nudge), nudge @ turn
    agreeing = pairs.fit(direction, TOLERANCE) > 0
    if agreeing.sum() < LEAST_MATCHES:
        return None
    pairs, matches = pairs[agreeing], matches[np.flatnonzero(agreeing)]

    offsets = Offset(BASELINES[:, None] * direction, rotation)
    spread = np.hypot(ON_SURFACE, RAY_DOUBT / np.sqrt(np.maximum(1 - pairs.cosines**2, 1e-9)))
    on, beyond = np.zeros((2, 2, len(BASELINES), len(pairs)))
    sides = (first, pairs.first, BASELINES), (second, pairs.second @ rotation, BASELINES / offsets.height)
    for side, ((shot, rays, baselines), distances) in enumerate(zip(sides, pairs.distances(direction), strict=True)):
        past = np.log(np.maximum(baselines[:, None] * distances / shot.reach(rays), 1e-9)) / spread
        on[side] = np.exp(-0.5 * past**2) * ON_SURFACE / spread
        beyond[side] = (past > 4) & ~shot.doorways[columns_of(rays)]
    walls = np.array([walls_against(first, second, offsets), walls_against(second, first, offsets.reversed)])
    weights = matches.weights
    heights = np.log(offsets.height * first.view.estimate.camera_height / second.view.estimate.camera_height)
    score = (on.sum(0) - 0.5 * beyond.sum(0)) @ weights / weights.sum() + (walls[:, 0] - walls[:, 1]).mean(0)
    best = int((score - heights**2).argmax())
    offset = Offset(offsets.position[best], rotation)

    places = min(_places(pairs.first), _places(pairs.second))
    return Link(
        offset,
        matches,
        float(weights.sum()),
        places,
        float(on[:, best].max(0) @ weights),
        float(beyond[:, best].min(0) @ weights),
        float(walls[:, 0, best].mean()),
        float(walls[:, 1, best].mean()),
        likeness_of(first, second, offset) + likeness_of(second, first, offset.reversed),
        float(heights[best]),
    )


def _places(rays: Floats) -> int:
    """How many things the rays meet, where rays within about 12° meet one."""
    return round(float((1 / (rays @ rays.T > np.cos(np.radians(12))).sum(1)).sum()))
