"""Make rooms fit each other: a wall between every two, and one door where both see it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.fusion.polygons import corners_of, shifted
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, Opening
from panoplan.plan.fabric import MAX_THICKNESS, MIN_THICKNESS, polygons_in, wall_axes

MIN_AREA = 0.5  # square metres, of what is left of a room
MIN_SHARED = 0.3  # metres of wall


@dataclass(frozen=True)
class _Party:
    """Two faces of one wall. A place `s` along the first is at `origin - s` along the second."""

    rooms: tuple[int, int]
    walls: tuple[int, int]
    gap: float
    origin: float
    span: tuple[float, float]  # along the first


def _party_walls(layouts: Sequence[Layout]) -> Iterator[_Party]:
    for one, other in combinations(range(len(layouts)), 2):
        ours, theirs = layouts[one], layouts[other]
        along, out = wall_axes(ours)
        for wall, back in np.argwhere(out @ wall_axes(theirs)[1].T < -0.99).tolist():
            ends = theirs.floor[back] + np.outer([1, 0], theirs.edges[back]) - ours.floor[wall]
            places = ends @ along[wall]
            start, end = places.clip(0, ours.wall_lengths[wall]).tolist()
            gap = float(np.interp([start, end], places, ends @ out[wall]).min())
            if end - start > MIN_SHARED and abs(gap) < MAX_THICKNESS:
                yield _Party((one, other), (wall, back), gap, float(places[1]), (start, end))


def parted(floors: Sequence[Floats], sigmas: Sequence[Floats]) -> list[Floats | None]:
    """With no overlaps. The less certain face of a wall gives way, and then the later room, which may vanish."""
    shifts = [np.zeros(len(floor)) for floor in floors]
    for party in _party_walls([Layout(floor, 1, 2) for floor in floors]):
        faces = list(zip(party.rooms, party.walls, strict=True))
        variances = np.array([sigmas[room][wall] ** 2 for room, wall in faces])
        for (room, wall), share in zip(faces, variances / variances.sum(), strict=True):
            shifts[room][wall] = min(shifts[room][wall], (party.gap - MIN_THICKNESS) * share)

    kept: list[Floats | None] = []
    taken: BaseGeometry = shapely.Polygon()
    for floor in map(shifted, floors, shifts):
        drawn = shapely.Polygon(floor)
        if (drawn & taken).area > 1e-6:
            left = drawn - taken.buffer(MIN_THICKNESS, join_style="mitre")
            left = left.buffer(-MIN_THICKNESS, join_style="mitre").buffer(MIN_THICKNESS, join_style="mitre")
            parts = [part for part in polygons_in(left) if part.area > MIN_AREA and not part.interiors]
            if not parts:
                kept.append(None)
                continue
            floor = corners_of(max(parts, key=lambda part: part.area))
        kept.append(floor)
        taken |= shapely.Polygon(floor)
    return kept


def with_shared_doors(layouts: Sequence[Layout]) -> list[Layout]:
    """A door in a wall between two rooms is in both, with one place, size and kind."""
    openings = [list(layout.openings) for layout in layouts]
    for party in _party_walls(layouts):
        (one, other), (wall, back) = party.rooms, party.walls
        found = [(one, each, each) for each in openings[one] if each.wall == wall]
        found += [(other, each, _mirrored(each, party, wall)) for each in openings[other] if each.wall == back]
        found = [each for each in found if party.span[0] < (each[2].start + each[2].end) / 2 < party.span[1]]
        while door := next((seen for _, _, seen in found if seen.kind != "window"), None):
            same = [each for each in found if each[2].start < door.end and door.start < each[2].end]
            found = [each for each in found if each not in same]
            for room, opening, _ in same:
                openings[room].remove(opening)
            start, end, top = np.mean([(o.start, o.end, o.top) for *_, o in same if o.kind != "window"], 0).tolist()
            top = min(top, layouts[one].ceiling_height, layouts[other].ceiling_height)
            kind = "door" if any(seen.kind == "door" for *_, seen in same) else door.kind
            shared = Opening(kind, wall, max(start, party.span[0]), min(end, party.span[1]), 0.0, top, door.id)
            openings[one].append(shared)
            openings[other].append(_mirrored(shared, party, back))
    return [
        replace(layout, openings=tuple(sorted(found, key=lambda opening: (opening.wall, opening.start))))
        for layout, found in zip(layouts, openings, strict=True)
    ]


def _mirrored(opening: Opening, party: _Party, wall: int) -> Opening:
    return replace(opening, wall=wall, start=max(party.origin - opening.end, 0), end=party.origin - opening.start)
