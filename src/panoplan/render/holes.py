"""Holes in walls."""

from collections.abc import Callable

import shapely

from panoplan.geometry.layout import Opening, OpeningKind
from panoplan.render.scene import Material, Place, Span, around
from panoplan.render.site import Site, Wall


def cut_hole(site: Site, wall: Wall, kind: OpeningKind, middle: float, width: float, up: Span) -> Place:
    """Returns the place at the middle of the hole."""
    at = wall.place.moved(middle, 0)
    wall.openings.append(Opening(kind, wall.index, *around(width / 2, middle), *up))
    wall.taken.append((around(width / 2 + 0.08, middle), (up[0] - 0.05, site.ceiling_height)))
    if kind != "window":
        site.keep_clear.append(shapely.Polygon(at.outline(around(width / 2), (0, 0.8))))
    return at


def cut_anywhere(
    site: Site, kind: OpeningKind, width: float, up: Span, behind: Callable[[Site, Place, float], bool] | None = None
) -> tuple[Wall, Place] | None:
    """Make a hole in some outer wall, where `behind` can build what is seen through it."""
    for _ in range(4):
        if (spot := site.spot_on_wall(width, (0, site.ceiling_height), margin=0.1)) is None:
            continue
        wall, middle = spot
        at = wall.place.moved(middle, 0)
        if site.is_open_behind(at, around(width / 2 + 0.08), 0.6) and (behind is None or behind(site, at, width)):
            return wall, cut_hole(site, wall, kind, middle, width, up)
    return None


def add_frame(at: Place, width: float, up: Span, y: Span, bar: float, material: Material) -> None:
    for side in (-1, 1):
        at.add(around(bar / 2, side * (width + bar - 0.02) / 2), y, (up[0], up[1] - 0.01), material)
    at.add(around(width / 2 + bar - 0.01), y, (up[1] - 0.01, up[1] + bar - 0.01), material)
