"""What work on a home is priced by, as tables: its rooms, its walls, its doors and windows, and its totals."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import shapely

from panoplan.drawing.words import storey_names
from panoplan.geometry.layout import OPENING_KINDS
from panoplan.geometry.lengths import BARE_UNIT, METRES, Units
from panoplan.plan.fabric import fabric_of
from panoplan.plan.plan import Plan
from panoplan.plan.quantities import Quantity, open_area, quantities_of, size_of, skirting, wall_areas
from panoplan.plan.totals import TOTALS, counted_in, low_area, method_of, totals_of


@dataclass(frozen=True)
class Measure:
    value: float | None
    power: int  # of the metre, in its unit

    def shown(self, units: Units) -> float | None:
        return (
            None if self.value is None else round(float(self.value) / METRES[BARE_UNIT[units]] ** self.power, 3) + 0.0
        )


Row: TypeAlias = dict[str, str | int | Measure]

OPENING_COLUMNS: Row = {  # for a table that has no rows
    **dict.fromkeys(["mark", "kind", "storey", "room", "wall", "other_room", "other_wall"], ""),
    **dict.fromkeys(["width", "height", "sill"], Measure(None, 1)),
    "area": Measure(None, 2),
    **dict.fromkeys(["mechanism", "leads_to", "placement", "scale_from"], ""),
}


def room_rows(plan: Plan, units: Units) -> Iterator[Row]:
    storeys = storey_names(plan)
    for name, room in zip(plan.names, plan.rooms, strict=True):
        quantities, (width, depth) = quantities_of(room), size_of(room)
        skirted = {"skirting": quantities.pop("skirting")}
        yield {
            "room": name,
            **_with_ranges(quantities),
            **{f"{kind}s": sum(opening.kind == kind for opening in room.layout.openings) for kind in OPENING_KINDS},
            "unseen_walls": room.seen.count(False),
            "flat_ceiling": _yes(room.flat_ceiling),
            "scale_from": plan.scale_from,
            "corrected": _yes(room.corrected),
            "photos": ", ".join(camera.photo.name for camera in room.cameras),
            "warnings": " ".join(plan.warnings + room.warnings),
            "storey": storeys[room.storey],
            "kind": room.kind,
            "placement": room.placement,
            "counted_in": counted_in(room),
            "width": Measure(width, 1),
            "depth": Measure(depth, 1),
            "low_headroom": Measure(low_area(room, units), 2),
            "alternative_floor_area": Measure(shapely.Polygon(room.alternative).area if room.alternative else None, 2),
            **_with_ranges(skirted),
        }


def wall_rows(plan: Plan) -> Iterator[Row]:
    """Each face, with its number for --wall."""
    storeys = storey_names(plan)
    for name, room, first in zip(plan.names, plan.rooms, plan.first_walls, strict=True):
        for index, (wall, gross) in enumerate(zip(room.walls, wall_areas(room), strict=True)):
            holes = open_area(room, index) if wall.openings else 0
            yield {
                "wall": first + index,
                "storey": storeys[room.storey],
                "room": name,
                **_with_ranges({"length": Quantity(wall.length, wall.length_range, 1)}),
                "mean_height": Measure(gross / wall.length, 1),
                "area_gross": Measure(gross, 2),
                "opening_area": Measure(holes, 2),
                "area_net": Measure(gross - holes, 2),
                "skirting": Measure(skirting(room, index) if wall.openings else wall.length, 1),
                "seen": _yes(wall.seen),
                "placement": room.placement,
                "counted_in": counted_in(room),
                "scale_from": plan.scale_from,
            }


def opening_rows(plan: Plan) -> Iterator[Row]:
    """A door between two rooms is there once."""
    fabric, storeys = fabric_of(plan.rooms), storey_names(plan)
    named = sorted(zip(fabric.marks, fabric.apertures, strict=True), key=lambda pair: OPENING_KINDS.index(pair[1].kind))
    for mark, aperture in named:
        room, height = plan.rooms[aperture.walls[0][0]], aperture.top - aperture.bottom
        row = OPENING_COLUMNS | {"mark": mark, "kind": aperture.kind, "storey": storeys[room.storey]}
        for side, (index, wall) in zip(("", "other_"), aperture.walls, strict=False):
            row |= {f"{side}room": plan.names[index], f"{side}wall": plan.first_walls[index] + wall}
        yield row | {
            "width": Measure(aperture.width, 1),
            "height": Measure(height, 1),
            "sill": Measure(aperture.bottom, 1),
            "area": Measure(aperture.width * height, 2),
            "mechanism": aperture.mechanism or "",
            "leads_to": aperture.leads_to or "",
            "placement": room.placement,
            "scale_from": plan.scale_from,
        }


def total_rows(plan: Plan, units: Units) -> Iterator[Row]:
    """The whole home's, which name no storey, and then each storey's, if it has several."""
    each, whole = totals_of(plan, units)
    for storey, totals in ("", whole), *(zip(storey_names(plan), each, strict=True) if each[1:] else ()):
        for total in TOTALS:
            area, method = Measure(getattr(totals, total), 2), method_of(total, units)
            yield {"storey": storey, "total": total, "area": area, "measured_as": method, "scale_from": plan.scale_from}


def _with_ranges(quantities: dict[str, Quantity]) -> Row:
    return {
        f"{name}{part}": Measure(value, quantity.power)
        for name, quantity in quantities.items()
        for part, value in zip(("", "_least", "_most"), (quantity.value, *quantity.range), strict=True)
    }


def _yes(so: bool) -> str:
    return "yes" if so else "no"
