"""A plan as clean solids: floors, walls, doors, windows, ceilings, fixtures and stairs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median
from typing import Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.drawing.words import printable, storey_names
from panoplan.plan.contents import Fixture
from panoplan.plan.fabric import MAX_THICKNESS, Aperture, Fabric, fabric_of
from panoplan.plan.plan import Plan
from panoplan.solids.arrangement import facts_of, groups_of, marked_name, set_apart
from panoplan.solids.fixtures import outline_in_plan, solids_of
from panoplan.solids.materials import CEILING, DOOR, FRAME, GLASS, SLOPE, UNSURVEYED, WALL, floor_of
from panoplan.solids.mesh import Mesh, Surface
from panoplan.solids.prisms import Plane, Prism, faces_of, normals_of, prisms, shape_of, without
from panoplan.solids.walls import Wall, pierced, stopped, walls_of

LEAF = 0.04  # metres: the thickness of a door or window
MIN_HEADROOM = 1.8  # under the next storey, or else that is a split level
GROUND_SLAB, UPPER_SLAB = 0.12, 0.3  # the usual thickness of a floor, which photos do not show


@dataclass(frozen=True, eq=False)
class Element:
    kind: Literal["floor", "wall", "door", "window", "ceiling", "fixture"]
    name: str
    room: int | None  # None for a space that was not surveyed
    solids: list[Prism]
    wall: int | None = None  # of its room, that it is or is in


@dataclass(frozen=True, eq=False)
class Level:
    """One storey. Its heights are from its own floor, and its rooms go by their indices in the plan."""

    plan: Plan
    storey: int

    @cached_property
    def rooms(self) -> list[int]:
        return [index for index, room in enumerate(self.plan.rooms) if room.storey == self.storey]

    @property
    def name(self) -> str:
        return printable(storey_names(self.plan)[self.storey])

    @property
    def elevation(self) -> float:
        return self.plan.storeys[self.storey].elevation

    @cached_property
    def floors(self) -> dict[int, BaseGeometry]:
        return {i: shape_of(self.plan.rooms[i].floor) for i in self.rooms}

    @cached_property
    def fabric(self) -> Fabric:
        """A room outdoors has no walls of its own, and so no openings but those into the building."""
        rooms, own = self.plan.rooms, self.rooms
        found = fabric_of([rooms[index] for index in own]) if own else Fabric([], [])
        slabs = [replace(slab, room=own[slab.room]) for slab in found.slabs if rooms[own[slab.room]].kind != "outdoors"]
        tree = shapely.STRtree([slab.footprint for slab in slabs])
        apertures = [replace(each, walls=tuple((own[r], wall) for r, wall in each.walls)) for each in found.apertures]
        return Fabric(slabs, [each for each in apertures if len(tree.query(each.cut.centroid, "dwithin", each.depth))])

    @cached_property
    def walls(self) -> list[Wall]:
        """Those of a stairwell or a gallery end where the next storey's begin."""
        walls, above = list(walls_of(self.plan.rooms, self.fabric.slabs)), replace(self, storey=self.storey + 1)
        if not above.rooms or (limit := self._rise(1) - above.thickness) < MIN_HEADROOM:
            return walls
        cover = shapely.union_all(list(above.floors.values())).buffer(MAX_THICKNESS, join_style="mitre")
        return [stopped(wall, cover, limit) for wall in walls]

    @cached_property
    def unsurveyed(self) -> list[BaseGeometry]:
        spaces = map(shape_of, self.plan.storeys[self.storey].unsurveyed)
        return [without(space, [wall.footprint for wall in self.walls]) for space in spaces]

    @cached_property
    def thickness(self) -> float:
        """Of its floor: what the ceilings below leave for it."""
        below = [room.ceiling_height for room in self.plan.rooms if room.storey == self.storey - 1]
        space = self._rise(-1)
        return (
            float(np.clip(space - median(below) - 0.01, 0.05, 0.6)) if below and space > MIN_HEADROOM else GROUND_SLAB
        )

    def beyond(self, aperture: Aperture) -> int | None:
        """The room on its other side."""
        if aperture.walls[1:]:
            return aperture.walls[1][0]
        behind = shapely.Point(aperture.ends.mean(0) + (aperture.depth + 0.1) * aperture.out)
        others = (
            room for room, floor in self.floors.items() if room != aperture.walls[0][0] and floor.contains(behind)
        )
        return None if aperture.leads_to == "closet" else next(others, None)

    def wells(self, room: int, leads: str) -> list[BaseGeometry]:
        fixtures = self.plan.rooms[room].fixtures
        return [outline_in_plan(each) for each in fixtures if (each.kind, each.leads) == ("stairs", leads)]

    def floor(self, room: int) -> BaseGeometry:
        return without(self.floors[room], self.wells(room, "down"))

    def fixture(self, room: int, fixture: Fixture) -> Element:
        within = self.plan.rooms[room]
        height = self._rise(-1 if fixture.leads == "down" else 1) or within.ceiling_height + UPPER_SLAB
        return Element("fixture", fixture.kind.replace("_", " ").capitalize(), room, solids_of(fixture, within, height))

    def elements(self) -> Iterator[Element]:
        for index in self.rooms:
            room = self.plan.rooms[index]
            yield Element("floor", "Floor", index, prisms(self.floor(index), -self.thickness, 0, WALL, floor_of(room)))
            if room.kind != "outdoors":
                yield Element("ceiling", "Ceiling", index, list(self._ceiling(index)))
            yield from (self.fixture(index, fixture) for fixture in room.fixtures)
        for space in self.unsurveyed:
            yield Element("floor", "Not surveyed", None, prisms(space, -self.thickness, 0, WALL, UNSURVEYED))
        apertures = self.fabric.apertures
        cuts = shapely.STRtree([aperture.cut for aperture in apertures])
        for wall in self.walls:
            through = [apertures[index] for index in sorted(cuts.query(wall.footprint, "intersects"))]
            yield Element("wall", "Walls", wall.slab.room, pierced(wall, through, -self.thickness), wall.slab.wall)
        for aperture in apertures:
            (index, side), leaf = aperture.walls[0], leaf_of(aperture)
            if aperture.kind == "window":
                yield Element("window", "Windows", index, _window(aperture), side)
            elif (
                aperture.kind == "door" and self.beyond(aperture) is None
            ):  # one that can be walked through is left out
                yield Element("door", "Doors", index, prisms(leaf, aperture.bottom, aperture.top, DOOR), side)

    def _ceiling(self, room: int) -> Iterator[Prism]:
        wells = self.wells(room, "up")
        for piece, facet in self.plan.rooms[room].ceiling.pieces():
            plane, shape = Plane(facet.height, facet.slope), without(piece, wells)
            yield from prisms(shape, plane, plane, CEILING)
            if any(facet.slope):  # so that it shows from above too
                under, over = (plane._replace(height=plane.height + rise) for rise in (0.01, 0.04))
                yield from prisms(shape, under, over, SLOPE)

    def _rise(self, step: int) -> float:
        """To the next storey up or down, or zero if there is none."""
        storeys, other = self.plan.storeys, self.storey + step
        return abs(storeys[other].elevation - self.elevation) if 0 <= other < len(storeys) else 0.0


