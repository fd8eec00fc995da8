"""Runs of kitchen units along the walls, with their appliances, and an island."""

import math
from itertools import pairwise
from typing import NamedTuple

import shapely

from panoplan.render.furnishing import furniture
from panoplan.render.furnishing.pieces import Piece, draw_item, place, stand
from panoplan.render.materials import CHROME, DARK, METAL, PORCELAIN, Palette
from panoplan.render.scene import Category, Form, Material, Pattern, Place, Span, around
from panoplan.render.site import Site, Stretch, Wall

DEPTH, TOP = 0.61, 0.91
STOOL = Piece(furniture.chair, (0.4, 0.4), (0.4, 0.4), (1.07, 1.1), role="stool")


class Kitchen(NamedTuple):
    """What its units have in common."""

    fronts: Material
    wall_fronts: Material
    worktop: Material
    splashback: Material | None
    appliance: Material
    handle: Material | None
    door: float  # about how wide
    under: float  # the wall units
    top: float
    soffit: bool


def draw_kitchen(site: Site) -> Kitchen:
    rng, palette = site.rng, site.palette
    fronts = palette.fronts(palette.paint(palette.any()) if site.maybe(0.2) else palette.joinery())
    wall_fronts = fronts if site.maybe(0.85) else palette.fronts(palette.paint(palette.white()))
    splashback = rng.choice([None, palette.tiles()._replace(cell=(0.15, 0.075)), palette.tiles(), palette.marble()])
    handle, top = rng.choice([CHROME, CHROME, DARK, None]), min(rng.uniform(2.08, 2.45), site.ceiling_height - 0.02)
    sizes = rng.uniform(0.38, 0.6), rng.uniform(1.35, 1.5), top
    return Kitchen(
        fronts, wall_fronts, palette.worktop(), splashback, palette.appliance(), handle, *sizes, site.maybe(0.3)
    )


def fit_kitchen(site: Site) -> None:
    rng, kitchen = site.rng, draw_kitchen(site)
    runs = []
    for _ in range(rng.choice([1, 2, 2, 2, 3])):
        runs += _claim_run(site, rng.uniform(3.0, 5.0))
    wanted = (
        ["sink", "cooker"] + ["fridge"] * site.maybe(0.92 if site.mess else 0.65) + ["dishwasher"] * site.maybe(0.6)
    )
    for i, run in enumerate(runs):
        share = max(math.ceil(len(wanted) * run.length / sum(each.length for each in runs[i:]) - 0.3), 1)
        _fit_run(site, kitchen, run, wanted, share)
    if "fridge" in wanted:
        place(site, FRIDGE)
    if site.area > 11 and site.maybe(0.7):
        _add_island(site, kitchen)


def fit_utility_units(site: Site) -> None:
    for run in _claim_run(site, site.rng.uniform(0.9, 1.8)):
        _fit_run(site, draw_kitchen(site), run, ["sink"] * site.maybe(0.7), 1)


def _claim_run(site: Site, longest: float) -> list[Stretch]:
    """The longest that there is room for, if any."""
    stretches = site.stretches((0, 0.95), 0.8)
    for wall, start, end in sorted(stretches, key=lambda each: -min(each.length, longest) * site.rng.uniform(0.8, 1))[
        :4
    ]:
        count = round((end - start) / 0.16)
        edges = [start + (end - start) * i / count for i in range(count + 1)]
        best, first = (0.0, 0.0), start
        for a, b in pairwise(edges):
            fits = site.is_free(wall.place.outline((a + 0.004, b - 0.004), (0.004, DEPTH - 0.01)), 1.3)
            if fits and site.is_free(
                wall.place.outline((a + 0.004, b - 0.004), (DEPTH, DEPTH + 0.1)), may_be_clear=True
            ):
                best = max(best, (first, b), key=lambda span: span[1] - span[0])
            else:
                first = b
        length = min(best[1] - best[0], longest)
        start = best[0] if best[0] < wall.length - best[1] else best[1] - length
        if length >= 0.8 and site.claim(wall.place.moved(start + length / 2, 0), length, DEPTH - 0.01):
            aisle = wall.place.outline(around(max(length / 2 - DEPTH - 0.1, 0.01), start + length / 2), (DEPTH, 1.5))
            site.keep_clear.append(shapely.Polygon(aisle))
            return [Stretch(wall, start, start + length)]
    return []


