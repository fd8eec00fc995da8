"""One known length, or metric poses, to the size of a whole storey and the ranges of its rooms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from panoplan.errors import UsageError
from panoplan.fusion.storey import Storey
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.room import MeasuredRoom, Range, Ranges, ScaleSource
from panoplan.inference.estimate import Estimate
from panoplan.inference.measuring import SURPRISING, measure_view
from panoplan.inference.scale import MIN_SIZE_SIGMA, NINE_IN_TEN, estimated_scale_sigma, ranges_of
from panoplan.inference.walls import Shape

MAX_DISCORD = 1.1  # between the scales that two known lengths give, before it is worth a warning
ONE_TRIPOD = 1.12  # the factor between the highest camera and the lowest, within which they have one height

_BY_CAMERA = KnownLength("camera_height", 1)


@dataclass(frozen=True)
class Scale:
    factor: float  # metres in the storey's unit
    source: ScaleSource
    room: int | None = None  # in which `known` was measured
    known: KnownLength | None = None
    spread: float = 1.0  # the factor within which the cameras' heights are right, nine times in ten


def choose_scale(
    storey: Storey, known: KnownLength | None, own: Mapping[int, KnownLength], metric: bool, shape: Shape
) -> tuple[Scale, list[str]]:
    """And any warnings. `own` gives lengths by view, and `known` is for the rest. Of several, the median counts."""
    clues = [_by_view(storey, view, length, shape) for view, length in own.items()]
    if known and (rest := [view for view in range(len(storey.views)) if view not in own]):
        clues += [_by_plan(storey, known, rest)] * len(rest)
    if not clues:
        return Scale(1.0, "poses", spread=np.exp(NINE_IN_TEN * MIN_SIZE_SIGMA)) if metric else Scale(
            1.0, "estimated"
        ), []
    clues.sort(key=lambda clue: clue.factor)
    scale = clues[(len(clues) - 1) // 2]
    return scale, list(_warnings(storey, scale, clues[-1].factor / clues[0].factor, metric, not own))


def _by_plan(storey: Storey, known: KnownLength, views: list[int]) -> Scale:
    """A ceiling is the largest room's, and walls are numbered on through the rooms."""
    if known.of == "camera_height":
        return Scale(known.metres / float(np.median([storey.views[index].height for index in views])), known.of)
    if known.of == "ceiling_height":
        return _by_room(storey, 0, known)
    walls = [(room, wall) for room, fit in enumerate(storey.rooms) for wall in range(len(fit.seen))]
    if known.wall >= len(walls):
        raise UsageError(f"there is no wall {known.wall}: the plan's walls are 0 to {len(walls) - 1}")
    room, wall = walls[known.wall]
    return _by_room(storey, room, replace(known, wall=wall))


def _by_view(storey: Storey, index: int, known: KnownLength, shape: Shape) -> Scale:
    """A wall has the number that measuring this photo alone gives it."""
    view = storey.views[index]
    if known.of == "ceiling_height":
        return _by_room(storey, storey.room_of[index], known)
    alone = measure_view(view, shape, known)
    return Scale(alone.camera_height / view.height, known.of, spread=_spread(alone.ranges.camera_height))


def _by_room(storey: Storey, room: int, known: KnownLength) -> Scale:
    layout = storey.rooms[room].layout
    factor = known.metres / float(layout.wall_lengths[known.wall] if known.of == "wall" else layout.ceiling_height)
    return Scale(factor, known.of, room, known, _spread(_ranges(storey, room, factor, known).camera_height))


def _spread(limits: Range) -> float:
    return float(np.sqrt(limits[1] / limits[0]))


def _warnings(storey: Storey, scale: Scale, discord: float, metric: bool, one_length: bool) -> Iterator[str]:
    heights = np.array([view.height for view in storey.views]) * scale.factor
    if discord > MAX_DISCORD:
        yield f"The known lengths disagree about the scale by {discord - 1:.0%}: the middle one was used."
    if scale.source == "camera_height" and one_length and heights.max() > ONE_TRIPOD * heights.min():
        yield (
            f"The cameras stand from {heights.min():.2f} to {heights.max():.2f} m high: the given height was taken as "
            "their median. A ceiling's height or a wall's length would be safer."
        )
    if abs(np.log(scale.factor)) > (
        np.log(MAX_DISCORD) if metric else SURPRISING * estimated_scale_sigma(_typical(storey))
    ):
        yield (
            f"The given length makes the plan {scale.factor:.2f} times the size that the "
            f"{'poses give' if metric else 'pictures suggest'}: check the length and its unit."
        )


def scaled_rooms(storey: Storey, scale: Scale) -> Iterator[MeasuredRoom]:
    for index, fit in enumerate(storey.rooms):
        if scale.source == "estimated" or scale.room == index:
            ranges = _ranges(storey, index, scale.factor, scale.known)
        else:
            ranges = _widened(_ranges(storey, index, scale.factor, _BY_CAMERA), scale.spread)
        uneven = "One flat ceiling does not fit this room: its height is a typical one."
        yield MeasuredRoom(
            layout=fit.layout.scaled(scale.factor),
            ranges=ranges,
            seen=tuple(fit.seen.tolist()),
            scale_from=scale.source,
            photo=None,
            photo_to_room=np.eye(3),
            flat_ceiling=fit.flat_ceiling,
            warnings=() if fit.flat_ceiling else (uneven,),
        )


def _typical(storey: Storey, room: int | None = None) -> Estimate:
    """The estimate of middling uncertainty among a room's, or among all. The scale's sigma is the whole plan's."""
    inside = [view for view, index in zip(storey.views, storey.room_of, strict=True) if index == room]
    estimates = [view.estimate for view in inside or storey.views]
    estimates.sort(key=lambda each: float(np.median(each.boundary.floor_sigma)))
    sigma = float(np.median([view.estimate.camera_height_sigma for view in storey.views]))
    return replace(estimates[(len(estimates) - 1) // 2], camera_height_sigma=sigma)


def _ranges(storey: Storey, room: int, factor: float, known: KnownLength | None) -> Ranges:
    """As for one photo from the middle of the room, with the uncertainties that all its views leave."""
    fit = storey.rooms[room]
    height, floor = fit.layout.camera_height, fit.layout.floor
    layout = replace(fit.layout, floor=floor - floor.mean(0)).scaled(1 / height)
    central = replace(fit, layout=layout, wall_sigma=fit.wall_sigma / height, ceiling_sigma=fit.ceiling_sigma / height)
    return ranges_of(central, height * factor, _typical(storey, room), known)


def _widened(ranges: Ranges, spread: float) -> Ranges:
    def wider(limits: Range, power: int = 1) -> Range:
        middle, width = np.sqrt(np.prod(limits)), np.exp(np.hypot(np.log(_spread(limits)), power * np.log(spread)))
        return float(middle / width), float(middle * width)

    perimeter, ceiling, camera = map(wider, (ranges.perimeter, ranges.ceiling_height, ranges.camera_height))
    return Ranges(wider(ranges.area, 2), perimeter, ceiling, camera, tuple(map(wider, ranges.walls)))
