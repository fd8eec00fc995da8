"""A home's rooms in one level frame, in metres."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, count
from pathlib import Path
from statistics import median
from typing import Annotated, Self, TypeAlias

from msgspec import Meta

from panoplan.geometry.similarity import Number, Outline, Share, Similarity, outline_of
from panoplan.plan.camera import Camera
from panoplan.plan.contents import label_of
from panoplan.plan.exportable import Exportable
from panoplan.plan.room import Room, ScaleSource


@dataclass(frozen=True)
class Unplaced:
    photo: Path
    reason: str


@dataclass(frozen=True)
class Storey:
    name: str = ""
    elevation: Number = 0.0  # of its floor, over the lowest storey's. Its rooms' heights are from that floor
    unsurveyed: tuple[Outline, ...] = ()  # spaces that rooms enclose, but that no photo enters

    def moved(self, by: Similarity) -> Self:
        unsurveyed = tuple(outline_of(by(outline)) for outline in self.unsurveyed)
        return replace(self, elevation=by.scale * self.elevation, unsurveyed=unsurveyed)


@dataclass(frozen=True)
class Suggestion:
    """A place where a group of rooms may belong."""

    move: Similarity  # from where they are drawn
    probability: Share
    storey: Annotated[int, Meta(ge=0)] = 0


@dataclass(frozen=True)
class Group:
    """Rooms that fit together, but whose place in the plan is guessed or unknown."""

    rooms: tuple[str, ...]  # ids
    probability: Share = 0.0  # that they are where they are drawn
    suggestions: tuple[Suggestion, ...] = ()  # the likeliest first

    def moved(self, by: Similarity) -> Self:
        suggestions = (replace(each, move=by @ each.move @ by.inverse()) for each in self.suggestions)
        return replace(self, suggestions=tuple(suggestions))


@dataclass(frozen=True, eq=False)
class Removed:
    """A room that a person deleted, which fusing again must not bring back."""

    id: str
    floor: Outline
    storey: int = 0
    cameras: tuple[Camera, ...] = ()

    def moved(self, by: Similarity) -> Self:
        return replace(self, floor=outline_of(by(self.floor)), cameras=tuple(each.moved(by) for each in self.cameras))


@dataclass(frozen=True, eq=False, repr=False)
class Plan(Exportable):
    """A door between two rooms is an opening in the wall of each, and the two face each other."""

    rooms: tuple[Room, ...]
    unplaced: tuple[Unplaced, ...] = ()  # photos that were refused, and those of loose rooms
    warnings: tuple[str, ...] = ()
    storeys: tuple[Storey, ...] = (Storey(),)  # from the lowest
    groups: tuple[Group, ...] = ()
    title: str = ""
    north: float | None = None  # radians, counter-clockwise from +x
    removed: tuple[Removed, ...] = ()
    outside: tuple[Camera, ...] = ()  # photos that show no room. They have no place, and only the tour shows them

    def __post_init__(self) -> None:
        object.__setattr__(self, "rooms", tuple(_identified(self.rooms)))

    @classmethod
    def of(cls, subject: "Subject") -> "Plan":
        """A room is a plan of one room, which goes by the room's name or else its photo's."""
        if isinstance(subject, Plan):
            return subject
        title = subject.name or (subject.photo.name if subject.photo else label_of(subject.kind))
        name = subject.name or (subject.photo.stem if subject.photo and subject.kind == "other" else "")
        return cls((replace(subject, name=name, storey=0, placement="matched"),), title=title)

    @cached_property
    def cameras(self) -> tuple[Camera, ...]:
        return tuple(sorted((camera for room in self.rooms for camera in room.cameras), key=lambda each: each.order))

    @property
    def scale_from(self) -> ScaleSource:
        return self.rooms[0].scale_from

    @property
    def camera_height(self) -> float:
        """The median, of the cameras that are not loose."""
        heights = [camera.position[2] for camera in self.cameras if camera.placement != "loose"]
        return float(median(heights or [self.rooms[0].camera_height]))

    @property
    def area(self) -> float:
        """Of the floors indoors. Loose rooms are left out, since they may lie over others or be of another home."""
        return sum(room.area for room in self.rooms if room.placement != "loose" and room.kind != "outdoors")

    @property
    def loose_area(self) -> float:
        return sum(room.area for room in self.rooms if room.placement == "loose" and room.kind != "outdoors")

    @cached_property
    def names(self) -> tuple[str, ...]:
        """What each room is shown as: its name, or its kind, numbered where there are several, or else its index."""
        taken = {room.name.casefold() for room in self.rooms}
        alike = Counter(room.kind for room in self.rooms if not room.name)
        names = [room.name for room in self.rooms]
        for index, room in sorted(enumerate(self.rooms), key=lambda pair: pair[1].storey):
            if not room.name and room.kind == "other":
                names[index] = f"Room {index}" if self.rooms[1:] else "Room"
            elif not room.name:
                label = label_of(room.kind)
                choices = (f"{label} {n}" if n else label for n in count(int(alike[room.kind] > 1)))
                names[index] = next(name for name in choices if name.casefold() not in taken)
                taken.add(names[index].casefold())
        return tuple(names)

    @cached_property
    def first_walls(self) -> tuple[int, ...]:
        """The number of each room's first wall. Walls are numbered on through the rooms, as --wall takes them."""
        return tuple(accumulate((len(room.floor) for room in self.rooms[:-1]), initial=0))

    def with_cameras(self, cameras: Iterable[Camera]) -> Self:
        """In place of its own, in this order, each in the room whose index it has."""
        ordered = [replace(camera, order=order) for order, camera in enumerate(cameras)]
        rooms = (replace(r, cameras=tuple(c for c in ordered if c.room == i)) for i, r in enumerate(self.rooms))
        return replace(self, rooms=tuple(rooms))

    def moved(self, by: Similarity) -> Self:
        return replace(
            self,
            rooms=tuple(room.moved(by) for room in self.rooms),
            storeys=tuple(storey.moved(by) for storey in self.storeys),
            groups=tuple(group.moved(by) for group in self.groups),
            north=None if self.north is None else self.north + by.turn,
            removed=tuple(each.moved(by) for each in self.removed),
        )

    def __repr__(self) -> str:
        counts = f"rooms={len(self.rooms)}, cameras={len(self.cameras)}, unplaced={len(self.unplaced)}"
        return f"Plan(area={self.area:.2f}, {counts}, scale_from={self.scale_from!r})"


Subject: TypeAlias = Room | Plan  # what can be saved or exported


def _identified(rooms: tuple[Room, ...]) -> Iterator[Room]:
    """Each room and opening with an id, which is its old one if it had one, and each camera with its room's index."""
    room_ids = unused_ids("r", (room.id for room in rooms))
    opening_ids = unused_ids("o", (opening.id for room in rooms for opening in room.layout.openings))
    taken = {""}
    for index, room in enumerate(rooms):
        id = next(room_ids) if room.id in taken else room.id
        taken.add(id)
        openings = tuple(each if each.id else replace(each, id=next(opening_ids)) for each in room.layout.openings)
        cameras = tuple(replace(camera, room=index) for camera in room.cameras)
        yield replace(room, id=id, layout=replace(room.layout, openings=openings), cameras=cameras)


def unused_ids(prefix: str, ids: Iterable[str]) -> Iterator[str]:
    taken = set(ids)
    return (id for number in count() if (id := f"{prefix}{number}") not in taken)
