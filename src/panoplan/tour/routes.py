"""Which photos can be stepped to from each, and where the marks for that go."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import islice, pairwise
from typing import Literal, TypeAlias

import numpy as np
import shapely

from panoplan.drawing.fixtures import direction_of
from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.layout import cross
from panoplan.geometry.sphere import wrap
from panoplan.plan.fabric import Aperture, wall_axes
from panoplan.solids.building import Level

Kind: TypeAlias = Literal["floor", "door", "corner", "up", "down"]

IN_DOORWAY = 0.45  # metres from a door, within which a camera shows that it stood open
CLEARANCE = 0.3  # of a way round a corner
APPROACH = 0.15  # in front of a door
FURTHEST = 25.0  # of one step
NEIGHBOURS = 60  # the nearest places, to which a line of sight is tried
MAX_FLOOR_MARKS = 12
APART = np.radians(9)  # between a floor mark and one behind it


@dataclass(frozen=True, eq=False)
class Mark:
    to: int  # an index into the plan's cameras
    kind: Kind
    at: Floats  # (2,)
    via: Sequence[Floats] = ()  # the points that the way there bends at


def eye_of(level: Level, camera: int) -> Floats:
    """Where it stands, but clear of the walls: one in a doorway, or just outside its room, is brought into it."""
    stands = level.plan.cameras[camera]
    floor = level.floors[stands.room]
    inner = floor.buffer(-0.08, join_style="mitre")
    line = shapely.shortest_line(floor if inner.is_empty else inner, shapely.Point(stands.position[:2]))
    return stands.position[:2] if line is None else shapely.get_coordinates(line)[0]


class Ways:
    """One storey as a graph of places: its cameras, then its doorways, then the corners that jut into its rooms."""

    def __init__(self, level: Level) -> None:
        self.level, plan = level, level.plan
        self.cameras = [index for index, camera in enumerate(plan.cameras) if camera.room in level.floors]
        self.passages = [
            each
            for each in level.fabric.apertures
            if each.kind != "window" and each.bottom < 0.4 and level.beyond(each) is not None
        ]
        doorways = [  # one that is seen from the side can be reached only from in front of it
            each.ends.mean(0) + out * each.out
            for each in self.passages
            for out in (each.depth / 2, -APPROACH, each.depth + APPROACH)
        ]
        corners = [corner for room in level.rooms for corner in self._corners(room)]
        self.places = np.reshape([*(eye_of(level, camera) for camera in self.cameras), *doorways, *corners], (-1, 2))
        gaps = [shapely.Polygon(each.footprint(-0.15, each.depth + 0.15)) for each in self.passages]
        self._free = shapely.union_all([*level.floors.values(), *gaps]).buffer(0.005, join_style="mitre")
        shapely.prepare(self._free)
        self._thresholds = shapely.STRtree(list(map(_threshold, self.passages)))
        self._doors = shapely.STRtree([_threshold(each) for each in self.passages if each.kind == "door"])
        self._edges = self._lines_of_sight()
        self._routes = [self._routes_from(place) for place in range(len(self.cameras))]

    def sees(self, starts: Floats, ends: Floats) -> Flags:
        """Past no wall, and through no door that may be shut."""
        starts, ends = np.broadcast_arrays(starts, ends)
        lines = np.asarray(shapely.linestrings(np.stack([starts, ends], 1)))
        clear = shapely.covers(self._free, lines)
        line, door = self._doors.query(lines, "intersects")
        reach = [shapely.distance(self._doors.geometries[door], shapely.points(end[line])) for end in (starts, ends)]
        clear[line[np.minimum(*reach) > IN_DOORWAY]] = False
        return clear

    def last_in_sight(self, place: int, towards: Floats) -> Floats:
        points = np.linspace(self.places[place], towards, 24)[1:]
        return points[max(int(self.sees(self.places[place], points).sum()) - 1, 0)]

    def marks(self) -> dict[int, list[Mark]]:
        """For each camera. Wherever a step leads, there is a way back."""
        kinds = [self._steps_from(start) for start in range(len(self.cameras))]
        for start, end in [(start, end) for start, steps in enumerate(kinds) for end in steps]:
            if start in self._routes[end] and not _leads(kinds, end, start):
                kinds[end][start] = "door" if self._routes[end][start][1] else "floor"
        return {
            camera: [self._mark(start, end, kind) for end, kind in kinds[start].items()]
            for start, camera in enumerate(self.cameras)
        }

    def _mark(self, start: int, end: int, kind: Kind) -> Mark:
        via = list(self.places[self._routes[start][end][1]])
        line = shapely.LineString(self.places[[start, end]])
        if kind == "floor" and self._room_at(start) != self._room_at(end):  # a sign stands clear of furniture
            crossed = shapely.get_coordinates(shapely.intersection(self._thresholds.geometries, line))
            for at in crossed[np.linalg.norm(crossed - self.places[start], axis=1) > IN_DOORWAY]:
                return Mark(self.cameras[end], "door", at, [at])
        ahead = (place for place in via[:2] if np.linalg.norm(place - self.places[start]) > IN_DOORWAY)
        return Mark(self.cameras[end], kind, next(ahead, via[0] if via else self.places[end]), via)

    def _steps_from(self, start: int) -> dict[int, Kind]:
        """On the floor for the photos in sight, in each door that leads to one, and at a corner that hides one."""
        routes, direct = self._routes[start], self._in_sight(start)
        steps: dict[int, Kind] = dict.fromkeys(direct, "floor")
        marked = {self._room_at(place) for place in (start, *direct)}
        exits: dict[Aperture | int, list[int]] = defaultdict(list)
        for end, (_, via) in routes.items():
            if via:
                exits[self._door_on([start, *via, end]) or via[0]].append(end)
        for way, ends in exits.items():
            sides = {way.walls[0][0], self.level.beyond(way)} if isinstance(way, Aperture) else set()
            behind = [end for end in ends if self._room_at(end) in sides - marked]
            unserved = (e for e in ends if all(self._length(other, e) > routes[e][0] - 0.5 for other in direct))
            for end in islice(behind or unserved, 1):
                steps[end] = "door" if sides else "corner"
        return steps

    def _in_sight(self, start: int) -> list[int]:
        """The cameras' places, less those whose marks would lie on others. Another room needs only its nearest."""
        chosen: dict[int, Floats] = {}
        for end in (end for end, (_, via) in self._routes[start].items() if not via):
            way, others = self.places[end] - self.places[start], np.reshape(list(chosen.values()), (-1, 2))
            in_line = abs(wrap(np.arctan2(*others.T) - np.arctan2(*way))) < APART
            hidden = in_line & (np.linalg.norm(way) < 1.6 * np.linalg.norm(others, axis=1))
            crowded = (np.linalg.norm(others - way, axis=1) < 1) & (len(chosen) >= 4)
            entered = self._room_at(end) in set(map(self._room_at, chosen)) - {self._room_at(start)}
            if not (entered or (hidden | crowded).any()) and len(chosen) < MAX_FLOOR_MARKS:
                chosen[end] = way
        return list(chosen)

    def _length(self, start: int, end: int) -> float:
        return self._routes[start][end][0] if end in self._routes[start] else np.inf

    def _room_at(self, place: int) -> int:
        return self.level.plan.cameras[self.cameras[place]].room

    def _door_on(self, route: list[int]) -> Aperture | None:
        """That it goes through at its first bend, unless it starts in that door."""
        here, bend = map(shapely.Point, self.places[route[:2]])
        for door in self._thresholds.query(shapely.LineString(self.places[route[:4]]), "dwithin", 0.01).tolist():
            if bend.distance(threshold := self._thresholds.geometries[door]) < IN_DOORWAY < here.distance(threshold):
                return self.passages[door]
        return None

    def _corners(self, index: int) -> Floats:
        room = self.level.plan.rooms[index]
        along, out = wall_axes(room.layout)
        juts = cross(np.roll(along, 1, 0), along) < -0.3
        return (room.floor - CLEARANCE / np.sqrt(2) * (out + np.roll(out, 1, 0)))[juts]

    def _lines_of_sight(self) -> list[dict[int, float]]:
        edges: list[dict[int, float]] = [{} for _ in self.places]
        for start, place in enumerate(self.places):
            lengths, cameras = np.linalg.norm(self.places - place, axis=1), len(self.cameras)
            near = np.r_[
                np.argsort(lengths[:cameras])[:NEIGHBOURS], cameras + np.argsort(lengths[cameras:])[:NEIGHBOURS]
            ]
            for end in near[self.sees(place, self.places[near]) & (near != start)].tolist():
                edges[start][end] = edges[end][start] = float(lengths[end])
        return edges

    def _routes_from(self, start: int) -> dict[int, tuple[float, list[int]]]:
        """To each camera's place, the nearest first: the length, and the other places on the way."""
        routes, done, heap = {}, set(), [(0.0, start, list[int]())]
        while heap:
            length, place, via = heappop(heap)
            if place in done:
                continue
            done.add(place)
            if place != start and place < len(self.cameras):
                routes[place] = length, via
                continue
            for other, step in self._edges[place].items():
                if other not in done and length + step < FURTHEST:  # a bend costs a little, so straight ways have none
                    heappush(heap, (length + step + 0.01, other, via + [place] * (place != start)))
        return routes


