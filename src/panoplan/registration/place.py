"""From a home's photos to the poses of each group of them that fits together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.pose import Pose
from panoplan.registration.agreement import agree, relative_pose
from panoplan.registration.bundle import bundle_adjust
from panoplan.registration.groups import CHANCE, Group, Groups, Pair
from panoplan.registration.landmarks import Landmarks
from panoplan.registration.matching import Matches
from panoplan.registration.pose_edges import SURE, PoseEdge, find_edges
from panoplan.registration.reconstruction import Component
from panoplan.registration.retrieval import Catalogue
from panoplan.registration.view import Placement, View
from panoplan.runtime.progress import Progress, quietly
from panoplan.runtime.threads import map_on_cores

# Each round: the comparisons for each group, those for each of its photos, and the evidence that joins two groups.
ROUNDS = (1, 1.0, 14.0), (2, 0.3, 11.0), (3, 0.5, 8.0), (3, 1.0, 6.0), (4, 1.5, SURE), (5, 2.0, 2.5)
NEIGHBOURS = 3  # that each photo is compared with once it is placed, to stiffen the group
OTHER_FLOOR = 1.6  # the factor between a camera's height over its group's floor and that which its picture suggests

NO_OVERLAP = "it shares too little with any other photo"
APART = (
    "it is one of {} photos that fit together but not with the plan: add a photo in the doorway between them, or fuse "
    "them apart"
)
OFF_THE_FLOOR = "it was taken on a stair or another storey, and a plan holds one storey"


def place(views: Sequence[View], progress: Progress = quietly) -> list[Component]:
    """Of one storey: the largest component, and then the loose ones. Their poses are in estimated metres.

    Each photo is compared with a few likely others, so the time grows about as the number of photos does.
    """
    groups, catalogue = Groups(views), Catalogue([view.features for view in views])
    edges: dict[Pair, list[PoseEdge]] = {}
    for done, (each_group, each_photo, least) in enumerate(ROUNDS, 1):
        if len(groups.poses) > 1:
            affinities = catalogue.affinities(groups.labels)
            edges |= edges_of(views, _likely_pairs(affinities, groups, edges, each_group, each_photo))
            groups.join(edges, least)
        progress("Placing", done, len(ROUNDS))

    placed, reasons = [], {name: groups.rejections.get(name, NO_OVERLAP) for name in range(len(views))}
    landmarks: dict[int, Landmarks] = {}
    for poses in (poses for poses in groups.poses.values() if len(poses) > 1):
        edges |= edges_of(views, _near_pairs(poses) - edges.keys())
        poses, found = bundle_adjust(views, poses, _agreeing(poses, edges))
        landmarks |= found
        misfits = np.log([pose.position[2] / views[name].estimate.camera_height for name, pose in poses.items()])
        usual = np.sort(misfits)[(len(misfits) - 1) // 2]
        on_floor = dict(zip(poses, np.abs(misfits - usual) < np.log(OTHER_FLOOR), strict=True))
        reasons |= {name: OFF_THE_FLOOR for name in poses if not on_floor[name]}
        scale = np.exp(-misfits[list(on_floor.values())].mean())
        placed.append(
            {n: Pose(poses[n].position * scale, poses[n].photo_to_world) for n in sorted(poses) if on_floor[n]}
        )
    placed = sorted((group for group in placed if len(group) > 1), key=lambda group: (-len(group), min(group)))
    placed = placed or [{0: views[0].pose}]

    def component(group: Group, placement: Placement) -> Component:
        members = (
            replace(views[n], pose=group[n], placement=placement, landmarks=landmarks.get(n, Landmarks()))
            for n in group
        )
        return Component(tuple(members), reason=APART.format(len(group)) * (placement == "loose"))

    alone = [Component((views[n],), reason=why) for n, why in reasons.items() if all(n not in each for each in placed)]
    return [component(placed[0], "matched"), *(component(group, "loose") for group in placed[1:]), *alone]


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
