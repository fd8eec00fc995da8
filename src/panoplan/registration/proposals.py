"""The ways in which two parts of a home might meet, and all that speaks for or against each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.geometry.pose import heading_of
from panoplan.registration import sightlines
from panoplan.registration.footprint import THICKNESS, door_on_door
from panoplan.registration.groups import Pair
from panoplan.registration.guided import Glimpses, match_glimpses
from panoplan.registration.parts import Part, Witness
from panoplan.registration.planar import Motions, apply, compose, cross, dot, invert, motions_of, of_pose
from panoplan.registration.pose_edges import PoseEdge
from panoplan.registration.weights import fitted_weights

LOOK_TERMS = (*sightlines.TERMS, "keypoints", "small", "bias")  # `small` is for a doorway that is far away

ALONG, ACROSS = np.meshgrid(np.linspace(-1, 1, 7), [-1, 0, 1])  # the places about a door on a door that are tried
PLAY = 0.15  # metres by which two readings of a door may be out, either way
MAX_WIDER = 3.5  # the ratio of their widths: a leaf may pass for part of its doorway, and a wardrobe may hide half
BY_KEYPOINTS = 3.0  # nats, for each e-fold of support, until a proposal is properly weighed
SEEDS, MIN_SUPPORT = 16, 2.5  # matches that suggest a pose with no door on a door, and what that pose needs
MAX_SLIDE = 0.8  # metres that it may be moved along the line of sight, to put the doorway in a wall
MIN_EDGE = -3.0  # the evidence of a pose edge that is worth proposing
SAME_PLACE, SAME_TURN = 0.35, 0.15  # metres and radians, within which two proposals are one
MAX_PROPOSALS, HOPELESS = 40, -6.0  # that are looked into, and the nats below which one is not


@dataclass(frozen=True, eq=False)
class Looks:
    """Each is one patch of one photo, compared with another photo under one proposal."""

    proposals: Ints
    sides: Ints  # 0 from a doorway of the first part, 1 from one of the second, and 2 for walls that both would show
    terms: Floats  # (n, LOOK_TERMS)


@dataclass(frozen=True, eq=False)
class Proposals:
    motions: Motions  # (n, 2), from the second part's frame to the first's
    contact: Floats  # (n, footprint.TERMS)
    edges: Floats  # the evidence of the best pose edge that agrees with each, over MIN_EDGE
    looks: Looks


class Meeting:
    """Two photos, of two parts. Motions are from the second part's frame to the first's."""

    def __init__(self, first: Witness, second: Witness) -> None:
        self.ends = first, second

    @cached_property
    def glimpses(self) -> tuple[Glimpses, Glimpses]:
        first, second = (each.keypoints for each in self.ends)
        return match_glimpses(first, second), match_glimpses(second, first)

    def between(self, motions: Motions) -> tuple[Motions, Motions]:
        """From each photo's frame to the other's."""
        back = compose(invert(self.ends[0].motion), compose(motions, self.ends[1].motion))
        return invert(back), back

    def support(self, motions: Motions) -> Floats:
        """In rough nats."""
        both = (each.support(way) for each, way in zip(self.glimpses, self.between(motions), strict=True))
        return BY_KEYPOINTS * np.log1p(next(both) + next(both))

    def suggest(self) -> Motions:
        return np.concatenate([self._by_doors(), *self._by_glimpses(0), *self._by_glimpses(1)])

    def looks(self, motions: Motions) -> Iterator[Looks]:
        for side, way in enumerate(self.between(motions)):
            viewer, other, glimpses = self.ends[side], self.ends[1 - side], self.glimpses[side]
            for landing in sightlines.landings(viewer.room, viewer.patches, other.room, way):
                patch, which, terms = landing.patch, landing.which, sightlines.compare(landing, other.room)
                through = patch.doorway >= 0
                support = glimpses.support(way[which], patch.doorway) if through else np.zeros(len(which))
                more = np.broadcast_arrays(np.log1p(support), -np.log(patch.step / 0.05), 1)
                yield Looks(which, np.full(len(which), side if through else 2), np.column_stack([terms, *more]))

    def _by_doors(self) -> Motions:
        """Each door on each door, and then moved a little to where the keypoints would have it."""
        doors = [
            np.reshape(
                [
                    (apply(w.motion, np.array([d.centre]))[0], w.motion[0] / w.height * d.normal, d.width * w.height)
                    for d in w.exits
                ],
                (-1, 3),
            )
            for w in self.ends
        ]
        ratios = np.abs(np.log(doors[0][:, 2, None].real / doors[1][:, 2].real))
        ours, theirs = (
            each[which].T for each, which in zip(doors, np.nonzero(ratios < np.log(MAX_WIDER)), strict=True)
        )
        motions = door_on_door((ours[0], ours[1]), (theirs[0], theirs[1]), 1, THICKNESS)
        if not len(motions):
            return motions
        slack = np.abs(ours[2] - theirs[2])[:, None] / 2
        aside = ALONG.ravel() * (slack + PLAY)
        moves = (PLAY * ACROSS.ravel() + 1j * aside) * ours[1][:, None]
        tried = motions_of(motions[:, :1], motions[:, 1:] + moves)
        nats = self.support(tried.reshape(-1, 2)).reshape(moves.shape)
        nats -= ACROSS.ravel() ** 2 + (np.maximum(np.abs(aside) - slack, 0) / PLAY) ** 2
        weights = np.exp(nats - nats.max(1, keepdims=True))
        return motions_of(motions[:, 0], np.average(tried[..., 1], 1, weights))

    def _by_glimpses(self, side: int) -> Iterator[Motions]:
        """The other photo may show no door there, or there may be a passage between the two with no photo in it."""
        viewer, other, glimpses = self.ends[side], self.ends[1 - side], self.glimpses[side]
        tried = glimpses.motions(viewer.height / other.height, SEEDS)
        if not viewer.exits or not len(tried):
            return
        agreement = glimpses.agreement(tried)
        best = int(agreement.sum(1).argmax())
        doorway = viewer.room.doorways[glimpses.ours.doorways[glimpses.first[agreement[best].argmax()]]]
        if agreement[best].sum() < MIN_SUPPORT or doorway not in viewer.exits:
            return
        (turn, origin), room = tried[best], other.room
        sight, facing = (
            turn * doorway.centre / abs(turn * doorway.centre),
            dot(room.normals, turn * doorway.normal) < -0.5,
        )
        beyond = turn * (doorway.centre + THICKNESS / viewer.height * doorway.normal) + origin
        slides = cross(room.corners - beyond, room.edges)[facing] / cross(sight, room.edges)[facing]
        slides = np.r_[0, slides[np.abs(slides) * other.height < MAX_SLIDE]]
        found = compose(other.motion, compose(motions_of(turn, origin + slides * sight), invert(viewer.motion)))
        yield found if side else invert(found)


def propose(
    first: Part, second: Part, meetings: Sequence[Meeting], edges: Sequence[tuple[Motions, float]]
) -> Proposals:
    suggested = [meeting.suggest() for meeting in meetings]
    supports = [meeting.support(each) for meeting, each in zip(meetings, suggested, strict=True)]
    edge_motions, evidence = np.reshape([each[0] for each in edges], (-1, 2)), np.array([each[1] for each in edges])
    motions = np.concatenate([edge_motions, *suggested])
    contact = first.footprint.contact(second.footprint, motions)
    nats = contact @ fitted_weights().contact + np.concatenate([evidence + 100, *supports])
    ranked = np.argsort(-nats)[: (nats > HOPELESS).sum()]
    chosen = ranked[distinct(motions[ranked], first, second)][:MAX_PROPOSALS]
    motions = motions[chosen]
    agreeing = agree(motions[:, None], edge_motions, first, second) * (evidence - MIN_EDGE)
    return Proposals(motions, contact[chosen], agreeing.max(1, initial=0), looks_of(meetings, motions))


def looks_of(meetings: Sequence[Meeting], motions: Motions) -> Looks:
    found = [Looks(np.zeros(0, int), np.zeros(0, int), np.zeros((0, len(LOOK_TERMS))))]
    found += [each for meeting in meetings if len(motions) for each in meeting.looks(motions)]
    return Looks(*(np.concatenate([getattr(each, name) for each in found]) for name in ("proposals", "sides", "terms")))


def edges_between(
    parts: Sequence[Part], edges: Mapping[Pair, Sequence[PoseEdge]]
) -> dict[Pair, list[tuple[Motions, float]]]:
    """For two parts, the motion that each pose edge between their photos implies, with its evidence."""
    owners = {name: index for index, part in enumerate(parts) for name in part.poses}
    between: dict[Pair, list[tuple[Motions, float]]] = {}
    for pair, found in edges.items():
        if all(name in owners for name in pair) and (one := owners[pair[0]]) != (other := owners[pair[1]]):
            for edge in (edge for edge in found if edge.evidence > MIN_EDGE):
                relative = edge.relative
                step = np.array(
                    [relative.height * np.exp(1j * heading_of(relative.rotation)), complex(*relative.position[:2])]
                )
                ends = of_pose(parts[one].poses[pair[0]]), of_pose(parts[other].poses[pair[1]])
                motion = compose(ends[0], compose(step, invert(ends[1])))
                key = min(one, other), max(one, other)
                between.setdefault(key, []).append((motion if one < other else invert(motion), edge.evidence))
    return between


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
