"""A plan as IFC4: storeys, spaces, floors, walls, doors, windows, fixtures and stairs, with their quantities."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from panoplan.drawing.words import printable, scale_note, title_of
from panoplan.formats.ifc_model import Entity, Model
from panoplan.plan.contents import FixtureKind
from panoplan.plan.fabric import Aperture
from panoplan.plan.plan import Plan
from panoplan.plan.quantities import open_area, quantities_of
from panoplan.solids.arrangement import MARKS, marked_name
from panoplan.solids.building import Level, leaf_of, levels_of
from panoplan.solids.fixtures import outline_in_plan
from panoplan.solids.materials import DOOR, GLASS, UNSURVEYED, WALL, floor_of
from panoplan.solids.prisms import Plane, prisms, without
from panoplan.solids.walls import Wall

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
FIXTURES: dict[FixtureKind, tuple[str, str]] = {  # the class, and its predefined type
    "toilet": ("IfcSanitaryTerminal", "TOILETPAN"),
    "basin": ("IfcSanitaryTerminal", "WASHHANDBASIN"),
    "bath": ("IfcSanitaryTerminal", "BATH"),
    "shower": ("IfcSanitaryTerminal", "SHOWER"),
    "sink": ("IfcSanitaryTerminal", "SINK"),
    "cooker": ("IfcElectricAppliance", "ELECTRICCOOKER"),
    "fridge": ("IfcElectricAppliance", "FRIDGE_FREEZER"),
    "kitchen_units": ("IfcFurniture", "USERDEFINED"),
    "wardrobe": ("IfcFurniture", "USERDEFINED"),
    "fireplace": ("IfcSpaceHeater", "USERDEFINED"),
    "stairs": ("IfcStair", "NOTDEFINED"),
}


def encode_ifc(plan: Plan) -> str:
    seed = ascii([(name, room.floor.round(6).tolist()) for name, room in zip(plan.names, plan.rooms, strict=True)])
    model, levels = Model(title_of(plan), scale_note(plan), seed, plan.north), levels_of(plan)
    loose = []
    for level, below in zip(levels, [None, *levels], strict=False):
        storey = model.storey(level.name or "Storey", level.elevation)
        if not (spaces := {room: _space(model, level, room) for room in level.rooms}):
            continue
        loose += [space for room, space in spaces.items() if plan.rooms[room].placement == "loose"]
        model.rooted(
            "IfcRelAggregates", RelatingObject=storey, RelatedObjects=[*spaces.values(), *_unsurveyed(model, level)]
        )
        walls = [_wall(model, level, wall) for wall in level.walls]
        elements = [*walls, *_floors(model, level), *_fixtures(model, level, below)]
        elements += [filling for each in level.fabric.apertures for filling in _pierce(model, level, walls, each)]
        if elements:
            model.rooted("IfcRelContainedInSpatialStructure", RelatingStructure=storey, RelatedElements=elements)
    if loose:
        zone = model.rooted("IfcZone", "Not placed", Description="Drawn beside the building, as their place is unknown")
        model.rooted("IfcRelAssignsToGroup", RelatedObjects=loose, RelatingGroup=zone)
    return model.finished()


def _space(model: Model, level: Level, index: int) -> Entity:
    plan, room = level.plan, level.plan.rooms[index]
    body = [
        p for piece, facet in room.ceiling.pieces() for p in prisms(piece, 0, Plane(facet.height, facet.slope), WALL)
    ]
    space = model.product(
        "IfcSpace",
        plan.names[index],
        body,
        LongName=marked_name(plan, index),
        Description=MARKS.get(room.placement),
        CompositionType="ELEMENT",
        PredefinedType="EXTERNAL" if room.kind == "outdoors" else "SPACE",
    )
    quantities = quantities_of(room)
    model.quantify(space, {standard: quantities[own].value for standard, own in SPACE_QUANTITIES.items()})
    properties = {
        "Kind": ("IfcLabel", room.kind),
        "Placement": ("IfcLabel", room.placement),
        "ScaleFrom": ("IfcLabel", plan.scale_from),
        "AreaLeast": ("IfcAreaMeasure", float(room.area_range[0])),
        "AreaMost": ("IfcAreaMeasure", float(room.area_range[1])),
        "FlatCeiling": ("IfcBoolean", bool(room.flat_ceiling)),
        "Corrected": ("IfcBoolean", bool(room.corrected)),
    }
    warnings = printable(" ".join(plan.warnings + room.warnings))
    model.describe(space, properties | ({"Warnings": ("IfcText", warnings)} if warnings else {}))
    return space


def _unsurveyed(model: Model, level: Level) -> Iterator[Entity]:
    """They have no quantities."""
    height = min(level.plan.rooms[room].ceiling_height for room in level.rooms)
    for shape in level.unsurveyed:
        if body := prisms(shape, 0, height, UNSURVEYED):
            yield model.product(
                "IfcSpace", "Not surveyed", body, CompositionType="ELEMENT", PredefinedType="NOTDEFINED"
            )


def _floors(model: Model, level: Level) -> Iterator[Entity]:
    """A room's reaches under its own walls."""
    for room in level.rooms:
        own = [wall.footprint for wall in level.walls if wall.slab.room == room]
        shape = (
            shapely.union_all([level.floors[room], *own])
            .buffer(1e-4, join_style="mitre")
            .buffer(-1e-4, join_style="mitre")
        )
        shape = without(shape.simplify(1e-4), level.wells(room, "down"))
        if body := prisms(shape, -level.thickness, 0, floor_of(level.plan.rooms[room])):
            yield model.product("IfcSlab", f"{marked_name(level.plan, room)}, floor", body, PredefinedType="FLOOR")


