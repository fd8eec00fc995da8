"""Weigh each way in which two parts of a home might meet."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from panoplan.geometry.arrays import Floats, Ints
from panoplan.registration import footprint
from panoplan.registration.groups import Pair
from panoplan.registration.habits import Habits
from panoplan.registration.kinship import kinship_terms
from panoplan.registration.parts import Part
from panoplan.registration.planar import Motions
from panoplan.registration.proposals import Proposals, distinct
from panoplan.registration.verification import CHANCE_SUPPORT
from panoplan.registration.weights import Weights

APART = 0.6  # metres, within which two joins of the same parts are one
MAX_LOOK = 8.0  # nats: two rooms of one design look alike however closely they are compared
MAX_EDGE = 12.0  # and likewise of a pose edge
CLEAR_WALL = 0.75  # the probability that nothing hides a wall from one of two photos

TERMS = (
    "look",  # the best through any doorway, where that is for the join
    "look_back",  # the same from the other side
    "no_look",  # where either is against it
    "other_looks",
    "clear_doors",  # that it uses: a door that was left open probably leads to a room with a photo
    "same_room",  # from the walls that both would show
    "edge",  # the evidence of a pose edge that agrees
    "shared_floor",  # overlap, where the two look like one room
    "portal",  # the logarithm of the support of the best, over that of chance
    "portal_back",  # the same from the other side
)
# The terms that pictures give, in about nats.
SIGHTS = {"look": 0.5, "look_back": 0.5, "no_look": 0.25, "same_room": 1, "edge": 0.5, "portal": 1, "portal_back": 1}
# Portals count for this much more than was fitted: rendered homes share their furniture, and so match by chance.
TRUST = np.array([1.5 if name.startswith("portal") else 1 for name in TERMS])
# The probability that two parts are of different homes though their shapes fit, as a room of any home fits some shut
# door. It keeps them from being guessed. Its odds shrink e-fold with each CHANCE_SIGHT nats of sight beyond the first.
STRANGERS, CHANCE_SIGHT = 0.25, 1.5
# The nats that kinship may count for, and the least odds that it leaves: it can make a join a guess, but never sure.
KINSHIP, KIN_ODDS = (-3.0, 2.0), 0.02
KIN_DOUBT = 1.0  # nats off the fitted kinship, since a stranger that is joined costs more than a room left loose


@dataclass(frozen=True, eq=False)
class Joins:
    """Of two parts, the best first."""

    motions: Motions  # (n, 2), from the second's frame to the first's
    proposals: Ints  # that each is
    terms: Floats  # (n, TERMS)
    evidence: Floats  # in nats, from those and the photographer's habits
    related: Floats  # the probability that the two are of one home
    contact: Floats  # (n, footprint.TERMS)


def weigh(parts: Sequence[Part], pair: Pair, proposals: Proposals, weights: Weights, habits: Habits) -> Joins:
    terms = terms_of(proposals, weights) * TRUST
    evidence = terms @ weights.join + habits.nats(*pair, proposals.motions)
    ranked = np.argsort(-(evidence + proposals.contact @ weights.contact))
    kept = ranked[distinct(proposals.motions[ranked], parts[pair[0]], parts[pair[1]], APART)]
    seen = terms @ [SIGHTS.get(name, 0) for name in TERMS]
    ours, theirs = ([witness.room.view for witness in parts[index].witnesses] for index in pair)
    likeness = kinship_terms(ours, theirs).mean((0, 1))
    kinship = np.clip(likeness @ weights.kinship - KIN_DOUBT * likeness[-1], *KINSHIP)
    odds = STRANGERS / (1 - STRANGERS) * np.exp(np.minimum(1 - seen / CHANCE_SIGHT, 0))
    odds = np.maximum(odds * np.exp(-kinship), np.minimum(odds, KIN_ODDS))
    related = 1 / (1 + odds * (not habits.one_visit(*pair)))
    return Joins(proposals.motions[kept], kept, terms[kept], evidence[kept], related[kept], proposals.contact[kept])


def terms_of(proposals: Proposals, weights: Weights) -> Floats:
    looks, count = proposals.looks, len(proposals.motions)
    walls, where = looks.sides == 2, (looks.motions, looks.sides)
    clear = np.where(walls, CLEAR_WALL, expit(looks.clear @ weights.clear))
    ratios = np.exp(
        np.where(walls, looks.terms @ weights.wall_look, looks.terms @ weights.door_look).clip(max=MAX_LOOK)
    )
    nats = np.log1p(clear * (ratios - 1))
    best, clearest, totals, numbers = np.full((count, 3), -np.inf), *np.zeros((3, count, 3))
    np.maximum.at(best, where, nats)
    np.maximum.at(clearest, where, clear)
    np.add.at(totals, where, nats)
    np.add.at(numbers, where, 1)
    best = np.where(numbers, best, 0)[:, :2]
    back, look = np.sort(best, 1).T
    others = (totals[:, :2] - best).sum(1) / np.sqrt(numbers[:, :2].sum(1) + 1)
    room = totals[:, 2] / (numbers[:, 2] + 4)
    same = np.clip(np.maximum(2 * proposals.edges / MAX_EDGE, room), 0, 1)
    terms = (
        np.maximum(look, 0),
        np.maximum(back, 0),
        np.minimum(best, 0).sum(1),
        np.arcsinh(others),
        clearest[:, :2].sum(1),
        room,
        np.minimum(proposals.edges, MAX_EDGE),
        same * proposals.contact[:, footprint.TERMS.index("overlap")],
        *np.log(np.maximum(np.sort(proposals.supports, 1)[:, ::-1] / CHANCE_SUPPORT, 1)).T,
    )
    return np.column_stack(terms)
