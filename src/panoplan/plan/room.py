"""A room in metres, alone or in a plan."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias, get_args

import numpy as np
import shapely

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, Opening
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.rotation import about_z
from panoplan.geometry.similarity import Outline, Point, Similarity, outline_of
from panoplan.plan.camera import Camera, Placement
from panoplan.plan.ceiling import Ceiling, Facet
from panoplan.plan.contents import Fixture, RoomKind, Use
from panoplan.plan.exportable import Exportable
from panoplan.plan.uncertainty import Range, Ranges, Uncertainty

ScaleSource: TypeAlias = Literal["camera_height", "ceiling_height", "wall", "poses", "estimated"]
Aspect: TypeAlias = Literal["place", "walls", "openings", "fixtures", "name", "kind", "lengths"]
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)


@dataclass(frozen=True)
class Wall:
    id: str
    start: Point
    end: Point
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
    known_length: str | None  # such as "camera_height=1.45" or "wall 2=4.1, wall 3=2.8"
    effort: int = 1


@dataclass(frozen=True, eq=False, repr=False)
class Room(Exportable):
    """Alone, its origin is below its one camera. In a plan it is in the plan's frame, at its cameras' median height."""

    layout: Layout
    ranges: Ranges
    seen: tuple[bool, ...]  # one a wall
    scale_from: ScaleSource
    cameras: tuple[Camera, ...] = ()
    uncertainty: Uncertainty | None = None  # None for a label, and where a file holds only ranges
    known_lengths: tuple[KnownLength, ...] = ()  # with the room's own wall numbers

    id: str = ""  # unique in its plan
    wall_ids: tuple[str, ...] = ()  # unique in the room, and made up unless there is one a wall
    name: str = ""  # that a person or a file's name gave it
    kind: RoomKind = "other"
    uses: tuple[Use, ...] = ()  # of the parts of an open plan
    fixtures: tuple[Fixture, ...] = ()
    facets: tuple[Facet, ...] = ()  # of the ceiling, where it is not at `ceiling_height`
    flat_ceiling: bool = True
    alternative: Outline | None = None  # a floor that is about as likely, where the room could end in two places
    storey: int = 0  # an index into the plan's storeys
    placement: Placement = "matched"

    doubt: float | None = None  # how far its shape is expected to be wrong: 1 less the IoU with the true room
    warnings: tuple[str, ...] = ()
    made_by: Provenance | None = None
    corrected: bool = False  # by a person
    draft: bool = False  # the person who corrected it has not accepted it yet, so it is no label
    corrections: tuple[Aspect, ...] = ()  # what that person changed, where that is known
    unnamed_photo_to_room: Floats = field(default_factory=lambda: np.eye(3))  # of a label that names no photo

    def __post_init__(self) -> None:
        if len(self.wall_ids) != len(self.floor):
            object.__setattr__(self, "wall_ids", tuple(f"w{wall}" for wall in range(len(self.floor))))

    @classmethod
    def exact(cls, layout: Layout, scale_from: ScaleSource = "camera_height", **fields: Any) -> Self:
        """A label, which has no uncertainty."""
        usual: dict[str, Any] = {"ranges": Ranges.around(layout), "seen": (True,) * len(layout.floor)}
        return cls(layout, scale_from=scale_from, **(usual | fields))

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
    def perimeter_range(self) -> Range:
        return self.ranges.perimeter

    @property
    def ceiling(self) -> Ceiling:
        return Ceiling(self.floor, self.ceiling_height, self.facets)

    @property
    def ceiling_height(self) -> float:
        return self.layout.ceiling_height

    @property
    def ceiling_height_range(self) -> Range:
        return self.ranges.ceiling_height

    @property
    def camera_height(self) -> float:
        return self.layout.camera_height

    @property
    def camera_height_range(self) -> Range:
        return self.ranges.camera_height

    @property
    def walls(self) -> tuple[Wall, ...]:
        corners, lengths = outline_of(self.floor), self.layout.wall_lengths.tolist()
        openings = [tuple(o for o in self.layout.openings if o.wall == wall) for wall in range(len(corners))]
        ends = *corners[1:], corners[0]
        return tuple(map(Wall, self.wall_ids, corners, ends, lengths, self.ranges.walls, self.seen, openings))

    @property
    def photo(self) -> Path | None:
        """Its first camera's."""
        return self.cameras[0].photo if self.cameras else None

    @property
    def photo_to_room(self) -> Floats:
        return self.cameras[0].photo_to_plan if self.cameras else self.unnamed_photo_to_room

    def with_photo(self, photo: Path | None, photo_to_room: Floats | None = None) -> Self:
        """With this as its first camera's photo. A room that has no camera gets one over its origin."""
        turn = self.photo_to_room if photo_to_room is None else photo_to_room
        if photo is None:
            return replace(self, cameras=(), unnamed_photo_to_room=turn)
        first, *others = self.cameras or (Camera(photo, np.array([0, 0, self.camera_height]), turn),)
        sha256 = (self.made_by and self.made_by.photo_sha256) or first.photo_sha256
        return replace(self, cameras=(replace(first, photo=photo, photo_to_plan=turn, photo_sha256=sha256), *others))

    def keeps(self, aspect: Aspect) -> bool:
        """Whether that is as a person left it, and so is not for a program to change."""
        return aspect in (self.corrections or ASPECTS * self.corrected)

    def holds(self, camera: Camera) -> bool:
        x, y, height = camera.position.tolist()
        return bool(shapely.contains_xy(shapely.Polygon(self.floor), x, y)) and 0 < height < self.ceiling_height

    def seen_from(self, camera: Camera, *others: Camera) -> Self:
        """As that photo would give it: with its origin below the camera, and no cameras but these."""
        x, y, height = camera.position.tolist()
        alone = replace(self, layout=replace(self.layout, camera_height=height), cameras=(camera, *others))
        least, most = (limit * height / self.camera_height for limit in self.camera_height_range)
        return replace(
            alone.moved(Similarity(shift=(-x, -y))), ranges=replace(self.ranges, camera_height=(least, most))
        )

    def moved(self, by: Similarity) -> Self:
        """With all that is in it. Its known lengths stay as they were typed."""
        return replace(
            self,
            layout=replace(self.layout.scaled(by.scale), floor=by(self.floor)),
            ranges=self.ranges.scaled(by.scale),
            uncertainty=self.uncertainty and self.uncertainty.scaled(by.scale),
            cameras=tuple(camera.moved(by) for camera in self.cameras),
            uses=tuple(use.moved(by) for use in self.uses),
            fixtures=tuple(fixture.moved(by) for fixture in self.fixtures),
            facets=tuple(facet.moved(by) for facet in self.facets),
            alternative=self.alternative and outline_of(by(self.alternative)),
            unnamed_photo_to_room=about_z(by.turn) @ self.unnamed_photo_to_room,
        )

    def __repr__(self) -> str:
        figures = f"area={self.area:.2f}, ceiling_height={self.ceiling_height:.2f}, walls={len(self.floor)}"
        return f"Room({figures}, scale_from={self.scale_from!r})"
