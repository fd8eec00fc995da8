"""What the tracer draws: solids, their materials and lights, in metres with z up."""

import math
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple, TypeAlias

from panoplan.geometry.arrays import Floats
from panoplan.render.meshes import NO_MESHES, Meshes

Colour: TypeAlias = tuple[float, float, float]  # linear RGB
Point: TypeAlias = tuple[float, float, float]
Span: TypeAlias = tuple[float, float]


class Form(IntEnum):
    BOX = 0
    CUSHION = auto()  # a box with edges rounded by `detail` metres
    BALL = auto()  # an ellipsoid
    DRUM = auto()  # an upright cylinder that narrows towards the top by the share `detail`
    ARCH = auto()  # a box less the half ellipse that springs from its lower corners, open along y
    BOWL = auto()  # a box less a half ellipsoid that takes the share `detail` of its top and its depth
    MESH = auto()  # the triangles under the node `detail` of the scene's meshes, stretched to fill the box


class Pattern(IntEnum):
    PAINT = 0
    PLANKS = auto()
    TILES = auto()
    BRICKS = auto()
    STRIPES = auto()
    BLOTCHES = auto()
    MOTIF = auto()
    GRAIN = auto()
    FOLDS = auto()
    VIEW = auto()
    PANELS = auto()  # this and those below start at each face's corner; those above run on from solid to solid
    BOOKS = auto()
    PICTURE = auto()
    IMAGE = auto()
    OWN = auto()  # a mesh as its maker coloured it. Any other material covers the mesh's largest part
    MIRROR = auto()
    GLASS = auto()  # lets `colour` through, and scatters `second`


class Category(IntEnum):
    """What a solid is part of."""

    OTHER = 0
    FLOOR = auto()
    WALL = auto()
    CEILING = auto()
    BEAM = auto()
    DOOR_LEAF = auto()
    DOOR_FRAME = auto()
    WINDOW = auto()
    CURTAIN = auto()
    MIRROR = auto()
    PICTURE = auto()
    TELEVISION = auto()
    TOILET = auto()
    BASIN = auto()
    BATH = auto()
    SHOWER = auto()
    KITCHEN_UNITS = auto()
    WALL_UNITS = auto()
    SINK = auto()
    COOKER = auto()
    FRIDGE = auto()
    WASHER = auto()
    WARDROBE = auto()  # a fitted one
    SHELVES = auto()
    FIREPLACE = auto()
    STAIRS = auto()
    BED = auto()
    SOFA = auto()
    DINING = auto()
    DESK = auto()
    CAR = auto()
    OUTDOORS = auto()
    CABINET = auto()  # a chest, a sideboard or a wardrobe that stands free
    CLOTHES = auto()


class Material(NamedTuple):
    pattern: Pattern
    colour: Colour
    second: Colour = (0.0, 0.0, 0.0)  # of PANELS: how dark the moulding is, how light the joint, and the frame's width
    cell: Span = (1.0, 1.0)  # metres that one repeat of the pattern covers
    mottle: float = 0.05  # strength of the fine noise over it
    gloss: float = 0.0
    glow: float = 0.0  # a glowing solid casts no shadow
    image: int = 0  # among the scene's meshes' images


class Light(NamedTuple):
    position: Point
    power: Colour
    radius: float = 0.15
    facing: Point = (0.0, 0.0, 0.0)  # zero for a lamp that shines all round


class Zone(NamedTuple):
    """A room of a home. Each light costs time wherever it is tried, so a point tries only those of its zone."""

    outline: Floats
    storey: int
    ambient: Colour
    lights: list[Light]
    borrowed: list[Light]  # the sun, and the lights of the rooms that it opens on


@dataclass(eq=False)
class Scene:
    solids: list[tuple[float, ...]] = field(default_factory=list)  # in the columns that tracer/solids.py names
    materials: dict[Material, int] = field(default_factory=dict)
    lights: list[Light] = field(default_factory=list)  # these two hold outside all zones
    ambient: Colour = (0.3, 0.3, 0.3)
    zones: list[Zone] = field(default_factory=list)
    storey_height: float = 3.0  # from floor to floor
    meshes: Meshes = NO_MESHES
    crevices: float = 0.2  # how much darker a surface is beside a small step in it


class Place(NamedTuple):
    """A spot on a floor to build from. Against a wall, x runs along the wall and y into the room."""

    scene: Scene
    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0
    z: float = 0.0
    category: Category = Category.OTHER  # of all that is built from here

    def point(self, x: float, y: float, z: float = 0.0) -> Point:
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return self.x + cos * x - sin * y, self.y + sin * x + cos * y, self.z + z

    def local(self, x: float, y: float) -> Span:
        """A point of the scene, in this place's axes."""
        cos, sin, x, y = math.cos(self.heading), math.sin(self.heading), x - self.x, y - self.y
        return cos * x + sin * y, cos * y - sin * x

    def moved(self, x: float, y: float, turn: float = 0.0, up: float = 0.0) -> "Place":
        x, y, z = self.point(x, y, up)
        return Place(self.scene, x, y, self.heading + turn, z, self.category)

    def of(self, category: Category) -> "Place":
        return Place(self.scene, self.x, self.y, self.heading, self.z, category)

    def outline(self, x: Span, y: Span) -> list[Span]:
        return [self.point(x[i], y[j])[:2] for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))]

    def add(
        self, x: Span, y: Span, z: Span, material: Material, form: Form = Form.BOX, detail: float = 0, slope: float = 0
    ) -> None:
        """Add the solid that fills these spans, unless one is empty. From the middle of `x` it rises by `slope`."""
        half = (x[1] - x[0]) / 2, (y[1] - y[0]) / 2, (z[1] - z[0]) / 2
        if min(half) <= 0:
            return
        centre = self.point(x[0] + half[0], y[0] + half[1], z[0] + half[2])
        index = self.scene.materials.setdefault(material, len(self.scene.materials))
        detail = min(detail, *half) if form == Form.CUSHION else detail
        turn = math.cos(self.heading), math.sin(self.heading)
        self.scene.solids.append((*centre, *half, *turn, slope, form.value, detail, index, self.category.value))

    def add_round(self, radius: float, z: Span, material: Material, form: Form = Form.DRUM, taper: float = 0) -> None:
        self.add(around(radius), around(radius), z, material, form, taper)


def around(half: float, middle: float = 0.0) -> Span:
    return middle - half, middle + half


def between(a: float, b: float) -> Span:
    return (a, b) if a < b else (b, a)
