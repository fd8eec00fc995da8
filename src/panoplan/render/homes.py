"""One storey of furnished rooms, joined by doors and openings through which each sees the next."""

import math
from dataclasses import dataclass, replace
from itertools import combinations, pairwise, product
from random import Random

import shapely

from panoplan.geometry.layout import OpeningKind
from panoplan.render.apertures import add_door, draw_door_height, hang_door, line_opening
from panoplan.render.ceilings import add_ceiling_lights, shape_ceiling
from panoplan.render.furnish import furnish, furnish_corridor
from panoplan.render.holes import cut_hole
from panoplan.render.materials import draw_palette
from panoplan.render.rooms import StagedRoom, draw_ambient, draw_ceiling_height, open_site
from panoplan.render.scene import Material, Place, Scene, Span
from panoplan.render.shell import add_slab, add_walls, draw_trim
from panoplan.render.site import Site, Wall
from panoplan.render.storeys import draw_storey
from panoplan.render.windows import add_windows

ROOMS = (5, 8)
JAMB = 0.14  # metres of wall beside a door, at least
SKIN = 0.004  # by which a wall stops short of the next room's face, so that each room shows its own paint


@dataclass(frozen=True)
class Doorway:
    """An open way between two rooms."""

    rooms: tuple[int, int]
    place: Place  # at its middle, on the first room's face of the wall, with y into that room


@dataclass(frozen=True, eq=False)
class StagedHome:
    """The rooms share one frame and all their solids. Each one's scene has the lights that matter to it."""

    rooms: tuple[StagedRoom, ...]
    doorways: tuple[Doorway, ...]
    thickness: float  # of the walls


@dataclass(frozen=True)
class _Party:
    """A stretch of wall that two rooms share."""

    rooms: tuple[int, int]
    walls: tuple[Wall, Wall]
    along: Span  # the first wall
    mirror: float  # a point at x along the first wall is at `mirror` - x along the second


def stage_home(rng: Random, rooms: int | None = None) -> StagedHome:
    """Every room can be reached through open doorways."""
    count, thickness, palette = rooms or rng.randint(*ROOMS), rng.uniform(0.1, 0.2), draw_palette(rng)
    whole, height = Scene(ambient=draw_ambient(palette)), draw_ceiling_height(rng, 20)
    paint, trim, ceiling = palette.wall(), palette.joinery(), palette.ceiling()
    while True:
        floors, corridor = draw_storey(rng, count, thickness)
        paints = [paint if rng.random() < 0.6 else palette.wall() for _ in floors]
        sites = [
            open_site(palette, replace(whole, lights=[]), floor, height, thickness - SKIN, own, trim)
            for floor, own in zip(floors, paints, strict=True)
        ]
        tree, spare = _spanning(rng, _parties(sites, thickness), count, corridor)
        if len(tree) == count - 1:
            break
    doorways = [_join(sites, party, shut=False) for party in tree]
    for party in spare:
        if (roll := rng.random()) < 0.3:
            doorway = _join(sites, party, shut=roll < 0.2)
            doorways += [doorway] * (roll >= 0.2)

    add_slab(sites[0], (-0.1, 0), palette.floor())
    bands = draw_trim(sites[0])
    for i, site in enumerate(sites):
        site.outside = [floor for floor in floors if floor is not site.floor]
        if i == 0:
            add_door(site, open_share=0)
        is_corridor = corridor and i == 0
        add_windows(site, 0 if is_corridor else rng.choice([1, 1, 2]))
        if not is_corridor and site.maybe(0.8 if site.floor.area < 7 else 0.25):
            _cover(site, (0, 0.001), palette.floor())
        highest = ceiling if is_corridor or site.maybe(0.6) else shape_ceiling(site, ceiling)
        _cover(site, (height + site.rise, height + site.rise + 0.1), highest)
        add_walls(site, bands if site.maybe(0.8) else draw_trim(site))
        add_ceiling_lights(site)
        (furnish_corridor if is_corridor else furnish)(site)
    staged = (StagedRoom.of(site, _lit_for(i, sites, doorways)) for i, site in enumerate(sites))
    return StagedHome(tuple(staged), tuple(doorways), thickness)