def _fit_run(site: Site, kitchen: Kitchen, run: Stretch, wanted: list[str], share: int) -> None:
    """With up to `share` of the `wanted` appliances, which are struck off."""
    (wall, start, end), rng, high = run, site.rng, (1.2, 1.9)
    if "fridge" in wanted and (share >= len(wanted) - 1 or site.maybe(0.4)):
        item, at_end = draw_item(site, FRIDGE), wall.length - end > start
        x = (end - item.width, end) if at_end else (start, start + item.width)
        if (
            run.length > item.width + 0.6 * share
            and wall.is_free(x, high)
            and site.headroom(wall.place.outline(x, (0, 0))) > 2
        ):
            item.put(site, at := wall.place.moved(sum(x) / 2, 0.02))
            up = item.height + 0.03, kitchen.top
            _add_cupboards(at.of(Category.WALL_UNITS), kitchen, around(item.width / 2), rng.choice([0.33, 0.6]), up)
            wall.taken.append((x, (0, kitchen.top)))
            site.footprints.append(shapely.Polygon(at.outline(around(item.width / 2), (0, item.depth))))
            wanted.remove("fridge")
            start, end, share = (start, x[0], share - 1) if at_end else (x[1], end, share - 1)

    count = max(round((end - start) / 0.7), 1)
    bays = list(pairwise(start + (end - start) * i / count for i in range(count + 1)))
    holds: dict[Span, str] = {}
    for name in [name for name in wanted if name != "fridge"][: max(share, 0)]:
        free = [x for x in bays if x not in holds and (name != "cooker" or wall.is_free(x, high))]
        if free:
            holds[max(free, key=lambda x: _suits(wall, name, x, holds) + rng.random())] = name
            wanted.remove(name)
    units, has_wall_units = wall.place.of(Category.KITCHEN_UNITS), site.maybe(0.92)
    site.note_fixture(units, (start, end), (0, DEPTH))
    for x in bays:
        _fit_bay(site, kitchen, units.moved(sum(x) / 2, 0), x[1] - x[0], holds.get(x, ""))
    for x in wall.free_stretches((start, end), (kitchen.under, kitchen.top)):
        if site.headroom(wall.place.outline(x, (0, 0))) >= kitchen.top and x[1] - x[0] > 0.3:
            hood = next((bay for bay, name in holds.items() if name == "cooker" and x[0] <= sum(bay) / 2 <= x[1]), None)
            _fit_wall(site, kitchen, wall.place, x, hood, has_wall_units)
            wall.taken.append((x, (TOP, kitchen.top)))
    wall.taken.append(((start, end), (0, TOP + 0.1)))


def _suits(wall: Wall, name: str, x: Span, holds: dict[Span, str]) -> float:
    """Sinks go under windows, cookers away from sinks, and nothing in a corner."""
    apart = min([abs(x[0] - other[0]) for other in holds], default=1.0)
    cornered = x[0] < 0.3 or x[1] > wall.length - 0.3
    liked = {"sink": 3.0 * (not wall.is_free(x, (1.4, 1.9))), "cooker": min(apart, 1.5), "dishwasher": -apart}[name]
    return liked - 2 * cornered


def _fit_bay(site: Site, kitchen: Kitchen, at: Place, width: float, holds: str) -> None:
    x = around(width / 2)
    at.add(x, (0, DEPTH - 0.09), (0, 0.1), DARK if kitchen.soffit else kitchen.fronts._replace(cell=(9, 9)))
    if holds == "cooker":
        _add_cooker(site, kitchen, at.of(Category.COOKER), width)
        return
    if holds == "dishwasher":
        at.add(x, (0, DEPTH - 0.02), (0.1, TOP - 0.04), kitchen.appliance)
        at.add(around(width / 2 - 0.05), (0, DEPTH + 0.015), around(0.015, 0.79), CHROME)
    else:
        _add_cupboards(at, kitchen, x, DEPTH - 0.025, (0.1, 0.7), rows=site.rng.choice([1, 1, 1, 2]))
        at.add(x, (DEPTH - 0.05, DEPTH - 0.025), (0.7, TOP - 0.04), kitchen.fronts._replace(cell=(width, TOP - 0.74)))
        for side in (-1, 1):
            at.add(around(0.009, side * (width / 2 - 0.009)), (0, DEPTH - 0.05), (0.7, TOP - 0.04), _plain(kitchen))
    if holds != "sink":
        at.add(x, (0, DEPTH), (TOP - 0.04, TOP), kitchen.worktop)
        furniture.clutter(site, at, width, DEPTH - 0.15, TOP, "kitchenware")
        return
    sink, basin, y = at.of(Category.SINK), around(width / 2 - 0.04), (0.1, DEPTH - 0.07)
    steel = site.rng.choice([METAL, METAL, METAL, PORCELAIN])
    site.note_fixture(sink, basin, y)
    add_hollow(at, x, (0, DEPTH), (TOP - 0.04, TOP), basin, y, kitchen.worktop)
    add_hollow(sink, basin, y, (0.72, TOP + 0.004), around(basin[1] - 0.025), (y[0] + 0.025, y[1] - 0.025), steel)
    sink.add(basin, y, (0.7, 0.74), steel)
    sink.add(around(0.015 * site.maybe(0.5)), y, (0.72, TOP), steel)
    add_tap(sink.moved(0, 0.06, up=TOP), site.rng.uniform(0.18, 0.4))


