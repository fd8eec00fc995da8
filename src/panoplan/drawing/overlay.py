"""A room's walls, drawn over the photo as it was given."""

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from panoplan.drawing.colours import OPENING_COLOURS
from panoplan.drawing.words import figure, scale_note
from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.lengths import Units
from panoplan.geometry.sphere import angles_of, column_of, row_of
from panoplan.plan.room import Room

WALL_COLOUR = "#2bff88"
MAX_UPRIGHTS = 24  # a room with more corners is an outline, and an upright at each would hide the photo
_SUBPIXEL_BITS = 4


def draw_overlay(room: Room, photo: Pixels, units: Units = "metres") -> Image.Image:
    """Lines that the camera cannot see are dotted. The picture carries none of the photo's tags."""
    canvas, top = photo.copy(), room.ceiling_height
    per_metre = np.inf if len(room.floor) <= MAX_UPRIGHTS else 2 * photo.shape[1] / room.perimeter
    for index, wall in enumerate(room.walls):
        count = int(min(2 + per_metre * wall.length, 160))
        edges = [((0, 0), (wall.length, 0)), ((0, top), (wall.length, top))]
        for start, end in edges + [((0, 0), (0, top))] * (len(room.floor) <= MAX_UPRIGHTS):
            _draw_line(canvas, room, _on_wall(room, index, np.linspace(start, end, count)), WALL_COLOUR)
        for o in wall.openings:
            ring = [(o.start, o.bottom), (o.start, o.top), (o.end, o.top), (o.end, o.bottom), (o.start, o.bottom)]
            points = np.vstack([np.linspace(ring[side], ring[side + 1], 40) for side in range(4)])
            _draw_line(canvas, room, _on_wall(room, index, points), OPENING_COLOURS[o.kind])
    picture = Image.fromarray(canvas)
    _write_labels(picture, room, units)
    return picture


def _on_wall(room: Room, wall: int, places: Floats) -> Floats:
    """From metres along a wall and above the floor, (n, 2), to points seen from the camera, (n, 3)."""
    edge = room.layout.edges[wall]
    plan = room.floor[wall] + places[:, :1] * edge / np.linalg.norm(edge)
    return np.column_stack([plan, places[:, 1] - room.camera_height])


def _pixels(room: Room, points: Floats, width: int) -> Floats:
    longitude, latitude = angles_of(points @ room.photo_to_room)
    return np.column_stack([column_of(longitude, width), row_of(latitude, width // 2)])


def _draw_line(canvas: Pixels, room: Room, points: Floats, colour: str) -> None:
    width = canvas.shape[1]
    pixels = _pixels(room, points, width)
    in_view = room.layout.cast(angles_of(points)[0])[0] > 0.995 * np.linalg.norm(points[:, :2], axis=1)
    steps = np.linalg.norm(np.diff(pixels, axis=0), axis=1)
    drawn = (steps < width / 4) & (in_view[1:] | (np.cumsum(steps) % 9 < 3))  # a longer step crosses the seam
    pieces = np.rint(np.stack([pixels[:-1], pixels[1:]], 1)[drawn] * 2**_SUBPIXEL_BITS).astype(np.int32)
    cv2.polylines(canvas, list(pieces), False, ImageColor.getrgb(colour), 1, cv2.LINE_AA, _SUBPIXEL_BITS)


def _write_labels(picture: Image.Image, room: Room, units: Units) -> None:
    draw, font = ImageDraw.Draw(picture, "RGBA"), ImageFont.load_default(round(picture.width / 70))
    taken: list[tuple[float, float, float, float]] = []

    def write(text: str, x: float, y: float, anchor: str) -> None:
        left, top, right, bottom = draw.textbbox((x, y), text, font, anchor)
        box = left - 4, top - 3, right + 4, bottom + 3
        if not any(
            box[0] < other[2] and other[0] < box[2] and box[1] < other[3] and other[1] < box[3] for other in taken
        ):
            taken.append(box)
            draw.rounded_rectangle(box, 3, (0, 0, 0, 150))
            draw.text((x, y), text, "white", font, anchor)

    ceiling = f"ceiling {figure(room, room.ceiling_height, 'm', units)}{'' if room.flat_ceiling else ' (not flat)'}"
    write(f"Area {figure(room, room.area, 'sq m', units)}, {ceiling}. {scale_note(room)}", 10, 7, "la")
    lengths, margin = room.layout.wall_lengths, picture.width / 24
    for index in np.argsort(-lengths)[:MAX_UPRIGHTS].tolist():
        if room.seen[index]:
            middle = _on_wall(room, index, np.array([[lengths[index] / 2, room.ceiling_height]]))
            x, y = _pixels(room, middle, picture.width)[0]
            text = f"{index}: {figure(room, lengths[index], 'm', units)}"
            write(text, np.clip(x, margin, picture.width - margin), y - 6, "md")
