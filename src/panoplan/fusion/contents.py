"""Each room's kind, fixtures, doors and ceiling, from all of its views."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from panoplan.geometry.layout import Opening
from panoplan.geometry.pose import heading_of
from panoplan.inference.contents.doors import lacks_leaf
from panoplan.inference.contents.room import with_contents
from panoplan.inference.contents.sight import Sight
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room
from panoplan.registration.view import View

SHUT_OFF = "bedroom", "bathroom", "outdoors"  # which have a door, even if no photo shows its leaf


class _Face(NamedTuple):
    """One side of an opening."""

    room: Room
    opening: Opening
    sights: Sequence[Sight]


def recognised(plan: Plan, views: Iterable[View]) -> Plan:
    """The plan's cameras say where the views stand."""
    by_photo = {view.photo: view for view in views}
    sights = [list(_sights_of(room, by_photo)) for room in plan.rooms]
    rooms, faces = list(map(with_contents, plan.rooms, sights)), defaultdict[str, list[_Face]](list)
    for room, its in zip(rooms, sights, strict=True):
        for opening in room.layout.openings:
            faces[opening.id].append(_Face(room, opening, [sight for sight in its if sight.is_inside]))
    openings = {(face.room, id): _agreed(face, both) for id, both in faces.items() for face in both}
    layouts = (replace(r.layout, openings=tuple(openings[r, each.id] for each in r.layout.openings)) for r in rooms)
    return replace(plan, rooms=tuple(replace(room, layout=layout) for room, layout in zip(rooms, layouts, strict=True)))


def _sights_of(room: Room, views: Mapping[Path, View]) -> Iterator[Sight]:
    for camera in room.cameras:
        if recognition := (view := views[camera.photo]).estimate.recognition:
            heading = heading_of(camera.photo_to_plan @ view.photo_to_level.T)
            yield Sight(recognition, room.layout, camera.position, heading)


def _agreed(face: _Face, both: Sequence[_Face]) -> Opening:
    """The two faces of a door have one leaf, which is best seen from the room that it swings into.

    From one side, a cased passage looks like a door that is swung away. It is a passage if neither side shows a leaf.
    """
    if face.opening.kind == "window" or len(both) != 2:
        return face.opening
    behind = both[both[0] is face].room.kind
    opening = replace(
        face.opening, leads_to="closet" if behind == "storage" else "outside" if behind == "outdoors" else "room"
    )
    if opening.kind != "door":
        return opening
    if all(each.room.kind not in SHUT_OFF and lacks_leaf(each.opening, each.room.layout, each.sights) for each in both):
        return replace(opening, kind="opening", mechanism=None, hinge=None, swing=None)
    best = max(
        both, key=lambda each: (each.opening.swing == "in", bool(each.opening.swing), bool(each.opening.mechanism))
    )
    if best is face:
        return opening
    hinge, swing = best.opening.hinge, best.opening.swing
    return replace(
        opening,
        mechanism=best.opening.mechanism,
        hinge=hinge and ("start" if hinge == "end" else "end"),
        swing=swing and ("in" if swing == "out" else "out"),
    )
