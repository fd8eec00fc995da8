"""Rendered photos with what a network should say of each. A sample depends on nothing but its key."""

import math
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple, TypeAlias

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.lines import turned_lines
from panoplan.geometry.pose import heading_of
from panoplan.geometry.rotation import about, about_z
from panoplan.geometry.similarity import Similarity
from panoplan.networks.encoder import WIDTH
from panoplan.networks.head import BOUNDARY_COLUMNS
from panoplan.photo.resample import rotate_panorama
from panoplan.plan.room import Room
from panoplan.render.catalogue import load_catalogue
from panoplan.render.develop import develop
from panoplan.render.elsewhere import abstract_radiance, stage_outdoors
from panoplan.render.samples import draw_view
from panoplan.render.scene import Category
from panoplan.render.tracer.trace import trace
from panoplan.render.views import Maps
from panoplan.training.recognising import mirrored_target, recognition_target
from panoplan.training.targets import target_of

Sample: TypeAlias = dict[str, np.ndarray]

ODD_EVERY = 7  # one render in so many is shown again on its side or upside down, or gives way to a picture of no room
ELSEWHERE, UPSIDE_DOWN = 0.18, 0.27  # shares of those
ASKEW, SKEW = 0.3, math.radians(0.6)  # the share of level samples that levelling has missed, and by about how much


class Key(NamedTuple):
    seed: int
    number: int
    variant: Literal["level", "odd", "plain", "mirrored"]

    @property
    def render(self) -> str:
        return f"train{self.seed or ''}-{self.number}"

    @property
    def name(self) -> str:
        return f"{self.render}-{self.variant}"


def layout_keys(renders: int, seed: int) -> list[Key]:
    keys = [Key(seed, number, "level") for number in range(renders)]
    return sorted([*keys, *(key._replace(variant="odd") for key in keys[ODD_EVERY - 1 :: ODD_EVERY])])


def recogniser_keys(renders: int, seed: int) -> list[Key]:
    return [key for number in range(renders) for key in (Key(seed, number, "plain"), Key(seed, number, "mirrored"))]


def layout_sample(key: Key, furniture: Path | None = None, device: str = "cpu") -> Sample:
    """The `photo`; `is_room`; `up`, which holds only in a room; `is_level`; and a Target, which holds only then."""
    rng, (pixels, room, maps) = Random(key.name), _rendered(key.render, furniture, device)
    roll = rng.random()
    photo_to_level: Floats = np.eye(3)
    is_room = room.kind != "outdoors" or (maps.category[: len(maps.category) // 6] != Category.OUTDOORS).mean() > 0.8
    if key.variant == "level":
        photo_to_level = about((rng.gauss(0, 1), rng.gauss(0, 1), 0), rng.gauss(0, SKEW) * (roll < ASKEW))
    elif roll < ELSEWHERE:
        pixels, is_room = develop(_no_room(rng, device), rng), False
    else:
        tilt = math.pi / 2 if rng.random() < 0.75 else rng.uniform(0.2, math.pi)
        tilt = math.pi if roll > 1 - UPSIDE_DOWN else tilt
        photo_to_level = about((1, 0, 0), tilt) @ about_z(rng.randrange(4) * math.pi / 2)
    target = target_of(room.layout, BOUNDARY_COLUMNS, knows_openings=True, camera_height=room.camera_height)
    if key.variant == "level":  # it may be slightly askew; the surfaces move by less than a cell, so they are left
        as_seen = turned_lines(target.latitudes, photo_to_level.T, BOUNDARY_COLUMNS)
        target = target._replace(latitudes=as_seen.astype(np.float32))
    return {
        "photo": _as_saved(rotate_panorama(pixels, photo_to_level.T, WIDTH), rng),
        "is_room": np.array(is_room, np.float32),
        "up": photo_to_level[2].astype(np.float32),
        "is_level": np.array(is_room and key.variant == "level", np.float32),
        **target._asdict(),
    }


def recogniser_sample(key: Key, furniture: Path | None = None, device: str = "cpu") -> Sample:
    """The `photo` and its recognition target."""
    rng, (pixels, room, maps) = Random(key.name), _rendered(key.render, furniture, device)
    target = recognition_target(room, maps.category, maps.depth)
    if key.variant == "mirrored":
        pixels, target = np.ascontiguousarray(pixels[:, ::-1]), mirrored_target(target)
    return {"photo": _as_saved(_relit(pixels, rng) if rng.random() < 0.5 else pixels, rng), **target}


@lru_cache(maxsize=32)
def _rendered(name: str, furniture: Path | None, device: str) -> tuple[Pixels, Room, Maps]:
    """The room is in the photo's frame."""
    view = draw_view(name, load_catalogue(furniture), device, WIDTH)
    assert view.maps
    return view.pixels, view.room.moved(Similarity(-heading_of(view.photo_to_room))), view.maps


def _no_room(rng: Random, device: str) -> Floats:
    if rng.random() < 0.25:
        return abstract_radiance(rng, WIDTH)
    return trace(stage_outdoors(rng), (0, 0, rng.uniform(1, 2)), about_z(rng.uniform(0, math.tau)), WIDTH, device)


def _relit(pixels: Pixels, rng: Random) -> Pixels:
    """Real photos are often darker, flatter, softer or more tinted than a render is developed to be."""
    gamma, gain, lift = 2 ** rng.gauss(0, 0.35), min(rng.uniform(0.5, 1.4), 1), max(rng.uniform(-0.1, 0.12), 0)
    tints = [2 ** rng.gauss(0, 0.12) for _ in range(3)]
    curves = lift + (gain - lift) * np.linspace(0, 1, 256)[:, None] ** (gamma * np.array(tints))
    relit = cv2.LUT(pixels, (255 * curves[:, None]).astype(np.uint8))
    return np.asarray(cv2.GaussianBlur(relit, (5, 5), max(rng.uniform(-0.6, 0.9), 0.1)), np.uint8)


def _as_saved(pixels: Pixels, rng: Random) -> Pixels:
    if rng.random() < 0.5:
        return pixels
    encoded = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, rng.randrange(55, 98)])[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB), np.uint8)
