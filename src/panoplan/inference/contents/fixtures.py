"""Fixtures, as the boxes of usual sizes whose silhouettes best cover what the photos show of them.

A photo gives a fixture's direction well and its distance badly. Its usual size and the wall behind it settle the rest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely

from panoplan.formats.recogniser import Thing
from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.layout import Layout
from panoplan.geometry.similarity import outline_of
from panoplan.inference.contents.sight import ANGLE, BACK_TOP, DEPTH, WIDTH, Sight, axes_of, corners_of, sums_over
from panoplan.plan.contents import ROOM_KINDS, Fixture, FixtureKind, RoomKind

Span = tuple[float, float]


@dataclass(frozen=True)
class Form:
    """One way that a fixture is built, in metres."""

    kind: FixtureKind
    width: Span
    depth: Span
    heights: tuple[float, float, float]  # its bottom, and its top at the back and at the front
    free: bool = False  # of the walls


@dataclass(frozen=True)
class Family:
    things: tuple[Thing, ...]
    forms: tuple[Form, ...]
    most: int  # in one room
    min_probability: float  # the mean over a silhouette
    at_home: tuple[RoomKind, ...] = ROOM_KINDS


WASHING: tuple[RoomKind, ...] = "bathroom", "laundry", "other"
COOKING: tuple[RoomKind, ...] = "kitchen", "living", "dining", "other"
BATHS = (
    Form("bath", (1.1, 1.85), (0.55, 0.8), (0, 0.6, 0.5)),
    Form("bath", (1.1, 1.85), (0.55, 0.8), (0, 1.9, 1.9)),  # with its curtain and its tiles
    Form("shower", (0.8, 1.7), (0.75, 0.95), (0, 1.9, 1.9)),
)
TOILETS = (Form("toilet", (0.42, 0.42), (0.7, 0.7), (0, 0.85, 0.42)),)
BASINS = (
    Form("basin", (0.45, 2), (0.45, 0.55), (0, 0.9, 0.85)),
    Form("basin", (0.45, 1.2), (0.4, 0.5), (0.55, 0.9, 0.85)),
)
FRIDGES = (Form("fridge", (0.6, 0.92), (0.65, 0.75), (0, 1.75, 1.75)),)
UNITS = (
    Form("kitchen_units", (0.4, 7), (0.6, 0.6), (0, 0.95, 0.92)),
    Form("kitchen_units", (1, 3.5), (0.6, 1.1), (0, 0.92, 0.92), free=True),
)
COOKERS = (
    Form("cooker", (0.6, 0.78), (0.6, 0.6), (0, 1.0, 0.92)),
    Form("cooker", (0.6, 0.78), (0.6, 0.6), (0.82, 1.0, 0.95)),
)
SINKS = (Form("sink", (0.55, 0.85), (0.6, 0.6), (0.85, 1.1, 0.92)),)
FLIGHTS_UP = (Form("stairs", (0.8, 1.2), (0.8, 3.8), (0, 1, 0.4), free=True),)
FLIGHTS_DOWN = (Form("stairs", (0.8, 1.2), (0.8, 3.8), (-0.05, 0.1, 0.1), free=True),)
FAMILIES = (  # those that come first have the first claim on the floor
    Family((Thing.TOILET,), TOILETS, 1, 0.3, WASHING),
    Family((Thing.BATH, Thing.SHOWER), BATHS, 2, 0.35, ("bathroom", "other")),
    Family((Thing.BASIN,), BASINS, 2, 0.45, WASHING),
    Family((Thing.FRIDGE,), FRIDGES, 1, 0.4, COOKING),
    Family((Thing.KITCHEN_UNITS, Thing.SINK, Thing.COOKER), UNITS, 5, 0.38, COOKING),
    Family((Thing.COOKER,), COOKERS, 1, 0.3, COOKING),
    Family((Thing.SINK,), SINKS, 1, 0.25, COOKING),
    Family((Thing.STAIRS_UP,), FLIGHTS_UP, 1, 0.4),
    Family((Thing.STAIRS_DOWN,), FLIGHTS_DOWN, 1, 0.4),
    Family((Thing.FIREPLACE,), (Form("fireplace", (0.9, 1.8), (0.3, 0.3), (0, 1.15, 1.15)),), 1, 0.5),
    Family((Thing.WARDROBE,), (Form("wardrobe", (1, 4.5), (0.6, 0.6), (0, 2.2, 2.2)),), 2, 0.6),
)
OUT_OF_PLACE = 0.65  # the mean probability that a fixture needs in a room of another kind
NADIR = np.radians(-68)  # below which the tripod or a logo is in the way
IN_WORKTOPS = "sink", "cooker"
STAIRS_PITCH = 0.7
MIN_SOLID_ANGLE = 0.02  # steradians that the photos must show of a fixture: a toilet at 5 m
MAX_SHARED = 0.2  # of a box's floor, with the fixtures before it
SEED_STEP, FREE_SEED_STEP, STEPS = 0.2, 0.5, (0.4, 0.15, 0.05)  # metres
SAMPLES = np.array([(1 - a - b, a, 0, b) for a in np.linspace(0.1, 0.9, 5) for b in (0.17, 0.5, 0.83)])  # from corners
SNAP = 0.25  # a gap narrower than this, beside a run of units or a bath, is closed
# A cell speaks for a box above these probabilities. What is not the room's shell may be standing in front of the box.
ON_SHELL, ON_OTHER = 0.35, 0.15
SHELL = [Thing.FLOOR, Thing.WALL, Thing.CEILING, Thing.WINDOW, Thing.DOOR_LEAF]


def find_fixtures(layout: Layout, kind: RoomKind, sights: Sequence[Sight]) -> tuple[Fixture, ...]:
    room, fixtures = _Room(layout), []
    for family in FAMILIES:
        curtain = [Thing.CURTAIN] * (kind == "bathroom" and Thing.BATH in family.things)
        shown_by = [sight.showing(*family.things, *curtain) for sight in sights]
        needed = family.min_probability if kind in family.at_home else OUT_OF_PLACE
        if all(probability.max() < needed for probability in shown_by):
            continue
        evidence = [_Evidence(*pair, family) for pair in zip(sights, shown_by, strict=True)]
        for _ in range(family.most):
            evidence = [each for each in evidence if each.solid_angle() > MIN_SOLID_ANGLE / 2]
            if (
                all((each.probability * each.open).max() < needed for each in evidence)
                or (best := _best_box(family, room, evidence)) is None
            ):
                break
            form, box = best
            shown, area = np.sum([each.explain(box) for each in evidence], 0)
            if shown < MIN_SOLID_ANGLE * needed or shown < needed * area:
                break
            fixtures.append(_fixture(family, form, room.add(form, box)))
    return tuple(fixtures)


@dataclass(eq=False)
class _Evidence:
    """What one photo shows of a family, and no box has explained yet."""

    sight: Sight
    probability: Floats
    family: Family

    def __post_init__(self) -> None:
        shell = self.sight.things[SHELL].sum(0)
        threshold = ON_OTHER + (ON_SHELL - ON_OTHER) * np.minimum(shell + self.probability, 1)
        threshold *= min(self.family.min_probability / 0.4, 1)
        self.open = np.ones_like(shell) * (self.sight.latitudes > NADIR)
        self.gain = (self.probability - threshold) * self.sight.solid_angles * self.open

    def solid_angle(self) -> float:
        return float(((self.gain > 0) * self.open * self.sight.solid_angles).sum())

    def gains(self, boxes: Floats) -> Floats:
        return sums_over(self.sight.silhouettes(boxes), self.gain)

    def explain(self, box: Floats) -> tuple[float, float]:
        """How much of the box's silhouette shows the family, and how large that silhouette is."""
        covered = self.sight.covered(self.sight.silhouettes(box[None])[:, 0])
        area = covered * self.open * self.sight.solid_angles
        self.gain, self.open = self.gain * (1 - covered), self.open * (1 - covered)
        return float((area * self.probability).sum()), float(area.sum())


