"""Three-component tuples, which stay in registers on both devices."""

import math
from collections.abc import Callable
from typing import TypeAlias, TypeVar

import numpy as np
from numba import njit

from panoplan.geometry.arrays import Floats

Vector: TypeAlias = tuple[float, float, float]
Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function, inline: bool = True) -> Function:
    """Compile for the CPU. numba-cuda compiles such a function again when a kernel calls it."""
    # Nothing here allocates, and counting references to the arrays passed around would double the time.
    return njit(cache=True, fastmath=True, nogil=True, error_model="numpy", forceinline=inline, _nrt=False)(function)


def compiled_apart(function: Function) -> Function:
    """For a long function with several callers, which would take long to compile into each."""
    return compiled(function, inline=False)


@compiled
def read(table: Floats, row: int, column: int) -> Vector:
    return np.float64(table[row, column]), np.float64(table[row, column + 1]), np.float64(table[row, column + 2])


@compiled
def write(table: Floats, row: int, column: int, a: Vector) -> None:
    table[row, column], table[row, column + 1], table[row, column + 2] = a


@compiled
def step(a: Vector, b: Vector, t: float) -> Vector:
    """a + t b"""
    return a[0] + t * b[0], a[1] + t * b[1], a[2] + t * b[2]


@compiled
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def scale(a: Vector, t: float) -> Vector:
    return a[0] * t, a[1] * t, a[2] * t


@compiled
def times(a: Vector, b: Vector) -> Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@compiled
def mix(a: Vector, b: Vector, t: float) -> Vector:
    return step(scale(a, 1 - t), b, t)


@compiled
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def unit(a: Vector) -> Vector:
    return scale(a, 1 / math.sqrt(dot(a, a) + 1e-20))


@compiled
def inverse(a: Vector) -> Vector:
    """1 / a, finite along the axes too."""
    return 1 / (a[0] + 1e-12), 1 / (a[1] + 1e-12), 1 / (a[2] + 1e-12)


@compiled
def reflect(ray: Vector, normal: Vector) -> Vector:
    return step(ray, normal, -2 * dot(ray, normal))


@compiled
def clamp(x: float) -> float:
    return min(max(x, 0.0), 1.0)


@compiled
def hashed(i: int, j: int) -> float:
    """A number in [0, 1) that depends on nothing but two integers."""
    h = (i * 374761393 + j * 668265263) & 0x7FFFFFFF
    h = ((h ^ (h >> 13)) * 1274126177) & 0x7FFFFFFF
    return ((h ^ (h >> 16)) & 0xFFFF) / 65536.0


@compiled
def spread(index: int, shift: float) -> tuple[float, float]:
    """A point of the unit square. Any run of indices covers it evenly (the R2 sequence)."""
    u, v = index * 0.7548776662 + shift, index * 0.5698402910 + 3.7 * shift
    return u - int(u), v - int(v)


@compiled
def on_sphere(u: float, v: float) -> Vector:
    """Spreads the unit square evenly over the unit sphere."""
    z = 1 - 2 * u
    level = math.sqrt(max(1 - z * z, 0.0))
    return level * math.cos(math.tau * v), level * math.sin(math.tau * v), z
