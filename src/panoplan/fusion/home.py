"""From a home's registered views to its plan."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from panoplan.fusion.aside import set_aside
from panoplan.fusion.building import finished, joined
from panoplan.fusion.contents import recognised
from panoplan.fusion.heights import usual_heights
from panoplan.fusion.north import north_of
from panoplan.fusion.outline import main_axis
from panoplan.fusion.scaling import scaled_plan
from panoplan.fusion.stacking import stacked
from panoplan.fusion.storey import fuse_rooms
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.similarity import Similarity
from panoplan.inference.uncertainty import MIN_SIZE_SIGMA, estimated_scale_sigma
from panoplan.inference.walls import Shape
from panoplan.plan.camera import Placement
from panoplan.plan.plan import Group, Plan, Storey, Suggestion, Unplaced
from panoplan.plan.ranges import uncertainty_of
from panoplan.plan.room import Room
from panoplan.registration.reconstruction import Candidate, Component, Reconstruction
from panoplan.registration.view import View

MAX_SUGGESTIONS = 3
SUREST_FIRST: tuple[Placement, ...] = "given", "matched", "guessed"


def plan_of(
    reconstruction: Reconstruction,
    shape: Shape = "auto",
    known: Sequence[KnownLength] = (),
    own: Mapping[Path, Sequence[KnownLength]] | None = None,
) -> Plan:
    """`known` lengths are of the plan, and `own` are by photo."""
    reconstruction = _on_axes(reconstruction)
    plan = _drafted(reconstruction, shape)
    plan = joined(plan, reconstruction.views)
    plan = recognised(plan, reconstruction.views)
    plan = finished(plan)
    plan = _largest_first(plan)
    plan = stacked(plan, reconstruction.given)
    plan = set_aside(replace(plan, north=north_of(plan, reconstruction.views)))
    return scaled_plan(plan, list(reconstruction.views), shape, known, own)


def _on_axes(reconstruction: Reconstruction) -> Reconstruction:
    """Unless poses were given, each storey's main walls run along the axes, and its origin is below its first photo.

    A loose component goes to its likeliest place.
    """
    for storey in range(0 if reconstruction.given else len(reconstruction.elevations)):
        reconstruction = reconstruction.moved(_to_axes(reconstruction.main(storey)), storey)
    components = (
        each.moved(each.candidates[0].motion if each.candidates else _to_axes(each)) if each.loose else each
        for each in reconstruction.components
    )
    return replace(reconstruction, components=tuple(components))


def _to_axes(component: Component) -> Similarity:
    turn = -main_axis(component.views)
    return Similarity(turn, Similarity(turn).point(-component.views[0].place))


def _drafted(reconstruction: Reconstruction, shape: Shape) -> Plan:
    """Every component's rooms, at the scale of its poses."""
    components, scale = reconstruction.components, _scale_of(reconstruction)
    rooms = [pair for storey in range(len(reconstruction.elevations)) for pair in _rooms(components, storey, shape)]
    rooms.sort(key=lambda pair: (pair[0].loose, -pair[1].area))
    plan = Plan(
        rooms=tuple(_placed(room, component, *scale) for component, room in rooms),
        unplaced=tuple(Unplaced(view.photo, each.reason) for each in components if each.loose for view in each.views),
        warnings=reconstruction.warnings,
        storeys=tuple(Storey(reconstruction.names.get(n, ""), at) for n, at in enumerate(reconstruction.elevations)),
    )
    groups = (
        group
        for each in components
        for group in _groups(each, [room for (its, _), room in zip(rooms, plan.rooms, strict=True) if its is each])
    )
    order = {view.photo: index for index, view in enumerate(reconstruction.views)}
    return replace(plan, groups=tuple(groups)).with_cameras(sorted(plan.cameras, key=lambda each: order[each.photo]))


def _rooms(components: Sequence[Component], storey: int, shape: Shape) -> Iterator[tuple[Component, Room]]:
    """Of one storey, whose loose rooms also have a say in its tripod and its ceiling."""
    components = [each for each in components if each.storey == storey]
    usual = usual_heights([view for each in components for view in each.views])
    return ((component, room) for component in components for room in fuse_rooms(component.views, usual, shape))


def _largest_first(plan: Plan) -> Plan:
    return replace(plan, rooms=tuple(sorted(plan.rooms, key=lambda room: (room.placement == "loose", -room.area))))


def _scale_of(reconstruction: Reconstruction) -> tuple[float, bool]:
    """The sigma of its logarithm, and whether it is that of given poses."""
    estimated = np.median([estimated_scale_sigma(view.estimate) for view in reconstruction.views])
    return (
        (max(MIN_SIZE_SIGMA, reconstruction.scale_sigma), True) if reconstruction.metric else (float(estimated), False)
    )


def _placed(room: Room, component: Component, scale_sigma: float, metric: bool) -> Room:
    """A room is as sure of its place as the surest of its photos."""
    placements = {camera.placement for camera in room.cameras} or {_nearest(room, component).placement}
    placement: Placement = next((each for each in SUREST_FIRST if each in placements), "loose")
    return replace(
        room,
        storey=component.storey,
        placement="loose" if component.loose else placement,
        uncertainty=replace(uncertainty_of(room), scale=scale_sigma, source="poses" if metric else "estimated"),
    )


def _nearest(room: Room, component: Component) -> View:
    """A room that no photo was taken in goes with this one."""
    floor = shapely.Polygon(room.floor)
    return min(component.views, key=lambda view: floor.distance(shapely.Point(view.place)))


def _groups(component: Component, rooms: Sequence[Room]) -> Iterator[Group]:
    if component.loose:
        yield Group(tuple(room.id for room in rooms), 0.0, _suggestions(component.candidates, rooms, component.storey))
    for guess in component.guesses:
        guessed = [
            room
            for room in rooms
            if room.placement == "guessed" and (room.photo or _nearest(room, component).photo) in guess.photos
        ]
        if guessed:
            suggestions = _suggestions(guess.candidates, guessed, component.storey)
            yield Group(tuple(room.id for room in guessed), guess.probability, suggestions)


def _suggestions(candidates: Sequence[Candidate], rooms: Sequence[Room], storey: int) -> tuple[Suggestion, ...]:
    """They turn and move the rooms about their middle, and leave their size."""
    middle = np.vstack([room.floor for room in rooms]).mean(0)

    def rigid(motion: Similarity) -> Similarity:
        x, y = (motion(middle) - Similarity(motion.turn)(middle)).tolist()
        return Similarity(motion.turn, (x, y))

    return tuple(Suggestion(rigid(each.motion), each.probability, storey) for each in candidates[:MAX_SUGGESTIONS])
