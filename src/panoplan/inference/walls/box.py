"""The rectangle around the camera that best explains the boundaries."""

from dataclasses import replace

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.inference.walls.evidence import Evidence
from panoplan.inference.walls.lines import QUARTER, Chain, Lines
from panoplan.inference.walls.refinement import refined

TRIED_QUANTILES = np.linspace(0.02, 0.98, 25)


def box_sides(evidence: Evidence, axis: float) -> Lines:
    """The sides of a rectangle on this axis, each placed in turn given the other three."""
    longitudes = axis + QUARTER * np.arange(4)
    facing = np.cos(evidence.longitudes - longitudes[:, None])
    blend = evidence.blend
    tried = [np.quantile(blend[side > 0.4] / side[side > 0.4], TRIED_QUANTILES) for side in facing]
    inverse_range = np.array([np.median(options) for options in tried])
    for side in 2 * list(np.argsort(-inverse_range)):
        others = np.delete(facing * inverse_range[:, None], side, 0).max(0)
        costs = evidence.cost(np.maximum(tried[side][:, None] * facing[side], others))
        inverse_range[side] = tried[side][costs.sum(1).argmin()]
    return Lines(longitudes, inverse_range, np.ones(4, bool))


def best_box(evidence: Evidence, axis: float) -> Chain:
    """The rectangle refined, its heading included, with the columns shared out afresh as its corners move."""
    columns = len(evidence.weight)
    evidence = evidence.loosened(np.ones(columns, bool))
    box = Chain(box_sides(evidence, axis), np.zeros(columns, int), np.zeros(columns, bool), axis, evidence.rise)
    for _ in range(4):
        box = refined(
            replace(box, line_of_column=box.lines.inverse_range_along(evidence.bearings).argmax(0)), evidence, 2
        )
    return box


def box_floor(box: Chain) -> Floats:
    """The four corners, counter-clockwise."""
    feet = box.lines.normals / box.lines.inverse_range[:, None]
    return (feet + np.roll(feet, 1, 0))[::-1]
