"""A style that is kept out of all pretraining, so that self-training has something new to learn.

The floor and the foot of the walls are alike, while markings, bands and pipes draw lines where the room has no edge.
"""

from random import Random

import cv2
import numpy as np

from panoplan.geometry.arrays import Pixels
from panoplan.render.apertures import add_door
from panoplan.render.ceilings import add_across
from panoplan.render.furnishing.pieces import Piece, place
from panoplan.render.holes import cut_anywhere
from panoplan.render.materials import DARK, METAL, Palette, dimmed, from_hsv
from panoplan.render.scene import Category, Colour, Form, Light, Material, Pattern, Place, around
from panoplan.render.shell import Band, add_slab, add_walls
from panoplan.render.site import Site
from panoplan.render.windows import glaze

ENLARGED = 1.35  # of each side, over a room in a home


class WorkshopPalette(Palette):
    def enamel(self) -> Material:
        u = self.rng.uniform
        hue = self.rng.choice([0.02, 0.08, 0.36, 0.5, 0.6, 0.6])
        return Material(Pattern.PAINT, from_hsv(hue, u(0.15, 0.7), u(0.3, 0.65)), mottle=0.4, gloss=0.05)

    def marking(self) -> Material:
        colour = self.rng.choice([(0.7, 0.5, 0.03), (0.7, 0.5, 0.03), (0.6, 0.6, 0.58), (0.5, 0.08, 0.03)])
        return Material(Pattern.PAINT, colour, mottle=0.6)

    def wall(self) -> Material:
        plain = self.concrete(self.rng.uniform(0.5, 0.72))
        blocks = plain._replace(pattern=Pattern.BRICKS, second=dimmed(plain.colour, 0.5), cell=(0.45, 0.22))
        return self.rng.choice([plain, blocks, plain._replace(pattern=Pattern.FOLDS, cell=(0.25, 9))])

    def feature(self) -> Material:
        return self.wall()

    def floor(self) -> Material:
        return self.concrete(self.rng.uniform(0.3, 0.45))

    def joinery(self) -> Material:
        return self.enamel()

    def lamplight(self) -> Colour:
        return self.rng.choice([(0.85, 1.0, 0.9), (0.85, 0.95, 1.0), (1.0, 0.85, 0.55)])


