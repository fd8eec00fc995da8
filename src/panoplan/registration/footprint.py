"""The floor and walls of a group of photos, and how well two groups suit each other when laid side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import cv2
import numpy as np

from panoplan.formats.recogniser import DESTINATIONS
from panoplan.geometry.arrays import Flags, Floats, Ints
from panoplan.registration import exits
from panoplan.registration.interior import COLUMNS, Interior
from panoplan.registration.planar import Motions, Points, apply, columns, dot, invert

CELL, MARGIN = 0.08, 1.0  # metres, as all lengths here
MAX_CELLS = 1000  # along a side, beyond which they grow
WALL_STEP, FLOOR_STEP = 0.16, 5  # between samples: metres of wall, and cells of floor
THICKNESS, THICKNESS_SIGMA = 0.14, 0.15  # of a partition, as two photos put it
GIVE, GIVE_SIGMA = (0.15, 0.55), 0.15  # how deep in a room a wall starts to clash and does fully; a loose wall's sigma
BEHIND = 0.5
DOOR_SIGMA, WIDTH_SIGMA, LINE_SIGMA = 0.2, 0.15, 0.08
LONG_WALL = 1.2
PLAIN = 0.2  # radians that a camera height of wall must span, for a door in it to show
PARALLEL = 0.95

TERMS = (
    "clash",  # walls that stand on the other's floor
    "overlap",  # floor that both claim
    "blind_window",  # windows with the other's room behind them
    "blind_door",  # doors with the other's wall behind them
    "party_wall",  # walls back to back
    "lined_up",  # long walls on one line
    "door_on_door",
    "same_width",  # of those two doors
    "same_leaf",  # how alike they look
    "same_wall",  # walls that both show from one side
    "other_openings",  # doors and windows on those, that only one shows
    *exits.TERMS,
)


@dataclass(frozen=True, eq=False)
class Pieces:
    """Short lengths of wall, whole walls, or doorways."""

    middles: Points
    normals: Points  # out of the room
    lengths: Floats
    weights: Floats  # from 0 to 1, how sure each is
    traits: Floats  # (n, any): of a wall, the probability of a door, of a window and that either would show

    def __getitem__(self, which: Flags | Ints) -> Self:
        return type(self)(*(getattr(self, each.name)[which] for each in fields(self)))

    def moved(self, motion: Motions) -> Self:
        turn, scale = motion[0], abs(motion[0])
        middles, normals = apply(motion, self.middles), self.normals * turn / scale
        return type(self)(
            middles.astype(np.complex64), normals.astype(np.complex64), self.lengths * scale, self.weights, self.traits
        )

    @classmethod
    def together(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    def thinned(self, spacing: float) -> Self:
        """The surest in each place."""
        ranked = self[np.argsort(-self.weights, kind="stable")]
        places = np.round(ranked.middles / spacing) + 1e4 * np.round(2 * ranked.normals)
        return ranked[np.unique(places, return_index=True)[1]]


class Footprint:
    """Of rooms, each with its motion to the frame of their group."""

    def __init__(self, rooms: Sequence[Interior], motions: Motions) -> None:
        outlines = [apply(motion, room.corners) for room, motion in zip(rooms, motions, strict=True)]
        corners = np.concatenate(outlines)
        low, high = (complex(end(corners.real), end(corners.imag)) for end in (np.min, np.max))
        self.centre, self.radius = (low + high) / 2, abs(high - low) / 2
        self._cell = max(CELL, 2 * self.radius / MAX_CELLS)
        self._origin, size = low - MARGIN * (1 + 1j), (high - low + 2 * MARGIN * (1 + 1j)) / self._cell
        self._rooms = np.zeros((int(size.imag) + 1, int(size.real) + 1), np.int32)  # from 1, with 0 outside them
        self._kinds = np.array([np.zeros_like(rooms[0].kind), *(room.kind for room in rooms)])
        for index, outline in enumerate(outlines, 1):
            cells = ((outline - self._origin) / self._cell).astype(complex).view(float).reshape(-1, 2)
            cv2.fillPoly(self._rooms, [np.rint(16 * (cells - 0.5)).astype(np.int32)], index, shift=4)
        floor = (self._rooms > 0).astype(np.uint8)
        inside, outside = (cv2.distanceTransform(each, cv2.DIST_L2, 3) for each in (floor, 1 - floor))
        self._depths = np.where(floor, inside - 1, -outside) * np.float32(self._cell)
        rows, across = np.nonzero(self._depths[::FLOOR_STEP, ::FLOOR_STEP] > 0)
        self.floor = (self._origin + self._cell * FLOOR_STEP * (across + 1j * rows)).astype(np.complex64)

        walls, self.lines, self.doors, ways = (
            Pieces.together(
                [of(room, abs(motion[0])).moved(motion) for room, motion in zip(rooms, motions, strict=True)]
            )
            for of in (_samples, _lines, _doors, _exits)
        )
        self.walls = walls[self.depths(walls.middles) < GIVE[1]].thinned(WALL_STEP)
        self.lines, self.doors = self.lines.thinned(LONG_WALL), self.doors.thinned(DOOR_SIGMA)
        self.exits = ways[self.depths(ways.middles + BEHIND * ways.normals) < 0].thinned(BEHIND)
        marks, owners = np.ones_like(floor), np.zeros(floor.shape, np.intp)
        marks.flat[self._cells(self.walls.middles)] = 0
        owners.flat[self._cells(self.walls.middles)] = np.arange(len(self.walls.middles))
        labels = cv2.distanceTransformWithLabels(marks, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)[1]
        self._nearest = owners[marks == 0][labels - 1]

    def depths(self, points: Points) -> Floats:
        """How far within the floor each is; below zero outside it."""
        return self._depths.ravel()[self._cells(points)]

    def contact(self, other: Self, motions: Motions) -> Floats:
        """`TERMS` (n, terms) for each motion (n, 2) from the other's frame to this."""
        motions = motions.astype(np.complex64)
        clash, overlap, window, door, party, same, differ = self._met_by(other, motions) + other._met_by(
            self, invert(motions)
        )
        terms = (
            np.log1p(2 * clash),
            np.log1p(overlap),
            np.log1p(2 * window),
            np.log1p(2 * door),
            np.log1p(party / 2),
            np.log1p(self._lined_up(other, motions)),
            *self._doors_met(other, motions),
            np.log1p(same / 2),
            np.log1p(2 * differ),
            *(self._behind(other.exits, motions) + other._behind(self.exits, invert(motions))),
        )
        return np.column_stack(terms)

    def _cells(self, points: Points) -> Ints:
        cells, (rows, count) = (points - self._origin) * (1 / self._cell), self._depths.shape
        across, up = (
            np.minimum(np.maximum(x, 0), n - 1).astype(np.intp) for x, n in ((cells.real, count), (cells.imag, rows))
        )
        return up * count + across

    def _met_by(self, other: Self, motions: Motions) -> Floats:
        """Metres of the other's walls, and square metres of its floor, in each kind of contact: (kinds, n)."""
        theirs = other.walls
        points, normals = apply(motions, theirs.middles), theirs.normals * (motions[:, :1] / np.abs(motions[:, :1]))
        cells = self._cells(points)
        ours = self.walls[self._nearest.ravel()[cells]]
        way, parallel = (ours.middles - points) * normals.conj(), dot(ours.normals, normals)
        abreast = np.abs(way.imag) < WALL_STEP
        backed, same = (
            abreast & (parallel < -PARALLEL),
            abreast & (parallel > PARALLEL) & (np.abs(way.real) < GIVE[1] / 2),
        )
        (door, window, plain), unlike = theirs.traits.T, np.maximum(np.abs(ours.traits - theirs.traits) - 0.3, 0)
        unsuspected = np.maximum(door - ours.traits[..., 0] - 0.3, 0) * ours.traits[..., 2]
        kinds = (
            np.interp(self._depths.ravel()[cells], GIVE, (0, 1)) * (1 - door) * theirs.weights,
            (self.depths(points + BEHIND * normals) > 0) * window * (window > 0.3),
            (backed & (np.abs(way.real) < BEHIND)) * unsuspected,
            backed * _bell((way.real - THICKNESS) / THICKNESS_SIGMA),
            same,
            same * (unlike[..., 0] + unlike[..., 1]) * plain * ours.traits[..., 2],
        )
        clash, *rest = (kind @ theirs.lengths for kind in kinds)
        overlap = (self.depths(apply(motions, other.floor)) > 2 * GIVE[0]).sum(1) * (FLOOR_STEP * other._cell) ** 2
        return np.array([clash, overlap, *rest])

    def _behind(self, ways: Pieces, motions: Motions) -> Floats:
        rooms = self._rooms.ravel()[self._cells(apply(motions, ways.middles + BEHIND * ways.normals))]
        return exits.exit_terms(ways.weights, ways.lengths, ways.traits, self._kinds[rooms])

    def _lined_up(self, other: Self, motions: Motions) -> Floats:
        ours, turns = self.lines, (motions[:, :1] / np.abs(motions[:, :1]))[..., None]
        way = (apply(motions, other.lines.middles)[..., None] - ours.middles) * ours.normals.conj()
        parallel = dot(other.lines.normals[:, None] * turns, ours.normals) > PARALLEL
        apart = np.abs(way.imag) - (other.lines.lengths[:, None] + ours.lengths) / 2
        return (parallel * (np.abs(apart) < LONG_WALL) * _bell(way.real / LINE_SIGMA)).max(2, initial=0).sum(1)

    def _doors_met(self, other: Self, motions: Motions) -> list[Floats]:
        ours, theirs, turns = self.doors, other.doors, (motions[:, :1] / np.abs(motions[:, :1]))[..., None]
        way = (apply(motions, theirs.middles)[..., None] - ours.middles) * ours.normals.conj()
        wider = np.abs(theirs.lengths[:, None] - ours.lengths)
        aside = np.maximum(np.abs(way.imag) - wider / 2, 0)
        met = _bell(np.hypot(aside, way.real - THICKNESS) / DOOR_SIGMA)
        met *= (dot(theirs.normals[:, None] * turns, ours.normals) < -PARALLEL) * np.sqrt(
            theirs.weights[:, None] * ours.weights
        )
        alike = np.maximum(theirs.traits @ ours.traits.T, 0)
        return [(met * each).max((1, 2), initial=0) for each in (1, _bell(wider / WIDTH_SIGMA), alike)]


