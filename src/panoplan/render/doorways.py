"""The ways between the rooms of a home, and out of it."""

import math
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from panoplan.geometry.layout import OpeningKind
from panoplan.render.apertures import add_patio_door, draw_closet_door
from panoplan.render.doors import Door, DoorStyle, Face, add_casing, add_leaves, draw_door_height, line_opening, swung
from panoplan.render.holes import cut_anywhere, cut_hole, has_room_for
from panoplan.render.materials import METAL
from panoplan.render.scene import Category, Material, Pattern, Span, around
from panoplan.render.site import Hole, Site, Wall
from panoplan.render.storeys import DAY_KINDS
from panoplan.render.windows import add_daylight

JAMB = 0.09  # metres of wall beside a door, at least
SHARED_KINDS = (*DAY_KINDS, "hall", "stairs")  # between two of these there is often no door


@dataclass(frozen=True, eq=False)
class Doorway:
    sites: tuple[Site, Site]  # the second is entered from the first
    hole: Hole  # in the first one's wall
    is_open: bool
    door: Door | None = None
    leaves: range = range(0)  # among the scene's solids


class _Party(NamedTuple):
    """A stretch of wall that two rooms share."""

    walls: tuple[Wall, Wall]
    along: Span  # the first wall
    mirror: float  # a point at x along the first wall is at `mirror` - x along the second
    depth: float


def _parties(site: Site, other: Site) -> list[_Party]:
    parties = []
    for wall, facing in product(site.walls, other.walls):
        mirror, y = wall.place.local(facing.place.x, facing.place.y)
        if -0.45 < y < 0 and math.cos(facing.place.heading - wall.place.heading) < -0.99:
            parties.append(
                _Party((wall, facing), (max(0, mirror - facing.length), min(wall.length, mirror)), mirror, -y)
            )
    return parties


def is_closet(site: Site) -> bool:
    """Too shallow to stand in."""
    return site.kind == "storage" and site.floor.buffer(-0.45).is_empty


def _find_gap(site: Site, other: Site, top: float, wide: bool, plain: bool) -> tuple[_Party, float, float] | None:
    """The wall, middle and width of a way through. A narrow one is mostly beside a corner, and is the last resort."""
    rng, u = site.rng, site.rng.uniform
    parties = [party for party in _parties(site, other) if party.along[1] - party.along[0] > 0.56 + 2 * JAMB]
    for attempt in range(16 if parties else 0):
        party = rng.choices(parties, [(each.along[1] - each.along[0]) ** (3 if wide else 1) for each in parties])[0]
        (start, end), (wall, facing) = party.along, party.walls
        if wide and attempt < 10:
            width = u(1.2, 3.0 if plain else 2.4 if is_closet(other) else 2.0)
        elif other.kind in ("bathroom", "storage") or attempt >= 10:
            width = u(0.62, 0.8)
        else:
            width = u(0.74, 0.92) + plain * u(0, 0.3)
        width = min(width, end - start - 2 * JAMB)
        least, most = start + JAMB + width / 2, end - JAMB - width / 2
        anywhere = [u(least, most)] * (wide or attempt > 3 or other.floor.area > 7)
        middle = rng.choice(([(least + most) / 2] if wide else [least, most] * 2) + anywhere)
        faces = (site, wall, middle), (other, facing, party.mirror - middle)
        if all(has_room_for(*face, width, (0, top)) for face in faces):
            return party, middle, width
    return None


