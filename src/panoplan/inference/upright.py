"""Level a photo. Its line segments give the room's axes exactly, and the network says which of them is up."""

from dataclasses import dataclass, replace

import numpy as np

from panoplan.errors import NoRoomError
from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.rotation import angle_between
from panoplan.inference.estimate import Estimate
from panoplan.inference.model import Model
from panoplan.inference.tta import Symmetry, check_effort, estimate_through, with_more_views
from panoplan.photo.level import find_axes
from panoplan.photo.panorama import Panorama
from panoplan.photo.resample import rotate_panorama

ZENITH = np.array([0.0, 0.0, 1.0])
UPRIGHT = 0.55  # the z of the network's `up` is near 1 in an upright photo, and near 0 in one on its side
UPRIGHT_AS_TAKEN = 0.4
AS_TAKEN = 0.25  # by how much of that z another way up must win, since nearly every photo is upright
MIN_ROOM_PROBABILITY = 0.7

# With no straight edges there is only the network's own `up`, which is rough.
MAX_GUESSES = 3
MIN_GUESSED_TILT = np.radians(12)


@dataclass(frozen=True, eq=False)
class LevelView:
    photo_to_level: Floats
    estimate: Estimate  # of the photo turned by that
    from_lines: bool  # False where the photo had too few straight edges to be levelled by them


def view_level(panorama: Panorama, model: Model, effort: int = 1, may_mirror: bool = True) -> LevelView:
    """A photo that is tilted by less than 45° takes one pass of the network, and most others take two.

    Each step of `effort` above 1 adds a pass over a turned or mirrored view, and the estimate is their average.
    Photos whose tokens are to be compared must not be mirrored, and so are first shown to the network as they are.
    """
    check_effort(effort)
    axes = find_axes(panorama)
    views: list[LevelView] = []
    shown: list[tuple[Symmetry, Pixels]] = []
    up: Floats | None = ZENITH
    while up is not None:
        photo_to_level = axes.photo_to_level(up)
        photo = rotate_panorama(panorama.pixels, photo_to_level, model.width)
        shown.append((Symmetry.canonical(photo) if may_mirror else Symmetry(), photo))
        estimate = estimate_through(photo, model, shown[-1][0])
        if estimate.room < MIN_ROOM_PROBABILITY and not views:
            raise NoRoomError("no room found: the picture does not show walls under a ceiling")
        views.append(LevelView(photo_to_level, estimate, axes.found))
        up = _next_up(views)
    level = max(views, key=lambda view: view.estimate.up[2] + AS_TAKEN * (view is views[0] and axes.found))
    return replace(level, estimate=with_more_views(level.estimate, *shown[views.index(level)], model, effort))


def _next_up(views: list[LevelView]) -> Floats | None:
    """What to try as up next, in the photo frame, or None once that is settled."""
    vote = np.sum([view.estimate.up @ view.photo_to_level for view in views], 0)
    if not views[0].from_lines:
        settled = len(views) == MAX_GUESSES or angle_between(views[-1].estimate.up, ZENITH) < MIN_GUESSED_TILT
        return None if settled else views[-1].estimate.up @ views[-1].photo_to_level
    if views[-1].estimate.up[2] > (UPRIGHT if views[1:] else UPRIGHT_AS_TAKEN) or len(views) == 6:
        return None
    ways = np.vstack([views[0].photo_to_level, -views[0].photo_to_level])
    untried = [way for way in ways if all(way @ view.photo_to_level[2] < 0.7 for view in views)]
    return max(untried, key=lambda way: way @ vote, default=None)
