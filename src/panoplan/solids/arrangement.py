"""Where a plan's rooms stand in three dimensions, and what they are called there."""

from dataclasses import replace

import numpy as np
import shapely

from panoplan.drawing.words import printable, storey_names
from panoplan.geometry.similarity import Similarity
from panoplan.plan.plan import Plan

GAP = 1.5  # metres between the building and its loose rooms
MARKS = {"guessed": "place guessed", "loose": "not placed"}


def set_apart(plan: Plan) -> Plan:
    """With its loose rooms clear of the whole building. Beside their own storey, they may be over or under another."""
    placed = [room.floor for room in plan.rooms if room.placement != "loose"]
    if not placed:
        return plan
    building, rooms = shapely.MultiPoint(np.vstack(placed)).envelope, list(plan.rooms)
    for storey in range(len(plan.storeys)):
        loose = [index for index, room in enumerate(rooms) if (room.storey, room.placement) == (storey, "loose")]
        if loose and (box := shapely.MultiPoint(np.vstack([rooms[i].floor for i in loose])).envelope).dwithin(
            building, 1
        ):
            move = Similarity(shift=(building.bounds[2] + GAP - box.bounds[0], 0))
            for index in loose:
                rooms[index] = rooms[index].moved(move)
    return replace(plan, rooms=tuple(rooms))


def marked_name(plan: Plan, room: int) -> str:
    mark = MARKS.get(plan.rooms[room].placement)
    return printable(plan.names[room])[:200] + (f" ({mark})" if mark else "")


def groups_of(plan: Plan, room: int) -> tuple[str, ...]:
    """Its storey, if there are several, and within that the loose rooms' group."""
    storey = [printable(storey_names(plan)[plan.rooms[room].storey])] if plan.storeys[1:] else []
    return (*storey, "Not placed") if plan.rooms[room].placement == "loose" else tuple(storey)


def facts_of(plan: Plan, index: int) -> dict[str, str | int]:
    room = plan.rooms[index]
    return {"room": room.id, "kind": room.kind, "storey": room.storey, "placement": room.placement}