def join(site: Site, other: Site, style: DoorStyle, number: int, shut_share: float) -> Doorway | None:
    """With the kind of door or opening that suits the two rooms, if any fits."""
    shared, outdoors = site.kind in SHARED_KINDS and other.kind in SHARED_KINDS, other.kind == "outdoors"
    plain = site.maybe(0.72 if shared else 0.12 * (other.kind in ("laundry", "office")))
    between_day_rooms = shared and "hall" not in (site.kind, other.kind)
    wide = outdoors or is_closet(other) or (between_day_rooms and site.maybe(0.7 if plain else 0.4))
    top = draw_door_height(site) + plain * site.rng.choice([0, site.rng.uniform(0, 0.35)])
    top = min(top, min(site.ceiling_height, other.ceiling_height) - 0.14)
    if not (gap := _find_gap(site, other, top, wide, plain)):
        return None
    party, middle, width = gap
    wall, facing = party.walls
    kind: OpeningKind = "opening" if plain else "door"
    hole = cut_hole(site, wall, kind, middle, width, (0, top), party.depth)
    back = cut_hole(other, facing, kind, party.mirror - middle, width, (0, top), party.depth)
    hole.describe(id=f"d{number}", leads_to="outside" if outdoors else "closet" if other.kind == "storage" else "room")
    back.describe(id=f"d{number}", leads_to="room")
    if plain:
        line_opening(site, hole, style)
        return Doorway((site, other), hole, is_open=True)
    if outdoors:
        site.outer_holes.append(hole)
        back.describe(**(door := add_patio_door(site, hole, style, 0.4)).details(from_behind=True))
        return Doorway((site, other), hole, door.opened > 0)
    door = _draw_door(site, other, hole, back, style, shut_share)
    hole.describe(**door.details())
    back.describe(**door.details(from_behind=True))
    add_casing(hole, door.style)
    first = len(site.scene.solids)
    add_leaves(hole, door)
    return Doorway((site, other), hole, door.opened > 0, door, range(first, len(site.scene.solids)))


def _draw_door(site: Site, other: Site, hole: Hole, back: Hole, style: DoorStyle, shut_share: float) -> Door:
    """Most open into the room that they serve, and against its nearer wall."""
    rng, width, behind = site.rng, hole.width, back.opening
    side = 1 if (behind.start < back.wall.length - behind.end) == site.maybe(0.88) else -1
    beside = around(width / 2, hole.opening.start + width * (0.5 + side * 1.2))  # where a leaf could slide to
    if is_closet(other):
        door, shut_share = draw_closet_door(site, style, width), 0.72
    elif width > 1.15:
        door = Door(style, "hinged", 2, "glazed" if site.maybe(0.75) else "solid", inward=site.maybe(0.5))
    elif site.maybe(0.04) and hole.wall.is_free(beside, (0, 2)) and 0 < beside[0] < beside[1] < hole.wall.length:
        door = Door(style, "sliding", side=side)
        hole.wall.taken.append((beside, (0, 2.2)))
    else:
        face: Face = "glazed" if other.kind in SHARED_KINDS and site.maybe(0.35) else "solid"
        door = Door(style, face=face, side=side, inward=site.maybe(0.6 if other.floor.area < 3.2 else 0.1))
    if site.maybe({"storage": max(shut_share, 0.45), "garage": 0.8}.get(other.kind, shut_share)):
        return door
    if door.mechanism == "hinged":
        return swung(door, hole, site if door.inward else other)
    return replace(door, opened=rng.uniform(0.85, 0.97))


def add_front_door(site: Site, style: DoorStyle) -> bool:
    rng, palette = site.rng, site.palette
    if not (hole := cut_anywhere(site, "door", rng.uniform(0.85, 1.0), (0, draw_door_height(site)))):
        return False
    finish = style.finish if site.maybe(0.5) else rng.choice([palette.wood(), palette.paint(palette.any())])
    style = style._replace(
        finish=finish, panels=style.panels and palette.fronts(finish)._replace(second=style.panels.second)
    )
    door = Door(style, face=rng.choice(["solid", "solid", "solid", "half glazed", "glazed"]), side=rng.choice([-1, 1]))
    door = swung(door, hole, site) if site.maybe(0.08) else door
    hole.describe(leads_to="outside", **door.details())
    add_casing(hole, style)
    add_leaves(hole, door)
    hole.at.of(Category.FLOOR).add(around(hole.width / 2), (-hole.depth, 0), (-0.3, 0.014), style.frame)
    if door.opened or door.face != "solid":
        add_daylight(site, hole)
    return True


def add_garage_door(site: Site) -> None:
    for width in (4.9, 2.6):
        if hole := cut_anywhere(site, "door", width, (0, 2.13)):
            hole.describe(leads_to="outside")
            sections = Material(
                Pattern.PANELS, site.palette.white(), (0.3, 0, 0), (width / round(width / 0.65), 2.13 / 4)
            )
            hole.at.of(Category.DOOR_LEAF).add(around(width / 2), (-0.04, 0), (0, 2.13), sections)
            for side in (-1, 1):
                hole.at.add(around(0.02, side * (width / 2 + 0.03)), (0, 0.06), (0, 2.2), METAL)
                hole.at.add(around(0.02, side * (width / 2 + 0.03)), (0, 2.5), (2.17, 2.22), METAL)
            return
