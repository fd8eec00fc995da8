"""Where a ray meets one solid, and which way the surface faces there."""

import math

from panoplan.geometry.arrays import Floats
from panoplan.render.scene import Form
from panoplan.render.tracer.vectors import Vector, compiled, dot, inverse, read, scale, step, times, unit

CENTRE, HALF, COS, SIN, SLOPE, FORM, DETAIL, MATERIAL, CATEGORY, CLEARNESS = 0, 3, *range(6, 14)  # a solid's columns
OPAQUE, GLOWING, GLASSY = range(3)  # its clearness
BOX, CUSHION, BALL, DRUM, ARCH, BOWL, MESH = (int(form) for form in Form)
MISS = 1e9


@compiled
def to_solid(solids: Floats, i: int, a: Vector) -> Vector:
    """A direction, in the solid's own axes."""
    cos, sin = solids[i, COS], solids[i, SIN]
    x = cos * a[0] + sin * a[1]
    return x, cos * a[1] - sin * a[0], a[2] - solids[i, SLOPE] * x


@compiled
def normal_from_solid(solids: Floats, i: int, a: Vector) -> Vector:
    cos, sin, x = solids[i, COS], solids[i, SIN], a[0] - solids[i, SLOPE] * a[2]
    return unit((cos * x - sin * a[1], cos * a[1] + sin * x, a[2]))


@compiled
def point_in_solid(solids: Floats, i: int, point: Vector) -> Vector:
    return to_solid(solids, i, step(point, read(solids, i, CENTRE), -1.0))


@compiled
def through_box(origin: Vector, per_ray: Vector, half: Vector) -> tuple[float, float]:
    """Where a ray enters and leaves a box about (0, 0, 0). It misses if the first is the larger."""
    middle = times(origin, per_ray)
    x, y, z = half[0] * abs(per_ray[0]), half[1] * abs(per_ray[1]), half[2] * abs(per_ray[2])
    return max(-middle[0] - x, -middle[1] - y, -middle[2] - z), min(x - middle[0], y - middle[1], z - middle[2])


@compiled
def _roots(a: float, half_b: float, c: float) -> tuple[float, float]:
    square = half_b * half_b - a * c
    if square < 0:
        return MISS, MISS
    root = math.sqrt(square)
    return (-half_b - root) / (a + 1e-12), (root - half_b) / (a + 1e-12)


@compiled
def _past_core(point: Vector, half: Vector, radius: float) -> Vector:
    """From the nearest point of a cushion's sharp core to `point`."""
    return (
        math.copysign(max(abs(point[0]) - half[0] + radius, 0.0), point[0]),
        math.copysign(max(abs(point[1]) - half[1] + radius, 0.0), point[1]),
        math.copysign(max(abs(point[2]) - half[2] + radius, 0.0), point[2]),
    )


@compiled
def to_curved(form: int, detail: float, origin: Vector, ray: Vector, half: Vector, enter: float) -> float:
    """The distance to a curved solid, along a ray that enters its box at `enter`."""
    if form == CUSHION:
        for _ in range(10):
            past = _past_core(step(origin, ray, enter), half, detail)
            gap = math.sqrt(dot(past, past)) - detail
            if gap < 0.003:
                return enter
            enter += gap
        return MISS
    p, d = times(step(origin, ray, enter), inverse(half)), times(ray, inverse(half))
    if form == BOWL:
        p, d = scale((p[0], p[1], (p[2] - 1) / 2), 1 / detail), scale((d[0], d[1], d[2] / 2), 1 / detail)
        return enter if dot(p, p) >= 1 else enter + _roots(dot(d, d), dot(p, d), dot(p, p) - 1)[1]
    if form == BALL:
        return enter + _roots(dot(d, d), dot(p, d), dot(p, p) - 1)[0]
    if form == DRUM:
        radius, narrowing = 1 - detail * (p[2] + 1) / 2, -detail * d[2] / 2
        outside = p[0] ** 2 + p[1] ** 2 - radius**2
        if outside <= 0:
            return enter
        first = _roots(d[0] ** 2 + d[1] ** 2 - narrowing**2, p[0] * d[0] + p[1] * d[1] - radius * narrowing, outside)[0]
        return enter + first if first > 0 else MISS
    rise, climb = (p[2] + 1) / 2, d[2] / 2
    outside = p[0] ** 2 + rise**2 - 1
    return enter if outside >= 0 else enter + _roots(d[0] ** 2 + climb**2, p[0] * d[0] + rise * climb, outside)[1]


@compiled
def normal_at(solids: Floats, i: int, point: Vector) -> Vector:
    """The outward normal at a point of the surface, both in the solid's own axes."""
    half, form = read(solids, i, HALF), int(solids[i, FORM])
    if form == CUSHION:
        return unit(_past_core(point, half, solids[i, DETAIL]))
    x, y, z = half[0] - abs(point[0]), half[1] - abs(point[1]), half[2] - abs(point[2])
    if form == BALL:
        return unit(times(point, inverse(times(half, half))))
    if form == DRUM and z > 1e-4:
        return unit((point[0] / half[0] ** 2, point[1] / half[1] ** 2, 0.0))
    if form == ARCH and y > 1e-4:
        return unit((-point[0] / half[0] ** 2, 0.0, -(point[2] + half[2]) / (2 * half[2]) ** 2))
    if form == BOWL and min(x, y, z) > 1e-4:
        return unit((-point[0] / half[0] ** 2, -point[1] / half[1] ** 2, (half[2] - point[2]) / (2 * half[2]) ** 2))
    if z <= x and z <= y:
        return 0.0, 0.0, math.copysign(1.0, point[2])
    if x <= y:
        return math.copysign(1.0, point[0]), 0.0, 0.0
    return 0.0, math.copysign(1.0, point[1]), 0.0
