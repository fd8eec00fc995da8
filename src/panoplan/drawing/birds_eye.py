"""A room's views from above, side by side as each method leaves them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from panoplan.drawing.words import printable
from panoplan.geometry.arrays import Flags, Floats

SIDE, HEADER, FOOTER = 520, 34, 30  # pixels
SURE, UNSURE, PLAIN, TRUE = (20, 90, 200), (235, 70, 30), (110, 116, 126), (150, 225, 170)
WIDEST_SIGMA = 0.25  # metres


@dataclass(frozen=True, eq=False)
class Panel:
    walls: Floats  # (views, columns, 2), in metres
    cameras: Floats  # (views, 2)
    suspects: Flags  # (views,)
    sigmas: Floats | None = None  # (views, columns), in metres


def draw_birds_eye(title: str, panels: Mapping[str, Panel], truth: Floats | None) -> Image.Image:
    """`truth` is (points, 2). All panels share one scale."""
    shown = [panel.walls.reshape(-1, 2) for panel in panels.values()]
    ends = np.vstack([np.quantile(points, [0.005, 0.995], axis=0) for points in shown])
    middle, zoom = (ends.min(0) + ends.max(0)) / 2, 0.84 * SIDE / np.ptp(ends, axis=0).max()

    def pixels(points: Floats) -> Floats:
        return (points.reshape(-1, 2) - middle) * (zoom, -zoom) + SIDE / 2

    picture, font = Image.new("RGB", (SIDE * len(panels), HEADER + SIDE + FOOTER), "white"), ImageFont.load_default(15)
    draw = ImageDraw.Draw(picture)
    for number, (name, panel) in enumerate(panels.items()):
        canvas = np.full((SIDE, SIDE, 3), 248, np.uint8)
        if truth is not None:
            _dots(canvas, pixels(truth), np.array(TRUE), 3)
        share = None if panel.sigmas is None else (panel.sigmas.reshape(-1, 1) / WIDEST_SIGMA).clip(0, 1)
        colours = np.array(PLAIN) if share is None else SURE + share * np.subtract(UNSURE, SURE)
        _dots(canvas, pixels(panel.walls), colours, int(share is not None))
        corner = np.array([number * SIDE, HEADER])
        picture.paste(Image.fromarray(canvas[:, 3:]), tuple((corner + [3, 0]).tolist()))  # noqa: RUF005
        for at, suspect in zip(pixels(panel.cameras).clip(6, SIDE - 6) + corner, panel.suspects, strict=True):
            draw.circle(at.tolist(), 5 if suspect else 3, UNSURE if suspect else "black")
        draw.text((number * SIDE + 10, 9), name, "black", font)
    base = HEADER + SIDE + FOOTER / 2
    draw.line([10, base, 10 + zoom, base], "black", 2)
    key = f"1 m    {printable(title)}.  Red is a sigma of {WIDEST_SIGMA} m. Dots are cameras, red if suspect."
    draw.text((18 + zoom, base), key + " The truth is green." * (truth is not None), PLAIN, font, "lm")
    return picture


def _dots(canvas: np.ndarray, places: Floats, colours: np.ndarray, radius: int) -> None:
    inside = ((places > radius) & (places < SIDE - radius - 1)).all(1)
    (x, y), colours = places[inside].astype(int).T, np.broadcast_to(colours, (len(places), 3))[inside]
    for down, across in np.ndindex(2 * radius + 1, 2 * radius + 1):
        canvas[y + down - radius, x + across - radius] = colours
