"""A whole home from a seed: storeys of furnished rooms, each of which sees the next through its doors."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise
from random import Random
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.similarity import outline_of
from panoplan.plan.ceiling import Facet
from panoplan.plan.contents import Use
from panoplan.render.apertures import add_patio_door
from panoplan.render.catalogue import NO_FURNITURE, Catalogue
from panoplan.render.ceilings import shape_ceiling, slope_ceiling
from panoplan.render.doors import add_leaves, draw_door_style
from panoplan.render.doorways import SHARED_KINDS, Doorway, add_front_door, add_garage_door, join
from panoplan.render.exterior import add_balcony, add_facade, add_surroundings
from panoplan.render.furnishing.furnish import furnish
from panoplan.render.holes import cut_anywhere
from panoplan.render.lighting import add_ceiling_lights
from panoplan.render.materials import Palette, dimmed, draw_palette
from panoplan.render.rooms import StagedRoom, draw_ceiling_height, open_site
from panoplan.render.scene import Category, Colour, Light, Material, Place, Scene, Zone
from panoplan.render.shapes import corners_of
from panoplan.render.shell import Band, add_walls, cover, draw_trim, under_walls
from panoplan.render.site import Site
from panoplan.render.stairs import add_stairhead, add_stairs, draw_stair_style, guard_edges, lay_out_stairs
from panoplan.render.storeys import Building, Space, draw_building, indoors_of
from panoplan.render.windows import add_windows

SLAB = 0.3  # metres from a ceiling to the floor above
WINDOWS = {
    "hall": (0, 0, 1),
    "stairs": (0, 1),
    "storage": (0,),
    "bathroom": (0, 1),
    "laundry": (0, 1),
    "garage": (0, 1),
    "bedroom": (1, 1, 2),
}


class Way(NamedTuple):
    """A door or an opening between two rooms."""

    rooms: tuple[int, int]  # the second is entered from the first
    doorway: Doorway


@dataclass(frozen=True, eq=False)
class StagedHome:
    """The rooms share one scene. They are in the order of a walk through the home, storey by storey."""

    rooms: tuple[StagedRoom, ...]
    ways: tuple[Way, ...]
    thickness: float  # of the walls between rooms
    focus: int | None = None  # the only room that may be photographed, where not all of the home was built

    def with_door_shut(self, way: Way) -> Scene:
        scene, hole, door, leaves = self.rooms[0].scene, way.doorway.hole, way.doorway.door, way.doorway.leaves
        if door is None:
            return scene
        shut = replace(
            scene, solids=scene.solids[: leaves.start] + scene.solids[leaves.stop :], materials=dict(scene.materials)
        )
        add_leaves(hole._replace(at=hole.at._replace(scene=shut)), replace(door, opened=0))
        return shut


class Wishes(NamedTuple):
    storeys: int = 1
    accepts: Callable[[Building], bool] = lambda building: True
    focus: Callable[[Building], Space | None] | None = None  # if given, rooms out of its sight are left bare
    slopes: float | None = None  # the share of the top storey's rooms that are under a sloping roof
    shut_share: float = 0.13  # of the doors between rooms


@dataclass
class _Works:
    """A home while it is being built."""

    palette: Palette
    building: Building
    scene: Scene
    height: float  # of the ceilings
    facade: float  # how thick it is
    sites: dict[Space, Site] = field(default_factory=dict)
    shells: list[BaseGeometry] = field(default_factory=list)  # of each storey, to the middle of its outer walls
    doorways: list[Doorway] = field(default_factory=list)
    wells: list[tuple[Site, Site, BaseGeometry]] = field(default_factory=list)  # the rooms below and above each


def stage_home(rng: Random, wishes: Wishes | None = None, furniture: Catalogue = NO_FURNITURE) -> StagedHome:
    wishes = wishes or Wishes()
    while True:
        building = draw_building(rng, wishes.storeys)
        focus = wishes.focus(building) if wishes.focus else None
        if wishes.accepts(building) and (focus or not wishes.focus) and building.holds_together:
            works = _open_sites(draw_palette(rng, furniture, neutral=0.82), building)
            _add_staircase(works)
            if _add_doors(works, wishes.shut_share):
                break
    everything = _in_walking_order(works)
    near = set(_within(works, works.sites[focus], 2) if focus else everything)
    _finish(works, everything, near, rng.choice([0, 0, 0, 0.2, 0.85]) if wishes.slopes is None else wishes.slopes)
    ways = (Way((everything.index(each.sites[0]), everything.index(each.sites[1])), each) for each in works.doorways)
    rooms = tuple(StagedRoom.of(site, round(site.origin.z / works.scene.storey_height)) for site in everything)
    return StagedHome(rooms, tuple(ways), building.thickness, everything.index(works.sites[focus]) if focus else None)


def _open_sites(palette: Palette, building: Building) -> _Works:
    rng, half = palette.rng, building.thickness / 2
    height = min(draw_ceiling_height(rng, 15), 2.9 if building.staircase else 3.4)
    scene = Scene(storey_height=height + SLAB, meshes=palette.catalogue.meshes, crevices=rng.uniform(0.08, 0.3))
    works = _Works(palette, building, scene, height, rng.triangular(0.06, 0.26, 0.1))
    paint, trim, facade, alike = palette.wall(), palette.joinery(), palette.facade(), rng.choice([1, 0.85, 0.4])
    trim = palette.paint(palette.white()) if rng.random() < 0.55 else trim
    mess = rng.choices([0, 0.6, 1, 1.7, 3], [24, 18, 28, 18, 12])[0]
    for storey, spaces in enumerate(building.storeys):
        works.shells.append(shell := shapely.polygons(shapely.get_exterior_ring(indoors_of(spaces))).simplify(1e-6))
        origin, inside = Place(scene, z=storey * scene.storey_height), shell.buffer(-half - 0.03, join_style="mitre")
        balconies = [space.cell for space in spaces if space.kind == "outdoors"]
        for space in spaces:
            floor, own = space.floor(building.thickness), paint if rng.random() < alike else palette.wall()
            if space.kind == "outdoors":
                rest = shapely.get_parts(space.cell - shell.buffer(works.facade, join_style="mitre"))
                floor, own = max(rest, key=lambda part: part.area).simplify(1e-6), facade
            lowered = space.kind in ("bathroom", "storage", "laundry") and height > 2.55 and rng.random() < 0.4
            site = works.sites[space] = open_site(
                palette, origin, floor, height - lowered * rng.uniform(0.15, 0.3), half, own, trim
            )
            site.kind, site.facade, site.mess = space.kind, works.facade, mess * rng.uniform(0.8, 1.25)
            site.outside = [shell] if space.kind == "outdoors" else [inside, *(balconies if rng.random() < 0.5 else [])]
    return works


def _add_staircase(works: _Works) -> None:
    if not (staircase := works.building.staircase):
        return
    sites = [works.sites[space] for space in staircase.spaces]
    style, boxed_in = draw_stair_style(sites[0]), sites[0].maybe(0.6)
    for below, above in pairwise(sites):
        stairs = lay_out_stairs(below.origin.moved(*staircase.mouth), staircase.shape, staircase.hand)
        add_stairs(below, stairs, works.scene.storey_height, style, boxed_in and below is sites[0])
        add_stairhead(above, stairs, style)
        works.wells.append((below, above, stairs.well))
    if gallery := works.building.storeys[1][0].void:
        above = works.sites[works.building.storeys[1][0]]
        void = gallery.buffer(-works.building.thickness / 2, join_style="mitre")
        below = next(works.sites[space] for space in works.building.storeys[0] if space.kind == "living")
        guard_edges(above, void, style)
        above.no_floor.append(void)
        below.flat_ceiling = False
        works.wells.append((below, above, void))
    for below, _, well in works.wells:
        below.facets.append(Facet(outline_of(corners_of(well)), works.scene.storey_height + works.height))


def _add_doors(works: _Works, shut_share: float) -> bool:
    """Whether every room that needs one got a door."""
    rng, sites = works.palette.rng, works.sites
    style = draw_door_style(next(iter(sites.values())))

    def joined(way_in: Space, space: Space) -> bool:
        doorway = join(sites[way_in], sites[space], style, len(works.doorways), shut_share)
        works.doorways += [doorway] if doorway else []
        return doorway is not None

    for spaces in works.building.storeys:
        if not all(joined(space.entered_from, space) for space in spaces if space.entered_from):
            return False
        for space in (space for space in spaces if space.optional):
            any(joined(host, space) for host in spaces if host.kind in ("bedroom", "office", "kitchen", "laundry"))
        for one, other in combinations((space for space in spaces if space.kind in SHARED_KINDS), 2):
            if other.entered_from is not one and rng.random() < 0.5:
                joined(one, other)
    lowest = [sites[space] for space in works.building.storeys[0]]
    entrances = sorted(
        (site for site in lowest if site.kind in SHARED_KINDS), key=lambda site: (site.kind != "hall", site.area)
    )
    any(add_front_door(site, style) for site in entrances)
    for site in lowest:
        if site.kind == "garage":
            add_garage_door(site)
        elif site.kind in ("living", "dining", "kitchen") and site.maybe(0.22):
            width = rng.uniform(0.8, 1.0) if site.kind == "kitchen" else rng.uniform(1.4, 2.8)
            if hole := cut_anywhere(site, "door", width, (0, min(2.08, works.height - 0.12))):
                add_patio_door(site, hole, style)
                hole.at.of(Category.FLOOR).add((-width / 2, width / 2), (-hole.depth, 0), (-0.3, 0.012), site.trim)
    return True


def _in_walking_order(works: _Works) -> list[Site]:
    order: list[Site] = []

    def visit(site: Site) -> None:
        if site not in order:
            order.append(site)
            for onward in sorted(
                (each.sites[1] for each in works.doorways if each.sites[0] is site), key=lambda s: -s.floor.centroid.x
            ):
                visit(onward)

    for site in works.sites.values():
        visit(site)
    return order


def _within(works: _Works, site: Site, steps: int) -> list[Site]:
    """The rooms that can be seen from one, through so many open or glazed doors or wells."""
    pairs = [each.sites for each in works.doorways if each.is_open or not each.door or each.door.face == "glazed"]
    pairs += [(below, above) for below, above, _ in works.wells]
    found = [site]
    for _ in range(steps):
        found += [
            new
            for new in dict.fromkeys(s for pair in pairs if set(pair) & set(found) for s in pair)
            if new not in found
        ]
    return found


def _finish(works: _Works, sites: list[Site], near: set[Site], slopes: float) -> None:
    palette, rng, scene = works.palette, works.palette.rng, works.scene
    flooring, in_bedrooms = palette.floor(), rng.choice([palette.carpet(), palette.floor(), None, None])
    ceiling, bands, top = palette.ceiling(), draw_trim(sites[0]), len(works.shells) - 1
    boards, ground = rng.choice([0, math.pi / 2]), -0.2 if top or rng.random() < 0.5 else -rng.uniform(3, 14)
    for space, site in works.sites.items():
        if site.kind == "outdoors":
            add_balcony(site, roofed=site.maybe(0.55), railed=site.origin.z - ground > 1 or site.maybe(0.5))
        else:
            under_roof = site.origin.z > (top - 0.5) * scene.storey_height
            finish = ceiling if site not in near else _shape_ceiling(site, ceiling, under_roof, slopes)
            _enclose(works, site, _floor_finish(site, in_bedrooms, flooring), finish, boards)
            if site in near:
                add_windows(site, rng.choice(WINDOWS.get(site.kind, (1, 2, 2))) + int(site.area / 22))
                add_ceiling_lights(site)
            own_bands = bands if site.maybe(0.85) else draw_trim(site)
            tiles = Band(0.012, (0, rng.choice([1.2, site.ceiling_height])), palette.tiles())
            tiled = site.kind == "bathroom" and site.maybe(0.35)
            add_walls(site, [tiles] if tiled else own_bands * (site in near), scene.storey_height)
        _furnish(site, space, site in near)
    _add_outside(works, sites, ground)
    _zone(works, [site for site in sites if site.kind != "outdoors"], scene.lights)


def _add_outside(works: _Works, sites: list[Site], ground: float) -> None:
    palette, scene, height = works.palette, works.scene, works.scene.storey_height
    for storey, shell in enumerate(works.shells):
        holes = [hole for space in works.building.storeys[storey] for hole in works.sites[space].outer_holes]
        facade = next((site.walls[0].material for site in sites if site.kind == "outdoors"), palette.facade())
        add_facade(Place(scene, z=storey * height), shell, works.facade, height, facade, holes)
    clear = max(abs(bound) for site in sites for bound in site.floor.bounds)
    add_surroundings(Place(scene, z=ground), palette, clear, daylight=palette.rng.triangular(0.5, 3.5, 1.3))


def _shape_ceiling(site: Site, finish: Material, under_roof: bool, slopes: float) -> Material:
    if under_roof and site.area > 2.5 and site.maybe(slopes):
        return slope_ceiling(site, finish)
    if not site.facets and site.kind in ("living", "dining", "bedroom", "kitchen", "office", "garage"):
        shape_ceiling(site, finish, 0.3, may_rise=under_roof)
    return finish


def _floor_finish(site: Site, in_bedrooms: Material | None, elsewhere: Material) -> Material:
    if site.kind == "garage":
        return site.palette.concrete(site.rng.uniform(0.45, 0.7))
    if site.maybe({"bathroom": 0.85, "laundry": 0.7, "kitchen": 0.6}.get(site.kind, 0)):
        return site.palette.tiles()
    if site.maybe(0.08):
        return site.palette.floor()
    return (site.kind in ("bedroom", "storage", "office") and in_bedrooms) or elsewhere


def _enclose(works: _Works, site: Site, floor: Material, ceiling: Material, boards: float) -> None:
    """A floor and a ceiling, less any wells."""

    def less(wells: Iterable[BaseGeometry]) -> BaseGeometry:
        return under_walls(site) - shapely.union_all(
            [well.buffer(0.004, join_style="mitre") for well in wells] or [shapely.Polygon()]
        )

    walked_on, at = less(well for _, above, well in works.wells if above is site), site.origin.moved(0, 0, boards)
    cover(at.of(Category.FLOOR), walked_on, (-0.02, 0), floor)
    height = site.ceiling_height + site.rise
    up = height, max(height + 0.1, works.scene.storey_height - 0.02)
    cover(at.of(Category.CEILING), less(well for below, _, well in works.wells if below is site), up, ceiling)


def _furnish(site: Site, space: Space, is_seen: bool) -> None:
    """An open plan, part by part. The kitchen goes first, as it needs the walls."""
    parts = sorted(space.parts, key=lambda part: part[0] != "kitchen")
    if len({kind for kind, _ in parts} - {"stairs"}) < 2:
        parts = [(site.kind, site.floor)]
    for kind, cell in parts:
        if (region := cell & site.floor).area > 1 or len(parts) == 1:
            if len(parts) > 1 and kind != "stairs" and kind not in (use.kind for use in site.uses):
                spot = region.representative_point()
                site.uses.append(Use(kind, (spot.x, spot.y)))
            if is_seen:
                furnish(replace(site, kind=kind, region=region if len(parts) > 1 else None))


def _zone(works: _Works, sites: list[Site], sun: list[Light]) -> None:
    rng, level = works.palette.rng, works.palette.rng.triangular(0.05, 0.42, 0.2)
    for site in sites:
        borrowed = [light for other in _within(works, site, 1)[1:] for light in other.lights[:5]]
        ambient = _ambient(site, level * rng.uniform(0.75, 1.25) * (0.5 if site.kind == "storage" else 1))
        storey, outline = round(site.origin.z / works.scene.storey_height), corners_of(under_walls(site))
        works.scene.zones.append(Zone(outline, storey, ambient, site.lights, borrowed + sun * bool(site.outer_holes)))


def _ambient(site: Site, level: float) -> Colour:
    """The colour of the room's lights, after they have bounced off its walls."""
    lights = [sum(light.power[i] for light in site.lights) + 0.3 for i in range(3)]
    red, green, blue = (
        light * (wall + 0.1) ** 0.35 for light, wall in zip(lights, site.walls[0].material.colour, strict=True)
    )
    return dimmed((red, green, blue), 3 * level / (red + green + blue))
