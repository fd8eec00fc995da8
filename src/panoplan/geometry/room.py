"""A room in metres, with how far each figure can be trusted."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, Opening

Range: TypeAlias = tuple[float, float]  # holds the true value nine times in ten
ScaleSource: TypeAlias = Literal["camera_height", "ceiling_height", "wall", "poses", "estimated"]


@dataclass(frozen=True)
class Ranges:
    area: Range
    perimeter: Range
    ceiling_height: Range
    camera_height: Range
    walls: tuple[Range, ...]


@dataclass(frozen=True)
class Wall:
    length: float
    length_range: Range
    seen: bool  # False for a wall that was completed behind a corner
    openings: tuple[Opening, ...]


@dataclass(frozen=True)
class Provenance:
    """What made a room."""

    version: str  # of panoplan
    photo_sha256: str
    model_sha256: str
    shape: str
    known_length: str | None  # such as "camera_height=1.45" or "wall 2=4.1"
    effort: int = 1


@dataclass(frozen=True, eq=False)
class MeasuredRoom:
    layout: Layout  # in the room frame
    ranges: Ranges
    seen: tuple[bool, ...]  # one a wall
    scale_from: ScaleSource
    photo: Path | None
    photo_to_room: Floats
    flat_ceiling: bool = True
    warnings: tuple[str, ...] = ()
    made_by: Provenance | None = None
    corrected: bool = False  # by a person
    name: str = ""  # that a person gave it
    doubt: float | None = None  # how far its shape is expected to be wrong: 1 less the IoU with the true room
    draft: bool = False  # the person who corrected it has not accepted it yet, so it is no label

    @property
    def floor(self) -> Floats:
        """Corners (n, 2), counter-clockwise. Wall i runs from corner i to corner i + 1."""
        return self.layout.floor

    @property
    def area(self) -> float:
        return self.layout.area

    @property
    def area_range(self) -> Range:
        return self.ranges.area

    @property
    def perimeter(self) -> float:
        return float(self.layout.wall_lengths.sum())

    @property
    def ceiling_height(self) -> float:
        return self.layout.ceiling_height

    @property
    def camera_height(self) -> float:
        return self.layout.camera_height

    @property
    def walls(self) -> tuple[Wall, ...]:
        return tuple(
            Wall(length, self.ranges.walls[i], self.seen[i], tuple(o for o in self.layout.openings if o.wall == i))
            for i, length in enumerate(self.layout.wall_lengths.tolist())
        )


def exact_ranges(layout: Layout) -> Ranges:
    """For a label, which is not in doubt."""
    lengths = layout.wall_lengths.tolist()
    figures = layout.area, sum(lengths), layout.ceiling_height, layout.camera_height
    area, perimeter, ceiling, camera = ((figure, figure) for figure in figures)
    return Ranges(area, perimeter, ceiling, camera, tuple((length, length) for length in lengths))
