"""Make the doors and windows of neighbouring rooms agree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely
from scipy.cluster.hierarchy import DisjointSet

from panoplan.fusion.faces import Faces
from panoplan.fusion.unsurveyed import looks_on, unsurveyed_in
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Opening
from panoplan.geometry.pose import heading_of
from panoplan.geometry.similarity import Similarity
from panoplan.geometry.sphere import angles_of, column_of, row_of
from panoplan.geometry.surfaces import Surface
from panoplan.plan.camera import Camera
from panoplan.plan.contents import FixtureKind
from panoplan.plan.fabric import wall_axes
from panoplan.plan.reshaping import ends_of
from panoplan.plan.room import Room
from panoplan.registration.view import View

GLANCING = np.cos(np.radians(72))  # a wall that is seen at more of a slant may hide a door
IN_DOORWAY = 0.3  # metres
FAINT, LIKELY = 0.15, 0.5  # the probability of a door in a photo that does not deny one, and in one that shows it
STEP, ACROSS, MIN_PASSAGE, USUAL_TOP = 0.05, 0.4, 0.6, 2.05  # metres
HAVE_DOORS: tuple[FixtureKind, ...] = "wardrobe", "shower", "bath", "fridge"
IN_FRONT = 0.35  # metres from a wall


@dataclass(frozen=True, eq=False)
class _Partition:
    """Two faces of one wall. A place `s` along the first is at `origin - s` along the second."""

    rooms: tuple[int, int]
    walls: tuple[int, int]
    origin: float
    span: tuple[float, float]  # along the first

    def turned(self, opening: Opening, side: int) -> Opening:
        """On that side's face, from the other's."""
        start, end = max(self.origin - opening.end, 0), self.origin - opening.start
        hinge = opening.hinge and ("start" if opening.hinge == "end" else "end")
        swing = opening.swing and ("in" if opening.swing == "out" else "out")
        return replace(opening, wall=self.walls[side], start=start, end=end, hinge=hinge, swing=swing)


@dataclass(frozen=True, eq=False)
class _Hole:
    """What either side of a partition has at one place."""

    partition: _Partition
    own: tuple[tuple[int, Opening], ...]  # each with its side
    as_first: tuple[Opening, ...]  # the same, on the first face

    @property
    def sides(self) -> set[int]:
        return {side for side, _ in self.own}

    @property
    def is_window(self) -> bool:
        return all(opening.kind == "window" for opening in self.as_first)


def with_shared_doors(rooms: Sequence[Room], views: Mapping[Path, View]) -> list[Room]:
    """A door between two rooms is in both, with one id, place, size and kind.

    One that a room shows and the next plainly lacks is a wardrobe's, a shower's or an open leaf, unless it is the only
    way between them. `views` are by photo, where they are at hand.
    """
    openings, joined = [list(room.layout.openings) for room in rooms], DisjointSet(range(len(rooms)))
    doors = [(_is_suspect(hole, rooms, views), hole) for hole in _holes(rooms) if not hole.is_window]
    for suspect, hole in sorted(doors, key=lambda each: (each[0], each[1].as_first[0].kind != "door")):
        ends, own = hole.partition.rooms, hole.own
        if any(opening not in openings[ends[side]] for side, opening in own):
            continue
        is_only_way = joined.merge(*ends)
        if _is_shared(hole) or all(rooms[room].keeps("openings") for room in ends):
            continue
        for side, opening in own:
            openings[ends[side]].remove(opening)
        drawn = [side for side in (0, 1) if rooms[ends[side]].keeps("openings")]
        if drawn:  # a person's doors stay as they are, and so does their blank wall
            for opening in (opening for side, opening in own if side in drawn):
                openings[ends[drawn[0]]].append(opening)
                openings[ends[1 - drawn[0]]].append(hole.partition.turned(opening, 1 - drawn[0]))
        elif is_only_way or not suspect:
            door = _agreed(hole, min(rooms[room].ceiling_height for room in ends))
            openings[ends[0]].append(door)
            openings[ends[1]].append(hole.partition.turned(door, 1))
    for partition in _partitions(rooms):
        ends, free = partition.rooms, not any(rooms[room].keeps("openings") for room in partition.rooms)
        if free and not joined.connected(*ends) and (passage := _passage_through(partition, rooms, views)):
            joined.merge(*ends)
            openings[ends[0]].append(passage)
            openings[ends[1]].append(partition.turned(passage, 1))
    return list(map(_with_openings, rooms, openings))


def without_suspects(rooms: Sequence[Room]) -> list[Room]:
    """Without the openings that a building cannot have.

    A window is a mirror, a screen or a curtain if a closet lies behind it, or a room that shows none. A second way out
    that leads to no known room, and has a wardrobe or a shower in front of it, is their door.
    """
    false = [set[str]() for _ in rooms]
    for hole in _holes(rooms):
        ends = hole.partition.rooms
        if hole.is_window and len(hole.sides) == 1 and all(rooms[room].kind != "outdoors" for room in ends):
            false[ends[hole.own[0][0]]] |= {opening.id for _, opening in hole.own}
    ids = [opening.id for room in rooms for opening in room.layout.openings]
    closets = shapely.union_all([shapely.Polygon(outline) for outline in unsurveyed_in(rooms)])
    for room, its in zip(rooms, false, strict=True):
        its |= {each.id for each in room.layout.openings if each.kind == "window" and looks_on(room, each, closets)}
        doors = [each for each in room.layout.openings if each.kind != "window"]
        its |= {each.id for each in doors if len(doors) > 1 and ids.count(each.id) == 1 and _is_blocked(room, each)}
    return [
        room if room.keeps("openings") else _with_openings(room, [o for o in room.layout.openings if o.id not in its])
        for room, its in zip(rooms, false, strict=True)
    ]


def _partitions(rooms: Sequence[Room]) -> Iterator[_Partition]:
    faces = Faces([room.floor for room in rooms])
    pairs = faces.backing[faces.room[faces.backing.one] != faces.room[faces.backing.other]]
    for one, other, (start, end) in zip(pairs.one, pairs.other, pairs.span.tolist(), strict=True):
        ends, walls = ((int(each[one]), int(each[other])) for each in (faces.room, faces.wall))
        origin = float((faces.ends[other, 0] - faces.ends[one, 0]) @ faces.along[one])
        yield _Partition(ends, walls, origin, (start, end))


def _holes(rooms: Sequence[Room]) -> Iterator[_Hole]:
    for partition in _partitions(rooms):
        ends, walls, (start, end) = partition.rooms, partition.walls, partition.span
        found = [
            (side, opening, partition.turned(opening, 0) if side else opening)
            for side in (0, 1)
            for opening in rooms[ends[side]].layout.openings
            if opening.wall == walls[side]
        ]
        found = [each for each in found if start < (each[2].start + each[2].end) / 2 < end]
        found.sort(key=lambda each: (each[2].kind == "window", each[2].start - each[2].end))
        while found:
            first = found[0][2]
            same = [each for each in found if each[2].start < first.end and first.start < each[2].end]
            found = [each for each in found[1:] if each not in same]
            if same:
                yield _Hole(partition, tuple(each[:2] for each in same), tuple(each[2] for each in same))


def _is_shared(hole: _Hole) -> bool:
    """Already, and its two faces are still across from each other."""
    first, last = hole.as_first[0], hole.as_first[-1]
    in_step = abs(first.start - last.start) + abs(first.end - last.end) < 1e-3 and first.kind == last.kind
    return len(hole.own) == len(hole.sides) == 2 and first.id == last.id and in_step


def _agreed(hole: _Hole, ceiling_height: float) -> Opening:
    """On the first face. Each side's pieces of it make one reading."""
    doors = [(side, each) for (side, _), each in zip(hole.own, hole.as_first, strict=True) if each.kind != "window"]
    sides = [[each for its, each in doors if its == side] for side in {side for side, _ in doors}]
    readings = [(min(o.start for o in its), max(o.end for o in its), max(o.top for o in its)) for its in sides]
    (start, end, top), (least, most) = np.mean(readings, 0).tolist(), hole.partition.span
    like = max((each for _, each in doors), key=lambda each: (each.kind == "door", bool(each.swing)))
    return replace(like, start=max(start, least), end=min(end, most), bottom=0.0, top=min(top, ceiling_height))


