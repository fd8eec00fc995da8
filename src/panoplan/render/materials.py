"""Plausible colours and finishes, drawn at random."""

import colorsys
from dataclasses import dataclass
from random import Random

from panoplan.render.catalogue import NO_FURNITURE, Catalogue
from panoplan.render.scene import Colour, Material, Pattern, Span

DARK = Material(Pattern.PAINT, (0.012, 0.012, 0.014), gloss=0.1)
METAL = Material(Pattern.GRAIN, (0.33, 0.33, 0.35), cell=(0.2, 3), gloss=0.5)
PORCELAIN = Material(Pattern.PAINT, (0.82, 0.82, 0.8), gloss=0.15)
CHROME = Material(Pattern.GRAIN, (0.2, 0.2, 0.21), cell=(0.02, 0.05), gloss=1.0)
BRASS = Material(Pattern.PAINT, (0.35, 0.22, 0.06), gloss=0.4)
MIRROR = Material(Pattern.MIRROR, (0.84, 0.86, 0.85))
GLASS = Material(Pattern.GLASS, (0.95, 0.97, 0.97))
FROSTED = Material(Pattern.GLASS, (0.3, 0.33, 0.33), (0.75, 0.8, 0.8))
SCREEN = Material(Pattern.GLASS, (0.0, 0.0, 0.0), (0.012, 0.012, 0.015))


def from_hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return red**2.2, green**2.2, blue**2.2


def dimmed(colour: Colour, factor: float) -> Colour:
    return colour[0] * factor, colour[1] * factor, colour[2] * factor


@dataclass(frozen=True)
class Palette:
    rng: Random
    catalogue: Catalogue = NO_FURNITURE

    def photographed(self, role: str, share: float, cell: Span, otherwise: Material) -> Material:
        """One of the catalogue's images this often, if it has any."""
        if not self.catalogue.images.get(role) or self.rng.random() > share:
            return otherwise
        tone = self.rng.uniform(0.55, 1.05)
        image = self.rng.choice(self.catalogue.images[role])
        return Material(Pattern.IMAGE, (tone, tone, tone), cell=cell, gloss=otherwise.gloss, image=image)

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
        grain = Material(Pattern.GRAIN, self.timber(), cell=(0.04, 0.9), gloss=self.rng.choice([0, 0.1, 0.2]))
        return self.photographed("wood", 0.4, (0.5, 1.3), grain)

    def joinery(self) -> Material:
        roll = self.rng.random()
        return self.wood() if roll < 0.5 else self.paint(self.white() if roll < 0.88 else self.any())

    def fronts(self, base: Material) -> Material:
        """Doors and drawers in a finish like `base`, which have yet to be given their `cell`."""
        colour, groove = (
            self.timber() if base.pattern == Pattern.IMAGE else base.colour,
            self.rng.choice([0, 0.25, 0.4]),
        )
        mottle = 0.03 if base.pattern == Pattern.PAINT else 0.3
        return Material(Pattern.PANELS, colour, (groove, 0, -0.02), mottle=mottle, gloss=base.gloss)

    def panelled(self, base: Material, width: float, height: float) -> Material:
        return self.fronts(base)._replace(cell=(width, height))

    def worktop(self) -> Material:
        colour = self.rng.choice([self.white, self.white, self.pale, self.grey])()
        plain = self.rng.choice([Material(Pattern.PAINT, colour, mottle=0.3, gloss=0.2), self.marble(), self.wood()])
        return self.photographed("stone", 0.4, (0.45, 0.45), plain)

    def appliance(self) -> Material:
        return self.rng.choice([METAL, METAL, METAL, PORCELAIN, PORCELAIN, DARK])

    def carpet(self) -> Material:
        u = self.rng.uniform
        colour = from_hsv(u(0.05, 0.13), u(0.03, 0.35), u(0.4, 0.78))
        return Material(
            Pattern.BLOTCHES, colour, dimmed(colour, u(0.8, 0.97)), (u(0.05, 0.5), u(0.05, 0.5)), u(0.1, 0.4)
        )

    def bedding(self) -> Material:
        return self.rng.choice([self.cloth(), self.upholstery(), self.paint(self.white())])

    def floor_print(self) -> Material:
        colour = self.rng.choice([self.pale, self.grey, self.strong])()
        return self.printed(colour, self.rng.choice([self.any(), self.white(), dimmed(colour, 0.5)]))

    def upholstery(self) -> Material:
        colour = self.rng.choice([self.grey, self.grey, self.pale, self.white, self.timber, self.strong])()
        return Material(Pattern.PAINT, colour, mottle=self.rng.uniform(0.1, 0.3), gloss=self.rng.choice([0, 0, 0.1]))

    def concrete(self, value: float) -> Material:
        u = self.rng.uniform
        colour = from_hsv(u(0.1, 0.6), u(0.03, 0.25), value)
        return Material(Pattern.BLOTCHES, colour, dimmed(colour, u(0.65, 0.85)), (u(0.6, 1.6), u(0.6, 1.6)), 0.4)

    def facade(self) -> Material:
        boards = Material(
            Pattern.TILES, colour := self.rng.choice([self.white, self.pale, self.grey])(), cell=(4, 0.16)
        )
        return self.rng.choice([boards, self.bricks(), self.paint(colour), self.paint(self.white())])

    def printed(self, colour: Colour, second: Colour) -> Material:
        pattern, size = self.rng.choice([Pattern.STRIPES, Pattern.BLOTCHES, Pattern.MOTIF]), self.rng.uniform(0.06, 0.4)
        cell = (size, size * self.rng.uniform(0.8, 1.3))
        return Material(pattern, colour, second, (2 * cell[0], 2 * cell[1]) if pattern == Pattern.MOTIF else cell, 0.15)

    def cloth(self) -> Material:
        if self.rng.random() < 0.35:
            return self.photographed("print", 0.25, (0.4, 0.4), self.printed(self.any(), self.any()))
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
        u, colour = self.rng.uniform, self.timber()
        if self.rng.random() < 0.35:  # limed or grey
            colour = from_hsv(u(0.06, 0.11), u(0.05, 0.35), u(0.35, 0.8))
        return Material(Pattern.PLANKS, colour, (u(0, 0.7), u(0, 1), 0), cell, 0.15, u(0.02, 0.4))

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
        cell = size, size * self.rng.uniform(0.4, 1.5)
        painted = Material(Pattern.PICTURE, self.any(), self.any(), cell)
        return self.photographed("picture", 0.35, (3 * cell[0], 3 * cell[1]), painted)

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


