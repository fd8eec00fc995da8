"""Plausible colours and finishes, drawn at random."""

import colorsys
from dataclasses import dataclass
from random import Random

from panoplan.render.scene import Colour, Material, Pattern

DARK = Material(Pattern.PAINT, (0.012, 0.012, 0.014), gloss=0.1)
METAL = Material(Pattern.GRAIN, (0.33, 0.33, 0.35), cell=(0.2, 3), gloss=0.5)
PORCELAIN = Material(Pattern.PAINT, (0.82, 0.82, 0.8), gloss=0.15)
MIRROR = Material(Pattern.MIRROR, (0.5, 0.5, 0.5))


def from_hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return red**2.2, green**2.2, blue**2.2


def dimmed(colour: Colour, factor: float) -> Colour:
    return colour[0] * factor, colour[1] * factor, colour[2] * factor


@dataclass(frozen=True)
class Palette:
    rng: Random

    def white(self) -> Colour:
        return from_hsv(self.rng.uniform(0.07, 0.17), self.rng.uniform(0, 0.09), self.rng.uniform(0.84, 0.95))

    def pale(self) -> Colour:
        u = self.rng.uniform
        return from_hsv(u(0.05, 0.16) if u(0, 1) < 0.7 else u(0, 1), u(0.02, 0.32), u(0.68, 0.94))

    def strong(self) -> Colour:
        u = self.rng.uniform
        return from_hsv(u(-0.04, 0.13) if u(0, 1) < 0.55 else u(0, 1), u(0.1, 0.8), u(0.18, 0.8))

    def grey(self) -> Colour:
        return from_hsv(self.rng.random(), self.rng.uniform(0, 0.1), self.rng.uniform(0.12, 0.75))

    def timber(self) -> Colour:
        value = self.rng.uniform(0.2, 0.85)
        return from_hsv(0.03 + 0.085 * value * self.rng.uniform(0.7, 1.2), self.rng.uniform(0.3, 0.72), value)

    def any(self) -> Colour:
        return self.rng.choice([self.white, self.pale, self.strong, self.strong, self.grey, self.timber])()

    def paint(self, colour: Colour) -> Material:
        return Material(Pattern.PAINT, colour, mottle=self.rng.uniform(0.01, 0.08))

    def wood(self) -> Material:
        return Material(Pattern.GRAIN, self.timber(), cell=(0.04, 0.9), gloss=self.rng.choice([0, 0.1, 0.2]))

    def joinery(self) -> Material:
        roll = self.rng.random()
        return self.wood() if roll < 0.5 else self.paint(self.white() if roll < 0.88 else self.any())

    def panelled(self, base: Material, width: float, height: float) -> Material:
        groove = self.rng.choice([0, 0.25, 0.5])
        return base._replace(pattern=Pattern.PANELS, second=(groove, 0, 0), cell=(width, height), mottle=0.12)

    def printed(self, colour: Colour, second: Colour) -> Material:
        pattern, size = self.rng.choice([Pattern.STRIPES, Pattern.BLOTCHES, Pattern.MOTIF]), self.rng.uniform(0.06, 0.4)
        cell = (size, size * self.rng.uniform(0.8, 1.3))
        return Material(pattern, colour, second, (2 * cell[0], 2 * cell[1]) if pattern == Pattern.MOTIF else cell, 0.15)

    def cloth(self) -> Material:
        if self.rng.random() < 0.35:
            return self.printed(self.any(), self.any())
        return Material(Pattern.PAINT, self.any(), mottle=self.rng.uniform(0.1, 0.4))

    def drape(self) -> Material:
        colour = self.any()
        second = colour if self.rng.random() < 0.7 else self.any()
        return Material(Pattern.FOLDS, colour, second, (self.rng.uniform(0.08, 0.2), 1.5))

    def tiles(self) -> Material:
        size = self.rng.uniform(0.12, 0.65)
        colour = self.rng.choice([self.white, self.pale, self.pale, self.grey, self.timber])()
        joints = dimmed(colour, self.rng.uniform(0.2, 0.7))
        return Material(Pattern.TILES, colour, joints, (size * self.rng.choice([1, 1, 2]), size), 0.15, 0.25)

    def planks(self) -> Material:
        cell = self.rng.uniform(0.6, 2.5), self.rng.uniform(0.07, 0.22)
        return Material(Pattern.PLANKS, self.timber(), cell=cell, mottle=0.15, gloss=self.rng.uniform(0.02, 0.4))

    def bricks(self) -> Material:
        colour, size = self.rng.choice([self.timber, self.white, self.grey])(), self.rng.uniform(1, 2.2)
        return Material(Pattern.BRICKS, colour, self.grey(), (0.22 * size, 0.075 * size), 0.35)

    def marble(self) -> Material:
        colour, size = self.rng.choice([self.white, self.pale, self.grey, self.timber])(), self.rng.uniform(0.2, 0.9)
        veins = dimmed(colour, self.rng.uniform(0.45, 0.85))
        return Material(Pattern.BLOTCHES, colour, veins, (size, size / 3), 0.3, self.rng.uniform(0.15, 0.6))

    def stone(self) -> Material:
        colour, u = self.rng.choice([self.pale, self.grey, self.timber])(), self.rng.uniform
        return Material(Pattern.BRICKS, colour, dimmed(colour, 0.3), (u(0.25, 0.7), u(0.1, 0.35)), 0.9)

    def feature(self) -> Material:
        """For one wall that stands out."""
        return self.rng.choice([self.wall, self.wall, self.bricks, self.stone, self.marble, self.planks, self.cloth])()

    def picture(self) -> Material:
        size = self.rng.uniform(0.1, 0.5)
        return Material(Pattern.PICTURE, self.any(), self.any(), (size, size * self.rng.uniform(0.4, 1.5)))

    def wall(self) -> Material:
        roll, colour = self.rng.random(), self.pale()
        if roll < 0.76:
            return self.paint(self.white() if roll < 0.3 else colour if roll < 0.67 else self.strong())
        if roll < 0.88:
            return self.printed(colour, self.strong() if roll < 0.8 else dimmed(colour, self.rng.uniform(0.55, 0.9)))
        return self.rng.choice([self.planks, self.bricks, self.tiles, lambda: self.panelled(self.wood(), 0.6, 1.3)])()

    def floor(self) -> Material:
        roll = self.rng.random()
        if roll < 0.56:
            parquet = self.planks()._replace(pattern=Pattern.BRICKS, cell=(0.35, 0.09))
            return (
                self.planks()
                if roll < 0.31
                else parquet
                if roll < 0.35
                else self.tiles()
                if roll < 0.51
                else self.marble()
            )
        colour = self.rng.choice([self.pale, self.grey, self.strong, self.timber])()
        if roll < 0.8:
            return Material(Pattern.PAINT, dimmed(colour, 0.7), mottle=self.rng.uniform(0.1, 0.5))
        return self.printed(
            dimmed(colour, self.rng.uniform(0.25, 1)), self.rng.choice([self.any(), dimmed(colour, 0.5)])
        )

    def ceiling(self) -> Material:
        roll = self.rng.random()
        if roll < 0.89:
            return self.paint(self.white() if roll < 0.76 else self.pale())
        if roll < 0.93:
            return Material(Pattern.TILES, self.white(), self.grey(), (0.6, 0.6))
        if roll < 0.955:
            return Material(Pattern.PAINT, self.grey(), mottle=0.6)
        return self.planks()._replace(gloss=0)

    def lamplight(self) -> Colour:
        warmth = self.rng.uniform(0, 1)
        return 1.0, 1 - 0.22 * warmth, 1 - 0.48 * warmth


