"""Where the views put each wall of a fused floor, and how far they agree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.layout import Layout
from panoplan.inference.walls.evidence import Evidence
from panoplan.inference.walls.uncertainty import wall_sigmas
from panoplan.plan.fabric import wall_axes
from panoplan.registration.landmarks import Landmarks, surface_shift
from panoplan.registration.view import View

SHARED_ERROR = 0.3  # the share of a view's variance that no number of views averages away
FULL_VIEW = np.radians(25)  # of a wall, for a view's reading of it to count in full
MIN_SIGMA = 0.005  # metres
MAX_SHIFT = 0.25
CURTAINS, COVING = 0.6, 0.25  # metres beside a window, and under the ceiling
CLEAR = 0.1  # metres from a wall's edges and openings, within which a corner may be on something else
PLAIN_SHIFT = 0.1  # metres. Corners place a wall less finely than the views do, so smaller shifts by them fade out
UNSEEN_SIGMA = 0.5  # metres, of a wall that no camera in the room could judge


@dataclass(frozen=True, eq=False)
class Readings:
    """One of each for every wall."""

    shifts: Floats  # how far out the views would have it
    sigmas: Floats  # standard deviations of its place
    seen: Flags


def read_walls(floor: Floats, witnesses: Sequence[tuple[View, Evidence]]) -> Readings:
    """Each view has one say on a wall, by how much of it it sees and how surely."""
    room = shapely.Polygon(floor)
    inside = [each for each in witnesses if shapely.contains_xy(room.buffer(-0.01), *each[0].place)]
    if not inside:
        return Readings(np.zeros(len(floor)), np.full(len(floor), UNSEEN_SIGMA), np.zeros(len(floor), bool))
    shifts, sigmas, shares = np.array([_reading(floor, *each) for each in inside]).swapaxes(0, 1)
    seen, weights = shares.any(0), shares / sigmas**2 + 1e-12
    shift = np.quantile(shifts, 0.5, axis=0, weights=weights, method="inverted_cdf")
    for _ in range(3):
        trusted = weights / (1 + ((shifts - shift) / (2 * sigmas)) ** 2)
        shift = np.average(shifts, 0, trusted)

    best = np.where((shares > 0) | ~seen, sigmas, np.inf).min(0)
    count = np.maximum(weights.sum(0) * best**2, 1)  # of views as good as the best
    scatter = np.average(np.minimum((shifts - shift) ** 2, (2 * MAX_SHIFT) ** 2), 0, weights)
    variance = np.maximum(best**2, scatter) * (SHARED_ERROR + (1 - SHARED_ERROR) / count)
    return Readings(np.where(seen & (np.abs(shift) < MAX_SHIFT), shift, 0), np.sqrt(variance), seen)


def _reading(floor: Floats, view: View, evidence: Evidence) -> tuple[Floats, Floats, Floats]:
    """One view's shift and uncertainty for each wall, and the share of a full view that it has of it."""
    layout = view.seeing(floor, view.height * (1 + evidence.rise))
    seen, sigmas = wall_sigmas(layout, evidence)
    distances, walls = layout.cast(evidence.longitudes)
    offsets = (wall_axes(layout)[1] * layout.floor).sum(1)
    misses, precisions = 1 / (evidence.blend * distances) - 1, (evidence.sigmas**-2).sum(0) / distances**2
    shifts = np.zeros(len(floor))
    for wall in np.unique(walls):
        on = walls == wall
        shifts[wall] = offsets[wall] * np.quantile(misses[on], 0.5, weights=precisions[on], method="inverted_cdf")
    shares = np.minimum(np.bincount(walls, minlength=len(floor)) * 2 * np.pi / len(walls) / FULL_VIEW, 1) * seen
    return shifts * view.height, np.maximum(sigmas * view.height, MIN_SIGMA), shares


def shifts_by_landmarks(layout: Layout, sigmas: Floats, size_sigma: float, marks: Landmarks) -> tuple[Floats, float]:
    """How far out the triangulated corners put each wall, and how far up the ceiling, whose uncertainty comes last.

    They owe nothing to the network, so they mend a room that every view takes to be too large or too small.
    """
    room, (along, out) = shapely.Polygon(layout.floor), wall_axes(layout)
    flat, heights = marks.points[:, :2], marks.points[:, 2]
    reaches = np.abs(((layout.floor - shapely.get_coordinates(room.centroid)) * out).sum(1))
    sigmas = np.hypot(sigmas, size_sigma * np.r_[reaches, layout.ceiling_height])
    shifts = np.zeros(len(out))
    for wall, corner in enumerate(layout.floor):
        places = (flat - corner) @ along[wall]
        on = (places > CLEAR) & (places < layout.wall_lengths[wall] - CLEAR)
        on &= (heights > CLEAR) & (heights < layout.ceiling_height - COVING)
        for hole in (opening for opening in layout.openings if opening.wall == wall):
            clear = CURTAINS if hole.kind == "window" else CLEAR
            on &= (places < hole.start - clear) | (places > hole.end + clear) | (heights > hole.top + clear)
        shifts[wall] = surface_shift(marks[on], np.r_[out[wall], 0], corner @ out[wall], sigmas[wall])
    overhead = marks[np.flatnonzero(shapely.contains_xy(room.buffer(CLEAR), *flat.T))]
    shifts *= shifts**2 / (shifts**2 + PLAIN_SHIFT**2)
    return shifts, surface_shift(overhead, np.array([0.0, 0, 1]), layout.ceiling_height, sigmas[-1])
