"""Baths, showers, basins and toilets."""

import math
from dataclasses import replace

import shapely

from panoplan.render.furnishing import furniture
from panoplan.render.furnishing.kitchens import add_hollow, add_tap
from panoplan.render.furnishing.pieces import AS_MADE, Piece, place, stand
from panoplan.render.holes import add_sash
from panoplan.render.materials import CHROME, DARK, FROSTED, GLASS, MIRROR, PORCELAIN
from panoplan.render.scene import Category, Form, Material, Pattern, Place, Span, around
from panoplan.render.shell import add_around_holes
from panoplan.render.site import Site, Stretch


def fit_bathroom(site: Site) -> None:
    rng, area, tiles = site.rng, site.floor.area, site.rng.choice([site.palette.tiles, site.palette.marble])()
    tiles = rng.choice(
        [tiles, tiles, PORCELAIN, Material(Pattern.TILES, site.palette.white(), (0.4, 0.4, 0.4), (0.15, 0.1))]
    )
    if area > 3:
        bathed = site.maybe(0.65) and _fit_wet_corner(site, Category.BATH, (1.35, 1.95), rng.uniform(0.72, 0.82), tiles)
        if not bathed or (area > 6.5 and site.maybe(0.7)):
            _fit_wet_corner(site, Category.SHOWER, (0.8, rng.choice([1.0, 1.0, 1.9])), rng.uniform(0.78, 0.98), tiles)
    place(site, TOILET, 24, margin=0.17)
    if not (site.maybe(0.82) and place(site, VANITY, 20)) and (found := place(site, BASIN, 20)):
        _add_mirror(site, found[1], found[0].width)
    if area > 8 and site.maybe(0.35) and not any(fixture.kind == "bath" for fixture in site.fixtures):
        place(site, FREE_BATH)
    for _ in range(rng.randint(1, 3)):
        if spot := site.spot_on_wall(0.6, (0.75, 1.45), 0.03):
            spot[0].taken.append((around(0.3, spot[1]), (0.75, 1.45)))
            _add_towel_rail(site, spot[0].place.moved(spot[1], 0))


def _fit_wet_corner(site: Site, category: Category, lengths: Span, depth: float, tiles: Material) -> bool:
    """From wall to wall if one is about as long as it, and otherwise in a corner."""
    stretches = site.stretches((0, 0.9), lengths[0])
    site.rng.shuffle(stretches)
    for wall, start, end in sorted(stretches, key=lambda each: each.length > lengths[1]):
        length = end - start if end - start <= lengths[1] else min(lengths[1], site.rng.uniform(1.5, 1.75))
        for first in [start] * (start < 0.01) + [end - length] * (end > wall.length - 0.01):
            at = wall.place.of(category).moved(first + length / 2, 0)
            if site.claim(at, length, depth, 0.6 if category == Category.BATH else 1.9):
                site.note_fixture(at, around(length / 2), (0, depth))
                ends = [
                    side
                    for side in (-1, 1)
                    if not shapely.contains_xy(site.floor, *at.point(side * (length / 2 + 0.03), depth - 0.05)[:2])
                ]
                _tile(site, Stretch(wall, first, first + length), depth, ends, tiles)
                (_add_bath if category == Category.BATH else _add_shower)(site, at, length, depth, ends)
                return True
    return False


def _tile(site: Site, behind: Stretch, depth: float, ends: list[int], tiles: Material) -> None:
    top, index = site.rng.choice([site.ceiling_height, 2.05, 1.85]), behind.wall.index
    before, after = site.walls[index - 1], site.walls[(index + 1) % len(site.walls)]
    sides = {-1: Stretch(before, before.length - depth, before.length), 1: Stretch(after, 0, depth)}
    for wall, start, end in (behind, *(sides[side] for side in ends)):
        tiled = replace(wall, place=wall.place.moved(start, 0), length=end - start, openings=[])
        tiled.openings += [
            replace(o, start=o.start - start, end=o.end - start) for o in wall.openings if start < o.start < end
        ]
        add_around_holes(tiled, (0, 0.02), (0, top), tiles)
        wall.taken.append(((start, end), (0, top)))


