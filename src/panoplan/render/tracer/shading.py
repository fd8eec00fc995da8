"""The colour of a surface, and the light that reaches it."""

import math

from panoplan.render.meshes import IS_GLASS, IS_LARGEST, PART, PART_COLOUR, PART_GLOSS, PART_IMAGE, UV_PER_METRE, UVS
from panoplan.render.tracer import job as table
from panoplan.render.tracer.job import AMBIENT, FACING, POSITION, POWER, RADIUS, Job, zone_at
from panoplan.render.tracer.patterns import (
    COLOUR,
    GLASS,
    GLOSS,
    GLOW,
    IMAGE,
    OWN,
    PANELS,
    PATTERN,
    WHICH_IMAGE,
    image_colour,
    surface_colour,
)
from panoplan.render.tracer.rays import Hit, hit_of, is_shaded
from panoplan.render.tracer.solids import GLOWING, HALF, MATERIAL, point_in_solid, to_solid
from panoplan.render.tracer.vectors import Vector, compiled, dot, on_sphere, read, scale, spread, step, times, unit

ALWAYS_TRIED = 0.08, 0.3  # a room's own light, and a borrowed one, that would add less than this is tried by chance


@compiled
def material_of(job: Job, hit: Hit) -> int:
    return int(job.solids[hit.solid, MATERIAL])


@compiled
def pattern_of(job: Job, hit: Hit) -> int:
    if hit.triangle >= 0 and job.triangles[hit.triangle, IS_GLASS]:
        return GLASS
    return int(job.materials[material_of(job, hit), PATTERN])


@compiled
def _own_part(job: Job, hit: Hit) -> int:
    """The mesh's part whose own finish shows, or -1 where the solid's material does."""
    if hit.triangle < 0:
        return -1
    part = int(job.shading[hit.triangle, PART])
    return -1 if job.parts[part, IS_LARGEST] and job.materials[material_of(job, hit), PATTERN] != OWN else part


@compiled
def gloss_of(job: Job, hit: Hit) -> float:
    part = _own_part(job, hit)
    return job.materials[material_of(job, hit), GLOSS] if part < 0 else job.parts[part, PART_GLOSS]


@compiled
def colour_of(job: Job, hit: Hit, blur: float) -> tuple[Vector, int]:
    """With a number for the face. `blur` is a pixel's size on the surface."""
    part, material, i = _own_part(job, hit), material_of(job, hit), hit.triangle
    normal = to_solid(job.solids, hit.solid, hit.normal)
    axis = 2 if abs(hit.normal[2]) > 0.7 else 0 if abs(normal[0]) > 0.7 else 1
    if part >= 0:
        colour, image = read(job.parts, part, PART_COLOUR), int(job.parts[part, PART_IMAGE])
        if image >= 0:
            u, v = dot(hit.weights, read(job.shading, i, UVS)), dot(hit.weights, read(job.shading, i, UVS + 3))
            colour = image_colour(job.images, image, u, v, blur * job.shading[i, UV_PER_METRE])
        if job.materials[material, PATTERN] == OWN:
            colour = times(colour, read(job.materials, material, COLOUR))
        return colour, 3 * (hit.solid + 8192 * (1 + part)) + axis
    x, y, z = to_solid(job.solids, hit.solid, hit.point)
    if job.materials[material, PATTERN] >= PANELS:
        x, y, z = step(point_in_solid(job.solids, hit.solid, hit.point), read(job.solids, hit.solid, HALF), 1.0)
    u, v = (x, y) if axis == 2 else (y, z) if axis == 0 else (x, z)
    return surface_colour(job.materials, job.images, material, u, v, hit.point[2], blur), 3 * hit.solid + axis


@compiled
def _share(job: Job, light: int, point: Vector, normal: Vector) -> float:
    """Of a light's power, that falls on a point if nothing is in the way."""
    to_light = step(read(job.lights, light, POSITION), point, -1.0)
    ray, facing = unit(to_light), read(job.lights, light, FACING)
    share = max(dot(ray, normal), 0.0) / (dot(to_light, to_light) + 0.6)
    return share * max(-dot(ray, facing), 0.0) if dot(facing, facing) > 0 else share


@compiled
def direct_light(job: Job, point: Vector, normal: Vector, zone: int, seed: int) -> Vector:
    total = (0.0, 0.0, 0.0)
    for i in range(int(job.zones[zone, table.FIRST_LIGHT]), int(job.zones[zone, table.END_OF_LIGHTS])):
        share, always = _share(job, i, point, normal), ALWAYS_TRIED[int(i >= job.zones[zone, table.FIRST_BORROWED])]
        odds = min(share * job.lights[i, POWER + 1] / always, 1.0)
        if odds <= (seed * 0.618034 + 0.37 * i) % 1:
            continue
        blurred = on_sphere(*spread(seed, 0.29 * i))
        to_light = step(step(read(job.lights, i, POSITION), point, -1.0), blurred, job.lights[i, RADIUS])
        if not is_shaded(job, point, unit(to_light), math.sqrt(dot(to_light, to_light))):
            total = step(total, read(job.lights, i, POWER), share / odds)
    return total


@compiled
def bounced_light(job: Job, origin: Vector, ray: Vector, brightest: float) -> Vector:
    """From a surface that is seen only by way of another. It has one colour, and no shadows fall on it."""
    hit = hit_of(job, origin, ray, GLOWING)
    zone, material, part = zone_at(job, step(hit.point, hit.normal, 0.04)), material_of(job, hit), _own_part(job, hit)
    ambient = read(job.zones, zone, AMBIENT)
    light = step(ambient, (1.0, 1.0, 1.0), job.materials[material, GLOW])
    for i in range(int(job.zones[zone, table.FIRST_LIGHT]), int(job.zones[zone, table.FIRST_BORROWED])):
        if job.lights[i, POWER] < 100:  # the sun, with no shadows, would light up whole rooms
            light = step(light, read(job.lights, i, POWER), 0.5 * _share(job, i, hit.point, hit.normal))
    colour = read(job.materials, material, COLOUR) if part < 0 else read(job.parts, part, PART_COLOUR)
    if part < 0 and job.materials[material, PATTERN] == IMAGE:
        colour = times(colour, image_colour(job.images, int(job.materials[material, WHICH_IMAGE]), 0.0, 0.0, 9.0))
    light = step(times(colour, light), ambient, 0.35)  # the second term stands for all later bounces
    return scale(light, min(0.2 + 1.1 * hit.distance, 1.0, brightest / (light[1] + 1e-6)))
