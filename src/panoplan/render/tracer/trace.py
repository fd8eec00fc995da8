"""Pack a scene into tables and run the passes over them, on either device."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from panoplan.errors import UsageError
from panoplan.geometry.arrays import Floats
from panoplan.render.scene import Point, Scene
from panoplan.render.tracer.hierarchy import build_hierarchy
from panoplan.render.tracer.patterns import GLOW
from panoplan.render.tracer.solids import MATERIAL
from panoplan.render.tracer.stages import PROBE_COLUMNS, PROBE_SPACING, STAGES, Job

THREADS_A_BLOCK = 128


def trace(scene: Scene, eye: Point, photo_to_scene: Floats, width: int, device: str = "cpu") -> Floats:
    """Linear radiance, (width / 2, width, 3)."""
    materials = np.array(
        [(m.pattern, *m.colour, *m.second, *m.cell, m.mottle, m.gloss, m.glow) for m in scene.materials]
    )
    solids = np.array(scene.solids, float)
    solids = np.column_stack([solids, materials[solids[:, MATERIAL].astype(int), GLOW]])
    lights = np.array([(*light.position, *light.power, light.radius, *light.facing) for light in scene.lights])
    tables = build_hierarchy(solids), solids, materials, lights, np.vstack([photo_to_scene, eye, scene.ambient])
    if device == "cpu":
        job = _job(tables, width, np.empty)
        for stage in STAGES:
            stage(0, 1, job)
        radiance = job.radiance
    else:
        radiance = _trace_on_gpu(tables, width)
    return radiance.reshape(width // 2, width, 3)


def _job(tables: tuple[Floats, ...], width: int, empty: Callable[..., Any]) -> Job:
    nodes, solids, materials, lights, camera = tables
    probe_width, pixels = width // PROBE_SPACING // 2 * 2, width * (width // 2)
    probes = empty((probe_width * (probe_width // 2), PROBE_COLUMNS), np.float64)
    faces, radiance = empty(pixels, np.int32), empty((pixels, 3), np.float32)
    return Job(nodes, solids, materials, lights, camera, probes, faces, radiance, width, probe_width)


@cache
def gpu_kernel(stage: Callable[[int, int, Job], None]) -> Any:
    from numba import cuda

    def kernel(job: Job) -> None:
        stage(cuda.grid(1), cuda.gridsize(1), job)

    return cuda.jit(fastmath=True)(kernel)


def _trace_on_gpu(tables: tuple[Floats, ...], width: int) -> Floats:
    from numba import cuda

    if not cuda.is_available():
        raise UsageError("rendering on cuda needs an NVIDIA GPU and the numba-cuda package")
    job = _job(tuple(cuda.to_device(table) for table in tables), width, cuda.device_array)
    for stage in STAGES:
        gpu_kernel(stage)[-(-len(job.faces) // THREADS_A_BLOCK), THREADS_A_BLOCK](job)
    return job.radiance.copy_to_host()  # type: ignore[attr-defined]
