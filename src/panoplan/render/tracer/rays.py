"""What a ray meets first, and what the surface is like there."""

from typing import NamedTuple

from panoplan.geometry.arrays import Floats
from panoplan.render.meshes import CORNER, EDGE, IS_GLASS, NORMALS, OTHER_EDGE
from panoplan.render.tracer import solids as solid
from panoplan.render.tracer.hierarchy import AXIS, END, FIRST, NEXT
from panoplan.render.tracer.job import Job
from panoplan.render.tracer.solids import BOX, CENTRE, CLEARNESS, DETAIL, FORM, GLASSY, HALF, MESH, OPAQUE, through_box
from panoplan.render.tracer.vectors import (
    Vector,
    compiled,
    compiled_apart,
    cross,
    dot,
    inverse,
    read,
    scale,
    step,
    times,
)

FAR = 200.0


class Hit(NamedTuple):
    distance: float
    solid: int
    triangle: int  # -1 unless the solid is a mesh
    weights: Vector  # of the triangle's corners
    point: Vector
    normal: Vector


@compiled
def _octant(ray: Vector) -> int:
    return int(ray[0] < 0) + 2 * int(ray[1] < 0) + 4 * int(ray[2] < 0)


@compiled
def _next_leaf(nodes: Floats, node: int, origin: Vector, per_ray: Vector, octant: int, limit: float) -> int:
    """The first leaf from `node` on whose box the ray meets, or END."""
    while node != END:
        enter, leave = through_box(step(origin, read(nodes, node, CENTRE), -1.0), per_ray, read(nodes, node, HALF))
        if max(enter, 0.0) > min(leave, limit):
            node = int(nodes[node, NEXT + octant])
        elif nodes[node, AXIS] < 0:
            break
        else:
            node = int(nodes[node, FIRST]) + ((octant >> int(nodes[node, AXIS])) & 1)
    return node


@compiled
def _to_triangle(triangles: Floats, i: int, origin: Vector, ray: Vector) -> tuple[float, float, float]:
    """The distance to its plane, and how far along its two edges the ray meets that (Möller and Trumbore)."""
    edge, other = read(triangles, i, EDGE), read(triangles, i, OTHER_EDGE)
    offset, across = step(origin, read(triangles, i, CORNER), -1.0), cross(ray, other)
    per_volume, up = 1 / (dot(edge, across) + 1e-30), cross(offset, edge)
    return dot(other, up) * per_volume, dot(offset, across) * per_volume, dot(ray, up) * per_volume


@compiled
def _to_mesh(
    nodes: Floats, triangles: Floats, node: int, origin: Vector, ray: Vector, limit: float, clearest: int
) -> tuple[float, int]:
    per_ray, octant, found = inverse(ray), _octant(ray), -1
    while True:
        node = _next_leaf(nodes, node, origin, per_ray, octant, limit)
        if node == END:
            return limit, found
        first = int(nodes[node, FIRST])
        for i in range(first, first - int(nodes[node, AXIS])):
            distance, u, v = _to_triangle(triangles, i, origin, ray)
            if min(u, v, 1 - u - v) > -1e-5 and 0 < distance < limit and triangles[i, IS_GLASS] * GLASSY <= clearest:
                limit, found = distance, i
                if clearest == OPAQUE:
                    return limit, found
        node = int(nodes[node, NEXT + octant])


@compiled_apart
def first_hit(
    nodes: Floats,
    solids: Floats,
    mesh_nodes: Floats,
    triangles: Floats,
    origin: Vector,
    ray: Vector,
    limit: float,
    clearest: int,
) -> tuple[float, int, int]:
    """The distance, solid and triangle of the nearest surface within `limit`. Each index is -1 where there is none.

    The ray passes all that is clearer than `clearest`. If that is OPAQUE it is a shadow ray, and takes any hit.
    """
    per_ray, octant, found, triangle, node = inverse(ray), _octant(ray), -1, -1, 0
    while True:
        node = _next_leaf(nodes, node, origin, per_ray, octant, limit)
        if node == END or (clearest == OPAQUE and found >= 0):
            return limit, found, triangle
        i, node = int(nodes[node, FIRST]), int(nodes[node, NEXT + octant])
        start, way, half = (
            solid.point_in_solid(solids, i, origin),
            solid.to_solid(solids, i, ray),
            read(solids, i, HALF),
        )
        (enter, leave), form = through_box(start, inverse(way), half), int(solids[i, FORM])
        if max(enter, 0.0) > min(leave, limit) or solids[i, CLEARNESS] > clearest:
            continue
        if form == MESH:
            start, way = times(start, inverse(half)), times(way, inverse(half))
            limit, met = _to_mesh(mesh_nodes, triangles, int(solids[i, DETAIL]), start, way, limit, clearest)
            if met >= 0:
                found, triangle = i, met
            continue
        if form != BOX:
            enter = solid.to_curved(form, solids[i, DETAIL], start, way, half, max(enter, 0.0))
        if 0 < enter <= min(leave, limit):
            limit, found, triangle = enter, i, -1


@compiled
def is_shaded(job: Job, origin: Vector, ray: Vector, limit: float) -> bool:
    return first_hit(job.nodes, job.solids, job.mesh_nodes, job.triangles, origin, ray, limit, OPAQUE)[1] >= 0


@compiled
def hit_of(job: Job, origin: Vector, ray: Vector, clearest: int) -> Hit:
    """Scenes are closed, so a ray that escapes is given to the first solid."""
    solids = job.solids
    distance, i, triangle = first_hit(job.nodes, solids, job.mesh_nodes, job.triangles, origin, ray, FAR, clearest)
    i, point, weights = max(i, 0), step(origin, ray, distance), (0.0, 0.0, 0.0)
    local = solid.point_in_solid(solids, i, point)
    if triangle < 0:
        normal = solid.normal_at(solids, i, local)
    else:
        per_half = inverse(read(solids, i, HALF))
        way = times(solid.to_solid(solids, i, ray), per_half)
        _, u, v = _to_triangle(job.triangles, triangle, times(local, per_half), way)
        weights, normal = (1 - u - v, u, v), scale(read(job.shading, triangle, NORMALS), 1 - u - v)
        normal = step(normal, read(job.shading, triangle, NORMALS + 3), u)
        normal = step(normal, read(job.shading, triangle, NORMALS + 6), v)
        flat = cross(read(job.triangles, triangle, EDGE), read(job.triangles, triangle, OTHER_EDGE))
        normal = scale(times(normal, per_half), -1.0 if dot(normal, flat) * dot(way, flat) > 0 else 1.0)
    return Hit(distance, i, triangle, weights, point, solid.normal_from_solid(solids, i, normal))
