"""Choose how all the parts of a home lie together, and say how probable each part's place is.

An arrangement is a forest of joins. Its log-probability adds up, over every two parts that it puts in one frame, their
contact and the evidence of any join that agrees. So two rooms cannot lie behind one door, a window cannot face a room,
and a ring of rooms that closes counts for all of them.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.registration.groups import Pair
from panoplan.registration.habits import Habits
from panoplan.registration.joins import APART, weigh
from panoplan.registration.parts import Part
from panoplan.registration.planar import STILL, Motions, compose, invert
from panoplan.registration.proposals import Proposals, agree
from panoplan.registration.weights import Weights

BEAM, MARGIN = 48, 8.0  # arrangements that are kept, and the nats by which one may trail the best
MIN_JOIN, MAX_JOINS = -5.0, 12  # nats, of a join that is tried, and how many are for each part
PRECISION = 0.2  # metres, to which two parts' contact is remembered
REACH = 0.6  # metres, beyond which two parts do not touch
MAX_RIVALS = 20  # parts, beyond which each is no longer tried against all the others
# Nats for any join, on top of the prior that was fitted on renders, with which real homes come out too doubtful.
READINESS = 1.0


class Join(NamedTuple):
    first: int
    second: int
    rank: int  # among the joins of those two


@dataclass(frozen=True, eq=False)
class Assembly:
    """Parts in one frame."""

    motions: dict[int, Motions]  # from each part's own frame
    joins: tuple[Join, ...] = ()

    def between(self, first: int, second: int) -> Motions:
        return compose(invert(self.motions[first]), self.motions[second])

    def about(self, start: int, follows: Callable[[int, Join], bool]) -> "Assembly":
        """What can be reached from one part by the joins that `follows` accepts from each part."""
        joins: dict[int, list[Join]] = {part: [] for part in self.motions}
        for join in self.joins:
            joins[join.first].append(join)
            joins[join.second].append(join)
        reached, taken = [start], list[Join]()
        for here in reached:
            for join in joins[here]:
                joins[there := join.first + join.second - here].remove(join)
                if follows(here, join):
                    reached.append(there)
                    taken.append(join)
        return Assembly({part: self.motions[part] for part in reached}, tuple(taken))

    def cut(self, join: Join) -> tuple["Assembly", "Assembly"]:
        """What is on the side of the join's first part, and of its second."""
        first, second = (self.about(end, lambda _, each: each != join) for end in join[:2])
        return first, second

    def moved(self, motion: Motions) -> "Assembly":
        motions = compose(motion, np.array(list(self.motions.values())))
        return Assembly(dict(zip(self.motions, motions, strict=True)), self.joins)


Arrangement: TypeAlias = tuple[Assembly, ...]  # that which each part is in


