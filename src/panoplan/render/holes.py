"""Holes in walls."""

from collections.abc import Callable

import shapely

from panoplan.geometry.layout import Opening, OpeningKind
from panoplan.render.scene import Material, Place, Span, around
from panoplan.render.site import Hole, Site, Wall


def cut_hole(
    site: Site, wall: Wall, kind: OpeningKind, middle: float, width: float, up: Span, depth: float | None = None
) -> Hole:
    """With no `depth` it is in an outer wall."""
    at = wall.place.moved(middle, 0)
    hole = Hole(wall, len(wall.openings), at, width, up, depth or site.thickness + site.facade)
    wall.openings.append(Opening(kind, wall.index, *around(width / 2, middle), *up))
    wall.taken.append((around(width / 2 + 0.08, middle), (up[0] - 0.05, site.ceiling_height)))
    if kind != "window":
        site.keep_clear.append(shapely.Polygon(at.outline(around(width / 2), (0, 0.7))))
    if depth is None:
        site.outer_holes.append(hole)
    return hole


def has_room_for(site: Site, wall: Wall, middle: float, width: float, up: Span) -> bool:
    """Whether the wall is free there, the ceiling is high enough and no stairs are in the way."""
    before = wall.place.outline(around(width / 2, middle), (0.01, 0.45))
    free = wall.is_free(around(width / 2 + 0.05, middle), (0, site.ceiling_height))
    return free and site.headroom(before) > up[1] + 0.04 and (up[0] > 0.5 or site.is_free(before, may_be_clear=True))


def cut_anywhere(
    site: Site, kind: OpeningKind, width: float, up: Span, behind: Callable[[Site, Place, float], bool] | None = None
) -> Hole | None:
    """Make a hole in some outer wall, where `behind` can build what is seen through it."""
    for _ in range(12):
        if (spot := site.spot_on_wall(width, (0, up[1]), site.rng.choice([0.1, 0.1, 0.4]))) is None:
            continue
        wall, middle = spot
        at = wall.place.moved(middle, 0)
        fits = site.is_open_behind(at, around(width / 2 + 0.08), 0.6) and has_room_for(site, wall, middle, width, up)
        if fits and (behind is None or behind(site, at, width)):
            return cut_hole(site, wall, kind, middle, width, up)
    return None


def add_frame(at: Place, width: float, up: Span, y: Span, bar: float, material: Material) -> None:
    for side in (-1, 1):
        at.add(around(bar / 2, side * (width + bar - 0.02) / 2), y, (up[0], up[1] - 0.01), material)
    at.add(around(width / 2 + bar - 0.01), y, (up[1] - 0.01, up[1] + bar - 0.01), material)


def add_sash(at: Place, x: Span, y: Span, up: Span, bar: float, grid: tuple[int, int], material: Material) -> None:
    """A frame inside these spans, with thin bars between its columns and rows of panes."""
    (columns, rows), inner = grid, (y[0] + 0.004, y[1] - 0.004)
    for side in ((x[0], x[0] + bar), (x[1] - bar, x[1])):
        at.add(side, y, up, material)
    for rail in ((up[0], up[0] + bar), (up[1] - bar, up[1])):
        at.add((x[0] + bar, x[1] - bar), y, rail, material)
    for i in range(1, columns):
        at.add(around(0.011, x[0] + (x[1] - x[0]) * i / columns), inner, up, material)
    for i in range(1, rows):
        at.add(x, inner, around(0.011, up[0] + (up[1] - up[0]) * i / rows), material)
