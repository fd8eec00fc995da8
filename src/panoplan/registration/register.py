"""The one way from views to their poses, for fusing, pseudo-labelling and self-training."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from panoplan.geometry.pose import Pose
from panoplan.registration.given import place_given
from panoplan.registration.place import place
from panoplan.registration.reconstruction import Reconstruction
from panoplan.registration.view import View
from panoplan.runtime.cache import cached
from panoplan.runtime.progress import Progress, quietly

ALONE = "No two photos fit together, so the plan is of the first alone."


def register(
    views: Sequence[View], poses: Mapping[Path, Pose] | None = None, progress: Progress = quietly
) -> Reconstruction:
    """By the photos alone, or by `poses`, which are checked against them."""
    if poses is not None:
        return place_given(views, poses)
    components = cached(place)(list(views), progress=progress)
    return Reconstruction(tuple(components), warnings=(ALONE,) * (len(views) > 1 and len(components[0].views) == 1))
