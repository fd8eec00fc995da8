"""What a room is for, and where in an open plan each of its uses lies."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from panoplan.formats.recogniser import Thing
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.inference.contents.sight import Sight
from panoplan.inference.recognition import softmax
from panoplan.plan.contents import ROOM_KINDS, Fixture, RoomKind, Use

MIN_PROBABILITY = 0.3  # under which a room's kind is `other`
MIN_OUTDOORS = 0.35  # by its looks alone: any size suits it, and a room that is outdoors leaves the area
SIZE_SIGMA = 0.2  # of the logarithm of a width, outside its usual range; twice that for an area
# What marks each use, and the height in metres at which most of that is seen
MARKS: dict[RoomKind, tuple[Thing, float]] = {
    "living": (Thing.SOFA, 0.5),
    "dining": (Thing.DINING, 0.6),
    "bedroom": (Thing.BED, 0.5),
}
FURNITURE = [thing for thing in Thing if Thing.TOILET <= thing < Thing.OTHER]
NEVER_EMPTY = "dining", "office", "outdoors"  # only what is in view makes a room one of these
MIN_MARK = 0.025  # steradians
MIN_OPEN_PLAN, MIN_APART = 16.0, 1.5  # m², and metres between two uses


class Usual(NamedTuple):
    """What rooms of one kind are like. This tells empty rooms apart, which all look the same."""

    area: tuple[float, float]  # m²
    width: tuple[float, float]  # metres, of the largest circle on its floor
    window: float  # the share that have one, or a door to the outside
    passage: float  # that have an opening with no door
    ways: tuple[float, float, float]  # that have one way in, two, and more
    prior: float = 1.0  # how much more common they are in homes than in the recogniser's renders


USUAL: dict[RoomKind, Usual] = {
    "bedroom": Usual((6, 26), (2.2, 4.8), 0.92, 0.15, (0.45, 0.35, 0.2), 1.5),
    "bathroom": Usual((1, 12), (0.8, 3), 0.45, 0.15, (0.65, 0.25, 0.1)),
    "kitchen": Usual((5.5, 80), (1.7, 8), 0.8, 0.6, (0.25, 0.35, 0.4)),
    "living": Usual((16, 120), (3.2, 10), 0.95, 0.7, (0.25, 0.35, 0.4)),
    "dining": Usual((8, 60), (2.5, 7), 0.85, 0.75, (0.15, 0.35, 0.5)),
    "office": Usual((4, 18), (1.8, 4), 0.85, 0.2, (0.55, 0.3, 0.15), 0.15),
    "hall": Usual((1, 18), (0.8, 2.3), 0.3, 0.55, (0.1, 0.25, 0.65)),
    "stairs": Usual((2, 10), (0.8, 2.3), 0.3, 0.6, (0.3, 0.4, 0.3)),
    "laundry": Usual((1.5, 10), (1.1, 2.8), 0.35, 0.25, (0.55, 0.3, 0.15)),
    "storage": Usual((0.5, 8), (0.6, 2.4), 0.1, 0.15, (0.85, 0.1, 0.05), 1.5),
    "garage": Usual((13, 80), (2.6, 8), 0.7, 0.2, (0.35, 0.45, 0.2), 0.5),
    "outdoors": Usual((1, 200), (0.8, 20), 0.5, 0.5, (0.33, 0.33, 0.33), 2),
    "other": Usual((1, 200), (0.8, 20), 0.5, 0.5, (0.33, 0.33, 0.33), 0.3),
}


def kind_of(layout: Layout, sights: Sequence[Sight]) -> RoomKind:
    """By its looks in each photo, and by its size and its openings."""
    walls = shapely.LinearRing(layout.floor)  # a photo from a doorway shows the next room as much as its own
    clearances = [np.clip(walls.distance(shapely.Point(sight.position[:2])), 0.1, 1) for sight in sights]
    looks = np.average([_looks(sight) for sight in sights], 0, clearances)
    area, width, window, passage, ways, prior = map(np.array, zip(*(USUAL[kind] for kind in ROOM_KINDS), strict=True))
    across = 2 * shapely.maximum_inscribed_circle(shapely.Polygon(layout.floor).buffer(0), 0.05).length
    count = sum(each.kind != "window" and each.leads_to != "closet" for each in layout.openings)
    has_window = any(each.kind == "window" or each.leads_to == "outside" for each in layout.openings)
    has_passage = any(each.kind == "opening" for each in layout.openings)
    likelihood = prior * ways[:, min(max(count, 1), 3) - 1]
    likelihood *= (window if has_window else 1 - window) * (passage if has_passage else 1 - passage)
    outdoors = ROOM_KINDS.index("outdoors")
    if np.mean([sight.recognition.kind[outdoors] for sight in sights]) < MIN_OUTDOORS:
        looks[outdoors] = -np.inf
    unusual = _outside(layout.area, area) / 4 + _outside(across, width)
    probabilities = softmax(looks + np.log(likelihood) - np.minimum(unusual, 8))
    return ROOM_KINDS[probabilities.argmax()] if probabilities.max() > MIN_PROBABILITY else "other"


def _looks(sight: Sight) -> Floats:
    """Log probabilities. The looks of an empty room say little."""
    probabilities = sight.recognition.kind
    filled = (sight.showing(*FURNITURE) * sight.solid_angles).sum() + probabilities[ROOM_KINDS.index("outdoors")]
    empty = np.interp(filled, (0.1, 0.5), (1, 0))
    return (1 - 0.6 * empty) * np.log(probabilities + 0.005) - 1.5 * empty * np.isin(ROOM_KINDS, NEVER_EMPTY)


def _outside(size: float, limits: Floats) -> Floats:
    return 0.5 * (np.log(max(size, 0.01) / np.clip(size, *limits.T)) / SIZE_SIGMA) ** 2


def uses_of(layout: Layout, kind: RoomKind, fixtures: Sequence[Fixture], sights: Sequence[Sight]) -> tuple[Use, ...]:
    """There are none unless there are several, of which one is a kitchen or the room is for living or dining."""
    uses: list[Use] = []
    if layout.area > MIN_OPEN_PLAN:
        for use in _marked(layout, fixtures, sights):
            if all(np.hypot(*np.subtract(use.at, other.at)) > MIN_APART for other in uses):
                uses.append(use)
    open_plan = kind in ("living", "dining") or any(use.kind == "kitchen" for use in uses)
    return tuple(uses) if open_plan and len(uses) > 1 else ()


def _marked(layout: Layout, fixtures: Sequence[Fixture], sights: Sequence[Sight]) -> Iterator[Use]:
    floor = shapely.Polygon(layout.floor).buffer(0)
    inner = floor.buffer(-0.6) or floor
    if units := [shapely.Polygon(each.outline) for each in fixtures if each.kind == "kitchen_units"]:
        fitted = shapely.union_all(units)
        yield _use("kitchen", fitted.convex_hull.centroid, inner - fitted.buffer(0.5) or inner)
    for kind, (thing, height) in MARKS.items():
        points, weights = map(np.concatenate, zip(*(_seen_at(sight, thing, height) for sight in sights), strict=True))
        if weights.sum() > MIN_MARK * len(sights) ** 0.5:
            middle = np.quantile(points, 0.5, axis=0, weights=weights, method="inverted_cdf")
            yield _use(kind, shapely.Point(middle), inner)


def _use(kind: RoomKind, near: shapely.Point, within: shapely.Geometry) -> Use:
    x, y = shapely.shortest_line(within, near).coords[0]
    return Use(kind, (x, y))


def _seen_at(sight: Sight, thing: Thing, height: float) -> tuple[Floats, Floats]:
    """Where each cell that shows the thing would be at this height, and its solid angle."""
    rows, columns = np.nonzero(sight.showing(thing) > 0.5)
    ranges = (sight.position[2] - height) / np.tan(-sight.latitudes[rows, 0]).clip(0.05)
    ranges = np.minimum(ranges, sight.wall_ranges[columns])
    return sight.position[:2] + ranges[:, None] * sight.rays[columns], sight.solid_angles[rows, 0]
