"""The areas and volume that work on a room is priced by."""

from dataclasses import dataclass

import numpy as np
import shapely

from panoplan.geometry.similarity import Similarity
from panoplan.geometry.sphere import off_square
from panoplan.plan.fabric import holes_in
from panoplan.plan.room import Room
from panoplan.plan.uncertainty import Range

SAMPLES = 64  # of the ceiling's height along a wall
SKIRTING_HEIGHT = 0.1  # metres; an opening that starts lower breaks it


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
    """Of a wall's doors, windows and openings, as far as they are under the ceiling. An overlap counts once."""
    holes = shapely.union_all([shapely.box(*bounds) for _, bounds in holes_in(room.layout, wall)])
    if room.facets and holes.area:
        shares, length = np.linspace(0, 1, SAMPLES), room.layout.wall_lengths[wall]
        tops = room.ceiling.height_at(room.floor[wall] + np.outer(shares, room.layout.edges[wall])).clip(1e-3)
        holes &= shapely.Polygon([(0, 0), *zip(shares * length, tops, strict=True), (length, 0)])
    return holes.area


def skirting(room: Room, wall: int) -> float:
    """A wall's length, less what doors and other openings take of its foot."""
    holes = (bounds for _, bounds in holes_in(room.layout, wall))
    gaps = [shapely.box(start, 0, end, 1) for start, bottom, end, _ in holes if bottom < SKIRTING_HEIGHT]
    return float(room.layout.wall_lengths[wall]) - shapely.union_all(gaps).area


def size_of(room: Room) -> tuple[float, float]:
    """Its greatest width and depth, along and across most of its walls. The width is the one nearer the x axis."""
    edges, lengths = room.layout.edges, room.layout.wall_lengths
    angles = off_square(np.arctan2(edges[:, 1], edges[:, 0]))
    degrees = np.rint(np.degrees(angles)).astype(int) % 90
    main = angles[np.argmax(lengths * (degrees == np.bincount(degrees, lengths).argmax()))]
    width, depth = np.ptp(Similarity(-main)(room.floor), axis=0).tolist()
    return width, depth


def wall_areas(room: Room) -> list[float]:
    """Each wall's, up to the ceiling above it and with its openings."""
    along = (np.arange(SAMPLES)[:, None, None] + 0.5) / SAMPLES
    heights = room.ceiling.height_at(room.floor + along * room.layout.edges).mean(0)
    return (heights * room.layout.wall_lengths).tolist()


def quantities_of(room: Room) -> dict[str, Quantity]:
    floor, perimeter = Quantity(room.area, room.ranges.area, 2), Quantity(room.perimeter, room.ranges.perimeter, 1)
    height = Quantity(room.ceiling_height, room.ranges.ceiling_height, 1)
    walls = perimeter.times(height).part(sum(wall_areas(room)))
    pierced = {opening.wall for opening in room.layout.openings}
    holes = sum(open_area(room, wall) for wall in pierced)
    unskirted = sum(float(room.layout.wall_lengths[wall]) - skirting(room, wall) for wall in pierced)
    return {
        "floor_area": floor,
        "ceiling_area": floor.part(room.ceiling.area),
        "wall_area_gross": walls,
        "wall_area_net": walls.part(walls.value - holes),
        "opening_area": walls.part(holes),
        "perimeter": perimeter,
        "ceiling_height": height,
        "volume": floor.times(height).part(room.ceiling.volume),
        "skirting": perimeter.part(perimeter.value - unskirted),
    }