def _is_suspect(hole: _Hole, rooms: Sequence[Room], views: Mapping[Path, View]) -> bool:
    """Only one side has it, though a photo on the other looks straight at the place, and none was taken in it."""
    if len(hole.sides) == 2:
        return False
    side, opening = hole.own[0]
    here, there = (rooms[hole.partition.rooms[each]] for each in (side, 1 - side))
    out = wall_axes(there.layout)[1][hole.partition.walls[1 - side]]
    jambs = ends_of(there.layout, hole.partition.turned(opening, 1 - side))
    middle = jambs.mean(0) - 0.02 * out
    if any(np.linalg.norm(each.position[:2] - middle) < IN_DOORWAY for each in (*here.cameras, *there.cameras)):
        return False
    facing = [
        camera
        for camera in there.cameras
        if (middle - camera.position[:2]) @ out > GLANCING * np.linalg.norm(middle - camera.position[:2])
        and shapely.Polygon(there.floor).contains(shapely.LineString([camera.position[:2], middle]))
    ]
    shown = [_door_probability(views[each.photo], each, jambs, opening.top) for each in facing if each.photo in views]
    return bool(facing) and max(shown, default=0) < (LIKELY if _may_be_a_leaf(here, opening) else FAINT)


def _may_be_a_leaf(room: Room, opening: Opening) -> bool:
    """That of a door round the corner, which stands open against this wall."""
    ends = ends_of(room.layout, opening)
    doors = (each for each in room.layout.openings if each.kind == "door" and each.wall != opening.wall)
    return any(np.linalg.norm(ends_of(room.layout, each)[:, None] - ends, axis=2).min() < IN_DOORWAY for each in doors)


