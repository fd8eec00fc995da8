"""The passes that make a picture. Light is gathered on a coarse grid of probes and smoothed within each surface;
edges and patterns are drawn at full size.

Each pass handles every `stride`-th item from `start`, so one CPU thread can run all of it, or each GPU thread a part.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.render.tracer.hierarchy import first_hit
from panoplan.render.tracer.patterns import COLOUR, GLOSS, GLOW, MIRROR, PATTERN, surface_colour
from panoplan.render.tracer.solids import HALF, MATERIAL, from_solid, normal_at, point_in_solid
from panoplan.render.tracer.vectors import (
    Vector,
    chance,
    clamp,
    compiled,
    dot,
    on_sphere,
    read,
    reflect,
    scale,
    step,
    times,
    unit,
    write,
)

PROBE_SPACING = 3  # pixels
BOUNCES = 3  # rays a probe
FAR = 200.0
POSITION, POWER, RADIUS, FACING = 0, 3, 6, 7  # columns of the table of lights
NORMAL, DIFFUSE, SHEEN, SMOOTH = 3, 6, 9, 6  # columns of a probe, after POSITION; SMOOTH further on are smoothed copies
PROBE_COLUMNS = 18
EYE, AMBIENT = 3, 4  # rows of `camera`, below the rotation from the photo into the scene


class Job(NamedTuple):
    nodes: Floats
    solids: Floats
    materials: Floats
    lights: Floats
    camera: Floats
    probes: Floats  # (rows * columns of probes, PROBE_COLUMNS)
    faces: Ints  # (pixels,): which face each pixel's centre shows
    radiance: Floats  # (pixels, 3)
    width: int
    probe_width: int


def new_job(tables: tuple[Floats, ...], width: int, empty: Callable[..., Any]) -> Job:
    nodes, solids, materials, lights, camera = tables
    probe_width, pixels = width // PROBE_SPACING // 2 * 2, width * (width // 2)
    probes = empty((probe_width * (probe_width // 2), PROBE_COLUMNS), np.float64)
    faces, radiance = empty(pixels, np.int32), empty((pixels, 3), np.float32)
    return Job(nodes, solids, materials, lights, camera, probes, faces, radiance, width, probe_width)


@compiled
def _camera_ray(job: Job, x: float, y: float, width: int) -> Vector:
    longitude, latitude = math.tau * ((x + 0.5) / width - 0.5), math.pi * (0.5 - (y + 0.5) / (width // 2))
    level = math.cos(latitude)
    ray = level * math.sin(longitude), level * math.cos(longitude), math.sin(latitude)
    return dot(read(job.camera, 0, 0), ray), dot(read(job.camera, 1, 0), ray), dot(read(job.camera, 2, 0), ray)


@compiled
def _hit(job: Job, origin: Vector, ray: Vector) -> tuple[float, int, Vector, Vector]:
    """Distance, solid, point and normal. Scenes are closed, so a ray that escapes is given to the first solid."""
    distance, solid = first_hit(job.nodes, job.solids, origin, ray, FAR, False)
    solid, point = max(solid, 0), step(origin, ray, distance)
    normal = from_solid(job.solids, solid, normal_at(job.solids, solid, point_in_solid(job.solids, solid, point)))
    return distance, solid, point, normal


@compiled
def _lamplight(job: Job, point: Vector, normal: Vector, seed: int) -> Vector:
    """Light that comes straight from the lamps. A negative `seed` leaves out shadows, and with them the sun."""
    total = (0.0, 0.0, 0.0)
    for i in range(len(job.lights)):
        to_light = step(read(job.lights, i, POSITION), point, -1.0)
        square, ray, facing = dot(to_light, to_light), unit(to_light), read(job.lights, i, FACING)
        share = max(dot(ray, normal), 0.0) / (square + 0.6)
        if dot(facing, facing) > 0:
            share *= max(-dot(ray, facing), 0.0)
        if share * job.lights[i, POWER + 1] < 0.01 or (seed < 0 and square > 400):
            continue
        if seed >= 0:
            to_light = step(to_light, on_sphere(chance(seed, 2 * i), chance(seed, 2 * i + 1)), job.lights[i, RADIUS])
            if first_hit(job.nodes, job.solids, point, unit(to_light), math.sqrt(square), True)[1] >= 0:
                continue
        total = step(total, read(job.lights, i, POWER), share)
    return total


@compiled
def _rough_light(job: Job, solid: int, point: Vector, normal: Vector) -> Vector:
    """The light on a surface that is seen only by way of another."""
    glow = job.materials[int(job.solids[solid, MATERIAL]), GLOW]
    return step(step(read(job.camera, AMBIENT, 0), _lamplight(job, point, normal, -1), 0.5), (1.0, 1.0, 1.0), glow)


@compiled
def _bounce(job: Job, origin: Vector, ray: Vector, brightest: float) -> Vector:
    distance, solid, point, normal = _hit(job, origin, ray)
    colour = read(job.materials, int(job.solids[solid, MATERIAL]), COLOUR)
    light = times(colour, _rough_light(job, solid, point, normal))
    light = step(light, read(job.camera, AMBIENT, 0), 0.5)  # stands for all later bounces
    return scale(light, min(0.3 + 1.2 * distance, 1.0, brightest / (light[1] + 1e-6)))


@compiled
def gather_light(start: int, stride: int, job: Job) -> None:
    for probe in range(start, len(job.probes), stride):
        ray = _camera_ray(job, probe % job.probe_width, probe // job.probe_width, job.probe_width)
        _, solid, point, normal = _hit(job, read(job.camera, EYE, 0), ray)
        point = step(point, normal, 0.004)
        diffuse, sheen = _lamplight(job, point, normal, probe), (0.0, 0.0, 0.0)
        for i in range(BOUNCES):
            scatter = on_sphere((i + chance(probe, 50)) / BOUNCES, i * 0.382 + chance(probe, 51))
            diffuse = step(diffuse, _bounce(job, point, unit(step(normal, scatter, 0.99)), 1.2), 1 / BOUNCES)
        gloss = job.materials[int(job.solids[solid, MATERIAL]), GLOSS]
        if gloss > 0:
            sheen = scale(_bounce(job, point, reflect(ray, normal), 5.0), gloss * (0.3 + (1 + dot(ray, normal)) ** 3))
        write(job.probes, probe, POSITION, point)
        write(job.probes, probe, NORMAL, normal)
        write(job.probes, probe, DIFFUSE, diffuse)
        write(job.probes, probe, SHEEN, sheen)


@compiled
def _blend_probes(
    job: Job, x: float, y: float, reach: int, point: Vector, normal: Vector, offset: int
) -> tuple[Vector, Vector]:
    """The mean diffuse light and sheen of the probes near (x, y) that lie on the same surface."""
    diffuse, sheen, total = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), 1e-12
    width, left, top = job.probe_width, int(x + 1) - reach, int(y + 1) - reach
    for row in range(max(top, 0), min(top + 2 * reach, width // 2)):
        for column in range(left, left + 2 * reach):
            probe = row * width + (column + width if column < 0 else column - width if column >= width else column)
            alike = clamp(4 * dot(normal, read(job.probes, probe, NORMAL)) - 3)
            apart = abs(dot(normal, step(read(job.probes, probe, POSITION), point, -1.0)))
            weight = (reach + 0.1 - abs(column - x)) * (reach + 0.1 - abs(row - y))
            weight *= alike * clamp(1.1 - 20 * apart) + 1e-4
            diffuse = step(diffuse, read(job.probes, probe, DIFFUSE + offset), weight)
            sheen = step(sheen, read(job.probes, probe, SHEEN + offset), weight)
            total += weight
    return scale(diffuse, 1 / total), scale(sheen, 1 / total)


@compiled
def smooth_light(start: int, stride: int, job: Job) -> None:
    for probe in range(start, len(job.probes), stride):
        point, normal = read(job.probes, probe, POSITION), read(job.probes, probe, NORMAL)
        diffuse, sheen = _blend_probes(job, probe % job.probe_width, probe // job.probe_width, 4, point, normal, 0)
        write(job.probes, probe, DIFFUSE + SMOOTH, diffuse)
        write(job.probes, probe, SHEEN + SMOOTH, sheen)


@compiled
def _colour(job: Job, solid: int, point: Vector, blur: float) -> tuple[Vector, int]:
    """The colour at a point of a solid, and which of its three pairs of faces holds the point."""
    local, half = point_in_solid(job.solids, solid, point), read(job.solids, solid, HALF)
    normal = normal_at(job.solids, solid, local)
    x, y, z = step(local, half, 1.0)
    axis, u, v = (2, x, y) if abs(normal[2]) > 0.7 else (0, y, z) if abs(normal[0]) > 0.7 else (1, x, z)
    return surface_colour(job.materials, int(job.solids[solid, MATERIAL]), u, v, point[2], blur), axis


@compiled
def _sample(job: Job, x: float, y: float) -> tuple[Vector, int]:
    """The radiance at a position in the picture, and a number for the face seen there."""
    ray = _camera_ray(job, x, y, job.width)
    distance, solid, point, normal = _hit(job, read(job.camera, EYE, 0), ray)
    blur = distance * math.tau / job.width / math.sqrt(abs(dot(ray, normal)) + 0.02)
    material = int(job.solids[solid, MATERIAL])
    if job.materials[material, PATTERN] == MIRROR:
        _, solid, point, normal = _hit(job, step(point, normal, 0.002), reflect(ray, normal))
        light, sheen = step(_rough_light(job, solid, point, normal), read(job.camera, AMBIENT, 0), 0.5), (0.0, 0.0, 0.0)
    else:
        shrink = job.probe_width / job.width
        light, sheen = _blend_probes(job, (x + 0.5) * shrink - 0.5, (y + 0.5) * shrink - 0.5, 1, point, normal, SMOOTH)
        light = step(light, (1.0, 1.0, 1.0), job.materials[material, GLOW])
    colour, axis = _colour(job, solid, point, blur)
    return step(times(colour, light), sheen, 1.0), 3 * solid + axis


@compiled
def shade_pixels(start: int, stride: int, job: Job) -> None:
    for pixel in range(start, len(job.faces), stride):
        radiance, job.faces[pixel] = _sample(job, float(pixel % job.width), float(pixel // job.width))
        write(job.radiance, pixel, 0, radiance)


@compiled
def soften_edges(start: int, stride: int, job: Job) -> None:
    faces, width = job.faces, job.width
    for pixel in range(start + width, len(faces) - width, stride):
        if faces[pixel - 1] == faces[pixel + 1] == faces[pixel - width] == faces[pixel + width] == faces[pixel]:
            continue
        total = read(job.radiance, pixel, 0)
        for dx, dy in ((0.38, 0.12), (-0.12, 0.38), (-0.26, -0.38)):
            total = step(total, _sample(job, pixel % width + dx, pixel // width + dy)[0], 1.0)
        write(job.radiance, pixel, 0, scale(total, 0.25))


STAGES = gather_light, smooth_light, shade_pixels, soften_edges
