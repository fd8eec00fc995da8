"""Rooms as textured triangles, in glTF's frame: (x, y, z) of a room becomes (x, z, −y)."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from panoplan.drawing.atlas import Chart, unfold
from panoplan.drawing.texture import choose_cameras, paint
from panoplan.drawing.words import printable
from panoplan.geometry.arrays import Floats, Ints, Pixels
from panoplan.plan.plan import Plan, Subject

TO_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
MAX_BYTES = 1_900_000  # of one room
SHARPEST_AT = 1.6  # metres: a texel is as large as a photo's pixel this far from the camera
MAX_CANDIDATES = 40  # cameras of one room that are compared


@dataclass(frozen=True, eq=False)
class Mesh:
    """One room. Its triangles face inwards, so a viewer that hides back faces shows the inside from anywhere."""

    name: str
    positions: Floats  # (n, 3), metres
    normals: Floats
    uv: Floats  # (n, 2), from the top left corner of the texture
    triangles: Ints  # (m, 3), counter-clockwise from inside
    texture: bytes  # a JPEG


def textured_meshes(subject: Subject, photos: Sequence[Pixels], texels: int = 3_000_000) -> list[Mesh]:
    """`photos` has one for each camera, of which few are read. `texels` is the most for one room."""
    plan, meshes = Plan.of(subject), []
    for index, (name, room) in enumerate(zip(plan.names, plan.rooms, strict=True)):
        own = [number for number, camera in enumerate(plan.cameras) if camera.room == index]
        own = own[:: len(own) // MAX_CANDIDATES + 1]
        if len(own) > 1:
            own = [own[i] for i in choose_cameras(unfold(room.layout, 500_000, 100), [plan.cameras[n] for n in own])]
        cameras, opened = [plan.cameras[number] for number in own], [photos[number] for number in own]
        width = max((photo.shape[1] for photo in opened), default=64)
        charts = unfold(room.layout, texels, width / (2 * np.pi * SHARPEST_AT))
        sheet = paint(charts, [(cameras[i], opened[i], cells) for i, cells in choose_cameras(charts, cameras).items()])
        corners = np.vstack([_corners(chart, sheet) for chart in charts]).astype(np.float32)
        vertices, triangles = np.unique(corners, axis=0, return_inverse=True)
        texture = _jpeg(sheet, max(MAX_BYTES - vertices.nbytes - 4 * triangles.size, 100_000))
        positions, normals, uv = np.split(vertices, [3, 6], 1)
        meshes.append(Mesh(printable(name), positions, normals, uv, triangles.reshape(-1, 3), texture))
    return meshes


def _corners(chart: Chart, sheet: Pixels) -> Floats:
    """Position, normal and uv of each corner of each triangle, (3 * triangles, 8)."""
    flat = chart.triangles()
    points = np.add(*chart.points_of(*flat.reshape(-1, 2).T)).reshape(-1, 3, 3)
    normals = chart.normals_of(flat[:, :, 0].mean(1))
    outward = (np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]) * normals).sum(1) < 0
    flat[outward], points[outward] = flat[outward, ::-1], points[outward, ::-1]
    uv = chart.texels_of(flat.reshape(-1, 2)) / sheet.shape[1::-1]
    return np.hstack([points.reshape(-1, 3) @ TO_Y_UP.T, normals.repeat(3, 0) @ TO_Y_UP.T, uv]) + 0.0


def _jpeg(sheet: Pixels, most_bytes: int) -> bytes:
    picture, quality = Image.fromarray(sheet), 88
    while True:
        content = io.BytesIO()
        picture.save(content, "JPEG", quality=quality)
        if content.tell() <= most_bytes:
            return content.getvalue()
        picture, quality = (picture, quality - 14) if quality > 60 else (picture.reduce(2), quality)
