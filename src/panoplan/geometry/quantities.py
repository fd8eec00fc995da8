"""The areas and volume that work on a room is priced by."""

from dataclasses import dataclass

import numpy as np
import shapely

from panoplan.geometry.fabric import holes_in
from panoplan.geometry.room import MeasuredRoom, Range


@dataclass(frozen=True)
class Quantity:
    value: float
    range: Range
    power: int  # of the metre, in its unit

    def times(self, other: "Quantity") -> "Quantity":
        """The limits are multiplied, as suits errors that go together, and the scale's error does."""
        least, most = (mine * theirs for mine, theirs in zip(self.range, other.range, strict=True))
        return Quantity(self.value * other.value, (least, most), self.power + other.power)

    def part(self, value: float) -> "Quantity":
        least, most = (limit * value / self.value for limit in self.range)
        return Quantity(value, (least, most), self.power)


def open_area(room: MeasuredRoom, wall: int) -> float:
    """Of a wall's doors, windows and openings. Where two overlap, that counts once."""
    return shapely.union_all([shapely.box(*bounds) for _, bounds in holes_in(room.layout, wall)]).area


def quantities_of(room: MeasuredRoom) -> dict[str, Quantity]:
    floor, perimeter = Quantity(room.area, room.ranges.area, 2), Quantity(room.perimeter, room.ranges.perimeter, 1)
    height = Quantity(room.ceiling_height, room.ranges.ceiling_height, 1)
    walls = perimeter.times(height)
    holes = float(np.sum([open_area(room, wall) for wall in {opening.wall for opening in room.layout.openings}]))
    return {
        "floor_area": floor,
        "ceiling_area": floor,
        "wall_area_gross": walls,
        "wall_area_net": walls.part(walls.value - holes),
        "opening_area": walls.part(holes),
        "perimeter": perimeter,
        "ceiling_height": height,
        "volume": floor.times(height),
    }
