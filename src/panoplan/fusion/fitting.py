"""Fit rooms to each other: walls that nearly line up do, partitions have one thickness, and no two rooms overlap."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.fusion.faces import Faces
from panoplan.fusion.least_squares import LeastSquares, Term
from panoplan.fusion.polygons import box_around, can_shift, corners_of, grown, shifted, without_slivers, without_steps
from panoplan.geometry.arrays import Floats, Ints
from panoplan.geometry.similarity import Similarity
from panoplan.geometry.sphere import off_square
from panoplan.plan.camera import Placement
from panoplan.plan.fabric import NOMINAL_THICKNESS, polygons_in
from panoplan.plan.ranges import uncertainty_of
from panoplan.plan.reshaping import with_floor
from panoplan.plan.room import Room

THINNEST, THIN, THICKEST = 0.08, 0.1, 0.3  # metres, of a home's usual partition. One under the first is the second
MIN_TOLERANCE = 0.04  # metres. Otherwise two sigmas are made up for
MOVE_SIGMAS: dict[Placement, float] = {"matched": 0.015, "loose": 0.015, "guessed": 0.06}  # metres
SOFT, STIFF, FREE, STILL = 5e-3, 1e-5, 1.0, 1e-4  # metres
ROUNDS = 3  # since moving some walls brings others within reach
SLIVER = 0.3  # metres: the narrowest strip of floor that a cut may leave
MAX_LOSS = 0.7  # the share of its floor that a room gives up to others


def usual_thickness(faces: Faces) -> float:
    pairs = faces.backing[faces.backing.gap < THICKEST]
    if not len(pairs.gap):
        return NOMINAL_THICKNESS
    median = np.quantile(pairs.gap, 0.5, weights=np.diff(pairs.span)[:, 0], method="inverted_cdf")
    return float(median) if median > THINNEST else THIN


def fitted_together(rooms: Sequence[Room]) -> list[Room]:
    """The less certain wall gives way. One that a person drew or taped stays, and so do rooms that fit already."""
    rooms = list(rooms)
    thickness = usual_thickness(Faces([room.floor for room in rooms]))
    for _ in range(ROUNDS):
        before, rooms = rooms, _lined_up(_lined_up(rooms, thickness, SOFT), thickness, STIFF)
        rooms = _parted(rooms, thickness)
        if before == rooms:
            break
    return rooms


def _is_firm(room: Room) -> bool:
    return room.keeps("walls") or any(known.of == "wall" for known in room.known_lengths)


def _lined_up(rooms: list[Room], thickness: float, sigma: float) -> list[Room]:
    """To within `sigma`. Only a soft pull moves whole rooms, which a stiff one could throw far along a slight slant."""
    faces, system = Faces([room.floor for room in rooms]), LeastSquares()
    sigmas = np.concatenate([uncertainty_of(room).walls for room in rooms]) + STILL
    firm = np.array([_is_firm(room) for room in rooms])[faces.room]
    firm |= np.concatenate([~can_shift(room.floor) for room in rooms])
    walls = system.unknowns(FREE * ~firm)
    moves = system.unknowns([[_move_sigma(room) * (sigma == SOFT)] * 2 for room in rooms])
    system.observe([(walls, 1)], np.zeros(len(walls)), sigmas)

    def outwards(face: Ints, sign: int) -> list[Term]:
        return [(walls[face], sign), *((moves[faces.room[face], n], sign * faces.out[face, n]) for n in (0, 1))]

    for pairs, side, target in ((faces.backing, 1, thickness), (faces.in_line, -1, 0)):
        residuals = pairs.gap - target
        tolerance = np.maximum(2 * np.hypot(sigmas[pairs.one], sigmas[pairs.other]), MIN_TOLERANCE)
        near = (residuals if side > 0 else np.abs(residuals)) < tolerance
        near &= ~(firm[pairs.one] & firm[pairs.other])
        terms = *outwards(pairs.one[near], 1), *outwards(pairs.other[near], side)
        system.observe(terms, residuals[near], sigma, robust=False)
    found = system.solve()

    def moved(room: Room, shifts: Floats, move: Floats) -> Room:
        room = with_floor(room, shifted(room.floor, shifts)) if np.abs(shifts).max() > STILL else room
        return room.moved(Similarity(shift=(float(move[0]), float(move[1])))) if np.abs(move).max() > STILL else room

    return list(map(moved, rooms, faces.by_room(found[walls]), found[moves]))


def _move_sigma(room: Room) -> float:
    return 0.0 if room.keeps("place") or _is_firm(room) else MOVE_SIGMAS.get(room.placement, 0.0)


def _parted(rooms: list[Room], thickness: float) -> list[Room]:
    """A guess gives up what two rooms both claim, or else the larger, since a photo often runs on through a door."""
    after, taken = list(rooms), list[BaseGeometry]()
    ranks = [(not _is_firm(room), room.placement == "guessed", room.area) for room in rooms]
    for index in sorted(range(len(rooms)), key=ranks.__getitem__):
        floor = left = shapely.Polygon(rooms[index].floor)
        for other in taken if not _is_firm(rooms[index]) else ():
            if left.intersects(other) and (left & other).area > 1e-6:
                left = _without(left, grown(other, thickness))
        if left is not floor and left.area > (1 - MAX_LOSS) * floor.area:
            after[index] = with_floor(rooms[index], without_steps(corners_of(left)))
        taken.append(shapely.Polygon(after[index].floor))
    return after


def _without(floor: shapely.Polygon, other: BaseGeometry) -> shapely.Polygon:
    """The largest piece that is left. A square room stays square, and a cut in its middle goes on to a wall."""
    if floor.contains(other):
        start, end = shapely.get_coordinates(shapely.shortest_line(other, floor.exterior))
        other = (other | shapely.transform(other, lambda points: points + 1.01 * (end - start))).convex_hull
    axis, *ours = _directions(floor)
    if _are_square(np.array(ours), axis) and not _are_square(_directions(other), axis):
        other = box_around(shapely.get_coordinates(floor & other), axis, STILL)
    parts = [part for part in polygons_in(without_slivers(floor - other, SLIVER)) if not part.interiors]
    return max(parts, key=lambda part: part.area, default=shapely.Polygon())


def _directions(shape: BaseGeometry) -> Floats:
    corners = corners_of(shape)
    x, y = (np.roll(corners, -1, 0) - corners).T
    return np.arctan2(y, x)


def _are_square(directions: Floats, axis: float) -> bool:
    return bool(np.abs(off_square(directions - axis)).max() < STILL)
