"""Whether given poses are in metres, by what their file says, the pictures' own scale and any camera heights."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from panoplan.formats.poses.rows import Unit
from panoplan.geometry.pose import Pose
from panoplan.geometry.similarity import Similarity
from panoplan.plan.notice import Notice
from panoplan.registration.reconstruction import Reconstruction
from panoplan.registration.view import View

# The factor within which the pictures' own scale must be, for the poses to count as metres.
METRIC: dict[Unit, float] = {"metres": 1.5, "unstated": 1.1, "heights": 1.1, "arbitrary": 0.0}
WORTH_A_WORD = 1.05
HEIGHT_TOLERANCE = 0.025, 0.06  # of a height that keypoints give: the first, and the second over the number of edges
STATE_IT = "If they are in metres, say so with the heading `x (m)` or a first line `# in metres`."


def in_metres(
    found: Reconstruction, assumed: float, stated: Unit, heights: Mapping[Path, float], baselines: int
) -> Reconstruction:
    """`found` takes the poses' unit for `assumed` metres, by so many `baselines` between matched photos, or by walls.

    Metric poses stay as they were given, whatever the cameras' `heights` say. Others get the pictures' scale.
    """
    views = [view for component in found.components if not component.loose for view in component.views]
    tied = [view for view in views if len(view.landmarks.points)] or views
    by_pictures = assumed * (_mean(view.estimate.camera_height / view.height for view in tied) if baselines else 1)
    known = [view for view in tied if view.photo in heights] if baselines else []
    by_heights = assumed * _mean(heights[view.photo] / view.height for view in known) if known else None
    tolerance = HEIGHT_TOLERANCE[0] + HEIGHT_TOLERANCE[1] / max(baselines, 1)
    borne_out = by_heights is not None and abs(np.log(by_heights)) < tolerance
    off = max(by_pictures, 1 / by_pictures)
    metric = off < METRIC[stated] or (borne_out and stated != "arbitrary")

    scale = (1 if metric else by_pictures) / assumed
    for storey in range(len(found.elevations)):
        found = found.moved(Similarity(scale=scale), storey)
    if metric and borne_out:
        raised = (
            replace(c, views=tuple(_at(view, heights.get(view.photo)) for view in c.views)) for c in found.components
        )
        found = replace(found, components=tuple(raised))

    unconfirmed = metric and stated != "metres" and not borne_out
    warning = ""
    if not baselines and len(views) > 1 and stated != "metres":
        warning = "No two photos share enough from different places to confirm the unit of the poses."
    elif not metric and stated != "arbitrary":
        warning = f"The poses are not in metres: by the pictures, their unit is about {by_pictures:.3g} m."
        warning += f" {STATE_IT}" * (stated == "unstated" and off < METRIC["metres"])
    elif metric and by_heights and not borne_out:
        warning = (
            f"The camera heights in the file of poses are {by_heights:.2f} times those that its positions give, and "
            "were not used. If the poses are not in metres, give the cameras' height as a known length."
        )
    elif unconfirmed and off > WORTH_A_WORD:
        warning = f"The poses were taken to be in metres, but the pictures suggest a unit of {by_pictures:.2f} m."
    return replace(
        found,
        elevations=tuple(scale * elevation for elevation in found.elevations),
        metric=bool(metric),
        scale_sigma=float(np.log(off)) if unconfirmed else 0.0,
        warnings=(Notice(warning, "poses_unit"),) * bool(warning),
    )


def _mean(factors: Iterable[float]) -> float:
    return float(np.exp(np.log(list(factors)).mean()))


def _at(view: View, height: float | None) -> View:
    if height is None:
        return view
    landmarks = view.landmarks.mapped(np.eye(3) * view.height / height, np.zeros(3))
    return replace(view, pose=Pose(np.array([*view.place, height]), view.pose.photo_to_world), landmarks=landmarks)