def _add_bath(site: Site, at: Place, length: float, depth: float, ends: list[int]) -> None:
    rng, height, x = site.rng, site.rng.uniform(0.38, 0.58), around(length / 2)
    models = [model for model in site.palette.catalogue.models.get("bath", []) if model.height < 0.8]
    if models and site.maybe(0.5):
        at.add(x, (0, depth), (0, height * 1.15), AS_MADE, Form.MESH, models[0].root)
    else:
        add_hollow(at, x, (0, depth), (0, height), around(length / 2 - 0.1), (0.08, depth - 0.09), PORCELAIN)
        at.add(around(length / 2 - 0.09), (0.07, depth - 0.08), (0, 0.14), PORCELAIN)
    side, roll = rng.choice(ends or [1]), rng.random()
    _add_shower_head(site, at.moved(side * (length / 2 - 0.02), depth / 2, side * math.pi / 2), height + 0.12)
    if roll < 0.55:
        at.add(x, around(0.012, depth - 0.04), around(0.012, 1.95), CHROME)
        drawn, cloth = rng.choice([1, 1, rng.uniform(0.2, 0.7)]) * length * (site.mess > 0), site.palette.cloth()
        cloth = cloth if site.maybe(0.55) else site.palette.paint(site.palette.white())
        for i in range(int(drawn / 0.11)):
            fold = around(0.075, side * (0.06 + 0.11 * i - length / 2)), around(0.035, depth + rng.uniform(0, 0.03))
            at.add(*fold, (0.12, 1.92), cloth, Form.DRUM)
    elif roll < 0.78:
        reach = rng.choice([length, 0.8])
        _add_screen(site, at.moved(side * (length - reach) / 2, depth - 0.04), reach, (height, 1.9))


def _add_shower(site: Site, at: Place, length: float, depth: float, ends: list[int]) -> None:
    kerb, x, side = site.rng.choice([0.03, 0.1, 0.14]), around(length / 2), site.rng.choice(ends or [1])
    add_hollow(at, x, (0, depth), (0, kerb), around(length / 2 - 0.06), (0.06, depth - 0.07), PORCELAIN)
    at.add(
        x, (0, depth - 0.01), (0, 0.02), site.rng.choice([PORCELAIN, site.palette.tiles()._replace(cell=(0.05, 0.05))])
    )
    _add_shower_head(site, at.moved(side * (length / 2 - 0.02), depth / 2, side * math.pi / 2), 1.05)
    up, look = (kerb, site.rng.uniform(1.85, 2.05)), site.rng.getstate()
    _add_screen(site, at.moved(0, depth - 0.03), length, up)
    for open_end in {-1, 1} - set(ends):
        site.rng.setstate(look)
        _add_screen(site, at.moved(open_end * (length / 2 - 0.03), depth / 2, math.pi / 2), depth, up)


def _add_screen(site: Site, at: Place, length: float, up: Span) -> None:
    frame, bar = site.rng.choice([CHROME, CHROME, DARK]), site.rng.choice([0.006, 0.025, 0.035])
    at.add(
        around(length / 2), around(0.003), up, FROSTED if site.maybe(0.25) else GLASS._replace(colour=(0.84, 0.9, 0.88))
    )
    add_sash(at, around(length / 2), around(0.012), up, bar, (1 + (length > 1.05), 1), frame)
    at.add(around(0.008, 0.1), around(0.04), around(0.12, 1.1), frame)


def _add_shower_head(site: Site, at: Place, valve: float) -> None:
    at.add(around(0.07), around(0.035), around(0.07, valve + 0.15), CHROME, Form.BALL)
    at.add(around(0.02), (0, 0.13), around(0.02, valve), CHROME)
    at.add(around(0.01), (0, 0.22), around(0.01, 1.98), CHROME)
    at.add(around(0.01 * site.maybe(0.4)), (0.02, 0.04), (valve, 1.98), CHROME)
    at.moved(0, 0.22).add_round(site.rng.uniform(0.045, 0.11), (1.93, 1.97), CHROME, taper=0.6)


