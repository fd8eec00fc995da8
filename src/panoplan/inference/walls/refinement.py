"""Adjust the chosen walls, the room's heading and the ceiling's height together."""

from dataclasses import replace

import numpy as np

from panoplan.inference.walls import tuning
from panoplan.inference.walls.evidence import Evidence
from panoplan.inference.walls.lines import Chain, Lines

LONGEST_STEP = 0.1  # in radians, or in the logarithm of a length
DAMPING = 10.0  # holds still what the columns say nothing about


def refined(chain: Chain, evidence: Evidence, steps: int = 4) -> Chain:
    """Robust Gauss-Newton steps on both boundaries, with each column staying on its line.

    The unknowns are each line's log inverse range, each slanted line's longitude, the main axis and the log rise.
    """
    line_of_column, count = chain.line_of_column, len(chain.lines)
    columns, longitudes = np.arange(len(line_of_column)), evidence.longitudes
    axis_unknown, rise_unknown = 2 * count, 2 * count + 1
    turn_unknown = np.where(chain.lines.square, axis_unknown, count + np.arange(count))
    sigmas = evidence.angle_sigmas * (1 + evidence.tangents**2)

    for _ in range(steps):
        lines = chain.lines
        turn = longitudes - lines.longitude[line_of_column]
        amplitude = lines.inverse_range[line_of_column] * np.array([[1], [chain.rise]])
        tangents = amplitude * np.cos(turn)
        jacobian = np.zeros((2, len(columns), 2 * count + 2))
        jacobian[:, columns, line_of_column] = tangents
        jacobian[:, columns, turn_unknown[line_of_column]] = amplitude * np.sin(turn)
        jacobian[1, :, rise_unknown] = tangents[1]

        residuals = evidence.tangents - tangents
        weights = evidence.weight * (tuning.TAIL + 1) / (tuning.TAIL * sigmas**2 + residuals**2)
        design = jacobian.reshape(residuals.size, -1)
        weighted = design.T * weights.ravel()
        step = np.linalg.solve(weighted @ design + DAMPING * np.eye(len(weighted)), weighted @ residuals.ravel())
        step = step.clip(-LONGEST_STEP, LONGEST_STEP)
        chain = replace(
            chain,
            lines=Lines(lines.longitude + step[turn_unknown], lines.inverse_range * np.exp(step[:count]), lines.square),
            axis=chain.axis + float(step[axis_unknown]),
            rise=chain.rise * float(np.exp(step[rise_unknown])),
        )
    return chain
