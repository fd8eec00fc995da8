"""From a level view to a room in metres."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.room import MeasuredRoom
from panoplan.geometry.rotation import about_z
from panoplan.inference.confidence import expected_iou_loss
from panoplan.inference.openings import find_openings
from panoplan.inference.scale import estimated_scale_sigma, metres_per_camera_height, ranges_of
from panoplan.inference.upright import LevelView
from panoplan.inference.walls import Shape, WallFit, fit_walls

SURPRISING = 4  # standard deviations between a given length and the picture's own estimate of it


def measure_view(view: LevelView, shape: Shape, known: KnownLength | None) -> MeasuredRoom:
    estimate = view.estimate
    fit = _from_lower_left(fit_walls(estimate.boundary, shape))
    metres = metres_per_camera_height(fit.layout, estimate, known)
    layout = replace(fit.layout, openings=find_openings(fit.layout, estimate))
    return MeasuredRoom(
        layout=layout.turned(-fit.heading).scaled(metres),
        ranges=ranges_of(fit, metres, estimate, known),
        seen=tuple(fit.seen.tolist()),
        scale_from=known.of if known else "estimated",
        photo=None,
        photo_to_room=about_z(-fit.heading) @ view.photo_to_level,
        flat_ceiling=bool(fit.flat_ceiling),
        warnings=tuple(_warnings(view, fit, metres)),
        doubt=expected_iou_loss(fit, estimate.boundary),
    )


def _from_lower_left(fit: WallFit) -> WallFit:
    """Number the walls from the lower left corner of the plan."""
    first = int(fit.layout.turned(-fit.heading).floor.sum(1).argmin())
    order = np.roll(np.arange(len(fit.seen)), -first)
    layout = replace(fit.layout, floor=fit.layout.floor[order])
    return replace(fit, layout=layout, seen=fit.seen[order], wall_sigma=fit.wall_sigma[order])


def _warnings(view: LevelView, fit: WallFit, metres: float) -> Iterator[str]:
    if not fit.flat_ceiling:
        yield "One flat ceiling does not fit this room: its height is a typical one, and the ranges are wider."
    if not view.from_lines:
        yield "The photo has too few straight edges to be levelled exactly: check the walls on its picture."
    estimated = view.estimate.camera_height
    if abs(np.log(metres / estimated)) > SURPRISING * estimated_scale_sigma(view.estimate):
        yield (
            f"The given length puts the camera at {metres:.2f} m, but the picture suggests about {estimated:.1f} m: "
            "check the length and its unit."
        )
