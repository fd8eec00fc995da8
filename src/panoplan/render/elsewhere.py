"""Panoramas that show no room, from which a model learns to say so."""

from random import Random

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.render.exterior import add_surroundings
from panoplan.render.materials import Palette
from panoplan.render.scene import Place, Scene


def stage_outdoors(rng: Random) -> Scene:
    """A street, park or field around the origin."""
    scene = Scene()
    add_surroundings(Place(scene), Palette(rng), clear=3, daylight=rng.uniform(0.25, 0.8))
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