class NeutralPalette(Palette):
    """A home that is ready to be sold: pale paint, white woodwork and plain floors."""

    def wall(self) -> Material:
        u, roll = self.rng.uniform, self.rng.random()
        greige = from_hsv(u(0.07, 0.15) if u(0, 1) < 0.75 else u(0.3, 0.65), u(0.02, 0.2), u(0.72, 0.9))
        colour = self.white() if roll < 0.45 else greige if roll < 0.93 else self.strong()
        return Material(Pattern.PAINT, colour, mottle=u(0.01, 0.04), gloss=self.rng.choice([0, 0, 0, 0.04]))

    def joinery(self) -> Material:
        return self.paint(self.white())._replace(gloss=0.05) if self.rng.random() < 0.5 else super().joinery()

    def floor(self) -> Material:
        return self.rng.choices([self.planks, self.carpet, self.tiles, self.marble], [6, 2, 1.7, 0.3])[0]()

    def ceiling(self) -> Material:
        return Material(Pattern.PAINT, self.white(), mottle=self.rng.choice([0.02, 0.02, 0.05, 0.2]))

    def lamplight(self) -> Colour:
        warmth = self.rng.triangular(0, 1, 0.2)
        return 1.0, 1 - 0.22 * warmth, 1 - 0.48 * warmth


def draw_palette(rng: Random, catalogue: Catalogue, neutral: float) -> Palette:
    """`neutral` is how often it is a NeutralPalette."""
    others = rng.choices([Palette, RichPalette, TimberPalette], [0.79, 0.14, 0.07])[0]
    return (NeutralPalette if rng.random() < neutral else others)(rng, catalogue)
