"""The floor plans of a home's storeys.

A corridor runs along x, with a row of bays to each side. On the lowest storey it meets the day rooms at x = 0.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, TypeAlias

import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from panoplan.plan.contents import RoomKind
from panoplan.render.scene import Span
from panoplan.render.stairs import BAYS, StairShape

Box: TypeAlias = Callable[[float, float, float, float], shapely.Polygon]
DAY_KINDS: tuple[RoomKind, ...] = "living", "kitchen", "dining"  # the first that an open plan has is its kind
CLOSET = 0.76  # metres deep, between the middles of its walls, like all sizes here
FRONTAGE = 1.2  # on the corridor, that a door needs
LANDING = 1.0  # before stairs that have a room to themselves


@dataclass(eq=False)
class Space:
    """A room, out to the middle of its walls."""

    parts: list[tuple[RoomKind, shapely.Polygon]]
    entered_from: "Space | None" = None
    optional: bool = False  # any neighbour may have a door to it, or none
    piers: list[BaseGeometry] = field(default_factory=list)  # masonry that stands in it
    void: shapely.Polygon | None = None  # where it is a gallery over the room below

    @property
    def kind(self) -> RoomKind:
        return next((kind for kind in DAY_KINDS if kind in dict(self.parts)), self.parts[0][0])

    @property
    def cell(self) -> shapely.Polygon:
        return _tidy(shapely.union_all([part for _, part in self.parts]))

    def floor(self, thickness: float) -> shapely.Polygon:
        return _tidy(self.cell.buffer(-thickness / 2, join_style="mitre") - shapely.union_all([*self.piers, NOWHERE]))

    def carve(self, piece: shapely.Polygon) -> None:
        self.parts = [(kind, _tidy(part - piece)) for kind, part in self.parts]


class Staircase(NamedTuple):
    shape: StairShape
    mouth: Span  # the middle of its recess's
    hand: int
    spaces: list[Space]  # that hold it, one a storey


class Building(NamedTuple):
    storeys: list[list[Space]]  # each one's hall is its first
    thickness: float  # of the walls between rooms
    staircase: Staircase | None

    @property
    def holds_together(self) -> bool:
        """A garage may have missed the house."""
        return all(indoors_of(spaces).geom_type == "Polygon" for spaces in self.storeys)


class _Frame(NamedTuple):
    half: float  # of the corridor
    depths: dict[int, float]  # of the bays on each side of it
    night: float  # how far it runs
    day: float  # and how far the day rooms do, the other way


NOWHERE = shapely.Polygon()


def indoors_of(spaces: list[Space]) -> BaseGeometry:
    return shapely.union_all([space.cell for space in spaces if space.kind != "outdoors"])


def _tidy(shape: shapely.Geometry) -> shapely.Polygon:
    return shapely.simplify(shapely.normalize(shape), 1e-6)  # type: ignore[return-value]


def _box(x0: float, y0: float, x1: float, y1: float) -> shapely.Polygon:
    (left, right), (bottom, top) = (sorted(round(each, 2) for each in pair) for pair in ((x0, x1), (y0, y1)))
    return shapely.box(left, bottom, right, top)


def draw_building(rng: Random, storeys: int) -> Building:
    while not (building := _try_building(rng, storeys)):
        pass
    return building


def _try_building(rng: Random, count: int) -> Building | None:
    def cm(least: float, most: float) -> float:
        return round(rng.uniform(least, most), 2)

    thickness, shape = rng.choice([0.1, 0.12, 0.12, 0.14, 0.16, 0.2]), rng.choices(list(BAYS), [2, 3, 2, 3, 1])[0]
    depths = {1: cm(3.1, 4.7), -1: 0 if count == 1 and rng.random() < 0.2 else cm(3.0, 4.6)}
    half, length = cm(0.5, 0.72) + thickness / 4, BAYS[shape][0] + thickness
    night = cm(3.4, 9.5) + 2 * (not depths[-1]) if count == 1 else round(length + rng.choice([0, cm(1.8, 4.5)]), 2)
    frame = _Frame(round(half, 2), depths, night, cm(3.7, 7) + 2.5 * (not depths[-1]))
    enclosed, half = shape in ("U", "L") and rng.random() < 0.35, frame.half
    mouth = -length / 2, half + (thickness / 2 + LANDING if enclosed else -thickness / 2)
    staircase, storeys = Staircase(shape, mouth, rng.choice([-1, 1]), []), list[list[Space]]()
    for storey in range(count):
        spaces, ends = [hall := Space([])], (-night, frame.day if storey else 0.0)
        rows = [(-1, *ends), (1, -night, -length * (count > 1))] + [(1, 0.0, frame.day)] * (storey > 0)
        if storey == 1 and rng.random() < 0.3 and (side := _side_for_gallery(frame, storeys[0])):
            rows = [(s, start, 0.0 if s == side and end > 0 else end) for s, start, end in rows]
            hall.void = _box(0, side * half, frame.day, side * (half + depths[side]))
            hall.parts.append(("hall", hall.void))
        if count > 1:
            reach = mouth[1] + BAYS[shape][1] + thickness / 2
            staircase.spaces.append(_add(spaces, hall, "stairs", _box(-length, half, 0, reach), merged=not enclosed))
            if half + depths[1] - reach > 2.3 and shape == "along":
                _add(spaces, hall, rng.choice(["bedroom", "office"]), _box(-length, reach, 0, half + depths[1]))
        mix = UPSTAIRS if storey else DOWNSTAIRS if count > 1 else ONE_STOREY
        for side, start, end in rows:
            if depths[side] and end - start > 0.5 and not _fill_row(rng, spaces, frame, side, (start, end), mix):
                return None
        _lay_corridor(spaces, half, ends, stops_short=(True, storey > 0))
        if not storey:
            _add_day_rooms(rng, spaces, frame, thickness)
        _add_outbuildings(rng, spaces, storey)
        kinds = Counter(space.kind for space in spaces)
        slept_in = kinds["bedroom"] and kinds["bathroom"] and kinds["bathroom"] <= kinds["bedroom"] + 1
        if kinds["laundry"] > 1 or kinds["office"] > 2 or not (slept_in or (count > 1 and not storey)):
            return None
        storeys.append(spaces)
    floors = [space.floor(thickness) for spaces in storeys for space in spaces]
    if all(
        floor.geom_type == "Polygon" and floor.area > 0.3 and not floor.interiors and floor.minimum_clearance > 0.095
        for floor in floors
    ):
        return Building(storeys, thickness, staircase if count > 1 else None)
    return None


def _add(
    spaces: list[Space], way_in: Space | None, kind: RoomKind, cell: shapely.Polygon, merged: bool = False
) -> Space:
    if way_in and merged:
        way_in.parts.append((kind, cell))
        return way_in
    spaces.append(Space([(kind, cell)], way_in, optional=way_in is None))
    return spaces[-1]


def _bedroom(rng: Random, spaces: list[Space], box: Box, width: float, depth: float) -> None:
    """Mostly with a closet: beside the door, along one side, or back to back with the corridor's."""
    room, roll, u = _add(spaces, spaces[0], "bedroom", box(0, 0, width, depth)), rng.random(), rng.uniform
    if width > 3.6 and roll < 0.55:
        start = rng.choice([0, 0.9, 0.9])
        end = start + u(1.3, 2.4)
        closets = [(room, box(0, start, CLOSET, end if depth - end > 0.7 else depth))]
        closets += [(spaces[0], box(0, 0, CLOSET, start))] * (start > 0)
    elif depth > 3.4 and roll < 0.85:
        closets = [(room, box(0, 0, min(width - u(1.2, 1.7), 2.6), CLOSET if depth < 4.1 or roll < 0.7 else 1.5))]
    else:
        closets = []
    for way_in, cell in closets:
        room.carve(cell)
        _add(spaces, way_in, "storage", cell)


