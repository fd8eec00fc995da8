"""Keypoints seen through a doorway, matched loosely: too few and too faint to give a pose, but enough to test one."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.registration.features import NORM, UP
from panoplan.registration.interior import COLUMNS, MIN_DOOR, Interior
from panoplan.registration.planar import Motions, Points, columns, dot, motions_of, points_of
from panoplan.registration.products import dot_products
from panoplan.registration.sightlines import LINTEL

UnitRays: TypeAlias = tuple[Points, Floats]  # the level part of each, and its rise

PARTS = 3  # of each face, each of which offers its likest keypoint
MAX_RATIO = 0.95  # of the distance between two descriptors, to that of the usual best in a part
MAX_MATCHES = 120
ONE_THING = np.cos(np.radians(2))
MISS, MISS_SHARE = 0.04, 0.03  # by which two rays may pass each other: camera heights, and of the distance
DEPTH_SIGMA, BEYOND, BEYOND_SIGMA = 0.2, 1.5, 0.5  # of a point on the walls, and of one that is through a further door
SIZE_SIGMA = 0.35
DISTANCES = np.geomspace(0.7, 1.4, 5)  # that are tried, as multiples of what a keypoint's two sizes give


class Keypoints:
    """Those of a view that are on its walls. Arrays are by keypoint."""

    def __init__(self, room: Interior) -> None:
        features = room.view.features
        walls = slice(features.on(UP).start)
        rays, self.faces, self.spans = features.rays[walls], features.faces[walls], features.spans[walls]
        self.heading, self.level, self.rises = features.heading, points_of(rays).astype(np.complex64), rays[:, 2]
        self.descriptors = np.vstack([features.descriptors_on(face) for face in range(UP)])
        at, reaches = columns(self.level, COLUMNS), room.view.reach(rays).astype(np.float32)
        heights = self.rises / np.abs(self.level) * room.ranges[at]
        beyond = (room.door[at] > MIN_DOOR) & (heights < LINTEL) & (heights > -1)
        self.reaches = reaches * np.where(beyond, BEYOND, 1).astype(np.float32)
        self.depth_sigmas = self.reaches * np.where(beyond, BEYOND_SIGMA, DEPTH_SIGMA).astype(np.float32)
        self.nearest = 0.9 * reaches  # that a thing seen through a doorway can be

        doorways = np.full(COLUMNS, -1)
        for index, doorway in enumerate(room.doorways):
            doorways[doorway.columns] = index
        self.doorways = np.where(heights < LINTEL, doorways[at], -1)
        self.queries = np.flatnonzero(self.doorways >= 0)
        self.says = 1 / (rays[self.queries] @ rays[self.queries].T > ONE_THING).sum(1)
        starts = (
            (start, face.stop) for face in map(features.on, range(UP)) for start in range(face.start, face.stop)[:PARTS]
        )
        self.parts = [slice(start, stop, PARTS) for start, stop in starts]


@dataclass(frozen=True, eq=False)
class Glimpses:
    """Matches from the doorways of one view into the whole of another."""

    ours: Keypoints
    theirs: Keypoints
    first: Ints
    second: Ints
    weights: Floats
    turns: Points  # from the one's level frame to the other's, by the faces that each is on

    def agreement(self, motions: Motions) -> Floats:
        """The weight (n, matches) with which each bears out each motion (n, 2) to the other's frame."""
        ours, theirs, first, second = self.ours, self.theirs, self.first, self.second
        turns, reaches = motions[:, :1].astype(np.complex64), theirs.reaches[second]
        here, there = (ours.level[first], ours.rises[first]), (theirs.level[second], theirs.rises[second])
        squares, along = misses(motions, here, there, reaches, MISS + MISS_SHARE * reaches, theirs.depth_sigmas[second])
        sizes = np.log(
            np.maximum(along, 1e-3) * (ours.spans[first] / theirs.spans[second] / reaches).astype(np.float32)
        )
        possible = (along > ours.nearest[first] * np.abs(turns)) & (dot(turns, self.turns) > 0.8 * np.abs(turns))
        return np.exp(-0.5 * np.minimum(squares + (sizes / SIZE_SIGMA) ** 2, 40)) * possible * self.weights

    def support(self, motions: Motions, doorway: int) -> Floats:
        """For each motion, from the matches in one doorway."""
        within = self.ours.doorways[self.first] == doorway
        if not within.any():
            return np.zeros(len(motions))
        some = (each[within] for each in (self.first, self.second, self.weights, self.turns))
        return Glimpses(self.ours, self.theirs, *some).agreement(motions).sum(1)

    def motions(self, height: float, count: int) -> Motions:
        """Those that each of the best matches suggests by itself, for a camera of this height in the other's."""
        first, second, turns = self.first[:count], self.second[:count], self.turns[:count]
        reaches = self.theirs.reaches[second]
        distances = DISTANCES[:, None] * reaches * self.theirs.spans[second] / self.ours.spans[first]
        origins = self.theirs.level[second] * reaches - distances * self.ours.level[first] * turns
        return motions_of(height * turns, origins).reshape(-1, 2)


def misses(
    motions: Motions, ours: UnitRays, theirs: UnitRays, reaches: Floats, sigmas: Floats, depth_sigmas: Floats
) -> tuple[Floats, Floats]:
    """By how many squared sigmas each of our rays misses its point, and how far along it passes that: (motions, rays).

    The points are `reaches` along the other's rays. They are uncertain that way, and so much of a miss is forgiven.
    """
    turns, origins = motions.T.astype(np.complex64)[..., None]
    heights, (their_rays, their_rises) = np.abs(turns), theirs
    rays, rises = ours[0] * (turns / heights), ours[1]
    way, up = their_rays * reaches - origins, their_rises * reaches + 1 - heights
    along, cosines = dot(way, rays) + up * rises, dot(rays, their_rays) + rises * their_rises
    slide = dot(way, their_rays) + up * their_rises - along * cosines
    forgiven = slide**2 / ((sigmas / depth_sigmas) ** 2 + 1 - cosines**2)
    return (dot(way, way) + up * up - along * along - forgiven) / sigmas**2, along


def match_glimpses(ours: Keypoints, theirs: Keypoints) -> Glimpses:
    """The best first. A keypoint may have several matches, since only a pose can tell which is right."""
    first, second, weights = np.zeros(0, int), np.zeros(0, int), np.zeros(0)
    if len(ours.queries) and theirs.parts:
        similarity = dot_products(ours.descriptors[ours.queries], theirs.descriptors).T
        best = np.array([part.start + PARTS * similarity[part].argmax(0) for part in theirs.parts])
        distances = np.sqrt(np.maximum(1.005 - np.take_along_axis(similarity, best, 0) / NORM**2, 1e-6))
        gains = (MAX_RATIO - distances / np.median(distances, 0)) * 10 * ours.says
        order = np.argsort(-gains, None)[: min(MAX_MATCHES, int((gains > 0).sum()))]
        first, second, weights = ours.queries[order % gains.shape[1]], best.ravel()[order], gains.ravel()[order]
    quarters = theirs.faces[second] - ours.faces[first]
    turns = np.exp(1j * (theirs.heading - ours.heading + quarters * np.pi / 2)).astype(np.complex64)
    return Glimpses(ours, theirs, first, second, weights.astype(np.float32), turns)
