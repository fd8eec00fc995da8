"""Procedural surface colours. `blur` is a pixel's size on the surface, and finer detail fades out."""

import math

from panoplan.geometry.arrays import Floats, Pixels
from panoplan.render.meshes import IMAGE_SIDE
from panoplan.render.scene import Pattern
from panoplan.render.tracer.vectors import Vector, clamp, compiled, compiled_apart, hashed, mix, read, scale, times

PATTERN, COLOUR, SECOND, CELL, MOTTLE, GLOSS, GLOW, WHICH_IMAGE = 0, 1, 4, 7, 9, 10, 11, 12  # a material's columns
PAINT, PLANKS, TILES, BRICKS, STRIPES, BLOTCHES, MOTIF, GRAIN, FOLDS, VIEW = map(int, list(Pattern)[:10])
PANELS, BOOKS, PICTURE, IMAGE, OWN, MIRROR, GLASS = map(int, list(Pattern)[10:])


@compiled
def _floor(x: float) -> int:
    return int(x + 65536.0) - 65536


@compiled
def noise(u: float, v: float) -> float:
    """Smooth, from 0 to 1, with features one unit across."""
    i, j = _floor(u), _floor(v)
    s, t = u - i, v - j
    s, t = s * s * (3 - 2 * s), t * t * (3 - 2 * t)
    below, above = hashed(i, j) * (1 - s) + hashed(i + 1, j) * s, hashed(i, j + 1) * (1 - s) + hashed(i + 1, j + 1) * s
    return below * (1 - t) + above * t


@compiled
def _clouds(u: float, v: float) -> float:
    return 0.55 * noise(u, v) + 0.3 * noise(2.3 * u + 7, 2.3 * v) + 0.15 * noise(5.1 * u, 5.1 * v + 3)


@compiled
def _to_edge(u: float) -> float:
    return abs(u - _floor(u + 0.5))


@compiled
def _line(distance: float, half_width: float, blur: float) -> float:
    """How much of a pixel a line covers."""
    return clamp((half_width - distance) / blur + 0.5) * min(1.0, 2 * half_width / blur)


@compiled
def _laid(pattern: int, a: Vector, b: Vector, u: float, v: float, width: float, height: float, blur: float) -> Vector:
    """Planks, tiles and bricks: cells of uneven tone between joints."""
    row = _floor(v)
    u += hashed(row, 5) if pattern == PLANKS else 0.5 * row if pattern == BRICKS else 0.0
    tone = hashed(_floor(u), row) - 0.5
    joint = _line(min(_to_edge(u) * width, _to_edge(v) * height), 0.006 if pattern == BRICKS else 0.003, blur)
    if pattern == PLANKS:
        grain = noise(2 * u + 9 * tone, 3 * v) - 0.5 + (noise(5 * u, 13 * v) - 0.5) * min(1.0, 0.12 * height / blur)
        return scale(a, (1 + (0.15 + 0.6 * b[0]) * tone + (0.2 + 0.6 * b[1]) * grain) * (1 - 0.45 * joint))
    return mix(scale(a, 1 + (0.5 if pattern == BRICKS else 0.15) * tone + 0.2 * (noise(3 * u, 3 * v) - 0.5)), b, joint)


@compiled
def _pictured(pattern: int, a: Vector, b: Vector, u: float, v: float, z: float) -> Vector:
    """Pictures, rows of books and what a window looks out on."""
    if pattern == BOOKS:
        book = _floor(u)
        tint = (0.2 + hashed(book, 1), 0.2 + 0.8 * hashed(book, 2), 0.2 + 0.7 * hashed(book, 3))
        return scale(times(mix(a, b, hashed(book, 4)), tint), 1.0 if v - _floor(v) < 0.6 + tint[1] / 3 else 0.1)
    shape = _clouds(u, v)
    if pattern == VIEW:
        return mix(scale(b, 0.3 + 1.4 * noise(6 * u, 6 * v)), a, clamp(8 * (shape - 0.5) + 2.5 * (z - 1.4)))
    tone = 0.15 + 1.3 * noise(3 * u + 9, 4 * v)
    tint = (tone, tone * (0.8 + 0.4 * noise(2 * u, v + 5)), tone * (0.6 + 0.8 * noise(u + 3, v + 8)))
    return times(mix(a, b, clamp(7 * (shape - 0.5) + 0.5)), tint)


