"""The rooms, storeys and stops of a tour, as its scripts take them. Lengths are metres, and angles radians."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from panoplan.drawing.colours import FILLS
from panoplan.drawing.words import figure, printable, size_text
from panoplan.geometry.arrays import Floats
from panoplan.geometry.lengths import Units
from panoplan.geometry.pose import heading_of
from panoplan.geometry.sphere import column_longitudes, wrap
from panoplan.plan.camera import Camera
from panoplan.plan.contents import label_of
from panoplan.plan.fabric import polygons_in
from panoplan.plan.plan import Plan
from panoplan.plan.totals import Totals, totals_of
from panoplan.solids.arrangement import MARKS
from panoplan.solids.building import Level, leaf_of
from panoplan.solids.fixtures import outline_in_plan
from panoplan.solids.prisms import without
from panoplan.solids.walls import skyline
from panoplan.tour.routes import Mark, eye_of, marks_of

WELCOMING = {"living": 2, "dining": 1, "kitchen": 1}  # rooms to start in
RAYS, VIEW = 72, np.radians(32)  # that a room is looked round with, and about half the width of a view


def scene_of(levels: Sequence[Level], outside: Sequence[Camera], units: Units) -> dict[str, Any]:
    """There is a stop for each camera, in their order, and then one for each photo that shows no room."""
    plan, marks = levels[0].plan, marks_of(levels)
    views = [_best_view(levels[plan.rooms[camera.room].storey], index) for index, camera in enumerate(plan.cameras)]
    stops = [_stop(levels, index, heading, marks[index]) for index, (heading, _) in enumerate(views)]
    stops += [
        {"name": "Outside", "room": None, "turn": np.eye(3).ravel().tolist(), "heading": 0, "marks": []}
        for _ in outside
    ]
    taken: set[str] = set()
    for number, (stop, photo) in enumerate(zip(stops, (*plan.cameras, *outside), strict=True)):
        short = (photo.photo_sha256 or "")[:6]  # which outlasts fusing again, as a number would not
        stop["id"] = short if short.isalnum() and len(short) == 6 and short not in taken else str(number + 1)
        taken.add(stop["id"])

    def welcome(index: int) -> tuple[bool, bool, int, float]:
        room = plan.rooms[plan.cameras[index].room]
        indoors = room.kind not in ("outdoors", "garage")
        return room.placement != "loose", indoors, WELCOMING.get(room.kind, 0), views[index][1]

    of_storeys, of_all = totals_of(plan, units)
    return {
        "areas": _areas(plan, of_all, units),
        "units": units,
        "estimated": plan.scale_from == "estimated",
        "first": max(range(len(views)), key=welcome, default=0),
        "storeys": [_storey(level) | {"areas": _areas(plan, of_storeys[level.storey], units)} for level in levels],
        "rooms": [_room(levels[room.storey], index, units) for index, room in enumerate(plan.rooms)],
        "stops": stops,
    }


def rounded(values: ArrayLike, digits: int = 3) -> Any:
    return (np.round(np.asarray(values, float), digits) + 0.0).tolist()


def _stop(levels: Sequence[Level], index: int, heading: float, marks: Sequence[Mark]) -> dict[str, Any]:
    plan = levels[0].plan
    camera = plan.cameras[index]
    return {
        "name": _name_at(plan, camera.room, camera.position[:2]),
        "room": camera.room,
        "position": rounded(camera.position),
        "eye": rounded(eye_of(levels[plan.rooms[camera.room].storey], index)),
        "turn": rounded(camera.photo_to_plan.ravel(), 5),
        "heading": rounded(heading),
        "marks": [{"to": m.to, "kind": m.kind, "at": rounded(m.at), "via": rounded(m.via)} for m in marks],
    }


def _name_at(plan: Plan, index: int, point: Floats) -> str:
    """In an open plan that nobody has named, that of its nearest part."""
    room = plan.rooms[index]
    use = min(room.uses, key=lambda each: np.linalg.norm(point - each.at), default=None)
    return label_of(use.kind) if use and use.kind != room.kind and not room.name else printable(plan.names[index])


def _best_view(level: Level, index: int) -> tuple[float, float]:
    """The longitude that shows most of its room, with windows and fixtures, and a score that is less beside a wall."""
    camera = level.plan.cameras[index]
    room, eye = level.plan.rooms[camera.room], eye_of(level, index)
    layout, longitudes = (
        replace(room.layout, floor=room.floor - eye),
        column_longitudes(RAYS) - heading_of(camera.photo_to_plan),
    )
    with np.errstate(invalid="ignore"):
        worth, (wall, along) = np.minimum(layout.cast(longitudes)[0], 6), layout.places(longitudes)
    for window in (opening for opening in layout.openings if opening.kind == "window"):
        worth += 1.2 * ((wall == window.wall) & (window.start < along) & (along < window.end))
    for fixture in (each for each in room.fixtures if each.kind not in ("toilet", "wardrobe")):
        worth += abs(wrap(longitudes - np.arctan2(*(np.mean(fixture.outline, 0) - eye)))) < VIEW / 2
    weights = np.exp(-0.5 * (wrap(longitudes[:, None] - longitudes) / VIEW) ** 2)
    scores = weights @ worth / weights.sum(1)
    return float(wrap(longitudes[scores.argmax()])), float(scores.max() * np.clip(worth.min(), 0.5, 1))


def _room(level: Level, index: int, units: Units) -> dict[str, Any]:
    plan, room = level.plan, level.plan.rooms[index]
    walls = [
        {
            "corner": rounded(wall.start, 4),
            "seen": bool(wall.seen),
            "top": rounded(skyline(room, number).reshape(-1, 2)) if room.kind != "outdoors" else [],
            "openings": [
                {"kind": each.kind} | {edge: rounded(getattr(each, edge)) for edge in ("start", "end", "bottom", "top")}
                for each in wall.openings
            ],
        }
        for number, wall in enumerate(room.walls)
    ]
    bare = without(level.floors[index], list(map(outline_in_plan, room.fixtures)))
    middle = _middle(bare) if bare.area else room.floor.mean(0)
    errors = [most / length - 1 for (_, most), length in zip(room.ranges.walls, room.layout.wall_lengths, strict=True)]
    return {
        "name": printable(plan.names[index]),
        "storey": room.storey,
        "placement": room.placement if room.placement in MARKS else "",
        "note": MARKS.get(room.placement, ""),
        "group": _group_of(plan, index),
        "size": size_text(plan, room, units),
        "area": figure(plan, room.area, "m²", units),
        "error": rounded(np.average(errors, weights=room.layout.wall_lengths)),
        "fill": FILLS[room.kind],
        "middle": rounded(middle),
        "parts": [
            {"name": label_of(use.kind), "middle": rounded(use.at)} for use in room.uses if use.kind != room.kind
        ],
        "walls": walls,
    }


def _middle(shape: shapely.MultiPolygon) -> Floats:
    """Its centroid, unless that is much nearer to an edge than a label need be."""
    circle = shapely.maximum_inscribed_circle(shape, 0.02)
    roomy = shape.contains(shape.centroid) and shape.boundary.distance(shape.centroid) > 0.7 * circle.length
    return shapely.get_coordinates(shape.centroid if roomy else circle)[0]


def _group_of(plan: Plan, index: int) -> int:
    """The same for rooms that are joined to each other, and -1 for those of the building."""
    room = plan.rooms[index]
    groups = (number for number, group in enumerate(plan.groups) if room.id in group.rooms)
    return next(groups, len(plan.groups) + index) if room.placement == "loose" else -1


def _areas(plan: Plan, totals: Totals, units: Units) -> list[str]:
    areas = {"of rooms" if plan.rooms[1:] else "of floor": totals.net, "not placed": totals.loose}
    return [
        f"{figure(plan, area, 'm²', units)} {what}".replace(" ", "\N{NO-BREAK SPACE}")
        for what, area in areas.items()
        if area > 0.005
    ]


def _storey(level: Level) -> dict[str, Any]:
    groups: dict[int, set[int]] = defaultdict(set)
    for room in level.rooms:
        groups[_group_of(level.plan, room)].add(room)
    layers = [{"group": group} | _layers(level, rooms, group < 0) for group, rooms in groups.items()]
    return {"name": level.name, "elevation": rounded(level.elevation), "layers": layers}


def _layers(level: Level, rooms: set[int], placed: bool) -> dict[str, str]:
    """The plan of some rooms, as the data of SVG paths."""
    apertures = [each for each in level.fabric.apertures if each.walls[0][0] in rooms]
    fixtures = [level.fixture(room, fixture) for room in sorted(rooms) for fixture in level.plan.rooms[room].fixtures]
    walls = shapely.union_all([wall.footprint for wall in level.walls if wall.slab.room in rooms])
    return {
        "unsurveyed": _path(level.unsurveyed if placed else []),
        "fixtures": _path([prism.outline for element in fixtures for prism in element.solids]),
        "walls": _path([without(walls, [each.cut for each in apertures])]),
        "windows": _path([leaf_of(each, max(each.depth - 0.03, 0.05)) for each in apertures if each.kind == "window"]),
        "doors": _path([leaf_of(each) for each in apertures if each.kind == "door" and level.beyond(each) is None]),
    }


def _path(shapes: Sequence[BaseGeometry]) -> str:
    polygons = [polygon for shape in shapes for polygon in polygons_in(shape.simplify(0.003))]
    rings = shapely.get_rings(shapely.orient_polygons(np.array(polygons, object)))
    points = (" ".join(f"{x:.3f} {y:.3f}" for x, y in ring.coords[:-1]) for ring in rings)
    return "".join(dict.fromkeys(f"M{ring}Z" for ring in points))
