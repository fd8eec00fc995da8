"""Fit what joining rooms rests on: the projection of the encoder's tokens, and the weight of every term.

python benchmarks/fit_joining.py WORK STOREY [STOREY ...]

Each STOREY is a folder of rendered photos with their poses.csv, in it or above it. WORK keeps the network's tokens. The
results replace descriptors.npz and joining.json in the package's assets. Proposals are chosen with the weights that are
there already, so run it twice after changing a term.
"""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from placing import Storey, one_a_room
from scipy import sparse
from scipy.linalg import eigh
from scipy.optimize import minimize
from scipy.special import expit

from panoplan.registration import footprint, joins, kinship, meeting, sightlines
from panoplan.registration.arrangement import Puzzle, prior_terms
from panoplan.registration.descriptors import PROJECTION, Descriptors, unit
from panoplan.registration.groups import Pair
from panoplan.registration.habits import Habits
from panoplan.registration.interior import COLUMNS, Interior
from panoplan.registration.matched import match_groups
from panoplan.registration.parts import Part
from panoplan.registration.place import parts_of
from panoplan.registration.planar import Motions, apply, compose, invert, of_pose
from panoplan.registration.proposals import SAME_TURN, Proposals
from panoplan.registration.shortlist import find_proposals
from panoplan.registration.view import View
from panoplan.registration.weights import FILE, Weights, fitted_weights

CHANNELS, SHRINKAGE, FOLDS = 64, 1.0, 3
RIGHT, WRONG = 0.55, 0.9  # metres; what lies between teaches the looks nothing
DRIFT = 0.1  # metres, by which the rest of a home is out when a part is added to it
MISSED, CUT = 0.15, 0.3  # the shares of doorways that are hidden, wholly and in part, as furniture hides real ones
OPTIONS, RIDGE = 40, 2.0
AGAINST = (
    "clash",
    "overlap",
    "blind_window",
    "blind_door",
    "other_openings",
    "closet_door",
    "outer_door",
    "odd_rooms",
)  # the other terms can only speak for a join


def token_pairs(storey: Storey, tokens: np.ndarray) -> Iterator[list[np.ndarray]]:
    """Tokens of two photos that show one point: through a doorway or, more sparsely, in one room."""
    rooms, (rows, columns) = [Interior(view) for view in storey.views], tokens.shape[1:3]
    for one, room in enumerate(rooms):
        patches = sightlines.patches_of(room)
        for other in set(range(len(rooms))) - {one}:
            motion = compose(invert(storey.truth[other]), storey.truth[one])
            for landing in sightlines.landings(room, patches, rooms[other], motion[None]):
                patch, terms = landing.patch, sightlines.compare(landing, rooms[other])[0]
                if terms[sightlines.TERMS.index("brightness")] > 0.2:  # or else the door is shut
                    step = np.s_[1::3, 1::3] if patch.doorway >= 0 else np.s_[2::6, 2::5]
                    own = np.broadcast_arrays(patch.columns[:, None] / COLUMNS, 0.5 - np.arctan(patch.slopes) / np.pi)
                    ends, shown = ((one, *own), (other, landing.x[0], landing.y[0])), landing.shown[0][step]
                    yield [
                        tokens[n, (y * rows).astype(int), (x * columns).astype(int)][step][shown] for n, x, y in ends
                    ]


def moments_of(storey: Storey) -> tuple[np.ndarray, ...]:
    """Its mean token in each row and, without that, the tokens' products with themselves and with their twins."""
    means = storey.tokens.mean((0, 2), dtype=np.float32)
    pairs = [np.zeros((2, 0, means.shape[1]), np.float32), *token_pairs(storey, storey.tokens - means[:, None])]
    ours, theirs = np.concatenate(pairs, 1)
    return means, ours.T @ ours + theirs.T @ theirs, ours.T @ theirs + theirs.T @ ours


def fit_projection(moments: Sequence[tuple[np.ndarray, ...]]) -> tuple[np.ndarray, np.ndarray]:
    """The means, and the directions along which two views of one point are best correlated."""
    means, total, between = (np.mean(each, 0) for each in zip(*moments, strict=True))
    correlations, directions = eigh(between, total + SHRINKAGE * np.diag(np.diag(total)))
    directions = (directions * correlations)[:, -CHANNELS:]
    return means, directions / np.abs(directions).max()


def described(storey: Storey, means: np.ndarray, directions: np.ndarray) -> Storey:
    grids = unit((storey.tokens - means[:, None]) @ directions).astype(np.float16)
    views = [replace(view, descriptors=Descriptors(grid)) for view, grid in zip(storey.views, grids, strict=True)]
    return replace(storey, views=views)


