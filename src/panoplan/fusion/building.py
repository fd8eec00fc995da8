"""Make a plan's rooms into one building."""

from collections.abc import Iterator
from dataclasses import replace

from panoplan.fusion.aside import loose_groups
from panoplan.fusion.neighbours import with_shared_doors
from panoplan.plan.plan import Plan


def as_building(plan: Plan) -> Plan:
    """A door between two rooms is in both, with one id."""
    rooms = list(plan.rooms)
    for block in _blocks(plan):
        for index, layout in zip(block, with_shared_doors([rooms[index].layout for index in block]), strict=True):
            rooms[index] = replace(rooms[index], layout=layout)
    return replace(plan, rooms=tuple(rooms))


def _blocks(plan: Plan) -> Iterator[list[int]]:
    """The rooms that lie together: each storey's placed ones, and each loose group."""
    for storey in range(len(plan.storeys)):
        yield [index for index, room in enumerate(plan.rooms) if room.storey == storey and room.placement != "loose"]
    yield from (members for _, members in loose_groups(plan))
