"""Several readings of one level photo, drawn together over it and from above."""

from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from panoplan.geometry.arrays import Pixels
from panoplan.geometry.layout import Layout
from panoplan.geometry.sphere import row_of

TRUTH = "truth"
TRUTH_COLOUR, COLOURS = "#22e06b", ("#2ec8ff", "#ff4fd8", "#ffc933", "#ff6b3d", "#b08cff", "#ffffff")


def draw_comparison(photo: Pixels, layouts: Mapping[str, Layout]) -> Image.Image:
    """The layouts are in camera heights, in the photo's frame. One named TRUTH is green."""
    height, width, _ = photo.shape
    picture = Image.new("RGB", (width + height, height), "#1b1e23")
    picture.paste(Image.fromarray(photo))
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(height / 30)
    corners = np.vstack([layout.floor.clip(-8, 8) for layout in layouts.values()])
    middle, zoom = (corners.min(0) + corners.max(0)) / 2, 0.8 * height / np.ptp(corners, axis=0).max()

    def from_above(points: np.ndarray) -> list[float]:
        return ((points.clip(-8, 8) - middle) * (zoom, -zoom) + (width + height / 2, height / 2)).ravel().tolist()

    others = [name for name in layouts if name != TRUTH]
    for row, (name, layout) in enumerate(layouts.items()):
        colour, boundary = (
            TRUTH_COLOUR if name == TRUTH else COLOURS[others.index(name) % len(COLOURS)],
            layout.boundary(width),
        )
        for line in (boundary.ceiling_latitude, boundary.floor_latitude):
            draw.line(np.column_stack([np.arange(width), row_of(line, height)]).ravel().tolist(), colour, 2)
        draw.polygon(from_above(layout.floor), outline=colour, width=2)
        draw.text((8, 6 + row * height / 26), name, colour, font, stroke_width=2, stroke_fill="black")
    draw.circle(from_above(np.zeros((1, 2))), 3, "white")
    return picture