def with_hidden_doors(view: View, rng: np.random.Generator) -> View:
    surfaces = view.estimate.surfaces.copy()
    for doorway in Interior(view).doorways:
        share = rng.choice([1, rng.uniform(0.2, 0.5), 0], p=[MISSED, CUT, 1 - MISSED - CUT])
        hidden = doorway.columns[:: rng.choice([-1, 1])][: round(share * len(doorway.columns))]
        surfaces[:, hidden * surfaces.shape[1] // COLUMNS] = 0
    return replace(view, estimate=replace(view.estimate, surfaces=surfaces))


@dataclass(frozen=True, eq=False)
class Case:
    """Photos that are fused together. The last is a stranger, and has no true pose."""

    truth: list[Motions]
    parts: list[Part]
    proposals: dict[Pair, Proposals]
    habits: Habits

    @classmethod
    def of(cls, views: Sequence[View], truth: list[Motions]) -> "Case":
        matched = match_groups(views, {})
        parts = parts_of(views, matched)
        found = find_proposals(parts, matched)
        return cls(truth, parts_of(views, matched), found, Habits(views, parts))  # new parts hold no pictures yet

    def known(self, part: int) -> list[tuple[Motions, Motions]]:
        """The true pose of each of its photos, and that in its own frame."""
        return [(self.truth[n], of_pose(pose)) for n, pose in self.parts[part].poses.items() if n < len(self.truth)]

    def errors(self, pair: Pair, motions: Motions) -> np.ndarray:
        """In metres, between the two photos that were nearest each other, less 5% of their distance."""
        ends = [(one, other) for one in self.known(pair[0]) for other in self.known(pair[1])]
        if not ends:
            return np.full(len(motions), np.inf)
        (here, ours), (there, theirs) = min(ends, key=lambda each: abs(each[0][0][1] - each[1][0][1]))
        found, true = compose(invert(ours), compose(motions, theirs)), compose(invert(here), there)
        metres = (np.abs(found[:, 1] - true[1]) - 0.05 * abs(true[1])) * abs(here[0])
        return np.where(np.abs(np.angle(found[:, 0] / true[0])) < SAME_TURN, metres, np.inf)

    def true_motions(self) -> dict[int, Motions]:
        """Of each part that is no stranger, to one frame in the parts' own unit."""
        known = {
            part: np.array(each).transpose(1, 2, 0) for part in range(len(self.parts)) if (each := self.known(part))
        }
        scale, motions = np.median(np.concatenate([abs(own[0] / true[0]) for true, own in known.values()])), {}
        for part, (true, own) in known.items():
            turn = np.exp(1j * np.angle((true[0] / own[0]).sum()))
            motions[part] = np.array([turn, (scale * true[1] - turn * own[1]).mean()])
        return motions


def looks_in(cases: Sequence[Case], walls: bool) -> list[np.ndarray]:
    found = []
    for case in cases:
        for pair, each in case.proposals.items():
            errors = case.errors(pair, each.motions)[each.looks.motions]
            plain = ((each.looks.sides == 2) == walls) & ((errors < RIGHT) | (errors > WRONG))
            found.append((each.looks.terms[plain], each.looks.clear[plain], errors[plain] < RIGHT))
    return [np.concatenate(each) for each in zip(*found, strict=True)]


def fit_look(terms: np.ndarray, clear: np.ndarray, right: np.ndarray, ridge: float = 5e-3) -> list[np.ndarray]:
    """Weights for the log of a look's likelihood ratio if the view is clear, and for the log-odds that it is."""
    both, count = np.hstack([terms, clear]), terms.shape[1]
    varies, balance = both.std(0) > 0, np.where(right, 1 / right.sum(), 1 / (~right).sum())
    scales = np.where(varies, both.std(0), 1)
    both = both / scales

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        ratio = np.exp(np.minimum(both[:, :count] @ weights[:count], 30))
        share = expit(both[:, count:] @ weights[count:]) if varies[count:].any() else joins.CLEAR_WALL
        mixed = 1 + share * (ratio - 1)
        slope = (mixed / (1 + mixed) - right) * balance * share / mixed
        gradient = np.r_[slope * ratio @ both[:, :count], slope * (1 - share) * (ratio - 1) @ both[:, count:]]
        gradient[count:] *= varies[count:].any()
        penalty = ridge * weights * varies
        return balance @ np.log1p(np.where(right, 1 / mixed, mixed)) + penalty @ weights, gradient + 2 * penalty

    return np.split(minimize(loss, np.eye(len(scales))[-1], jac=True, method="L-BFGS-B").x / scales, [count])


@dataclass(frozen=True, eq=False)
class Choice:
    """The places that are open to one part, among all or most of the rest of its home, truly placed."""

    terms: np.ndarray  # (places, terms): of its contact with all those, and of the prior
    joins: list[tuple[int, Proposals, int]]  # a place, and a proposal that agrees with it
    right: np.ndarray


def choices_in(case: Case, weights: Weights, rng: np.random.Generator) -> Iterator[Choice]:
    puzzle, true = Puzzle(case.parts, case.proposals, case.habits, weights), case.true_motions()
    for part, share in ((part, share) for part in range(len(case.parts)) for share in (1, 0.6)):
        others = [other for other in true if other != part and rng.random() < share]
        context = {other: true[other] + np.array([0, complex(*rng.normal(0, DRIFT, 2))]) for other in others}
        options = [join for join in puzzle.ranked if part in join[:2] and sum(join[:2]) - part in context][:OPTIONS]
        if not options:
            continue
        steps = np.array([puzzle.motion(j) if j.second == part else invert(puzzle.motion(j)) for j in options])
        places = compose(np.array([context[sum(join[:2]) - part] for join in options]), steps)
        centres = apply(places, np.array([case.parts[part].footprint.centre]))
        same = (abs(centres - centres.T) < joins.APART) & (abs(np.angle(places[:, :1] / places[:, 0])) < SAME_TURN)
        kept = np.flatnonzero(~np.tril(same, -1).any(1))
        contact, agreeing = np.zeros((len(kept), len(footprint.TERMS))), []
        for other, motion in context.items():
            pair, motions = (min(other, part), max(other, part)), compose(invert(motion), places[kept])
            motions = motions if other < part else invert(motions)
            contact += case.parts[pair[0]].footprint.contact(case.parts[pair[1]].footprint, motions)
            ranks = enumerate(puzzle.agreeing(pair, motions))
            agreeing += [
                (n, case.proposals[pair], puzzle.joins[pair].proposals[rank]) for n, rank in ranks if rank >= 0
            ]
        right = np.array([case.errors(options[n][:2], puzzle.motion(options[n])[None])[0] < RIGHT for n in kept])
        yield Choice(np.hstack([contact, np.tile(prior_terms(len(case.parts)), (len(kept), 1))]), agreeing, right)


def pooled(choices: Sequence[Choice]) -> tuple[Proposals, sparse.csr_array]:
    """All their proposals as one set, and which of those agree with each of their places."""
    sets = list(dict.fromkeys(each for choice in choices for _, each, _ in choice.joins))
    starts = dict(zip(sets, np.cumsum([0, *(len(each.motions) for each in sets)]), strict=False))
    firsts = np.cumsum([0, *(len(choice.right) for choice in choices)])
    cells = [
        (a + n, starts[each] + b) for a, choice in zip(firsts, choices, strict=False) for n, each, b in choice.joins
    ]
    looks = [vars(replace(each.looks, motions=each.looks.motions + starts[each])).values() for each in sets]
    names = "motions", "contact", "edges", "supports"
    arrays = {name: np.concatenate([getattr(each, name) for each in sets]) for name in names}
    every = Proposals(**arrays, looks=meeting.Looks(*map(np.concatenate, zip(*looks, strict=True))))
    return every, sparse.csr_array((np.ones(len(cells)), np.transpose(cells)), (firsts[-1], len(every.motions)))


def fit_choices(choices: Sequence[Choice], start: Weights) -> Weights:
    """By pseudo-likelihood: each part chooses among its places, or stays loose if none is right."""
    fixed, right = np.vstack([each.terms for each in choices]), np.concatenate([each.right for each in choices])
    owners, (every, agreeing) = np.repeat(np.arange(len(choices)), [len(e.right) for e in choices]), pooled(choices)
    lost, count = np.bincount(owners, right) == 0, len(start.door_look) + len(start.clear)
    spreads = np.maximum(np.hstack([every.looks.terms, every.looks.clear]).std(0), 0.05)

    def weights_of(numbers: np.ndarray) -> Weights:
        """The looks' weights start from those that were fitted to single looks, and are held near them."""
        door_look, clear = np.split(
            np.r_[start.door_look, start.clear] + numbers[:count] / spreads, [len(start.door_look)]
        )
        contact, prior, join = np.split(numbers[count:], [len(footprint.TERMS), fixed.shape[1]])
        return Weights(door_look, start.wall_look, clear, contact, join, prior, start.kinship)

    def loss(numbers: np.ndarray) -> tuple[float, np.ndarray]:
        weights = weights_of(numbers)
        own = joins.terms_of(every, weights)
        terms = np.hstack([fixed, agreeing @ own])
        odds = np.exp(np.clip(terms @ numbers[count:], -200, 200))
        total, good = np.bincount(owners, odds) + 1, np.bincount(owners, odds * right) + lost
        slope = odds * (1 / total[owners] - right / good[owners])
        nudged = [
            joins.terms_of(every, weights_of(numbers + 1e-4 * step)) - own for step in np.eye(len(numbers))[:count]
        ]
        gradient = np.r_[1e4 * np.array(nudged) @ weights.join @ (slope @ agreeing), slope @ terms]
        return np.log(total / good).sum() + RIDGE * (moved := numbers - first) @ moved, gradient + 2 * RIDGE * moved

    signs = [(None, 0) if name in AGAINST else (0, None) for name in footprint.TERMS]
    bounds = [*[(None, None)] * count, *signs, (None, None), (None, 0), *[(0, None)] * len(joins.TERMS)]
    first = np.r_[np.zeros(count), start.contact, start.prior, start.join]
    return weights_of(minimize(loss, first, jac=True, bounds=bounds, options={"maxiter": 50}).x)


def fit_weights(cases: Sequence[Case], rng: np.random.Generator) -> Weights:
    (door_look, clear), (wall_look, _) = (fit_look(*looks_in(cases, walls)) for walls in (False, True))
    start = replace(fitted_weights(), door_look=door_look, wall_look=wall_look, clear=clear)
    return fit_choices([each for case in cases for each in choices_in(case, start, rng)], start)


def fit_kinship(storeys: Sequence[Storey]) -> np.ndarray:
    """Weights for the log of the likelihood ratio that two photos are of one storey."""
    views = [view for storey in storeys for view in storey.views]
    owners = np.repeat(np.arange(len(storeys)), [len(storey.views) for storey in storeys])
    pairs = np.triu_indices(len(views), 1)
    terms, same = kinship.kinship_terms(views, views)[pairs], (owners[:, None] == owners)[pairs]
    balance, signed = np.where(same, 1 / same.sum(), 1 / (~same).sum()), terms * np.where(same, 1, -1)[:, None]
    return minimize(lambda weights: balance @ np.logaddexp(0, -signed @ weights), np.zeros(terms.shape[1])).x


def save(weights: Weights) -> None:
    looks = meeting.LOOK_TERMS, meeting.LOOK_TERMS, meeting.CLEAR_TERMS
    names = *looks, footprint.TERMS, joins.TERMS, ("any_join", "more_parts"), kinship.TERMS
    groups = zip(vars(weights).items(), names, strict=True)
    named = {group: dict(zip(terms, values.round(2).tolist(), strict=True)) for (group, values), terms in groups}
    FILE.write_text(json.dumps(named, indent=2) + "\n")


def cases_of(storeys: Sequence[Storey], rng: np.random.Generator) -> Iterator[Case]:
    """Each storey as it was shot and with one photo a room, and in both a photo from elsewhere."""
    for index, storey in enumerate(storeys):
        for names in dict.fromkeys([tuple(range(len(storey.views))), tuple(one_a_room(storey))]):
            elsewhere = storeys[index - 2].views
            views = [*(storey.views[name] for name in names), elsewhere[rng.integers(len(elsewhere))]]
            yield Case.of([with_hidden_doors(view, rng) for view in views], [storey.truth[name] for name in names])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("storeys", type=Path, nargs="+")
    given, rng = parser.parse_args(), np.random.default_rng(0)
    storeys = [Storey.read(folder, given.work) for folder in given.storeys]
    moments = [moments_of(storey) for storey in storeys]
    means, directions = fit_projection(moments)
    np.savez(PROJECTION, means=means.astype(np.float16), directions=directions.astype(np.float16))
    for fold in range(FOLDS):  # or the descriptors would be trusted as far as they can be on the homes that made them
        projection = fit_projection([each for index, each in enumerate(moments) if index % FOLDS != fold])
        storeys[fold::FOLDS] = [described(storey, *projection) for storey in storeys[fold::FOLDS]]
    save(replace(fit_weights(list(cases_of(storeys, rng)), rng), kinship=fit_kinship(storeys)))
    sys.stdout.write(FILE.read_text())


if __name__ == "__main__":
    main()
