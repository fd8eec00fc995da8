"""The one way from views to their poses, for fusing, pseudo-labelling and self-training."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from panoplan.formats.poses import Poses
from panoplan.geometry.pose import Pose
from panoplan.registration.checking import check_apart, checked_rows
from panoplan.registration.given import place_given
from panoplan.registration.place import place
from panoplan.registration.reconstruction import Component, Reconstruction
from panoplan.registration.storeys import storeys_by_height
from panoplan.registration.view import View
from panoplan.registration.world import level_world, place_by_walls
from panoplan.runtime.cache import cached
from panoplan.runtime.progress import Progress, quietly

ALONE = "No two photos fit together, so the plan is of the first alone."


def register(
    views: Sequence[View],
    poses: Poses | None = None,
    storeys: Mapping[str, Collection[Path]] | None = None,
    progress: Progress = quietly,
    *,
    fixed: Mapping[Path, Pose] | None = None,
) -> Reconstruction:
    """By the photos alone, or by `poses`. Raises FormatError where the photos contradict those.

    `storeys` has the photos of each by its name, from the lowest. Without poses, each gets a frame of its own.
    That is the frame of any photos that a person has `fixed`, in metres over a floor at z = 0: the rest join them.
    """
    folder_of = {photo: index for index, photos in enumerate((storeys or {}).values()) for photo in photos}
    folders = [folder_of.get(view.photo, 0) for view in views]
    if not poses:
        found = _by_photos(views, folders, fixed or {}, progress)
    else:
        found = place_given(views, poses, folders) if any(len(v.features) for v in views) else _by_walls(views, poses)
    if not storeys:
        return found
    mains = (found.main(storey).views for storey in range(len(found.elevations)))
    usual = [Counter(folder_of.get(view.photo, 0) for view in main).most_common(1)[0][0] for main in mains]
    return replace(found, names={n: list(storeys)[its] for n, its in enumerate(usual) if usual.count(its) == 1})


def _by_photos(
    views: Sequence[View], folders: Sequence[int], fixed: Mapping[Path, Pose], progress: Progress
) -> Reconstruction:
    components = []
    for storey, folder in enumerate(sorted(set(folders))):
        some = [view for view, its in zip(views, folders, strict=True) if its == folder]
        level = {
            name: Pose(pose.position, pose.photo_to_world @ view.photo_to_level.T)
            for name, view in enumerate(some)
            if (pose := fixed.get(view.photo))
        }
        components += [replace(each, storey=storey) for each in cached(place)(some, level, progress=progress)]
    alone = len(views) == len(components) > 1 == len(set(folders))
    return Reconstruction(tuple(components), (0.0,) * len(set(folders)), warnings=(ALONE,) * alone)


def _by_walls(every: Sequence[View], poses: Poses) -> Reconstruction:
    """For views that are only lines, and cannot be matched."""
    rows = checked_rows(every, poses, {})

    def placed(names: Sequence[int]) -> tuple[Component, np.ndarray]:
        views = [every[name] for name in names]
        world = level_world(views, [rows[name].pose for name in names])
        heights = [rows[name].camera_height for name in names]
        views, scale, known = place_by_walls(views, world, heights, poses.unit == "heights")
        return Component(tuple(views), heights_known=known), scale * world.positions

    whole, places = placed(list(rows))
    levels, storeys = storeys_by_height(places[:, 2] * (not poses.published), places[:, :2], np.ones(len(rows), bool))
    components = [
        replace(placed(np.array(list(rows))[storeys == storey].tolist())[0], storey=storey)
        if levels[1:].size
        else whole
        for storey in range(len(levels))
    ]
    for component in () if poses.trusted else components:
        check_apart(component.views)
    components += [Component((view,), 0, "it has no pose") for name, view in enumerate(every) if name not in rows]
    components.sort(key=lambda component: component.storey)
    return Reconstruction(tuple(components), tuple((levels - levels[0]).tolist()), given=True)
