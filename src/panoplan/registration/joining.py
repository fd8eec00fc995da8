"""Put together the groups of photos that keypoints leave apart, and say how sure each place is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from panoplan.registration.arrangement import Arrangement, Assembly, Join, Puzzle
from panoplan.registration.planar import Motions, compose, invert

SURE, LIKELY = 0.99, 0.8  # the probability of a place that is called matched, and of one that is guessed
RIVALS = 24  # ways to join two assemblies that are weighed against each other
PLACES = 3
OUTSIDE_BEAM = 0.05  # the share of probability that arrangements which were not kept are taken to have

Beam: TypeAlias = Sequence[tuple[float, Arrangement]]
Places: TypeAlias = list[tuple[Motions, float]]  # motions to the main frame, each with its probability, the best first


@dataclass(frozen=True, eq=False)
class Doubt:
    """Parts that are sure of each other but not of their place."""

    parts: list[int]
    probability: float
    places: Places


@dataclass(frozen=True, eq=False)
class Solution:
    main: Assembly  # in the frame of one of its sure parts
    guessed: list[Doubt]  # that are in it
    loose: list[tuple[Assembly, Places]]  # the largest first


def solve(puzzle: Puzzle, anchored: bool = False) -> Solution:
    """The main assembly is that with the most photos or, if `anchored`, that of the first part, in its frame."""
    beam = puzzle.search()
    best = beam[0][1]
    joins = {join: _probability(puzzle, beam, each, join) for each in dict.fromkeys(best) for join in each.joins}

    def rank(assembly: Assembly) -> tuple[bool, int]:
        photos = np.sum([len(puzzle.parts[index].poses) for index in assembly.motions])
        return not (anchored and 0 in assembly.motions), -int(photos)

    cores: dict[int, Assembly] = {}
    for part in range(len(best)):
        if part not in cores:
            core = best[part].about(part, lambda _, join: joins[join] >= SURE)
            cores |= dict.fromkeys(core.motions, core)
    wings, probabilities = [], dict[int, float]()
    for core in sorted(dict.fromkeys(cores.values()), key=rank):
        if (start := min(core.motions)) not in probabilities:
            wings.append(_grown(best[start], start, joins, probabilities))
    main, *others = sorted(wings, key=rank)

    guessed = []
    for join in (join for join in main.joins if joins[join] < SURE):
        near, far = sorted(main.cut(join), key=lambda side: next(iter(main.motions)) not in side.motions)
        part = next(iter(far.motions))
        guessed.append(Doubt(list(cores[part].motions), probabilities[part], _places(puzzle, beam, near, far)))
    return Solution(main, guessed, [(each, _places(puzzle, beam, main, each)) for each in others])


def _probability(puzzle: Puzzle, beam: Beam, whole: Assembly, join: Join) -> float:
    """Among the best arrangements, and among those that differ in this join alone, which a beam may leave out."""
    ways = puzzle.ways(*whole.cut(join), RIVALS)
    alone = sum(probability for probability, _, assembly in ways if puzzle.holds(assembly, join))
    return min(_share(puzzle, beam, join), alone) * _related(puzzle, join)


def _related(puzzle: Puzzle, join: Join) -> float:
    return float(puzzle.joins[join.first, join.second].related[join.rank])


def _share(puzzle: Puzzle, beam: Beam, join: Join) -> float:
    return sum(weight for weight, arrangement in beam if puzzle.holds(arrangement[join.first], join))


def _grown(whole: Assembly, start: int, joins: Mapping[Join, float], probabilities: dict[int, float]) -> Assembly:
    """Outwards from one part, for as long as all the joins on the way are likely to be right at once.

    Each part that is reached is entered in `probabilities`, and none that was there already is reached.
    """
    probabilities[start] = 1.0

    def follows(here: int, join: Join) -> bool:
        there = join.first + join.second - here
        probability = probabilities[here] * (1 if joins[join] >= SURE else joins[join])
        if likely := there not in probabilities and probability >= LIKELY:
            probabilities[there] = probability
        return likely

    return whole.about(start, follows).moved(invert(whole.motions[start]))


def _places(puzzle: Puzzle, beam: Beam, main: Assembly, loose: Assembly) -> Places:
    """A place that other parts have a better claim to is worth little, though it be the best that these have."""
    ours, theirs, places = next(iter(main.motions)), next(iter(loose.motions)), []
    for probability, join, whole in puzzle.ways(main, loose, RIVALS):
        motion = compose(main.motions[ours], compose(whole.between(ours, theirs), invert(loose.motions[theirs])))
        share = _share(puzzle, beam, join) + probability * OUTSIDE_BEAM
        places.append((motion, min(probability, share) * _related(puzzle, join)))
    return sorted(places, key=lambda each: -each[1])[:PLACES]