def _parties(sites: list[Site], thickness: float) -> list[_Party]:
    """For each two rooms, the longest shared stretch, if a door fits in it."""
    parties = []
    for (i, first), (j, second) in combinations(enumerate(sites), 2):
        shared = []
        for wall, other in product(first.walls, second.walls):
            cos, sin = math.cos(wall.place.heading), math.sin(wall.place.heading)
            dx, dy = other.place.x - wall.place.x, other.place.y - wall.place.y
            mirror, apart = cos * dx + sin * dy, sin * dx - cos * dy
            along = max(0, mirror - other.length), min(wall.length, mirror)
            faces = math.cos(other.place.heading - wall.place.heading) < -0.99 and abs(apart - thickness) < 1e-4
            if faces and along[1] - along[0] > 0.72 + 2 * JAMB:
                shared.append(_Party((i, j), (wall, other), along, mirror))
        parties += sorted(shared, key=lambda party: party.along[1] - party.along[0])[-1:]
    return parties


def _spanning(rng: Random, parties: list[_Party], count: int, corridor: bool) -> tuple[list[_Party], list[_Party]]:
    """Enough to join all the rooms that can be joined, by way of the corridor if there is one, and the rest."""
    group, tree, spare = list(range(count)), list[_Party](), list[_Party]()
    for party in sorted(parties, key=lambda party: rng.random() - 0.8 * (corridor and 0 in party.rooms)):
        a, b = (group[room] for room in party.rooms)
        (spare if a == b else tree).append(party)
        group = [a if member == b else member for member in group]
    return tree, spare


def _join(sites: list[Site], party: _Party, shut: bool) -> Doorway:
    (site, other), (start, end) = (sites[room] for room in party.rooms), party.along
    rng, room = site.rng, end - start - 2 * JAMB
    wide = not shut and room > 1.8 and min(site.floor.area, other.floor.area) > 9 and site.maybe(0.22)
    kind: OpeningKind = "opening" if wide else "door"
    width = rng.uniform(1.2, min(room, 2.8)) if wide else rng.uniform(0.72, min(room, 0.92))
    top = min(draw_door_height(site) + wide * rng.uniform(0, 0.3), site.ceiling_height - 0.15)
    least, most = start + JAMB + width / 2, end - JAMB - width / 2
    middles = [least, most, *(rng.uniform(least, most) for _ in range(4))]
    rng.shuffle(middles)
    taken = shapely.MultiPoint([clear.centroid for clear in site.keep_clear + other.keep_clear] or [(99, 99)])
    middle = max(middles, key=lambda x: min(taken.distance(shapely.Point(party.walls[0].place.point(x, 0)[:2])), 1.2))
    at = cut_hole(site, party.walls[0], kind, middle, width, (0, top))
    cut_hole(other, party.walls[1], kind, party.mirror - middle, width, (0, top))
    if wide:
        line_opening(site, party.walls[0], at, width, top)
    else:
        inward = 1 if site.floor.minimum_clearance > 1.7 and site.maybe(0.5) else -1
        hang_door(site, at, width, top, 0 if shut else inward * rng.uniform(1.35, 1.62))
    return Doorway(party.rooms, at)


def _cover(site: Site, up: Span, material: Material) -> None:
    """A floor or ceiling for this room alone, out to the middle of its walls."""
    outline = site.floor.buffer((site.thickness + SKIN) / 2, join_style="mitre")
    for x in pairwise(sorted({round(x, 6) for x, _ in shapely.get_coordinates(outline).tolist()})):
        _, bottom, _, top = outline.intersection(shapely.LineString([(sum(x) / 2, -99), (sum(x) / 2, 99)])).bounds
        Place(site.scene).add(x, (bottom, top), up, material)


def _lit_for(room: int, sites: list[Site], doorways: list[Doorway]) -> Scene:
    """Each light costs time wherever it is, so only those of the room and of the rooms it opens on are kept."""
    near = sorted({room, *(other for doorway in doorways if room in doorway.rooms for other in doorway.rooms)})
    return replace(sites[room].scene, lights=[light for i in near for light in sites[i].scene.lights])