def _bell(sigmas: Floats) -> Floats:
    return np.exp(-0.5 * np.minimum(sigmas * sigmas, 40))


def _wall_confidence(room: Interior, height: float) -> Floats:
    return 1 / (1 + (room.view.fit.wall_sigma * height / GIVE_SIGMA) ** 2)


def _samples(room: Interior, height: float) -> Pieces:
    points, walls = room.along_walls(WALL_STEP / height)
    at = columns(points, COLUMNS)
    seen = room.walls[at] == walls
    spans = np.abs(dot(points, room.normals[walls])) / np.abs(points) ** 2  # radians, of a camera height of wall
    traits = np.column_stack([room.door[at], room.window[at], 1 - _bell(spans / PLAIN)]) * seen[:, None]
    weights = _wall_confidence(room, height)[walls] * np.where(seen, 1, 0.3)
    return Pieces(points, room.normals[walls], (np.abs(room.edges) / np.bincount(walls))[walls], weights, traits)


def _lines(room: Interior, height: float) -> Pieces:
    lengths, weights = np.abs(room.edges), _wall_confidence(room, height)
    lines = Pieces(room.corners + room.edges / 2, room.normals, lengths, weights, np.zeros((len(lengths), 0)))
    return lines[(lengths * height > LONG_WALL) & room.view.fit.seen]


def _doors(room: Interior, _: float) -> Pieces:
    centres, normals, widths, weights = (
        np.array([getattr(each, name) for each in room.doorways])
        for name in ("centre", "normal", "width", "probability")
    )
    return Pieces(centres, normals, widths, weights, room.leaves)


def _exits(room: Interior, height: float) -> Pieces:
    traits = [(*each.leads_to, *room.kind) for each in room.doorways]
    return replace(_doors(room, height), traits=np.reshape(traits, (-1, len(DESTINATIONS) + len(room.kind))))