def marks_of(levels: Sequence[Level]) -> dict[int, list[Mark]]:
    """For each camera."""
    storeys = [Ways(level) for level in levels]
    marks = {camera: own for ways in storeys for camera, own in ways.marks().items()}
    for lower, upper in pairwise(storeys):
        rising, falling = list(_stairs(lower.level, "up")), list(_stairs(upper.level, "down"))
        flights: list[tuple[Ways, Ways, Literal["up", "down"], list[_Flight], list[_Flight]]] = [
            (lower, upper, "up", rising, falling),
            (upper, lower, "down", falling, rising),
        ]
        for here, there, leads, own, others in flights:
            for flight in own or [_Flight(each.far, each.near) for each in others]:
                for camera, mark in _stair_marks(here, there, flight, leads):
                    marks[camera].append(mark)
    return marks


@dataclass(frozen=True, eq=False)
class _Flight:
    near: Floats  # its end on this storey
    far: Floats


def _stairs(level: Level, leads: str) -> Iterator[_Flight]:
    for index in level.rooms:
        room = level.plan.rooms[index]
        if room.placement == "loose":
            continue
        fixtures = [each for each in room.fixtures if each.kind == "stairs"]
        for fixture in (each for each in fixtures if (each.leads or leads) == leads):
            angle, corners = direction_of(fixture, room), np.array(fixture.outline)
            onward = np.array([np.cos(angle), np.sin(angle)]) * (1 if leads == "up" else -1)
            middle, reach = corners.mean(0), (corners - corners.mean(0)) @ onward
            yield _Flight(middle + (reach.min() + 0.15) * onward, middle + reach.max() * onward)
        if room.kind == "stairs" and not fixtures:
            middle = shapely.get_coordinates(level.floors[index].representative_point())[0]
            yield _Flight(middle, middle)


