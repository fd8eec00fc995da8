"""An IFC4 file of one building, and the few kinds of thing that are put into it."""

import math
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import ifcopenshell
import ifcopenshell.guid
import shapely

from panoplan.drawing.words import printable
from panoplan.solids.mesh import MeshMaterial
from panoplan.solids.prisms import Prism

Entity: TypeAlias = Any  # its attributes come from the schema, at run time
_UNITS = {"LENGTHUNIT": "METRE", "AREAUNIT": "SQUARE_METRE", "VOLUMEUNIT": "CUBIC_METRE", "PLANEANGLEUNIT": "RADIAN"}


class Model:
    """`seed` fixes its identifiers, so that one plan always gives the same. `north` is as a plan's."""

    def __init__(self, title: str, description: str, seed: str, north: float | None = None) -> None:
        self.file: Any = ifcopenshell.file(schema="IFC4")
        self._seed, self._count = uuid.uuid5(uuid.NAMESPACE_OID, seed), 0
        self.file.header.file_description.description = ("ViewDefinition [DesignTransferView]",)
        self.file.header.file_name.originating_system = "panoplan"
        self.new = self.file.create_entity
        self._up = self.new("IfcDirection", (0.0, 0.0, 1.0))
        world = self.new("IfcGeometricRepresentationContext", None, "Model", 3, 1e-5, self._axes(0))
        if north is not None:
            world.TrueNorth = self.new("IfcDirection", (math.cos(north), math.sin(north)))
        self._body = self.new(
            "IfcGeometricRepresentationSubContext", "Body", "Model", ParentContext=world, TargetView="MODEL_VIEW"
        )
        units = [self.new("IfcSIUnit", UnitType=kind, Name=name) for kind, name in _UNITS.items()]
        whole = self.rooted(
            "IfcProject",
            title,
            Description=description,
            RepresentationContexts=[world],
            UnitsInContext=self.new("IfcUnitAssignment", units),
        )
        self._styles: dict[MeshMaterial, Entity] = {}
        self._building = self._part_of(self._part_of(whole, "IfcSite", "Site"), "IfcBuilding", "Building")
        self._storeys: list[Entity] = []

    def storey(self, name: str, elevation: float) -> Entity:
        """The products that are made next stand on it."""
        placement = self.new("IfcLocalPlacement", self._building.ObjectPlacement, self._axes(elevation))
        placed = {"ObjectPlacement": placement, "CompositionType": "ELEMENT", "Elevation": float(elevation)}
        self._storeys.append(self.rooted("IfcBuildingStorey", name, **placed))
        return self._storeys[-1]

    def finished(self) -> str:
        self.rooted("IfcRelAggregates", RelatingObject=self._building, RelatedObjects=self._storeys)
        return str(self.file.to_string())

    def rooted(self, kind: str, name: str | None = None, **attributes: Any) -> Entity:
        self._count += 1
        identifier = ifcopenshell.guid.compress(uuid.uuid5(self._seed, str(self._count)).hex)
        return self.new(kind, GlobalId=identifier, Name=name and printable(name)[:255], **attributes)

    def product(self, kind: str, name: str, prisms: Sequence[Prism], **attributes: Any) -> Entity:
        """The prisms' bottoms must be level."""
        sloped = any(any(prism.top.slope) for prism in prisms)
        solids = [self._clipped(prism) if sloped else self._extruded(prism, prism.top.height) for prism in prisms]
        if kind not in ("IfcSpace", "IfcOpeningElement"):
            for solid, prism in zip(solids, prisms, strict=True):
                self.new("IfcStyledItem", solid, [self._style(prism.material)])
        body = self.new("IfcShapeRepresentation", self._body, "Body", "Clipping" if sloped else "SweptSolid", solids)
        shape = self.new("IfcProductDefinitionShape", Representations=[body])
        placement = self.new("IfcLocalPlacement", self._storeys[-1].ObjectPlacement, self._axes(0))
        return self.rooted(kind, name, ObjectPlacement=placement, Representation=shape, **attributes)

    def quantify(self, product: Entity, quantities: Mapping[str, float]) -> None:
        """With the standard set for its class. The end of a name tells an area or a volume from a length."""
        made = []
        for name, value in quantities.items():
            kind = next((kind for kind in ("Area", "Volume") if name.endswith(kind)), "Length")
            made.append(self.new(f"IfcQuantity{kind}", name, None, None, max(float(value), 0.0)))
        name = f"Qto_{product.is_a().removeprefix('Ifc')}BaseQuantities"
        self._define(
            product, self.rooted("IfcElementQuantity", name, MethodOfMeasurement="BaseQuantities", Quantities=made)
        )

    def describe(self, product: Entity, properties: Mapping[str, tuple[str, Any]]) -> None:
        """Each property is its IFC type and its value."""
        made = [self.new("IfcPropertySingleValue", name, None, self.new(*typed)) for name, typed in properties.items()]
        self._define(product, self.rooted("IfcPropertySet", "Panoplan_Survey", HasProperties=made))

    def _define(self, product: Entity, definition: Entity) -> None:
        self.rooted("IfcRelDefinesByProperties", RelatedObjects=[product], RelatingPropertyDefinition=definition)

    def _part_of(self, whole: Entity, kind: str, name: str) -> Entity:
        placement = self.new("IfcLocalPlacement", getattr(whole, "ObjectPlacement", None), self._axes(0))
        part = self.rooted(kind, name, ObjectPlacement=placement, CompositionType="ELEMENT")
        self.rooted("IfcRelAggregates", RelatingObject=whole, RelatedObjects=[part])
        return part

    def _extruded(self, prism: Prism, top: float) -> Entity:
        bottom, profile = prism.bottom.height, self._profile(prism.outline)
        return self.new("IfcExtrudedAreaSolid", profile, self._axes(bottom), self._up, max(float(top - bottom), 1e-3))

    def _clipped(self, prism: Prism) -> Entity:
        (x, y), middle = prism.top.slope, prism.outline.centroid.coords[0]
        on_top = self.new("IfcCartesianPoint", (*middle, float(prism.top.at(middle))))
        normal, across = (
            self.new("IfcDirection", each) for each in ((-float(x), -float(y), 1.0), (1.0, 0.0, float(x)))
        )
        above = self.new(
            "IfcHalfSpaceSolid", self.new("IfcPlane", self.new("IfcAxis2Placement3D", on_top, normal, across)), False
        )
        return self.new("IfcBooleanClippingResult", "DIFFERENCE", self._extruded(prism, prism.highest + 0.1), above)

    def _style(self, material: MeshMaterial) -> Entity:
        if material not in self._styles:
            colour = self.new("IfcColourRgb", None, *material.rgb.round(3).tolist())
            shading = self.new("IfcSurfaceStyleShading", colour, 1 - material.opacity)
            self._styles[material] = self.new("IfcSurfaceStyle", material.name, "BOTH", [shading])
        return self._styles[material]

    def _axes(self, height: float) -> Entity:
        return self.new("IfcAxis2Placement3D", self.new("IfcCartesianPoint", (0.0, 0.0, float(height))))

    def _profile(self, outline: shapely.Polygon) -> Entity:
        curves = []
        for ring in shapely.get_rings(shapely.orient_polygons(outline)):
            points = [self.new("IfcCartesianPoint", point) for point in shapely.get_coordinates(ring)[:-1].tolist()]
            curves.append(self.new("IfcPolyline", [*points, points[0]]))
        if len(curves) > 1:
            return self.new("IfcArbitraryProfileDefWithVoids", "AREA", None, curves[0], curves[1:])
        return self.new("IfcArbitraryClosedProfileDef", "AREA", None, curves[0])
