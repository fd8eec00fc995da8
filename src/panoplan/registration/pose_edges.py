"""Where one photo may stand against another, and the evidence for it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.pose import heading_of
from panoplan.geometry.rotation import about_z
from panoplan.registration.agreement import RelativePose, agree, objection, stands_in_door, walls_against
from panoplan.registration.by_walls import pose_by_walls
from panoplan.registration.epipolar import (
    MIN_MATCHES,
    ROUGH_TOLERANCE,
    SEEDS,
    TOLERANCE,
    RayPairs,
    likely_directions,
    refined,
)
from panoplan.registration.matching import Matches, match_features
from panoplan.registration.view import View, columns_of
from panoplan.runtime.cache import cached

TURN_SIGMA, LINELESS_TURN_SIGMA = np.radians(0.4), np.radians(4)
OFF_SQUARE = np.radians(np.arange(-45, 46, 3)).tolist()
CLEAR_MATCHES = 12  # that must be left unexplained for other headings to be tried
READINGS = 3  # of a pair of photos, that are followed up
MIN_SUPPORT = 2.0
BASELINES = np.r_[0, np.geomspace(0.04, 8, 110)]  # in camera heights
ON_SURFACE = 0.06  # how far off the empty room a keypoint on it may seem, as a share of its distance
RAY_SIGMA = np.radians(0.3)


FLOOR_WEIGHT = 2.0  # of a keypoint on the floor, against one on an estimated wall

# Evidence is about the log of the odds that an edge is right. These are rounded from a logistic fit on rendered homes.
PRIOR, BY_SUPPORT, BY_PLACES, BEYOND_PENALTY, HEIGHT_PENALTY = -4.0, 2.5, 2.0, 12.0, 15.0
BY_MATCH = 0.07  # on top, so that a great many matches outweigh a room that was estimated badly
ONE_THING = np.cos(np.radians(12))
MIRRORS = 15  # matches, with more than which those beyond a wall are likelier in a mirror than wrong
DOOR_GAIN = 1.5
BY_ALIKE, USUAL_ALIKE, MAX_ALIKE = 12.0, 0.12, 0.3  # of patterned cells; two rooms of one shape reach the last
# By the distance in camera heights. Two places that look alike pass for one, while photos from one place match richly.
NEAR_PENALTY = (0.4, 0.8), (4.0, 0.0)
MIN_AGREEING = 2
SURE = 4.0


@dataclass(frozen=True, eq=False)
class PoseEdge:
    relative: RelativePose  # of the second photo from the first
    matches: Matches  # those that agree with it
    evidence: float


class _Reading(NamedTuple):
    support: float
    matches: Matches
    turn: Floats  # from the second photo's level frame to the first's
    direction: Floats
    penalty: float = 0.0  # nats, for the many headings that were tried to find it


@cached
def find_edges(first: View, second: View) -> list[PoseEdge]:
    """None for most photos that share no view, and several where a pattern repeats."""
    ours, theirs = first.features, second.features
    turns = ours.heading - theirs.heading + np.arange(4) * np.pi / 2
    sets = list(zip(match_features(ours, theirs), turns.tolist(), strict=True))
    readings = [reading for matches, turn in sets for reading in _readings(first, second, matches, turn, 2)]

    # Where walls are not square, two photos may take their axes from different ones.
    matches, turn = max(sets, key=lambda each: each[0].weights[:SEEDS].sum())
    clearest = matches[: 2 * SEEDS]
    explained = max((reading.support for reading in readings), default=0) / max(matches.weights.sum(), 1)
    if (clearest.weights == 1).sum() >= CLEAR_MATCHES and explained < 0.6:
        askew = (reading for off in OFF_SQUARE for reading in _readings(first, second, clearest, turn + off, 1))
        best = heading_of(max(askew, key=_support).turn)
        readings += (
            each._replace(penalty=np.log(len(OFF_SQUARE))) for each in _readings(first, second, matches, best, 1)
        )

    readings = sorted(readings, key=_support, reverse=True)[:READINGS]
    likely = (reading for reading in readings if reading.support > max(MIN_SUPPORT, readings[0].support / 2.5))
    edges: list[PoseEdge] = []
    for edge in filter(None, (_edge(first, second, reading) for reading in likely)):
        if not any(agree(edge.relative, other.relative) for other in edges):
            edges.append(edge)
    if all(edge.evidence < SURE for edge in edges):
        edges += [edge for matches, turn in sets for edge in _by_walls(first, second, matches, turn)]
    return edges


def _by_walls(first: View, second: View, matches: Matches, heading: float) -> Iterator[PoseEdge]:
    """The shape of a room is never enough: a few keypoints must agree too, with nothing left free to fit them."""
    for relative, evidence in pose_by_walls(first, second, heading):
        direction = relative.position / (np.linalg.norm(relative.position) + 1e-9)
        agreeing = np.flatnonzero(_pairs(first, second, matches, relative.rotation).fit(direction, ROUGH_TOLERANCE))
        yield PoseEdge(relative, matches[:0], evidence if len(agreeing) >= MIN_AGREEING else min(evidence, 1))


def _support(reading: _Reading) -> float:
    return reading.support


def _pairs(first: View, second: View, matches: Matches, turn: Floats) -> RayPairs:
    ours, theirs = first.features, second.features
    farther = ours.spans[matches.first] / theirs.spans[matches.second]
    return RayPairs(ours.rays[matches.first].astype(float), theirs.rays[matches.second] @ turn.T, farther)


def _readings(first: View, second: View, matches: Matches, heading: float, count: int) -> Iterator[_Reading]:
    turn = about_z(heading)
    for support, direction in likely_directions(_pairs(first, second, matches, turn), matches.weights, count):
        yield _Reading(support, matches, turn, direction)


def _edge(first: View, second: View, reading: _Reading) -> PoseEdge | None:
    _, matches, turn, direction, _ = reading
    pairs = _pairs(first, second, matches, turn)
    turn_sigma = TURN_SIGMA if first.on_axes and second.on_axes else LINELESS_TURN_SIGMA
    direction, nudge = refined(pairs, direction, turn_sigma)
    pairs = pairs.turned(nudge)
    agreeing = pairs.fit(direction, TOLERANCE) > 0
    pairs, matches = pairs[agreeing], matches[np.flatnonzero(agreeing)]
    if len(matches) < MIN_MATCHES:
        return None
    places = min(matches.weights @ (1 / (rays @ rays.T > ONE_THING).sum(1)) for rays in (pairs.first, pairs.second))
    support = matches.weights.sum()
    by_keypoints = float(
        PRIOR - reading.penalty + BY_SUPPORT * np.log(support) + BY_MATCH * support + BY_PLACES * np.log(places)
    )
    if by_keypoints < 0:
        return None
    edges = []
    for relative, penalty in _relative_poses(first, second, pairs, matches.weights, direction, nudge @ turn):
        in_door = stands_in_door(first, relative) or stands_in_door(second, relative.reversed)
        against, similarity = objection(first, second, relative, in_door)
        by_pictures = BY_ALIKE * (min(similarity.alike_share, MAX_ALIKE) - USUAL_ALIKE)
        edges.append(PoseEdge(relative, matches, by_keypoints + by_pictures + DOOR_GAIN * in_door - penalty - against))
        if edges[-1].evidence > 2 * SURE:
            break
    best = max(edges, key=lambda edge: edge.evidence)
    return replace(
        best, evidence=best.evidence - float(np.interp(np.linalg.norm(best.relative.position), *NEAR_PENALTY))
    )


def _relative_poses(
    first: View, second: View, pairs: RayPairs, weights: Floats, direction: Floats, rotation: Floats
) -> Iterator[tuple[RelativePose, float]]:
    """How far off the second camera is, so that the keypoints lie on the rooms' surfaces and the walls on each other.

    Either photo's room may be wrong, as it often is from a doorway, so each alone has a say as well as both together.
    """
    relatives = RelativePose(BASELINES[:, None] * direction, rotation)
    spread = np.hypot(ON_SURFACE, RAY_SIGMA / np.sqrt(np.maximum(1 - pairs.cosines**2, 1e-9)))
    on, beyond = np.zeros((2, 2, len(BASELINES), len(pairs)))
    sides = (first, pairs.first, BASELINES), (second, pairs.second @ rotation, BASELINES / relatives.height)
    for side, ((view, rays, baselines), distances) in enumerate(zip(sides, pairs.distances(direction), strict=True)):
        reaches = view.reach(rays)
        past = np.log(np.maximum(baselines[:, None] * distances / reaches, 1e-9)) / spread
        on[side] = (
            np.exp(-0.5 * past**2) * ON_SURFACE / spread * np.where(reaches * rays[:, 2] < -0.999, FLOOR_WEIGHT, 1)
        )
        beyond[side] = (past > 4) & ~view.doorways[columns_of(rays)]
    walls = np.mean([walls_against(first, second, relatives), walls_against(second, first, relatives.reversed)], 0)
    heights = np.log(relatives.height * first.estimate.camera_height / second.estimate.camera_height)
    shares = weights / weights.sum()
    by_side, by_both = (on - 0.5 * beyond) @ shares, walls[0] - walls[1] - heights**2
    chosen: list[int] = []
    for scores in (by_side.sum(0), *(2 * by_side)):
        best = int((scores + by_both).argmax())
        if all(abs(best - other) > 3 for other in chosen):
            penalty = (
                BEYOND_PENALTY * beyond[:, best].min(0) @ shares * min(MIRRORS / weights.sum(), 1)
                + HEIGHT_PENALTY * heights[best] ** 2
            )
            yield RelativePose(relatives.position[best], rotation), float(penalty) + bool(chosen)
            chosen.append(best)
