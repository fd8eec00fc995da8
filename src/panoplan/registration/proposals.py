"""The ways in which two parts of a home might meet, and all that speaks for or against each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.geometry.pose import heading_of
from panoplan.geometry.sphere import off_square
from panoplan.registration.groups import Pair
from panoplan.registration.interior import Doorway
from panoplan.registration.meeting import Looks, Meeting, looks_of
from panoplan.registration.parts import Part
from panoplan.registration.planar import Motions, compose, invert, of_pose
from panoplan.registration.pose_edges import PoseEdge
from panoplan.registration.suggestions import suggest, swept
from panoplan.registration.view import OFF_AXES, View
from panoplan.registration.weights import fitted_weights

MIN_EDGE = -3.0  # the evidence of a pose edge that is worth proposing
EDGES_FIRST = 100.0  # nats that put those ahead of the rest: contact objects to two photos of one room
SAME_PLACE, SAME_TURN = 0.35, 0.15  # metres and radians, within which two proposals are one
HOPELESS, CLASH = -6.0, -3.0  # nats below which a proposal is not verified: in all, and of a swept one's contact


@dataclass(frozen=True, eq=False)
class Proposals:
    motions: Motions  # (n, 2), from the second part's frame to the first's
    contact: Floats  # (n, footprint.TERMS)
    edges: Floats  # the evidence of the best pose edge that agrees with each, over MIN_EDGE
    looks: Looks
    supports: Floats  # (n, 2): of the best portal from each part


@dataclass(frozen=True, eq=False)
class Frontier:
    """Two parts, and what their photos may show of each other."""

    first: Part
    second: Part
    meetings: Sequence[Meeting]
    edges: Sequence[tuple[Motions, float]]  # with the evidence of each

    def propose(self) -> list[tuple[float, Motions]]:
        """By doors and keypoints, with the rough nats that speak for each."""
        suggested = [(motion[None], np.array([evidence + EDGES_FIRST])) for motion, evidence in self.edges]
        suggested += [each for meeting in self.meetings for each in suggest(meeting)]
        motions = np.concatenate([np.zeros((0, 2), complex), *(each for each, _ in suggested)])
        nats = self.contact_nats(motions) + np.concatenate([[], *(each for _, each in suggested)])
        ranked = np.argsort(-nats)[: (nats > HOPELESS).sum()]
        chosen = ranked[distinct(motions[ranked], self.first, self.second)]
        return list(zip(nats[chosen].tolist(), motions[chosen], strict=True))

    def sweep(self) -> list[tuple[Doorway, float, Motions]]:
        """As `swept` finds them, less those in which the two would clash."""
        found = [each for meeting in self.meetings for each in swept(meeting)]
        nats = self.contact_nats(np.reshape([motion for _, _, motion in found], (-1, 2)))
        return list(compress(found, nats > CLASH))

    def proposals_at(self, motions: Motions, supports: Floats) -> Proposals:
        edges, evidence = np.reshape([each[0] for each in self.edges], (-1, 2)), [each[1] for each in self.edges]
        agreeing = agree(motions[:, None], edges, self.first, self.second) * np.subtract(evidence, MIN_EDGE)
        looks = looks_of(self.meetings, motions)
        return Proposals(motions, self.contact(motions), agreeing.max(1, initial=0), looks, supports)

    def contact(self, motions: Motions) -> Floats:
        return self.first.footprint.contact(self.second.footprint, motions)

    def contact_nats(self, motions: Motions) -> Floats:
        return self.contact(motions) @ fitted_weights().contact


def edges_between(
    parts: Sequence[Part], edges: Mapping[Pair, Sequence[PoseEdge]]
) -> dict[Pair, list[tuple[Motions, float]]]:
    """For two parts, the motion that each pose edge between their photos implies, with its evidence."""
    owners = {name: index for index, part in enumerate(parts) for name in part.poses}
    between: dict[Pair, list[tuple[Motions, float]]] = {}
    for pair, found in edges.items():
        if all(name in owners for name in pair) and (one := owners[pair[0]]) != (other := owners[pair[1]]):
            for edge in (edge for edge in found if edge.evidence > MIN_EDGE):
                step = _step(edge, parts[one].views[pair[0]], parts[other].views[pair[1]])
                ends = of_pose(parts[one].poses[pair[0]]), of_pose(parts[other].poses[pair[1]])
                step[0] *= abs(ends[1][0] / ends[0][0])  # the parts are in one scale already
                motion = compose(ends[0], compose(step, invert(ends[1])))
                key = min(one, other), max(one, other)
                between.setdefault(key, []).append((motion if one < other else invert(motion), edge.evidence))
    return between


def _step(edge: PoseEdge, first: View, second: View) -> Motions:
    """From the second's frame to the first's. A few matches give the turn less exactly than two rooms' axes do."""
    turn = heading_of(edge.relative.rotation)
    askew = float(off_square(np.array(turn)))
    turn -= askew * (first.on_axes and second.on_axes and abs(askew) < OFF_AXES)
    return np.array([np.exp(1j * turn), complex(*edge.relative.position[:2])])


def agree(one: Motions, other: Motions, first: Part, second: Part, within: float = SAME_PLACE) -> np.ndarray:
    """Whether motions from the second part to the first put the smaller of them in one place."""
    if first.footprint.radius < second.footprint.radius:
        one, other, second = invert(one), invert(other), first
    apart = np.abs((one[..., 0] - other[..., 0]) * second.footprint.centre + one[..., 1] - other[..., 1])
    return (apart < within) & (np.abs(np.angle(one[..., 0] / other[..., 0])) < SAME_TURN)


def distinct(motions: Motions, first: Part, second: Part, within: float = SAME_PLACE) -> Ints:
    """Those that agree with none that is kept before them."""
    same, kept = agree(motions[:, None], motions, first, second, within), list[int]()
    for index in range(len(motions)):
        if not same[index, kept].any():
            kept.append(index)
    return np.array(kept, int)
