"""Join photos into groups along their edges, the surest first, unless the rest of what they show objects."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self, TypeAlias

import numpy as np

from panoplan.geometry.arrays import Ints
from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.rotation import about_z
from panoplan.registration.agreement import RelativePose, agree, nearest_pairs, objection, relative_pose, standing
from panoplan.registration.pose_edges import SURE, PoseEdge, find_edges
from panoplan.registration.view import View

Pair: TypeAlias = tuple[int, int]
Group: TypeAlias = dict[int, Pose]  # of each photo's level frame, over a floor at z = 0

CHANCE = -2.0  # the evidence of an edge that says nothing, even where others bear it out
MAX_BACKING = 2.5  # that other edges add to the best: a repeated pattern deceives every photo that shows it
CLEAR_LEAD = 2.5  # nats, over any other way to join two groups
MAX_WITNESSES = 8  # pairs of photos that are asked whether they object
MAX_OBJECTION = 10.0, 5.0  # nats, where one of two photos would stand in the other's room, and where both would
FIRMLY = 3.5
ROOMMATES = 4  # pairs of photos that a join puts in one room, of which one must match


@dataclass(frozen=True, eq=False)
class _Joining:
    """Two groups in one frame."""

    kept: Group
    moved: Group

    @classmethod
    def along(cls, kept: Group, moved: Group, pair: Pair, relative: RelativePose) -> Self:
        """`relative` is of the pair's second photo, which is in `moved`."""
        anchor, old = kept[pair[0]], moved[pair[1]]
        position = anchor.position + anchor.position[2] * anchor.photo_to_world @ relative.position
        turn = about_z(heading_of(anchor.photo_to_world @ relative.rotation @ old.photo_to_world.T))
        scale = position[2] / old.position[2]
        return cls(
            kept,
            {
                name: Pose(position + scale * turn @ (pose.position - old.position), turn @ pose.photo_to_world)
                for name, pose in moved.items()
            },
        )

    def bears_out(self, pair: Pair, edge: PoseEdge) -> bool:
        first, second = (self.kept.get(name) or self.moved[name] for name in pair)
        return agree(edge.relative, relative_pose(first, second))


class Groups:
    """The `fixed` photos start as one group, and every other as a group of its own."""

    def __init__(self, views: Sequence[View], fixed: Group) -> None:
        self._views = views
        self.labels: Ints = np.arange(len(views))
        self.poses: dict[int, Group] = {n: {n: view.pose} for n, view in enumerate(views) if n not in fixed}
        if fixed:
            self.labels[list(fixed)], self.poses[min(fixed)] = min(fixed), dict(fixed)
        self._objected: set[tuple[PoseEdge, int, int]] = set()

    def join(self, edges: Mapping[Pair, Sequence[PoseEdge]], least: float) -> None:
        """Along every edge whose evidence, with that of the edges that bear it out, comes to `least`."""
        listed = [(pair, edge) for pair, found in edges.items() for edge in found if edge.evidence > CHANCE]
        listed.sort(key=lambda each: -each[1].evidence)
        count = 0
        while count != len(self.poses):
            count, listed = len(self.poses), [each for each in listed if len(set(self.labels[list(each[0])])) == 2]
            for pair, edge in listed:
                if self.labels[pair[0]] != self.labels[pair[1]] and edge.evidence > least / 2 + CHANCE:
                    self._try(pair, edge, listed, least)

    def _try(self, pair: Pair, edge: PoseEdge, listed: Sequence[tuple[Pair, PoseEdge]], least: float) -> None:
        labels = self.labels[list(pair)].tolist()
        between = [(ends, each) for ends, each in listed if {self.labels[end] for end in ends} == set(labels)]
        joining = self._joining(pair, edge)
        evidence = _together(each for ends, each in between if joining.bears_out(ends, each))
        if evidence < least or (key := (edge, len(joining.kept), len(joining.moved))) in self._objected:
            return
        rivals = [(ends, each) for ends, each in between if not joining.bears_out(ends, each)]
        for rival in (self._joining(*each) for each in rivals[:3]):
            against = _together(each for ends, each in rivals if rival.bears_out(ends, each))
            if against + CLEAR_LEAD > evidence and not self._is_contradicted(rival, against):
                return
        if self._is_contradicted(joining, evidence):
            self._objected.add(key)
            return
        kept, moved = (int(self.labels[next(iter(group))]) for group in (joining.kept, joining.moved))
        self.poses[kept] = joining.kept | joining.moved
        self.labels[list(self.poses.pop(moved))] = kept

    def _joining(self, pair: Pair, edge: PoseEdge) -> _Joining:
        first, second = (self.poses[self.labels[name]] for name in pair)
        if len(first) >= len(second):
            return _Joining.along(first, second, pair, edge.relative)
        return _Joining.along(second, first, (pair[1], pair[0]), edge.relative.reversed)

    def _is_contradicted(self, joining: _Joining, evidence: float) -> bool:
        """By most of the witnesses, or firmly by two. One alone may have a bad estimate of its room."""
        witnesses = list(islice(self._witnesses(joining), MAX_WITNESSES))
        if evidence < 4 * SURE and _none_match([each[:3] for each in witnesses if each[3]][:ROOMMATES]):
            return True
        objections = [
            objection(one, other, relative)[0] - MAX_OBJECTION[both] for one, other, relative, both in witnesses
        ]
        excesses = np.array(objections) - max(evidence - 2 * SURE, 0) / 2
        return bool(objections) and bool(np.median(excesses) > 0 or (excesses > FIRMLY).sum() > 1)

    def _witnesses(self, joining: _Joining) -> Iterator[tuple[View, View, RelativePose, bool]]:
        """The nearest pairs of photos, one from each group, of which one would stand well inside the other's room.

        Each comes with whether both would.
        """
        for one, other, relative in nearest_pairs(joining.kept, joining.moved, 10 * MAX_WITNESSES):
            if any(inside := standing(self._views[one], self._views[other], relative)):
                yield self._views[one], self._views[other], relative, all(inside)


def _none_match(roommates: Sequence[tuple[View, View, RelativePose]]) -> bool:
    """Two bare rooms of one shape give nothing to object to. But were they one room, its photos would match."""
    return len(roommates) > 1 and not any(
        edge.evidence > 0 and agree(edge.relative, relative)
        for one, other, relative in roommates
        for edge in find_edges(one, other)
    )


def _together(edges: Iterable[PoseEdge]) -> float:
    """Edges between the same groups rest partly on the same keypoints, so each counts half of the one before."""
    gains = sorted((edge.evidence - CHANCE for edge in edges), reverse=True)
    return CHANCE + sum(gains[:1]) + min(sum(gain / 2**rank for rank, gain in enumerate(gains[1:], 1)), MAX_BACKING)