def _suite(rng: Random, spaces: list[Space], box: Box, width: float, depth: float) -> None:
    strip, closet = rng.uniform(1.7, min(width - 3.1, 2.9)), rng.uniform(1.3, 2.0) * (rng.random() < 0.8)
    room = _add(spaces, spaces[0], "bedroom", box(strip, 0, width, depth))
    if closet := closet * (depth - closet > 2.2):
        _add(spaces, room, "storage", box(0, 0, strip, closet))
    _add(spaces, room, "bathroom", box(0, closet, strip, depth))


def _small_room(kind: RoomKind, depths: Span) -> Callable[[Random, list[Space], Box, float, float], None]:
    """One that is shallower than its bay. What is left is a recess of the corridor, or a closet."""

    def lay_out(rng: Random, spaces: list[Space], box: Box, width: float, depth: float) -> None:
        spare = depth - rng.uniform(*depths)
        if spare < 0.75:
            _add(spaces, spaces[0], kind, box(0, 0, width, depth))
        elif spare < 1.6 and rng.random() < 0.45:
            _add(spaces, spaces[0], "hall", box(0, 0, width, spare), merged=True)
            _add(spaces, spaces[0], kind, box(0, spare, width, depth))
        else:
            _add(spaces, spaces[0], kind, box(0, 0, width, depth - spare))
            _add(spaces, None, "storage", box(0, depth - spare, width, depth))

    return lay_out


def _office(rng: Random, spaces: list[Space], box: Box, width: float, depth: float) -> None:
    _add(spaces, spaces[0], "office", box(0, 0, width, depth))


