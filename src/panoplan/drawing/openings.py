"""Doors and windows, as a plan shows them. Each is drawn along its wall (x) and out through it (y)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.drawing.colours import FAINT, INK, LINE, WHITE
from panoplan.drawing.marks import Pen, Stroke, box, line
from panoplan.geometry.arrays import Floats
from panoplan.plan.fabric import MAX_THICKNESS, MIN_THICKNESS, Aperture
from panoplan.plan.room import Room

FRAME, GLASS = Pen("window", INK, 0.045, WHITE), Pen("window", INK, 0.04, "#cfe6f2")
LEAF, SWING = Pen("door", INK, 0.045, WHITE), Pen("door", "#7f8791", 0.045)
SHUT_LEAF = replace(LEAF, colour=FAINT, fill="#e6d2ae", meaning="Door, swing not known")
LINTEL = Pen("opening", LINE, 0.04, dashes=(0.25, 0.25))
ENTRANCE = Pen("door", None, fill=FAINT)

LEAF_THICKNESS = 0.04  # metres, as are the next
ONE_LEAF, TWO_LEAVES = 1.15, 2.5  # the widest


@dataclass(frozen=True, eq=False)
class Gap:
    """Where an aperture goes through the wall that is drawn."""

    aperture: Aperture
    near: float  # out from the first room's face
    far: float
    into_larger: bool = False  # whether the room beyond is the larger, which is where a door folds to

    @property
    def cut(self) -> BaseGeometry:
        """With enough to spare for faces that are not quite parallel."""
        return shapely.Polygon(self.aperture.footprint(self.near - MIN_THICKNESS / 2, self.far + MIN_THICKNESS / 2))

    def on_plan(self, points: Floats) -> Floats:
        ends = self.aperture.ends
        return ends[0] + points @ np.array([(ends[1] - ends[0]) / self.aperture.width, self.aperture.out])


def gap_in(solid: BaseGeometry, aperture: Aperture, rooms: Sequence[Room]) -> Gap | None:
    """None where it has no wall, as on a balcony's edge. A partition behind it does not count as its wall."""
    feet = aperture.ends[0] + np.outer([0.1, 0.5, 0.9], aperture.ends[1] - aperture.ends[0])
    rays = shapely.linestrings(feet[:, None] + np.outer([-0.06, MAX_THICKNESS + 0.1], aperture.out))
    crossings = []
    for foot, crossing in zip(feet, shapely.intersection(rays, solid), strict=True):
        pieces = [(shapely.get_coordinates(part) - foot) @ aperture.out for part in shapely.get_parts(crossing)]
        crossings += sorted((float(at.min()), float(at.max())) for at in pieces if len(at) > 1)[:1]
    through = [crossing for crossing in crossings if crossing[0] < MAX_THICKNESS / 2]
    if not through:
        return None
    near, far = min(through, key=lambda crossing: crossing[1] - crossing[0])
    return Gap(aperture, near, far, rooms[aperture.walls[-1][0]].area > rooms[aperture.walls[0][0]].area)


def draw_opening(gap: Gap, entrance: bool = False) -> list[Stroke]:
    draw = {"window": _window, "door": _door, "opening": _lintel}[gap.aperture.kind]
    strokes = list(draw(gap))
    if entrance:
        tip = np.array([gap.aperture.width / 2, gap.far + 0.1])
        strokes.append(Stroke(tip + np.array([[0, 0], [0.13, 0.2], [-0.13, 0.2]]), ENTRANCE, closed=True))
    return [replace(stroke, points=gap.on_plan(stroke.points)) for stroke in strokes]


def _window(gap: Gap) -> Iterator[Stroke]:
    middle, half = (gap.near + gap.far) / 2, min((gap.far - gap.near) / 5, 0.025)
    yield box(0, gap.near, gap.aperture.width, gap.far, FRAME)
    yield box(0, middle - half, gap.aperture.width, middle + half, GLASS)


def _lintel(gap: Gap) -> Iterator[Stroke]:
    yield from (line([(0, face), (gap.aperture.width, face)], LINTEL) for face in (gap.near, gap.far))


def _door(gap: Gap) -> Iterator[Stroke]:
    """A wide door that swings has two leaves, so needs no known hinge."""
    door, width, middle = gap.aperture, gap.aperture.width, (gap.near + gap.far) / 2
    if door.mechanism == "sliding":
        yield box(0, middle - LEAF_THICKNESS, 0.55 * width, middle, LEAF)
        yield box(0.45 * width, middle, width, middle + LEAF_THICKNESS, LEAF)
    elif door.mechanism == "folding":
        pairs = 1 + (width > ONE_LEAF)
        fold = np.array([(0, 0), (0.4, 0.27 if gap.into_larger else -0.27), (0.8, 0)]) * width / pairs + (0, middle)
        for points in (fold, fold * (-1, 1) + (width, 0))[:pairs]:
            yield Stroke(points, replace(LEAF, width=0.08, fill=None))
    elif door.swing and door.hinge and width <= ONE_LEAF + 0.2:
        yield from _leaf(gap, width * (door.hinge == "end"), width)
    elif door.swing and ONE_LEAF < width <= TWO_LEAVES:
        yield from _leaf(gap, 0, width / 2)
        yield from _leaf(gap, width, width / 2)
    else:
        yield box(0, middle - LEAF_THICKNESS / 2, width, middle + LEAF_THICKNESS / 2, SHUT_LEAF)


def _leaf(gap: Gap, hinge: float, length: float) -> Iterator[Stroke]:
    """Wide open, with the arc that it sweeps."""
    face, outwards = (gap.far, 1) if gap.aperture.swing == "out" else (gap.near, -1)
    along, turn = -1 if hinge else 1, np.linspace(0, np.pi / 2, 19)
    yield line(np.column_stack([hinge + along * length * np.cos(turn), face + outwards * length * np.sin(turn)]), SWING)
    yield box(hinge, face, hinge + along * LEAF_THICKNESS, face + outwards * length, LEAF)
