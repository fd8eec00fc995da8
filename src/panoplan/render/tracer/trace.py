"""Pictures and maps of a scene from one camera."""

from typing import NamedTuple

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.render.scene import Point, Scene
from panoplan.render.tracer.job import EYE, Job, camera_ray, new_job, tables_of
from panoplan.render.tracer.rays import hit_of
from panoplan.render.tracer.solids import CATEGORY, GLASSY
from panoplan.render.tracer.stages import STAGES
from panoplan.render.tracer.vectors import compiled, read, write

STEP = 0.01  # metres that a surface lies behind those around it, where its crevice is darkest


class Maps(NamedTuple):
    """What the ray through each pixel's centre meets first. Glass and mirrors count."""

    category: Ints  # (rows, columns) of scene.Category
    distance: Floats  # (rows, columns), in metres along the ray
    normal: Floats  # (rows, columns, 3), in the photo's frame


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
    nearness = 1 / np.maximum(distances, 0.05)
    behind = (cv2.GaussianBlur(nearness, (0, 0), distances.shape[1] / 560) - nearness) / nearness**2
    return np.asarray(np.clip(behind / STEP, 0, 1) / (1 + np.square(behind / 0.08)), np.float32)


def trace_maps(scene: Scene, eye: Point, photo_to_scene: Floats, width: int) -> Maps:
    job = new_job(tables_of(scene), scene.meshes, _camera(scene, eye, photo_to_scene), width, np.empty)
    _fill_maps(job)
    normal = job.radiance.reshape(-1, width, 3) @ photo_to_scene.astype(np.float32)
    return Maps(job.faces.reshape(-1, width).astype(np.uint8), job.distances.reshape(-1, width), normal)


@compiled
def _fill_maps(job: Job) -> None:
    for pixel in range(len(job.faces)):
        ray = camera_ray(job, pixel % job.width, pixel // job.width, job.width)
        hit = hit_of(job, read(job.camera, EYE, 0), ray, GLASSY)
        job.faces[pixel], job.distances[pixel] = job.solids[hit.solid, CATEGORY], hit.distance
        write(job.radiance, pixel, 0, hit.normal)


def _camera(scene: Scene, eye: Point, photo_to_scene: Floats) -> Floats:
    return np.vstack([photo_to_scene, eye, (scene.storey_height, 0, 0)])