@compiled
def _panelled(b: Vector, u: float, v: float, width: float, height: float, blur: float) -> float:
    """The shade of doors and drawers: joints between the cells, and in each a moulding that is lit from above."""
    across, up = _to_edge(u) * width, _to_edge(v) * height
    edge, facing_up = min(across, up), up < across and v - _floor(v) < 0.5
    moulding = _line(abs(edge - 0.08 - b[2]), 0.011, blur) * (-0.25 if facing_up else 1.0 if up < across else 0.6)
    inner = _line(abs(edge - 0.115 - b[2]), 0.004, blur)
    return 1 - (0.75 - b[1]) * _line(edge, 0.003, blur) - b[0] * (moulding + 0.5 * inner)


@compiled
def _texel(images: Pixels, image: int, start: int, side: int, column: int, row: int) -> Vector:
    texel = images[image, start + (row & (side - 1)) * side + (column & (side - 1))]
    return texel[0] / 255, texel[1] / 255, texel[2] / 255


@compiled_apart
def image_colour(images: Pixels, image: int, u: float, v: float, blur: float) -> Vector:
    """It repeats, and `blur` is in repeats too."""
    start, side = 0, IMAGE_SIDE
    while side > 1 and blur * side > 1.5:
        start, side = start + side * side, side // 2
    x, y = (u - math.floor(u)) * side - 0.5, (math.ceil(v) - v) * side - 0.5
    i, j = _floor(x), _floor(y)
    above = mix(_texel(images, image, start, side, i, j), _texel(images, image, start, side, i + 1, j), x - i)
    below = mix(_texel(images, image, start, side, i, j + 1), _texel(images, image, start, side, i + 1, j + 1), x - i)
    colour = mix(above, below, y - j)
    return times(colour, colour)


@compiled_apart
def surface_colour(materials: Floats, images: Pixels, m: int, u: float, v: float, z: float, blur: float) -> Vector:
    """The colour of material `m` at (u, v) metres along a face, `z` above the ground."""
    pattern, a, b = int(materials[m, PATTERN]), read(materials, m, COLOUR), read(materials, m, SECOND)
    width, height = materials[m, CELL], materials[m, CELL + 1]
    mottle = noise(2.1 * u + m, 2.1 * v) - 0.5 + (noise(37 * u, 37 * v) - 0.5) * min(1.0, 0.02 / blur)
    u, v = u / width, v / height
    sharp = clamp(1.5 - 2 * blur / min(width, height))
    if pattern in (PLANKS, TILES, BRICKS):
        a = _laid(pattern, a, b, u, v, width, height, blur)
    elif pattern == STRIPES:
        a = mix(a, b, 0.5 + sharp * (clamp((_to_edge(u if width < height else v) - 0.25) * 12 + 0.5) - 0.5))
    elif pattern == PANELS:
        a = scale(a, _panelled(b, u, v, width, height, blur))
    elif pattern == IMAGE:
        a = times(a, image_colour(images, int(materials[m, WHICH_IMAGE]), u, v, blur / min(width, height)))
    elif pattern == BLOTCHES:
        a = mix(a, b, 0.4 + sharp * (clamp(9 * (_clouds(u + m, v) - 0.55) + 0.5) - 0.4))
    elif pattern == MOTIF:
        s, t = _to_edge(u), _to_edge(v)
        a = mix(a, b, 0.4 + sharp * (clamp(8 * (noise(5 * (s + t) + 3 * m, 9 * abs(s - t)) - 0.55) + 0.5) - 0.4))
    elif pattern == GRAIN:
        a = scale(a, 0.8 + 0.4 * noise(u, v))
    elif pattern == FOLDS:
        a = scale(mix(a, b, noise(2 * u, 9 * v)), 0.75 + 0.35 * sharp * math.sin(math.tau * u + 5 * noise(u, v)))
    elif pattern in (BOOKS, PICTURE, VIEW):
        a = _pictured(pattern, a, b, u + 3 * m, v, z)
    return scale(a, 1 + materials[m, MOTTLE] * mottle)
