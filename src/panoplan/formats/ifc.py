"""A room or plan as IFC4: spaces, walls, openings, doors and windows, with their quantities."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.drawing.words import printable, scale_note, title_of
from panoplan.formats.ifc_model import Entity, Model
from panoplan.plan.fabric import Aperture, Slab, fabric_of, polygons_in
from panoplan.plan.plan import Plan, Subject
from panoplan.plan.quantities import open_area, quantities_of
from panoplan.plan.room import Room

LEAF = 0.04  # metres: the thickness of a door or window
SLIVER = 0.002  # half the thickness of the thinnest piece of wall that is kept
GRID = 1e-6  # metres that corners are snapped to, without which cutting thin shapes can fail
SCRAP = 0.04  # square metres of footprint, too little to be a wall
SPACE_QUANTITIES = {
    "Height": "ceiling_height",
    "FinishCeilingHeight": "ceiling_height",
    "GrossPerimeter": "perimeter",
    "GrossFloorArea": "floor_area",
    "NetFloorArea": "floor_area",
    "GrossCeilingArea": "ceiling_area",
    "NetCeilingArea": "ceiling_area",
    "GrossWallArea": "wall_area_gross",
    "NetWallArea": "wall_area_net",
    "GrossVolume": "volume",
    "NetVolume": "volume",
}


@dataclass(frozen=True, eq=False)
class _Wall:
    entity: Entity
    footprint: BaseGeometry


def encode_ifc(subject: Subject) -> str:
    plan, names = Plan.of(subject), list(Plan.of(subject).names)
    seed = ascii([(name, room.floor.round(6).tolist()) for name, room in zip(names, plan.rooms, strict=True)])
    model, fabric = Model(title_of(plan), scale_note(plan), seed), fabric_of(plan.rooms)
    spaces = [_space(model, plan, name, room) for name, room in zip(names, plan.rooms, strict=True)]
    model.rooted("IfcRelAggregates", RelatingObject=model.storey, RelatedObjects=spaces)
    walls = list(_walls(model, plan, names, fabric.slabs))
    fillings = [filling for aperture in fabric.apertures for filling in _pierce(model, walls, aperture)]
    if elements := [wall.entity for wall in walls] + fillings:
        model.rooted("IfcRelContainedInSpatialStructure", RelatingStructure=model.storey, RelatedElements=elements)
    return str(model.file.to_string())


def _space(model: Model, plan: Plan, name: str, room: Room) -> Entity:
    attributes = {"LongName": printable(name)[:255], "CompositionType": "ELEMENT", "PredefinedType": "SPACE"}
    space = model.product("IfcSpace", name, [shapely.Polygon(room.floor)], 0, room.ceiling_height, **attributes)
    quantities = quantities_of(room)
    model.quantify(space, {standard: quantities[own].value for standard, own in SPACE_QUANTITIES.items()})
    properties = {
        "ScaleFrom": ("IfcLabel", plan.scale_from),
        "AreaLeast": ("IfcAreaMeasure", float(room.area_range[0])),
        "AreaMost": ("IfcAreaMeasure", float(room.area_range[1])),
        "FlatCeiling": ("IfcBoolean", bool(room.flat_ceiling)),
        "Corrected": ("IfcBoolean", bool(room.corrected)),
    }
    warnings = printable(" ".join(plan.warnings + room.warnings))
    model.describe(space, properties | ({"Warnings": ("IfcText", warnings)} if warnings else {}))
    return space


def _walls(model: Model, plan: Plan, names: list[str], slabs: list[Slab]) -> Iterator[_Wall]:
    """A wall between two rooms rises to the higher ceiling."""
    tree = shapely.STRtree([slab.footprint for slab in slabs])
    for slab, left in _shared_out(slabs):
        room, near = plan.rooms[slab.room], tree.query(left)
        outlines = [part for part in polygons_in(left.simplify(1e-5)) if not part.buffer(-SLIVER).is_empty]
        if not outlines:
            continue
        shared = near[shapely.area(shapely.intersection(tree.geometries[near], left)) > SCRAP]
        height = max([room.ceiling_height, *(plan.rooms[slabs[other].room].ceiling_height for other in shared)])
        name, length = f"{names[slab.room][:200]}, wall {slab.wall}", room.layout.wall_lengths[slab.wall]
        wall = model.product("IfcWall", name, outlines, 0, height, PredefinedType="SOLIDWALL")
        if left.area > 0.8 * slab.footprint.area:
            net = length * height - open_area(room, slab.wall)
        else:  # only the part that the next room does not share
            length, net = length * left.area / slab.footprint.area, None
        sizes = {"Length": length, "Height": height, "GrossSideArea": length * height}
        model.quantify(wall, sizes | ({} if net is None else {"NetSideArea": net}))
        model.describe(wall, {"Seen": ("IfcBoolean", bool(room.seen[slab.wall]))})
        yield _Wall(wall, left)


def _shared_out(slabs: list[Slab]) -> list[tuple[Slab, BaseGeometry]]:
    """Where slabs overlap, the larger takes all, along with any corner that is all that is left of the other."""
    slabs = sorted(slabs, key=lambda slab: -round(slab.footprint.area, 6))
    tree, kept = shapely.STRtree([slab.footprint for slab in slabs]), dict[int, BaseGeometry]()
    for index, slab in enumerate(slabs):
        larger = [other for other in tree.query(slab.footprint, "dwithin", SLIVER).tolist() if other in kept]
        taken = shapely.union_all([kept[other] for other in larger], grid_size=GRID)
        left = _solid(shapely.difference(_solid(slab.footprint), _solid(taken), grid_size=GRID))
        if left.area >= min(SCRAP, slab.footprint.area / 2) or not larger:
            kept[index] = left
            continue
        for scrap in polygons_in(left):
            owner = max(larger, key=lambda other: kept[other].intersection(scrap.buffer(SLIVER), grid_size=GRID).area)
            kept[owner] = _solid(shapely.union(kept[owner], scrap, grid_size=GRID))
    return [(slabs[index], footprint) for index, footprint in kept.items()]


def _solid(geometry: BaseGeometry) -> shapely.MultiPolygon:
    return shapely.MultiPolygon(polygons_in(geometry))


def _pierce(model: Model, walls: list[_Wall], aperture: Aperture) -> Iterator[Entity]:
    """Cuts every wall that it passes through, and yields its door or window, if it has one."""
    cut, heights = aperture.cut, (aperture.bottom, aperture.top)
    sizes = {"Width": aperture.width, "Height": aperture.top - aperture.bottom}
    sizes["Area"] = sizes["Width"] * sizes["Height"]
    overlaps = shapely.area(shapely.intersection([wall.footprint for wall in walls], cut))
    openings = []
    for index in np.argsort(-overlaps, kind="stable")[: (overlaps > 1e-4).sum()]:
        openings.append(model.product("IfcOpeningElement", "Opening", [cut], *heights, PredefinedType="OPENING"))
        model.quantify(openings[-1], sizes)
        model.rooted(
            "IfcRelVoidsElement", RelatingBuildingElement=walls[index].entity, RelatedOpeningElement=openings[-1]
        )
    if aperture.kind == "opening":
        return
    leaf = shapely.Polygon(aperture.footprint((aperture.depth - LEAF) / 2, (aperture.depth + LEAF) / 2))
    name = aperture.kind.title()
    overall = {"OverallWidth": sizes["Width"], "OverallHeight": sizes["Height"]}
    filling = model.product(f"Ifc{name}", name, [leaf], *heights, PredefinedType=name.upper(), **overall)
    model.quantify(filling, sizes)
    for opening in openings[:1]:
        model.rooted("IfcRelFillsElement", RelatingOpeningElement=opening, RelatedBuildingElement=filling)
    yield filling