def _stair_marks(here: Ways, there: Ways, flight: _Flight, leads: Literal["up", "down"]) -> Iterator[tuple[int, Mark]]:
    """In each photo that shows the stairs, or else in the nearest, since they may be behind a door."""
    cameras = here.level.plan.cameras
    starts, ends = ([n for n, c in enumerate(w.cameras) if cameras[c].placement != "loose"] for w in (here, there))
    if not (starts and ends):
        return
    arrival = there.places[ends]
    end = ends[int((np.linalg.norm(arrival - flight.far, axis=1) + 5 * ~there.sees(arrival, flight.far)).argmin())]
    distances = np.linalg.norm(here.places[starts] - flight.near, axis=1)
    shown = here.sees(here.places[starts], flight.near)
    for start in np.array(starts)[shown].tolist() or [starts[int(distances.argmin())]]:
        at = flight.near if shown.any() else here.last_in_sight(start, flight.near)
        yield here.cameras[start], Mark(there.cameras[end], leads, at)


def _leads(steps: Sequence[dict[int, Kind]], start: int, end: int) -> bool:
    reached, edge = {start}, {start}
    while edge and end not in reached:
        edge = {other for place in edge for other in steps[place]} - reached
        reached |= edge
    return end in reached


def _threshold(door: Aperture) -> shapely.LineString:
    return shapely.LineString(door.ends + door.depth / 2 * door.out)
