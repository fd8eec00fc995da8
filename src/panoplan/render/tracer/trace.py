"""Pictures and maps of a scene from one camera."""

from itertools import product

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.render.scene import Point, Scene
from panoplan.render.tracer.job import EYE, Job, camera_ray, new_job, tables_of
from panoplan.render.tracer.rays import hit_of
from panoplan.render.tracer.solids import CATEGORY, GLASSY
from panoplan.render.tracer.stages import STAGES
from panoplan.render.tracer.vectors import compiled, read

STEP = 0.01  # metres that a surface lies behind those around it, where its crevice is darkest


def trace(scene: Scene, eye: Point, photo_to_scene: Floats, width: int, device: str = "cpu") -> Floats:
    """Linear radiance, (width / 2, width, 3)."""
    arguments = tables_of(scene), scene.meshes, _camera(scene, eye, photo_to_scene), width
    if device == "cpu":
        job = new_job(*arguments, np.empty)
        for stage in STAGES:
            stage(0, 1, job)
        radiance, distances = job.radiance, job.distances
    else:
        from panoplan.render.tracer.gpu import trace_on_gpu

        radiance, distances = trace_on_gpu(*arguments)
    return radiance.reshape(-1, width, 3) * (1 - scene.crevices * _crevices(distances.reshape(-1, width)))[..., None]


def _crevices(distances: Floats) -> Floats:
    """From 0 to 1: the shadows beside casings and handles, which are finer than the probes."""
    inverse_range, reach = 1 / np.maximum(distances, 0.05), max(distances.shape[1] // 600, 1)
    shadow = np.zeros_like(inverse_range)
    for axis, apart in product((0, 1), (reach, 2 * reach)):
        beside = (np.roll(inverse_range, apart, axis) + np.roll(inverse_range, -apart, axis)) / 2
        behind = np.maximum(beside - inverse_range, 0) / (inverse_range * beside)
        shadow += np.minimum(behind / STEP, 1) / (2.5 + np.square(behind / 0.06))
    return np.minimum(shadow, 1)


def trace_maps(scene: Scene, eye: Point, photo_to_scene: Floats, width: int) -> tuple[Ints, Floats]:
    """The Category and the distance of what the ray through each pixel's centre meets first, glass and mirrors too."""
    job = new_job(tables_of(scene), scene.meshes, _camera(scene, eye, photo_to_scene), width, np.empty)
    _fill_maps(job)
    return job.faces.reshape(-1, width).astype(np.uint8), job.distances.reshape(-1, width)


@compiled
def _fill_maps(job: Job) -> None:
    for pixel in range(len(job.faces)):
        ray = camera_ray(job, pixel % job.width, pixel // job.width, job.width)
        hit = hit_of(job, read(job.camera, EYE, 0), ray, GLASSY)
        job.faces[pixel], job.distances[pixel] = job.solids[hit.solid, CATEGORY], hit.distance


def _camera(scene: Scene, eye: Point, photo_to_scene: Floats) -> Floats:
    return np.vstack([photo_to_scene, eye, (scene.storey_height, 0, 0)])
