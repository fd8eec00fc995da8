"""Fixtures as simple solids. Their outlines are measured, and their heights and details are the usual ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.drawing.fixtures import direction_of
from panoplan.geometry.arrays import Floats
from panoplan.geometry.similarity import Similarity
from panoplan.plan.contents import Fixture, FixtureKind
from panoplan.plan.room import Room
from panoplan.solids.materials import CABINET, CERAMIC, DARK, GLASS, STEEL, STONE, TIMBER, WATER, WORKTOP
from panoplan.solids.prisms import Prism, prisms, shape_of, within, without

GOING, RISE, STEEPEST_RISE, MAX_STEPS = 0.26, 0.18, 0.23, 30  # of stairs
_CIRCLE = np.exp(2j * np.pi * np.arange(16) / 16).view(float).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class _Footprint:
    """A place in it is the share of the way from its back to its front, and that from one side to the other."""

    shape: BaseGeometry
    turn: Similarity
    low: Floats
    size: Floats
    headroom: float

    @classmethod
    def of(cls, fixture: Fixture, room: Room, shape: BaseGeometry) -> Self:
        turn = Similarity(direction_of(fixture, room))
        corners = turn.inverse()(fixture.outline)
        headroom = float(room.ceiling.height_at(fixture.outline).min())
        return cls(shape, turn, corners.min(0), np.ptp(corners, axis=0), max(headroom, 0.3))

    def box(self, back: float, front: float, margin: float = 0.0) -> BaseGeometry:
        return self._part(np.array([(back, margin), (front, margin), (front, 1 - margin), (back, 1 - margin)]))

    def oval(self, back: float, front: float, width: float, across: float = 0.5) -> BaseGeometry:
        """`width` is in metres."""
        radii = (front - back) / 2, min(width / 2 / self.size[1], 0.48)
        return self._part(_CIRCLE * radii + ((back + front) / 2, across))

    def inset(self, rim: float, radius: float = 0.0) -> BaseGeometry:
        return self.shape.buffer(-rim - radius, join_style="mitre").buffer(radius, quad_segs=3)

    def _part(self, places: Floats) -> BaseGeometry:
        return within(shapely.Polygon(self.turn(self.low + places * self.size)), self.shape)


def outline_in_plan(fixture: Fixture) -> BaseGeometry:
    return shape_of(fixture.outline)


def solids_of(fixture: Fixture, room: Room, storey_height: float) -> list[Prism]:
    """`storey_height` is how far stairs have to go."""
    shape = outline_in_plan(fixture)
    if fixture.kind == "kitchen_units":
        shape = without(shape, [outline_in_plan(f) for f in room.fixtures if f.kind in ("sink", "cooker", "fridge")])
    if shape.area < 1e-3:
        return []
    at = _Footprint.of(fixture, room, shape)
    return _stairs(at, storey_height, fixture.leads == "down") if fixture.kind == "stairs" else _KINDS[fixture.kind](at)


def _hollow(shape: BaseGeometry, hole: BaseGeometry, bottom: float, level: float, top: float) -> list[Prism]:
    return prisms(without(shape, [hole]), bottom, top, CERAMIC) + prisms(hole, bottom, level, CERAMIC, WATER)


def _toilet(at: _Footprint) -> list[Prism]:
    width = min(at.size[1], 0.4)
    bowl = _hollow(at.oval(0.24, 1, width), at.oval(0.4, 0.9, 0.6 * width), 0.25, 0.34, 0.42)
    cistern = at.box(0, 0.28, (1 - min(0.46 / at.size[1], 1)) / 2)
    return bowl + prisms(at.oval(0.15, 0.85, 0.6 * width), 0, 0.25, CERAMIC) + prisms(cistern, 0.25, 0.78, CERAMIC)


def _basin(at: _Footprint) -> list[Prism]:
    return prisms(at.inset(0.015), 0, 0.74, TIMBER) + _hollow(at.shape, at.oval(0.22, 0.86, 0.44), 0.74, 0.78, 0.85)


def _shower(at: _Footprint) -> list[Prism]:
    screen = prisms(without(at.inset(0.02), [at.inset(0.03)]), 0.09, min(1.95, at.headroom), GLASS)
    return _hollow(at.shape, at.inset(0.06, 0.04), 0, 0.04, 0.09) + screen


def _units(at: _Footprint) -> list[Prism]:
    return prisms(at.shape, 0, 0.86, CABINET) + prisms(at.shape, 0.86, 0.9, WORKTOP)


def _sink(at: _Footprint) -> list[Prism]:
    bowl = at.inset(0.07, 0.04)
    rim = prisms(without(at.shape, [bowl]), 0.8, 0.9, CABINET, STEEL)
    return prisms(at.shape, 0, 0.8, CABINET, WATER) + rim


def _cooker(at: _Footprint) -> list[Prism]:
    rings = [at.oval(back, back + 0.3, 0.3 * at.size[0], across) for back in (0.13, 0.57) for across in (0.28, 0.72)]
    return prisms(at.shape, 0, 0.9, STEEL, DARK) + prisms(shapely.union_all(rings), 0.9, 0.915, WORKTOP)


def _fridge(at: _Footprint) -> list[Prism]:
    top = min(1.78, at.headroom)
    doors = prisms(at.shape, 0, 0.35 * top, STEEL) + prisms(at.shape, 0.36 * top, top, STEEL)
    return doors + prisms(at.inset(0.01), 0.35 * top, 0.36 * top, DARK)


def _fireplace(at: _Footprint) -> list[Prism]:
    hearth = at.box(0.5, 1, 0.22)
    fire = prisms(without(at.shape, [at.box(0, 1, 0.22)]), 0, 0.7, STONE) + prisms(at.box(0, 0.5, 0.22), 0, 0.7, DARK)
    return fire + prisms(hearth, 0, 0.03, DARK) + prisms(at.shape, 0.7, 1.1, STONE)


def _stairs(at: _Footprint, height: float, down: bool) -> list[Prism]:
    """A straight flight. One that is too short for the storey goes as far as it can."""
    steps = int(np.clip(round(at.size[0] / GOING), 1, MAX_STEPS))
    rise = height / (steps + 1) if height / (steps + 1) <= STEEPEST_RISE else RISE
    treads = []
    for step in range(steps):
        top = (step - steps if down else step + 1) * rise
        bottom = top - 2 * rise if down else 0
        treads += prisms(at.box(step / steps, (step + 1) / steps), bottom, top, CERAMIC, TIMBER)
    return treads


_KINDS: dict[FixtureKind, Callable[[_Footprint], list[Prism]]] = {
    "toilet": _toilet,
    "basin": _basin,
    "bath": lambda at: _hollow(at.shape, at.inset(0.07, 0.15), 0, 0.25, 0.54),
    "shower": _shower,
    "kitchen_units": _units,
    "sink": _sink,
    "cooker": _cooker,
    "fridge": _fridge,
    "wardrobe": lambda at: prisms(at.shape, 0, min(2.05, at.headroom), TIMBER),
    "fireplace": _fireplace,
}
