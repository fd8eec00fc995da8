"""Walls, doors, windows and cameras, as a plan shows them."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import shapely

from panoplan.drawing.marks import FAINT, INK, Pen, Stroke
from panoplan.geometry.arrays import Floats
from panoplan.plan.camera import Camera
from panoplan.plan.fabric import MIN_THICKNESS, Aperture, Fabric, polygons_in
from panoplan.plan.plan import Plan

OPENING_COLOURS = {"door": "#d9730d", "window": "#1c86c8", "opening": "#8a63d2"}
FLOOR = Pen("floor", None, fill="#f6f3ec")
WALL = Pen("wall", INK, 0.02, fill=INK)
UNSEEN_WALL = Pen("unseen", INK, 0.16, dashed=True)
LEAF, SWING = Pen("door", INK, 0.12), Pen("door", FAINT, 0.05)
WINDOW = Pen("window", OPENING_COLOURS["window"], 0.07, "#ffffff")
LINTEL = Pen("opening", FAINT, 0.06, dashed=True)
CAMERA = Pen("camera", "#2f8f6b", 0.08, "#ffffff")
WIDEST_LEAF = 1.2  # metres


def draw_walls(plan: Plan, fabric: Fabric) -> Iterator[Stroke]:
    solid = shapely.union_all([slab.footprint for slab in fabric.slabs if plan.rooms[slab.room].seen[slab.wall]])
    solid = solid.buffer(1e-4, join_style="mitre").buffer(-1e-4, join_style="mitre")  # closes cracks between slabs
    for part in polygons_in(solid - shapely.union_all([aperture.cut for aperture in fabric.apertures])):
        outer, *holes = (shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(part.simplify(1e-4)))
        yield Stroke(outer, WALL, True, tuple(holes))
    for room in plan.rooms:
        faces = np.stack([room.floor, np.roll(room.floor, -1, 0)], 1)[~np.array(room.seen)]
        for run in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(list(faces)))):
            yield Stroke(shapely.get_coordinates(run), UNSEEN_WALL)


def draw_apertures(plan: Plan, fabric: Fabric) -> Iterator[list[Stroke]]:
    """The strokes of each."""
    doors = Counter(room for aperture in fabric.apertures if aperture.kind != "window" for room, _ in aperture.walls)
    for aperture in fabric.apertures:
        spare = max(MIN_THICKNESS - aperture.depth, 0) / 2
        frame = aperture.footprint(-spare, aperture.depth + spare)
        if aperture.kind == "window":
            yield [Stroke(frame, WINDOW, True), Stroke(aperture.ends + aperture.out * aperture.depth / 2, WINDOW)]
        elif aperture.kind == "opening":
            yield [Stroke(frame[:2], LINTEL), Stroke(frame[2:], LINTEL)]
        else:  # a door opens away from the hall, which is the room with more doors
            sides = sorted(enumerate(aperture.walls), key=lambda side: doors[side[1][0]])
            swings = (_swing(aperture, side == 1, plan.rooms[room].floor) for side, (room, _) in sides)
            shut = [Stroke(frame, SWING, True), Stroke(aperture.ends + aperture.out * aperture.depth / 2, LEAF)]
            yield next(filter(None, swings), shut)


def _swing(door: Aperture, far_side: bool, floor: Floats) -> list[Stroke]:
    """Hinged at the end nearer a corner, or at both. Nothing, where there is no room for it."""
    ends, inward = (door.ends + door.out * door.depth, door.out) if far_side else (door.ends, -door.out)
    ends = ends[np.argsort(np.linalg.norm(ends[:, None] - floor, axis=2).min(1).round(3), kind="stable")]
    leaves, turn = 1 + (door.width > WIDEST_LEAF), np.linspace(0, np.pi / 2, 17)[:, None]
    strokes, room = [], shapely.Polygon(floor).buffer(0.1)
    for hinge, jamb in (ends, ends[::-1])[:leaves]:
        arc = hinge + (np.cos(turn) * (jamb - hinge) + np.sin(turn) * inward * door.width) / leaves
        if door.width > 2 * WIDEST_LEAF or not room.contains(shapely.LineString(arc)):
            return []
        strokes += [Stroke(arc, SWING), Stroke(np.array([hinge, arc[-1]]), LEAF)]
    return strokes


def draw_camera(camera: Camera, letter: float) -> list[Stroke]:
    """A ring, with a line towards the middle of the photo."""
    turn, at = np.linspace(0, 2 * np.pi, 16, endpoint=False), camera.position[:2]
    return [
        Stroke(at + np.outer([0, 0.8 * letter], camera.photo_to_plan[:2, 1]), CAMERA),
        Stroke(at + 0.3 * letter * np.column_stack([np.cos(turn), np.sin(turn)]), CAMERA, closed=True),
    ]
