"""What a room is for, and what is built into it."""

from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias, get_args

from panoplan.geometry.similarity import Number, Outline, Point, Similarity, outline_of

RoomKind: TypeAlias = Literal[
    "bedroom", "bathroom", "kitchen", "living", "dining", "office", "hall", "stairs", "laundry", "storage", "garage",
    "outdoors", "other",
]  # fmt: skip
FixtureKind: TypeAlias = Literal[
    "toilet", "basin", "bath", "shower", "kitchen_units", "sink", "cooker", "fridge", "wardrobe", "fireplace", "stairs"
]
ROOM_KINDS: tuple[RoomKind, ...] = get_args(RoomKind)
FIXTURE_KINDS: tuple[FixtureKind, ...] = get_args(FixtureKind)

_LABELS: dict[RoomKind, str] = {"living": "Living room", "dining": "Dining room", "other": "Room"}


def label_of(kind: RoomKind) -> str:
    return _LABELS.get(kind, kind.capitalize())


@dataclass(frozen=True)
class Use:
    """What one part of an open plan is for."""

    kind: RoomKind
    at: Point

    def moved(self, by: Similarity) -> Self:
        return replace(self, at=by.point(self.at))


@dataclass(frozen=True)
class Fixture:
    kind: FixtureKind
    outline: Outline  # on the floor
    direction: Number | None = None  # that it faces, or that stairs climb: radians, counter-clockwise from +x
    leads: Literal["up", "down"] | None = None  # of stairs, from this room's floor

    def moved(self, by: Similarity) -> Self:
        direction = None if self.direction is None else self.direction + by.turn
        return replace(self, outline=outline_of(by(self.outline)), direction=direction)
