"""From radiance to the picture that a consumer camera would save."""

from random import Random

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Pixels


def develop(radiance: Floats, rng: Random) -> Pixels:
    """Random exposure, white balance, tone curve, sharpness and noise, and sometimes a covered pole."""
    u, noise = rng.uniform, np.random.default_rng(rng.getrandbits(64))
    height, width, _ = radiance.shape
    band = radiance[height // 6 : -height // 6 : 4, ::4]
    mean = np.minimum(band, 2).mean((0, 1)) + 1e-4
    balance = (mean.mean() / mean) ** u(0.2, 0.8) * (u(0.97, 1.12), 1, u(0.82, 1.05))
    exposure = rng.triangular(0.14, 0.8, 0.42) / (np.quantile(band.mean(2), 0.6) + 1e-4)
    if rng.random() < 0.2:  # dim and warm, as in a hotel at night
        balance, exposure = balance * (u(1.1, 1.4), 1, u(0.45, 0.8)), exposure * u(0.4, 0.9)
    saturation = u(0.75, 1.3)
    colours = (saturation * np.eye(3) + (1 - saturation) / 3) * balance * exposure

    uneven = np.exp(noise.normal(0, u(0, 0.16), (3, 6, 1)) + noise.normal(0, 0.02, (3, 6, 3))).astype(np.float32)
    uneven[:, -1] = uneven[:, 0]
    light = cv2.transform(radiance, colours) * cv2.resize(uneven, (width, height))
    light = np.clip(light, 1e-6, 8, out=light)
    light += u(0, 0.12) * cv2.resize(cv2.GaussianBlur(light[::4, ::4], (0, 0), 2), (width, height))  # glare
    shoulder = u(0.3, 0.9)
    light *= 1 / (1 + shoulder * light)
    picture = cv2.pow(light, 1 / u(1.7, 2.4)) * 255

    picture = cv2.addWeighted(
        picture, 1 + (sharpen := u(-0.9, 0.6)), cv2.GaussianBlur(picture, (0, 0), 0.9), -sharpen, 0
    )
    picture += (noise.random((height, width, 1), np.float32) - 0.5) * u(0, 9)
    pixels = np.clip(picture, 0, 255).astype(np.uint8)
    if rng.random() < 0.25:
        _add_seams(pixels, rng)
    if rng.random() < 0.12:
        _add_hand(pixels, rng)
    _cover_poles(pixels, rng)
    return pixels


def _add_seams(pixels: Pixels, rng: Random) -> None:
    """Where two lenses' pictures meet: a step in brightness and a slip of a pixel or two, both of which fade away."""
    height, width, _ = pixels.shape
    count, first, reach = rng.choice([2, 2, 4, 6]), rng.randrange(width), max(width // 40, 1)
    fade = np.linspace(1, 0, reach)[:, None]
    for seam in range(count):
        columns = (first + seam * width // count + np.arange(reach)) % width
        slipped = np.roll(pixels[:, columns], round(rng.uniform(-1, 1) * height / 170), 0) * rng.uniform(0.85, 1.15)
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
    roll, rows = rng.random(), round(height * rng.uniform(0.04, 0.17))
    fill = rng.choice([(0, 0, 0), (128, 128, 128), (255, 255, 255), tuple(rng.choices(range(256), k=3))])
    if roll < 0.25:
        pixels[-rows:] = fill
    if roll < 0.1:
        pixels[:rows] = fill
    elif roll < 0.22:
        word, ink = "".join(rng.choices("abcdegmnorsu  ", k=60)), rng.choices(range(256), k=3)
        cv2.putText(pixels, word, (0, height - rows // 3), cv2.FONT_HERSHEY_SIMPLEX, rows / 45, ink, 2, cv2.LINE_AA)
    elif 0.25 < roll < 0.45:
        shade, start = (rng.randrange(70),) * 3, rng.randrange(width)
        pixels[-height // 25 :] = shade
        for leg in range(3):
            x = (start + leg * width // 3) % width
            cv2.ellipse(pixels, (x, height), (width // 70, rows), 0, 0, 360, shade, -1, cv2.LINE_AA)