def _door_probability(view: View, camera: Camera, jambs: Floats, top: float) -> float:
    across, up = np.meshgrid(np.linspace(0.15, 0.85, 5), np.linspace(0.3, 0.9, 5) * top)
    points = np.dstack([jambs[0] + across[..., None] * (jambs[1] - jambs[0]), up])
    longitudes, latitudes = angles_of((points - camera.position) @ camera.photo_to_plan @ view.photo_to_level.T)
    surfaces = view.estimate.surfaces
    rows, columns = np.rint([row_of(latitudes, len(surfaces)), column_of(longitudes, surfaces.shape[1])]).astype(int)
    return float(surfaces[rows, columns % surfaces.shape[1]][..., [Surface.DOOR, Surface.OPENING]].sum(-1).mean())


def _passage_through(partition: _Partition, rooms: Sequence[Room], views: Mapping[Path, View]) -> Opening | None:
    """Where a photo takes the two rooms for one, as it does from their doorway, which it then cannot see."""
    here, there = (rooms[room] for room in partition.rooms)
    wall, (along, out) = partition.walls[0], (axes[partition.walls[0]] for axes in wall_axes(here.layout))
    holes = [each for each in here.layout.openings if each.wall == wall]
    places = np.arange(*partition.span, STEP)
    points = here.floor[wall] + np.outer(places, along) + np.outer([-1, 1], ACROSS * out)[:, None]
    for camera in (each for each in (*here.cameras, *there.cameras) if each.photo in views):
        view, (x, y, height) = views[camera.photo], camera.position.tolist()
        turn = heading_of(camera.photo_to_plan @ view.photo_to_level.T)
        floor = shapely.Polygon(Similarity(turn, (x, y), height)(view.fit.layout.floor))
        clear = places[shapely.contains_xy(floor, *points.T).all(1)]
        if len(clear) * STEP > MIN_PASSAGE and all(each.end < clear[0] or each.start > clear[-1] for each in holes):
            top = min(USUAL_TOP, here.ceiling_height, there.ceiling_height)
            return Opening("opening", wall, float(clear[0]), float(clear[-1]), 0.0, top, f"{here.id}-{there.id}")
    return None


def _is_blocked(room: Room, door: Opening) -> bool:
    before = shapely.LineString(ends_of(room.layout, door) - IN_FRONT * wall_axes(room.layout)[1][door.wall])
    fixtures = [shapely.Polygon(each.outline).buffer(0) for each in room.fixtures if each.kind in HAVE_DOORS]
    return bool((before & shapely.union_all(fixtures)).length > before.length / 2) if fixtures else False


def _with_openings(room: Room, openings: Sequence[Opening]) -> Room:
    if list(room.layout.openings) == list(openings) and all(
        old.id == new.id for old, new in zip(room.layout.openings, openings, strict=True)
    ):
        return room
    ordered = sorted(openings, key=lambda opening: (opening.wall, opening.start))
    return replace(room, layout=replace(room.layout, openings=tuple(ordered)))
