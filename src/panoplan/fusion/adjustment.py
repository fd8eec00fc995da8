"""Adjust all the walls of rooms that lie together, so that their views and their shared walls correct each other.

Each view reads the distance of the walls that it sees. Its size may be off with that of its room and of the whole
storey, and its place with that of its room. Two views of one wall tell those apart, and so does a partition, which has
about the thickness of the others.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from panoplan.fusion.faces import Faces
from panoplan.fusion.heights import resized
from panoplan.fusion.least_squares import LeastSquares, Term
from panoplan.fusion.polygons import shifted
from panoplan.fusion.room import Draft
from panoplan.fusion.walls import read_walls
from panoplan.geometry.arrays import Floats
from panoplan.registration.view import View

WALL_SIGMA = 0.3  # metres, of an outline's wall before any view has read it
UNSEEN_SIGMA = 0.1  # and of one that none sees, against its room
ROOM_SIGMA, GUESS_SIGMA = 0.06, 0.15  # metres, of the place of a room's cameras together
MATCHED_SIGMA, UNMATCHED_SIGMA = 0.02, 0.05  # and of one among them, with landmarks and without
SPACING_SIGMA = 0.02  # of the logarithm of the cameras' distances against their height
VIEW_SIZE_SIGMA = 0.006  # of the logarithm of a view's size against its room's
THICKNESS, THICKNESS_SIGMA = 0.13, 0.05  # metres, of a home's usual partition
PARTITION_SIGMA, IN_LINE_SIGMA = 0.02, 0.02  # metres, of one partition from the usual, and of two walls from one line


def adjusted(drafts: Sequence[Draft], size_sigma: float) -> tuple[list[Draft], float]:
    """With their views moved and resized. And what is left of `size_sigma`, which all the rooms share."""
    faces, system = Faces([draft.floor for draft in drafts]), LeastSquares()
    every = [view for draft in drafts for view in draft.views]
    middle = np.mean([view.place for view in every], 0)
    spacing = system.unknowns(SPACING_SIGMA * all(view.placement != "given" for view in every))
    size, sizes = system.unknowns(size_sigma), system.unknowns([draft.size_sigma for draft in drafts])
    moves = system.unknowns([[_room_sigma(draft.views)] * 2 for draft in drafts])
    own = [system.unknowns([[*[_view_sigma(view)] * 2, VIEW_SIZE_SIGMA] for view in each.views]) for each in drafts]
    walls = system.unknowns(np.full(len(faces.room), WALL_SIGMA))

    for index, draft in enumerate(drafts):
        readings, spread = read_walls(draft.floor, draft.views), np.array([view.place - middle for view in draft.views])
        view, wall = np.nonzero(readings.shares + ~readings.seen * (np.arange(len(spread)) == 0)[:, None])
        face, seen, shifts = faces.firsts[index] + wall, readings.seen[wall], readings.shifts[view, wall]
        out, distances = faces.out[face], readings.distances[view, wall]
        terms: list[Term] = [(walls[face], 1), (spacing, -(spread[view] * out).sum(1))]
        terms += [(each, -out[:, axis]) for axis in (0, 1) for each in (moves[index, axis], own[index][view, axis])]
        terms += [(each, -distances) for each in (size, sizes[index], own[index][view, 2])]
        sigmas = readings.sigmas[view, wall] / np.sqrt(readings.shares[view, wall] + ~seen)
        system.observe(terms, shifts, np.where(seen, sigmas, UNSEEN_SIGMA))

    backing, in_line, thickness = faces.backing, faces.in_line, system.unknowns(THICKNESS_SIGMA)
    terms = [(walls[backing.one], 1), (walls[backing.other], 1), (thickness, 1)]
    system.observe(terms, backing.gap - THICKNESS, PARTITION_SIGMA)
    system.observe([(walls[in_line.one], 1), (walls[in_line.other], -1)], in_line.gap, IN_LINE_SIGMA)
    found, covariance = system.solve(), system.covariance(np.r_[size, sizes])
    unshared = np.sqrt(np.maximum(covariance.diagonal() - covariance[0] ** 2 / covariance[0, 0], 0))[1:]

    def changed(view: View, change: Floats) -> View:
        place = view.place + change[:2] + found[spacing] * (view.place - middle)
        return resized(view.moved(place, view.heading), float(np.exp(change[2])))

    def room(index: int, shifts: Floats) -> Draft:
        draft, shared = drafts[index], np.r_[found[moves[index]], found[size] + found[sizes[index]]]
        views = tuple(map(changed, draft.views, found[own[index]] + shared))
        return replace(draft, floor=shifted(draft.floor, shifts), views=views, size_sigma=float(unshared[index]))

    return [room(*each) for each in enumerate(faces.by_room(found[walls]))], float(np.sqrt(covariance[0, 0]))


def _room_sigma(views: Sequence[View]) -> float:
    placements = {view.placement for view in views}
    return 0.0 if "given" in placements else GUESS_SIGMA if placements == {"guessed"} else ROOM_SIGMA


def _view_sigma(view: View) -> float:
    return 0.0 if view.placement == "given" else MATCHED_SIGMA if len(view.landmarks.points) else UNMATCHED_SIGMA
