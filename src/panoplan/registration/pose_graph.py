"""Spread the error round each ring of rooms, which a tree of joins would leave all at its ends."""

from itertools import combinations

import numpy as np

from panoplan.registration.arrangement import Assembly, Puzzle
from panoplan.registration.joins import TERMS
from panoplan.registration.planar import Motions, apply, compose

PORTALS = [TERMS.index("portal"), TERMS.index("portal_back")]
MIN_SEEN = 2.5  # nats of those two, for a join that is not in the tree to count
BY_SHAPE = 0.3  # the weight of a join in the tree that no picture supports, in the same nats


def relaxed(puzzle: Puzzle, assembly: Assembly) -> Assembly:
    """By least squares over every join that it holds. Its first part stays where it is."""
    order, in_tree = list(assembly.motions), {join[:2]: join.rank for join in assembly.joins}
    rows, shifts = [np.eye(len(order))[0]], [0j]
    for pair in combinations(sorted(order), 2):
        rank = in_tree[pair] if pair in in_tree else puzzle.agreeing(pair, assembly.between(*pair)[None])[0]
        seen = puzzle.joins[pair].terms[rank, PORTALS].sum() if rank >= 0 else 0
        if pair in in_tree or seen > MIN_SEEN:
            weight = np.sqrt(seen + BY_SHAPE)
            wanted: Motions = compose(assembly.motions[pair[0]], puzzle.joins[pair].motions[rank])
            now, centre = assembly.motions[pair[1]], np.array([puzzle.parts[pair[1]].footprint.centre])
            rows.append(weight * (np.equal(order, pair[1]) * 1.0 - np.equal(order, pair[0])))
            shifts.append(weight * (apply(wanted, centre) - apply(now, centre))[0])
    moves = np.linalg.lstsq(np.array(rows, complex), np.array(shifts))[0]
    moved = {part: assembly.motions[part] + (0, move) for part, move in zip(order, moves, strict=True)}
    return Assembly(moved, assembly.joins)
