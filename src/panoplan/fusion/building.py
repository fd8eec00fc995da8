"""Make a plan's rooms into one building."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from panoplan.fusion.aside import loose_groups
from panoplan.fusion.doors import with_shared_doors
from panoplan.fusion.fitting import fitted_together
from panoplan.fusion.suspects import without_suspects
from panoplan.fusion.unsurveyed import unsurveyed_in
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room
from panoplan.registration.view import View


def as_building(plan: Plan) -> Plan:
    """Both steps, after an edit. What a person left stays as it is, and ranges are left to be worked out."""
    return finished(joined(plan))


def joined(plan: Plan, views: Iterable[View] = ()) -> Plan:
    """With its rooms fitted together, and each door between two of them in both."""
    by_photo = {view.photo: view for view in views}
    return _by_block(plan, lambda rooms: with_shared_doors(fitted_together(rooms), by_photo))


def finished(plan: Plan) -> Plan:
    """Once its rooms' kinds and fixtures are known: without false openings, and with its unsurveyed spaces."""
    plan = _by_block(plan, without_suspects)
    storeys = (
        replace(storey, unsurveyed=unsurveyed_in([plan.rooms[index] for index in block]))
        for storey, block in zip(plan.storeys, _blocks(plan), strict=False)
    )
    return replace(plan, storeys=tuple(storeys))


def _by_block(plan: Plan, change: Callable[[list[Room]], Sequence[Room]]) -> Plan:
    rooms = dict(enumerate(plan.rooms))
    for block in filter(None, _blocks(plan)):
        rooms |= zip(block, change([rooms[index] for index in block]), strict=True)
    return replace(plan, rooms=tuple(rooms.values()))


def _blocks(plan: Plan) -> Iterator[list[int]]:
    """The rooms that lie together: each storey's placed ones, and then each loose group."""
    for storey in range(len(plan.storeys)):
        yield [index for index, room in enumerate(plan.rooms) if room.storey == storey and room.placement != "loose"]
    yield from (members for _, members in loose_groups(plan))
