"""From radiance to the picture that a consumer camera would save."""

import math
from random import Random

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Pixels


def develop(radiance: Floats, rng: Random, camera: Random | None = None) -> Pixels:
    """Random exposure, white balance, tone curve, sharpness and noise, and sometimes a covered pole.

    What stays the same from photo to photo is drawn from `camera`, if that is given.
    """
    camera = camera or rng
    u, noise = camera.uniform, np.random.default_rng(rng.getrandbits(64))
    height, width, _ = radiance.shape
    band = radiance[height // 6 : -height // 6 : 4, ::4]
    mean = np.minimum(band, 4 * np.median(band)).mean((0, 1)) + 1e-4
    balance = (mean.mean() / mean) ** u(0.3, 0.85) * (u(0.98, 1.08), 1, u(0.88, 1.04))
    exposure = camera.triangular(0.2, 1.0, 0.62) * rng.uniform(0.85, 1.15) / (np.quantile(band.mean(2), 0.6) + 1e-4)
    if camera.random() < 0.1:  # dim and warm, as in a hotel at night
        balance, exposure = balance * (u(1.1, 1.4), 1, u(0.45, 0.8)), exposure * u(0.4, 0.8)
    saturation = u(0.8, 1.35)
    colours = (saturation * np.eye(3) + (1 - saturation) / 3) * balance * exposure

    uneven = noise.normal(0, u(0, 0.13), (3, 6, 1)) + noise.normal(0, 0.02, (3, 6, 3))
    uneven = np.pad(np.concatenate([uneven, uneven[:, :1]], 1), ((1, 1), (0, 0), (0, 0)))  # each pole is one point
    light = cv2.transform(radiance, colours) * _stretched(np.exp(uneven).astype(np.float32), width)
    light = np.clip(light, 1e-6, 30, out=light)
    if merged := camera.choice([0, u(0.15, 0.5), u(0.15, 0.5)]):  # from several exposures, as listings' photos are
        level = _blurred(np.log(light[::4, ::4].mean(2) + 0.1), width / u(80, 300))
        light *= cv2.resize(np.exp(merged * (np.median(level) - level)), (width, height))[..., None]
    light += u(0, 0.08) * cv2.resize(_blurred(np.minimum(light[::4, ::4], 8), 2), (width, height))  # glare
    light *= 1 / (1 + u(0.5, 1.0) * light)
    picture = cv2.pow(light, 1 / u(1.7, 2.3))
    black, white = np.quantile(picture[height // 6 : -height // 6 : 4, ::4], (0.002, 0.97)).tolist()
    black, white = min(black, 0.3) * u(0.3, 1), min(white, 1) ** u(0.3, 0.9)  # levels, set part of the way
    picture = (picture - black) * (255 / max(white - black, 0.1))

    picture = cv2.addWeighted(
        picture, 1 + (sharpen := camera.triangular(-0.7, 0.7, 0.15)), _blurred(picture, 0.9), -sharpen, 0
    )
    picture += (noise.random((height, width, 1), np.float32) - 0.5) * camera.triangular(0, 9, 1)
    pixels = np.clip(picture, 0, 255).astype(np.uint8)
    if camera.random() < 0.2:
        _add_seams(pixels, rng)
    if camera.random() < 0.07:
        _add_hand(pixels, rng)
    _cover_poles(pixels, camera)
    return pixels


def _stretched(knots: Floats, width: int) -> Floats:
    """To a panorama, whose edges and poles get the outermost knots."""
    (rows, columns), size = knots.shape[:2], (width, width // 2)
    to_knots = np.array([[(columns - 1) / size[0], 0, 0], [0, (rows - 1) / size[1], 0]])
    return np.asarray(cv2.warpAffine(knots, to_knots, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP), np.float32)


def _blurred(picture: Floats, sigma: float) -> Floats:
    """Across the panorama's seam too."""
    reach = math.ceil(3 * sigma)
    wrapped = cv2.copyMakeBorder(picture, 0, 0, reach, reach, cv2.BORDER_WRAP)
    return np.asarray(cv2.GaussianBlur(wrapped, (0, 0), sigma)[:, reach:-reach], np.float32)


def _add_seams(pixels: Pixels, rng: Random) -> None:
    """Where two lenses' pictures meet: a step in brightness and a slip of a pixel or two, both of which fade away."""
    height, width, _ = pixels.shape
    count, reach = rng.choice([2, 2, 4, 6]), max(width // 40, 1)
    first = round(width / count * rng.uniform(0.1, 0.8))
    fade = np.linspace(1, 0, reach)[:, None] * np.abs(np.sin(np.linspace(0, np.pi, height)))[:, None, None] ** 0.5
    for seam in range(count):
        columns = (first + seam * width // count + np.arange(reach)) % width
        slipped = np.roll(pixels[:, columns], round(rng.uniform(-1, 1) * height / 170), 0) * rng.uniform(0.92, 1.08)
        pixels[:, columns] = np.clip(slipped * fade + pixels[:, columns] * (1 - fade), 0, 255)


def _add_hand(pixels: Pixels, rng: Random) -> None:
    """The thumb and fingers that hold the camera, spread along the bottom of the picture."""
    height, width, _ = pixels.shape
    tone, start = rng.uniform(0.35, 1), rng.randrange(width)
    for finger in range(4):
        skin = [channel * tone * rng.uniform(0.95, 1.05) for channel in (225, 170, 140)]
        x, size = (
            start + finger * width // 7,
            (round(width * rng.uniform(0.08, 0.2)), round(height * rng.uniform(0.07, 0.22))),
        )
        for turn in (0, width, 2 * width):
            cv2.ellipse(pixels, (x + width - turn, height), size, 0, 0, 360, skin, -1, cv2.LINE_AA)


def _cover_poles(pixels: Pixels, rng: Random) -> None:
    """Logos, tripods and lenses that do not see straight up or down."""
    height, width, _ = pixels.shape
    roll, rows = rng.random(), round(height * rng.triangular(0.04, 0.17, 0.08))
    fill = rng.choice([(0, 0, 0), (128, 128, 128), (255, 255, 255), tuple(rng.choices(range(256), k=3))])
    if roll < 0.2:
        pixels[-rows:] = fill
    if roll < 0.06:
        pixels[:rows] = fill
    elif roll < 0.12:
        word, ink = "".join(rng.choices("abcdegmnorsu  ", k=60)), rng.choices(range(256), k=3)
        cv2.putText(pixels, word, (0, height - rows // 3), cv2.FONT_HERSHEY_SIMPLEX, rows / 45, ink, 2, cv2.LINE_AA)
    elif roll > 0.85:  # smeared over by the camera's software
        pixels[-rows:] = cv2.blur(np.tile(pixels[-rows:], (1, 3, 1)), (width // 8 + 1, 5))[:, width : 2 * width]
    elif 0.2 <= roll < 0.42:
        shade, start = (rng.randrange(70),) * 3, rng.randrange(width)
        pixels[-height // 25 :] = shade
        for leg in range(3):
            x = (start + leg * width // 3) % width
            cv2.ellipse(pixels, (x, height), (width // 70, rows), 0, 0, 360, shade, -1, cv2.LINE_AA)
