"""Put furniture where people put it, by what each room is for."""

import math
from collections.abc import Callable
from dataclasses import replace

import shapely

from panoplan.plan.contents import RoomKind
from panoplan.render.furnishing import built_in, decor, furniture
from panoplan.render.furnishing.bathrooms import fit_bathroom
from panoplan.render.furnishing.kitchens import fit_kitchen, fit_utility_units
from panoplan.render.furnishing.pieces import Item, Piece, draw_item, place
from panoplan.render.materials import DARK, Palette
from panoplan.render.scene import Category, Form, Place, around
from panoplan.render.site import Site
from panoplan.render.stairs import WIDTH

C, SOFT, WOODEN = Category, Palette.upholstery, Palette.joinery
BED = Piece(furniture.bed, (1.0, 2.0), (1.95, 2.15), (0.8, 1.45), 1, C.BED, "bed", 0.65, Palette.bedding, 0.35)
NIGHTSTAND = Piece(furniture.cabinet, (0.4, 0.55), (0.36, 0.42), (0.5, 0.62), 1, C.CABINET, "nightstand", 0.5, WOODEN)
SOFA = Piece(furniture.sofa, (1.5, 2.6), (0.82, 1.0), (0.75, 1.0), 0.75, C.SOFA, "sofa", 0.9, SOFT)
ARMCHAIR = Piece(furniture.sofa, (0.7, 1.0), (0.75, 0.9), (0.75, 1.05), 0.4, C.SOFA, "armchair", 0.9, SOFT)
CHAIR = Piece(furniture.chair, (0.46, 0.46), (0.46, 0.46), (0.8, 1.05), 0.7, C.OTHER, "chair", 0.95, WOODEN)
OFFICE_CHAIR = replace(CHAIR, category=C.DESK, role="office_chair", cover=None)
LOW_TABLE = Piece(furniture.table, (0.5, 1.2), (0.45, 0.7), (0.38, 0.5), 0.25, C.OTHER, "low_table", 0.7, WOODEN)
CONSOLE = Piece(furniture.table, (0.6, 1.3), (0.28, 0.4), (0.72, 0.78), clear=0.6)
DESK = Piece(furniture.table, (1.0, 1.7), (0.55, 0.75), (0.73, 0.77), 0.9, C.DESK, "desk", 0.8, WOODEN, 0.6)
TABLE = Piece(furniture.table, (0.9, 2.0), (0.8, 1.05), (0.73, 0.77), 0, C.DINING, "table", 0.8, WOODEN)
CHEST = Piece(furniture.cabinet, (0.6, 1.8), (0.38, 0.55), (0.6, 1.2), 1, C.CABINET, "chest", 0.6, WOODEN, 0.5)
TV_STAND = Piece(furniture.cabinet, (1.1, 2.0), (0.36, 0.48), (0.4, 0.7), 1, C.CABINET, clear=0.7)
WARDROBE = Piece(furniture.cabinet, (0.8, 2.2), (0.5, 0.63), (1.75, 2.3), 1, C.CABINET, "wardrobe", 0.5, WOODEN, 0.5)
SHELVES = Piece(furniture.shelves, (0.6, 1.8), (0.28, 0.38), (0.9, 2.2), 1, C.SHELVES, "shelves", 0.3, WOODEN, 0.5)
PLANT = Piece(furniture.plant, (0.5, 0.7), (0.5, 0.7), (0.7, 1.9), 0.9, role="plant", modelled=1)
LAMP = Piece(furniture.floor_lamp, (0.4, 0.45), (0.4, 0.45), (1.4, 1.8))
BUNDLE = Piece(furniture.bundle, (0.25, 0.7), (0.25, 0.5), (0.25, 0.7), 0.8, role="bundle", modelled=0.55)
TOOL, GARDEN_SEAT = replace(BUNDLE, role="tool", modelled=0.9), replace(CHAIR, role="garden", cover=None)
CAR = Piece(furniture.car, (1.75, 1.9), (4.1, 4.6), (1.4, 1.6), 0, C.CAR, "car", 1)
WASHER = Piece(built_in.washer, (0.6, 0.68), (0.6, 0.7), (0.85, 0.98), 1, C.WASHER, "washer", 0.75, clear=0.4)
STACKED_WASHERS = replace(WASHER, height=(1.75, 1.95), role="")
RAIL = Piece(built_in.rail, (0.8, 1.6), (0.5, 0.55), (1.65, 1.85), 1, C.SHELVES, clear=0.5)
FIREPLACE = Piece(built_in.fireplace, (1.2, 1.8), (0.1, 0.45), (1.1, 1.4), 1, C.FIREPLACE, "fireplace", 0.35, clear=0.8)
TO_THE_CEILING = (9.0, 9.0)
FITTED_WARDROBE = Piece(built_in.wardrobe, (1.4, 3.6), (0.5, 0.63), TO_THE_CEILING, 1, C.WARDROBE, clear=0.6)
FITTED_SHELVES = Piece(furniture.shelves, (1.8, 4.0), (0.28, 0.38), TO_THE_CEILING, 1, C.SHELVES)
COLUMN = Piece(built_in.column, (0.2, 0.55), (0.55, 0.55), TO_THE_CEILING, 0, C.WALL)
HALF_WALL = Piece(built_in.half_wall, (0.12, 0.3), (1.0, 2.2), (0.9, 1.2), 1, C.WALL, clear=0.9)
STAIRS = Piece(built_in.stairs, (2.5, 3.3), (WIDTH, WIDTH), (2.0, 2.0), 1, C.STAIRS)
EXTRAS = ARMCHAIR, CHAIR, CHEST, SHELVES, SHELVES, LOW_TABLE, PLANT, PLANT, LAMP, LAMP, BUNDLE, BUNDLE, BUNDLE


