"""Rooms as triangles that are painted from their photos."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from panoplan.geometry.arrays import Floats, Pixels
from panoplan.plan.plan import Plan
from panoplan.runtime.threads import map_on_cores
from panoplan.solids.arrangement import facts_of, groups_of, marked_name, set_apart
from panoplan.solids.atlas import Chart, unfold
from panoplan.solids.mesh import Mesh, MeshMaterial, Surface
from panoplan.solids.prisms import normals_of
from panoplan.solids.texture import choose_cameras, paint

MAX_BYTES = 1_900_000  # of one room
SHARPEST_AT = 1.6  # metres: a texel is as large as a photo's pixel this far from the camera
MAX_CANDIDATES = 40  # cameras of one room that are compared
MAX_TEXELS = 3_000_000  # of one room
TINTS = {"guessed": "#ffe2a6", "loose": "#d6d2f0"}


def textured_meshes(plan: Plan, photos: Sequence[Pixels]) -> list[Mesh]:
    """One a room, whose triangles face inwards. `photos` has one for each camera, of which few are read."""
    apart = set_apart(plan)
    return list(map_on_cores(lambda index: _mesh(apart, index, photos), range(len(plan.rooms))))


def _mesh(plan: Plan, index: int, photos: Sequence[Pixels]) -> Mesh:
    room, name = plan.rooms[index], marked_name(plan, index)
    own = [number for number, camera in enumerate(plan.cameras) if camera.room == index]
    own = own[:: len(own) // MAX_CANDIDATES + 1]
    if len(own) > 1:
        own = [own[i] for i in choose_cameras(unfold(room.layout, 500_000, 100), [plan.cameras[n] for n in own])]
    cameras, opened = [plan.cameras[number] for number in own], [photos[number] for number in own]
    width = max((photo.shape[1] for photo in opened), default=64)
    charts = unfold(room.layout, MAX_TEXELS, width / (2 * np.pi * SHARPEST_AT))
    sheet = paint(charts, [(cameras[i], opened[i], cells) for i, cells in choose_cameras(charts, cameras).items()])
    corners, normals, uv = map(np.vstack, zip(*(_triangles(chart, sheet) for chart in charts), strict=True))
    texture = _jpeg(sheet, max(MAX_BYTES - 108 * len(corners), 100_000))
    material = MeshMaterial(name, TINTS.get(room.placement, "#ffffff"), texture=texture)
    surface = Surface.of(material, corners + np.array([0, 0, plan.storeys[room.storey].elevation]), normals, uv)
    return Mesh(name, [surface], groups_of(plan, index), facts_of(plan, index))


def _triangles(chart: Chart, sheet: Pixels) -> tuple[Floats, Floats, Floats]:
    """Their corners, their normals, and each corner's uv."""
    flat = chart.triangles()
    points = np.add(*chart.points_of(*flat.reshape(-1, 2).T)).reshape(-1, 3, 3)
    normals = chart.normals_of(flat[:, :, 0].mean(1))
    outward = (normals_of(points) * normals).sum(1) < 0
    flat[outward], points[outward] = flat[outward, ::-1], points[outward, ::-1]
    return points, normals, chart.texels_of(flat.reshape(-1, 2)) / sheet.shape[1::-1]


def _jpeg(sheet: Pixels, most_bytes: int) -> bytes:
    picture, quality = Image.fromarray(sheet), 88
    while True:
        content = io.BytesIO()
        picture.save(content, "JPEG", quality=quality)
        if content.tell() <= most_bytes:
            return content.getvalue()
        picture, quality = (picture, quality - 14) if quality > 60 else (picture.reduce(2), quality)
