"""Run the passes as CUDA kernels."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import cuda

from panoplan.errors import ModelError
from panoplan.geometry.arrays import Floats
from panoplan.render.meshes import Meshes
from panoplan.render.tracer.job import Job, Tables, new_job
from panoplan.render.tracer.stages import STAGES

THREADS_A_BLOCK = 128


@cache
def kernel_of(stage: Callable[[int, int, Job], None]) -> Any:
    def kernel(job: Job) -> None:
        stage(cuda.grid(1), cuda.gridsize(1), job)

    return cuda.jit(fastmath=True)(kernel)


_uploaded: dict[int, tuple[Meshes, Meshes]] = {}  # by id. The original is kept, so that its id is not used again


def trace_on_gpu(tables: Tables, meshes: Meshes, camera: Floats, width: int) -> tuple[Floats, Floats]:
    """Each pixel's radiance and distance."""
    if not cuda.is_available():
        raise ModelError("rendering on cuda needs an NVIDIA GPU and the numba-cuda package")
    if id(meshes) not in _uploaded:
        _uploaded[id(meshes)] = meshes, Meshes(*map(cuda.to_device, meshes))
    on_device = Tables(*map(cuda.to_device, tables)), _uploaded[id(meshes)][1], cuda.to_device(camera)
    job: Any = new_job(*on_device, width, cuda.device_array)
    for stage in STAGES:
        kernel_of(stage)[-(-len(job.faces) // THREADS_A_BLOCK), THREADS_A_BLOCK](job)
    return job.radiance.copy_to_host(), job.distances.copy_to_host()
