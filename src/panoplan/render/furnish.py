"""Put furniture, rugs and pictures where people put them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import shapely

from panoplan.render import built_in, furniture
from panoplan.render.materials import DARK, MIRROR, PORCELAIN
from panoplan.render.scene import Form, Place, Span, around
from panoplan.render.site import Site


@dataclass(frozen=True)
class Piece:
    build: Callable[[Site, Place, float, float, float], None]
    width: Span
    depth: Span
    height: Span
    against_wall: float = 1.0  # how often


Use: TypeAlias = tuple[tuple[Piece, float], ...]

BED = Piece(furniture.bed, (1.0, 2.1), (1.95, 2.15), (0.8, 1.45))
SOFA = Piece(furniture.sofa, (1.5, 2.6), (0.82, 1.0), (0.75, 1.0), 0.75)
ARMCHAIR = Piece(furniture.sofa, (0.7, 1.0), (0.75, 0.9), (0.75, 1.05), 0.4)
CHAIR = Piece(furniture.chair, (0.46, 0.46), (0.46, 0.46), (0.8, 1.05), 0.6)
LOW_TABLE = Piece(furniture.table, (0.5, 1.2), (0.45, 0.7), (0.38, 0.6), 0.25)
DESK = Piece(furniture.desk, (1.0, 1.7), (0.85, 1.05), (0.73, 0.77), 0.9)
DINING = Piece(furniture.dining_set, (0.9, 2.0), (1.4, 1.6), (0.73, 0.77), 0.1)
CHEST = Piece(furniture.cabinet, (0.6, 2.0), (0.38, 0.55), (0.45, 1.2))
WARDROBE = Piece(furniture.cabinet, (0.8, 2.4), (0.45, 0.63), (1.75, 2.35))
SHELVES = Piece(furniture.shelves, (0.6, 1.8), (0.28, 0.38), (0.9, 2.2))
KITCHEN = Piece(furniture.kitchen, (1.4, 3.4), (0.6, 0.64), (2.05, 2.45))
COUNTER = Piece(furniture.kitchen, (1.0, 2.2), (0.6, 0.8), (0.91, 0.91), 0.6)
FRIDGE = Piece(furniture.fridge, (0.58, 0.9), (0.6, 0.72), (1.5, 1.95))
FIREPLACE = Piece(furniture.fireplace, (1.1, 1.7), (0.15, 0.4), (1.0, 1.35))
STAIRS = Piece(furniture.stairs, (2.2, 3.4), (0.8, 1.0), (2.6, 3.0))
BATH = Piece(furniture.bath, (1.4, 1.75), (0.7, 0.8), (1.9, 2.1))
BASIN = Piece(furniture.basin, (0.5, 1.3), (0.42, 0.55), (1.75, 2.0))
TOILET = Piece(furniture.toilet, (0.38, 0.42), (0.62, 0.7), (0.72, 0.82))
PLANT = Piece(furniture.plant, (0.5, 0.7), (0.5, 0.7), (0.7, 1.9), 0.9)
LAMP = Piece(furniture.floor_lamp, (0.4, 0.45), (0.4, 0.45), (1.4, 1.8))
BUNDLE = Piece(furniture.bundle, (0.25, 0.7), (0.25, 0.5), (0.25, 0.7), 0.7)
TO_THE_CEILING = (9.0, 9.0)
FITTED_WARDROBE = Piece(built_in.wardrobe, (1.4, 4.0), (0.4, 0.63), TO_THE_CEILING)
FITTED_SHELVES = Piece(furniture.shelves, (1.8, 4.0), (0.28, 0.38), TO_THE_CEILING)
FITTED_KITCHEN = Piece(built_in.kitchen, (2.4, 4.8), (0.6, 0.64), TO_THE_CEILING)
COLUMN = Piece(built_in.column, (0.2, 0.55), (0.55, 0.55), TO_THE_CEILING, 0)
HALF_WALL = Piece(built_in.half_wall, (0.15, 0.65), (1.0, 2.4), (0.9, 1.2))

# What each kind of room may hold, in the order it is placed, with the chance of each piece.
BEDROOM = (BED, 1), (BED, 0.3), (WARDROBE, 0.55), (CHEST, 0.8), (DESK, 0.5), (ARMCHAIR, 0.5), (SHELVES, 0.15)
LOUNGE = (FIREPLACE, 0.25), (STAIRS, 0.07), (SOFA, 1), (SOFA, 0.5), (CHEST, 0.9), (LOW_TABLE, 0.9), (DINING, 0.35)
COOKING = (KITCHEN, 1), (KITCHEN, 0.5), (FRIDGE, 0.9), (COUNTER, 0.6), (DINING, 0.7), (WARDROBE, 0.2), (SOFA, 0.25)
OFFICE = (DESK, 1), (DESK, 0.6), (SHELVES, 0.9), (SHELVES, 0.5), (WARDROBE, 0.4), (CHEST, 0.6)
BATHROOM = (BATH, 0.8), (BASIN, 1), (TOILET, 0.9)
EXTRAS = ARMCHAIR, ARMCHAIR, CHAIR, CHEST, CHEST, SHELVES, LOW_TABLE, PLANT, LAMP, BUNDLE, BUNDLE, WARDROBE
USES = BEDROOM, LOUNGE, COOKING, OFFICE, BATHROOM
BUILT_IN: dict[Use, Use] = {
    BEDROOM: ((FITTED_WARDROBE, 0.25),),
    LOUNGE: ((FITTED_SHELVES, 0.12), (FITTED_KITCHEN, 0.15), (STAIRS, 0.08), (HALF_WALL, 0.12)),
    COOKING: ((FITTED_KITCHEN, 0.7), (HALF_WALL, 0.3)),
    OFFICE: ((FITTED_SHELVES, 0.3),),
    BATHROOM: (),
}


def furnish(site: Site) -> None:
    rng, area = site.rng, site.floor.area
    if area > 22 and site.maybe(0.15 + 0.35 * (area > 60)):
        for _ in range(rng.randint(1, round(area / 22))):
            place(site, COLUMN)
    if site.maybe(0.9):
        for _ in range(min(1 + int(area / 30), 4)):
            add_group(site, rng.choices(USES, [4.5 if area < 45 else 0.5, 3.5, 1.5, 0.8, 12 * (area < 8)])[0])
        if site.maybe(0.12):
            built_in.add_mirror_wall(site)
        for piece in rng.choices(EXTRAS, k=min(round(area * rng.uniform(0.15, 0.55)), 18)):
            place(site, piece)
        for layer in range(rng.choice([0, 0, 1, 1, 2])):
            _lay_rug(site, 0.006 + 0.004 * layer)
        for _ in range(rng.randint(1, 4 + round(area / 6))):
            _hang(site)
    for _ in range(rng.randrange(5)):  # sockets and switches
        up = around(0.045, rng.choice([0.3, 1.15]))
        if spot := site.spot_on_wall(0.3, up):
            spot[0].place.add(around(0.04, spot[1]), (0, 0.012), up, PORCELAIN)


def add_group(site: Site, use: Use) -> None:
    for piece, chance in (*BUILT_IN[use], *use):
        if site.maybe(chance):
            place(site, piece)


def furnish_corridor(site: Site) -> None:
    for _ in range(site.rng.randrange(6)):
        _hang(site)
    _lay_rug(site, 0.006)


def place(site: Site, piece: Piece) -> None:
    for _ in range(12):
        width, depth, height = (site.rng.uniform(*span) for span in (piece.width, piece.depth, piece.height))
        height, spot = min(height, site.ceiling_height - 0.04), None
        if site.maybe(piece.against_wall):
            if (spot := site.spot_on_wall(width, (0, height * 0.8), margin=0.02)) is None:
                continue
            at = spot[0].place.moved(spot[1], 0.02)
        else:
            at = site.spot_on_floor()
        if site.claim(at.outline(around(width / 2), (0, depth))):
            if spot:
                spot[0].taken.append((around(width / 2, spot[1]), (0, height)))
            piece.build(site, at, width, depth, height)
            return


def _lay_rug(site: Site, pile: float) -> None:
    for _ in range(4):
        at, x, y = site.spot_on_floor(), around(site.rng.uniform(0.5, 1.7)), around(site.rng.uniform(0.35, 1.2))
        if site.floor.contains(shapely.Polygon(at.outline(x, y))):
            at.add(x, y, (0, pile), site.palette.cloth())
            at.add((x[0] + 0.15, x[1] - 0.15), (y[0] + 0.15, y[1] - 0.15), (0, pile + 0.001), site.palette.cloth())
            return


def _hang(site: Site) -> None:
    """A picture, mirror, screen, shelf or air conditioner."""
    u, roll = site.rng.uniform, site.rng.random()
    half, up = u(0.15, 0.6), around(u(0.15, 0.42), u(1.45, 1.75))
    if roll < 0.07:
        half, up = 0.42, around(0.14, site.ceiling_height - 0.3)
    if (spot := site.spot_on_wall(2 * half, up, margin=0.2)) is None:
        return
    wall, middle = spot
    wall.taken.append((around(half, middle), up))
    at = wall.place.moved(middle, 0)
    if roll < 0.07:
        at.add(around(half), (-0.05, 0.2), up, PORCELAIN, Form.CUSHION, 0.04)
    elif roll < 0.16:
        at.add(around(half), (0, 0.22), around(0.015, up[0]), site.palette.joinery())
        furniture.clutter(site, at, 2 * half, 0.22, up[0])
    elif roll < 0.24:
        furniture.lamp(site, at.moved(0, 0.12), 1.55, 1.9)
    else:
        at.add(around(half), (0, 0.03), up, site.palette.joinery())
        face, border = DARK if roll < 0.31 else MIRROR if roll < 0.46 else site.palette.picture(), u(0.02, 0.08)
        at.add(around(half - border), (0, 0.034), (up[0] + border, up[1] - border), face)
