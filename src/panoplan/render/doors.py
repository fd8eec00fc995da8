"""Door frames and leaves."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

import shapely

from panoplan.render.holes import add_frame, add_sash
from panoplan.render.materials import BRASS, CHROME, DARK, GLASS, MIRROR, dimmed
from panoplan.render.scene import Category, Form, Material, Pattern, Place, around, between
from panoplan.render.site import Hole, Site

Mechanism: TypeAlias = Literal["hinged", "sliding", "folding"]
Face: TypeAlias = Literal["solid", "glazed", "half glazed", "mirrored", "louvred"]
PANELS = ((), (), (0.42,), (0.42,), (0.4, 0.82), (0.4, 0.82), (0.2, 0.4, 0.6, 0.8))  # where rows of panels meet


class DoorStyle(NamedTuple):
    """What a home's doors have in common."""

    finish: Material
    panels: Material | None  # None for a flush leaf
    rails: tuple[float, ...]
    columns: int
    frame: Material
    casing: float
    handle: Material
    knob: bool
    grid: tuple[int, int]  # of a glazed leaf's panes


@dataclass(frozen=True)
class Door:
    style: DoorStyle
    mechanism: Mechanism = "hinged"
    leaves: int = 1
    face: Face = "solid"
    side: int = 1  # of its hinges, or that it slides to: -1 at the opening's start, and 1 at its end
    inward: bool = True
    opened: float = 0.0  # radians where it is hinged, and otherwise a share of its travel

    def details(self, from_behind: bool = False) -> dict[str, str | None]:
        """As an Opening has them."""
        hinge = "end" if (self.side > 0) != from_behind else "start"
        swing, hinged = "in" if self.inward != from_behind else "out", self.mechanism == "hinged"
        one_leaf = hinged and self.leaves == 1
        return {"mechanism": self.mechanism, "hinge": hinge if one_leaf else None, "swing": swing if hinged else None}


def draw_door_style(site: Site) -> DoorStyle:
    rng, finish = site.rng, site.trim if site.maybe(0.7) else site.palette.joinery()
    rails, panels = rng.choice(PANELS), site.palette.fronts(finish)
    columns = 2 if len(rails) == 2 or (len(rails) == 1 and site.maybe(0.3)) else 1
    panels = panels._replace(second=(rng.uniform(0.15, 0.4), 0.75, rng.uniform(0, 0.04) * (columns == 1)))
    flush = not rails and site.maybe(0.75)
    frame, casing = finish if site.maybe(0.4) else site.trim, rng.triangular(0.04, 0.14, 0.07)
    handle, grid = rng.choice([CHROME, CHROME, BRASS, DARK]), rng.choice([(1, 1), (1, 1), (2, 4), (3, 5), (1, 4)])
    return DoorStyle(finish, None if flush else panels, rails, columns, frame, casing, handle, site.maybe(0.5), grid)


def draw_door_height(site: Site) -> float:
    extra = (site.ceiling_height > 2.9) * site.rng.choice([0, site.rng.uniform(0, 0.35)])
    return min(site.rng.gauss(2.04, 0.03) + extra, site.ceiling_height - 0.12)


def swung(door: Door, hole: Hole, into: Site) -> Door:
    """Open as people leave it: mostly square to the wall or back against the next one. Its place is kept free."""
    rng, width = into.rng, hole.width / door.leaves
    angle = rng.choices([rng.uniform(1.4, 1.75), 3.0, rng.uniform(0.45, 1.3)], [0.55, 0.3, 0.15])[0]
    while True:
        hinges = _hinges(hole, replace(door, opened=angle))
        leaves = [at.outline((0.2, width + 0.02), around(0.05)) for at in hinges]
        if angle < 0.4 or all(into.is_free(leaf, hole.up[1], may_be_clear=True) for leaf in leaves):
            into.keep_clear.extend(map(shapely.Polygon, leaves))
            return replace(door, opened=angle)
        angle -= 0.1


def add_casing(hole: Hole, style: DoorStyle) -> None:
    at, width = hole.at.of(Category.DOOR_FRAME), hole.width
    add_frame(at, width, hole.up, (-hole.depth - 0.016, 0.016), style.casing, style.frame)