@dataclass(eq=False)
class _Room:
    """Where a box may stand."""

    layout: Layout
    taken: list[tuple[Form, Floats]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.floor = shapely.Polygon(self.layout.floor).buffer(0.03, join_style="mitre")
        self.angles = np.arctan2(*self.layout.edges.T[::-1])
        shapely.prepare(self.floor)

    def seeds(self, form: Form) -> Floats:
        """Boxes of the form's least size, all along the walls or all over the floor."""
        if form.free:
            turns = (
                self.angles[self.layout.wall_lengths.argmax()]
                + np.arange(4 if form.kind == "stairs" else 2) * np.pi / 2
            )
            low, high, step = (
                self.layout.floor.min(0),
                self.layout.floor.max(0),
                max(FREE_SEED_STEP, self.layout.area**0.5 / 12),
            )
            places = np.stack(
                np.meshgrid(*(np.arange(a, b + step, step) for a, b in zip(low, high, strict=True)), turns), -1
            ).reshape(-1, 3)
        else:
            backs = [*np.column_stack([self.layout.floor, self.angles, self.layout.wall_lengths])]
            backs += [
                box[:4] for other, box in self.taken if form.kind in IN_WORKTOPS and other.kind == "kitchen_units"
            ]
            places = np.vstack([np.empty((0, 3)), *(_along(back, form.width[0]) for back in backs)])
        return np.column_stack([places, np.tile([form.width[0], form.depth[0], *form.heights], (len(places), 1))])

    def allows(self, form: Form, boxes: Floats) -> Flags:
        """Whether each box lies in the room, and clear of the other fixtures."""
        corners = corners_of(boxes)
        fits = shapely.contains_xy(self.floor, *corners.T).all(0)
        points = SAMPLES @ corners
        for other, box in self.taken:
            if not (form.kind in IN_WORKTOPS and other.kind == "kitchen_units"):
                local = (points - box[:ANGLE]) @ np.array(axes_of(box)).T
                fits &= ((local > 0) & (local < box[[WIDTH, DEPTH]])).all(-1).mean(1) < MAX_SHARED
        return np.asarray(fits)

    def add(self, form: Form, box: Floats) -> Floats:
        """The box, with its ends brought to the walls and fixtures that are next to them."""
        if form.kind not in IN_WORKTOPS:
            along, front = axes_of(box)
            obstacles: list[shapely.Geometry] = [self.floor.buffer(-0.03, join_style="mitre").boundary]
            obstacles += [shapely.Polygon(corners_of(other)) for _, other in self.taken]
            middle, half = box[:ANGLE] + along * box[WIDTH] / 2 + front * box[DEPTH] / 2, box[WIDTH] / 2
            snaps = form.kind in ("kitchen_units", "bath", "shower", "wardrobe", "stairs")
            ends = []
            for side in -1, 1:
                hit = shapely.LineString([middle, middle + side * along * (half + SNAP * snaps)]) & shapely.union_all(
                    obstacles
                )
                ends.append(half if hit.is_empty else max(hit.distance(shapely.Point(middle)), form.width[0] / 4))
            box = np.r_[box[:ANGLE] + along * (half - ends[0]), box[ANGLE], sum(ends), box[DEPTH:]]
        self.taken.append((form, box))
        return box


def _along(back: Floats, width: float) -> Floats:
    """The X, Y and ANGLE of boxes along a wall, from end to end."""
    spare = back[WIDTH] - width
    starts = np.linspace(0, spare, int(spare / SEED_STEP) + 2 if spare >= 0 else 0)
    return np.column_stack([back[:ANGLE] + starts[:, None] * axes_of(back)[0], np.full_like(starts, back[ANGLE])])


def _best_box(family: Family, room: _Room, evidence: Sequence[_Evidence]) -> tuple[Form, Floats] | None:
    found = [(*fitted, form) for form in family.forms for fitted in _fitted(form, room, evidence)]
    if Thing.SHOWER in family.things:  # the two may look alike in outline
        found = [(gain, box, form) for gain, box, form in found if form.kind == _bath_or_shower(box, evidence)]
    if not found:
        return None
    _, box, form = max(found, key=lambda each: each[0] * (0.8 if each[2].free else 1))
    return form, box


def _bath_or_shower(box: Floats, evidence: Sequence[_Evidence]) -> FixtureKind:
    """By what is at its foot, since the tiles over a bath are a shower's too. A drawn curtain mostly hides a bath."""
    foot, lead = np.r_[box[:BACK_TOP], 0.5, 0.5][None], 0.0
    for sight in (each.sight for each in evidence):
        lead += sums_over(
            sight.silhouettes(foot), sight.showing(Thing.BATH, Thing.CURTAIN) - sight.showing(Thing.SHOWER)
        )[0]
    return "bath" if lead > 0 else "shower"


def _fitted(form: Form, room: _Room, evidence: Sequence[_Evidence]) -> Iterator[tuple[float, Floats]]:
    """The gain and the box that climbing from the best seed ends at, if any seed gains."""
    boxes, best, box = room.seeds(form), 0.0, None
    climb = _climb(evidence) if form.kind == "stairs" else None
    if climb is not None:
        boxes = boxes[axes_of(boxes)[1] @ -climb > 0.7 * np.linalg.norm(climb)]
    while len(boxes):
        if form.kind == "stairs" and form.heights[0] == 0:
            boxes[:, BACK_TOP] = form.heights[2] + STAIRS_PITCH * boxes[:, DEPTH]
        gains = np.sum([each.gains(boxes) for each in evidence], 0)
        better = np.flatnonzero(gains > 1.005 * best)
        if not len(better) or not len(better := better[room.allows(form, boxes[better])]):
            break
        best, box = gains[better].max(), boxes[better[gains[better].argmax()]]
        boxes = _neighbours(form, box)
    if box is not None:
        yield best, box


def _climb(evidence: Sequence[_Evidence]) -> Floats:
    return np.sum([(np.maximum(each.gain, 0)[..., None] * each.sight.uphill()).sum((0, 1)) for each in evidence], 0)


def _neighbours(form: Form, box: Floats) -> Floats:
    """The box with one side moved, or with two opposite ones."""
    # Changes to: its place along its back, its place towards its front, its width, its depth
    moves = np.array([[1, 0, 0, 0], [1, 0, -1, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 1, 0, 0], [0, 1, 0, -1]])
    steps = np.multiply.outer(np.r_[STEPS, np.negative(STEPS)], moves[: 6 if form.free else 4]).reshape(-1, 4)
    boxes = np.tile(box, (len(steps), 1))
    boxes[:, :ANGLE] += steps[:, :2] @ np.array(axes_of(box))
    boxes[:, WIDTH] = (box[WIDTH] + steps[:, 2]).clip(*form.width)
    boxes[:, DEPTH] = (box[DEPTH] + steps[:, 3]).clip(*form.depth)
    return boxes


def _fixture(family: Family, form: Form, box: Floats) -> Fixture:
    outline, (x, y) = outline_of(corners_of(box)), axes_of(box)[1]
    if form.kind != "stairs":
        return Fixture(form.kind, outline, float(np.arctan2(y, x)))
    return Fixture("stairs", outline, float(np.arctan2(-y, -x)), "up" if Thing.STAIRS_UP in family.things else "down")
