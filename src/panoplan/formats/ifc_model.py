"""An IFC4 file with one storey, and the few kinds of thing that are put into it."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import ifcopenshell
import ifcopenshell.guid
import shapely

from panoplan.drawing.words import printable

Entity: TypeAlias = Any  # its attributes come from the schema, at run time
_UNITS = {"LENGTHUNIT": "METRE", "AREAUNIT": "SQUARE_METRE", "VOLUMEUNIT": "CUBIC_METRE", "PLANEANGLEUNIT": "RADIAN"}


class Model:
    """`seed` fixes its identifiers, so that one plan always gives the same."""

    def __init__(self, title: str, description: str, seed: str) -> None:
        self.file: Any = ifcopenshell.file(schema="IFC4")
        self._seed, self._count = uuid.uuid5(uuid.NAMESPACE_OID, seed), 0
        self.file.header.file_description.description = ("ViewDefinition [DesignTransferView]",)
        self.file.header.file_name.originating_system = "panoplan"
        self.new = self.file.create_entity
        self._up = self.new("IfcDirection", (0.0, 0.0, 1.0))
        world = self.new("IfcGeometricRepresentationContext", None, "Model", 3, 1e-5, self._axes(0))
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
        self._placement = None
        for kind, name in ("IfcSite", "Site"), ("IfcBuilding", "Building"), ("IfcBuildingStorey", "Storey"):
            self._placement = self.new("IfcLocalPlacement", self._placement, self._axes(0))
            part = self.rooted(kind, name, ObjectPlacement=self._placement, CompositionType="ELEMENT")
            self.rooted("IfcRelAggregates", RelatingObject=whole, RelatedObjects=[part])
            whole = part
        self.storey = whole
        self.storey.Elevation = 0.0

    def rooted(self, kind: str, name: str | None = None, **attributes: Any) -> Entity:
        self._count += 1
        identifier = ifcopenshell.guid.compress(uuid.uuid5(self._seed, str(self._count)).hex)
        return self.new(kind, GlobalId=identifier, Name=name and printable(name)[:255], **attributes)

    def product(
        self, kind: str, name: str, outlines: Sequence[shapely.Polygon], bottom: float, top: float, **attributes: Any
    ) -> Entity:
        """Whose body rises straight from its outlines."""
        solids = [
            self.new("IfcExtrudedAreaSolid", self._profile(outline), self._axes(bottom), self._up, float(top - bottom))
            for outline in outlines
        ]
        body = self.new("IfcShapeRepresentation", self._body, "Body", "SweptSolid", solids)
        shape = self.new("IfcProductDefinitionShape", Representations=[body])
        placement = self.new("IfcLocalPlacement", self._placement, self._axes(0))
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