def _entrance(rng: Random, spaces: list[Space], box: Box, width: float, depth: float) -> None:
    porch = rng.uniform(1.2, 1.8) * (rng.random() < 0.3)
    _add(spaces, spaces[0], "hall", box(0, 0, width, depth - porch), merged=True)
    if porch:
        _add(spaces, spaces[0], "hall", box(0, depth - porch, width, depth))
    if width > 2 and rng.random() < 0.7:
        spaces[0].carve(closet := box(0, 0, CLOSET, rng.uniform(1.1, 1.5)))
        _add(spaces, spaces[0], "storage", closet)


# Each kind of bay, with its least and greatest width, and then how common each is on a storey.
BAY_KINDS = (
    (_bedroom, (2.8, 4.8)),
    (_suite, (4.9, 7.0)),
    (_small_room("bathroom", (2.3, 3.4)), (1.65, 2.6)),
    (_small_room("bathroom", (1.6, 2.1)), (1.1, 1.7)),
    (_small_room("laundry", (1.8, 3.2)), (1.6, 2.5)),
    (_office, (2.5, 3.7)),
    (_entrance, (1.4, 2.5)),
)
ONE_STOREY, DOWNSTAIRS, UPSTAIRS = (
    (5, 2.5, 3, 0.4, 1, 0.7, 1.2),
    (1.2, 0.6, 1, 1.2, 1.5, 1.5, 1),
    (6, 3, 3, 0.2, 0.6, 0.7, 0),
)


def _fill_row(rng: Random, spaces: list[Space], frame: _Frame, side: int, along: Span, mix: tuple[float, ...]) -> bool:
    (start, end), half = along, frame.half
    for _ in range(30):
        bays = rng.choices(BAY_KINDS, mix, k=rng.randint(1, 4))
        least, most = (sum(widths[i] for _, widths in bays) for i in (0, 1))
        if least <= end - start <= most and all(bays.count(bay) == 1 for bay in bays if bay is not BAY_KINDS[0]):
            break
    else:
        return False
    for lay_out, (narrowest, widest) in bays:
        width, flipped = (
            narrowest + (widest - narrowest) * (end - along[0] - least) / (most - least),
            rng.random() < 0.5,
        )

        def box(
            u0: float, v0: float, u1: float, v1: float, x: Span = (start, start + width), flip: bool = flipped
        ) -> shapely.Polygon:
            x0, x1 = (x[1] - u if flip else x[0] + u for u in (u0, u1))
            return _box(x0, side * (half + v0), x1, side * (half + v1))

        lay_out(rng, spaces, box, width, frame.depths[side] + rng.choice([0] * 7 + [rng.uniform(0.3, 0.9)]))
        start += width
    return True


def _lay_corridor(spaces: list[Space], half: float, ends: Span, stops_short: tuple[bool, bool]) -> None:
    """Only as far as the doors need. A bedroom or a closet takes the rest."""
    hall, (start, end) = spaces[0], ends
    edge = _box(start, -half - 0.01, end, half + 0.01)
    fronts = [
        (space, (space.cell & edge).bounds[::2])
        for space in spaces[1:]
        if space.entered_from is hall and space.cell.intersects(edge)
    ]
    recesses = [part.bounds[::2] for _, part in hall.parts]
    needed = (
        min([max(high - FRONTAGE, low) for _, (low, high) in fronts] + [low for low, _ in recesses] + [-FRONTAGE]),
        max([min(low + FRONTAGE, high) for _, (low, high) in fronts] + [high for _, high in recesses] + [0]),
    )
    reach = list(ends)
    for i in (0, 1):
        low, high = sorted((ends[i], needed[i]))
        takers = [space for space, (a, b) in fronts if space.kind == "bedroom" and a < low + 0.01 and high < b + 0.01]
        if stops_short[i] and high - low > 0.7 and (takers or high - low < 1.8):
            rest, reach[i] = _box(low, -half, high, half), needed[i]
            if takers:
                takers[0].parts = [("bedroom", _tidy(takers[0].cell | rest))]
            else:
                _add(spaces, hall, "storage", rest)
    hall.parts.insert(0, ("hall", _box(reach[0], -half, reach[1], half)))


