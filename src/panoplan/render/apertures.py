"""The doors, passages and wide openings of a room that is staged alone."""

from dataclasses import replace

from panoplan.render.doors import (
    Door,
    DoorStyle,
    add_casing,
    add_leaves,
    draw_door_height,
    draw_door_style,
    line_opening,
    swung,
)
from panoplan.render.holes import cut_anywhere, cut_hole
from panoplan.render.materials import DARK, METAL
from panoplan.render.neighbours import add_balcony, add_neighbour
from panoplan.render.scene import around
from panoplan.render.site import Hole, Site
from panoplan.render.windows import add_curtains, add_daylight, add_windows


def add_apertures(site: Site) -> None:
    rng, large, style = site.rng, site.floor.area > 25, draw_door_style(site)
    if site.floor.area > 9 and site.maybe(0.16):
        _add_passage(site)
    for _ in range(rng.choice([0, 0, 0, 1]) + (large and site.maybe(0.4))):
        top = min(rng.uniform(2.0, 2.7), site.ceiling_height - rng.uniform(0.15, 0.35))
        if hole := cut_anywhere(site, "opening", rng.triangular(0.85, 4.0, 1.4), (0, top), add_neighbour):
            line_opening(site, hole, style)
    if site.floor.area > 10 and site.maybe(0.12):
        top = min(rng.uniform(2.05, 2.6), site.ceiling_height - 0.08)
        if hole := cut_anywhere(site, "door", rng.uniform(1.6, 3.8), (0, top), add_balcony):
            add_patio_door(site, hole, style)
    for _ in range(rng.choice([1, 1, 2, 2, 3])):
        add_door(site, style=style)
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


def add_door(site: Site, open_share: float = 0.55, style: DoorStyle | None = None) -> None:
    rng, leaves, style = site.rng, 2 if site.maybe(0.18) else 1, style or draw_door_style(site)
    width, up = leaves * rng.uniform(0.68, 0.92), (0, draw_door_height(site))
    door = Door(style, side=rng.choice([-1, 1]), inward=site.maybe(0.4))
    if leaves == 1 and site.maybe(open_share) and (hole := cut_anywhere(site, "door", width, up, add_neighbour)):
        door = swung(door, hole, site) if door.inward else replace(door, opened=rng.uniform(0.5, 1.6))
    elif not (hole := cut_anywhere(site, "door", width, up)):
        return
    else:
        hole.at.add(around(width / 2), (-hole.depth - 0.03, -hole.depth - 0.02), up, DARK)
        door = draw_closet_door(site, style, width) if leaves == 2 else door
    hole.describe(leads_to="closet" if leaves == 2 else "room", **door.details())
    add_casing(hole, style)
    add_leaves(hole, door)


def draw_closet_door(site: Site, style: DoorStyle, width: float) -> Door:
    """Shut, and seen from the room."""
    rng, side = site.rng, site.rng.choice([-1, 1])
    folding = Door(style, "folding", 4 if width > 1 else 2, rng.choice(["solid", "solid", "louvred"]), side)
    if width < 1:
        return folding if site.maybe(0.25) else Door(style, side=side)
    sliding = Door(style, "sliding", 3 if width > 2.2 else 2, rng.choice(["solid", "solid", "mirrored"]), side)
    return rng.choice([folding, sliding] + [Door(style, leaves=2)] * (width < 1.7))


def add_patio_door(site: Site, hole: Hole, style: DoorStyle, open_share: float = 0.15) -> Door:
    """Glazed, and sliding or French."""
    rng, finish = site.rng, site.rng.choice([site.trim, site.palette.paint(site.palette.white()), DARK, METAL])
    style, side = style._replace(finish=finish), rng.choice([-1, 1])
    door = Door(style, "sliding", max(2, round(hole.width / 1.1)), "glazed", side)
    if hole.width < 1.1 or (hole.width < 1.9 and site.maybe(0.55)):
        door = Door(style, "hinged", 1 + (hole.width > 1.1), "glazed", side)
    if site.maybe(open_share):
        door = swung(door, hole, site) if door.mechanism == "hinged" else replace(door, opened=rng.uniform(0.6, 0.95))
    hole.describe(leads_to="outside", **door.details())
    add_casing(hole, style._replace(frame=finish, casing=0.05))
    add_leaves(hole, door)
    add_daylight(site, hole)
    if site.mess and site.maybe(0.55):
        add_curtains(site, hole, site.palette.drape(), rng.choice([0.4, 0.4, 9]))
    return door