def _plain(kitchen: Kitchen) -> Material:
    return kitchen.fronts._replace(pattern=Pattern.PAINT)


def add_hollow(at: Place, x: Span, y: Span, up: Span, inner_x: Span, inner_y: Span, material: Material) -> None:
    for along in (x[0], inner_x[0]), (inner_x[1], x[1]):
        at.add(along, y, up, material)
    for across in (y[0], inner_y[0]), (inner_y[1], y[1]):
        at.add(inner_x, across, up, material)


def add_tap(at: Place, height: float) -> None:
    at.add_round(0.014, (0, height), CHROME)
    at.add(around(0.012), (0, 0.16), around(0.012, height), CHROME)
    at.add(around(0.09), around(0.018), (0, 0.045), CHROME, Form.CUSHION, 0.015)


def _add_cupboards(at: Place, kitchen: Kitchen, x: Span, depth: float, up: Span, rows: int = 1) -> None:
    doors, high = max(round((x[1] - x[0]) / kitchen.door), 1), at.category == Category.WALL_UNITS
    if up[1] - up[0] < 0.15:
        return
    fronts, door = kitchen.wall_fronts if high else kitchen.fronts, (x[1] - x[0]) / doors
    at.add(x, (0, depth), up, fronts._replace(cell=(door, (up[1] - up[0]) / rows)))
    for i in range(doors if kitchen.handle else 0):
        along, level = x[0] + door * (i + (0.12 if i % 2 else 0.88)), up[0] + 0.11 if high else up[1] - 0.11
        at.add(around(0.007, along), (depth, depth + 0.028), around(0.05, level), kitchen.handle or DARK)