def _wall(model: Model, level: Level, wall: Wall) -> Entity:
    slab, room, area = wall.slab, level.plan.rooms[wall.slab.room], wall.footprint.area
    name, length = f"{marked_name(level.plan, slab.room)}, wall {slab.wall}", room.layout.wall_lengths[slab.wall]
    entity = model.product("IfcWall", name, wall.body, PredefinedType="SOLIDWALL")
    mean_height = (
        sum(each.outline.area * float(each.top.at(each.outline.centroid.coords[0])) for each in wall.body) / area
    )
    if area > 0.8 * slab.footprint.area:
        net = length * mean_height - open_area(room, slab.wall)
    else:  # only the part that the next room does not share
        length, net = length * area / slab.footprint.area, None
    sizes = {"Length": length, "Height": max(each.highest for each in wall.body), "GrossSideArea": length * mean_height}
    model.quantify(entity, sizes | ({} if net is None else {"NetSideArea": net}))
    model.describe(entity, {"Seen": ("IfcBoolean", bool(room.seen[slab.wall]))})
    return entity


def _fixtures(model: Model, level: Level, below: Level | None) -> Iterator[Entity]:
    """Stairs that were found on both storeys belong to the lower."""
    rising = shapely.union_all([well for room in below.rooms for well in below.wells(room, "up")] if below else [])
    for room in level.rooms:
        for fixture in level.plan.rooms[room].fixtures:
            element, (kind, type) = level.fixture(room, fixture), FIXTURES[fixture.kind]
            if element.solids and not (fixture.leads == "down" and rising.intersects(outline_in_plan(fixture))):
                yield model.product(kind, element.name, element.solids, PredefinedType=type, ObjectType=element.name)


def _pierce(model: Model, level: Level, walls: Sequence[Entity], aperture: Aperture) -> Iterator[Entity]:
    """Cuts every wall that it passes through, and yields its door or window, if it has one."""
    cut, heights = aperture.cut, (aperture.bottom, aperture.top)
    sizes = {"Width": aperture.width, "Height": aperture.top - aperture.bottom}
    sizes["Area"] = sizes["Width"] * sizes["Height"]
    overlaps = shapely.area(shapely.intersection([wall.footprint for wall in level.walls], cut))
    openings = []
    for index in np.argsort(-overlaps, kind="stable")[: (overlaps > 1e-4).sum()]:
        openings.append(
            model.product("IfcOpeningElement", "Opening", prisms(cut, *heights, WALL), PredefinedType="OPENING")
        )
        model.quantify(openings[-1], sizes)
        model.rooted("IfcRelVoidsElement", RelatingBuildingElement=walls[index], RelatedOpeningElement=openings[-1])
    if aperture.kind == "opening":
        return
    name, leaf = aperture.kind.title(), prisms(leaf_of(aperture), *heights, DOOR if aperture.kind == "door" else GLASS)
    overall = {"OverallWidth": sizes["Width"], "OverallHeight": sizes["Height"]}
    filling = model.product(f"Ifc{name}", name, leaf, PredefinedType=name.upper(), **overall)
    model.quantify(filling, sizes)
    for opening in openings[:1]:
        model.rooted("IfcRelFillsElement", RelatingOpeningElement=opening, RelatedBuildingElement=filling)
    yield filling