class Puzzle:
    def __init__(
        self, parts: Sequence[Part], proposals: Mapping[Pair, Proposals], habits: Habits, weights: Weights
    ) -> None:
        self.parts, self.weights = parts, weights
        self.joins = {pair: weigh(parts, pair, each, weights, habits) for pair, each in proposals.items()}
        self.prior = float(weights.prior @ prior_terms(len(parts))) + READINESS  # nats, for any join
        self._contacts: dict[tuple[int, int, complex, complex], float] = {}
        self.nats = {
            Join(*pair, index): nats + self.prior
            for pair, each in self.joins.items()
            for index, nats in enumerate((each.evidence + each.contact @ weights.contact).tolist())
        }
        self.ranked = sorted(self.nats, key=lambda join: -self.nats[join])
        self._ranks = {join: rank for rank, join in enumerate(self.ranked)}
        self._joins_of: list[list[Join]] = [[] for _ in parts]
        for join in self.ranked:
            self._joins_of[join.first].append(join)
            self._joins_of[join.second].append(join)
        self._centres = np.array([part.footprint.centre for part in parts])
        self._radii = np.array([part.footprint.radius for part in parts])
        self._alone = tuple(Assembly({index: STILL}) for index in range(len(parts)))

    def search(self) -> list[tuple[float, Arrangement]]:
        """The likeliest arrangements with their probabilities, the best first. Each join is taken or left in turn."""
        beam = [(0.0, self._alone)]
        for join in self.ranked[: MAX_JOINS * len(self.parts)]:
            if self.nats[join] < MIN_JOIN:
                break
            least = beam[0][0] - MARGIN if len(beam) < BEAM else beam[-1][0]
            open_ = [
                (nats, arrangement, (arrangement[join.first], arrangement[join.second]))
                for nats, arrangement in beam
                if arrangement[join.first] is not arrangement[join.second] and nats + self.nats[join] + 2 > least
            ]
            pairs = list(dict.fromkeys(ends for _, _, ends in open_))
            merged = dict(zip(pairs, self.merge((*ends, join) for ends in pairs), strict=True))
            for nats, arrangement, ends in open_:
                whole, gain, first_way = merged[ends]
                if first_way:
                    beam.append((nats + gain, tuple(whole if each in ends else each for each in arrangement)))
            beam.sort(key=lambda each: -each[0])
            beam = [each for each in beam[:BEAM] if each[0] > beam[0][0] - MARGIN]
        weights = _softmax(np.array([nats for nats, _ in beam]))
        return [(weight, arrangement) for weight, (_, arrangement) in zip(weights.tolist(), beam, strict=True)]

    def motion(self, join: Join) -> Motions:
        return self.joins[join.first, join.second].motions[join.rank]

    def holds(self, assembly: Assembly, join: Join) -> bool:
        """Whether both of the join's parts are in it, as the join would have them."""
        first, second, _ = join
        return (
            first in assembly.motions
            and second in assembly.motions
            and bool(
                agree(assembly.between(first, second), self.motion(join), self.parts[first], self.parts[second], APART)
            )
        )

    def ways(self, one: Assembly, other: Assembly, count: int) -> list[tuple[float, Join, Assembly]]:
        """To put two assemblies together, the best first, each with its probability if nothing else may change."""
        sides = dict.fromkeys(one.motions, one) | dict.fromkeys(other.motions, other)
        smaller = min(one.motions, other.motions, key=len)
        joins = [
            j
            for part in smaller
            for j in self._joins_of[part]
            if {sides.get(j.first), sides.get(j.second)} == {one, other}
        ]
        joins.sort(key=self._ranks.__getitem__)
        merged = self.merge((sides[join.first], sides[join.second], join) for join in joins[:count])
        found = [
            (gain, join, whole) for join, (whole, gain, first_way) in zip(joins, merged, strict=False) if first_way
        ]
        found.sort(key=lambda each: -each[0])
        probabilities = _softmax(np.array([*(gain for gain, _, _ in found), 0]))
        return [(p, join, whole) for p, (_, join, whole) in zip(probabilities.tolist(), found, strict=False)]

    def merge(self, steps: Iterable[tuple[Assembly, Assembly, Join]]) -> list[tuple[Assembly, float, bool]]:
        """Each two assemblies as one, the nats that gains, and whether no better join would give the same."""
        wholes, joins, touching = [], [], dict[Pair, list[tuple[int, Motions]]]()
        for index, (one, other, join) in enumerate(steps):
            wholes.append(whole := self._united(one, other, join))
            joins.append(join)
            for pair, motion in self._touching(whole, list(one.motions), list(other.motions)):
                if pair != join[:2]:
                    touching.setdefault(pair, []).append((index, motion))
        gains, first_ways = [self.nats[join] for join in joins], [True] * len(joins)
        for pair, found in touching.items():
            motions = np.array([motion for _, motion in found])
            for (index, _), nats, agreeing in zip(
                found, self._contact(pair, motions), self.agreeing(pair, motions), strict=True
            ):
                gains[index] += nats
                if agreeing >= 0:
                    gains[index] += self.joins[pair].evidence[agreeing]
                    first_ways[index] &= self._ranks[Join(*pair, agreeing)] > self._ranks[joins[index]]
        return list(zip(wholes, gains, first_ways, strict=True))

    def agreeing(self, pair: Pair, motions: Motions) -> list[int]:
        """For each motion between two parts, the best of their joins that agrees, or -1."""
        if pair not in self.joins or not len(known := self.joins[pair].motions):
            return [-1] * len(motions)
        same = agree(motions[:, None], known, self.parts[pair[0]], self.parts[pair[1]], APART)
        return np.where(same.any(1), same.argmax(1), -1).tolist()

    def _united(self, one: Assembly, other: Assembly, join: Join) -> Assembly:
        motion = compose(one.motions[join.first], compose(self.motion(join), invert(other.motions[join.second])))
        return Assembly(one.motions | other.moved(motion).motions, (*one.joins, *other.joins, join))

    def _touching(self, whole: Assembly, ours: list[int], theirs: list[int]) -> Iterator[tuple[Pair, Motions]]:
        names, motions = np.array(ours + theirs), np.array([whole.motions[name] for name in ours + theirs])
        centres, radii, count = motions[:, 0] * self._centres[names] + motions[:, 1], self._radii[names], len(ours)
        near = np.argwhere(
            np.abs(centres[:count, None] - centres[count:]) < radii[:count, None] + radii[count:] + REACH
        )
        near[:, 1] += count
        first, second = np.where(names[near[:, 0]] < names[near[:, 1]], near.T, near.T[::-1])
        pairs = zip(names[first].tolist(), names[second].tolist(), strict=True)
        return zip(pairs, compose(invert(motions[first]), motions[second]), strict=True)

    def _contact(self, pair: Pair, motions: Motions) -> list[float]:
        rounded = np.round(motions * (20, 1 / PRECISION)).tolist()
        keys = [(*pair, turn, shift) for turn, shift in rounded]
        if new := {key: index for index, key in enumerate(keys) if key not in self._contacts}:
            terms = self.parts[pair[0]].footprint.contact(self.parts[pair[1]].footprint, motions[list(new.values())])
            self._contacts.update(zip(new, (terms @ self.weights.contact).tolist(), strict=True))
        return [self._contacts[key] for key in keys]


def prior_terms(parts: int) -> Floats:
    return np.array([1, np.log(min(parts, MAX_RIVALS))])


def _softmax(nats: Floats) -> Floats:
    weights = np.exp(nats - nats.max())
    return weights / weights.sum()
