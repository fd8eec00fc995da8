"""Hold given poses against the photos: which row is whose, and whether they were written to another convention.

Edges between matched photos tell most sharply. Without any, the walls must meet.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple, TypeAlias

import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.mvl import PHOTO_TO_OPTICAL
from panoplan.formats.poses.rows import PHOTO_TO_BODY, PoseRow, Poses
from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import from_quaternion, quaternion_of
from panoplan.registration.pose_edges import PoseEdge
from panoplan.registration.view import View
from panoplan.registration.world import entropy, level_world, sights

Edges: TypeAlias = Mapping[tuple[int, int], PoseEdge]
Posed: TypeAlias = Mapping[int, Pose]  # of photos, by their views' indices

CONVENTION = (
    "a pose must run from the camera to the world, with the quaternion as x, y, z, w, for a camera with x right, "
    "y down and z towards the middle of the photo"
)
ONE_PLACE = "the poses put every camera in one place, and the photos do not: check the unit of any camera heights"
UNPAIRED = "the photos do not show which time stamp is whose: start each row with its photo's name"

MIN_BASELINE = 0.15  # camera heights, for an edge to tell the unit
MAX_TURN, MAX_MISS, MISS_SHARE = np.radians(12), 0.25, 0.3  # between an edge and its poses: metres, and of its length
TURN_SIGMA, MISS_SIGMA, SIGMA_SHARE = np.radians(0.7), 0.02, 0.05  # the same, where the poses are good
MIN_EDGES, PLAINLY_CLOSER = 2, 0.5  # in the mean logarithm of the squared residuals
CHANCE_COST = 4.0  # that logarithm, for an edge that speaks neither for its poses nor against them
MOSTLY = 0.7

MIN_VIEWS, MAX_VIEWS, RAYS = 4, 24, 64
SPREADS = np.geomspace(0.1, 10, 32)  # that are tried for the cameras, in camera heights
CELL = 0.25  # camera heights
PLAINLY_SHARPER, BY_CHANCE = 0.3, 0.8  # bits; the second is divided by the views, as a few may match by luck
SAME_PLACE, SAME_RANGE = 0.05, 0.15  # in camera heights, and as the logarithm of a ratio


def _inverted(pose: Pose) -> Pose:
    return Pose(-pose.photo_to_world.T @ pose.position, pose.photo_to_world.T)


def _scalar_first(pose: Pose) -> Pose:
    return replace(pose, photo_to_world=from_quaternion(np.roll(quaternion_of(pose.photo_to_world), -1)))


def _with_axes(optical_to_camera: Floats) -> Callable[[Pose], Pose]:
    return lambda pose: replace(pose, photo_to_world=pose.photo_to_world @ optical_to_camera)


_MISREADINGS: dict[str, Callable[[Pose], Pose]] = {
    "run from the world to the camera": _inverted,
    "have w first in their quaternions": _scalar_first,
    "run from the world to the camera with w first, as COLMAP's do": lambda pose: _inverted(_scalar_first(pose)),
    "be of a camera with y up and z backwards, as in OpenGL": _with_axes(np.diag([1.0, -1, -1])),
    "be of a camera with x forward and z up, as in ROS": _with_axes(PHOTO_TO_BODY @ PHOTO_TO_OPTICAL.T),
}


class Residuals(NamedTuple):
    """Of the edges whose photos both have a pose."""

    pairs: list[tuple[int, int]]
    unit: float | None  # of the poses, in estimated metres, where cameras stand far enough apart to tell
    turns: Floats  # radians
    distances: Floats  # metres
    lengths: Floats

    @property
    def fitting(self) -> Flags:
        return (self.turns < MAX_TURN) & (self.distances < MAX_MISS + MISS_SHARE * self.lengths)

    @property
    def costs(self) -> dict[tuple[int, int], float]:
        squares = (self.turns / TURN_SIGMA) ** 2 + (self.distances / (MISS_SIGMA + SIGMA_SHARE * self.lengths)) ** 2
        return dict(zip(self.pairs, np.log1p(squares).tolist(), strict=True))


def residuals_of(views: Sequence[View], poses: Posed, edges: Edges) -> Residuals:
    if not (pairs := [pair for pair in edges if pair[0] in poses and pair[1] in poses]):
        return Residuals([], None, *np.zeros((3, 0)))
    ours, theirs = np.array(
        [[poses[n].photo_to_world @ views[n].photo_to_level.T for n in pair] for pair in pairs]
    ).swapaxes(0, 1)
    given = np.einsum("ni,nij->nj", [poses[j].position - poses[i].position for i, j in pairs], ours)
    seen = np.array([edges[pair].relative.position for pair in pairs])
    apart = np.linalg.norm(seen, axis=1) > MIN_BASELINE
    seen *= [[views[first].estimate.camera_height] for first, _ in pairs]
    lengths, unit = np.linalg.norm(seen, axis=1), None
    if apart.any():
        ratios = lengths / np.maximum(np.linalg.norm(given, axis=1), 1e-12)
        unit = float(np.quantile(ratios, 0.5, weights=lengths * apart, method="inverted_cdf"))
    traces = (ours.mT @ theirs * [edges[pair].relative.rotation for pair in pairs]).sum((1, 2))
    distances = np.linalg.norm(given * unit - seen, axis=1) if unit else np.zeros(len(pairs))
    return Residuals(pairs, unit, np.arccos(((traces - 1) / 2).clip(-1, 1)), distances, lengths)


def checked_rows(views: Sequence[View], given: Poses, edges: Edges) -> dict[int, PoseRow]:
    """The row of each view that has one, by the pairing that fits best. Raises where the poses are plainly misread."""
    pairings = [{n: each[view.photo] for n, view in enumerate(views) if view.photo in each} for each in given.pairings]
    if not (pairings := list(filter(None, pairings))):
        raise FormatError("none of the photos that show a room has a pose")
    if given.trusted:
        return pairings[0]
    posed = [{n: row.pose for n, row in pairing.items()} for pairing in pairings]
    costs = [residuals_of(views, poses, edges).costs.values() for poses in posed]
    matched, gains = max(map(len, costs)) >= MIN_EDGES, [sum(CHANCE_COST - cost for cost in each) for each in costs]

    def lead(one: Posed, other: Posed) -> float:
        """Above 1 where the first fits plainly better."""
        return _lead_by_edges(views, one, other, edges) if matched else _lead_by_walls(views, one, other)

    likely = (n for n, gain in enumerate(gains) if matched and gain > max(MOSTLY * max(gains), 0))
    best = max(likely, key=lambda n: gains[n] / len(costs[n]), default=0)
    if best and not given.guessed and lead(posed[best], posed[0]) < 1 and gains[0] >= min(0, gains[best]):
        best = 0
    file_to_world = PHOTO_TO_OPTICAL.T if given.published else np.eye(3)
    rereads = ((name, _reread(posed[n], way, file_to_world)) for name, way in _MISREADINGS.items() for n in {0, best})
    gain, name, reread = max(((lead(poses, posed[best]), name, poses) for name, poses in rereads), key=itemgetter(0))
    if gain > 1 and (not matched or residuals_of(views, reread, edges).fitting.mean() > MOSTLY):
        raise FormatError(f"the poses seem to {name}, and {CONVENTION}")
    rivals = (lead(other, posed[0]) for other in posed[1:])
    if not matched and any(rival > (-1 if given.guessed else 1) for rival in rivals):
        raise FormatError(UNPAIRED)
    return pairings[best]


def _reread(poses: Posed, reading: Callable[[Pose], Pose], file_to_world: Floats) -> Posed:
    written = (pose.turned(file_to_world.T) for pose in poses.values())
    read = (reading(Pose(pose.position, pose.photo_to_world @ PHOTO_TO_OPTICAL.T)) for pose in written)
    return {n: Pose(pose.position, pose.photo_to_world @ PHOTO_TO_OPTICAL) for n, pose in zip(poses, read, strict=True)}


def _lead_by_edges(views: Sequence[View], one: Posed, other: Posed, edges: Edges) -> float:
    ours, theirs = (residuals_of(views, poses, edges).costs for poses in (one, other))
    gains = [theirs[pair] - ours[pair] for pair in ours if pair in theirs]
    return float(np.mean(gains) / (PLAINLY_CLOSER + 3 / len(gains))) if gains else 0.0


def _lead_by_walls(views: Sequence[View], one: Posed, other: Posed) -> float:
    shared = [n for n in one if n in other]
    if len(shared) < MIN_VIEWS:
        return 0.0
    some = shared[:: (len(shared) - 1) // MAX_VIEWS + 1]
    ours, theirs = (_least_blur([views[n] for n in some], [poses[n] for n in some]) for poses in (one, other))
    return (theirs - ours) / (PLAINLY_SHARPER + BY_CHANCE / len(some))


def _least_blur(views: Sequence[View], poses: Sequence[Pose]) -> float:
    """At the best scale, since the poses may have any unit."""
    world = level_world(views, poses)
    offsets = world.positions[:, :2] - np.median(world.positions[:, :2], 0)
    offsets /= np.median(np.linalg.norm(offsets, axis=1)) + 1e-30
    sight = sights(views, world, RAYS)
    return min(entropy((spread * offsets[:, None] + sight).reshape(-1, 2), CELL, soft=True) for spread in SPREADS)


def check_apart(views: Sequence[View]) -> None:
    """Raises where placed cameras all stand together, and yet see walls at different ranges."""
    spread = np.ptp([view.place for view in views], axis=0).max()
    if len(views) < 2 or spread > SAME_PLACE * np.median([view.height for view in views]):
        return
    lines = [view.estimate.boundary.wall_range(view.height) for view in views]
    ranges = np.log([np.roll(r, -round(v.heading / (2 * np.pi) * len(r))) for r, v in zip(lines, views, strict=True)])
    if np.median(np.abs(ranges - np.median(ranges, 0))) > SAME_RANGE:
        raise FormatError(ONE_PLACE)
