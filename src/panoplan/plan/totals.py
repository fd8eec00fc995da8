"""A home's areas, each with how it is measured. They follow no standard, since photos cannot meet one."""

from dataclasses import dataclass, fields
from typing import Literal, TypeAlias

import numpy as np

from panoplan.geometry.layout import signed_area
from panoplan.geometry.lengths import Units
from panoplan.plan.ceiling import LOW_HEADROOM
from panoplan.plan.fabric import inside_of
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room
from panoplan.plan.uncertainty import AREA, NINE_IN_TEN

Counted: TypeAlias = Literal["net", "garages", "outdoors", "loose"]

NO_STANDARD = "No measuring standard is claimed."
_WORDING = {
    "gross_internal": ("Gross internal", "all within the inner faces of the outer walls, with partitions and stairs"),
    "net": ("Rooms, net", "the rooms' floors, between the faces of their walls"),
    "unsurveyed": ("Not surveyed", "enclosed spaces that no photo enters, counted in the gross area only"),
    "low_headroom": ("Low headroom", "floor under a ceiling lower than {headroom}, in neither total"),
    "garages": ("Garages", "their floors, in neither total"),
    "outdoors": ("Balconies", "the floors of balconies, decks and porches, in neither total"),
    "loose": ("Not placed", "rooms whose place is not known, in neither total"),
}


@dataclass(frozen=True)
class Totals:
    """In square metres."""

    gross_internal: float
    net: float
    unsurveyed: float
    low_headroom: float
    garages: float
    outdoors: float
    loose: float

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(*(getattr(self, name) + getattr(other, name) for name in TOTALS))

    @property
    def stated(self) -> list[str]:
        """The names of the two totals, and of those others that the home has any of."""
        return [name for index, name in enumerate(TOTALS) if index < 2 or getattr(self, name) > 0.005]


TOTALS = [field.name for field in fields(Totals)]


def counted_in(room: Room) -> Counted:
    if room.kind == "outdoors":
        return "outdoors"
    return "loose" if room.placement == "loose" else "garages" if room.kind == "garage" else "net"


def low_area(room: Room, units: Units) -> float:
    return room.ceiling.lower_than(LOW_HEADROOM[units]).area


def totals_of(plan: Plan, units: Units = "metres") -> tuple[list[Totals], Totals]:
    """Of each storey, and of all. The units say which headroom is low."""
    storeys = [_of_storey(plan, storey, units) for storey in range(len(plan.storeys))]
    return storeys, sum(storeys[1:], storeys[0])


def area_margin(plan: Plan) -> float:
    """The share by which the area may be out, nine times in ten.

    Rooms are taken to err together, as they do by the scale, but for what one is less sure than the median room.
    """
    rooms = [room for room in plan.rooms if counted_in(room) == "net"] or plan.rooms
    areas, variances = np.array([(room.area, room.ranges.variances[AREA]) for room in rooms]).T
    shares, shared = areas / areas.sum(), np.minimum(variances, np.median(variances))
    return float(np.expm1(NINE_IN_TEN * np.sqrt((shares @ np.sqrt(shared)) ** 2 + shares**2 @ (variances - shared))))


def label_of_total(name: str) -> str:
    return _WORDING[name][0]


def method_of(name: str, units: Units) -> str:
    return _WORDING[name][1].format(headroom=headroom_text(units))


def headroom_text(units: Units) -> str:
    return "1.5 m" if units == "metres" else "5 ft"


def _of_storey(plan: Plan, storey: int, units: Units) -> Totals:
    rooms, unsurveyed = [room for room in plan.rooms if room.storey == storey], plan.storeys[storey].unsurveyed
    counted = [room for room in rooms if counted_in(room) == "net"]
    low = sum(low_area(room, units) for room in counted)

    def area_of(where: Counted) -> float:
        return sum(room.area for room in rooms if counted_in(room) == where)

    inside = inside_of([*(room.floor for room in counted), *unsurveyed]).area
    return Totals(
        gross_internal=max(max(inside, area_of("net")) - low, 0),  # rooms that overlap must not bring it under the net
        net=max(area_of("net") - low, 0),
        unsurveyed=sum(abs(signed_area(np.array(outline))) for outline in unsurveyed),
        low_headroom=low,
        garages=area_of("garages"),
        outdoors=area_of("outdoors"),
        loose=area_of("loose"),
    )
