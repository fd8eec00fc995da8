"""Weigh each way in which two parts of a home might meet."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.registration import footprint
from panoplan.registration.groups import Pair
from panoplan.registration.habits import Habits
from panoplan.registration.matched import Matched
from panoplan.registration.parts import Part, Witness
from panoplan.registration.planar import Motions
from panoplan.registration.proposals import Meeting, Proposals, distinct, edges_between, propose
from panoplan.registration.weights import Weights
from panoplan.runtime.threads import map_on_cores

APART = 0.6  # metres, within which two joins of the same parts are one
MEETINGS, MIN_PARTNERS = 300, 6  # pairs of photos that are tried, unless that leaves a photo fewer partners
MAX_LOOK = 8.0  # nats: two rooms of one design look alike however closely they are compared

TERMS = (
    "look",  # the best through any doorway, where that is for the join
    "no_look",  # and where it is against
    "look_back",  # the same from the other side
    "no_look_back",
    "more_looks",
    "same_room",  # from the walls that both would show
    "not_same_room",
    "edge",  # whether a pose edge agrees
    "edge_evidence",
    "shared_floor",  # overlap, where the two look like one room
)


@dataclass(frozen=True, eq=False)
class Joins:
    """Of two parts, the best first."""

    motions: Motions  # (n, 2), from the second's frame to the first's
    terms: Floats  # (n, TERMS)
    evidence: Floats  # in nats, from those and the photographer's habits
    contact: Floats  # (n, footprint.TERMS)


def find_proposals(parts: Sequence[Part], matched: Matched) -> dict[Pair, Proposals]:
    between, meetings = edges_between(parts, matched.edges), _meetings(parts, matched.affinities)

    def of(pair: Pair) -> Proposals:
        ends = meetings.get(pair, [])
        return propose(parts[pair[0]], parts[pair[1]], [Meeting(*each) for each in ends], between.get(pair, []))

    pairs = sorted(between.keys() | meetings.keys())
    return dict(zip(pairs, map_on_cores(of, pairs), strict=True))


def _meetings(parts: Sequence[Part], affinities: Floats) -> dict[Pair, list[tuple[Witness, Witness]]]:
    """Every two photos of different parts, in a home of the usual size. In a larger, each with the likeliest few."""
    witnesses = [witness for part in parts for witness in part.witnesses]
    owners = np.repeat(np.arange(len(parts)), [len(part.witnesses) for part in parts])
    names, exits = np.array([(each.name, len(each.exits)) for each in witnesses]).T
    seeking = np.flatnonzero(owners > 0)
    scores = affinities[np.ix_(names[seeking], names)]
    scores = (scores + scores.mean(1, keepdims=True) + 1e-6) * np.sqrt(exits + 0.1)
    scores *= (1 + 2 / np.maximum(np.abs(names[seeking, None] - names), 1)) * (owners[seeking, None] != owners)
    count = max(MEETINGS // max(len(seeking), 1), MIN_PARTNERS)
    chosen = {
        (min(one, other), max(one, other))
        for one, row in zip(seeking.tolist(), scores, strict=True)
        for other in np.argsort(-row)[:count].tolist()
        if row[other] and exits[one] + exits[other]
    }
    meetings: dict[Pair, list[tuple[Witness, Witness]]] = {}
    for one, other in sorted(chosen):
        meetings.setdefault((int(owners[one]), int(owners[other])), []).append((witnesses[one], witnesses[other]))
    return meetings


def weigh(parts: Sequence[Part], pair: Pair, proposals: Proposals, weights: Weights, habits: Habits) -> Joins:
    terms = terms_of(proposals, weights)
    evidence = terms @ weights.join + habits.nats(*pair, proposals.motions)
    ranked = np.argsort(-(evidence + proposals.contact @ weights.contact))
    kept = ranked[distinct(proposals.motions[ranked], parts[pair[0]], parts[pair[1]], APART)]
    return Joins(proposals.motions[kept], terms[kept], evidence[kept], proposals.contact[kept])


def terms_of(proposals: Proposals, weights: Weights) -> Floats:
    looks, count = proposals.looks, len(proposals.motions)
    walls, where = looks.sides == 2, (looks.proposals, looks.sides)
    nats = np.where(walls, looks.terms @ weights.wall_look, looks.terms @ weights.door_look).clip(-MAX_LOOK, MAX_LOOK)
    best, gains, totals, numbers = np.full((count, 3), -np.inf), *np.zeros((3, count, 3))
    np.maximum.at(best, where, nats)
    for sums, values in ((gains, np.maximum(nats, 0)), (totals, nats), (numbers, 1)):
        np.add.at(sums, where, values)
    back, look = np.sort(np.where(numbers, best, 0)[:, :2], 1).T
    room = totals[:, 2] / (numbers[:, 2] + 4)
    same = np.maximum(proposals.edges > 0, np.clip(room, 0, 1))
    terms = (
        *(bound(each, 0) for each in (look, back) for bound in (np.maximum, np.minimum)),
        np.log1p((gains - np.maximum(best, 0))[:, :2].sum(1)),
        np.maximum(room, 0),
        np.minimum(room, 0),
        proposals.edges > 0,
        np.minimum(proposals.edges, 12),
        same * proposals.contact[:, footprint.TERMS.index("overlap")],
    )
    return np.column_stack(terms)