class TimberPalette(Palette):
    """A cabin: the floor, the walls and the ceiling are all wood."""

    def wall(self) -> Material:
        return self.planks()._replace(gloss=0.02, cell=self.rng.choice([(3, 0.14), (3, 0.25), (0.14, 4)]))

    def floor(self) -> Material:
        return self.planks()

    def ceiling(self) -> Material:
        return self.wall()

    def joinery(self) -> Material:
        return self.wood()


class RichPalette(Palette):
    """An ornate or dark room, in deep colours and warm light."""

    def pale(self) -> Colour:
        return from_hsv(self.rng.uniform(0.02, 0.14), self.rng.uniform(0.25, 0.6), self.rng.uniform(0.4, 0.85))

    def wall(self) -> Material:
        colour = self.rng.choice([self.pale, self.strong])()
        paper = self.printed(colour, dimmed(colour, self.rng.uniform(0.4, 0.8)))
        return self.rng.choice([paper, self.paint(colour), self.panelled(self.wood(), 0.7, 1.2), self.marble()])

    def lamplight(self) -> Colour:
        return 1.0, self.rng.uniform(0.62, 0.8), self.rng.uniform(0.25, 0.5)


def draw_palette(rng: Random) -> Palette:
    return rng.choices([Palette, RichPalette, TimberPalette], [0.81, 0.15, 0.04])[0](rng)
