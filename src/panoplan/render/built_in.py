"""Fittings that reach the ceiling or pass for walls. They are built as the pieces in furniture.py are."""

from panoplan.render import furniture
from panoplan.render.materials import DARK, METAL, MIRROR
from panoplan.render.scene import Form, Place, around
from panoplan.render.site import Site


def wardrobe(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    rng, finish = site.rng, site.palette.joinery()
    doors, mirrored = max(2, round(width / rng.uniform(0.45, 0.95))), rng.choice([0, 0, 0.4, 1])
    fronts = site.palette.panelled(finish, width / doors, rng.choice([height, 2.0]))
    at.add(around(width / 2), (0, depth - 0.03), (0, site.ceiling_height), finish)
    at.add(around(width / 2), (0, depth), (0.07, height - 0.03), fronts)
    for i in range(doors):
        middle, half = width * ((i + 0.5) / doors - 0.5), width / doors / 2
        if site.maybe(mirrored):
            at.add(around(half - 0.03, middle), (depth, depth + 0.005), (0.12, height - 0.1), MIRROR)
        at.add(around(0.01, middle + (-1) ** i * (half - 0.06)), (depth, depth + 0.03), around(0.12, 1.1), METAL)


def kitchen(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    """A run of units with a tall end that holds a fridge or ovens, closed up to the ceiling."""
    rng, top, side = site.rng, min(height, site.rng.uniform(2.15, 2.6)), site.rng.choice([-1, 1])
    tall, finish = rng.uniform(0.65, 1.3), site.palette.joinery()
    run, end = at.moved(-side * tall / 2, 0), at.moved(side * (width - tall) / 2, 0)
    furniture.kitchen(site, run, width - tall, depth, top, finish)
    run.add(around(0.35), (0, 0.5), (1.55, rng.choice([1.65, 1.95])), rng.choice([METAL, DARK]))
    end.add(around(tall / 2), (0, depth - 0.03), (0, top), site.palette.panelled(finish, tall / 2, 0.9))
    if site.maybe(0.6):
        furniture.fridge(site, end, min(tall - 0.06, 0.9), depth + 0.05, 1.8)
    else:
        end.add(around(0.28), (0, depth), (0.85, 1.5), DARK)
    if site.maybe(0.6):
        filler = rng.choice([finish, site.walls[0].material])
        at.add(around(width / 2), (0, rng.choice([0.36, depth])), (top, site.ceiling_height), filler)


def column(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    finish = site.rng.choice([site.walls[0].material, site.walls[0].material, site.trim, site.palette.marble()])
    at, form, top = at.moved(0, depth / 2), site.rng.choice([Form.BOX, Form.DRUM]), site.ceiling_height
    at.add_round(width / 2, (0, top + site.rise), finish, form)
    if site.maybe(0.5):
        for up in ((0, 0.12), (top - 0.12, top)):
            at.add_round(width / 2 + 0.03, up, site.trim, form)


def half_wall(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    """A low wall or peninsula that juts into the room, sometimes with a post at its end."""
    at.add(around(width / 2), (-0.02, depth), (0, height), site.walls[0].material)
    at.add(around(width / 2 + 0.04), (-0.02, depth + 0.04), (height, height + 0.04), site.palette.joinery())
    if site.maybe(0.3):
        at.moved(0, depth - 0.08).add_round(0.07, (height, site.ceiling_height + site.rise), site.trim, Form.BOX)
    furniture.clutter(site, at, width, depth, height + 0.04)


def add_mirror_wall(site: Site) -> None:
    u = site.rng.uniform
    width, up = u(1.2, 4), (site.rng.choice([0.12, u(0.5, 1)]), site.ceiling_height - u(0.05, 0.5))
    if (spot := site.spot_on_wall(width, (1.3, up[1]), margin=0.05)) is None:
        return
    wall, middle = spot
    wall.taken.append((around(width / 2, middle), (1.3, up[1])))
    at, panes = wall.place.moved(middle, 0), site.rng.randint(1, 4)
    at.add(around(width / 2), (0, 0.026), up, site.palette.joinery())
    for i in range(panes):
        x = around(width / panes / 2 - 0.012, width * ((i + 0.5) / panes - 0.5))
        at.add(x, (0, 0.03), (up[0] + 0.02, up[1] - 0.02), MIRROR)
