"""Doors and windows that a photo shows, but that the building speaks against."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import shapely

from panoplan.fusion.partitions import Hole, holes_of, with_openings
from panoplan.fusion.unsurveyed import looks_on, unsurveyed_in
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Opening
from panoplan.geometry.sphere import angles_of, column_of, row_of
from panoplan.geometry.surfaces import Surface
from panoplan.plan.camera import Camera
from panoplan.plan.contents import FixtureKind
from panoplan.plan.fabric import wall_axes
from panoplan.plan.reshaping import ends_of
from panoplan.plan.room import Room
from panoplan.registration.view import View

GLANCING = np.cos(np.radians(72))  # a wall that is seen at more of a slant may hide a door
IN_DOORWAY = 0.3  # metres
FAINT, LIKELY = 0.15, 0.5  # the probability of a door in a photo that does not deny one, and in one that shows it
HAVE_DOORS: tuple[FixtureKind, ...] = "wardrobe", "shower", "bath", "fridge"
IN_FRONT = 0.35  # metres from a wall


def without_suspects(rooms: Sequence[Room]) -> list[Room]:
    """Without the openings that a building cannot have.

    A window is a mirror, a screen or a curtain if a closet lies behind it, or a room that shows none. A second way out
    that leads to no known room, and has a wardrobe or a shower in front of it, is their door.
    """
    false = [set[str]() for _ in rooms]
    for hole in holes_of(rooms):
        ends = hole.partition.rooms
        indoors = all(rooms[room].kind != "outdoors" for room in ends)
        if hole.is_window and len(hole.sides) == 1 and indoors and not _rests_on_a_guess(hole, rooms):
            false[ends[hole.own[0][0]]] |= {opening.id for _, opening in hole.own}
    ids = [opening.id for room in rooms for opening in room.layout.openings]
    sure = [room for room in rooms if room.placement != "guessed"]
    closets = shapely.union_all([shapely.Polygon(outline) for outline in unsurveyed_in(sure)])
    for room, its in zip(rooms, false, strict=True):
        its |= {each.id for each in room.layout.openings if each.kind == "window" and looks_on(room, each, closets)}
        doors = [each for each in room.layout.openings if each.kind != "window"]
        its |= {each.id for each in doors if len(doors) > 1 and ids.count(each.id) == 1 and _is_blocked(room, each)}
    return [
        room if room.keeps("openings") else with_openings(room, [o for o in room.layout.openings if o.id not in its])
        for room, its in zip(rooms, false, strict=True)
    ]


def is_suspect(hole: Hole, rooms: Sequence[Room], views: Mapping[Path, View]) -> bool:
    """Only one side has it, though a photo on the other looks straight at the place, and none was taken in it."""
    if len(hole.sides) == 2 or _rests_on_a_guess(hole, rooms):
        return False
    side, opening = hole.own[0]
    here, there = (rooms[hole.partition.rooms[each]] for each in (side, 1 - side))
    out = wall_axes(there.layout)[1][hole.partition.walls[1 - side]]
    jambs = ends_of(there.layout, hole.partition.turned(opening, 1 - side))
    middle = jambs.mean(0) - 0.02 * out
    if any(np.linalg.norm(each.position[:2] - middle) < IN_DOORWAY for each in (*here.cameras, *there.cameras)):
        return False
    facing = [
        camera
        for camera in there.cameras
        if (middle - camera.position[:2]) @ out > GLANCING * np.linalg.norm(middle - camera.position[:2])
        and shapely.Polygon(there.floor).contains(shapely.LineString([camera.position[:2], middle]))
    ]
    shown = [_door_probability(views[each.photo], each, jambs, opening.top) for each in facing if each.photo in views]
    return bool(facing) and max(shown, default=0) < (LIKELY if may_be_a_leaf(here, opening) else FAINT)


def may_be_a_leaf(room: Room, opening: Opening) -> bool:
    """That of a door round the corner, which stands open against this wall."""
    ends = ends_of(room.layout, opening)
    doors = (each for each in room.layout.openings if each.kind == "door" and each.wall != opening.wall)
    return any(np.linalg.norm(ends_of(room.layout, each)[:, None] - ends, axis=2).min() < IN_DOORWAY for each in doors)


def _rests_on_a_guess(hole: Hole, rooms: Sequence[Room]) -> bool:
    """A guess can be undone, so it takes nothing away."""
    return any(rooms[room].placement == "guessed" for room in hole.partition.rooms)


def _door_probability(view: View, camera: Camera, jambs: Floats, top: float) -> float:
    across, up = np.meshgrid(np.linspace(0.15, 0.85, 5), np.linspace(0.3, 0.9, 5) * top)
    points = np.dstack([jambs[0] + across[..., None] * (jambs[1] - jambs[0]), up])
    longitudes, latitudes = angles_of((points - camera.position) @ camera.photo_to_plan @ view.photo_to_level.T)
    surfaces = view.estimate.surfaces
    rows, columns = np.rint([row_of(latitudes, len(surfaces)), column_of(longitudes, surfaces.shape[1])]).astype(int)
    return float(surfaces[rows, columns % surfaces.shape[1]][..., [Surface.DOOR, Surface.OPENING]].sum(-1).mean())


def _is_blocked(room: Room, door: Opening) -> bool:
    before = shapely.LineString(ends_of(room.layout, door) - IN_FRONT * wall_axes(room.layout)[1][door.wall])
    fixtures = [shapely.Polygon(each.outline).buffer(0) for each in room.fixtures if each.kind in HAVE_DOORS]
    return bool((before & shapely.union_all(fixtures)).length > before.length / 2) if fixtures else False