def levels_of(plan: Plan) -> list[Level]:
    """One for each storey. Their `plan` has its loose rooms set apart."""
    apart = set_apart(plan)
    return [Level(apart, storey) for storey in range(len(plan.storeys))]


def leaf_of(aperture: Aperture, thickness: float = LEAF) -> shapely.Polygon:
    """Shut, in the middle of the wall."""
    return shapely.Polygon(aperture.footprint((aperture.depth - thickness) / 2, (aperture.depth + thickness) / 2))


def _window(aperture: Aperture) -> list[Prism]:
    bar = min(0.05, aperture.width / 4, (aperture.top - aperture.bottom) / 4)
    along = (aperture.ends[1] - aperture.ends[0]) / aperture.width
    pane = replace(aperture, ends=aperture.ends + np.outer([bar, -bar], along))
    frame, low, high = leaf_of(aperture, 0.06), aperture.bottom + bar, aperture.top - bar
    rails = prisms(frame, aperture.bottom, low, FRAME) + prisms(frame, high, aperture.top, FRAME)
    stiles = prisms(without(frame, [leaf_of(pane, 0.2)]), low, high, FRAME)
    return rails + stiles + prisms(leaf_of(pane, 0.02), low, high, GLASS)


def clean_meshes(plan: Plan) -> list[Mesh]:
    """Each room is a group, of its floor, walls, doors, windows and ceiling, and each of its fixtures."""
    meshes = []
    for level in levels_of(plan):
        parts: dict[tuple[int | None, str, int], list[Prism]] = defaultdict(list)
        for number, element in enumerate(level.elements()):
            parts[element.room, element.name, number * (element.kind == "fixture")] += element.solids
        for (room, name, _), solids in parts.items():
            surfaces = []
            for material, triangles in faces_of(solids).items():
                normals = normals_of(triangles)
                unit = (normals / np.linalg.norm(normals, axis=1, keepdims=True)).round(6)
                surfaces.append(Surface.of(material, triangles + np.array([0, 0, level.elevation]), unit))
            if surfaces and room is None:
                meshes.append(Mesh(name, surfaces, (level.name,) if plan.storeys[1:] else (), {"storey": level.storey}))
            elif surfaces and room is not None:
                groups = *groups_of(plan, room), marked_name(plan, room)
                meshes.append(Mesh(name, surfaces, groups, facts_of(plan, room)))
    return meshes
