"""The short list of lines from which a room's walls are chosen."""

import numpy as np

from panoplan.geometry.arrays import Ints
from panoplan.geometry.sphere import off_square
from panoplan.inference.walls import tuning
from panoplan.inference.walls.box import box_sides
from panoplan.inference.walls.evidence import Evidence
from panoplan.inference.walls.lines import Lines
from panoplan.inference.walls.stretches import Stretches

MAX_LINES = 28  # of each kind: the search's time grows with the square of their number
MIN_GAIN = 0.15  # nats
MIN_EXACT_SLANT = np.radians(0.005)


def square_candidates(evidence: Evidence, stretches: Stretches, axis: float) -> Lines:
    """The sides of a box are always among them, so that some choice closes around the camera."""
    lines = stretches.square_lines(axis)
    picked = _most_telling(evidence, lines, MIN_GAIN)
    # A lone column fits a line across either axis, and only its neighbours can tell which.
    twins = picked[stretches.columns[picked // 2] == 1] ^ 1
    return lines[np.union1d(picked, twins)] + box_sides(evidence, axis)


def slanted_candidates(evidence: Evidence, stretches: Stretches, axis: float) -> Lines:
    """The lines in any direction that fit best, less those that are all but square."""
    lines = stretches.free_lines()[0][stretches.columns > 1]
    lines = lines[_most_telling(evidence, lines, tuning.SLANT_PENALTY / 4)]
    min_slant = max(evidence.softness * tuning.MIN_SLANT, MIN_EXACT_SLANT)
    return lines[np.abs(off_square(lines.longitude - axis)) > min_slant]


def _most_telling(evidence: Evidence, lines: Lines, min_gain: float) -> Ints:
    """Pick lines one by one, each time the one that best explains what those before it left unexplained."""
    costs = evidence.cost(lines.inverse_range_along(evidence.bearings))
    unexplained = evidence.cost(np.zeros(costs.shape[1]))
    picked: list[int] = []
    while len(picked) < min(MAX_LINES, len(lines)):
        left = np.minimum(costs, unexplained).sum(1)
        best = int(left.argmin())
        if unexplained.sum() - left[best] < min_gain:
            break
        picked.append(best)
        unexplained = np.minimum(unexplained, costs[best])
    return np.array(picked, int)
