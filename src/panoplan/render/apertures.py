"""Doors, passages and wide openings."""

import math

from panoplan.render.holes import add_frame, cut_anywhere, cut_hole
from panoplan.render.materials import METAL, MIRROR
from panoplan.render.neighbours import add_neighbour
from panoplan.render.scene import Form, Place, around
from panoplan.render.site import Site, Wall
from panoplan.render.windows import add_sliding_doors, add_windows


def add_apertures(site: Site) -> None:
    rng, large = site.rng, site.floor.area > 25
    if site.floor.area > 9 and site.maybe(0.16):
        _add_passage(site)
    for _ in range(rng.choice([0, 0, 0, 1]) + (large and site.maybe(0.4))):
        _add_opening(site)
    if site.floor.area > 10 and site.maybe(0.12):
        add_sliding_doors(site)
    for _ in range(rng.choice([1, 1, 2, 2, 3])):
        add_door(site)
    add_windows(site, rng.choice([0, 1, 1, 1, 2, 2]) + large * rng.randrange(3))


def _add_passage(site: Site) -> None:
    """A hotel room's way in: beside a corner, and under a lower ceiling, whose face ends the room."""
    rng, wall = site.rng, site.bare_wall(2.6)
    if wall is None:
        return
    width, top = rng.uniform(0.95, 1.5), min(rng.uniform(2.1, 2.4), site.ceiling_height - 0.15)
    middle = rng.choice([width / 2 + 0.01, wall.length - width / 2 - 0.01])
    if add_neighbour(site, wall.place.moved(middle, 0), width, passage_height=top):
        cut_hole(site, wall, "opening", middle, width, (0, top))


def _add_opening(site: Site) -> None:
    rng = site.rng
    width = rng.triangular(0.85, 4.0, 1.4)
    top = min(rng.uniform(2.0, 2.7), site.ceiling_height - rng.uniform(0.15, 0.35))
    if cut := cut_anywhere(site, "opening", width, (0, top), add_neighbour):
        line_opening(site, *cut, width, top)


def line_opening(site: Site, wall: Wall, at: Place, width: float, top: float) -> None:
    """With an arch, a frame or plain plaster."""
    through = (-site.thickness - 0.003, 0)
    if site.maybe(0.3):
        at.add(around(width / 2), through, (top - min(width / 2, 0.5), top), wall.material, Form.ARCH)
    if width > 1.2 and site.maybe(0.35):
        add_frame(at, width, (0, top), (-site.thickness - 0.02, 0.02), 0.08, site.trim)
    else:
        add_frame(at, width, (0, top), (through[0], 0.001), 0.012, wall.material)


def draw_door_height(site: Site) -> float:
    extra = (site.ceiling_height > 3) * site.rng.uniform(0, 0.3)
    return min(site.rng.gauss(2.04, 0.035) + extra, site.ceiling_height - 0.1)


def add_door(site: Site, open_share: float = 0.55) -> None:
    rng, leaves = site.rng, 2 if site.maybe(0.18) else 1
    width, top = leaves * rng.uniform(0.68, 0.92), draw_door_height(site)
    cut = cut_anywhere(site, "door", width, (0, top), add_neighbour) if leaves == 1 and site.maybe(open_share) else None
    swing = rng.choice([-1, -1, 1]) * rng.uniform(0.5, 1.65) if cut else 0.0
    if cut := cut or cut_anywhere(site, "door", width, (0, top)):
        hang_door(site, cut[1], width, top, swing, leaves)


def hang_door(site: Site, at: Place, width: float, top: float, swing: float, leaves: int = 1) -> None:
    """A positive `swing`, in radians, opens it into the room."""
    rng, palette = site.rng, site.palette
    finish = site.trim if site.maybe(0.65) else palette.joinery()
    add_frame(at, width, (0, top), (-site.thickness - 0.02, 0.02), rng.uniform(0.04, 0.11), site.trim)
    leaf = palette.panelled(finish, width / leaves / rng.choice([1, 2]), top / rng.choice([1, 2, 3]))
    if site.maybe(0.35):
        leaf = finish if leaves == 1 else rng.choice([MIRROR, leaf._replace(cell=(width / 2, 0.06))])
    side = rng.choice([-1, 1])
    hinge = at.moved(side * width / 2, -site.thickness if swing < 0 else -0.03, (side > 0) * math.pi - side * swing)
    hinge.add((0, width), around(0.02), (0, top), leaf)
    hinge.add(around(0.05, width / leaves - 0.1), around(0.06), around(0.018, 1.0), METAL)
