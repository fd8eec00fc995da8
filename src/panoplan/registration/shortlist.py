"""Choose which of the many ways in which a home's parts might meet are worth verifying."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from typing import TypeAlias

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.registration.groups import Pair
from panoplan.registration.matched import Matched
from panoplan.registration.meeting import Meeting
from panoplan.registration.open_space import open_space_edges
from panoplan.registration.parts import Part, Witness
from panoplan.registration.planar import Motions
from panoplan.registration.proposals import Frontier, Proposals, edges_between
from panoplan.registration.verification import Verified, is_decisive, proposals_of, verify
from panoplan.runtime.threads import map_on_cores

Shortlist: TypeAlias = dict[Pair, list[Motions]]

MEETINGS, MIN_PARTNERS = 300, 6  # pairs of photos that are tried, unless that leaves a photo fewer partners
FIRST, SECOND = 8, 16  # proposals that are verified for each part, and then for each set of parts that those join
SWEPT = 4  # places that are verified for each exit


def find_proposals(parts: Sequence[Part], matched: Matched) -> dict[Pair, Proposals]:
    """A few for each part settle most of a home. The search goes on only between what they leave apart."""
    between, witnesses = edges_between(parts, matched.edges), _meetings(parts, matched.affinities)
    frontiers = {
        pair: Frontier(parts[pair[0]], parts[pair[1]], list(starmap(Meeting, witnesses[pair])), between.get(pair, []))
        for pair in sorted(between.keys() | witnesses.keys())
    }
    proposed = zip(frontiers, map_on_cores(Frontier.propose, frontiers.values()), strict=True)
    ranked = [(nats, pair, motion) for pair, each in proposed for nats, motion in each]
    ranked.sort(key=lambda each: -each[0])
    found, labels = defaultdict[Pair, list[Verified]](list), np.arange(len(parts))

    def look(shortlist: Shortlist, swept: bool = False) -> None:
        results = map_on_cores(lambda pair: verify(frontiers[pair], shortlist[pair], swept), shortlist)
        for pair, verified in zip(shortlist, results, strict=True):
            found[pair] += verified
            if is_decisive(frontiers[pair], verified):
                labels[labels == labels[pair[1]]] = labels[pair[0]]

    look(_take(ranked, labels, FIRST))
    look(_take(ranked, labels, SECOND))
    apart = {(a, b): each for (a, b), each in frontiers.items() if labels[a] != labels[b]}
    look(_best_swept(apart), swept=True)
    for (pair, frontier), edges in zip(apart.items(), map_on_cores(open_space_edges, apart.values()), strict=True):
        frontiers[pair] = replace(frontier, edges=[*frontier.edges, *((each.motion, nats) for each, nats in edges)])
        found[pair] += [each for each, _ in edges]
    pairs = sorted(pair for pair in found if found[pair])
    return dict(zip(pairs, map_on_cores(lambda pair: proposals_of(frontiers[pair], found[pair]), pairs), strict=True))


def _take(ranked: list[tuple[float, Pair, Motions]], labels: Ints, count: int) -> Shortlist:
    """Out of `ranked`: the best for the parts of each label, with those of another."""
    best, counts, left = defaultdict(list), Counter[int](), []
    for nats, pair, motion in ranked:
        ends = labels[list(pair)].tolist()
        if ends[0] != ends[1] and min(counts[end] for end in ends) < count:
            counts.update(ends)
            best[pair].append(motion)
        else:
            left.append((nats, pair, motion))
    ranked[:] = left
    return best


def _best_swept(frontiers: Mapping[Pair, Frontier]) -> Shortlist:
    by_exit, best = defaultdict(list), defaultdict(list)
    for pair, found in zip(frontiers, map_on_cores(Frontier.sweep, frontiers.values()), strict=True):
        for doorway, votes, motion in found:
            by_exit[doorway].append((votes, pair, motion))
    for places in by_exit.values():
        for _, pair, motion in sorted(places, key=lambda each: -each[0])[:SWEPT]:
            best[pair].append(motion)
    return best


def _meetings(parts: Sequence[Part], affinities: Floats) -> dict[Pair, list[tuple[Witness, Witness]]]:
    """Every two photos of different parts, in a home of the usual size. In a larger, each with the likeliest few."""
    witnesses = [witness for part in parts for witness in part.witnesses]
    owners = np.repeat(np.arange(len(parts)), [len(part.witnesses) for part in parts])
    names, exits = np.array([(each.name, len(each.exits)) for each in witnesses]).T
    seeking = np.flatnonzero(owners > 0)
    scores = affinities[np.ix_(names[seeking], names)]
    scores = (scores + scores.mean(1, keepdims=True) + 1e-6) * np.sqrt(exits + 0.1)
    scores *= (1 + 2 / np.maximum(np.abs(names[seeking, None] - names), 1)) * (owners[seeking, None] != owners)
    scores *= np.array([each.room.view.picture.size > 0 for each in witnesses])  # lines alone cannot be compared
    count = max(MEETINGS // max(len(seeking), 1), MIN_PARTNERS)
    chosen = {
        (min(one, other), max(one, other))
        for one, row in zip(seeking.tolist(), scores, strict=True)
        for other in np.argsort(-row)[:count].tolist()
        if row[other]
    }
    meetings = defaultdict(list)
    for one, other in sorted(chosen):
        meetings[int(owners[one]), int(owners[other])].append((witnesses[one], witnesses[other]))
    return meetings
