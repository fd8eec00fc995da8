"""Scores of a plan against a true plan."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely

from panoplan.geometry.arrays import Floats
from panoplan.geometry.similarity import Similarity
from panoplan.metrics.iou import GRID
from panoplan.metrics.overlay import Pair, by_cameras, by_rooms, floors_of, match_rooms
from panoplan.plan.camera import Camera
from panoplan.plan.plan import Plan
from panoplan.plan.reshaping import ends_of
from panoplan.plan.room import Room

PLAIN = 0.85  # the share of its bounding box that a room fills, for it to have a width and a depth
SAME_OPENING = 0.4  # metres, from the middle of one to the other


@dataclass(frozen=True)
class RoomScore:
    """Of a true room. Errors are found less true, over true. All are None if the room was not found."""

    name: str
    found_as: str | None = None
    iou_2d: float | None = None
    size_errors: tuple[float, ...] = ()  # of width and depth, at the scale that fits the truth
    area_error: float | None = None  # at the plan's own scale, as are the next two
    in_range: bool | None = None
    range_width: float | None = None
    right_kind: bool | None = None  # None also where the true room has no kind


@dataclass(frozen=True)
class PlanScores:
    """Shares run from 0 to 1, errors are medians of absolute values, and a figure that does not apply is None."""

    photos: int  # of the true plan, or none if the plans share none
    placed_rightly: int
    sure_but_wrong: int
    guessed_wrongly: int
    iou_2d: float
    rooms_found: int
    room_iou_2d: float | None
    size_error: float | None
    scale_error: float | None
    area_error: float | None
    total_area_error: float  # signed
    coverage: float | None
    range_width: float | None
    right_kinds: float | None
    openings_f1: float | None
    rooms: tuple[RoomScore, ...]  # one for each true room indoors


@dataclass
class _Tally:
    photos: Counter[str] = field(default_factory=Counter)
    openings: Counter[tuple[str, bool]] = field(default_factory=Counter)  # by whose they are, and if the other has them
    shared_area: float = 0.0
    found_area: float = 0.0
    scales: list[float] = field(default_factory=list)
    rooms: list[RoomScore] = field(default_factory=list)


def score_plan(plan: Plan, truth: Plan) -> PlanScores:
    """Each true storey is scored by itself. Loose and outdoor rooms count on neither side."""
    tally, pairs = _Tally(), _same_photos(plan, truth)
    for storey in range(len(truth.storeys)):
        if _indoors(truth, storey):
            _score_storey(plan, truth, storey, pairs, tally)
    rooms = [room for room in tally.rooms if room.found_as]
    right, found = (_share(tally.openings[whose, True], tally.openings[whose, False]) for whose in ("own", "true"))
    return PlanScores(
        photos=sum(camera.placement != "loose" for camera in truth.cameras) if pairs else 0,
        placed_rightly=tally.photos["right"],
        sure_but_wrong=tally.photos["sure"],
        guessed_wrongly=tally.photos["guessed"],
        iou_2d=min(tally.shared_area / (tally.found_area + truth.area - tally.shared_area), 1.0),
        rooms_found=len(rooms),
        room_iou_2d=_over(np.mean, [room.iou_2d for room in rooms]),
        size_error=_over(np.median, [error for room in rooms for error in room.size_errors]),
        scale_error=_over(np.median, [1 / scale - 1 for scale in tally.scales]),
        area_error=_over(np.median, [room.area_error for room in rooms]),
        total_area_error=plan.area / truth.area - 1,
        coverage=_over(np.mean, [room.in_range for room in rooms]),
        range_width=_over(np.median, [room.range_width for room in rooms]),
        right_kinds=_over(np.mean, [room.right_kind for room in rooms]),
        openings_f1=None if found is None else 2 * (right or 0) * found / ((right or 0) + found or 1),
        rooms=tuple(tally.rooms),
    )


def _score_storey(plan: Plan, truth: Plan, storey: int, pairs: Sequence[Pair], tally: _Tally) -> None:
    """Against the storey of the plan that has most of its photos, or else the one at its place in the order."""
    pairs = [(own, right) for own, right in pairs if truth.rooms[right.room].storey == storey]
    own_storey = Counter([plan.rooms[own.room].storey for own, _ in pairs] or [storey]).most_common(1)[0][0]
    ours, theirs = _indoors(plan, own_storey), _indoors(truth, storey)
    rooms, true = [plan.rooms[index] for index in ours], [truth.rooms[index] for index in theirs]
    here = [pair for pair in pairs if plan.rooms[pair[0].room].storey == own_storey]
    if here:
        motion, inliers = by_cameras(here)
        right = {own for (own, _), inlier in zip(here, inliers, strict=True) if inlier}
        tally.photos.update(
            "right" if c in right else "guessed" if c.placement == "guessed" else "sure" for c, _ in pairs
        )
    else:
        motion = by_rooms(rooms, true) if rooms else Similarity()
    laid = [room.moved(motion) for room in rooms]
    floor = shapely.union_all(floors_of(laid))
    tally.shared_area += shapely.intersection(floor, shapely.union_all(floors_of(true)), grid_size=GRID).area
    tally.found_area += floor.area
    tally.scales += [motion.scale] * (motion.scale != 1)

    matches = match_rooms(laid, true)
    scores = {
        j: _room_score(rooms[i], laid[i], true[j], iou, (truth.names[theirs[j]], plan.names[ours[i]]))
        for i, j, iou in matches
    }
    tally.rooms += [scores.get(j) or RoomScore(truth.names[index]) for j, index in enumerate(theirs)]
    openings = {"own": [laid[i] for i, _, _ in matches], "true": [true[j] for _, j, _ in matches]}
    for whose, others in (("own", true), ("true", laid)):
        tally.openings.update((whose, has) for has in _also_in(_openings(openings[whose]), _openings(others)))


def _room_score(stated: Room, laid: Room, true: Room, iou: float, names: tuple[str, str]) -> RoomScore:
    x, y = true.layout.edges[true.layout.wall_lengths.argmax()]
    size, true_size = (np.ptp(Similarity(-float(np.arctan2(y, x)))(room.floor), axis=0) for room in (laid, true))
    least, most = stated.area_range
    return RoomScore(
        *names,
        iou_2d=iou,
        size_errors=tuple((size / true_size - 1).tolist()) if true.area > PLAIN * true_size.prod() else (),
        area_error=stated.area / true.area - 1,
        in_range=least - GRID <= true.area <= most + GRID,
        range_width=(most - least) / true.area,
        right_kind=None if true.kind == "other" else stated.kind in (true.kind, *(use.kind for use in true.uses)),
    )


def _same_photos(plan: Plan, truth: Plan) -> list[Pair]:
    """Placed cameras, paired by their photos' content, or else by as much of their paths' ends as tells them apart."""
    keys: list[Callable[[Camera], object]] = [
        lambda camera: camera.photo_sha256,
        lambda camera: camera.photo.stem.casefold(),
        lambda camera: (camera.photo.parent.name.casefold(), camera.photo.stem.casefold()),
    ]
    pairs: dict[Camera, Camera] = {}
    for key in keys:
        ours, theirs = (Counter(map(key, each.cameras)) for each in (plan, truth))
        own = {key(camera): camera for camera in plan.cameras if key(camera) and ours[key(camera)] == 1}
        pairs = {c: own[key(c)] for c in truth.cameras if key(c) in own and theirs[key(c)] == 1} | pairs
    return [(own, right) for right, own in pairs.items() if "loose" not in (own.placement, right.placement)]


def _indoors(plan: Plan, storey: int) -> list[int]:
    rooms = enumerate(plan.rooms)
    return [i for i, room in rooms if room.storey == storey and room.placement != "loose" and room.kind != "outdoors"]


def _openings(rooms: Sequence[Room]) -> list[tuple[bool, Floats]]:
    """Whether each is a window, and its ends. A door between two of the rooms is there once."""
    found = {o.id: (o.kind == "window", ends_of(room.layout, o)) for room in rooms for o in room.layout.openings}
    return list(found.values())


def _also_in(these: Sequence[tuple[bool, Floats]], those: Sequence[tuple[bool, Floats]]) -> Iterator[bool]:
    """A bank of windows may be drawn as one or as several."""
    lines = [shapely.MultiLineString([ends.tolist() for kind, ends in those if kind == each]) for each in (False, True)]
    return (bool(shapely.dwithin(lines[kind], shapely.Point(ends.mean(0)), SAME_OPENING)) for kind, ends in these)


def _share(yes: int, no: int) -> float | None:
    return yes / (yes + no) if yes + no else None


def _over(average: Callable[[Floats], np.floating], values: Sequence[float | None]) -> float | None:
    known = np.abs([float(value) for value in values if value is not None])
    return float(average(known)) if len(known) else None
