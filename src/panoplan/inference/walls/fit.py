"""From boundaries to a room of the shape that was asked for."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

import numpy as np

from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.layout import Layout
from panoplan.inference.walls import tuning
from panoplan.inference.walls.box import best_box, box_floor
from panoplan.inference.walls.candidates import slanted_candidates, square_candidates
from panoplan.inference.walls.completion import closed_floor
from panoplan.inference.walls.evidence import Evidence, weigh
from panoplan.inference.walls.lines import QUARTER, Chain
from panoplan.inference.walls.outline import raw_floor
from panoplan.inference.walls.refinement import refined
from panoplan.inference.walls.search import cheapest_chain
from panoplan.inference.walls.stretches import Stretches, find_stretches
from panoplan.inference.walls.uncertainty import ceiling_sigma, wall_sigmas

Shape: TypeAlias = Literal["auto", "box", "manhattan", "raw"]
SHAPES: tuple[Shape, ...] = get_args(Shape)


@dataclass(frozen=True, eq=False)
class WallFit:
    """A room in its boundary's own frame. Lengths are in camera heights, and uncertainties are standard deviations."""

    layout: Layout  # a simple counter-clockwise polygon, strictly around the camera
    heading: float  # in (-π/4, π/4]; `layout.turned(-heading)` has its main walls along the axes
    seen: Flags  # one a wall; False where it was completed behind an occluding corner
    wall_sigma: Floats  # one a wall, of its position along its normal
    ceiling_sigma: float  # of `layout.ceiling_height`
    flat_ceiling: bool  # False where no one height fits both boundaries; the plan then leans on the floor line


def fit_walls(boundary: Boundary, shape: Shape = "auto") -> WallFit:
    """Fit walls to both boundaries, each column weighted by its uncertainty.

    `auto` draws as few walls as the evidence allows, square unless it shows a slant. `manhattan` allows only right
    angles, `box` only a rectangle, and `raw` keeps the outline itself.
    """
    if shape not in SHAPES:
        raise ValueError(f"shape must be one of {', '.join(SHAPES)}, not {shape!r}")
    return fit_evidence(weigh(boundary), shape)


def fit_evidence(evidence: Evidence, shape: Shape = "auto") -> WallFit:
    stretches = find_stretches(evidence)
    axis = stretches.main_axis()
    if shape == "raw":
        return _assessed(raw_floor(evidence), axis, evidence.rise, evidence)

    if shape != "box":
        chain = _chosen_walls(evidence, stretches, axis, square_only=shape == "manhattan")
        # Refining can turn a short wall inside out, which the walls as they were chosen never are.
        for walls in (refined(chain, evidence), chain):
            if (floor := closed_floor(walls, evidence)) is not None:
                return _assessed(floor, walls.axis, walls.rise, evidence)
    box = best_box(evidence, axis)
    return _assessed(box_floor(box), box.axis, box.rise, evidence)


def _chosen_walls(evidence: Evidence, stretches: Stretches, axis: float, *, square_only: bool) -> Chain:
    square = square_candidates(evidence, stretches, axis)
    chain = cheapest_chain(evidence, square + slanted_candidates(evidence, stretches, axis), axis)
    if square_only and not chain.lines.square.all():
        # Followed closely, a slanted wall would become a long staircase.
        evidence = evidence.loosened(~chain.lines.square[chain.line_of_column])
        chain = cheapest_chain(evidence, square_candidates(evidence, stretches, axis), axis)
    return chain


def _size_by_floor_in_view(floor: Floats, evidence: Evidence) -> float:
    """Where furniture hides the floor line, a network puts it too far off. That must not make the room larger."""
    distances = Layout(floor, 1, 2).cast(evidence.longitudes)[0]
    residuals = np.log(evidence.tangents[0] * distances).clip(-tuning.MAX_RESIZE, tuning.MAX_RESIZE)
    return float(np.exp(-evidence.softness * np.average(residuals, weights=evidence.floor_in_view)))


def _assessed(floor: Floats, axis: float, rise: float, evidence: Evidence) -> WallFit:
    size, evidence = _size_by_floor_in_view(floor, evidence), replace(evidence, rise=rise)
    layout = Layout(floor * size, camera_height=1.0, ceiling_height=1 + rise * size)
    seen, wall_sigma = wall_sigmas(Layout(floor, 1.0, 1 + rise), evidence)
    heading = math.remainder(-axis, QUARTER)  # longitudes run clockwise, and headings the other way
    if heading == -QUARTER / 2:
        heading = QUARTER / 2
    return WallFit(layout, heading, seen, wall_sigma, ceiling_sigma(evidence), evidence.flat_ceiling)