def _add_day_rooms(rng: Random, spaces: list[Space], frame: _Frame, thickness: float) -> None:
    u, hall, half, day, side = rng.uniform, spaces[0], frame.half, frame.day, rng.choice([-1, 1])
    near, far, open_plan = side * (half + frame.depths[side]), -side * (half + frame.depths[-side]), rng.random() < 0.55
    cells: list[tuple[RoomKind, shapely.Polygon]]
    if not frame.depths[-1]:
        cut, kinds = day * u(0.33, 0.42), rng.sample(DAY_KINDS[:2], 2)
        cut = day - cut if kinds[0] == "living" else cut
        cells = [(kinds[0], _box(0, near, cut, far)), (kinds[1], _box(cut, near, day, far))]
    elif day < 5.3 and rng.random() < 0.6:
        a, b, jog = side * (half + u(0.4, 1)), -side * (half + u(0.8, 1.5)), rng.choice([0, 0, u(0.4, 1.2)])
        cells = [
            ("dining", _box(0, a, day, b)),
            ("living", _box(0, a, day + jog, near + side * rng.choice([0.6, u(1, 2)]))),
        ]
        cells.append(("kitchen", _box(0, b, day - rng.choice([0, u(0.3, 0.8)]), far - side * u(0.3, 1))))
    else:
        cut, kinds = day * u(0.42, 0.58) if day > 5.3 else day, rng.sample(DAY_KINDS[1:], 2)
        cells = [
            ("living", _box(0, near, day, -side * half)),
            (kinds[0] if cut < day else "kitchen", _box(0, -side * half, cut, far)),
        ]
        cells += [(kinds[1], _box(cut, -side * half, day + rng.choice([0, 0, u(0.4, 1.2)]), far))] * (cut < day)
    first = _add(spaces, hall, *cells[0], merged=rng.random() < (0.4 if open_plan else 0.1))
    for kind, cell in cells[1:]:
        room = _add(spaces, first, kind, cell, merged=rng.random() < (0.85 if open_plan else 0.12))
        left, bottom, right, top = (cell & cells[0][1]).bounds
        if room is first and rng.random() < 0.35:  # a partition, part of the way between them
            line = shapely.LineString([(left, bottom), (right, top)][:: rng.choice([-1, 1])])
            stub = substring(line, 0, u(0.15, 0.55), normalized=True)
            room.piers.append(stub.buffer(thickness / 2, cap_style="flat"))
        elif kind == "kitchen" and cell.area > 11 and rng.random() < 0.45:
            x, y = rng.choice(cell.exterior.coords[:4])
            room.carve(pantry := _tidy(cell & _box(x - (size := u(0.9, 1.5)), y - 1.2, x + size, y + 1.2)))
            _add(spaces, room, "storage", pantry)
    living = next(space for space in spaces if space.kind == "living")
    left, bottom, right, top = dict(cells)["living"].bounds
    x, y, out = (left + right) / 2, *max((top, 1), (bottom, -1), key=lambda each: abs(each[0]))
    if (roll := rng.random()) < 0.14 and right - left > 3.8:
        bay = shapely.Polygon([(x - 1.5, y), (x + 1.5, y), (x + 0.8, y + 0.7 * out), (x - 0.8, y + 0.7 * out)])
        living.parts = [(kind, _tidy(part | bay) if kind == "living" else part) for kind, part in living.parts]
    elif roll < 0.3:  # a chimney breast
        living.piers.append(_box(x - u(0.5, 0.9), y, x + u(0.5, 0.9), y - out * u(0.35, 0.6)))


def _side_for_gallery(frame: _Frame, below: list[Space]) -> int:
    for side in (-1, 1):
        void = _box(0.01, side * frame.half, frame.day - 0.01, side * (frame.half + frame.depths[side]))
        if any(space.kind == "living" and not space.piers and space.cell.covers(void) for space in below):
            return side
    return 0


def _add_outbuildings(rng: Random, spaces: list[Space], storey: int) -> None:
    """A garage, and a balcony or a porch, each against an outer wall of a room."""
    wishes: list[tuple[RoomKind, tuple[RoomKind, ...], float, float]] = []
    if not storey and rng.random() < 0.22:
        wishes.append(("garage", DAY_KINDS, rng.uniform(5.7, 6.8), rng.choice([3.5, 4.2, 6.1])))
    if rng.random() < (0.2 if storey else 0.4):
        wishes.append(("outdoors", ("living", "dining", "bedroom"), rng.uniform(2.4, 5), rng.uniform(1.6, 3.2)))
    for kind, hosts, length, depth in wishes:
        for host in rng.sample(spaces, len(spaces)):
            left, bottom, right, top = host.cell.bounds
            x, y, shift = (left + right) / 2, (bottom + top) / 2, rng.uniform(-0.6, 0.6)
            beside = _box(right, y + shift - length / 2, right + depth, y + shift + length / 2)
            edge, out = (top, 1) if y > 0 else (bottom, -1)
            cell = rng.choice([beside, _box(x + shift - length / 2, edge, x + shift + length / 2, edge + out * depth)])
            if host.kind in hosts and all((cell & space.cell).area < 1e-6 for space in spaces):
                _add(spaces, host, kind, cell)
                break