def _rack(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    steel, levels = site.palette.joinery(), site.rng.randint(3, 4)
    for x in (-width / 2, width / 2):
        for y in (0.02, depth - 0.02):
            at.add(around(0.025, x), around(0.02, y), (0, height), steel)
    for level in np.linspace(0.15, height, levels).tolist():
        at.add(around(width / 2), (0, depth), (level - 0.06, level), steel)
        for _ in range(site.rng.randrange(4) * (level < height)):
            _crate(site, at.moved(site.rng.uniform(-0.3, 0.3) * width, 0.03), 0.4, depth - 0.06, 0.35, level)


def _crate(site: Site, at: Place, width: float, depth: float, height: float, level: float = 0) -> None:
    boards = site.palette.planks()._replace(gloss=0)
    at.add(around(width / 2), (0, depth), (level, level + height), site.rng.choice([boards, site.palette.joinery()]))


def _lockers(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    doors = site.palette.panelled(site.palette.joinery(), width / round(width / 0.35), height / site.rng.randint(1, 3))
    at.add(around(width / 2), (0, depth), (0, height), doors)


def _bench(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    steel = site.palette.joinery()
    at.add(around(width / 2), (0, depth), (height - 0.06, height), site.palette.wood())
    at.add(around(width / 2), (0, depth), (0.15, 0.19), steel)
    for side in (-1, 1):
        at.add(around(0.025, side * (width / 2 - 0.05)), (0, depth - 0.02), (0, height - 0.06), steel)
    at.add(around(0.15, width / 4), (0.1, 0.4), (height, height + 0.3), DARK)


def _barrel(site: Site, at: Place, width: float, depth: float, height: float) -> None:
    at.add(around(width / 2), (0, depth), (0, height), site.palette.joinery(), Form.DRUM)


PIECES = (
    Piece(_rack, (1.2, 2.6), (0.45, 0.8), (1.7, 2.3)),
    Piece(_lockers, (0.9, 2.2), (0.45, 0.55), (1.7, 2.0)),
    Piece(_bench, (1.3, 2.6), (0.6, 0.85), (0.85, 0.95), 0.8),
    Piece(_crate, (0.5, 1.2), (0.5, 1.0), (0.4, 1.1), 0.6),
    Piece(_barrel, (0.58, 0.58), (0.58, 0.58), (0.85, 0.9), 0.8),
)


def fit_out_workshop(site: Site) -> None:
    rng, u, height, palette = site.rng, site.rng.uniform, site.ceiling_height, WorkshopPalette(site.rng)
    for _ in range(rng.randint(1, 3)):
        add_door(site, open_share=0)
    for _ in range(rng.randrange(3)):
        width, up = u(1, 2.2), (height - 1.0, height - 0.5)
        if hole := cut_anywhere(site, "window", width, up):
            glaze(site, hole)
    floor, ceiling, dado = palette.floor(), palette.concrete(u(0.3, 0.5)), u(0.4, 1.1)
    add_slab(site, Category.FLOOR, (-0.1, 0), floor)
    add_slab(site, Category.CEILING, (height, height + 0.1), ceiling)
    lower = floor._replace(colour=dimmed(floor.colour, u(0.8, 1.2)))
    bands = [Band(0.002, (0, dado), lower)]
    if site.maybe(0.5):
        bands.append(Band(0.004, (dado, dado + u(0.04, 0.1)), palette.marking()))
    add_walls(site, bands)
    _mark_floor(site, palette.marking())
    _add_pipes(site)
    _add_ducts(site)
    _add_strip_lights(site)
    for piece in rng.choices(PIECES, k=round(site.floor.area * u(0.18, 0.32))):
        place(site, piece)


def _mark_floor(site: Site, paint: Material) -> None:
    for wall in site.walls:
        if wall.length > 1 and site.maybe(0.5):
            wall.place.add(
                (0, wall.length), around(0.045, site.rng.uniform(0.4, 1.0)), (0, 0.001 + 1e-5 * wall.index), paint
            )


def _add_pipes(site: Site) -> None:
    u = site.rng.uniform
    for wall in site.walls:
        for _ in range(site.rng.randrange(3) * (wall.length > 1)):
            up = around(u(0.02, 0.06), max(site.ceiling_height - u(0.15, 0.7), 2.2))
            wall.place.add((0, wall.length), (0.03, u(0.08, 0.14)), up, site.palette.joinery(), Form.CUSHION, 0.05)


def _add_ducts(site: Site) -> None:
    u, height = site.rng.uniform, site.ceiling_height
    for wall in site.rng.choices(site.walls, [wall.length for wall in site.walls], k=site.rng.randint(1, 3)):
        up = (max(height - u(0.15, 0.4), 2.1), height)
        add_across(site, wall, around(u(0.05, 0.22), wall.length * u(0.1, 0.9)), up, METAL._replace(gloss=0.1))


def _add_strip_lights(site: Site) -> None:
    u, height = site.rng.uniform, site.ceiling_height
    site.scene.ambient = dimmed(site.lamplight, u(0.06, 0.12))
    for _ in range(min(2 + int(site.floor.area / 20), 6)):
        at = site.spot_on_floor()
        at.add(around(0.6), around(0.04), (height - 0.06, height), Material(Pattern.PAINT, site.lamplight, glow=4))
        site.lights.append(Light(at.point(0, 0, height - 0.45), dimmed(site.lamplight, u(1, 4)), 0.2))


def degrade(pixels: Pixels, rng: Random) -> Pixels:
    """As a small sensor does in poor light: dark, soft and grainy."""
    noise, soft = np.random.default_rng(rng.getrandbits(64)), rng.uniform(0.5, 1.2) * pixels.shape[1] / 672
    picture = cv2.GaussianBlur(pixels, (0, 0), soft) * np.float32(rng.uniform(0.65, 0.9))
    picture += noise.standard_normal(pixels.shape, np.float32) * rng.uniform(3, 8)
    return np.clip(picture, 0, 255).astype(np.uint8)
