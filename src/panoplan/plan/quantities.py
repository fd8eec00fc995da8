"""The areas and volume that work on a room is priced by."""

from dataclasses import dataclass

import numpy as np
import shapely

from panoplan.plan.fabric import holes_in
from panoplan.plan.room import Room
from panoplan.plan.uncertainty import Range

SAMPLES = 64  # of the ceiling's height along a wall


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


def open_area(room: Room, wall: int) -> float:
    """Of a wall's doors, windows and openings. Where two overlap, that counts once."""
    return shapely.union_all([shapely.box(*bounds) for _, bounds in holes_in(room.layout, wall)]).area


def wall_areas(room: Room) -> list[float]:
    """Each wall's, up to the ceiling above it and with its openings."""
    along = (np.arange(SAMPLES)[:, None, None] + 0.5) / SAMPLES
    heights = room.ceiling.height_at(room.floor + along * room.layout.edges).mean(0)
    return (heights * room.layout.wall_lengths).tolist()


def quantities_of(room: Room) -> dict[str, Quantity]:
    floor, perimeter = Quantity(room.area, room.ranges.area, 2), Quantity(room.perimeter, room.ranges.perimeter, 1)
    height = Quantity(room.ceiling_height, room.ranges.ceiling_height, 1)
    walls = perimeter.times(height).part(sum(wall_areas(room)))
    holes = float(np.sum([open_area(room, wall) for wall in {opening.wall for opening in room.layout.openings}]))
    return {
        "floor_area": floor,
        "ceiling_area": floor.part(room.ceiling.area),
        "wall_area_gross": walls,
        "wall_area_net": walls.part(walls.value - holes),
        "opening_area": walls.part(holes),
        "perimeter": perimeter,
        "ceiling_height": height,
        "volume": floor.times(height).part(room.ceiling.volume),
    }