def furnish(site: Site) -> None:
    """The site's region, or else all of it. An empty room still gets what is built in."""
    rng, area = site.rng, site.area
    if area > 24 and site.kind != "outdoors" and site.maybe(0.1 + 0.4 * (area > 60)):
        for _ in range(rng.randint(1, round(area / 24))):
            place(site, COLUMN)
    FITTINGS.get(site.kind, lambda site: None)(site)
    if site.mess:
        FURNITURE.get(site.kind, lambda site: None)(site)
    if site.mess and site.kind in ("bedroom", "living", "dining", "office", "other"):
        if site.maybe(0.04):
            built_in.add_mirror_wall(site)
        for piece in rng.choices(EXTRAS, k=min(round(area * rng.uniform(0.08, 0.3)), 12)):
            _place_dressed(site, piece, 4)
    for piece in rng.choices([BUNDLE] * 8 + [RAIL, SHELVES], k=round(min(area, 25) * 0.4 * max(site.mess - 1, 0))):
        if site.kind not in ("hall", "stairs", "bathroom") or site.maybe(0.25):
            _place_dressed(site, piece, 3)
    if site.kind not in ("outdoors", "storage", "garage"):
        for _ in range(round(rng.uniform(0.3, 2.5 + area / 6) * min(site.mess, 1.6))):
            decor.hang(site)
        decor.add_services(site)


def _place_some(site: Site, *chances: tuple[Piece, float]) -> None:
    for piece, chance in chances:
        if site.maybe(chance):
            _place_dressed(site, piece)


def _place_dressed(site: Site, piece: Piece, tries: int = 10) -> None:
    """With what stands on it or at it."""
    if not (found := place(site, piece, tries)):
        return
    item, at = found
    if piece is DESK:
        chair = draw_item(site, OFFICE_CHAIR)
        chair.put(site, at.moved(0, item.depth + chair.depth - 0.15, math.pi + site.rng.uniform(-0.5, 0.5)))
        if site.maybe(0.65) and item.top:
            _stand_screen(site, item, at, site.rng.uniform(0.45, 0.7))
    elif piece in (CHEST, CONSOLE) and 0.4 < item.top < 1.1 and (roll := site.rng.random()) < 0.55:
        if roll < 0.2:
            _stand_screen(site, item, at, min(item.width, 1.1))
        else:
            furniture.lamp(site, at.moved(item.width / 3, item.depth / 2), item.top, item.top + 0.6)
    if piece in (DESK, CHEST, CONSOLE, LOW_TABLE, WARDROBE, SHELVES):
        furniture.clutter(site, at, item.width, item.depth, item.top)


def _stand_screen(site: Site, item: Item, at: Place, width: float) -> None:
    at.add(around(0.12), (0.08, 0.22), (item.top, item.top + 0.015), DARK)
    at.add(around(0.03), (0.11, 0.14), (item.top, item.top + 0.2), DARK)
    furniture.television(site, at.moved(0, 0.14), width, item.top + 0.08)