def _add_cooker(site: Site, kitchen: Kitchen, at: Place, width: float) -> None:
    """A range, or a hob over an oven."""
    x, finish, is_range = around(width / 2 - 0.004), kitchen.appliance, site.maybe(0.6)
    site.note_fixture(at, x, (0, DEPTH))
    at.add(x, (0, DEPTH + 0.02 * is_range - 0.01), (0.04 if is_range else 0.1, TOP - 0.04), finish)
    at.add(around(width / 2), (0, DEPTH + 0.01), (TOP - 0.04, TOP), finish if is_range else kitchen.worktop)
    at.add(around(width / 2 - 0.09), (0, DEPTH + 0.015), (0.33, 0.66), DARK)
    at.add(around(width / 2 - 0.05), (DEPTH + 0.03, DEPTH + 0.05), around(0.012, 0.73), CHROME)
    hob = finish if finish is PORCELAIN else DARK._replace(gloss=0.4)
    at.add(around(width / 2 - 0.03), (0.08, DEPTH - 0.04), (TOP, TOP + 0.006), hob)
    ring = DARK if finish is PORCELAIN else site.palette.paint((0.07, 0.07, 0.07))
    for i in range(4):
        at.moved((i % 2 - 0.5) * width / 2, 0.21 + i // 2 * 0.24).add_round(0.09, (TOP, TOP + 0.02), ring)
        at.add(around(0.018, (i - 1.5) * width / 5), (DEPTH, DEPTH + 0.04), around(0.018, 0.82), ring, Form.BALL)
    if is_range:
        at.add(x, (0, 0.08), (TOP, TOP + 0.2), finish)
        at.add(around(0.12), (0, 0.083), (TOP + 0.08, TOP + 0.17), DARK)


def _fit_wall(site: Site, kitchen: Kitchen, at: Place, x: Span, hood: Span | None, has_units: bool) -> None:
    if kitchen.splashback:
        at.of(Category.WALL).add(x, (0, 0.012), (TOP, kitchen.under + 0.25), kitchen.splashback)
    at = at.of(Category.WALL_UNITS)
    for part in [(x[0], hood[0]), (hood[1], x[1])] if hood else [x]:
        if has_units and part[1] - part[0] > 0.2:
            _add_cupboards(at, kitchen, part, 0.33, (kitchen.under, kitchen.top))
            furniture.clutter(
                site, at.moved(sum(part) / 2, 0), (part[1] - part[0]) / 3, 0.3, kitchen.top, "kitchenware"
            )
    if has_units and kitchen.soffit:
        at.of(Category.WALL).add(x, (0, 0.35), (kitchen.top, site.ceiling_height), site.walls[0].material)
    if not hood:
        return
    roll = site.rng.random() * has_units
    if roll < 0.25:
        at.add(hood, (0, 0.48), (1.6, 1.66), METAL)
        at.add(around(0.13, sum(hood) / 2), (0, 0.26), (1.66, site.ceiling_height), METAL)
        return
    _add_cupboards(at, kitchen, hood, 0.33, (1.8, kitchen.top))
    at.add(hood, (0, 0.48 if roll < 0.6 else 0.4), (1.66 if roll < 0.6 else 1.4, 1.8), kitchen.appliance)
    if roll >= 0.6:  # a microwave oven
        at.add((hood[0] + 0.04, hood[1] - 0.18), (0, 0.404), (1.47, 1.74), DARK)


def _add_island(site: Site, kitchen: Kitchen) -> None:
    u = site.rng.uniform
    for _ in range(14):
        width, depth = u(1.2, 2.5), u(0.65, 1.05)
        at = site.middle().moved(u(-0.8, 0.8), u(-1.5, 1.5), site.rng.choice([0, 0, 2, 2, 1]) * math.pi / 2)
        if site.is_free(at.outline(around(width / 2 + 0.2), (-0.5, depth + 0.6)), may_be_clear=True) and site.claim(
            at, width, depth
        ):
            break
    else:
        return
    at, stool = at.of(Category.KITCHEN_UNITS), draw_item(site, STOOL)
    site.note_fixture(at, around(width / 2), (0, depth))
    _add_cupboards(at.moved(0, depth - 0.63), kitchen, around(width / 2 - 0.03), 0.6, (0, TOP - 0.04))
    at.add(around(width / 2), (0, depth), (TOP - 0.04, TOP), kitchen.worktop)
    furniture.clutter(site, at, width / 2, depth, TOP, "kitchenware")
    if site.mess and depth > 0.8:
        count = int(width / 0.6)
        stool.put_alike(site, (at.moved(width * ((i + 0.5) / count - 0.5), -0.3) for i in range(count)))
    for side in (-1, 1) if site.maybe(0.4) and not site.facets else ():
        stand(
            site,
            "pendant",
            at.of(Category.OTHER).moved(side * width / 4, depth / 2, up=1.75),
            0.3,
            site.ceiling_height - 1.75,
            True,
        )


def fridge(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    finish, split = site.palette.appliance(), height * site.rng.choice([0.35, 0.4, 0.7])
    at.add(around(width / 2 - 0.01), (0, depth - 0.06), (0, height - 0.01), finish)
    for up in ((0.05, split), (split + 0.012, height)):
        at.add(around(width / 2 - 0.005), (depth - 0.055, depth), up, finish, Form.CUSHION, 0.02)
    for level in (split - 0.22, split + 0.22):
        at.add(around(0.012, width / 2 - 0.07), (depth, depth + 0.04), around(0.17, level), CHROME)
    for _ in range(round(site.mess * site.rng.uniform(-2, 4))):  # magnets and notes
        x, up = around(0.05, site.rng.uniform(-0.3, 0.25) * width), around(0.06, site.rng.uniform(1, height - 0.1))
        at.add(x, (depth, depth + site.rng.uniform(0.001, 0.004)), up, site.palette.picture())


FRIDGE = Piece(
    fridge, (0.6, 0.9), (0.62, 0.78), (1.55, 1.85), 1, Category.FRIDGE, "fridge", 0.4, Palette.appliance, 0.5
)
