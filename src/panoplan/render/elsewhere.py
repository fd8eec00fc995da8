"""Panoramas that show no room, from which a model learns to say so."""

import math
from random import Random

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.render.materials import Palette, dimmed, from_hsv
from panoplan.render.scene import Form, Light, Material, Pattern, Place, Scene, around


def stage_outdoors(rng: Random) -> Scene:
    """A street, park or field around the origin."""
    u, palette = rng.uniform, Palette(rng)
    scene = Scene(ambient=(0.25, 0.27, 0.3))
    scene.lights.append(Light((u(-40, 40), u(-40, 40), u(20, 50)), dimmed(palette.lamplight(), u(0, 4000)), 1.0))
    origin, green = Place(scene), from_hsv(u(0.1, 0.36), u(0.3, 0.8), u(0.25, 0.6))
    blue = from_hsv(u(0.55, 0.64), u(0.05, 0.65), u(0.7, 1))
    sky = Material(Pattern.BLOTCHES, blue, rng.choice([blue, palette.white()]), (u(20, 60), u(15, 40)), 0, glow=u(1, 2))
    leaves = Material(Pattern.BLOTCHES, green, dimmed(green, 0.2), (u(0.2, 1), u(0.2, 1)), 0.8)
    origin.add(around(100), around(100), (60, 61), sky)
    for side in range(4):
        origin.moved(0, 0, side * math.pi / 2).add(around(100), (99, 100), (0, 61), sky)
    paving = Material(Pattern.PAINT, palette.grey(), mottle=0.7)
    origin.add(
        around(100), around(100), (-1, 0), rng.choice([leaves, leaves, paving, palette.bricks(), palette.tiles()])
    )
    for _ in range(rng.choice([0, 0, 4, 12])):
        at, half, height = (
            origin.moved(0, 0, rng.randrange(4) * math.pi / 2).moved(u(-25, 25), u(5, 25)),
            u(3, 8),
            u(3, 16),
        )
        at.add(around(half), (0, 8), (0, height), rng.choice([palette.bricks(), palette.paint(palette.pale())]))
        for level in range(int(height / 3)):
            panes = Material(Pattern.STRIPES, (0.02, 0.03, 0.04), palette.pale(), (2, 9))
            at.add(around(half - 0.5), (-0.05, 0), (3 * level + 1, 3 * level + 2.4), panes)
    for _ in range(rng.choice([2, 10, 30])):
        at, height = origin.moved(0, 0, u(0, math.tau)).moved(0, u(4, 35)), u(0.5, 7)
        at.add_round(u(0.1, 0.3), (0, height), palette.wood())
        for _ in range(4):
            at.moved(u(-1, 1), u(-1, 1)).add_round(u(0.6, 2), around(u(0.5, 1.5), height + u(-1, 1)), leaves, Form.BALL)
    return scene


def abstract_radiance(rng: Random, width: int) -> Floats:
    """Gradients, clouds, blocks or a page of text."""
    noise, size = np.random.default_rng(rng.getrandbits(64)), (width, width // 2)
    cells = noise.random((round(2 ** rng.uniform(0, 7)), round(2 ** rng.uniform(0, 7)), 3), np.float32) ** 2
    picture = cv2.resize(cells, size, interpolation=rng.choice([cv2.INTER_NEAREST, cv2.INTER_LINEAR]))
    if rng.random() < 0.3:
        page = np.full((size[1], width, 3), 255, np.uint8)
        for line in range(20, size[1], rng.randrange(12, 60)):
            words = "".join(rng.choices("abcdegmnorsu  ", k=rng.randrange(70)))
            cv2.putText(page, words, (10, line), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0), 1, cv2.LINE_AA)
        return (page / 255).astype(np.float32)
    return np.asarray(picture, np.float32)