def _bedroom(site: Site) -> None:
    for _ in range(1 + site.maybe(0.12)):
        if not (found := place(site, BED, 24, margin=0.55)):
            break
        (bed, at), stand = found, draw_item(site, NIGHTSTAND)
        beside = [at.moved(side * ((bed.width + stand.width) / 2 + 0.04), 0) for side in (-1, 1)]
        beside = [spot for spot in beside if site.maybe(0.85) and site.claim(spot, stand.width, stand.depth)]
        stand.put_alike(site, beside)
        for spot in beside:
            if site.maybe(0.75):
                furniture.lamp(site, spot.moved(0, 0.2), stand.top, stand.top + 0.55)
            furniture.clutter(site, spot, stand.width, stand.depth, stand.top)
        if site.maybe(0.3):
            decor.lay_rug(site, at.moved(0, bed.depth * 0.75), bed.width + 0.8, 1.6)
    _place_some(site, (WARDROBE, 0.3), (CHEST, 0.8), (DESK, 0.3), (ARMCHAIR, 0.3))


def _living(site: Site) -> None:
    u, seated = site.rng.uniform, None
    if site.maybe(0.8) and (found := place(site, TV_STAND, margin=0.5)):
        stand, at = found
        _stand_screen(site, stand, at, min(stand.width, u(0.95, 1.6)))
        for _ in range(8):
            sofa, spot = draw_item(site, SOFA), at.moved(u(-0.5, 0.5), u(2.8, 4.4), math.pi)
            if sofa.put_if_free(site, spot):
                seated = sofa, spot
                break
    if seated := seated or place(site, SOFA, 20, margin=0.3):
        (sofa, at), table, chair = seated, draw_item(site, LOW_TABLE), draw_item(site, ARMCHAIR)
        before = at.moved(0, sofa.depth + 0.35)
        if site.maybe(0.85) and table.put_if_free(site, before):
            furniture.clutter(site, before, table.width, table.depth, table.top)
        if site.maybe(0.7):
            decor.lay_rug(site, before.moved(0, 0.3), u(1.8, 3), u(1.4, 2.2))
        for side in (-1, 1):
            if site.maybe(0.5):
                chair.put_if_free(site, before.moved(side * (sofa.width / 2 + 0.85), 0.4, side * u(1.4, 2.1)))
        for side in (-1, 1) if sofa.model and site.maybe(0.6) else ():
            pillow = at.of(C.SOFA).moved(side * (sofa.width / 2 - 0.45), 0.42, u(-0.4, 0.4))
            pillow.add(around(0.21), around(0.07), (0.42, 0.8), site.palette.cloth(), Form.CUSHION, 0.07)
    _place_some(site, (SOFA, 0.3), (CHEST, 0.4))


def _dining(site: Site) -> None:
    u, chair = site.rng.uniform, draw_item(site, replace(CHAIR, category=C.DINING))
    for attempt in range(16):
        table, reach = draw_item(site, TABLE), attempt / 8
        at = site.middle().moved(u(-reach, reach), u(-reach, reach))
        if site.claim(at.moved(0, -table.depth / 2 - 0.35), table.width + 0.2, table.depth + 0.7):
            break
    else:
        return
    table.put(site, near := at.moved(0, -table.depth / 2))
    furniture.clutter(site, near, table.width / 2, table.depth, table.top)
    count = max(int(table.width / 0.65), 1)
    seats = [(turn, table.width * ((i + 0.5) / count - 0.5), table.depth) for turn in (0, 2) for i in range(count)]
    seats += [(turn, 0.0, table.width) for turn in (1, 3)] * (count == 1 or site.maybe(0.35))
    places = [
        at.moved(0, 0, turn * math.pi / 2).moved(x, -across / 2 - u(0.25, 0.42), u(-0.1, 0.1))
        for turn, x, across in seats
    ]
    chair.put_alike(site, places)
    if site.maybe(0.25):
        decor.lay_rug(site, at, table.width + 1, table.depth + 1.1)


def _kitchen(site: Site) -> None:
    if site.area > 10 and site.maybe(0.4):
        _dining(site)
    if site.maybe(0.35):
        decor.lay_rug(site, site.middle(), 1.1, 0.6)


