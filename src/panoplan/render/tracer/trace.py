"""Pack a scene into tables and run the passes over them, on either device."""

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.render.scene import Point, Scene
from panoplan.render.tracer.hierarchy import build_hierarchy
from panoplan.render.tracer.patterns import GLOW
from panoplan.render.tracer.solids import MATERIAL
from panoplan.render.tracer.stages import STAGES, new_job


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
        job = new_job(tables, width, np.empty)
        for stage in STAGES:
            stage(0, 1, job)
        radiance = job.radiance
    else:
        from panoplan.render.tracer.gpu import trace_on_gpu

        radiance = trace_on_gpu(tables, width)
    return radiance.reshape(width // 2, width, 3)
