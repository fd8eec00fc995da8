"""What lies between and around rooms: walls with a thickness, and the holes through them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import OPENING_KINDS, Layout, Opening, OpeningKind, cross, wall_ends
from panoplan.plan.room import Room

NOMINAL_THICKNESS = 0.12  # metres, of a wall whose other face is unknown
MAX_THICKNESS = 0.5  # two faces that are further apart belong to two walls
MIN_THICKNESS = 0.05  # where rooms touch, the wall takes this much from their floors
MAX_SHAFT = 1.0  # square metres of a void between rooms that is taken for a duct or chimney


@dataclass(frozen=True, eq=False)
class Slab:
    """A room's wall, from its face outwards. The slabs of the two faces of one wall overlap."""

    room: int
    wall: int
    footprint: BaseGeometry


@dataclass(frozen=True, eq=False)
class Aperture:
    """A door, window or opening. One that is in the walls of two rooms is one aperture."""

    kind: OpeningKind
    ends: Floats  # (2, 2), on the face of the first room's wall and in that wall's direction
    out: Floats  # the unit vector from the first room through the wall
    depth: float
    bottom: float
    top: float
    walls: tuple[tuple[int, int], ...]  # room and wall, for each face that lists it
    mechanism: Literal["hinged", "sliding", "folding"] | None = None
    leads_to: Literal["room", "closet", "outside"] | None = None
    hinge: Literal["start", "end"] | None = None  # of its `ends`
    swing: Literal["in", "out"] | None = None  # into the first room, or out of it

    @property
    def width(self) -> float:
        return float(np.linalg.norm(self.ends[1] - self.ends[0]))

    def footprint(self, near: float, far: float) -> Floats:
        """Its rectangle between two distances out from the face, counter-clockwise."""
        return np.vstack([self.ends + far * self.out, self.ends[::-1] + near * self.out])

    @property
    def cut(self) -> shapely.Polygon:
        """Enough to go right through a wall whose faces are not quite parallel."""
        return shapely.Polygon(self.footprint(-MIN_THICKNESS, self.depth + MIN_THICKNESS))


@dataclass(frozen=True, eq=False)
class Fabric:
    slabs: list[Slab]
    apertures: list[Aperture]  # from the lowest storey

    @property
    def marks(self) -> list[str]:
        """What each aperture is called on drawings and in schedules: D1, D2, W1, O1."""
        numbers = {kind: count(1) for kind in OPENING_KINDS}
        return [f"{aperture.kind[0].upper()}{next(numbers[aperture.kind])}" for aperture in self.apertures]


def wall_axes(layout: Layout) -> tuple[Floats, Floats]:
    """Unit vectors along each wall and out of the room, (walls, 2) each."""
    along = layout.edges / layout.wall_lengths[:, None]
    return along, along[:, ::-1] * (1, -1)


def holes_in(layout: Layout, wall: int) -> list[tuple[OpeningKind, tuple[float, float, float, float]]]:
    """Start, bottom, end and top of each of a wall's openings, as far as it lies on the wall."""
    return [(o.kind, (o.start, o.bottom, o.end, o.top)) for o in _on_their_walls(layout) if o.wall == wall]


def _on_their_walls(layout: Layout) -> Iterator[Opening]:
    lengths = layout.wall_lengths.tolist()
    for opening in sorted(layout.openings, key=lambda opening: opening.wall):
        start, end = max(opening.start, 0), min(opening.end, lengths[opening.wall])
        bottom, top = max(opening.bottom, 0), min(opening.top, layout.ceiling_height)
        if min(end - start, top - bottom) > 1e-3:
            yield replace(opening, start=start, end=end, bottom=bottom, top=top)


def inside_of(floors: Sequence[ArrayLike]) -> BaseGeometry:
    """All that lies within the inner faces of the outer walls: floors, and the partitions and shafts between them."""
    rooms = shapely.union_all(shapely.make_valid([shapely.Polygon(np.asarray(floor)) for floor in floors]))
    closed = rooms.buffer(MAX_THICKNESS / 2, join_style="mitre").buffer(-MAX_THICKNESS / 2, join_style="mitre")
    parts = polygons_in(rooms | (closed & rooms.convex_hull))
    return shapely.union_all(
        [shapely.Polygon(p.exterior, [h for h in p.interiors if shapely.Polygon(h).area > MAX_SHAFT]) for p in parts]
    )


def polygons_in(geometry: BaseGeometry) -> list[shapely.Polygon]:
    """Without the points, lines and specks that cutting leaves."""
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return [part for part in parts if isinstance(part, shapely.Polygon) and part.area > 1e-7]


def areas_in(geometry: BaseGeometry) -> shapely.MultiPolygon:
    """Cutting can leave lines among the areas, and GEOS fails on such a mix where the other shape is empty."""
    return shapely.MultiPolygon(polygons_in(geometry))


