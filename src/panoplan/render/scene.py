"""What the tracer draws: solids, their materials and lights, in metres with z up."""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, TypeAlias

Colour: TypeAlias = tuple[float, float, float]  # linear RGB
Point: TypeAlias = tuple[float, float, float]
Span: TypeAlias = tuple[float, float]


class Form(IntEnum):
    BOX = 0
    CUSHION = 1  # a box with edges rounded by `detail` metres
    BALL = 2  # an ellipsoid
    DRUM = 3  # an upright cylinder that narrows towards the top by the share `detail`
    ARCH = 4  # a box less the half ellipse that springs from its lower corners, open along y
    WEDGE = 5  # the upper half of a box, cut from its lower edge at the least y to its upper edge at the most


class Pattern(IntEnum):
    PAINT = 0
    PLANKS = 1
    TILES = 2
    BRICKS = 3
    STRIPES = 4
    PANELS = 5
    BLOTCHES = 6
    MOTIF = 7
    GRAIN = 8
    FOLDS = 9
    BOOKS = 10
    PICTURE = 11
    VIEW = 12
    MIRROR = 13


class Material(NamedTuple):
    pattern: Pattern
    colour: Colour
    second: Colour = (0.0, 0.0, 0.0)
    cell: Span = (1.0, 1.0)  # metres that one repeat of the pattern covers
    mottle: float = 0.05  # strength of the fine noise over it
    gloss: float = 0.0
    glow: float = 0.0  # a glowing solid casts no shadow


class Light(NamedTuple):
    position: Point
    power: Colour
    radius: float = 0.15
    facing: Point = (0.0, 0.0, 0.0)  # zero for a lamp that shines all round


@dataclass
class Scene:
    solids: list[tuple[float, ...]] = field(default_factory=list)  # in the columns that tracer/solids.py names
    materials: dict[Material, int] = field(default_factory=dict)
    lights: list[Light] = field(default_factory=list)
    ambient: Colour = (0.3, 0.3, 0.3)


@dataclass(frozen=True)
class Place:
    """A spot on the floor to build from. Against a wall, x runs along the wall and y into the room."""

    scene: Scene
    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0

    def point(self, x: float, y: float, z: float = 0.0) -> Point:
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return self.x + cos * x - sin * y, self.y + sin * x + cos * y, z

    def moved(self, x: float, y: float, turn: float = 0.0) -> "Place":
        return Place(self.scene, *self.point(x, y)[:2], self.heading + turn)

    def outline(self, x: Span, y: Span) -> list[Span]:
        return [self.point(x[i], y[j])[:2] for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))]

    def add(self, x: Span, y: Span, z: Span, material: Material, form: Form = Form.BOX, detail: float = 0.0) -> None:
        """Add the solid that fills these spans, unless one of them is empty."""
        half = (x[1] - x[0]) / 2, (y[1] - y[0]) / 2, (z[1] - z[0]) / 2
        if min(half) <= 0:
            return
        centre = self.point(x[0] + half[0], y[0] + half[1], z[0] + half[2])
        index = self.scene.materials.setdefault(material, len(self.scene.materials))
        detail = min(detail, *half) if form == Form.CUSHION else detail
        self.scene.solids.append((*centre, *half, math.cos(self.heading), math.sin(self.heading), form, detail, index))

    def add_round(self, radius: float, z: Span, material: Material, form: Form = Form.DRUM, taper: float = 0) -> None:
        self.add(around(radius), around(radius), z, material, form, taper)


def around(half: float, middle: float = 0.0) -> Span:
    return middle - half, middle + half
