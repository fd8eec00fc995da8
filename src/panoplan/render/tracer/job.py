"""A scene as tables, and all else that the passes of one picture read and write."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Ints, Pixels
from panoplan.render.meshes import Meshes
from panoplan.render.scene import Pattern, Scene, Zone
from panoplan.render.tracer.hierarchy import build_hierarchy
from panoplan.render.tracer.patterns import GLOW, PATTERN
from panoplan.render.tracer.solids import CENTRE, COS, GLASSY, GLOWING, HALF, MATERIAL, SIN, SLOPE
from panoplan.render.tracer.vectors import Vector, compiled, dot, read

PROBE_SPACING = 3  # pixels
PROBE_COLUMNS = 18
POSITION, POWER, RADIUS, FACING = 0, 3, 6, 7  # a light's columns
AMBIENT, FIRST_LIGHT, FIRST_BORROWED, END_OF_LIGHTS = 0, 3, 4, 5  # a zone's
EYE, STOREYS = 3, 4  # rows of `camera`, below the rotation from the photo into the scene
ZONE_CELL, ZONE_REACH = 0.05, 25.6  # metres: the zones' map is a square about the origin


class Tables(NamedTuple):
    nodes: Floats
    solids: Floats
    materials: Floats
    lights: Floats
    zones: Floats  # the first is for all that lies outside the others
    zone_map: Ints  # (storeys, y, x)


class Job(NamedTuple):
    nodes: Floats
    solids: Floats
    materials: Floats
    lights: Floats
    zones: Floats
    zone_map: Ints
    mesh_nodes: Floats
    triangles: Floats
    shading: Floats
    parts: Floats
    images: Pixels
    camera: Floats
    probes: Floats  # (rows * columns of probes, PROBE_COLUMNS)
    faces: Ints  # (pixels,): which face each pixel's centre shows
    distances: Floats  # (pixels,), by way of any mirrors
    radiance: Floats  # (pixels, 3)
    width: int
    probe_width: int


def new_job(tables: Tables, meshes: Meshes, camera: Floats, width: int, empty: Callable[..., Any]) -> Job:
    probe_width, pixels = width // PROBE_SPACING // 2 * 2, width * (width // 2)
    probes = empty((probe_width * (probe_width // 2), PROBE_COLUMNS), np.float64)
    faces, distances, radiance = empty(pixels, np.int32), empty(pixels, np.float32), empty((pixels, 3), np.float32)
    return Job(*tables, *meshes, camera, probes, faces, distances, radiance, width, probe_width)


@lru_cache(maxsize=4)
def tables_of(scene: Scene) -> Tables:
    """The scene must not change afterwards."""
    materials = np.array([(m.pattern, *m.colour, *m.second, *m.cell, *m[4:]) for m in scene.materials], float)
    clearness = np.where(materials[:, PATTERN] == Pattern.GLASS, GLASSY, GLOWING * (materials[:, GLOW] > 0))
    solids = np.array(scene.solids, float)
    solids = np.column_stack([solids, clearness[solids[:, MATERIAL].astype(int)]])
    centre, (x, y, z) = solids[:, CENTRE : CENTRE + 3], solids[:, HALF : HALF + 3].T
    cos, sin, slope = np.abs(solids[:, [COS, SIN, SLOPE]]).T
    reach = np.stack([cos * x + sin * y, sin * x + cos * y, z + slope * x], 1)
    nodes, order = build_hierarchy(centre - reach, centre + reach)

    lights, zones = list[tuple[float, ...]](), []
    for zone in (Zone(np.empty(0), 0, scene.ambient, scene.lights, []), *scene.zones):
        first = len(lights)
        lights += [(*each.position, *each.power, each.radius, *each.facing) for each in zone.lights + zone.borrowed]
        zones.append((*zone.ambient, first, first + len(zone.lights), len(lights)))
    table_of_lights = np.array(lights, float).reshape(-1, FACING + 3)
    return Tables(nodes, solids[order], materials, table_of_lights, np.array(zones, float), _zone_map(scene.zones))


def _zone_map(zones: list[Zone]) -> Ints:
    side = round(2 * ZONE_REACH / ZONE_CELL) if zones else 1
    cells = np.zeros((1 + max((zone.storey for zone in zones), default=0), side, side), np.uint8)
    for index, zone in enumerate(zones, 1):
        corners = np.round((zone.outline + ZONE_REACH) / ZONE_CELL - 0.5).astype(np.int32)
        cv2.fillPoly(cells[zone.storey], [corners], (index,))
    return cells


@compiled
def zone_at(job: Job, point: Vector) -> int:
    storeys, side, _ = job.zone_map.shape
    row, column = int((point[1] + ZONE_REACH) / ZONE_CELL), int((point[0] + ZONE_REACH) / ZONE_CELL)
    if min(row, column) < 0 or max(row, column) >= side:
        return 0
    return int(job.zone_map[min(max(int((point[2] + 0.01) / job.camera[STOREYS, 0]), 0), storeys - 1), row, column])


@compiled
def camera_ray(job: Job, x: float, y: float, width: int) -> Vector:
    longitude, latitude = math.tau * ((x + 0.5) / width - 0.5), math.pi * (0.5 - (y + 0.5) / (width // 2))
    level = math.cos(latitude)
    ray = level * math.sin(longitude), level * math.cos(longitude), math.sin(latitude)
    return dot(read(job.camera, 0, 0), ray), dot(read(job.camera, 1, 0), ray), dot(read(job.camera, 2, 0), ray)
