"""From a home's registered views to its plan."""

from collections.abc import Mapping
from pathlib import Path

from panoplan.fusion.outline import main_axis
from panoplan.fusion.scaling import choose_scale, scaled_rooms
from panoplan.fusion.storey import fuse_storey
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.plan import Camera, FloorPlan, Unplaced
from panoplan.geometry.rotation import about_z
from panoplan.inference.walls import Shape
from panoplan.registration.reconstruction import Motion, Reconstruction


def plan_of(
    reconstruction: Reconstruction,
    shape: Shape = "auto",
    known: KnownLength | None = None,
    own: Mapping[Path, KnownLength] | None = None,
) -> FloorPlan:
    """`own` holds known lengths by photo, and `known` is for the others."""
    views, own = (reconstruction if reconstruction.given else _on_axes(reconstruction)).main().views, own or {}
    storey = fuse_storey(views, shape)
    by_view = {index: own[view.photo] for index, view in enumerate(views) if view.photo in own}
    scale, warnings = choose_scale(storey, known, by_view, reconstruction.metric, shape)
    if own and not by_view and not known:
        warnings.append("None of the photos that have a known length is in the plan.")
    cameras = (
        Camera(view.photo, view.pose.position * scale.factor, view.pose.photo_to_world @ view.photo_to_level, room)
        for view, room in zip(storey.views, storey.room_of, strict=True)
    )
    unplaced = (Unplaced(v.photo, each.reason) for each in reconstruction.components if each.loose for v in each.views)
    rooms = tuple(scaled_rooms(storey, scale))
    return FloorPlan(rooms, tuple(cameras), tuple(unplaced), scale.source, (*reconstruction.warnings, *warnings))


def _on_axes(reconstruction: Reconstruction) -> Reconstruction:
    """With its main walls along the axes, and the origin below its first photo."""
    views = reconstruction.main().views
    turn = -main_axis(views)
    return reconstruction.moved(Motion(turn, -about_z(turn)[:2, :2] @ views[0].place))
