"""From a home's registered views to its plan."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from panoplan.fusion.outline import main_axis
from panoplan.fusion.scaling import scaled_plan
from panoplan.fusion.storey import Storey, fuse_storey
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.similarity import Similarity
from panoplan.inference.measuring import UNEVEN_CEILING
from panoplan.inference.uncertainty import MIN_SIZE_SIGMA, calibrated, estimated_scale_sigma
from panoplan.inference.walls import Shape
from panoplan.plan.camera import Camera
from panoplan.plan.plan import Plan, Unplaced
from panoplan.plan.room import Room
from panoplan.registration.reconstruction import Reconstruction


def plan_of(
    reconstruction: Reconstruction,
    shape: Shape = "auto",
    known: Sequence[KnownLength] = (),
    own: Mapping[Path, Sequence[KnownLength]] | None = None,
) -> Plan:
    """`known` lengths are of the plan, and `own` are by photo."""
    views = (reconstruction if reconstruction.given else _on_axes(reconstruction)).main().views
    storey = fuse_storey(views, shape)
    unplaced = (Unplaced(v.photo, each.reason) for each in reconstruction.components if each.loose for v in each.views)
    plan = Plan(tuple(rooms_of(storey, reconstruction.metric)), tuple(unplaced), reconstruction.warnings)
    return scaled_plan(plan, storey.views, shape, known, own)


def rooms_of(storey: Storey, metric: bool = False) -> Iterator[Room]:
    """At the scale of its poses, and with no ranges yet."""
    scale = float(np.median([estimated_scale_sigma(view.estimate) for view in storey.views]))
    for index, fit in enumerate(storey.rooms):
        inside = {order: view for order, view in enumerate(storey.views) if storey.room_of[order] == index}
        estimates = [view.estimate for view in inside.values() or storey.views]
        estimates.sort(key=lambda each: float(np.median(each.boundary.floor_sigma)))
        uncertainty = replace(calibrated(fit, estimates[(len(estimates) - 1) // 2]), scale=scale)
        cameras = (
            Camera(v.photo, v.pose.position, v.pose.photo_to_world @ v.photo_to_level, None, v.placement, order)
            for order, v in inside.items()
        )
        yield Room.exact(
            fit.layout,
            seen=tuple(fit.seen.tolist()),
            cameras=tuple(cameras),
            uncertainty=replace(uncertainty, scale=MIN_SIZE_SIGMA, source="poses") if metric else uncertainty,
            flat_ceiling=fit.flat_ceiling,
            warnings=() if fit.flat_ceiling else (UNEVEN_CEILING,),
        )


def _on_axes(reconstruction: Reconstruction) -> Reconstruction:
    """With its main walls along the axes, and the origin below its first photo."""
    views = reconstruction.main().views
    turn = -main_axis(views)
    return reconstruction.moved(Similarity(turn, Similarity(turn).point(-views[0].place)))