def add_leaves(hole: Hole, door: Door) -> None:
    at, width, top = hole.at.of(Category.DOOR_LEAF), hole.width / door.leaves, hole.up[1] - 0.014
    if door.mechanism == "hinged":
        for hinge in _hinges(hole, door):
            _add_leaf(hinge, door, width - 0.014 - 0.012 * (door.leaves == 1), top)
    elif door.mechanism == "sliding" and door.leaves == 1:  # it hangs before the wall
        _add_leaf(at.moved(door.side * door.opened * width - width / 2, 0.045), door, width, top + 0.04)
        at.of(Category.DOOR_FRAME).add(around(width, door.side * width / 2), (0, 0.04), (top + 0.07, top + 0.11), DARK)
    elif door.mechanism == "sliding":
        for i in range(door.leaves):
            slid = door.side * door.opened * width * (i == (0 if door.side > 0 else door.leaves - 1))
            _add_leaf(at.moved(i * width - hole.width / 2 + slid, -0.03 - 0.045 * (i % 2)), door, width, top)
    else:
        fold = door.opened * 1.35
        for side in (-1, 1) if door.leaves == 4 else (door.side,):
            first = at.moved(side * (hole.width / 2 - 0.012), -0.03, (side > 0) * math.pi - side * fold)
            _add_leaf(first, door, width - 0.012, top, handle=False)
            _add_leaf(first.moved(width - 0.006, 0, 2 * side * fold), door, width - 0.012, top)


def _hinges(hole: Hole, door: Door) -> list[Place]:
    """At each leaf's hinge, with x along the leaf."""
    swing, proud = door.opened if door.inward else -door.opened, 0.06 * min(door.opened / 1.5, 1) - 0.022
    at, y = hole.at.of(Category.DOOR_LEAF), proud if door.inward else -hole.depth - proud
    sides = (-1, 1) if door.leaves == 2 else (door.side,)
    return [at.moved(side * (hole.width / 2 - 0.012), y, (side > 0) * math.pi - side * swing) for side in sides]


def _add_leaf(at: Place, door: Door, width: float, top: float, handle: bool = True) -> None:
    style, x, y, bottom = door.style, (0, width), around(0.019), 0.012
    if door.face in ("glazed", "half glazed"):
        sill = 1.0 if door.face == "half glazed" else 0.12 if door.mechanism == "hinged" else bottom
        at.add(x, y, (bottom, sill), style.finish)
        stile, grid = (0.1, style.grid) if door.mechanism == "hinged" else (0.06, (1, 1))
        add_sash(at, x, y, (sill, top), stile, grid, style.finish)
        at.add(x, around(0.002), (sill, top), GLASS)
    elif door.face == "mirrored":
        add_sash(at, x, y, (bottom, top), 0.022, (1, 1), style.handle)
        at.of(Category.MIRROR).add((0.01, width - 0.02), around(0.012), (bottom + 0.01, top - 0.01), MIRROR)
    elif door.face == "louvred":
        colour = (style.panels or style.frame).colour
        add_sash(at, x, y, (bottom, top), 0.05, (1, 2), style.finish)
        at.add(x, around(0.008), (bottom, top), Material(Pattern.STRIPES, colour, dimmed(colour, 0.5), (9, 0.04)))
    elif style.panels:
        for low, high in pairwise((bottom, *(rail * top for rail in style.rails), top)):
            cell = x[1] / (style.columns if width > 0.55 else 1), high - low
            at.add(x, y, (low, high), style.panels._replace(cell=cell))
    else:
        at.add(x, y, (bottom, top), style.finish)
    if door.mechanism == "hinged":
        for level in (0.25, top / 2, top - 0.22):
            at.add(around(0.007), around(0.026), around(0.045, level), style.handle)
    if handle and door.mechanism != "hinged":
        at.add(around(0.012, 0.06), around(0.024), around(0.05, 1.0), style.handle)
    elif handle:
        for side in (-1, 1):
            reach = around(0.03, width - 0.075) if style.knob else (width - 0.19, width - 0.06)
            up = around(0.03 if style.knob else 0.011, 0.98)
            at.add(reach, between(side * 0.03, side * 0.075), up, style.handle, Form.CUSHION, 0.03)


def line_opening(site: Site, hole: Hole, style: DoorStyle) -> None:
    """A way through with no door: under an arch, in a casing or in plain plaster."""
    (_, top), half, at, roll = hole.up, hole.width / 2, hole.at.of(Category.WALL), site.rng.random()
    if roll < 0.18:
        rise = min(half, site.rng.uniform(0.2, 0.5))
        at.add(around(half), (-hole.depth, 0), (top - rise, top), hole.wall.material, Form.ARCH)
    if roll > 0.55:
        add_casing(hole, style)
    else:
        add_frame(at, hole.width, hole.up, (-hole.depth + 0.001, -0.001), 0.012, hole.wall.material)
