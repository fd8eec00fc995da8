"""Run the passes as CUDA kernels."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import cuda

from panoplan.errors import ModelError
from panoplan.geometry.arrays import Floats
from panoplan.render.tracer.stages import STAGES, Job, new_job

THREADS_A_BLOCK = 128


@cache
def kernel_of(stage: Callable[[int, int, Job], None]) -> Any:
    def kernel(job: Job) -> None:
        stage(cuda.grid(1), cuda.gridsize(1), job)

    return cuda.jit(fastmath=True)(kernel)


def trace_on_gpu(tables: tuple[Floats, ...], width: int) -> Floats:
    if not cuda.is_available():
        raise ModelError("rendering on cuda needs an NVIDIA GPU and the numba-cuda package")
    job: Any = new_job(tuple(cuda.to_device(table) for table in tables), width, cuda.device_array)
    for stage in STAGES:
        kernel_of(stage)[-(-len(job.faces) // THREADS_A_BLOCK), THREADS_A_BLOCK](job)
    return job.radiance.copy_to_host()
