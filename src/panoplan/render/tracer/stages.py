"""The passes that make a picture. Light is gathered on a coarse grid of probes and smoothed within each surface;
edges and patterns are drawn at full size.

Each pass handles every `stride`-th item from `start`, so one CPU thread can run all of it, or each GPU thread a part.
"""

import math

from panoplan.render.tracer.job import AMBIENT, EYE, Job, camera_ray, zone_at
from panoplan.render.tracer.patterns import COLOUR, GLASS, GLOW, MIRROR, SECOND
from panoplan.render.tracer.rays import Hit, hit_of
from panoplan.render.tracer.shading import bounced_light, colour_of, direct_light, gloss_of, material_of, pattern_of
from panoplan.render.tracer.solids import GLASSY, GLOWING
from panoplan.render.tracer.vectors import (
    Vector,
    clamp,
    compiled,
    dot,
    on_sphere,
    read,
    reflect,
    scale,
    spread,
    step,
    times,
    unit,
    write,
)

BOUNCES = 3  # rays a probe
ROW_STRIDE = 224  # of the probes' seeds: the one that leaves the faintest stripes after smoothing
MAX_PANES = 5  # of glass and mirrors, that a ray from the camera goes through
POSITION, NORMAL, DIFFUSE, SHEEN, SMOOTH = 0, 3, 6, 9, 6  # a probe's columns; SMOOTH further on are smoothed copies


@compiled
def _look(job: Job, ray: Vector, clearest: int) -> tuple[Hit, Vector, float, Vector, Vector]:
    """Follow a ray from the camera through glass and off mirrors.

    Returns what it ends on, its last direction, how far it went, the share of light that returns, and what glass adds.
    """
    origin, distance, share, glint = read(job.camera, EYE, 0), 0.0, (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
    for _ in range(MAX_PANES):
        hit = hit_of(job, origin, ray, clearest)
        pattern, material, distance = pattern_of(job, hit), material_of(job, hit), distance + hit.distance
        if pattern not in (MIRROR, GLASS):
            break
        origin, reflected = step(hit.point, hit.normal, 0.002), reflect(ray, hit.normal)
        if pattern == MIRROR:
            ray = reflected
        elif clearest == GLASSY:
            fresnel = 0.07 + 0.7 * (1 - abs(dot(ray, hit.normal))) ** 4
            added = scale(bounced_light(job, origin, reflected, 9.0), fresnel)
            if hit.triangle < 0:
                ambient = read(job.zones, zone_at(job, origin), AMBIENT)
                added = step(added, times(read(job.materials, material, SECOND), ambient), 2.0)
            glint, share = step(glint, times(added, share), 1.0), scale(share, 1 - fresnel)
            origin = step(hit.point, ray, 0.0005)
        if hit.triangle < 0:
            share = times(share, read(job.materials, material, COLOUR))
    return hit, ray, distance, share, glint


@compiled
def gather_light(start: int, stride: int, job: Job) -> None:
    for probe in range(start, len(job.probes), stride):
        ray = camera_ray(job, probe % job.probe_width, probe // job.probe_width, job.probe_width)
        hit, ray, _, _, _ = _look(job, ray, GLOWING)
        point, normal, gloss = step(hit.point, hit.normal, 0.005), hit.normal, gloss_of(job, hit)
        zone = zone_at(job, step(point, normal, 0.04))
        seed = probe % job.probe_width + ROW_STRIDE * (probe // job.probe_width)
        diffuse, sheen, (u, v) = direct_light(job, point, normal, zone, seed), (0.0, 0.0, 0.0), spread(seed, 0.0)
        brightest = 0.7 + 2.5 * job.zones[zone, AMBIENT + 1]
        for i in range(BOUNCES + int(gloss > 0)):
            scatter = on_sphere((i % BOUNCES + u) / BOUNCES, i * 0.382 + v)
            way = unit(step(normal, scatter, 0.99)) if i < BOUNCES else reflect(ray, normal)
            light = bounced_light(job, point, way, brightest if i < BOUNCES else 4 * brightest)
            if i < BOUNCES:
                diffuse = step(diffuse, light, 1 / BOUNCES)
            else:
                sheen = scale(light, gloss * (0.3 + (1 - abs(dot(ray, normal))) ** 3))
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
def _sample(job: Job, x: float, y: float) -> tuple[Vector, int, float]:
    """The radiance at a position in the picture, a number for the face seen there, and its distance."""
    hit, ray, distance, share, glint = _look(job, camera_ray(job, x, y, job.width), GLASSY)
    blur = distance * math.tau / job.width / math.sqrt(abs(dot(ray, hit.normal)) + 0.02)
    x, y = (x + 0.5) * job.probe_width / job.width - 0.5, (y + 0.5) * job.probe_width / job.width - 0.5
    light, sheen = _blend_probes(job, x, y, 1, hit.point, hit.normal, SMOOTH)
    light = step(light, (1.0, 1.0, 1.0), job.materials[material_of(job, hit), GLOW])
    colour, face = colour_of(job, hit, blur)
    return step(glint, times(share, step(times(colour, light), sheen, 1.0)), 1.0), face, distance


@compiled
def shade_pixels(start: int, stride: int, job: Job) -> None:
    for pixel in range(start, len(job.faces), stride):
        x, y = float(pixel % job.width), float(pixel // job.width)
        radiance, job.faces[pixel], job.distances[pixel] = _sample(job, x, y)
        write(job.radiance, pixel, 0, radiance)


@compiled
def soften_edges(start: int, stride: int, job: Job) -> None:
    faces, width = job.faces, job.width
    for pixel in range(start + width, len(faces) - width, stride):
        if faces[pixel - 1] == faces[pixel + 1] == faces[pixel - width] == faces[pixel + width] == faces[pixel]:
            continue
        total, x, y = read(job.radiance, pixel, 0), 0.36, 0.17 if (pixel + pixel // width) % 2 else -0.17
        for side in range(-1, 2, 2):
            total = step(total, _sample(job, pixel % width + side * x, pixel // width + side * 2 * y)[0], 1.0)
        write(job.radiance, pixel, 0, scale(total, 1 / 3))


STAGES = gather_light, smooth_light, shade_pixels, soften_edges
