"""From a home's photos to the groups of them that matched keypoints hold together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.pose import Pose
from panoplan.registration.agreement import agree, relative_pose
from panoplan.registration.bundle import bundle_adjust
from panoplan.registration.groups import CHANCE, Group, Groups, Pair
from panoplan.registration.landmarks import Landmarks
from panoplan.registration.matching import Matches
from panoplan.registration.planar import as_similarity, compose, invert, of_pose
from panoplan.registration.pose_edges import PoseEdge, find_edges
from panoplan.registration.reconstruction import moved_pose
from panoplan.registration.retrieval import Catalogue
from panoplan.registration.view import View
from panoplan.runtime.progress import Progress, quietly
from panoplan.runtime.threads import map_on_cores

# Each round: the comparisons for each group, those for each of its photos, and the evidence that joins two groups.
ROUNDS = (1, 1.0, 14.0), (2, 0.3, 11.0), (3, 0.5, 8.0), (3, 1.0, 6.0), (4, 0.5, 6.0)
NEIGHBOURS = 3  # that each photo is compared with once it is placed, to stiffen the group
OTHER_FLOOR = 1.6  # the factor between a camera's height over its group's floor and that which its picture suggests

OFF_THE_FLOOR = "it was taken on a stair or another storey"


@dataclass(frozen=True, eq=False)
class Matched:
    """Photos go by their index."""

    groups: list[Group]  # each in a frame of its own, in estimated metres; the largest first, and some of one photo
    edges: dict[Pair, list[PoseEdge]]
    landmarks: dict[int, Landmarks]
    off_the_floor: list[int]  # in no group: they were taken on a stair or another storey
    affinities: Floats  # between every two photos, from the catalogue of their keypoints


def match_groups(views: Sequence[View], fixed: Group, progress: Progress = quietly) -> Matched:
    """Each photo is compared with a few likely others, so the time grows about as the number of photos does.

    The `fixed` photos keep their poses, and their group comes first.
    """
    groups, catalogue = Groups(views, fixed), Catalogue([view.features for view in views])
    edges: dict[Pair, list[PoseEdge]] = {}
    affinities: Floats = np.zeros((len(views), len(views)))
    for done, (each_group, each_photo, least) in enumerate(ROUNDS, 1):
        if len(groups.poses) > 1:
            affinities = catalogue.affinities(groups.labels)
            edges |= edges_of(views, _likely_pairs(affinities, groups, edges, each_group, each_photo))
            groups.join(edges, least)
        progress("Placing", done, len(ROUNDS) + 1)

    placed, landmarks, off_the_floor = [], dict[int, Landmarks](), []
    for poses in groups.poses.values():
        edges |= edges_of(views, _near_pairs(poses) - edges.keys())
        poses, found = bundle_adjust(views, poses, _agreeing(poses, edges))
        landmarks |= found
        if poses.keys() & fixed.keys():
            placed.append(_about(fixed, poses))
            continue
        misfits = np.log([pose.position[2] / views[name].estimate.camera_height for name, pose in poses.items()])
        usual = np.sort(misfits)[(len(misfits) - 1) // 2]
        on_floor = dict(zip(poses, np.abs(misfits - usual) < np.log(OTHER_FLOOR), strict=True))
        off_the_floor += [name for name in poses if not on_floor[name]]
        scale = np.exp(-misfits[list(on_floor.values())].mean())
        placed.append(
            {n: Pose(poses[n].position * scale, poses[n].photo_to_world) for n in sorted(poses) if on_floor[n]}
        )
    placed.sort(key=lambda group: (group.keys().isdisjoint(fixed), -len(group), min(group)))
    return Matched(placed, edges, landmarks, off_the_floor, affinities)


def _about(fixed: Group, poses: Group) -> Group:
    """Each photo as it stands to the nearest of the fixed ones."""
    names, moved = list(fixed), dict(fixed)
    places = np.array([poses[name].position for name in names])
    for name in poses.keys() - fixed.keys():
        anchor = names[np.linalg.norm(places - poses[name].position, axis=1).argmin()]
        motion = compose(of_pose(fixed[anchor]), invert(of_pose(poses[anchor])))
        moved[name] = moved_pose(poses[name], as_similarity(motion))
    return dict(sorted(moved.items()))


def edges_of(views: Sequence[View], pairs: Iterable[Pair]) -> dict[Pair, list[PoseEdge]]:
    listed = sorted(pairs)
    found = map_on_cores(lambda pair: find_edges(views[pair[0]], views[pair[1]]), listed)
    return dict(zip(listed, found, strict=True))


def _likely_pairs(
    affinities: Floats, groups: Groups, tried: Iterable[Pair], each_group: int, each_photo: float
) -> set[Pair]:
    """Between groups. Photos that are next to each other by name were often taken one after the other."""
    scores = affinities + 1e-6
    steps = np.arange(len(scores) - 1)
    scores[steps, steps + 1] = scores[steps + 1, steps] = 1.5 * scores[steps, steps + 1]
    scores[groups.labels[:, None] == groups.labels] = 0
    for first, second in tried:
        scores[first, second] = scores[second, first] = 0
    pairs = set()
    for members in sorted(map(list, groups.poses.values()), key=len):
        for _ in range(each_group + int(each_photo * min(len(members), len(scores) - len(members)))):
            row, other = divmod(int(scores[members].argmax()), len(scores))
            if scores[members[row], other] > 0:
                pairs.add((min(members[row], other), max(members[row], other)))
                scores[members[row], other] = scores[other, members[row]] = 0
    return pairs


def _near_pairs(poses: Group) -> set[Pair]:
    """Each photo with its nearest, and with some that are ever farther, which tie a dense path together."""
    names, positions = list(poses), np.array([pose.position for pose in poses.values()])
    nearest = np.argsort(np.linalg.norm(positions[:, None] - positions, axis=2), axis=1)
    others = nearest[:, [rank for rank in 2 ** np.arange(NEIGHBOURS) if rank < len(names)]]
    return {
        (min(name, names[i]), max(name, names[i]))
        for name, row in zip(names, others, strict=True)
        for i in row
        if names[i] != name
    }


def _agreeing(poses: Group, edges: Mapping[Pair, Sequence[PoseEdge]]) -> dict[Pair, Matches]:
    return {
        (first, second): edge.matches
        for (first, second), found in edges.items()
        if first in poses and second in poses
        for edge in reversed(found)
        if len(edge.matches)
        and edge.evidence > CHANCE
        and agree(edge.relative, relative_pose(poses[first], poses[second]))
    }
