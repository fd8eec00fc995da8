"""Give a room another floor, and keep what belongs to its walls."""

from dataclasses import replace

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, Opening, wall_ends
from panoplan.plan.fabric import wall_axes
from panoplan.plan.matching import same_wall
from panoplan.plan.plan import unused_ids
from panoplan.plan.ranges import uncertainty_after_edit
from panoplan.plan.room import Room
from panoplan.plan.uncertainty import Ranges

SAME_WALL = 0.6  # metres, by which a wall may have moved


def with_floor(room: Room, floor: Floats) -> Room:
    """Its ranges are left to be worked out."""
    if np.array_equal(floor, room.floor):
        return room
    layout = replace(room.layout, floor=floor)
    sources = [_wall_at(room.layout, ends) for ends in wall_ends(floor)]
    unused = unused_ids("w", room.wall_ids)
    after = replace(
        room,
        layout=replace(layout, openings=carried_openings(room.layout, layout)),
        ranges=Ranges.around(layout),
        seen=tuple(source is not None and room.seen[source] for source in sources),
        wall_ids=tuple(
            next(unused) if source is None or source in sources[:wall] else room.wall_ids[source]
            for wall, source in enumerate(sources)
        ),
    )
    known = (same_wall(room, each, after) if each.of == "wall" else each for each in room.known_lengths)
    return replace(after, uncertainty=uncertainty_after_edit(room, after), known_lengths=tuple(filter(None, known)))


def carried_openings(old: Layout, new: Layout) -> tuple[Opening, ...]:
    """Those of `old` that still have a wall in `new`, each straight across from where it was."""
    carried, along = [], wall_axes(new)[0]
    for opening in old.openings:
        ends = ends_of(old, opening)
        if (wall := _wall_at(new, ends)) is not None:
            start, end = np.clip((ends - new.floor[wall]) @ along[wall], 0, new.wall_lengths[wall]).tolist()
            top = min(opening.top, new.ceiling_height)
            if end - start > (opening.end - opening.start) / 2 and top > opening.bottom:
                carried.append(replace(opening, wall=wall, start=start, end=end, top=top))
    return tuple(carried)


def ends_of(layout: Layout, opening: Opening) -> Floats:
    """On the floor, (2, 2)."""
    return layout.floor[opening.wall] + np.outer([opening.start, opening.end], wall_axes(layout)[0][opening.wall])


def _wall_at(layout: Layout, ends: Floats) -> int | None:
    """The wall that runs beside most of a stretch (2, 2), the same way."""
    (along, out), offsets = wall_axes(layout), ends[:, None] - layout.floor
    start, end = np.clip((offsets * along).sum(2), 0, layout.wall_lengths)
    apart, way = np.abs((offsets.mean(0) * out).sum(1)), along @ (ends[1] - ends[0])
    beside = (end - start) * (way > 0.9 * np.linalg.norm(ends[1] - ends[0])) * np.maximum(SAME_WALL - apart, 0)
    return int(beside.argmax()) if beside.max() > 0 else None
