"""The walls between rooms, and the doors and windows that either side has in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from panoplan.fusion.faces import Faces
from panoplan.geometry.layout import Opening
from panoplan.plan.room import Room


@dataclass(frozen=True, eq=False)
class Partition:
    """Two faces of one wall. A place `s` along the first is at `origin - s` along the second."""

    rooms: tuple[int, int]
    walls: tuple[int, int]
    origin: float
    span: tuple[float, float]  # along the first

    def turned(self, opening: Opening, side: int) -> Opening:
        """On that side's face, from the other's."""
        start, end = max(self.origin - opening.end, 0), self.origin - opening.start
        hinge = opening.hinge and ("start" if opening.hinge == "end" else "end")
        swing = opening.swing and ("in" if opening.swing == "out" else "out")
        return replace(opening, wall=self.walls[side], start=start, end=end, hinge=hinge, swing=swing)


@dataclass(frozen=True, eq=False)
class Hole:
    """What either side of a partition has at one place."""

    partition: Partition
    own: tuple[tuple[int, Opening], ...]  # each with its side
    as_first: tuple[Opening, ...]  # the same, on the first face

    @property
    def sides(self) -> set[int]:
        return {side for side, _ in self.own}

    @property
    def is_window(self) -> bool:
        return all(opening.kind == "window" for opening in self.as_first)


def partitions_of(rooms: Sequence[Room]) -> Iterator[Partition]:
    faces = Faces([room.floor for room in rooms])
    pairs = faces.backing[faces.room[faces.backing.one] != faces.room[faces.backing.other]]
    for one, other, (start, end) in zip(pairs.one, pairs.other, pairs.span.tolist(), strict=True):
        ends, walls = ((int(each[one]), int(each[other])) for each in (faces.room, faces.wall))
        origin = float((faces.ends[other, 0] - faces.ends[one, 0]) @ faces.along[one])
        yield Partition(ends, walls, origin, (start, end))


def holes_of(rooms: Sequence[Room]) -> Iterator[Hole]:
    for partition in partitions_of(rooms):
        ends, walls, (start, end) = partition.rooms, partition.walls, partition.span
        found = [
            (side, opening, partition.turned(opening, 0) if side else opening)
            for side in (0, 1)
            for opening in rooms[ends[side]].layout.openings
            if opening.wall == walls[side]
        ]
        found = [each for each in found if start < (each[2].start + each[2].end) / 2 < end]
        found.sort(key=lambda each: (each[2].kind == "window", each[2].start - each[2].end))
        while found:
            first = found[0][2]
            same = [each for each in found if each[2].start < first.end and first.start < each[2].end]
            found = [each for each in found[1:] if each not in same]
            if same:
                yield Hole(partition, tuple(each[:2] for each in same), tuple(each[2] for each in same))


def with_openings(room: Room, openings: Sequence[Opening]) -> Room:
    if list(room.layout.openings) == list(openings) and all(
        old.id == new.id for old, new in zip(room.layout.openings, openings, strict=True)
    ):
        return room
    ordered = sorted(openings, key=lambda opening: (opening.wall, opening.start))
    return replace(room, layout=replace(room.layout, openings=tuple(ordered)))
