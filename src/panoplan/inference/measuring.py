"""From a level view to a room in metres."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.rotation import about_z
from panoplan.geometry.similarity import Similarity, outline_of
from panoplan.inference.confidence import expected_iou_loss
from panoplan.inference.contents.room import with_contents
from panoplan.inference.contents.sight import Sight
from panoplan.inference.openings import find_openings
from panoplan.inference.uncertainty import calibrated
from panoplan.inference.upright import LevelView
from panoplan.inference.walls import Shape, WallFit, fit_walls
from panoplan.inference.walls.alternative import plainer_floor
from panoplan.plan.notice import Notice
from panoplan.plan.room import Room
from panoplan.plan.scaling import rescaled

UNEVEN_CEILING = Notice(
    "One flat ceiling does not fit this room: its height is a typical one, and the ranges are wider.", "uneven_ceiling"
)
NOT_LEVELLED = Notice(
    "The photo has too few straight edges to be levelled exactly: check the walls on its picture.", "not_levelled"
)
TWO_ENDS = Notice(
    "The room could as well end in another place, and its ranges are for the one that is drawn: check its far part.",
    "two_ends",
)


def measure_view(view: LevelView, shape: Shape, known: Iterable[KnownLength] = (), photo: Path | None = None) -> Room:
    estimate = view.estimate
    fit = _from_lower_left(fit_walls(estimate.boundary, shape))
    layout = replace(fit.layout, openings=find_openings(fit.layout, estimate))
    other = plainer_floor(estimate.boundary, fit) if shape == "auto" else None
    to_room = Similarity(-fit.heading, scale=estimate.camera_height)
    room = Room.exact(
        layout.turned(-fit.heading).scaled(estimate.camera_height),
        seen=tuple(fit.seen.tolist()),
        uncertainty=calibrated(fit, estimate, estimate.camera_height),
        flat_ceiling=bool(fit.flat_ceiling),
        alternative=None if other is None else outline_of(to_room(other)),
        warnings=(*_warnings(view, fit), *[TWO_ENDS] * (other is not None)),
        doubt=expected_iou_loss(fit, estimate.boundary),
    )
    room = rescaled(room.with_photo(photo, about_z(-fit.heading) @ view.photo_to_level), known)
    if estimate.recognition is None:
        return room
    position = np.array([0, 0, room.camera_height])
    return with_contents(room, [Sight(estimate.recognition, room.layout, position, -fit.heading)])


def _from_lower_left(fit: WallFit) -> WallFit:
    """Number the walls from the lower left corner of the plan."""
    first = int(fit.layout.turned(-fit.heading).floor.sum(1).argmin())
    order = np.roll(np.arange(len(fit.seen)), -first)
    layout = replace(fit.layout, floor=fit.layout.floor[order])
    return replace(fit, layout=layout, seen=fit.seen[order], wall_sigma=fit.wall_sigma[order])


def _warnings(view: LevelView, fit: WallFit) -> Iterator[Notice]:
    if not fit.flat_ceiling:
        yield UNEVEN_CEILING
    if not view.from_lines:
        yield NOT_LEVELLED