def _hall(site: Site) -> None:
    _place_some(site, (CONSOLE, 0.45), (PLANT, 0.15), (BUNDLE, 0.3), (SHELVES, 0.1))
    if site.maybe(0.3):
        decor.hang_coats(site)
    if site.maybe(0.4):
        decor.lay_rug(site, site.middle(), min(site.area / 2, site.rng.uniform(1.2, 3.5)), 0.7)


def _bathroom(site: Site) -> None:
    if site.maybe(0.6):
        decor.lay_rug(site, site.middle(), 0.8, 0.5)
    _place_some(site, (WASHER, 0.08))


def _garage(site: Site) -> None:
    for _ in range(4 * site.maybe(0.6)):
        car, at = draw_item(site, CAR), site.middle().moved(0, site.rng.uniform(-0.8, 0.8), math.pi / 2)
        if site.is_free(at.outline(around(car.width / 2), around(car.depth / 2)), may_be_clear=True):
            site.footprints.append(shapely.Polygon(at.outline(around(car.width / 2), around(car.depth / 2))))
            car.put(site, at.moved(0, -car.depth / 2))
            break
    _place_some(site, (SHELVES, 0.8), (SHELVES, 0.5), *[(TOOL, 0.7)] * 6, *[(BUNDLE, 0.7)] * 5)


def _fit_laundry(site: Site) -> None:
    if site.maybe(0.9 if site.mess else 0.45) and (
        found := place(site, WASHER if site.maybe(0.75) else STACKED_WASHERS, 20)
    ):
        washer, at = found
        if washer.height < 1.4 and site.maybe(0.8):
            any(washer.put_if_free(site, at.moved(side * (washer.width + 0.02), 0)) for side in (-1, 1))
        if washer.height < 1.4 and site.maybe(0.7):
            built_in.rail(replace(site, mess=0), at, washer.width, 0.5, 1.65)
    if site.maybe(0.45):
        fit_utility_units(site)
    _line_walls(site, 1, 0.35)


def _line_walls(site: Site, count: int, shelved: float) -> None:
    """With rails or, this often, shelves."""
    build, depth = (built_in.wall_shelves, 0.33) if site.maybe(shelved) else (built_in.rail, 0.52)
    for wall, start, end in sorted(site.stretches((0, 1.8), 0.45), key=lambda stretch: -stretch.length)[:count]:
        for trim in (0, 0.54, 1.08):
            length = end - start - trim
            at = wall.place.of(C.SHELVES).moved(end - length / 2 - max(trim - 0.54, 0), 0)
            outline = at.outline(around(length / 2 - 0.01), (0.01, depth - 0.03))
            if length > 0.4 and site.is_free(outline, 1.75, may_be_clear=site.area < 2.2):
                site.footprints.append(shapely.Polygon(outline))
                build(site, at, length, depth, site.rng.uniform(1.7, 1.95))
                break


FITTINGS: dict[RoomKind, Callable[[Site], None]] = {
    "bathroom": fit_bathroom,
    "kitchen": fit_kitchen,
    "laundry": _fit_laundry,
    "storage": lambda site: _line_walls(site, 1 if site.area < 2.2 else 3, 0.35),
    "bedroom": lambda site: _place_some(site, (FITTED_WARDROBE, 0.16)),
    "hall": lambda site: _place_some(site, (FITTED_WARDROBE, 0.1)),
    "living": lambda site: _place_some(site, (FIREPLACE, 0.3), (FITTED_SHELVES, 0.08), (HALF_WALL, 0.06)),
    "office": lambda site: _place_some(site, (FITTED_SHELVES, 0.2)),
}
FURNITURE: dict[RoomKind, Callable[[Site], None]] = {
    "bedroom": _bedroom,
    "living": _living,
    "dining": _dining,
    "kitchen": _kitchen,
    "hall": _hall,
    "bathroom": _bathroom,
    "garage": _garage,
    "office": lambda site: _place_some(site, (DESK, 1), (DESK, 0.45), (SHELVES, 0.9), (SHELVES, 0.4), (CHEST, 0.4)),
    "outdoors": lambda site: _place_some(site, *[(GARDEN_SEAT, 0.6)] * 3, (PLANT, 0.4), (LOW_TABLE, 0.4)),
    "laundry": lambda site: _place_some(site, (BUNDLE, 0.7), (TOOL, 0.15)),
    "storage": lambda site: _place_some(site, (BUNDLE, 0.6), (BUNDLE, 0.4)),
}
