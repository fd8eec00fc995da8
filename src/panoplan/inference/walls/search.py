"""Choose a line for every column, by dynamic programming round the circle."""

import numpy as np

from panoplan.geometry.arrays import Flags, Floats, Ints
from panoplan.inference.walls import tuning
from panoplan.inference.walls.completion import deepest_unnoticed_step
from panoplan.inference.walls.evidence import Evidence
from panoplan.inference.walls.lines import MIN_INVERSE_RANGE, Chain, Lines

BARRED = np.float32(1e4)  # the penalty of what cannot be


def cheapest_chain(evidence: Evidence, lines: Lines, axis: float) -> Chain:
    """The walls that best explain the columns, once each wall, slant and jump has been paid for."""
    inverse_range = np.ascontiguousarray(lines.inverse_range_along(evidence.bearings).T)
    costs = evidence.cost(inverse_range.T).T + BARRED * (inverse_range < MIN_INVERSE_RANGE)
    penalties, meet = _change_penalties(evidence, lines, inverse_range)
    path = _cheapest_loop(costs, penalties)
    before = np.roll(path, 1)
    used, line_of_column = np.unique(path, return_inverse=True)
    jumps = (path != before) & ~meet[np.arange(len(path)), before, path]
    return Chain(lines[used], line_of_column, jumps, axis, evidence.rise)


def _change_penalties(evidence: Evidence, lines: Lines, inverse_range: Floats) -> tuple[Floats, Flags]:
    """The penalty of changing lines just before a column, and whether the two meet there: (columns, old, new) each."""
    old_is_nearer = inverse_range[:, :, None] > inverse_range[:, None, :]
    meet = old_is_nearer != np.roll(old_is_nearer, 1, 0)

    # A jump hides one wall between lines that face the same way, and otherwise two.
    hidden_walls = np.where(lines.normals @ lines.normals.T > 0.5, 1, 2)
    jump = (tuning.JUMP_PENALTY + tuning.WALL_PENALTY * hidden_walls).astype(np.float32)
    # Where a square return from the nearer wall's end would be in plain view, only a slanted one explains a jump.
    turn = evidence.longitudes[:, None] - lines.longitude
    outwards, inwards = (inverse_range * deepest_unnoticed_step(side * turn, evidence) for side in (-1, 1))
    in_view = (inverse_range[:, None, :] < outwards[:, :, None]) | (inverse_range[:, :, None] < inwards[:, None, :])
    penalties = in_view * (BARRED if lines.square.all() else np.float32(2 * tuning.SLANT_PENALTY))
    penalties += jump
    penalties *= ~meet

    hint = (evidence.corner_hint + np.roll(evidence.corner_hint, 1)) / 2
    wall = tuning.WALL_PENALTY * (1 - tuning.CORNER_DISCOUNT * hint[:, None]) + tuning.SLANT_PENALTY * ~lines.square
    behind = BARRED * (np.minimum(inverse_range, np.roll(inverse_range, 1, 0)) < MIN_INVERSE_RANGE)
    penalties += (wall + behind).astype(np.float32)[:, None, :]
    penalties += behind[:, :, None]
    same = np.arange(len(lines))
    penalties[:, same, same] = 0
    return penalties, meet


def _cheapest_loop(costs: Floats, penalties: Floats) -> Ints:
    """Viterbi's algorithm over two laps, of which one lap from the middle is kept: it has forgotten both loose ends."""
    columns, lines = costs.shape
    totals = np.zeros((2 * columns, lines), np.float32)
    for step in range(1, 2 * columns):
        column = step % columns
        totals[step] = np.minimum.reduce(totals[step - 1][:, None] + penalties[column]) + costs[column]

    path = np.empty(2 * columns, int)
    path[-1] = line = totals[-1].argmin()
    for step in range(2 * columns - 1, 0, -1):
        path[step - 1] = line = (totals[step - 1] + penalties[step % columns, :, line]).argmin()

    closes = path[:columns] == path[columns:]
    start = int((np.abs(np.arange(columns) - columns / 2) + columns * ~closes).argmin())
    return np.roll(path[start : start + columns], start)