def _vanity(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    rng, palette, x = site.rng, site.palette, around(width / 2)
    fronts, foot = palette.fronts(palette.joinery()), rng.choice([0.09, 0.09, 0.09, 0.35])
    top, doors = rng.choice([PORCELAIN, palette.worktop()]), max(round(width / 0.4), 1)
    at.add(x, (0, depth - 0.025), (foot, height - 0.14), fronts._replace(cell=(width / doors, height - 0.14 - foot)))
    at.add(x, (0, depth - 0.09), (0, foot * (foot < 0.2)), DARK)
    inner = around(width / 2 - 0.02), (0.02, depth - 0.045)
    add_hollow(
        at, x, (0, depth - 0.025), (height - 0.14, height - 0.03), *inner, fronts._replace(cell=(width / doors, 0.11))
    )
    for i in range(doors):
        at.add(
            around(0.008, width * ((i + (0.15 if i % 2 else 0.85)) / doors - 0.5)),
            (0, depth),
            around(0.04, height - 0.25),
            CHROME,
        )
    count = 1 + (width > 1.35)
    for i in range(count):
        bay, bowl = at.moved(width * ((i + 0.5) / count - 0.5), 0), (around(0.23), (0.1, depth - 0.05))
        add_hollow(bay, around(width / count / 2), (0, depth), (height - 0.03, height), *bowl, top)
        bay.add(*bowl, (height - 0.14, height + 0.003), PORCELAIN, Form.BOWL, 0.94)
        add_tap(bay.moved(0, 0.06, up=height), 0.12)
    at.add(x, (0, 0.02), (height, height + 0.09), top)
    furniture.clutter(site, at, width, 0.15, height, "toiletry")
    _add_mirror(site, at, width)


def _add_mirror(site: Site, at: Place, width: float) -> None:
    """Over a basin, unless a window is there."""
    rng, at = site.rng, at.of(Category.MIRROR).moved(0, -0.02)
    if any(math.dist(hole.at[1:3], at[1:3]) < (hole.width + width) / 2 for hole in site.outer_holes):
        return
    half, up = width / 2 * rng.choice([1, 1, rng.uniform(0.6, 0.9)]), (rng.uniform(1.0, 1.2), rng.uniform(1.8, 2.05))
    depth, border = rng.choice([0.025, 0.025, 0.03, 0.12]), rng.choice([0, 0, 0.02, 0.06])
    at.add(around(half), (0, depth), up, site.palette.joinery())
    at.add(around(half - border), (depth, depth + 0.003), (up[0] + border, up[1] - border), MIRROR)
    bulb = Material(Pattern.PAINT, site.lamplight, glow=rng.uniform(2, 8))
    for i in (-1, 0, 1) if site.maybe(0.6) else ():
        at.of(Category.OTHER).moved(i * 0.2, 0.1).add_round(0.05, around(0.055, up[1] + 0.12), bulb, Form.BALL)


def _add_towel_rail(site: Site, at: Place) -> None:
    if not (site.mess and site.maybe(0.5) and stand(site, "towel", at.moved(0, 0.08, up=0.78), 0.6, 0.75)):
        at.add(around(0.3), (0.05, 0.07), around(0.01, 1.3), CHROME)
        hem = site.rng.uniform(0.7, 1.0) if site.mess else 9
        at.add(around(0.2), (0.035, 0.085), (hem, 1.32), site.palette.upholstery(), Form.CUSHION, 0.02)


def _basin(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    at.moved(0, 0.16).add_round(0.1, (0, height - 0.15), PORCELAIN, taper=0.2)
    at.add(around(width / 2), (0, depth), (height - 0.16, height), PORCELAIN, Form.BOWL, 0.82)
    add_tap(at.moved(0, 0.04, up=height), 0.11)


def _toilet(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    at.add(around(width / 2 + 0.02), (0, 0.2), (0.38, height), PORCELAIN, Form.CUSHION, 0.03)
    at.add(around(0.11), (0.08, depth - 0.14), (-0.1, 0.38), PORCELAIN, Form.CUSHION, 0.09)
    at.add(around(width / 2 - 0.01), (0.19, depth), (0.16, 0.44), PORCELAIN, Form.BALL)
    at.add(around(width / 2 - 0.01), (0.19, depth), (0.31, 0.43), PORCELAIN, Form.DRUM)


def _free_bath(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    at.add(around(width / 2), (0, depth), (0, height), PORCELAIN, Form.BOWL, 0.9)


TOILET = Piece(_toilet, (0.38, 0.42), (0.64, 0.72), (0.72, 0.82), 1, Category.TOILET, "toilet", 0.95, clear=0.35)
BASIN = Piece(_basin, (0.42, 0.6), (0.36, 0.46), (0.82, 0.87), 1, Category.BASIN, "basin", clear=0.35)
VANITY = Piece(_vanity, (0.55, 1.7), (0.46, 0.55), (0.8, 0.9), 1, Category.BASIN, clear=0.45)
FREE_BATH = Piece(_free_bath, (1.5, 1.75), (0.72, 0.8), (0.55, 0.6), 1, Category.BATH, "bath", 1)