def fabric_of(rooms: Sequence[Room]) -> Fabric:
    """Only rooms of one storey share walls."""
    floors = shapely.make_valid(np.array([shapely.Polygon(room.floor) for room in rooms]))
    tree, faces, slabs = shapely.STRtree(floors), [wall_ends(room.floor) for room in rooms], list[Slab]()
    apertures = defaultdict[int, list[Aperture]](list)
    for index, room in enumerate(rooms):
        close = tree.query(floors[index], "dwithin", MAX_THICKNESS).tolist()
        near = [i for i in close if i != index and rooms[i].storey == room.storey]
        behind, (along, out) = np.vstack([np.empty((0, 2, 2)), *(faces[i] for i in near)]), wall_axes(room.layout)
        gaps = [_gap(face, normal, behind) or 0 for face, normal in zip(faces[index], out, strict=True)]
        footprints = _mitred(room.floor, out, np.maximum(gaps, NOMINAL_THICKNESS))
        if near:
            others = shapely.union_all(floors[near])
            touching = shapely.intersection(*shapely.buffer([floors[index], others], MIN_THICKNESS / 2, quad_segs=1))
            inner = _mitred(room.floor, out, np.full(len(out), -MIN_THICKNESS / 2))
            footprints = shapely.union(shapely.difference(footprints, others), shapely.intersection(inner, touching))
        slabs += [Slab(index, wall, footprint) for wall, footprint in enumerate(footprints)]
        for hole in _on_their_walls(room.layout):
            wall, details = hole.wall, (hole.mechanism, hole.leads_to, hole.hinge, hole.swing)
            ends = room.floor[wall] + np.outer([hole.start, hole.end], along[wall])
            gap = _gap(ends, out[wall], behind)
            depth = max(gaps[wall], NOMINAL_THICKNESS) if gap is None else max(gap, 0)
            new = Aperture(hole.kind, ends, out[wall], depth, hole.bottom, hole.top, ((index, wall),), *details)
            _add(apertures[room.storey], new, near)
    return Fabric(slabs, [aperture for storey in sorted(apertures) for aperture in apertures[storey]])


def partitions(rooms: Sequence[Room]) -> list[list[tuple[int, int, int]]]:
    """The faces of each wall between rooms: room, wall, and 1 or -1 for the way that it faces."""
    faces = [(index, wall) for index, room in enumerate(rooms) for wall in range(len(room.floor))]
    owner, starts = np.array([index for index, _ in faces]), np.vstack([room.floor for room in rooms])
    edges, out = (
        np.vstack(each) for each in zip(*((r.layout.edges, wall_axes(r.layout)[1]) for r in rooms), strict=True)
    )
    inner = np.stack([starts + 0.05 * edges, starts + 0.95 * edges], 1)
    behind = shapely.polygons(np.hstack([inner, inner[:, ::-1] + MAX_THICKNESS * out[:, None]]) - 0.01 * out[:, None])
    storeys, group = np.array([room.storey for room in rooms])[owner], list(range(len(faces)))

    def root(face: int) -> int:
        while group[face] != face:
            face = group[face]
        return face

    for one, other in shapely.STRtree(np.asarray(shapely.linestrings(inner))).query(behind, "intersects").T.tolist():
        if owner[one] != owner[other] and storeys[one] == storeys[other] and out[one] @ out[other] < -0.98:
            group[root(one)] = root(other)
    found = defaultdict(list)
    for face, (room, wall) in enumerate(faces):
        found[root(face)].append((room, wall, 1 if out[face] @ out[root(face)] > 0 else -1))
    return [members for members in found.values() if len(members) > 1]


def _gap(face: Floats, out: Floats, others: Floats) -> float | None:
    """How far behind a stretch of wall (2, 2) the furthest of the other faces (n, 2, 2) is that backs on to it."""
    along, length = out[::-1] * (-1, 1), np.linalg.norm(face[1] - face[0])
    ends = others[:, ::-1] - face[0]
    places, gap = ends @ along, (ends @ out).mean(1)
    facing = places[:, 1] - places[:, 0] > 0.98 * np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    backs = facing & (np.diff(np.clip(places, 0, length))[:, 0] > min(0.2, length / 2))
    return max(gap[backs & (gap > -NOMINAL_THICKNESS) & (gap < MAX_THICKNESS)].tolist(), default=None)


def _mitred(floor: Floats, out: Floats, depths: Floats) -> NDArray[np.object_]:
    """A polygon for each wall, which meets its neighbours' at the corners."""
    last_out, last_depths = np.roll(out, 1, 0), np.roll(depths, 1)
    sine = cross(last_out, out)[:, None]
    straight = np.abs(sine) < 0.3
    both = (last_depths[:, None] * out - depths[:, None] * last_out)[:, ::-1] * (1, -1)
    mitre = np.where(straight, (out + last_out) / 2 * depths[:, None], both / np.where(straight, 1, sine))
    corners = [floor, np.roll(floor, -1, 0), np.roll(floor + mitre, -1, 0), floor + mitre]
    return shapely.make_valid(
        np.asarray(shapely.polygons(np.stack(corners, 1))), method="structure", keep_collapsed=False
    )


def _add(apertures: list[Aperture], new: Aperture, near: Sequence[int]) -> None:
    """As the other side of one in a room that is `near`, or else by itself."""
    for index, old in enumerate(apertures):
        if old.walls[0][0] not in near or len(old.walls) > 1 or old.out @ new.out > -0.9:
            continue
        apart = new.ends.mean(0) - old.ends.mean(0)
        facing = abs(apart @ old.out) < MAX_THICKNESS and abs(cross(old.out, apart)) < max(old.width, new.width) / 2
        if facing and min(old.top, new.top) > max(old.bottom, new.bottom):
            apertures[index] = replace(
                old,
                kind=new.kind if old.kind == "opening" else old.kind,
                walls=old.walls + new.walls,
                mechanism=old.mechanism or new.mechanism,
                leads_to=old.leads_to or new.leads_to,
                hinge=old.hinge or (new.hinge and ("end" if new.hinge == "start" else "start")),
                swing=old.swing or (new.swing and ("out" if new.swing == "in" else "in")),
            )
            return
    apertures.append(new)
