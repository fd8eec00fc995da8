"""Each room's kind, fixtures, doors and ceiling, from all of its views."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from panoplan.geometry.layout import Opening
from panoplan.geometry.pose import heading_of
from panoplan.inference.contents.room import with_contents
from panoplan.inference.contents.sight import Sight
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room
from panoplan.registration.view import View
from panoplan.runtime.threads import map_on_cores


def recognised(plan: Plan, views: Iterable[View]) -> Plan:
    """The plan's cameras say where the views stand."""
    by_photo = {view.photo: view for view in views}

    def filled(room: Room) -> Room:
        sights = [
            Sight(recognition, room.layout, camera.position, heading_of(camera.photo_to_plan @ view.photo_to_level.T))
            for camera in room.cameras
            if (recognition := (view := by_photo[camera.photo]).estimate.recognition)
        ]
        return with_contents(room, sights)

    return replace(plan, rooms=_with_doors_agreed(list(map_on_cores(filled, plan.rooms))))


def _with_doors_agreed(rooms: Sequence[Room]) -> tuple[Room, ...]:
    """The two faces of a door have one leaf, which is best seen from the room that it swings into."""
    faces = defaultdict[str, list[tuple[Room, Opening]]](list)
    for room in rooms:
        for opening in room.layout.openings:
            faces[opening.id].append((room, opening))

    def agreed(room: Room, opening: Opening) -> Opening:
        both = faces[opening.id]
        if opening.kind == "window" or len(both) != 2:
            return opening
        behind = both[both[0][0] is room][0].kind
        opening = replace(
            opening, leads_to="closet" if behind == "storage" else "outside" if behind == "outdoors" else "room"
        )
        seen_in, best = max(
            both, key=lambda face: (face[1].swing == "in", bool(face[1].swing), bool(face[1].mechanism))
        )
        if seen_in is room or opening.kind != "door":
            return opening
        return replace(
            opening,
            mechanism=best.mechanism,
            hinge=best.hinge and ("start" if best.hinge == "end" else "end"),
            swing=best.swing and ("in" if best.swing == "out" else "out"),
        )

    return tuple(
        replace(room, layout=replace(room.layout, openings=tuple(agreed(room, each) for each in room.layout.openings)))
        for room in rooms
    )
